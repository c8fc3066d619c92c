#pragma once
#include "osek/refinement/guide.hpp"
#include "osek/refinement/hogs.hpp"
#include "osek/refinement/reasons.hpp"
#include "osek/refinement/trial.hpp"

namespace proviso::osek {

/// What all the inquiries about one system work with.
struct Workshop {
  const Subjects& subjects;
  solver::Queries& queries;
  lts::Budget& budget;
  Ledger& ledger;
  Guesser& guesser;
  Trial& trial;
  Report& report;
  /// Is given each abstraction that proves some of its sites, once those are entered as holding.
  std::function<void(std::span<const Site> sites, std::span<const Site> proved, const Precision&)> on_proof;
  /// Found when the first inquiry about waiting needs them.
  std::optional<Hogs> hogs;
};

/// Counterexample-guided abstraction refinement, with the kernel in the loop, for the sites of one question
/// in one thread. One that fails answers for all.
class Inquiry {
 public:
  Inquiry(Workshop& shop, std::vector<Site> sites);

  /// One round: abstract, search, and then settle the site or refine. Returns whether the inquiry is over. If the
  /// budget unwinds it, the round can be begun again.
  bool advance();

  /// After a round that was too large: follows fewer values, if there are such.
  void lighten();

  [[nodiscard]] std::span<const Site> sites() const { return sites_; }
  [[nodiscard]] const Precision& precision() const { return precision_; }

 private:
  /// How the look at a path of the abstraction ends.
  enum class Finding : std::uint8_t { Real, Refined, Stuck };
  void heed_failed_checks();
  [[nodiscard]] bool search_for_failure(Space& space);
  [[nodiscard]] bool ask_for_invariants();
  [[nodiscard]] bool search_for_waking(Space& space);
  [[nodiscard]] bool take_in_for_waiting();
  [[nodiscard]] Finding make_sure(const Space& space, const lts::Path& path, std::size_t first_waking);

  [[nodiscard]] Finding examine(const Space& space, const Counterexample& path);
  [[nodiscard]] program::PathAnswer ask(const Counterexample& path);
  [[nodiscard]] ReasonFinder reasons() const;
  /// From the first of the reasons that has something new to teach.
  [[nodiscard]] bool learn(const Space& space, const std::vector<Reason>& reasons);
  [[nodiscard]] bool learn(const Space& space, const Counterexample& path, const program::PathAnswer& answer);
  [[nodiscard]] bool take_in_all(const std::set<ThreadId>& threads);
  [[nodiscard]] bool take_in_guesses(const Counterexample& path, bool ticks_too);
  [[nodiscard]] std::optional<Finding> replay(const Space& space, const Counterexample& path,
                                              const program::PathAnswer& answer, Guide::Timing timing);
  void hold(const std::string& engine);
  [[nodiscard]] Finding stuck(const std::string& reason);

  Workshop& shop_;
  const System& system_;
  std::vector<Site> sites_;
  /// The one that the last path led to.
  Site site_;
  Precision precision_;
  /// Rounds that added lemmas since the solver was last asked for invariants.
  std::size_t data_rounds_ = 0, times_asked_ = 0;
  /// The last round was such a question.
  bool is_asking_ = false;
  /// Threads have joined the cone because their summaries led to a failure. That is first sought among them alone: a
  /// shortest path would go through the summaries of the others, and take in one after another.
  bool has_suspects_ = false;
  /// By followed variable: how many values it had in the last round.
  std::map<VariableId, std::size_t> value_counts_;

  /// What was in the way of the last replays.
  std::optional<Line> obstacle_;
  std::set<ThreadId> strangers_, meddlers_;
};

/// The precision from which every inquiry about these sites starts.
[[nodiscard]] Precision first_precision(const Subjects& subjects, std::span<const Site> sites);

}  // namespace proviso::osek
