#include "solver/policy/preset.hpp"

#include <fmt/format.h>

namespace proviso::solver {
namespace {

using enum Action::Kind;

Preset make_standard_preset() {
  Preset preset{.name = "default", .max_steps = 7, .max_rewrites = 1};
  preset.actions = {
      {"propagate", Rewrite, "propagate-values"},
      {"substitute", Rewrite, "simplify; solve-eqs"},
      {"preprocess", Rewrite, "simplify; propagate-values; solve-eqs; elim-uncnstr"},
  };
  const auto add = [&](std::initializer_list<std::uint32_t> efforts, const Action& action) {
    for (const std::uint32_t effort : efforts) {
      Action& added = preset.actions.emplace_back(action);
      added.name += fmt::format("/{}", effort);
      added.effort = effort;
    }
  };
  using enum Domain;
  add({1, 8, 64}, {"smt", Solve, "smt"});
  add({1, 8}, {"simplex", Solve, "smt arith.solver=2 relevancy=0", Arithmetic});
  add({2, 16}, {"lemmas", Solve, "smt arith.nl.grobner=false arith.nl.horner=false", NonlinearIntegers});
  add({1}, {"nlsat", Solve, "simplify; purify-arith; tseitin-cnf; nlsat factor=false", Nonlinear});
  add({1, 8},
      {"brown", Solve, "simplify; propagate-values; tseitin-cnf; nlsat variable_ordering_strategy=1", Nonlinear});
  add({2, 16}, {"qfnra-nlsat", Solve, "qfnra-nlsat", Nonlinear});
  add({2, 16}, {"small-values", FindModel, "simplify; add-bounds; smt", NonlinearIntegers});
  add({8}, {"nla2bv", FindModel, "simplify; nla2bv nla2bv_bv_size=2; simplify; smt", NonlinearIntegers});
  add({1, 4},
      {.name = "local-search", .kind = FindModel, .tactics = "sls-smt", .domain = Discrete, .needs_clock = true});
  add({8, 64}, {"bit-blast", Solve, "simplify; max-bv-sharing; bit-blast; aig; sat", BitVectors});
  add({1, 8, 64}, {"box-search", Search, "box-search", NonlinearIntegers});
  preset.actions.push_back({"plain", Finish});
  return preset;
}

Preset make_paper_preset() {
  Preset preset{.name = "paper", .max_steps = 23, .max_rewrites = 23, .follows_paper = true};
  // clang-format off
  for (const std::string tactic : {
           "simplify", "simplify elim_and=true", "simplify blast_distinct=true", "simplify som=true",
           "simplify pull_cheap_ite=true", "simplify hoist_mul=true", "simplify local_ctx=true", "simplify flat=true",
           "smt", "bit-blast", "bv1-blast", "solve-eqs", "aig", "aig aig_per_assertion=true", "qfnra-nlsat", "sat",
           "max-bv-sharing", "reduce-bv-size", "purify-arith", "propagate-values", "propagate-values push_ite_bv=true",
           "elim-uncnstr", "ackermannize_bv"}) {
    // clang-format on
    std::string name = tactic.substr(0, tactic.find('='));
    if (const auto space = name.find(' '); space != std::string::npos) name[space] = '+';
    // Z3 5.1 crashes where older versions refuse a goal that is not made of slices and equations.
    preset.actions.push_back({name, Rewrite, tactic == "bv1-blast" ? "is-qfbv-eq?; " + tactic : tactic});
  }
  preset.actions.push_back({"plain", Finish});
  return preset;
}

}  // namespace

bool Action::suits(const Census& census) const {
  const bool bits = census[Count::BvVariables] > 0;
  const bool integers = census[Count::IntVariables] > 0;
  const bool reals = census[Count::RealVariables] > 0;
  const bool nonlinear = census[Count::NonlinearMultiply] > 0 && !bits;
  switch (domain) {
    case Domain::Any:
      return true;
    case Domain::Arithmetic:
      return integers || reals;
    case Domain::Nonlinear:
      return nonlinear;
    case Domain::NonlinearIntegers:
      return nonlinear && !reals;
    case Domain::Discrete:
      return integers != bits && !reals;
    case Domain::BitVectors:
      return !integers && !reals;
  }
  return false;
}

const Preset& Preset::standard() {
  static const Preset preset = make_standard_preset();
  return preset;
}

const Preset& Preset::paper() {
  static const Preset preset = make_paper_preset();
  return preset;
}

const Preset* Preset::named(std::string_view name) {
  return name == standard().name ? &standard() : name == paper().name ? &paper() : nullptr;
}

std::vector<std::string> Preset::action_names() const {
  std::vector<std::string> names;
  names.reserve(actions.size());
  for (const Action& action : actions) names.push_back(action.name);
  return names;
}

}  // namespace proviso::solver
