#include "cli/report/json.hpp"

#include <nlohmann/json.hpp>

#include "cli/report/proof_text.hpp"
#include "cli/report/values.hpp"

namespace proviso::cli {
namespace {

Json json_of(const lts::Check& check, const lts::Network& network) {
  Json object{{"kind", to_string(check.kind)},
              {"name", check.name},
              {"verdict", to_string(check.verdict)},
              {"engine", check.engine}};
  if (check.verdict == lts::Verdict::Unknown) object["reason"] = check.reason;
  if (check.verdict == lts::Verdict::Violated) {
    Json& trace = object["trace"] = Json::array();
    for (const lts::Step& step : check.trace) trace.push_back(check.traced->shown_name(step.action));
    if (check.traced->has_guarded()) add_values(*check.traced, check.trace, object);
  }
  if (check.proof) {
    Json& learned = object["learned"] = Json::array();
    for (const lts::Lemma& lemma : *check.proof) {
      if (lemma.kind != lts::Lemma::Kind::Assumption) continue;
      learned.push_back({{"states", lemma.lts->state_count()},
                         {"actions", lemma.lts->alphabet().size()},
                         {"fsp", assumption_fsp(lemma, network, "A" + std::to_string(learned.size() + 1))}});
    }
  }
  return object;
}

}  // namespace

void print_result_json(const lts::Result& result, const lts::Network& network) {
  Json checks = Json::array();
  for (const lts::Check& check : result.checks) checks.push_back(json_of(check, network));
  const lts::Statistics& statistics = result.statistics;
  print_json({{"format", 1},
              {"target", network.name},
              {"verdict", to_string(result.verdict())},
              {"checks", std::move(checks)},
              {"assumptions", result.assumptions},
              {"statistics",
               {{"states", statistics.states},
                {"transitions", statistics.transitions},
                {"membership_queries", statistics.membership_queries},
                {"path_queries", statistics.path_queries},
                {"teacher_steps", statistics.teacher_steps},
                {"reachability_queries", statistics.reachability_queries},
                {"solver_calls", statistics.solver_calls},
                {"policy_queries", statistics.policy_queries},
                {"policy_path_queries", statistics.policy_path_queries},
                {"policy_reachability_queries", statistics.policy_reachability_queries},
                {"conjectures", statistics.conjectures},
                {"alphabet_refinements", statistics.alphabet_refinements},
                {"reductions", statistics.reductions},
                {"reused", statistics.reused}}}});
}

}  // namespace proviso::cli
