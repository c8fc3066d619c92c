#pragma once
#include <map>

#include "program/paths/paths.hpp"

namespace proviso::program {

[[nodiscard]] inline std::uint64_t saturated_sum(std::uint64_t a, std::uint64_t b) { return a + std::min(b, ~a); }

/// The ways through a thread as the user sees them, whatever its data. The branches that the front end makes up, for
/// the targets of a pointer or inside the C library, are no decisions: their arms meet again.
class Routes {
 public:
  /// How often each loop that is still open has been gone round, by its head.
  using Rounds = std::map<LocationId, std::uint32_t>;

  /// From one decision to the next, or to the exit.
  struct Leg {
    std::vector<StatementId> statements;
    LocationId end = 0;
    /// It runs into a loop without a decision, and never comes out.
    bool is_endless = false;
  };

  Routes(const Thread& thread, std::uint32_t unroll);

  [[nodiscard]] bool is_decision(LocationId location) const;
  /// Whether an arm of this decision leaves a loop.
  [[nodiscard]] bool is_loop_test(LocationId location) const;
  /// What follows a decision, or the entry.
  [[nodiscard]] const Leg& leg(std::optional<StatementId> decision);
  /// Goes along a leg. False if that exceeds the bound.
  [[nodiscard]] bool advance(const Leg& leg, Rounds& rounds) const;
  void add_lines(std::span<const StatementId> statements, std::vector<Place>& lines) const;

  /// The number of paths within the bound that go on with this leg.
  [[nodiscard]] std::uint64_t count(const Leg& leg, Rounds rounds, lts::Budget& budget, std::size_t depth = 0);
  [[nodiscard]] std::uint64_t count_all(lts::Budget& budget);
  /// The paths that count() counts. `route` has the leg's decision, but not its lines.
  void extend(Route route, const Leg& leg, Rounds rounds, std::vector<Route>& all, lts::Budget& budget);

  /// Throws lts::Stopped if a path has too many for a search by recursion.
  static void limit_decisions(std::size_t count);

 private:
  const Thread& thread_;
  std::uint32_t unroll_;
  /// For the head of each loop, the last location from which a run may come back to it.
  std::map<LocationId, LocationId> loop_ends_;
  std::map<std::optional<StatementId>, Leg> legs_;
  std::map<std::pair<LocationId, Rounds>, std::uint64_t> counts_;
};

}  // namespace proviso::program
