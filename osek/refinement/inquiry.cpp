// The loop of refinement, and the look at a counterexample. waking.cpp has the part for waiting tasks, and
// invariants.cpp the one for loops that lemmas do not close.
#include "osek/refinement/inquiry.hpp"

#include <algorithm>

#include "osek/refinement/lessons.hpp"

namespace proviso::osek {
namespace {

/// Rounds that add lemmas before the solver is first asked for invariants.
constexpr std::size_t first_patience = 8;

}  // namespace

Precision first_precision(const Subjects& subjects, std::span<const Site> sites) {
  Precision precision(subjects.system);
  for (const Site& site : sites) {
    precision.take_in(site.thread);
    precision.take_in(site.other);
    if (site.form != Site::Form::Property) continue;
    for (const ThreadId thread : subjects.monitors[site.index].threads()) precision.take_in(thread);
  }
  precision.close(subjects.system);
  return precision;
}

Inquiry::Inquiry(Workshop& shop, std::vector<Site> sites)
    : shop_(shop),
      system_(shop.subjects.system),
      sites_(std::move(sites)),
      site_(sites_.front()),
      precision_(first_precision(shop.subjects, sites_)) {}

void Inquiry::hold(const std::string& engine) {
  for (const Site& site : sites_) shop_.ledger.hold(site, engine);
}

bool Inquiry::advance() {
  precision_.close(system_);
  heed_failed_checks();
  const bool is_wait = site_.form == Site::Form::Wait;
  is_asking_ = !is_wait && data_rounds_ >= first_patience << times_asked_;
  if (is_asking_) {
    data_rounds_ = 0;
    return ask_for_invariants();
  }
  const Precision precision = precision_;  // The space must not see it change.
  using enum Space::Moves;
  Space space(shop_.subjects, sites_, precision, shop_.queries, shop_.budget,
              is_wait         ? WithVoid
              : has_suspects_ ? WithoutSummaries
                              : All);
  const auto count_values = [&] {
    for (const auto& entry : precision.setbacks) value_counts_[entry.first] = space.values().count(entry.first);
  };
  try {
    const bool is_over = is_wait ? search_for_waking(space) : search_for_failure(space);
    count_values();
    return is_over;
  } catch (...) {
    count_values();
    throw;
  }
}

/// What holds often does so only because a run ends where another check of its thread fails. All that was learned
/// without knowing that was learned on the way to a run that does not exist, so the inquiry begins anew.
void Inquiry::heed_failed_checks() {
  std::set<Line> failed;
  for (const Site& site : shop_.ledger.failed_checks()) {
    if (site.thread == site_.thread && !std::ranges::contains(sites_, site)) failed.insert({site.thread, site.index});
  }
  if (std::ranges::includes(precision_.kept, failed)) return;
  precision_ = first_precision(shop_.subjects, sites_);
  precision_.kept = std::move(failed);
  value_counts_.clear();
  data_rounds_ = 0;
}

void Inquiry::lighten() {
  // The search and the solver take turns, so that neither keeps the other from a proof.
  if (!precision_.lemmas.empty() && !is_asking_) data_rounds_ += first_patience << times_asked_;
  constexpr std::uint64_t few_cells = 4;
  for (const auto& [id, count] : value_counts_) {
    const bool is_first_try = precision_.setbacks[id] == 0;
    if (is_first_try &&
        (count >= precision_.value_limit(system_, id) || system_.program.variables[id].length > few_cells) &&
        id < system_.first_kernel_variable)
      ++precision_.setbacks[id];
  }
}

bool Inquiry::search_for_failure(Space& space) {
  lts::Search search(space, {.error = true});
  run_search(search, shop_.budget);
  if (!search.error()) {
    if (std::exchange(has_suspects_, false) && space.has_left_out_moves()) return false;
    hold("cegar");
    shop_.on_proof(sites_, sites_, precision_);
    return true;
  }
  lts::Path path = search.path_to(search.error()->source);
  path.actions.push_back(search.error()->fault.action);
  return examine(space, Counterexample(system_, space, path)) != Finding::Refined;
}

Inquiry::Finding Inquiry::stuck(const std::string& reason) {
  for (const Site& site : sites_) shop_.ledger.give_up(site, reason);
  return Finding::Stuck;
}

bool Inquiry::learn(const Space& space, const Counterexample& path, const program::PathAnswer& answer) {
  constexpr std::size_t rounds_for_a_setback = 8;
  const std::size_t lemmas = precision_.lemmas.size();
  if (!learn_from_clash(system_, path, answer, space.values(), precision_)) return false;
  const auto is_set_back = [this](VariableId id) { return precision_.setbacks[id] != 0; };
  if (precision_.lemmas.size() > lemmas) ++data_rounds_;
  if (std::ranges::any_of(space.values().overflowed(), is_set_back)) data_rounds_ += rounds_for_a_setback;
  return true;
}

program::PathAnswer Inquiry::ask(const Counterexample& path) { return path.ask(system_, shop_.queries, shop_.budget); }

ReasonFinder Inquiry::reasons() const { return {shop_.subjects, precision_, shop_.queries, shop_.budget}; }

bool Inquiry::learn(const Space& space, const std::vector<Reason>& reasons) {
  return std::ranges::any_of(reasons, [&](const Reason& reason) { return learn(space, reason.path, reason.answer); });
}

bool Inquiry::take_in_all(const std::set<ThreadId>& threads) {
  return std::ranges::count_if(threads, [this](ThreadId thread) { return precision_.take_in(thread); }) != 0;
}

bool Inquiry::take_in_guesses(const Counterexample& path, bool ticks_too) {
  bool has_grown = false;
  for (const Counterexample::Stride& stride : path.strides) {
    const Move& move = *stride.move;
    for (const ThreadId thread : move.guessed) has_grown = precision_.take_in(thread) || has_grown;
    if (move.form != Move::Form::StandIn || (!ticks_too && system_.is(move.thread, Role::Kind::Tick))) continue;
    has_grown = precision_.take_in(move.thread) || has_grown;
    has_suspects_ = has_suspects_ || shop_.subjects.uses.summaries.of({move.thread, stride.statement}) != nullptr;
  }
  return has_grown;
}

Inquiry::Finding Inquiry::examine(const Space& space, const Counterexample& path) {
  ++shop_.report.refinements;
  if (!path.strides.empty()) {
    const Move& last = *path.strides.back().move;
    if (last.site != none) site_ = sites_[last.site];
    // A failure that is itself a guess is not worth a look.
    if (take_in_all({last.guessed.begin(), last.guessed.end()})) return Finding::Refined;
  }
  if (learn(space, reasons().in_data(path)) || learn(space, reasons().untimed(path))) return Finding::Refined;
  const program::PathAnswer timed = ask(path);
  const auto reads_clock = [&](std::size_t stride) { return path.reads_clock(system_, stride); };
  const bool is_mistimed = std::ranges::any_of(timed.clash, reads_clock);
  const program::PathAnswer answer = is_mistimed ? ask(path.untimed(system_)) : timed;
  // A guard that no values satisfy is refuted with all its variables free, which leaves nothing to track.
  if (answer.is_feasible == false && learn(space, reasons().of(path.untimed(system_)))) return Finding::Refined;
  if (answer.is_feasible == false)
    return take_in_guesses(path, true) ? Finding::Refined : stuck("a false alarm remains that no refinement rules out");
  if (take_in_guesses(path, false)) return Finding::Refined;

  obstacle_.reset();
  strangers_.clear();
  meddlers_.clear();
  const auto stands_in = [](const Counterexample::Stride& stride) { return stride.move->form == Move::Form::StandIn; };
  const bool is_exact = !is_mistimed && std::ranges::none_of(path.strides, stands_in);
  // That a task can never be woken is known only of the very state in which the path ends.
  const bool may_stray = site_.form != Site::Form::Wait;
  for (const Guide::Timing timing : {Guide::Timing::Exact, Guide::Timing::Hurried, Guide::Timing::Patient}) {
    if (timing == Guide::Timing::Exact ? !is_exact : is_exact || !may_stray) continue;
    if (const auto finding = replay(space, path, answer, timing)) return *finding;
  }

  if (obstacle_ && (precision_.cone[obstacle_->thread] ? precision_.kept.insert(*obstacle_).second
                                                       : precision_.take_in(obstacle_->thread))) {
    return Finding::Refined;
  }
  if (take_in_all(meddlers_) || take_in_guesses(path, true)) return Finding::Refined;
  if (is_mistimed && learn(space, reasons().of(path))) return Finding::Refined;
  if (take_in_all(strangers_)) return Finding::Refined;
  if (answer.is_feasible && std::ranges::contains(precision_.cone, false)) {
    precision_.cone.assign(precision_.cone.size(), true);
    return Finding::Refined;
  }
  return stuck(answer.is_feasible ? "a path to it is feasible, but no run of the application was found that takes it"
                                  : "Z3 cannot tell whether a path to it is feasible");
}

std::optional<Inquiry::Finding> Inquiry::replay(const Space& space, const Counterexample& path,
                                                const program::PathAnswer& answer, Guide::Timing timing) {
  constexpr int most_tries = 24;
  Guide::Habits habits;
  for (int tries = 0; tries < most_tries; ++tries) {
    Guide guide(shop_.subjects, space, precision_, habits, shop_.budget);
    const bool has_followed = guide.follow(path, answer.inputs, timing);
    const Execution& run = guide.run();
    shop_.ledger.record(run, "cegar");
    const auto failure = std::ranges::find(run.failures(), site_, &Execution::Failure::site);
    const bool waits_in_vain =
        site_.form == Site::Form::Wait && has_followed && guide.is_faithful() && run.memory().holds(path.ending);
    if (waits_in_vain || failure != run.failures().end()) {
      const Statement* doubt = waits_in_vain ? run.approximation(run.current()) : failure->approximation;
      if (doubt != nullptr) return stuck(shop_.ledger.doubt_of(*doubt));
      if (waits_in_vain) shop_.ledger.refute(site_, run.script(), "cegar");
      return Finding::Real;
    }
    if (tries == 0) {
      if (!obstacle_) obstacle_ = guide.obstacle();
      strangers_.insert(guide.strangers().begin(), guide.strangers().end());
      meddlers_.insert(guide.meddlers().begin(), guide.meddlers().end());
    }
    // Other inputs may get a thread past what stopped it.
    const auto inputs =
        guide.obstacle() ? guide.free_inputs().find(guide.obstacle()->thread) : guide.free_inputs().end();
    if (inputs == guide.free_inputs().end()) break;
    for (const Statement* input : inputs->second) {
      if (input != inputs->second.back() && shop_.guesser.below(2) == 0) continue;
      habits.insert_or_assign(input, shop_.guesser.input(inputs->first, *input));
    }
  }
  return std::nullopt;
}

}  // namespace proviso::osek
