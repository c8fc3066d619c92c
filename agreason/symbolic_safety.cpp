#include "agreason/symbolic_safety.hpp"

#include <algorithm>

#include "agreason/data_premise.hpp"
#include "agreason/recheck.hpp"
#include "agreason/symbolic_teacher.hpp"

namespace proviso::agreason {
namespace {

/// Lemma i is component i: the goal, a constraint, or for another property unused.
class SymbolicCheck {
 public:
  SymbolicCheck(const lts::Network& network, ComponentId goal, const Guidance& guidance, SymbolicStrategy strategy,
                solver::Queries& queries, Session& session)
      : network_(network),
        goal_(goal),
        guidance_(guidance),
        strategy_(strategy),
        queries_(queries),
        session_(session),
        budget_(session.budget),
        prover_(lemmas_, session),
        first_{goal} {
    for (ComponentId id = 0; id < network.components.size(); ++id) {
      const lts::Component& component = network.components[id];
      constraints_.push_back(component.is_property ? nullptr : as_constraint(component));
      lemmas_.add({Lemma::Kind::Component, id == goal ? component.lts : constraints_.back(), id, {}});
      if (id != goal && !component.is_property) second_.push_back(id);
    }
    if (guidance.split) {
      move_to_first([&](ComponentId id) { return std::ranges::find(*guidance.split, id) != guidance.split->end(); });
    } else if (guidance.assumption) {
      move_to_first([&](ComponentId id) { return is_guarded(id); });
    } else if (strategy.always_asks_solver && second_.size() > 1) {
      const ComponentId nearest = std::ranges::max(second_, {}, [&](ComponentId id) {
        return lts::intersect(lemmas_.lts(id).alphabet(), lemmas_.lts(goal).alphabet()).size();
      });
      move_to_first([&](ComponentId id) { return id == nearest; });
    }
  }

  SafetyAnswer run() {
    while (true) {
      const Finding finding = find();
      if (finding.proof) return {.proof = lemmas_.proof_of(*finding.proof)};
      if (whole_trace_) return {.trace = std::move(whole_trace_)};
      if (auto trace = with_values(finding.violation.value())) return {.trace = std::move(trace)};
    }
  }

 private:
  [[nodiscard]] bool is_guarded(ComponentId id) const { return network_.components[id].guarded != nullptr; }
  [[nodiscard]] bool first_has_data() const {
    return std::ranges::any_of(first_, [&](ComponentId id) { return is_guarded(id); });
  }

  void move_to_first(const std::function<bool(ComponentId)>& is_chosen) {
    const std::size_t before = first_.size();
    std::ranges::copy_if(second_, std::back_inserter(first_), is_chosen);
    std::erase_if(second_,
                  [&](ComponentId id) { return std::find(first_.begin() + before, first_.end(), id) != first_.end(); });
  }

  Finding find() {
    if (guidance_.assumption) return check_given_assumption();
    if (!first_has_data() && !strategy_.always_asks_solver) {
      return first_.size() == 1 ? prover_.guarantee(goal_, second_) : prover_.prove_across(first_, second_);
    }
    const auto effort = strategy_.insists_on_learning ? solver::Effort::Full : solver::Effort::Brief;
    if (!network_.has_guarded()) return learn(effort);
    if (second_.empty()) return search_whole();
    // Each of these can succeed where the other fails: learning on many components, the search on counters.
    try {
      return learn(effort);
    } catch (const lts::Stopped&) {
      if (budget_.limits().stop_reason() != nullptr) throw;
    }
    try {
      return search_whole();
    } catch (const lts::guarded::TooManyLocations&) {
      if (strategy_.insists_on_learning) throw;
    }
    return learn(solver::Effort::Full);
  }

  [[nodiscard]] std::vector<lts::Component> first_components() const {
    std::vector<lts::Component> components;
    for (const ComponentId id : first_) {
      components.push_back(network_.components[id]);
      if (!is_guarded(id)) components.back().lts = lemmas_[id].lts;
    }
    return components;
  }

  [[nodiscard]] Alphabet actions_of(const std::vector<LemmaId>& side) const { return alphabet_of(lemmas_.ltss(side)); }

