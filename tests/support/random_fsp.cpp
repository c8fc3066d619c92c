#include "tests/support/random_fsp.hpp"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace proviso::testing {

std::string random_fsp(std::mt19937& random, unsigned most_processes, bool unusual) {
  const auto below = [&](unsigned bound) { return static_cast<unsigned>(random() % bound); };
  const auto sometimes = [&](unsigned one_in) { return unusual && below(one_in) == 0; };
  const auto action = [](unsigned number) { return static_cast<char>('a' + number % 6); };
  std::string text;
  std::vector<std::string> names;
  const bool ending = sometimes(4);
  for (unsigned left = 1 + below(most_processes); left > 0; --left) {
    const unsigned states = 1 + below(4), first_action = below(6), actions = 2 + below(2);
    text += names.emplace_back(fmt::format("P{}", left)) + " = S0";
    for (unsigned state = 0; state < states; ++state) {
      std::vector<std::string> choices(1 + below(3));
      for (std::string& choice : choices) {
        std::string next = fmt::format("S{}", below(states));
        if (sometimes(ending ? 3 : 20)) next = ending ? "END" : below(2) == 0 ? "ERROR" : "STOP";
        choice = fmt::format("{} -> {}", action(first_action + below(actions)), next);
      }
      text += fmt::format(", S{} = ({})", state, fmt::join(choices, " | "));
    }
    text += sometimes(4) ? fmt::format(" \\ {{{}}}.\n", action(first_action)) : ".\n";
  }
  if (names.size() > 2 && sometimes(4)) {
    text += fmt::format("||INNER = ({} || {}) \\ {{{}}}.\n", names[0], names[1], action(below(6)));
    names.erase(names.begin());
    names[0] = "INNER";
  }
  if (sometimes(3)) {
    const unsigned first = below(6);
    text += fmt::format("property TURNS = ({} -> {} -> TURNS).\n", action(first), action(first + 1));
    names.emplace_back("TURNS");
  }
  text += fmt::format("||ALL = ({})", fmt::join(names, " || "));
  if (sometimes(6)) text += below(2) == 0 ? " << {a, d}" : " >> {b}";
  return text + ".\n";
}

}  // namespace proviso::testing
