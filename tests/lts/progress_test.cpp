#include "lts/liveness/progress.hpp"

#include <set>

#include <gtest/gtest.h>

#include "lts/search/compose.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive.hpp"
#include "tests/support/random_fsp.hpp"

namespace proviso::lts {
namespace {

Alphabet actions_ahead(const Lts& lts, StateId from, std::set<StateId>& reached) {
  std::vector<ActionId> actions;
  std::vector<StateId> open{from};
  for (reached = {from}; !open.empty();) {
    const StateId state = open.back();
    open.pop_back();
    for (const Edge& edge : lts.edges(state)) {
      actions.push_back(edge.action);
      if (reached.insert(edge.target).second) open.push_back(edge.target);
    }
  }
  return make_alphabet(actions);
}

/// Looks for a state after which the actions are impossible, while the condition stays possible for ever.
bool starves_naively(const Lts& lts, const ProgressProperty& property) {
  for (StateId state = 0; state < lts.state_count(); ++state) {
    std::set<StateId> reached, unused;
    const Alphabet possible = intersect(actions_ahead(lts, state, reached), property.actions);
    const auto keeps_condition = [&](StateId later) {
      return !property.condition || !intersect(actions_ahead(lts, later, unused), *property.condition).empty();
    };
    if ((property.needs_all ? possible != property.actions : possible.empty()) &&
        std::ranges::all_of(reached, keeps_condition)) {
      return true;
    }
  }
  return false;
}

TEST(ProgressCheck, AgreesWithReachabilityOnRandomNetworks) {
  std::mt19937 random(1);
  int violations = 0, checks = 0;
  for (unsigned round = 0; round < testing::trials(1500); ++round) {
    const std::string fsp = testing::random_fsp(random, 3, round % 2 == 0) +
                            "progress A = {a} progress B = {b, c} progress C = if {a, e} then {b}";
    SCOPED_TRACE(fsp);
    Budget budget;
    const Model model = load_model({.files = {testing::source_of(fsp)}}, budget);
    std::vector properties{default_progress(model.network)};
    for (const Declaration& declared : model.declarations)
      properties.push_back(std::get<ProgressProperty>(declared.claim));
    const Lts whole = stopping_at_error(compose(model.network, budget));
    StateGraph graph(model.network);
    ASSERT_FALSE(TerminalSets(graph, budget).starvation(properties[1], budget));
    while (!graph.is_complete()) graph.advance();
    TerminalSets sets(graph, budget);
    for (const ProgressProperty& property : properties) {
      const std::optional<Lasso> lasso = sets.starvation(property, budget);
      ++checks;
      ASSERT_EQ(lasso.has_value(), starves_naively(whole, property));
      if (!lasso) continue;
      ++violations;
      ASSERT_FALSE(lasso->starved.empty());
      ASSERT_TRUE(project(actions_of(lasso->cycle), lasso->starved).empty());
      ASSERT_TRUE(!property.condition || !project(actions_of(lasso->cycle), *property.condition).empty());
    }
  }
  EXPECT_GT(violations, checks / 5);
  EXPECT_LT(violations, checks * 4 / 5);
}

}  // namespace
}  // namespace proviso::lts
