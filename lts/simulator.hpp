#pragma once
#include <optional>
#include <random>
#include <vector>

#include <boost/container/flat_set.hpp>

#include "lts/base/budget.hpp"
#include "lts/trace.hpp"

namespace proviso::lts {

/// Walks through a network of finite components, forwards and back. A step costs as much as the edges of the
/// components that take it, however many others there are.
class Simulator {
 public:
  /// `check` means what it does to Replay. The network must outlive the simulator.
  explicit Simulator(const Network& network, std::optional<ComponentId> check = std::nullopt);

  [[nodiscard]] const Network& network() const { return network_; }
  [[nodiscard]] std::optional<ComponentId> check() const { return check_; }
  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] const std::vector<StateId>& states() const { return states_; }
  /// The last step entered an ERROR that ends the run.
  [[nodiscard]] bool has_failed() const;

  /// The actions that can happen now, tau among them.
  [[nodiscard]] Alphabet enabled() const;
  /// The first `most` ways for an enabled action to happen.
  [[nodiscard]] std::vector<Step> ways(ActionId action, std::size_t most) const;
  /// Each enabled action is as likely as any other, and so is each of its ways. Nothing if the run has ended.
  [[nodiscard]] std::optional<Step> random_step(std::mt19937_64& random) const;

  /// The step must be a way of an enabled action.
  void take(Step step);
  /// There must be a step to take back.
  void back();

  /// Whether a step may be the one with this index in the run that is sought.
  struct Script {
    std::size_t length;
    std::function<bool(std::size_t, ActionId)> allows_action;
    std::function<bool(std::size_t, const Step&)> allows_step;
    /// Whether the run that has just been completed will do.
    std::function<bool()> accepts;
  };

  /// Extends the run as the script says, trying every choice that it leaves open. If that cannot be done, the run
  /// stays as it was. Returns the most steps that could be taken, and whether the script accepted them.
  std::pair<std::size_t, bool> follow(const Script& script, Budget& budget);

 private:
  [[nodiscard]] bool is_present(ComponentId component) const;
  [[nodiscard]] std::span<const Edge> edges(ComponentId component) const;
  void count_offers(ComponentId component, int change);
  void move(ComponentId component, StateId target);

  const Network& network_;
  std::optional<ComponentId> check_;
  Buckets<ComponentId> participants_;
  std::vector<StateId> states_;
  /// For each action, the participants that do not offer it now.
  std::vector<std::uint32_t> refusals_;
  boost::container::flat_set<ActionId> offered_;
  boost::container::flat_set<ComponentId> with_tau_;
  Trace trace_;
  /// The states that the moves of the trace left, in order.
  std::vector<StateId> left_;
};

}  // namespace proviso::lts
