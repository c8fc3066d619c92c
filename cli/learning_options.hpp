#pragma once
#include "agreason/verify.hpp"
#include "cli/command.hpp"

namespace proviso::cli {

/// The options that steer the compositional engine.
struct LearningOptions {
  std::string split;
  bool verbose = false;
  bool no_alphabet_refinement = false, no_cone = false, no_reduction = false, no_learning = false, no_recursion = false,
       no_memo = false;

  [[nodiscard]] std::vector<Option> table();

  /// The network must outlive the result.
  [[nodiscard]] agreason::VerifyOptions for_network(const lts::Network& network) const;
};

/// The query filters, by the names that users know them by.
inline constexpr std::array<std::pair<const char*, lstar::Inference>, 3> query_modes{
    {{"none", lstar::Inference::None}, {"prefix", lstar::Inference::Prefix}, {"full", lstar::Inference::Full}}};

}  // namespace proviso::cli
