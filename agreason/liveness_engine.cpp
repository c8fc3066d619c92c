#include "agreason/liveness_engine.hpp"

#include <deque>

#include "lts/liveness/progress.hpp"

namespace proviso::agreason {
namespace {

/// Grows the state graph, and puts its questions to it whenever it has grown by a large factor, so that a violation
/// near the start is found in a graph that would never be complete.
class LivenessEngine final : public Engine {
 public:
  LivenessEngine(const lts::Network& network, lts::Choice choice, Board& board, const lts::Limits& limits,
                 lts::Statistics& statistics)
      : network_(network), choice_(choice), board_(board), budget_(limits), statistics_(statistics) {}

  /// An assertion is one question for its safety part and one for each other conjunct, whose observers stay small.
  void add(std::size_t check, const Claim& claim) {
    std::vector<lts::FormulaId> parts{lts::Formulas::truth};
    if (claim.is_safety()) {
      parts = {claim.assertion()->formula};
    } else if (const lts::Assertion* assertion = claim.assertion()) {
      lts::Formulas& formulas = *assertion->formulas;
      parts = formulas.conjuncts(assertion->formula);
      const auto live = std::ranges::stable_partition(parts, [&](lts::FormulaId id) { return formulas[id].is_safety; });
      if (live.begin() != parts.begin()) {
        parts.front() = formulas.all_of({parts.begin(), live.begin()});
        parts.erase(parts.begin() + 1, live.begin());
      }
    }
    for (const lts::FormulaId part : parts) questions_.push_back({check, &claim, part});
    unanswered_[check] = parts.size();
  }

  [[nodiscard]] bool has_work() const override {
    return std::any_of(unanswered_.rbegin(), unanswered_.rend(),
                       [&](const auto& entry) { return board_.is_open(entry.first); });
  }

  Work advance() override {
    if (!graph_) {
      graph_.emplace(network_);
      ++statistics_.states;
    } else if (round_.empty() && graph_->is_complete()) {
      throw lts::Stopped(stop_reason_);
    }
    if (round_.empty()) return explore();
    const Work before = budget_.spent();
    const Question question = round_.front();
    round_.pop_front();
    if (board_.is_open(question.check)) {
      if (const auto stop = lts::run_until_stopped([&] { ask(question); })) stop_reason_ = *stop;
    }
    return budget_.spent() - before;
  }

 private:
  struct Question {
    std::size_t check;
    const Claim* claim;
    lts::FormulaId formula;
    /// One that needs more is put off behind the others.
    Work allowance = 0;
  };

  Work explore() {
    constexpr std::size_t growth = 16;
    terminal_sets_.reset();
    const lts::StateId known = graph_->state_count();
    const Work work = graph_->advance();
    statistics_.states += graph_->state_count() - known;
    if (const auto& report = budget_.limits().on_progress) report({graph_->state_count() - 1, graph_->edge_count()});
    if (graph_->is_complete() || graph_->edge_count() >= next_round_) {
      next_round_ = growth * graph_->edge_count();
      round_.assign(questions_.begin(), questions_.end());
      for (Question& question : round_) question.allowance = (1 << 20) + 32 * Work{graph_->edge_count()};
    }
    return work;
  }

  std::optional<lts::Lasso> violation(const Question& question) {
    if (const lts::Assertion* assertion = question.claim->assertion()) {
      return find_violation(*graph_, *assertion->formulas, question.formula, choice_, budget_);
    }
    if (!terminal_sets_) terminal_sets_.emplace(*graph_, budget_);
    return terminal_sets_->starvation(std::get<lts::ProgressProperty>(question.claim->declaration.claim), budget_);
  }

  void ask(Question question) {
    std::optional<lts::Lasso> lasso;
    const bool is_answered = budget_.attempt(question.allowance, [&] { lasso = violation(question); });
    if (lasso) return refute(board_, question.check, "explicit", *question.claim, std::move(*lasso));
    if (!graph_->is_complete()) return;
    if (!is_answered) {
      question.allowance *= 4;
      round_.push_back(question);
    } else if (--unanswered_[question.check] == 0) {
      unanswered_.erase(question.check);
      board_.hold(question.check, "explicit");
    }
  }

  const lts::Network& network_;
  lts::Choice choice_;
  Board& board_;
  Budget budget_;
  lts::Statistics& statistics_;
  std::vector<Question> questions_;
  /// By check, the questions that the complete graph has still to answer.
  std::map<std::size_t, std::size_t> unanswered_;
  std::optional<lts::StateGraph> graph_;
  std::optional<lts::TerminalSets> terminal_sets_;
  std::deque<Question> round_;
  std::size_t next_round_ = 1 << 16;
  /// Why a question had to be dropped. The others are still answered.
  std::string stop_reason_;
};

}  // namespace

void add_liveness_engines(Scheduler& scheduler, const Claims& claims,
                          const std::function<bool(const Claim&)>& is_chosen, lts::Choice choice, Board& board,
                          const lts::Limits& limits, lts::Statistics& statistics) {
  std::map<const lts::Network*, LivenessEngine*> engines;
  for (const auto& [check, claim] : claims) {
    if (!is_chosen(claim)) continue;
    LivenessEngine*& engine = engines[claim.network.get()];
    if (engine == nullptr) {
      auto fresh = std::make_unique<LivenessEngine>(*claim.network, choice, board, limits, statistics);
      engine = fresh.get();
      scheduler.add(std::move(fresh));
    }
    engine->add(check, claim);
  }
}

}  // namespace proviso::agreason
