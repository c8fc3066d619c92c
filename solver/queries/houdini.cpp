#include <algorithm>
#include <set>

#include "lts/guarded/expression_text.hpp"
#include "solver/queries/affine_hull.hpp"
#include "solver/queries/inference.hpp"

namespace proviso::solver {

using lts::StateId;
using lts::guarded::Expr;
using lts::guarded::Op;
using lts::guarded::VariableId;

namespace {

class Houdini {
 public:
  Houdini(const ControlFlow& flow, const Translation& translation, Dispatcher& dispatcher, Purpose purpose,
          Effort effort)
      : flow_(flow),
        translation_(translation),
        dispatcher_(dispatcher),
        purpose_(purpose),
        effort_(effort),
        questions_left_(effort == Effort::Brief ? 400 : 20'000) {}

  Invariants infer() {
    collect_candidates();
    for (bool is_initial = true; is_initial || !weakened_.empty(); is_initial = false) {
      Unrolling block(flow_, translation_, Unrolling::RoundsEnd::AtCutPoints);
      std::optional<Unrolling::Visit> start;
      if (is_initial) {
        block.start();
      } else {
        start = block.start_anywhere_at(flow_.order()[weakened_.extract(weakened_.begin()).value()]);
      }
      if (!settle(block, start)) return {};
    }
    Invariants invariants;
    for (const StateId location : flow_.order()) {
      if (flow_.is_cut(location)) invariants.emplace(location, invariant(location));
    }
    return invariants;
  }

 private:
  static constexpr std::size_t max_compared_variables = 8;

  /// What has held so far at a cut point that has been reached.
  struct Belief {
    std::vector<Expr> candidates;
    AffineHull hull;
  };

  void propose(const Expr& atom) {
    if (atom.is_constant() || !spellings_.insert(to_text(atom, flow_.automaton().variables)).second) return;
    candidates_.emplace_back(atom, variables_of(atom));
    candidates_.emplace_back(!atom, variables_of(atom));
  }

  void propose_order(const Expr& a, const Expr& b) {
    if (!a.type().is_integer() || a.type() != b.type()) return;
    propose(at_most(a, b));
    propose(at_most(b, a));
  }

  void collect_candidates() {
    const auto& variables = flow_.automaton().variables;
    std::set<const void*> seen;
    for (const StateId location : flow_.order()) {
      flow_.for_each_command(location, [&](const lts::guarded::Command& command, std::uint32_t) {
        for_each_part(command.guard, [&](const Expr& part) {
          if ((part.op() != Op::Equal && part.op() != Op::LessEqual) || !seen.insert(part.identity()).second) return;
          propose(part);
          propose_order(part[0], part[1]);
        });
      });
      if (!flow_.is_cut(location)) continue;
      const auto live = flow_.live(location);
      for (const VariableId id : live) {
        if (variables[id].read.type().is_boolean()) propose(variables[id].read);
        propose_order(variables[id].read, variables[id].initial);
        for (const VariableId other : live) {
          if (live.size() <= max_compared_variables && other < id)
            propose_order(variables[other].read, variables[id].read);
        }
      }
    }
  }

  [[nodiscard]] Expr invariant(StateId location) const {
    const auto belief = beliefs_.find(location);
    if (belief == beliefs_.end()) return Expr::truth(false);
    return Expr::make(Op::And, belief->second.candidates) && belief->second.hull.condition();
  }

  [[nodiscard]] Belief first_belief(StateId location) const {
    std::vector<Expr> reads, candidates;
    for (const VariableId id : flow_.live(location)) reads.push_back(flow_.automaton().variables[id].read);
    for (const auto& [candidate, needed] : candidates_) {
      if (std::ranges::includes(flow_.live(location), needed)) candidates.push_back(candidate);
    }
    return {std::move(candidates), AffineHull(std::move(reads))};
  }

  void admit(const Unrolling::Visit& end, const z3::model& model) {
    if (!beliefs_.contains(end.location)) beliefs_.emplace(end.location, first_belief(end.location));
    Belief& belief = beliefs_.at(end.location);
    const std::size_t dropped = std::erase_if(belief.candidates, [&](const Expr& candidate) {
      return !model.eval(translation_.term(candidate, end.values), true).is_true();
    });
    std::vector<lts::guarded::Integer> point;
    for (const Expr& variable : belief.hull.variables()) {
      point.push_back(translation_.value(model, end.values.at(variable.id()), variable.type()));
    }
    if (belief.hull.add(point) || dropped > 0) weakened_.insert(flow_.rank(end.location));
  }

  /// Weakens the beliefs at the ends of a block until it keeps them. Returns false if Z3 gave up.
  bool settle(Unrolling& block, const std::optional<Unrolling::Visit>& start) {
    const std::vector<Unrolling::Visit> ends = block.round();
    const z3::expr base = z3::mk_and(block.constraints());
    while (!ends.empty()) {
      z3::expr_vector breaches(translation_.context());
      for (const Unrolling::Visit& end : ends) {
        breaches.push_back(end.reached && !translation_.term(invariant(end.location), end.values));
      }
      const z3::expr assumed =
          translation_.term(start ? invariant(start->location) : Expr(), start ? start->values : Valuation());
      const Decision decision = dispatcher_.decide_after(base, assumed && z3::mk_or(breaches), purpose_, effort_);
      if (decision.answer == Answer::Unknown || --questions_left_ == 0) return false;
      if (decision.answer == Answer::Unsat) break;
      for (const Unrolling::Visit& end : ends) {
        if (decision.model->eval(end.reached, true).is_true()) admit(end, *decision.model);
      }
    }
    if (start) weakened_.erase(flow_.rank(start->location));
    return true;
  }

  const ControlFlow& flow_;
  const Translation& translation_;
  Dispatcher& dispatcher_;
  Purpose purpose_;
  Effort effort_;
  std::size_t questions_left_;
  std::set<std::string> spellings_;
  std::vector<std::pair<Expr, std::vector<VariableId>>> candidates_;
  std::map<StateId, Belief> beliefs_;
  /// The ranks of the cut points whose blocks must be looked at again.
  std::set<std::uint32_t> weakened_;
};

}  // namespace

Invariants infer_from_guards(const ControlFlow& flow, const Translation& translation, Dispatcher& dispatcher,
                             Purpose purpose, Effort effort) {
  return Houdini(flow, translation, dispatcher, purpose, effort).infer();
}

}  // namespace proviso::solver
