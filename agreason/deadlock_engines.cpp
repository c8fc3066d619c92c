#include "agreason/deadlock_engines.hpp"

#include "lts/deadlock/reduction.hpp"
#include "lts/deadlock/stubborn.hpp"
#include "lts/search/compose.hpp"

namespace proviso::agreason {
namespace {

class ByReduction {
 public:
  static constexpr const char* name = "reduction";
  static constexpr bool reduces = true;
  static constexpr double early_share = 1, late_share = 0.25;
  /// Its trace need not be a shortest one, so it waits this long for a search to find one that is.
  static constexpr Work patience = 1 << 22;

  explicit ByReduction(const lts::DeadlockProblem& problem) : reduction_(problem) {}

  void advance(Budget& budget, lts::Statistics& statistics) {
    const std::size_t before = reduction_.merges();
    reduction_.advance(budget);
    statistics.reductions += reduction_.merges() - before;
  }
  [[nodiscard]] bool is_finished() const { return reduction_.is_finished(); }
  [[nodiscard]] std::optional<lts::Trace> trace() const { return reduction_.trace(); }

 private:
  lts::FailuresReduction reduction_;
};

class ByStubbornSets {
 public:
  static constexpr const char* name = "stubborn";
  static constexpr bool reduces = false;
  static constexpr double early_share = 0.5, late_share = 0.1;
  static constexpr Work patience = 0;

  explicit ByStubbornSets(const lts::DeadlockProblem& problem) : space_(problem), search_(space_, {.deadlock = true}) {}

  void advance(Budget& budget, lts::Statistics&) {
    const Work work = search_.advance(1);
    const std::uint64_t states = search_.progress().states - counted_;
    counted_ += states;
    budget.count_states(states);
    budget.charge(work + states * space_.work_per_state());
  }
  [[nodiscard]] bool is_finished() const { return search_.deadlock() || search_.is_exhausted(); }
  [[nodiscard]] std::optional<lts::Trace> trace() const {
    if (!search_.deadlock()) return std::nullopt;
    return space_.product().trace_of(search_.path_to(*search_.deadlock()));
  }

 private:
  lts::StubbornSpace space_;
  lts::Search search_;
  std::uint64_t counted_ = 0;
};

template <class Method>
class DeadlockEngine final : public Engine {
 public:
  DeadlockEngine(std::shared_ptr<const lts::Network> network, std::size_t check, Board& board,
                 const lts::Limits& limits, lts::Statistics& statistics)
      : network_(std::move(network)), check_(check), board_(board), budget_(limits), statistics_(statistics) {}

  [[nodiscard]] bool has_work() const override { return board_.is_open(check_) && !has_given_up_; }

  /// What does not succeed early seldom succeeds at all, and should then cost the explicit search little.
  [[nodiscard]] double share() const override {
    return budget_.spent() < Work{1} << 23 ? Method::early_share : Method::late_share;
  }

  Work advance() override {
    if (pause_ != 0) return std::exchange(pause_, 0);
    const Work work_before = budget_.spent();
    const std::uint64_t states_before = budget_.states();
    step();
    statistics_.states += budget_.states() - states_before;
    return budget_.spent() - work_before;
  }

 private:
  void step() {
    if (found_) return board_.refute(check_, Method::name, network_, std::move(*found_));
    if (!problem_) return pose();
    if (!method_) method_.emplace(*problem_);
    method_->advance(budget_, statistics_);
    if (!method_->is_finished()) return;
    std::optional<lts::Trace> stuck = method_->trace();
    method_.reset();
    if (!stuck) return board_.hold(check_, Method::name);
    lts::DeadlockProblem::Lifted lifted = problem_->lift(std::move(*stuck));
    has_given_up_ = !lifted.trace && !lifted.has_more_parts;
    found_ = std::move(lifted.trace);
    if (found_) pause_ = Method::patience;
    if (lifted.has_more_parts) charge_for_start();
  }

  void pose() {
    const auto seal = [&] { network_ = std::make_shared<lts::Network>(seal_scopes(*network_, budget_)); };
    if (!network_->scopes.empty() && !budget_.attempt(3 * budget_.spent() + (1 << 16), seal)) return;
    problem_.emplace(*network_);
    if (Method::reduces && problem_->has_tireless_part()) return board_.hold(check_, Method::name);
    charge_for_start();
  }

  /// A turn ahead, since on large components the others may be done for less.
  void charge_for_start() {
    for (const SharedLts& part : problem_->parts()) budget_.charge(64 + 4 * part->edge_count());
  }

  std::shared_ptr<const lts::Network> network_;
  std::size_t check_;
  Board& board_;
  Budget budget_;
  lts::Statistics& statistics_;
  std::optional<lts::DeadlockProblem> problem_;
  std::optional<Method> method_;
  std::optional<lts::Trace> found_;
  /// Work that it lets the others do. At first, enough for the explicit search to finish a small model.
  Work pause_ = 1 << 15;
  bool has_given_up_ = false;
};

}  // namespace

void add_deadlock_engines(Scheduler& scheduler, const std::shared_ptr<const lts::Network>& network, Board& board,
                          const lts::Limits& limits, lts::Statistics& statistics) {
  if (network->has_guarded()) return;  // A skeleton has steps that its component lacks.
  for (const std::size_t check : board.open(lts::CheckKind::Deadlock)) {
    scheduler.add(std::make_unique<DeadlockEngine<ByReduction>>(network, check, board, limits, statistics));
    scheduler.add(std::make_unique<DeadlockEngine<ByStubbornSets>>(network, check, board, limits, statistics));
  }
}

}  // namespace proviso::agreason
