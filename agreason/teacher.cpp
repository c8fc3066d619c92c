#include "agreason/teacher.hpp"

#include "agreason/words.hpp"
#include "lts/reduce/closure.hpp"
#include "lts/search/product.hpp"

namespace proviso::agreason {
namespace {

using lts::Edge;
using lts::StateId;
using lts::StateSet;

/// A product whose states are numbered, and whose edges are kept, as they are first asked for.
class LazyProduct {
 public:
  LazyProduct(const std::vector<SharedLts>& parts, Budget& budget)
      : product_(pointers(parts), budget),
        table_(product_.initial(), true),
        successors_(product_.initial().size()),
        budget_(budget) {}

  /// Sorted, and valid until the next call.
  std::span<const Edge> edges(StateId state) {
    if (state >= rows_.size()) rows_.resize(table_.size(), {1, 0});
    if (rows_[state].first > rows_[state].second) expand(state);
    return {edges_.data() + rows_[state].first, edges_.data() + rows_[state].second};
  }

 private:
  void expand(StateId state) {
    successors_.clear();
    product_.expand(table_[state], successors_);
    table_.make_room(successors_.count, 1);
    if (!table_.try_insert(successors_.states.data(), successors_.count, inserter_)) throw std::bad_alloc();
    const std::size_t first = edges_.size();
    for (std::size_t i = 0; i < successors_.count; ++i) {
      edges_.push_back({successors_.actions[i], static_cast<StateId>(inserter_.numbers[i])});
    }
    for (const lts::Fault& fault : successors_.faults) edges_.push_back({fault.action, lts::error_state});
    std::sort(edges_.begin() + first, edges_.end());
    rows_[state] = {first, edges_.size()};
    budget_.count_states(1);
    budget_.charge(8 + 3 * (edges_.size() - first));
  }

  lts::Product product_;
  lts::StateTable table_;
  lts::StateTable::Inserter inserter_;
  lts::Successors successors_;
  Budget& budget_;
  std::vector<std::pair<std::size_t, std::size_t>> rows_;
  std::vector<Edge> edges_;
};

/// A reduced goal allows what its parts refuse, by a state that allows everything for ever. Nothing that follows can
/// fail, so for the teacher that is a refusal again.
SharedLts refusing_its_sink(const SharedLts& goal) {
  for (StateId sink = 1; sink < goal->state_count(); ++sink) {
    if (!std::ranges::all_of(goal->edges(sink), [&](const Edge& edge) { return edge.target == sink; })) continue;
    return lts::share(lts::reachable_lts(goal->state_count(), 0, lts::no_state, goal->alphabet(),
                                         [&](StateId state, const auto& emit) {
                                           for (const Edge& edge : goal->edges(state)) {
                                             if (edge.target != sink) emit(edge.action, edge.target);
                                           }
                                         }));
  }
  return goal;
}

class FiniteTeacher final : public Teacher {
 public:
  FiniteTeacher(std::vector<SharedLts> parts, bool remembers, Budget& budget)
      : parts_(std::move(parts)), remembers_(remembers), budget_(budget), graph_(parts_, budget) {}

  void set_alphabet(const Alphabet& alphabet) override {
    visible_ = lts::AlphabetIndex(alphabet);
    sets_ = {};
    next_set_.clear();
    StateSet start{0};
    close(start);
    sets_.number(start);
  }

  lstar::Reply path(const Word& word) override {
    StateId number = 0;
    if (!remembers_) current_ = sets_[0];
    for (std::size_t length = 0;; ++length) {
      const StateSet& set = remembers_ ? sets_[number] : current_;
      if (set.empty()) return {true, length};
      if (set.back() == lts::error_state) return {false, length};
      if (length == word.size()) return {true, std::nullopt};
      if (!remembers_) {
        step(current_, word[length], scratch_);
        current_.swap(scratch_);
        continue;
      }
      const std::uint64_t key = (std::uint64_t{number} << 32U) | word[length];
      if (const auto known = next_set_.find(key); known != next_set_.end()) {
        number = known->second;
      } else {
        step(set, word[length], scratch_);
        number = next_set_[key] = sets_.number(scratch_);
      }
    }
  }

  std::optional<Word> reach_error(const Lts& assumption) override {
    std::vector<const Lts*> parts = pointers(parts_);
    parts.push_back(&assumption);
    return word_to_error(std::move(parts), budget_);
  }

  [[nodiscard]] std::uint64_t steps() const override { return steps_; }

 private:
  void close(StateSet& states) {
    Work work = 4;
    closure_.close(states, [&](StateId state, const auto& emit) {
      const auto edges = graph_.edges(state);
      work += 2 + edges.size() / 4;
      for (const Edge& edge : edges) {
        if (visible_[edge.action] == 0) emit(edge.target);
      }
    });
    budget_.charge(work);
  }

  void step(const StateSet& from, ActionId action, StateSet& to) {
    ++steps_;
    to.clear();
    for (const StateId state : from) {
      for (const Edge& edge : Lts::with_action(graph_.edges(state), action)) to.push_back(edge.target);
    }
    budget_.charge(from.size());
    close(to);
  }

  std::vector<SharedLts> parts_;
  bool remembers_;
  Budget& budget_;
  LazyProduct graph_;
  lts::AlphabetIndex visible_{{}};
  lts::Closure closure_;
  /// Set 0 is where M1 can be after the empty word.
  lts::SetNumbers sets_;
  boost::unordered_flat_map<std::uint64_t, StateId> next_set_;
  StateSet current_, scratch_;
  std::uint64_t steps_ = 0;
};

}  // namespace

TeacherFactory finite_teacher(std::vector<SharedLts> parts) {
  parts.front() = refusing_its_sink(parts.front());
  return [parts = std::move(parts)](lstar::Inference inference, Budget& budget) {
    return std::make_unique<FiniteTeacher>(parts, inference == lstar::Inference::Full, budget);
  };
}

}  // namespace proviso::agreason
