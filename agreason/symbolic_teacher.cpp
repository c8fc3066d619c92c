#include "agreason/symbolic_teacher.hpp"

#include <algorithm>

#include "agreason/words.hpp"
#include "lts/reduce/determinise.hpp"
#include "lts/search/compose.hpp"

namespace proviso::agreason {
namespace {

class SymbolicTeacher final : public Teacher {
 public:
  SymbolicTeacher(std::vector<lts::Component> first, solver::Queries* shared, const solver::QueryOptions& own_options,
                  solver::Effort effort, bool finds_refusals, Budget& budget)
      : first_(std::move(first)),
        own_(budget.limits(), own_options),
        queries_(shared != nullptr ? *shared : own_),
        effort_(effort),
        finds_refusals_(finds_refusals),
        budget_(budget) {
    for (const lts::Component& component : first_) {
      skeletons_.push_back(component.lts);
      has_data_ = has_data_ || component.guarded;
    }
  }

  void set_alphabet(const Alphabet& alphabet) override { alphabet_ = alphabet; }

  lstar::Reply path(const Word& word) override {
    if (effort_ == solver::Effort::Brief && ++asked_ > max_brief_queries) {
      throw lts::Stopped("learning an assumption takes too many path queries");
    }
    const std::uint64_t before = queries_.counts().solver_calls();
    const lstar::Reply reply = answer(word);
    solver_calls_ += queries_.counts().solver_calls() - before;
    steps_ += word.size();
    return reply;
  }

  std::optional<Word> reach_error(const Lts& assumption) override {
    std::vector<lts::guarded::Part> parts = parts_over(assumption.alphabet());
    parts.push_back({&assumption});
    const lts::guarded::Composition composition(std::move(parts), budget_);
    const solver::Reachability answer = queries_.reach(composition.automaton(), effort_);
    if (answer.invariants) return std::nullopt;
    if (!answer.run) throw lts::Stopped(answer.reason);
    Word word = visible_word(composition.trace_of(*answer.run));
    if (has_data_) return word;
    return visible_word(follow(pointers(skeletons_), assumption.alphabet(), word, Aim::Fail, budget_).value());
  }

  [[nodiscard]] std::uint64_t steps() const override { return steps_; }
  [[nodiscard]] std::uint64_t solver_calls() const override { return solver_calls_; }

 private:
  static constexpr std::size_t max_brief_queries = 200, max_encoded_states = 200;

  /// An M1 without data becomes one automaton with its state in a variable, or the solver would have nothing to decide.
  /// Other actions are hidden first, which leaves a path query without loops.
  std::vector<lts::guarded::Part> parts_over(const Alphabet& alphabet) {
    if (has_data_) return parts_of(first_);
    lts::Component& joint = encoded_[alphabet];
    if (!joint.guarded) {
      const Alphabet kept = lts::intersect(alphabet, alphabet_of(skeletons_));
      const Lts reduced = lts::minimal_traces(lts::compose(pointers(skeletons_), kept, budget_), budget_);
      if (reduced.state_count() > max_encoded_states) throw lts::Stopped("M1 has too many states for the solver");
      joint.set_automaton(lts::guarded::with_state_variable(reduced));
    }
    return {lts::guarded::Part::of(joint)};
  }

  lstar::Reply answer(const Word& word) {
    if (queries_.fail_on({parts_over(alphabet_), word, alphabet_, effort_}, budget_)) return {false};
    // Nothing that follows a word which M1 cannot perform is unsafe. Only the skeletons are asked: to ask the solver
    // costs more calls than it saves.
    if (finds_refusals_ && !follow(pointers(skeletons_), alphabet_, word, Aim::Finish, budget_))
      return {true, word.size()};
    return {true};
  }

  std::vector<lts::Component> first_;
  std::vector<SharedLts> skeletons_;
  bool has_data_ = false;
  std::map<Alphabet, lts::Component> encoded_;
  solver::Queries own_;
  solver::Queries& queries_;
  solver::Effort effort_;
  bool finds_refusals_;
  Budget& budget_;
  Alphabet alphabet_;
  std::uint64_t asked_ = 0, steps_ = 0, solver_calls_ = 0;
};

}  // namespace

std::vector<lts::guarded::Part> parts_of(const std::vector<lts::Component>& components) {
  std::vector<lts::guarded::Part> parts(components.size());
  std::ranges::transform(components, parts.begin(), &lts::guarded::Part::of);
  return parts;
}

TeacherFactory symbolic_teacher(std::vector<lts::Component> first, solver::Queries* queries, solver::Effort effort,
                                solver::QueryOptions own_options) {
  return [first = std::move(first), queries, effort, options = std::move(own_options)](lstar::Inference inference,
                                                                                       Budget& budget) {
    return std::make_unique<SymbolicTeacher>(first, queries, options, effort, inference == lstar::Inference::Full,
                                             budget);
  };
}

}  // namespace proviso::agreason
