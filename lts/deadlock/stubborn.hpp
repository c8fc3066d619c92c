#pragma once
#include <vector>

#include "lts/deadlock/problem.hpp"
#include "lts/search/product.hpp"

namespace proviso::lts {

/// The product of a problem's parts, in which each state keeps only the steps of one stubborn set (Valmari,
/// "Stubborn sets for reduced state space generation"). Every stuck state stays reachable, and no later than before.
/// Nothing else is kept, so no other check may use this space.
///
/// A set of parts is stubborn if it holds all participants of each enabled action that a member offers, and one
/// refusing participant of each disabled one: then nothing that the others do can change what the members can do.
/// So is an enabled action alone, if in each participant it commutes with every other step.
class StubbornSpace {
 public:
  /// The problem must outlive the space, and keep its parts.
  explicit StubbornSpace(const DeadlockProblem& problem);

  [[nodiscard]] std::vector<Chunk> initial() const { return product_.initial(); }
  void expand(const Chunk* state, Successors& out) const;
  [[nodiscard]] static bool is_end(const Chunk*) { return false; }

  [[nodiscard]] const Product& product() const { return product_; }
  /// What one state costs beyond its successors.
  [[nodiscard]] Work work_per_state() const { return work_per_state_; }

 private:
  [[nodiscard]] std::vector<bool> stubborn_parts(const std::vector<StateId>& states) const;

  std::vector<const Lts*> parts_;
  Product product_;
  Buckets<ComponentId> participants_;
  std::vector<bool> commutes_;  // By action.
  Work work_per_state_ = 32;
};

static_assert(StateSpace<StubbornSpace>);

}  // namespace proviso::lts
