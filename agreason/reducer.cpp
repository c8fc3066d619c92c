#include "agreason/reducer.hpp"

#include "agreason/words.hpp"
#include "lts/reduce/determinise.hpp"
#include "lts/search/compose.hpp"

namespace proviso::agreason {

SharedLts Reducer::reduce(const std::vector<SharedLts>& parts, const Alphabet& kept, bool is_goal, Work allowance) {
  constexpr std::size_t most_stored_numbers = std::size_t{1} << 25U;
  Budget& budget = session_.budget;
  const Alphabet all = alphabet_of(parts);
  Shape shape(pointers(parts), all);
  shape.add(kept, all);
  shape.numbers.push_back(is_goal ? 1 : 0);
  budget.charge(128 + shape.numbers.size() / 2);
  if (const auto found = known_.find(shape); found != known_.end()) {
    const Entry& entry = found->second;
    if (!entry.result && entry.tried >= allowance) return nullptr;
    if (entry.result) {
      ++session_.statistics.reused;
      return entry.result->alphabet() == kept ? entry.result : lts::share(over_alphabet(*entry.result, kept));
    }
  }
  SharedLts result;
  budget.attempt(allowance, [&] {
    const Lts whole =
        parts.size() == 1 ? lts::restrict_to(*parts.front(), kept) : lts::compose(pointers(parts), kept, budget);
    result = lts::share(is_goal ? lts::minimal_errors(whole, budget) : lts::minimal_traces(whole, budget));
    ++session_.statistics.reductions;
  });
  if (!session_.techniques.reuse) return result;
  stored_ += shape.numbers.size() + (result ? 2 * result->edge_count() : 0);
  if (stored_ > most_stored_numbers) {
    known_.clear();
    stored_ = 0;
  }
  known_.insert_or_assign(std::move(shape), Entry{result, allowance});
  return result;
}

}  // namespace proviso::agreason
