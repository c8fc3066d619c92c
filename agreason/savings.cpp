#include "agreason/savings.hpp"

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "agreason/cut.hpp"

namespace proviso::agreason {

LearningCost relearn(const std::vector<Lesson>& lessons, lstar::Inference inference, Budget& budget) {
  LearningCost cost;
  for (const Lesson& lesson : lessons) {
    const auto teacher = lesson.make_teacher(inference, budget);
    const auto start = std::chrono::steady_clock::now();
    for (const Lesson::Stage& stage : lesson.stages) {
      teacher->set_alphabet(stage.alphabet);
      lstar::QueryFilter filter(membership(*teacher, stage.alphabet), inference);
      lstar::Learner learner(stage.alphabet.size(), filter, stage.first_suffixes);
      for (const lstar::Word& counterexample : stage.counterexamples) learner.refine(counterexample);
      if (learner.conjecture() != stage.learned) throw std::logic_error("two query filters learned different automata");
      cost.queries += filter.asked();
      cost.teacher_queries += filter.forwarded();
      cost.conjectures += stage.counterexamples.size() + 1;
    }
    cost.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    cost.teacher_steps += teacher->steps();
    cost.solver_calls += teacher->solver_calls();
    const Lesson::Stage& last = lesson.stages.back();
    const std::uint64_t states = std::ranges::count(last.learned.accepting, true);
    if (states > cost.assumption_states) {
      cost.assumption_states = states;
      cost.assumption_actions = last.alphabet.size();
    }
  }
  return cost;
}

}  // namespace proviso::agreason
