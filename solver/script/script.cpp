#include "solver/script/script.hpp"

#include <chrono>

#include "solver/context.hpp"
#include "solver/policy/watchdog.hpp"
#include "solver/script/interpreter.hpp"

namespace proviso::solver {

void run_script(const lts::Source& source, const Policy& policy, const lts::Limits& limits,
                const ScriptListener& listener) {
  const auto timed = [&](const z3::expr_vector& assertions) {
    const auto began = std::chrono::steady_clock::now();
    const Seconds cpu_began = cpu_time(CLOCK_PROCESS_CPUTIME_ID);
    Decision decision = decide(assertions, policy, limits, {.use_clock = true});
    const Seconds cpu_taken = cpu_time(CLOCK_PROCESS_CPUTIME_ID) - cpu_began;
    const Seconds taken = std::chrono::steady_clock::now() - began;
    listener.checked({decision.answer, decision.reason, decision.actions, taken.count(), cpu_taken.count(),
                      decision.model_check_seconds});
    return decision;
  };
  Context context;
  try {
    Interpreter(context, source, timed, listener.respond).run();
  } catch (const z3::exception& error) {
    if (const char* stop = limits.stop_reason()) throw lts::Stopped(stop);
    throw lts::Stopped(gave_up(error.msg()));
  }
}

}  // namespace proviso::solver
