#pragma once
#include <map>

#include "program/sources.hpp"
#include "program/synth/formula.hpp"
#include "solver/queries/queries.hpp"

namespace proviso::program::synth {

/// A C function as one expression over its parameters, which are the variables from 0. Further variables stand for
/// values that it leaves open.
struct Reference {
  std::string name;
  Signature signature;
  std::vector<Expr> parameters;
  Expr result;
  /// Where it is defined: no assumption excludes the input, and nothing fails or overflows.
  Expr domain;
  /// What `domain` leaves out, such as "those that the assumption at ref.c:4 excludes".
  std::vector<std::string> exclusions;
  /// What it takes on trust, each as a clause.
  std::vector<std::string> provisos;
  /// Where the further variables come from.
  std::map<VariableId, std::string> open_values;
  /// Why it has no such expression, if it has none.
  std::optional<std::string> obstacle;

  /// Nothing outside the domain. Open values count as 0.
  [[nodiscard]] std::optional<Value> at(std::span<const Value> arguments) const;
  /// Such as "all inputs of (uint8_t, int16_t) but those ...".
  [[nodiscard]] std::string scope() const;
};

/// Takes the function `name`, or if `may_differ` and there is none, the only one that nothing else calls. Loops are
/// unrolled until they provably end. Throws lts::InputError.
[[nodiscard]] Reference read_reference(const BuildOptions& build, const std::string& name, bool may_differ,
                                       solver::Queries& queries);

}  // namespace proviso::program::synth
