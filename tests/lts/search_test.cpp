#include <gtest/gtest.h>

#include "lts/reduce/bisimulation.hpp"
#include "lts/reduce/determinise.hpp"
#include "lts/reduce/tau_shortcut.hpp"
#include "lts/search/compose.hpp"
#include "lts/search/product.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive.hpp"

namespace proviso::lts {
namespace {

/// Puts components of many states between the others. They never move, but they spread the state over several chunks.
Network widened(Network network) {
  const ActionId never = network.actions->intern("never");
  std::vector<Transition> chain;
  chain.reserve(300);
  for (StateId state = 0; state < 300; ++state) chain.push_back({state, never, state + 1});
  const Component ballast{"BALLAST", share(lts_from(chain, 301, 0, no_state, {never}))};
  for (std::size_t place = network.components.size(); place-- > 0;) {
    network.components.insert(network.components.begin() + place, 4, ballast);
  }
  network.components.push_back({"BLOCK", share(lts_from({}, 1, 0, no_state, {never}))});
  return network;
}

/// Adds thousands of actions that never happen, which makes the product look for the few that are on offer.
Network with_large_alphabet(Network network) {
  Alphabet blocked(5000);
  for (std::size_t i = 0; i < blocked.size(); ++i) blocked[i] = network.actions->intern("never." + std::to_string(i));
  network.components.push_back({"BLOCK", share(lts_from({}, 1, 0, no_state, blocked))});
  return network;
}

void expect_as_naive(const Network& network, const testing::NaiveAnswer& expected) {
  Budget budget;
  Progress size;
  measure(network, budget, size);
  EXPECT_EQ(size.states, expected.states);
  EXPECT_EQ(size.transitions, expected.transitions);
  const Lts lts = compose(network, budget);
  EXPECT_EQ(lts.state_count(), expected.states);
  EXPECT_EQ(lts.edge_count(), expected.transitions);

  const Product product(network);
  Search search(product, {.error = true, .deadlock = true});
  while (!search.is_exhausted()) search.advance(1);
  ASSERT_EQ(search.error().has_value(), expected.error.has_value());
  ASSERT_EQ(search.deadlock().has_value(), expected.deadlock.has_value());
  if (expected.error) {
    const Trace trace = product.trace_of(search.path_to(search.error()->source), search.error()->fault);
    EXPECT_EQ(trace.size(), *expected.error);
    Replay replay(network);
    EXPECT_TRUE(replay.take(trace));
    EXPECT_EQ(replay.states()[search.error()->fault.part], error_state);
  }
  if (expected.deadlock) {
    const Trace trace = product.trace_of(search.path_to(*search.deadlock()));
    EXPECT_EQ(trace.size(), *expected.deadlock);
    EXPECT_NO_THROW(confirm_deadlock(network, trace));
  }
}

TEST(Search, AgreesWithNaiveSearch) {
  for (unsigned seed = 0; seed < testing::trials(2000) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const Network network =
        testing::random_network(seed, {.most_components = 5, .most_states = 3 + seed % 7, .priority = seed % 3 == 0});
    const testing::NaiveAnswer expected = testing::naive_search(network);
    expect_as_naive(network, expected);
    if (seed % 8 == 0) expect_as_naive(widened(network), expected);
    if (seed % 8 == 1) expect_as_naive(with_large_alphabet(network), expected);
  }
}

TEST(Search, ThreadsChangeNeitherCountsNorNumbering) {
  const Network narrow = testing::load_network(testing::source_path("models/pipeline.lts"), "", {{"N", "9"}});
  for (const Network& network : {narrow, widened(narrow)}) {
    Budget one, four({.threads = 4});
    Progress size;
    measure(network, four, size);
    EXPECT_EQ(size.states, 59049U);
    EXPECT_EQ(size.transitions, 269001U);
    EXPECT_TRUE(compose(network, one) == compose(network, four));
  }
}

TEST(Search, ThreadsFindAShortestTrace) {
  const Network network =
      testing::load_network(testing::source_path("models/filter_lock.lts"), "", {{"N", "4"}, {"BUG", "1"}});
  const Product product(network);
  std::vector<std::size_t> lengths;
  for (const unsigned threads : {1, 3}) {
    Budget budget({.threads = threads});
    Search search(product, {.error = true});
    search.run(budget);
    const Trace trace = product.trace_of(search.path_to(search.error().value().source), search.error()->fault);
    EXPECT_NO_THROW(confirm_violation(network, search.error()->fault.part, trace));
    lengths.push_back(trace.size());
  }
  EXPECT_EQ(lengths.front(), lengths.back());
}

TEST(Replay, RefusesWhatTheNetworkCannotDo) {
  const Network network = testing::network_of("P = (a -> P | b -> P). Q = (a -> STOP). ||C = (P || Q) << {a}.");
  const ActionId a = *network.actions->find("a"), b = *network.actions->find("b");
  EXPECT_TRUE(Replay(network).take(Trace{{a, {{0, 0}, {1, 1}}}, {b, {{0, 0}}}}));
  EXPECT_FALSE(Replay(network).take(Step{b, {{0, 0}}})) << "a has priority";
  EXPECT_FALSE(Replay(network).take(Step{a, {{0, 0}}})) << "Q must take part";
  EXPECT_FALSE(Replay(network).take(Step{a, {{0, 0}, {1, 0}}})) << "Q has no such edge";
  EXPECT_THROW(confirm_deadlock(network, {{a, {{0, 0}, {1, 1}}}}), std::logic_error);
}

TEST(Budget, AnAttemptEndsAtItsOwnAllowanceOrAnOuterOne) {
  Budget budget;
  const auto forever = [&] {
    while (true) budget.charge(10);
  };
  EXPECT_TRUE(budget.attempt(1000, [&] { EXPECT_FALSE(budget.attempt(100, forever)); }));
  EXPECT_EQ(budget.spent(), 100U);
  EXPECT_FALSE(budget.attempt(100, [&] {
    budget.attempt(1000, forever);
    ADD_FAILURE() << "the outer attempt is over";
  }));
  EXPECT_EQ(budget.spent(), 200U);
}

TEST(Minimise, AgreesWithNaiveWeakBisimulation) {
  std::mt19937 random(1);
  for (unsigned round = 0; round < testing::trials(3000) && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    const Lts lts = restrict_to(testing::random_lts(random, {1, 2, 3}, 14, round % 3 == 0),
                                round % 2 == 0 ? Alphabet{1} : Alphabet{1, 2});
    Budget budget;
    const Lts minimal = minimise(lts, budget);
    EXPECT_EQ(minimal.state_count(), testing::naive_weak_classes(lts));
    EXPECT_EQ(minimal.state_count(), testing::naive_weak_classes(minimal));
    EXPECT_TRUE(minimal_traces(minimal, budget).edge_count() == minimal_traces(lts, budget).edge_count());
  }
}

TEST(Minimise, EitherMethodCanFinishWhatTheRoundsBegin) {
  std::mt19937 random(2);
  for (unsigned round = 0; round < testing::trials(100) && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    // A ring with few short cuts takes more rounds than are worth making.
    const StateId count = 20 + random() % 10;
    std::vector<Transition> ring{{0, 2, 0}};
    for (StateId state = 0; state < count; ++state) {
      ring.push_back({state, random() % 3 == 0 ? tau : 1, (state + 1) % count});
      if (random() % 5 == 0) ring.push_back({state, static_cast<ActionId>(random() % 2), (state + 2) % count});
    }
    const Lts lts = lts_from(ring, count, 0, no_state, {1, 2});
    Budget budget;
    EXPECT_EQ(minimise(lts, budget).state_count(), testing::naive_weak_classes(lts));
  }
}

TEST(Minimise, ADenseClosureUnderTauTakesWorkInProportion) {
  constexpr StateId size = 5000;
  std::vector<Transition> chain, choice;
  Alphabet values;
  for (StateId state = 0; state < size; ++state) {
    chain.insert(chain.end(), {{state, tau, state + 1}, {state, 1 + state % 7, 0}});
    choice.insert(choice.end(), {{0, tau, state + 1}, {state + 1, state + 1, 0}});
    values.push_back(state + 1);
  }
  Budget budget;
  EXPECT_EQ(minimise(lts_from(chain, size + 1, 0, no_state, values), budget).state_count(), 8U);
  EXPECT_EQ(minimise(lts_from(choice, size + 1, 0, no_state, values), budget).state_count(), size + 1);
  EXPECT_LT(budget.spent(), 250 * size);
}

TEST(Minimise, TheShortcutPastAChainOfTausTakesWorkInProportion) {
  constexpr StateId length = 5000;
  std::vector<Transition> ring{{0, 1, 1}};
  for (StateId state = 1; state < length; ++state) ring.push_back({state, tau, (state + 1) % length});
  Budget budget;
  EXPECT_EQ(shortcut_tau(lts_from(ring, length, 0, no_state, {1}), budget).state_count(), 1U);
  EXPECT_LT(budget.spent(), 10 * length);
}

TEST(Compose, CountsAWideHiddenChoiceAsItIsBuilt) {
  const Network network = testing::network_of(
      "P = (a[i:0..299] -> B[i % 100] | c -> P), B[i:0..99] = (b[i] -> P). Q = (a[0..299] -> Q). ||S = (P || Q) \\ "
      "{a}.");
  Budget budget;
  Progress size;
  measure(network, budget, size);
  EXPECT_EQ(size.transitions, 201U);
  EXPECT_EQ(compose(network, budget).edge_count(), 201U);
}

TEST(Minimise, ALongChainTakesWorkInProportion) {
  constexpr StateId length = 50000;
  std::vector<Transition> chain;
  chain.reserve(length);
  for (StateId state = 0; state < length; ++state) chain.push_back({state, state % 2, state + 1});
  Budget budget;
  EXPECT_EQ(minimise(lts_from(chain, length + 1, 0, no_state, {1}), budget).state_count(), length / 2 + 1);
  EXPECT_LT(budget.spent(), 100 * length);
}

}  // namespace
}  // namespace proviso::lts
