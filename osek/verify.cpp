#include "osek/verify.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "osek/abstraction/networks.hpp"
#include "osek/assumptions.hpp"
#include "osek/kernel/narration.hpp"
#include "osek/questions.hpp"
#include "osek/refinement/agenda.hpp"
#include "osek/refinement/shortening.hpp"

namespace proviso::osek {
namespace {

using lts::Verdict;

constexpr lts::Work most_work = lts::Work{1} << 29, most_work_for_reaching = lts::Work{1} << 23;
constexpr std::uint64_t first_trial_steps = 20'000;

class Verifier {
 public:
  Verifier(const Application& application, const VerifyOptions& options, solver::Queries& queries, lts::Budget& budget)
      : options_(options),
        system_(application, options.timing, budget),
        uses_(system_),
        monitors_(read_monitors(options.properties, system_, budget)),
        subjects_{system_, uses_, monitors_},
        ledger_(system_),
        guesser_(system_),
        trial_(system_, monitors_, guesser_, ledger_, budget),
        shop_{subjects_,
              queries,
              budget,
              ledger_,
              guesser_,
              trial_,
              report_,
              [this](auto sites, auto proved, const Precision& precision) { use_proof(sites, proved, precision); }},
        questions_(questions_of(subjects_)),
        unsupported_(unsupported_sites(system_)) {
    std::erase_if(questions_, [&](const Question& question) { return !is_asked(question.kind); });
  }

  Report verify() && {
    stop_ = lts::run_until_stopped([this] { decide(); });
    for (const Site& site : unsupported_) {
      const Statement& statement = system_.statement(site.thread, site.index);
      if (ledger_[site].verdict == Verdict::Holds || (gap_ && ledger_[site].verdict != Verdict::Violated)) continue;
      gap_ = fmt::format("{} at {} cannot be modelled", statement.text, system_.program.where(statement.place));
    }
    for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
      if (is_asked(static_cast<Kind>(kind))) add_checks(static_cast<Kind>(kind));
    }
    report_.assumptions = system_.program.assumptions;
    const bool checks_waiting = std::ranges::contains(questions_, Kind::Wait, &Question::kind);
    std::ranges::move(kernel_assumptions(subjects_, checks_waiting), std::back_inserter(report_.assumptions));
    report_.warnings = system_.program.warnings;
    std::ranges::move(unlisted_resources(subjects_), std::back_inserter(report_.warnings));
    if (options_.export_fsp) report_.fsp = exported_.text();
    return std::move(report_);
  }

 private:
  [[nodiscard]] bool is_asked(Kind kind) const { return options_.only.empty() || options_.only.contains(kind); }

  void decide() {
    if (options_.simulates_first) trial_.run(first_trial_steps);
    std::vector<Site> sites = unsupported_;
    for (const Question& question : questions_) sites.append_range(question.sites);
    settle(shop_, sites, most_work);

    sites.clear();
    for (const Question& question : questions_) {
      if (question.kind != Kind::Assert || verdict_of(question.sites) != Verdict::Holds) continue;
      if (verdict_of(question.passes) != Verdict::Violated) sites.append_range(question.passes);
    }
    if (sites.empty()) return;
    const auto is_reached = [this](const Site& site) { return ledger_[site].verdict == Verdict::Violated; };
    for (int round = 0; round < 20 && !std::ranges::all_of(sites, is_reached); ++round) trial_.run(first_trial_steps);
    std::erase_if(sites, is_reached);
    shop_.on_proof = [](auto, auto, const Precision&) {};
    settle(shop_, sites, most_work_for_reaching);
  }

  void use_proof(std::span<const Site> searched, std::span<const Site> sites, const Precision& precision) {
    if (!options_.compositional && !options_.export_fsp) return;
    const auto network =
        std::make_shared<lts::Network>(network_of(subjects_, searched, sites, precision, shop_.queries, shop_.budget));
    if (options_.export_fsp) exported_.add(*network, name_of(sites));
    if (!options_.compositional) return;
    if (auto proof = prove_compositionally(*network, shop_.budget.limits(), report_.statistics)) {
      for (const Site& site : sites) ledger_.hold(site, "ag").network = network;
      ledger_.hold(sites.front(), "ag") = {
          .verdict = Verdict::Holds, .engine = "ag", .proof = std::move(proof), .network = network};
    }
  }

  [[nodiscard]] std::string name_of(std::span<const Site> sites) const {
    std::string names;
    for (const Question& question : questions_) {
      if (std::ranges::find_first_of(question.sites, sites) == question.sites.end()) continue;
      names += fmt::format("{}{} {}", names.empty() ? "" : ", ", kind_names[static_cast<std::size_t>(question.kind)],
                           question.name);
    }
    return names;
  }

