#pragma once
#include <vector>

#include "lts/network.hpp"

namespace proviso::lts {

/// What holds of the variables of a lemma's parts whenever they are in these states.
struct Invariant {
  /// One for each part, and then one for the lemma's own LTS, if it has one.
  std::vector<StateId> states;
  /// As guarded::to_text() writes it. The variables of the parts are numbered through.
  std::string condition;
};

/// A node of a safety proof: an LTS that may stand in for its parts.
///
/// The nodes from the checked component up to the root are goals: what must not happen is their ERROR. Every other
/// node only constrains, and its ERROR, if it has one, merely stops it.
struct Lemma {
  enum class Kind {
    Component,
    /// Deterministic, with all the traces of its parts. For a goal, every word that can take the parts to ERROR has
    /// a prefix that takes it there.
    Cluster,
    /// A goal, and an assumption made a property: as long as it is kept, its parts stay out of ERROR.
    Assumption,
    /// The root, with no LTS: together its parts cannot reach the goal's ERROR.
    Search,
  };
  Kind kind = Kind::Component;
  SharedLts lts;
  ComponentId component = 0;
  /// Indices of earlier lemmas, so nothing can support itself. The goal, if it is among them, is first.
  std::vector<std::uint32_t> parts;
  /// For an assumption or a search that rests on the data of guarded components among its parts.
  std::vector<Invariant> invariants;
};

/// The checked component comes first, and the root last.
using Proof = std::vector<Lemma>;

}  // namespace proviso::lts