  Finding learn(solver::Effort effort) {
    const std::vector<lts::Component> first = first_components();
    Finding last;
    LemmaId assumption = 0;
    const auto second_premise = [&](const SharedLts& property) {
      assumption = lemmas_.add({Lemma::Kind::Assumption, property, 0, first_});
      Session deeper = session_;
      ++deeper.depth;
      last = Prover(lemmas_, deeper).guarantee(assumption, second_);
      return last.violation;
    };
    // A lesson outlives this check, and must be learned again without the answers that the solver has kept.
    Session session = session_;
    if (session_.on_lesson) {
      session.on_lesson = [&](Lesson lesson) {
        lesson.make_teacher = symbolic_teacher(first, nullptr, solver::Effort::Full, queries_.options());
        session_.on_lesson(std::move(lesson));
      };
    }
    const Alphabet interface = lts::intersect(actions_of(first_), actions_of(second_));
    const CutResult result = learn_assumption({symbolic_teacher(first, &queries_, effort), second_premise, interface,
                                               lts::intersect(interface, lemmas_.lts(goal_).alphabet()), nullptr},
                                              session);
    if (!result.assumption) {
      return {.violation =
                  woven_word({{result.first_word, actions_of(first_)}, {result.second_word, actions_of(second_)}})};
    }
    certify(assumption);
    return last;
  }

  Finding check_given_assumption() {
    const LemmaId assumption = lemmas_.size();
    std::string reason;
    Finding finding = check_assumption(*guidance_.assumption, {first_, second_},
                                       symbolic_teacher(first_components(), &queries_, solver::Effort::Full),
                                       *network_.actions, lemmas_, prover_, session_, reason);
    if (finding.is_open()) throw lts::Stopped(reason);
    if (finding.proof) certify(assumption);
    return finding;
  }

  /// Gives a lemma its invariants, or returns a trace on which its parts fail, numbered as they are.
  std::optional<lts::Trace> add_invariants(LemmaId id) {
    std::vector<const Lemma*> parts;
    for (const LemmaId part : lemmas_[id].parts) parts.push_back(&lemmas_[part]);
    const DataPremise premise(lemmas_[id], parts, network_, budget_);
    const solver::Reachability answer = queries_.reach(premise.composition().automaton());
    if (answer.run) return premise.composition().trace_of(*answer.run);
    if (!answer.invariants) throw lts::Stopped(answer.reason);
    lemmas_.set_invariants(id, premise.stored(*answer.invariants));
    return std::nullopt;
  }

  void certify(LemmaId assumption) {
    if (first_has_data() && add_invariants(assumption)) throw std::logic_error("a premise both holds and fails");
  }

  Finding search_whole() {
    std::vector<LemmaId> all = first_;
    all.append_range(second_);
    const LemmaId search = lemmas_.add({Lemma::Kind::Search, nullptr, 0, all});
    ++session_.statistics.reachability_queries;
    whole_trace_ = add_invariants(search);
    if (!whole_trace_) return {.proof = search};
    for (lts::Step& step : *whole_trace_) {
      for (lts::Move& move : step.moves) move.component = all[move.component];
      std::ranges::sort(step.moves, {}, &lts::Move::component);
    }
    return {};
  }

  /// The trace behind a word, if each guarded component can do its part. Those that cannot join M1.
  std::optional<lts::Trace> with_values(const Word& word) {
    std::map<ComponentId, lts::Trace> runs;
    std::vector<ComponentId> refusing;
    for (ComponentId id = 0; id < network_.components.size(); ++id) {
      if (!is_guarded(id) || (id != goal_ && !constraints_[id])) continue;
      const lts::Component& component = network_.components[id];
      const Word own = lts::project(word, component.lts->alphabet());
      const solver::Queries::Path path{{lts::guarded::Part::of(component)}, own, component.lts->alphabet()};
      ++session_.statistics.path_queries;
      std::optional<lts::Trace> run = id == goal_ ? queries_.fail_on(path, budget_) : queries_.perform(path, budget_);
      if (run) runs.emplace(id, std::move(*run));
      if (!run) refusing.push_back(id);
    }
    if (refusing.empty()) return realise(network_, constraints_, goal_, word, budget_, runs);
    const std::size_t before = first_.size();
    move_to_first([&](ComponentId id) { return std::ranges::binary_search(refusing, id); });
    if (first_.size() == before) throw std::logic_error("M1 cannot follow its own counterexample");
    return std::nullopt;
  }

  const lts::Network& network_;
  ComponentId goal_;
  const Guidance& guidance_;
  SymbolicStrategy strategy_;
  solver::Queries& queries_;
  Session& session_;
  Budget& budget_;
  std::vector<SharedLts> constraints_;
  Lemmas lemmas_;
  Prover prover_;
  std::vector<LemmaId> first_, second_;
  std::optional<lts::Trace> whole_trace_;
};

}  // namespace

SafetyAnswer check_symbolically(const lts::Network& network, ComponentId component, const Guidance& guidance,
                                SymbolicStrategy strategy, solver::Queries& queries, Session& session) {
  return SymbolicCheck(network, component, guidance, strategy, queries, session).run();
}

}  // namespace proviso::agreason
