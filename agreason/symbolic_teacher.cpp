#include "agreason/symbolic_teacher.hpp"

#include <algorithm>

#include "agreason/words.hpp"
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
        budget_(budget) {}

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
    std::vector<lts::guarded::Part> parts = parts_of(first_);
    parts.push_back({&assumption});
    const lts::guarded::Composition composition(std::move(parts), budget_);
    const solver::Reachability answer = queries_.reach(composition.automaton(), effort_);
    if (answer.invariants) return std::nullopt;
    if (!answer.run) throw lts::Stopped(answer.reason);
    return visible_word(composition.trace_of(*answer.run));
  }

  [[nodiscard]] std::uint64_t steps() const override { return steps_; }
  [[nodiscard]] std::uint64_t solver_calls() const override { return solver_calls_; }

 private:
  static constexpr std::size_t max_brief_queries = 200;

  lstar::Reply answer(const Word& word) {
    if (queries_.fail_on({parts_of(first_), word, alphabet_, effort_}, budget_)) return {false};
    // Nothing that follows a word which M1 cannot perform is unsafe. Only the skeletons are asked: to ask the solver
    // costs more calls than it saves.
    std::vector<const Lts*> skeletons(first_.size());
    std::ranges::transform(first_, skeletons.begin(),
                           [](const lts::Component& component) { return component.lts.get(); });
    if (finds_refusals_ && !follow(skeletons, alphabet_, word, Aim::Finish, budget_)) return {true, word.size()};
    return {true};
  }

  std::vector<lts::Component> first_;
  solver::Queries own_;
  solver::Queries& queries_;
  solver::Effort effort_;
  bool finds_refusals_;
  Budget& budget_;
  Alphabet alphabet_;
  std::uint64_t asked_ = 0, steps_ = 0, solver_calls_ = 0;
};

}  // namespace

std::vector<lts::Component> for_the_solver(std::vector<lts::Component> first, Budget& budget) {
  if (std::ranges::any_of(first, [](const lts::Component& component) { return component.guarded != nullptr; }))
    return first;
  std::vector<SharedLts> parts(first.size());
  std::ranges::transform(first, parts.begin(), &lts::Component::lts);
  lts::Component joint;
  joint.set_automaton(lts::guarded::with_state_variable(lts::compose(pointers(parts), alphabet_of(parts), budget)));
  return {joint};
}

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
