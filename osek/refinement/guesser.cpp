#include "osek/refinement/guesser.hpp"

#include <algorithm>

namespace proviso::osek {

Guesser::Guesser(const System& system) : system_(system) {
  std::set<Integer> all;
  for (const program::Thread& thread : system.program.threads) {
    std::set<Integer> constants{0, 1};
    for (const Statement& statement : thread.statements()) {
      if (statement.condition.is_constant()) continue;
      for_each_part(statement.condition, [&](const Expr& part) {
        if (part.is_constant()) constants.insert(part.value());
      });
    }
    constants_.emplace_back(constants.begin(), constants.end());
    all.merge(constants);
  }
  constants_.emplace_back(all.begin(), all.end());
}

Expr Guesser::input(ThreadId thread, const Statement& choice) {
  const program::Type type = system_.read(choice.variable).type();
  const Range range = type.is_array() ? type.range() : choice.range;
  const std::vector<Integer>& near = constants_[below(2) == 0 ? constants_.size() - 1 : thread];
  const std::array values{Integer{random_() % 4}, near[below(near.size())] + below(3) - 1, near[below(near.size())],
                          below(2) == 0 ? range.low : range.high, range.low + Integer{random_()} % range.size()};
  return Expr::constant(type, std::clamp(values[below(values.size())], range.low, range.high));
}

}  // namespace proviso::osek
