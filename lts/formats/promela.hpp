#pragma once
#include <iosfwd>
#include <string>
#include <vector>

#include "lts/base/budget.hpp"
#include "lts/network.hpp"

namespace proviso::lts {

/// Becomes the bit `did_NAME`, which is set when the last step was one of `actions`.
struct Observation {
  std::string name;
  Alphabet actions;
};

/// Writes a network as one Promela process with the same states: a variable for each component and a d_step for each
/// synchronisation. ERROR is a failed assertion, a deadlock an invalid end state, and END a step that changes nothing.
/// Returns the number of d_steps.
std::size_t write_promela(std::ostream& out, const Network& network, const std::vector<Observation>& observations,
                          Budget& budget);

}  // namespace proviso::lts
