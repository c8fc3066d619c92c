#include "agreason/explicit_engine.hpp"

#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "lts/search/compose.hpp"
#include "lts/search/product.hpp"

namespace proviso::agreason {
namespace {

using lts::CheckKind;
using lts::Network;

class ExplicitEngine final : public Engine {
 public:
  ExplicitEngine(std::shared_ptr<const Network> network, bool safety, bool deadlock, Board& board,
                 const lts::Limits& limits, lts::Statistics& statistics)
      : network_(std::move(network)), board_(board), limits_(limits), statistics_(statistics) {
    if (safety) safety_checks_ = board.open(CheckKind::Safety);
    if (deadlock) deadlock_checks_ = board.open(CheckKind::Deadlock);
    for (const lts::Component& component : network_->components)
      bits_ += std::bit_width(component.lts->state_count() - 1);
  }

  [[nodiscard]] bool has_work() const override { return any_open(safety_checks_) || any_open(deadlock_checks_); }

  /// The wider a state, the more it costs and the less likely the search is to end, so the less it gets.
  [[nodiscard]] double share() const override {
    constexpr double narrow_bits = 128, most = 10, least = 0.03;
    return std::max(least, limits_.threads * most * std::pow(narrow_bits / std::max(bits_, narrow_bits), 6));
  }

  Work advance() override {
    if (!any_open(safety_checks_)) safety_.reset();
    if (!any_open(deadlock_checks_)) deadlock_.reset();
    if (!deadlock_ && any_open(deadlock_checks_)) return start_whole();
    if (!safety_ && any_open(safety_checks_)) return start_safety();
    const std::shared_ptr<Run> run = !safety_ || (deadlock_ && deadlock_->work < safety_->work) ? deadlock_ : safety_;
    const Work work = run->search.advance(limits_.threads);
    run->work += work;
    const lts::Progress progress = run->search.progress();
    statistics_.states += progress.states - std::exchange(run->counted.states, progress.states);
    statistics_.transitions += progress.transitions - std::exchange(run->counted.transitions, progress.transitions);
    if (limits_.on_progress) limits_.on_progress(progress);
    if (run == safety_) conclude_safety(*run);
    if (run == deadlock_) conclude_deadlock(*run);
    return work;
  }

 private:
  struct Run {
    Run(std::shared_ptr<const Network> searched, lts::SearchGoals goals)
        : network(std::move(searched)), product(*network), search(product, goals) {}
    std::shared_ptr<const Network> network;
    lts::Product product;
    lts::Search search;
    /// The component of the original network behind each part; empty if they are the same.
    std::vector<ComponentId> originals;
    Work work = 0;
    lts::Progress counted;
  };

  [[nodiscard]] bool any_open(const std::vector<std::size_t>& checks) const {
    // From the back, since other engines settle them from the front.
    return std::any_of(checks.rbegin(), checks.rend(), [&](std::size_t index) { return board_.is_open(index); });
  }

  Work start_whole() {
    Budget budget(limits_);
    const bool is_flat = network_->scopes.empty();
    const bool serves_safety = is_flat && any_open(safety_checks_);
    deadlock_ = std::make_shared<Run>(is_flat ? network_ : std::make_shared<Network>(seal_scopes(*network_, budget)),
                                      lts::SearchGoals{.error = serves_safety, .deadlock = true});
    if (serves_safety) safety_ = deadlock_;
    statistics_.states += budget.states();
    return budget.spent() + deadlock_->product.setup_work();
  }

  Work start_safety() {
    auto searched = std::make_shared<Network>(*network_);
    std::vector<ComponentId> originals;
    if (!network_->priority) {
      std::vector<bool> watched(network_->components.size());
      for (const std::size_t index : safety_checks_) {
        if (board_.is_open(index) && board_[index].component) watched[*board_[index].component] = true;
      }
      searched->components.clear();
      for (ComponentId id = 0; id < watched.size(); ++id) {
        lts::Component component = network_->components[id];
        if (component.is_property && !watched[id]) continue;
        if (component.lts->has_error() && !watched[id]) component.lts = lts::share(stopping_at_error(*component.lts));
        searched->components.push_back(std::move(component));
        originals.push_back(id);
      }
    }
    safety_ = std::make_shared<Run>(searched, lts::SearchGoals{.error = true});
    safety_->originals = std::move(originals);
    return safety_->product.setup_work();
  }

  void conclude_safety(const Run& run) {
    const auto& error = run.search.error();
    if (!error) {
      if (!run.search.is_exhausted()) return;
      for (const std::size_t index : safety_checks_) board_.hold(index, "explicit");
      return;
    }
    const auto original = [&](ComponentId part) { return run.originals.empty() ? part : run.originals[part]; };
    const ComponentId culprit = original(error->fault.part);
    lts::Trace trace = run.product.trace_of(run.search.path_to(error->source), error->fault);
    for (lts::Step& step : trace) {
      for (lts::Move& move : step.moves) {
        move.component = original(move.component);
        if (move.target >= network_->components[move.component].lts->state_count()) move.target = lts::error_state;
      }
      std::erase_if(step.moves, [&](const lts::Move& move) {
        return !network_->priority && move.component != culprit && network_->components[move.component].is_property;
      });
    }
    for (const std::size_t index : safety_checks_) {
      if (board_[index].component == culprit) board_.refute(index, "explicit", network_, trace);
    }
    if (network_->priority) {
      const std::string reason = fmt::format("under a priority the target is checked as a whole, and {} fails first",
                                             network_->components[culprit].name);
      for (const std::size_t index : safety_checks_) board_.give_up(index, reason);
    }
    safety_.reset();
  }

  void conclude_deadlock(const Run& run) {
    for (const std::size_t index : deadlock_checks_) {
      if (const auto& state = run.search.deadlock()) {
        board_.refute(index, "explicit", run.network, run.product.trace_of(run.search.path_to(*state)));
      } else if (run.search.is_exhausted()) {
        board_.hold(index, "explicit");
      }
    }
  }

  std::shared_ptr<const Network> network_;
  Board& board_;
  const lts::Limits& limits_;
  lts::Statistics& statistics_;
  std::vector<std::size_t> safety_checks_, deadlock_checks_;
  /// Both may be the same run.
  std::shared_ptr<Run> safety_, deadlock_;
  double bits_ = 0;
};

}  // namespace

std::unique_ptr<Engine> explicit_engine(std::shared_ptr<const Network> network, bool safety, bool deadlock,
                                        Board& board, const lts::Limits& limits, lts::Statistics& statistics) {
  return std::make_unique<ExplicitEngine>(std::move(network), safety, deadlock, board, limits, statistics);
}

}  // namespace proviso::agreason
