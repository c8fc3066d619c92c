#pragma once
#include <iosfwd>
#include <string>
#include <vector>

#include "lts/lts.hpp"

namespace proviso::lts {

/// All the transitions from one state to another, drawn as one.
struct Arrow {
  StateId source;
  StateId target;
  std::vector<std::string> labels;
};

[[nodiscard]] std::vector<Arrow> arrows_of(const Lts& lts, const Actions& actions);

/// Graphviz reads backslash escapes and HTML entities in a label.
[[nodiscard]] std::string dot_escaped(std::string_view text);

/// A graph for Graphviz. Nodes are named by their numbers, and ERROR is -1.
void write_dot(std::ostream& out, const Lts& lts, const std::vector<Arrow>& arrows, const std::string& name);

}  // namespace proviso::lts
