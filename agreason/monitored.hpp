#pragma once
#include "agreason/claims.hpp"
#include "agreason/compositional.hpp"

namespace proviso::agreason {

/// A safety assertion as the compositional engine sees it: properties over the formula's own actions. That is sound
/// only for a monitor whose verdict no other step can change; the rest are left to the state graph.
class MonitoredAssertion {
 public:
  MonitoredAssertion(std::size_t check, const Claim& claim, lts::Network target, Session& session)
      : check_(check), claim_(claim), network_(std::move(target)), session_(session) {}

  /// Settles the check if it can. Returns whether more effort might.
  [[nodiscard]] bool attempt(Work effort, Board& board);

 private:
  [[nodiscard]] std::optional<std::vector<lts::Lts>> monitors(Work effort) const;
  void refute_if_real(lts::Trace trace, ComponentId monitor, Board& board) const;

  std::size_t check_;
  const Claim& claim_;
  /// The target, and then the monitors.
  lts::Network network_;
  Session& session_;
  const Guidance no_guidance_;
  std::optional<CompositionalChecker> checker_;
  std::vector<ComponentId> unproved_;
  /// A monitor was left out, so proving the others proves nothing.
  bool is_partial_ = false;
};

}  // namespace proviso::agreason
