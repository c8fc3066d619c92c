#include <gtest/gtest.h>

#include "lts/deadlock/failures.hpp"
#include "lts/deadlock/reduction.hpp"
#include "lts/deadlock/stubborn.hpp"
#include "lts/search/compose.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive.hpp"
#include "tests/support/random_fsp.hpp"

namespace proviso::lts {
namespace {

std::optional<Trace> stuck_by_reduction(const DeadlockProblem& problem) {
  Budget budget;
  FailuresReduction reduction(problem);
  while (!reduction.is_finished()) reduction.advance(budget);
  return reduction.trace();
}

template <class Space>
std::optional<Trace> stuck_in(const Space& space, const Product& product) {
  Budget budget;
  Search search(space, {.deadlock = true});
  search.run(budget);
  if (!search.deadlock()) return std::nullopt;
  return product.trace_of(search.path_to(*search.deadlock()));
}

std::optional<Trace> stuck_by_stubborn_sets(const DeadlockProblem& problem) {
  const StubbornSpace space(problem);
  return stuck_in(space, space.product());
}

TEST(Deadlock, BothMethodsAgreeWithTheWholeProductOnRandomNetworks) {
  std::mt19937 random(1);
  unsigned deadlocks = 0, restarts = 0;
  for (unsigned round = 0; round < testing::trials(3000); ++round) {
    const std::string fsp = testing::random_fsp(random, 6, round % 4 != 0);
    SCOPED_TRACE(fsp);
    Budget budget;
    const Network network = seal_scopes(testing::network_of(fsp), budget);
    const Product product(network);
    const std::optional<Trace> expected = stuck_in(product, product);
    deadlocks += expected ? 1 : 0;
    for (const auto method : {stuck_by_reduction, stuck_by_stubborn_sets}) {
      DeadlockProblem problem(network);
      std::optional<Trace> stuck;
      DeadlockProblem::Lifted lifted;
      while ((stuck = method(problem)) && (lifted = problem.lift(*stuck)).has_more_parts) ++restarts;
      if (stuck && !lifted.trace && network.priority) continue;
      ASSERT_EQ(stuck.has_value(), expected.has_value());
      if (!stuck) continue;
      ASSERT_TRUE(lifted.trace);
      if (method == stuck_by_stubborn_sets) {
        ASSERT_EQ(lifted.trace->size(), expected->size());
      }
    }
  }
  EXPECT_GT(deadlocks, testing::trials(200));
  EXPECT_LT(deadlocks, testing::trials(2500));
  EXPECT_GT(restarts, testing::trials(10));
}

TEST(Deadlock, FailuresKeepAnInternalChoiceAndALivelock) {
  Budget budget;
  const auto states = [&](const std::string& fsp) {
    return minimal_failures(compose(testing::network_of(fsp), budget), budget).state_count();
  };
  EXPECT_EQ(states("P = (h -> h -> a -> P) \\ {h}."), 1);
  EXPECT_EQ(states("P = (h -> a -> P | h -> b -> P) \\ {h}."), 3);
  EXPECT_EQ(states("P = (a -> Q | b -> STOP), Q = (h -> Q) \\ {h}."), 3);
}

TEST(Deadlock, ReductionProvesLargeFamilies) {
  for (const std::string family : {"philosophers", "pipeline", "arbiter_tree", "relay", "client_server"}) {
    const Network network = testing::load_network(testing::source_path("models/" + family + ".lts"), {}, {{"N", "16"}});
    EXPECT_FALSE(stuck_by_reduction(DeadlockProblem(network))) << family;
  }
}

TEST(Deadlock, StubbornSetsKeepTheSchedulerLinear) {
  const Network network = testing::load_network(testing::source_path("models/scheduler.lts"), {}, {{"N", "100"}});
  const DeadlockProblem problem(network);
  const StubbornSpace space(problem);
  Budget budget;
  Search search(space, {.deadlock = true});
  search.run(budget);
  EXPECT_TRUE(search.is_exhausted());
  EXPECT_LE(search.progress().states, 1000);
}

}  // namespace
}  // namespace proviso::lts
