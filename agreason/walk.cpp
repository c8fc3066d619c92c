#include "agreason/walk.hpp"

#include <algorithm>
#include <random>

#include "agreason/words.hpp"
#include "lts/reduce/closure.hpp"
#include "lts/search/product.hpp"

namespace proviso::agreason {
namespace {

Word stumble(const lts::Product& product, Budget& budget) {
  std::mt19937 random(1);
  lts::Successors next(product.initial().size());
  for (std::size_t length = 64;; length += length / 2) {
    std::vector<lts::Chunk> state = product.initial();
    Word word;
    for (std::size_t step = 0; step < length; ++step) {
      next.clear();
      product.expand(state.data(), next);
      budget.charge(16 + next.count * (1 + state.size() / 4));
      if (!next.faults.empty()) {
        word.push_back(next.faults.front().action);
        std::erase(word, lts::tau);
        return word;
      }
      if (next.count == 0) {
        length = std::min(length, 2 * step + 64);
        break;
      }
      const std::size_t choice = random() % next.count;
      std::copy_n(next.state(choice), state.size(), state.begin());
      word.push_back(next.actions[choice]);
    }
  }
}

/// Where a part can be after its share of a word. It stops at the first set that holds ERROR.
lts::StateSet states_after(const Lts& lts, const Word& word, lts::Closure& closure) {
  lts::StateSet states{0};
  closure.close(states, lts);
  for (const ActionId action : lts::project(word, lts.alphabet())) {
    if (states.empty() || states.back() == lts::error_state) break;
    for (const lts::StateId state : std::exchange(states, {})) {
      for (const lts::Edge& edge : lts.edges(state, action)) states.push_back(edge.target);
    }
    closure.close(states, lts);
  }
  return states;
}

}  // namespace

Word walk_to_error(const std::vector<SharedLts>& parts, Budget& budget) {
  const lts::Product product(pointers(parts), budget);
  Word word = stumble(product, budget);
  lts::Closure closure;
  const auto is_violation = [&](const Word& shorter) {
    return std::ranges::all_of(parts, [&](const SharedLts& part) {
      budget.charge(1 + shorter.size() / 4);
      const lts::StateSet states = states_after(*part, shorter, closure);
      return !states.empty() && (&part != parts.data() || states.back() == lts::error_state);
    });
  };
  for (const SharedLts& part : parts) {
    Word shorter = word;
    const auto is_its_own = [&](ActionId action) { return lts::contains(part->alphabet(), action); };
    if (std::erase_if(shorter, is_its_own) != 0 && is_violation(shorter)) word = std::move(shorter);
  }
  return word;
}

}  // namespace proviso::agreason
