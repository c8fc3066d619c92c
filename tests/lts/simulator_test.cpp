#include "lts/simulator.hpp"

#include <set>

#include <gtest/gtest.h>

#include "tests/support/naive.hpp"

namespace proviso::lts {
namespace {

/// Every state that the simulator can be steered to, by stepping forwards and back.
void visit_all(Simulator& simulator, std::set<std::vector<StateId>>& seen, bool& fails) {
  fails |= simulator.has_failed();
  if (simulator.has_failed() || !seen.insert(simulator.states()).second) return;
  for (const ActionId action : simulator.enabled()) {
    for (const Step& step : simulator.ways(action, SIZE_MAX)) {
      simulator.take(step);
      visit_all(simulator, seen, fails);
      simulator.back();
    }
  }
}

TEST(Simulator, ReachesWhatTheNaiveSearchDoes) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Network network = testing::random_network(seed, {.priority = seed % 3 == 0});
    const testing::NaiveAnswer expected = testing::naive_search(network);
    Simulator simulator(network);
    std::set<std::vector<StateId>> seen;
    bool fails = false;
    visit_all(simulator, seen, fails);
    EXPECT_EQ(seen.size(), expected.states) << seed;
    EXPECT_EQ(fails, expected.error.has_value()) << seed;
  }
}

TEST(Simulator, FindsARandomRunAgainFromItsActionsAlone) {
  std::size_t steps = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Network network = testing::random_network(seed);
    const auto check = seed % 2 == 0 ? std::optional(network.safety_checks().front()) : std::nullopt;
    Simulator walker(network, check), follower(network, check);
    std::mt19937_64 random(seed);
    for (std::optional<Step> step; walker.trace().size() < 30 && (step = walker.random_step(random));)
      walker.take(*step);
    const Trace& run = walker.trace();
    steps += run.size();
    EXPECT_TRUE(Replay(network, check).take(run)) << seed;

    Budget budget;
    Simulator::Script script{run.size(),
                             [&](std::size_t index, ActionId action) { return action == run[index].action; },
                             [](std::size_t, const Step&) { return true; }, [] { return false; }};
    EXPECT_EQ(follower.follow(script, budget), std::pair(run.size(), false)) << seed;
    EXPECT_TRUE(follower.trace().empty());
    script.accepts = [&] { return follower.states() == walker.states(); };
    EXPECT_TRUE(follower.follow(script, budget).second) << seed;
  }
  EXPECT_GT(steps, 1000);
}

}  // namespace
}  // namespace proviso::lts
