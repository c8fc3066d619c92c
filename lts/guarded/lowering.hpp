#pragma once
#include <set>

#include "lts/base/budget.hpp"
#include "lts/guarded/automaton.hpp"
#include "lts/network.hpp"

namespace proviso::lts::guarded {

/// Where a process or a label is written.
using Place = std::pair<const Source*, std::size_t>;

/// Which processes become guarded automata.
struct Lowering {
  Satisfiable satisfiable;
  /// Those that may have more transitions than this.
  double threshold = 2e6;
  /// Processes, and labels in guarded ones, whose use in the target has shown that they must be enumerated.
  std::set<Place> enumerated;
};

/// A process is given a try at enumeration up to this estimate, which ignores guards and so can be far too high.
inline constexpr double max_enumeration_estimate = 1e8;
/// The values of one label of a guarded automaton that can each have a command.
inline constexpr double max_label_values = 20'000;

/// Loading must start again, with these places enumerated.
class MustEnumerate : public Stopped {
 public:
  MustEnumerate(std::string reason, std::vector<Place> where) : Stopped(std::move(reason)), places(std::move(where)) {}
  std::vector<Place> places;
};

/// If the network has guarded components, throws MustEnumerate, or InputError if one is too large for that.
/// `use` completes "it must be enumerated to".
void require_finite(const Network& network, std::string_view use);

}  // namespace proviso::lts::guarded
