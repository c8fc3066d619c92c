#pragma once
#include "cli/command.hpp"
#include "lts/model.hpp"
#include "solver/policy/policy.hpp"
#include "solver/queries/queries.hpp"

namespace proviso::cli {

/// The options for processes that stay symbolic, and the solver that they set up. Z3 starts only if it is needed.
class SolverOptions {
 public:
  [[nodiscard]] std::vector<Option> table();
  /// The part of it that does not speak of FSP.
  [[nodiscard]] std::vector<Option> query_table();

  /// Throws lts::InputError. The results live as long as this object.
  [[nodiscard]] solver::Queries& start(const lts::Limits& limits);
  [[nodiscard]] lts::LoadOptions with_lowering(lts::LoadOptions options);

 private:
  std::uint64_t threshold_ = lts::guarded::Lowering().threshold;
  std::string dump_folder_, policy_file_;
  bool plain_ = false;
  std::optional<solver::Policy> policy_;
  std::optional<solver::Queries> queries_;
};

}  // namespace proviso::cli