  [[nodiscard]] Verdict verdict_of(std::span<const Site> sites) const {
    for (const Verdict worst : {Verdict::Violated, Verdict::Unknown}) {
      if (std::ranges::any_of(sites, [&](const Site& site) { return ledger_[site].verdict == worst; })) return worst;
    }
    return Verdict::Holds;
  }

  [[nodiscard]] Check answer(const Question& question) const {
    Check check{question.kind, question.name, verdict_of(question.sites), "ranges", {}, question.place};
    const Site* best = nullptr;
    for (const Site& site : question.sites) {
      const Ledger::Entry& entry = ledger_[site];
      if (entry.verdict != check.verdict) continue;
      const bool is_better = best == nullptr || (entry.script ? entry.script->steps < ledger_[*best].script->steps
                                                              : entry.proof.has_value());
      if (is_better) best = &site;
    }
    if (best != nullptr) {
      const Ledger::Entry& entry = ledger_[*best];
      std::tie(check.engine, check.message, check.proof, check.network) =
          std::tie(entry.engine, entry.reason, entry.proof, entry.network);
      if (entry.script) {
        const bool is_random = entry.engine == "simulation";
        check.trace = narrate(system_, monitors_,
                              is_random ? shortened(system_, monitors_, *entry.script, *best) : *entry.script, *best);
        check.message = check.trace.back().text;
        if (check.trace.back().place.line != 0) check.place = check.trace.back().place;
      }
    }
    if (check.verdict == Verdict::Unknown && check.message.empty())
      check.message = stop_.value_or("it was not decided");
    if (const Verdict passed = verdict_of(question.passes);
        question.kind == Kind::Assert && check.verdict == Verdict::Holds && passed != Verdict::Unknown && !gap_) {
      check.is_reached = passed == Verdict::Violated;
    }
    return check;
  }

  void add_checks(Kind kind) {
    const bool lists_each = kind == Kind::Assert || kind == Kind::Wait || kind == Kind::Property;
    const std::size_t first = report_.checks.size();
    Check rest{kind, "all", Verdict::Holds, "ranges"};
    std::size_t held = 0;
    for (const Question& question : questions_) {
      if (question.kind != kind) continue;
      Check check = answer(question);
      if (lists_each || check.verdict != Verdict::Holds) {
        report_.checks.push_back(std::move(check));
        continue;
      }
      ++held;
      if (check.engine != "ranges" && !rest.proof)
        std::tie(rest.engine, rest.proof, rest.network) = std::tie(check.engine, check.proof, check.network);
    }
    const bool stands_alone = report_.checks.size() == first;
    if (held != 0 || (stands_alone && kind != Kind::Property)) {
      rest.name = stands_alone ? "all" : "others";
      rest.message = held == 0 ? "there is nothing to check" : fmt::format("{} checked", held);
      report_.checks.push_back(std::move(rest));
    }
    for (Check& check : std::span(report_.checks).subspan(first)) {
      if (gap_ && check.verdict == Verdict::Holds) check = {kind, check.name, Verdict::Unknown, {}, *gap_, check.place};
    }
  }

  const VerifyOptions& options_;
  System system_;
  Uses uses_;
  std::vector<Monitor> monitors_;
  Subjects subjects_;
  Ledger ledger_;
  Guesser guesser_;
  Trial trial_;
  Report report_;
  Workshop shop_;
  std::vector<Question> questions_;
  std::vector<Site> unsupported_;
  FspExport exported_;
  std::optional<std::string> stop_;
  /// Why nothing can be said to hold.
  std::optional<std::string> gap_;
};

}  // namespace

Report verify(const Application& application, const VerifyOptions& options, solver::Queries& queries,
              const lts::Limits& limits) {
  lts::Budget budget(limits);
  const solver::QueryCounts before = queries.counts();
  Report report;
  if (const auto stop =
          lts::run_until_stopped([&] { report = Verifier(application, options, queries, budget).verify(); })) {
    for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
      if (!options.only.empty() && !options.only.contains(static_cast<Kind>(kind))) continue;
      report.checks.push_back({static_cast<Kind>(kind), "all", Verdict::Unknown, {}, *stop});
    }
  }
  const solver::QueryCounts& after = queries.counts();
  lts::Statistics& statistics = report.statistics;
  statistics.states += budget.states();
  statistics.path_queries += report.refinements;
  statistics.solver_calls = after.solver_calls() - before.solver_calls();
  statistics.policy_queries = after.through_policy() - before.through_policy();
  statistics.policy_path_queries =
      after.through_policy(solver::Purpose::Path) - before.through_policy(solver::Purpose::Path);
  statistics.policy_reachability_queries =
      after.through_policy(solver::Purpose::Reachability) - before.through_policy(solver::Purpose::Reachability);
  return report;
}

}  // namespace proviso::osek
