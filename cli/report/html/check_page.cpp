#include "cli/report/html/check_page.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/report/html/page.hpp"
#include "cli/report/story.hpp"
#include "cli/report/text.hpp"

namespace proviso::cli {
namespace {

class CheckPage {
 public:
  explicit CheckPage(const std::string& title) : page_(title) {}

  void write(const std::string& path, const std::vector<Findings>& targets) {
    Json checks = Json::array(), notes = Json::array(), gallery = Json::array();
    for (const Findings& findings : targets) {
      reserve_assumptions(findings);
      for (lts::ComponentId id = 0; id < findings.network.components.size(); ++id) {
        const std::size_t number = component(findings.network, id);
        if (targets.size() > 1) components_[number]["target"] = findings.network.name;
        gallery.push_back(number);
      }
    }
    for (const Findings& findings : targets) {
      const std::string prefix = targets.size() > 1 ? findings.network.name + ": " : "";
      for (const lts::Check& check : findings.result.checks) {
        checks.push_back(describe(check, findings.network));
        if (targets.size() > 1) checks.back()["target"] = findings.network.name;
      }
      for (const lts::Diagnostic& error : findings.errors) notes.push_back(error.render("error"));
      for (const std::string& assumption : findings.result.assumptions)
        notes.push_back(fmt::format("{}assuming that {}", prefix, assumption));
      if (targets.size() == 1) notes.push_back(describe_effort(findings.result.statistics, findings.seconds));
    }
    page_.add({{"view", "checks"},
               {"verdict", to_string(verdict_of(targets))},
               {"notes", std::move(notes)},
               {"checks", std::move(checks)},
               {"components", std::move(components_)},
               {"gallery", std::move(gallery)}});
    page_.write(path);
  }

 private:
  /// The page stays of a size that a browser opens at once, however many checks there are.
  static constexpr std::size_t most_lemmas = 50'000, most_steps = 500'000;

  static Json describe(const lts::Diagnostic& place) {
    return {{"file", place.file}, {"line", place.line}, {"text", place.source_line}};
  }

  /// So that clusters, which are many and seldom opened, do not use up the layouts.
  void reserve_assumptions(const Findings& findings) {
    std::size_t seen = 0;
    for (const lts::Check& check : findings.result.checks) {
      if (!check.proof || seen > most_lemmas) continue;
      seen += check.proof->size();
      for (const lts::Lemma& lemma : *check.proof) {
        if (lemma.kind == lts::Lemma::Kind::Assumption) static_cast<void>(automaton(lemma, findings.network));
      }
    }
  }

  std::size_t automaton(const lts::Lemma& lemma, const lts::Network& network) {
    return page_.automaton(*lemma.lts, *network.actions,
                           lemma.kind == lts::Lemma::Kind::Assumption ? Page::Role::Assumption : Page::Role::Process);
  }

  std::size_t component(const lts::Network& network, lts::ComponentId id) {
    const lts::Component& described = network.components[id];
    const auto [known, is_new] =
        numbers_.emplace(std::tuple(described.lts.get(), described.name, id), components_.size());
    if (is_new) {
      const auto role = described.is_property ? Page::Role::Property : Page::Role::Process;
      components_.push_back({{"name", described.name},
                             {"kind", described.is_property ? "property"
                                      : described.guarded   ? "process with data"
                                                            : "process"},
                             {"automaton", page_.automaton(*described.lts, *network.actions, role)}});
    }
    return known->second;
  }

  Json describe(const lts::Check& check, const lts::Network& network) {
    Json object{{"kind", to_string(check.kind)},
                {"name", check.name},
                {"verdict", to_string(check.verdict)},
                {"remark", remark_of(check)}};
    if (const auto place = place_of(check, network)) object["place"] = describe(*place);
    const bool is_violated = check.verdict == lts::Verdict::Violated;
    if (is_violated ? steps_ > most_steps : check.proof && lemmas_ > most_lemmas) {
      object["omitted"] = true;
    } else if (is_violated) {
      object["run"] = run_of(check);
    } else if (check.proof) {
      object["proof"] = proof_of(*check.proof, network);
    }
    return object;
  }

  Json run_of(const lts::Check& check) {
    const Story story(check);
    const lts::Network& network = story.network;
    steps_ += story.steps.size();
    std::vector<std::size_t> lanes, lane_of(network.components.size());
    for (const lts::ComponentId id : story.movers()) {
      lane_of[id] = lanes.size();
      lanes.push_back(component(network, id));
    }
    Json steps = Json::array();
    for (const Story::Step& step : story.steps) {
      Json moves = Json::array();
      for (const Story::Move& move : step.moves) {
        Json& told = moves.emplace_back(Json{lane_of[move.component], static_cast<std::int32_t>(move.target)});
        if (network.components[move.component].guarded) told.push_back(move.state);
      }
      steps.push_back(Json::array({step.caption(), std::move(moves)}));
    }
    return {{"headline", headline_of(check)},
            {"lanes", lanes},
            {"resting", network.components.size() - lanes.size()},
            {"steps", std::move(steps)},
            {"cycleStart", story.cycle_start},
            {"starved", labels_of(check.starved, *network.actions)}};
  }

  Json proof_of(const lts::Proof& proof, const lts::Network& network) {
    constexpr std::array kinds{"component", "cluster", "assumption", "search"};
    lemmas_ += proof.size();
    Json lemmas = Json::array();
    for (const lts::Lemma& lemma : proof) {
      Json& told =
          lemmas.emplace_back(Json{{"kind", kinds.at(static_cast<std::size_t>(lemma.kind))}, {"parts", lemma.parts}});
      if (lemma.kind == lts::Lemma::Kind::Component) {
        told["component"] = component(network, lemma.component);
      } else if (lemma.lts) {
        told["automaton"] = automaton(lemma, network);
      }
    }
    return lemmas;
  }

  Page page_;
  Json components_ = Json::array();
  /// A trace may be of a copy of the target, with components added or merged.
  std::map<std::tuple<const lts::Lts*, std::string, lts::ComponentId>, std::size_t> numbers_;
  std::size_t lemmas_ = 0, steps_ = 0;
};

}  // namespace

void write_check_page(const std::string& path, const std::vector<Findings>& targets) {
  const Findings& first = targets.front();
  const std::string subject = targets.size() == 1 ? first.network.name : counted(targets.size(), "target");
  CheckPage(first.file == targets.back().file ? subject + " in " + first.file : subject).write(path, targets);
}

}  // namespace proviso::cli
