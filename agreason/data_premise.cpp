#include "agreason/data_premise.hpp"

#include <stdexcept>

#include "lts/guarded/expression_text.hpp"

namespace proviso::agreason {
namespace {

std::vector<lts::guarded::Part> premise_parts(const std::vector<const lts::Lemma*>& lemmas, const SharedLts& allowed,
                                              const lts::Network& network) {
  std::vector<lts::guarded::Part> parts;
  for (const lts::Lemma* lemma : lemmas) {
    const bool is_component = lemma->kind == lts::Lemma::Kind::Component;
    parts.push_back(is_component ? lts::guarded::Part::of(network.components[lemma->component])
                                 : lts::guarded::Part{lemma->lts.get()});
  }
  if (allowed) parts.push_back({allowed.get()});
  return parts;
}

}  // namespace

DataPremise::DataPremise(const lts::Lemma& lemma, const std::vector<const lts::Lemma*>& parts,
                         const lts::Network& network, Budget& budget)
    : allowed_(lemma.lts ? lts::share(lts::without_error_edges(*lemma.lts)) : nullptr),
      composition_(premise_parts(parts, allowed_, network), budget) {}

std::vector<lts::Invariant> DataPremise::stored(const solver::Invariants& invariants) const {
  std::vector<lts::Invariant> result;
  for (const auto& [location, condition] : invariants) {
    if (condition.is_true()) continue;
    result.push_back({composition_.tuple_of(location), to_text(condition, composition_.automaton().variables)});
  }
  return result;
}

std::optional<std::string> DataPremise::flaw_in(const std::vector<lts::Invariant>& invariants,
                                                solver::Queries& queries) const {
  solver::Invariants conditions;
  for (const lts::Invariant& invariant : invariants) {
    const std::optional<lts::StateId> location = composition_.location_of(invariant.states);
    if (!location) return "an invariant is for states that its parts are never in together";
    try {
      conditions[*location] =
          conditions[*location] && lts::guarded::from_text(invariant.condition, composition_.automaton().variables);
    } catch (const std::invalid_argument& error) {
      return std::string("an invariant is no condition on its parts: ") + error.what();
    }
  }
  const std::optional<bool> is_proved = queries.proves(composition_.automaton(), conditions);
  if (!is_proved) throw lts::Stopped("the solver cannot tell whether the invariants are kept");
  if (*is_proved) return std::nullopt;
  return "its invariants are not kept, or do not rule out ERROR";
}

}  // namespace proviso::agreason
