#pragma once
#include <optional>
#include <string>
#include <vector>

#include "lts/result.hpp"

namespace proviso::cli {

/// A run in the words that every report uses for it.
struct Story {
  struct Move {
    lts::ComponentId component;
    lts::StateId target;
    /// A number, END or ERROR; for a component with data, its location and the values in scope.
    std::string state;
  };

  struct Step {
    /// Even if it is hidden.
    std::string label;
    lts::ActionId action;
    bool is_silent;
    std::vector<Move> moves;

    /// "tau" for every silent step.
    [[nodiscard]] std::string visible() const { return is_silent ? "tau" : label; }
    /// "tau (label)" for a hidden action.
    [[nodiscard]] std::string caption() const;
  };

  /// The steps must have been replayed.
  Story(const lts::Network& network, const lts::Trace& trace, const lts::Trace& cycle = {});
  /// Of a violated check.
  explicit Story(const lts::Check& check) : Story(*check.traced, check.trace, check.cycle) {}

  /// The components that take part, in the order of the network.
  [[nodiscard]] std::vector<lts::ComponentId> movers() const;

  const lts::Network& network;
  std::vector<Step> steps;
  /// The steps from here on repeat for ever.
  std::size_t cycle_start;
};

[[nodiscard]] std::string state_name(const lts::Lts& lts, lts::StateId state);

/// "trace to ERROR, 4 steps", and the like.
[[nodiscard]] std::string headline_of(const lts::Check& check);

/// Why the verdict is unknown, or else what decided it.
[[nodiscard]] std::string remark_of(const lts::Check& check);

[[nodiscard]] std::vector<std::string> labels_of(const lts::Alphabet& alphabet, const lts::Actions& actions);

/// The place of a definition. A long line is cut down to the part that starts there.
[[nodiscard]] std::optional<lts::Diagnostic> place_of(const lts::Origin& origin);
/// Of the property or declaration behind a check, if it has one.
[[nodiscard]] std::optional<lts::Diagnostic> place_of(const lts::Check& check, const lts::Network& network);

}  // namespace proviso::cli
