#include "agreason/compositional.hpp"

#include <algorithm>

#include <boost/unordered/unordered_flat_set.hpp>
#include <fmt/format.h>

#include "agreason/recheck.hpp"

namespace proviso::agreason {
namespace {

std::string spelled(const Word& word, const lts::Actions& actions) {
  std::string text;
  for (const ActionId action : word) text += (text.empty() ? "" : ", ") + actions.name(action);
  return text.empty() ? "no action at all" : text;
}

/// Splits at the commas that are outside brackets.
std::vector<std::string> listed_names(const std::string& list) {
  std::vector<std::string> names(1);
  int depth = 0;
  for (const char c : list) {
    depth += c == '(' || c == '{' ? 1 : c == ')' || c == '}' ? -1 : 0;
    if (c == ',' && depth == 0) {
      names.emplace_back();
    } else if (c != ' ' || !names.back().empty()) {
      names.back() += c;
    }
  }
  return names;
}

std::vector<std::string> names_of(const lts::Component& component) {
  const std::string& name = component.name;
  const std::string process = name.substr(name.rfind(':') + 1);
  std::vector<std::string> names{name, process, process.substr(0, process.find('(')), name.substr(0, name.find(':'))};
  names.append_range(component.within);
  return names;
}

}  // namespace

std::vector<ComponentId> components_named(const lts::Network& network, const std::string& list) {
  std::map<std::string, std::vector<ComponentId>> named;
  for (ComponentId id = 0; id < network.components.size(); ++id) {
    for (const std::string& name : names_of(network.components[id])) named[name].push_back(id);
  }
  std::vector<ComponentId> chosen;
  for (const std::string& name : listed_names(list)) {
    const auto found = named.find(name);
    if (found == named.end()) {
      std::vector<std::string> known;
      known.reserve(named.size());
      for (const auto& entry : named) known.push_back(entry.first);
      throw lts::InputError(
          fmt::format("{} has no component '{}'{}", network.name, name, lts::did_you_mean(name, known)));
    }
    chosen.append_range(found->second);
  }
  std::ranges::sort(chosen);
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  return chosen;
}

std::vector<ComponentId> components_under(const lts::Proof& proof, std::uint32_t lemma) {
  std::vector<ComponentId> components;
  for (std::vector<std::uint32_t> open{lemma}; !open.empty();) {
    const Lemma& next = proof[open.back()];
    open.pop_back();
    if (next.kind == Lemma::Kind::Component) components.push_back(next.component);
    open.insert(open.end(), next.parts.rbegin(), next.parts.rend());
  }
  return components;
}

CompositionalChecker::CompositionalChecker(const lts::Network& network, const Guidance& guidance, Session& session)
    : network_(network), guidance_(guidance), session_(session), environment_(lemmas_, {}), prover_(lemmas_, session) {
  for (ComponentId id = 0; id < network.components.size(); ++id) {
    constraints_.push_back(network.components[id].is_property ? nullptr : as_constraint(network.components[id]));
    lemmas_.add({Lemma::Kind::Component, constraints_.back(), id, {}});
    if (constraints_.back()) environment_.add(id);
  }
}

SafetyAnswer CompositionalChecker::check(ComponentId component, Work effort) {
  lemmas_.forget_from(constraints_.size());
  const LemmaId goal = lemmas_.add({Lemma::Kind::Component, network_.components[component].lts, component, {}});
  // A component that is checked is not its own environment, also when the check is cut short.
  const auto put_back = [&](SyncGraph* environment) { environment->add(component); };
  if (constraints_[component]) environment_.remove(component);
  const std::unique_ptr<SyncGraph, decltype(put_back)> absence(constraints_[component] ? &environment_ : nullptr,
                                                               put_back);

  SafetyAnswer answer;
  const Finding finding = find(component, goal, effort, answer.reason);
  if (finding.proof) answer.proof = lemmas_.proof_of(*finding.proof);
  if (finding.violation) answer.trace = realise(network_, constraints_, component, *finding.violation, session_.budget);
  return answer;
}

Finding CompositionalChecker::find(ComponentId component, LemmaId goal, Work effort, std::string& reason) {
  if (guidance_.assumption) return try_assumption(component, goal, reason);
  if (const auto old = guidance_.old_proofs.find(component); old != guidance_.old_proofs.end()) {
    if (Finding finding = mend(component, old->second, effort); finding.proof) return finding;
  }
  if (!guidance_.split) return prover_.prove(goal, environment_, effort);
  const Sides cut = sides(component, goal, *guidance_.split);
  return prover_.prove_across(cut.first, cut.second);
}

Sides CompositionalChecker::sides(ComponentId component, LemmaId goal, const std::vector<ComponentId>& split) const {
  std::vector<bool> is_first(constraints_.size());
  for (const ComponentId id : split) is_first[id] = true;
  Sides result{{goal}, {}};
  for (ComponentId id = 0; id < constraints_.size(); ++id) {
    if (constraints_[id] && id != component) (is_first[id] ? result.first : result.second).push_back(id);
  }
  return result;
}

Finding CompositionalChecker::try_assumption(ComponentId component, LemmaId goal, std::string& reason) {
  if (guidance_.split) return check_premises(sides(component, goal, *guidance_.split), reason);
  // M1 is first taken to be what the goal reaches without crossing an action of the assumption.
  std::vector<ComponentId> near{goal};
  boost::unordered_flat_set<LemmaId> seen;
  for (std::size_t next = 0; next < near.size(); ++next) {
    for (const ActionId action : lts::subtract(lemmas_.lts(near[next]).alphabet(), guidance_.assumption->alphabet())) {
      std::ranges::copy_if(environment_.knowing(action), std::back_inserter(near),
                           [&](LemmaId id) { return seen.insert(id).second; });
    }
  }
  near.erase(near.begin());
  if (Finding finding = check_premises(sides(component, goal, near), reason); !finding.is_open()) return finding;

  // One that was learned over a refined alphabet fits the cut at which it was learned.
  Finding learned = prover_.guarantee(goal, sides(component, goal, {}).second);
  if (!learned.proof) return learned;
  const lts::Proof proof = lemmas_.proof_of(*learned.proof);
  const auto top = std::ranges::find(proof, Lemma::Kind::Assumption, &Lemma::kind);
  std::string second_reason;
  return top == proof.end()
             ? Finding()
             : check_premises(sides(component, goal, components_under(proof, top - proof.begin())), second_reason);
}

Finding check_assumption(const Lts& assumption, const Sides& sides, const TeacherFactory& make_teacher,
                         const lts::Actions& actions, Lemmas& lemmas, Prover& prover, Session& session,
                         std::string& reason) {
  Budget& budget = session.budget;
  const std::vector<SharedLts> first = lemmas.ltss(sides.first), second = lemmas.ltss(sides.second);
  const Alphabet first_actions = alphabet_of(first), second_actions = alphabet_of(second);
  const Alphabet interface = lts::intersect(first_actions, second_actions);
  const auto violation = [&](const Word& first_word, const Word& second_word) {
    return Finding{.violation = woven_word({{lts::project(first_word, first_actions), first_actions},
                                            {lts::project(second_word, second_actions), second_actions}})};
  };
  const auto teacher = make_teacher(lstar::Inference::Full, budget);
  ++session.statistics.reachability_queries;
  if (const auto word = teacher->reach_error(assumption)) {
    const auto run = follow(pointers(second), interface, lts::project(*word, interface), Aim::Finish, budget);
    if (run) return violation(*word, visible_word(*run));
    reason = "the assumption is too weak for the first premise: under it M1 can fail after " + spelled(*word, actions);
    return {};
  }
  ++session.statistics.reachability_queries;
  const SharedLts property = lts::share(lts::complete_with_error(assumption));
  Finding finding = prover.guarantee(lemmas.add({Lemma::Kind::Assumption, property, 0, sides.first}), sides.second);
  if (finding.proof) return finding;
  const Word& word = finding.violation.value();
  if (const auto failure = teacher->reach_error(word_lts(lts::project(word, interface), interface)))
    return violation(*failure, word);
  reason = "the assumption is too strong for the second premise: M2 breaks it by " + spelled(word, actions);
  return {};
}

Finding CompositionalChecker::check_premises(const Sides& sides, std::string& reason) {
  return check_assumption(*guidance_.assumption, sides, finite_teacher(lemmas_.ltss(sides.first)), *network_.actions,
                          lemmas_, prover_, session_, reason);
}

Finding CompositionalChecker::mend(ComponentId component, const lts::Proof& old, Work effort) {
  if (flaw_in_structure(old, network_) || old.front().component != component) return {};
  // Keep each lemma whose premise still holds, and prove from the topmost of those.
  PremiseChecker premises(session_.budget);
  std::vector<std::optional<LemmaId>> kept(old.size());
  std::vector<LemmaId> tops;
  std::vector<bool> is_used(constraints_.size());
  std::vector<bool> is_covered(old.size());
  std::uint64_t reused = 0;
  for (std::size_t index = 0; index < old.size(); ++index) {
    Lemma lemma = old[index];
    const bool is_component = lemma.kind == Lemma::Kind::Component;
    if (is_component ? !lemma.lts
                     : !std::ranges::all_of(lemma.parts, [&](std::uint32_t part) { return kept[part].has_value(); }))
      continue;
    for (std::uint32_t& part : lemma.parts) part = *kept[part];
    if (!is_component && !premises.holds(lemma, lemmas_.ltss(lemma.parts))) continue;
    if (is_component) is_used[lemma.component] = true;
    for (const std::uint32_t part : old[index].parts) is_covered[part] = true;
    reused += is_component ? 0 : 1;
    kept[index] = lemmas_.add(std::move(lemma));
  }
  Finding finding{.proof = kept.back()};
  if (!finding.proof) {
    for (std::size_t index = 0; index < old.size(); ++index) {
      if (kept[index] && !is_covered[index]) tops.push_back(*kept[index]);
    }
    for (ComponentId id = 0; id < constraints_.size(); ++id) {
      if (constraints_[id] && !is_used[id]) tops.push_back(id);
    }
    const auto is_goal = [&](LemmaId id) {
      while (!lemmas_[id].parts.empty()) id = lemmas_[id].parts.front();
      return id == kept.front();
    };
    std::iter_swap(tops.begin(), std::ranges::find_if(tops, is_goal));
    finding = prover_.prove(tops.front(), SyncGraph(lemmas_, std::span(tops).subspan(1)), effort);
  }
  // An old lemma may allow more than its parts now do, so only a proof counts; and it may hide what is now shared.
  if (!finding.proof || flaw_in_hiding(lemmas_.proof_of(*finding.proof), network_)) return {};
  session_.statistics.reused += reused;
  return finding;
}

}  // namespace proviso::agreason
