#include <algorithm>

#include <gtest/gtest.h>

#include "agreason/recheck.hpp"
#include "agreason/savings.hpp"
#include "agreason/verify.hpp"
#include "agreason/walk.hpp"
#include "agreason/weakest.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive.hpp"

namespace proviso::agreason {
namespace {

using lts::CheckKind;
using lts::Verdict;

lts::Result check_safety(const lts::Network& network, EngineChoice engine, VerifyOptions options = {}) {
  options.engine = engine;
  options.only = {CheckKind::Safety};
  return verify({network}, options, {});
}

std::vector<std::optional<std::size_t>> naive_errors(const lts::Network& network) {
  std::vector<std::optional<std::size_t>> lengths;
  for (const ComponentId id : network.safety_checks()) lengths.push_back(testing::naive_search(network, id).error);
  return lengths;
}

void expect_verdicts(const lts::Result& result, const std::vector<std::optional<std::size_t>>& errors) {
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const lts::Check& check = result.checks[i];
    ASSERT_EQ(check.verdict, errors[i] ? Verdict::Violated : Verdict::Holds) << check.name;
    if (!errors[i]) continue;
    EXPECT_NO_THROW(confirm_violation(*check.traced, *check.component, check.trace));
    if (check.engine == "explicit") {
      EXPECT_EQ(check.trace.size(), *errors[i]);
    }
  }
}

void expect_proofs_recheck(const lts::Result& result, const lts::Network& network) {
  StoredProofs stored;
  for (const lts::Check& check : result.checks) {
    if (check.component) stored.proofs[*check.component] = check.proof.value_or(lts::Proof());
  }
  Budget budget;
  EXPECT_EQ(!recheck(stored, network, budget), result.verdict() == Verdict::Holds);
}

TEST(Agreement, RandomNetworksUnderEverySwitch) {
  std::size_t holding = 0, learned = 0;
  for (unsigned seed = 0; seed < testing::trials(4000) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const lts::Network network = testing::random_network(seed, {.most_components = 8});
    const auto errors = naive_errors(network);
    holding += std::count(errors.begin(), errors.end(), std::nullopt);
    expect_verdicts(check_safety(network, EngineChoice::Explicit), errors);
    expect_verdicts(verify({network}, {}, {}), errors);
    const auto is_on = [&](unsigned bit) { return seed % 2 == 0 || (seed >> bit) % 2 == 0; };
    VerifyOptions options{.techniques = {static_cast<lstar::Inference>(seed % 3), is_on(1), is_on(2), is_on(3),
                                         is_on(4), is_on(5), is_on(6)}};
    const lts::Result result = check_safety(network, EngineChoice::Compositional, options);
    expect_verdicts(result, errors);
    expect_proofs_recheck(result, network);
    learned += result.statistics.conjectures;
    options.guidance.split.emplace();
    for (ComponentId id = 0; id < network.components.size(); id += 2) options.guidance.split->push_back(id);
    expect_verdicts(check_safety(network, EngineChoice::Compositional, options), errors);
  }
  EXPECT_GT(holding, testing::trials(2000));
  EXPECT_GT(learned, testing::trials(3000));
}

TEST(Agreement, AWalkFindsOnlyRealViolations) {
  std::size_t found = 0;
  for (unsigned seed = 0; seed < testing::trials(500); ++seed) {
    const lts::Network network = testing::random_network(seed);
    const ComponentId check = network.safety_checks().front();
    std::vector<SharedLts> constraints, parts{network.components[check].lts};
    for (const lts::Component& component : network.components) {
      constraints.push_back(component.is_property ? nullptr : as_constraint(component));
      if (constraints.back() && constraints.size() != check + 1) parts.push_back(constraints.back());
    }
    Budget budget;
    Word word;
    if (!budget.attempt(10000, [&] { word = walk_to_error(parts, budget); })) continue;
    EXPECT_NO_THROW(confirm_violation(network, check, realise(network, constraints, check, word, budget))) << seed;
    ++found;
  }
  EXPECT_GT(found, testing::trials(100));
}

TEST(Agreement, UnderAPriority) {
  for (unsigned seed = 0; seed < testing::trials(1000) && !HasFailure(); ++seed) {
    const lts::Network network = testing::random_network(seed, {.priority = true});
    const Verdict expected = testing::naive_search(network).error ? Verdict::Violated : Verdict::Holds;
    for (const EngineChoice engine : {EngineChoice::Auto, EngineChoice::Compositional, EngineChoice::Explicit}) {
      EXPECT_EQ(check_safety(network, engine).verdict(), expected) << seed;
    }
  }
}

TEST(Agreement, AGivenAssumptionNeverMisleads) {
  std::size_t decided = 0;
  for (unsigned seed = 0; seed < testing::trials(1000) && !HasFailure(); ++seed) {
    const lts::Network network = testing::random_network(seed);
    std::mt19937 random(seed);
    Lts::Rows rows;
    Alphabet alphabet = network.all_actions();
    std::erase_if(alphabet, [&](ActionId) { return random() % 2 == 0; });
    for (int state = 0; state < 2; ++state) {
      for (const ActionId action : alphabet) {
        if (random() % 4 != 0) rows.add(action, random() % 2);
      }
      rows.close_state();
    }
    const lts::Result result =
        check_safety(network, EngineChoice::Compositional, {.guidance = {.assumption = share(rows.finish(alphabet))}});
    const auto errors = naive_errors(network);
    for (std::size_t i = 0; i < errors.size(); ++i) {
      EXPECT_NE(result.checks[i].verdict, errors[i] ? Verdict::Holds : Verdict::Violated) << seed;
      decided += result.checks[i].verdict == Verdict::Holds ? 1 : 0;
    }
  }
  EXPECT_GT(decided, testing::trials(100));
}

TEST(Agreement, TheWeakestAssumptionDecidesTheRest) {
  for (unsigned seed = 0; seed < testing::trials(1000) && !HasFailure(); ++seed) {
    lts::Network network = testing::random_network(seed);
    const std::vector<ComponentId> checks = network.safety_checks();
    if (checks.size() != 1 || network.components.size() < 3) continue;
    const ComponentId chosen = checks.front() == 0 ? 1 : 0;
    const bool holds = !testing::naive_search(network).error;
    Budget budget;
    const auto assumption = weakest_assumption(network, {chosen}, std::nullopt, budget);
    if (assumption) {
      network.components[checks.front()].lts = share(complete_with_error(*assumption));
      network.components.erase(network.components.begin() + chosen);
    }
    EXPECT_EQ(assumption && !testing::naive_search(network).error, holds) << seed;
  }
}

TEST(Agreement, Corpus) {
  const auto corpus = testing::shared_path("fsp/corpus");
  if (corpus.empty()) GTEST_SKIP() << "needs PROVISO_SHARED_DIR";
  for (auto& row : testing::read_table(corpus / "expected.tsv")) {
    SCOPED_TRACE(row["file"] + " " + row["target"]);
    const lts::Network network = testing::load_network(corpus / row["file"], row["target"]);
    const lts::Result plain = check_safety(network, EngineChoice::Explicit);
    ASSERT_EQ(plain.verdict(), row["error_reachable"] == "yes" ? Verdict::Violated : Verdict::Holds);
    if (std::stoul(row["states"]) < 20000) {
      EXPECT_EQ(testing::naive_search(network).error.has_value(), plain.verdict() == Verdict::Violated);
    }
    for (const EngineChoice engine : {EngineChoice::Compositional, EngineChoice::Auto}) {
      const lts::Result result = check_safety(network, engine);
      EXPECT_EQ(result.verdict(), plain.verdict());
      for (std::size_t i = 0; i < plain.checks.size() && !network.priority; ++i)
        EXPECT_EQ(result.checks[i].verdict, plain.checks[i].verdict);
      if (engine == EngineChoice::Compositional) expect_proofs_recheck(result, network);
    }
  }
}

TEST(Savings, ThePapersExampleHasPinnedCounts) {
  std::vector<Lesson> lessons;
  const lts::Network network = testing::load_network(testing::source_path("models/input_output.lts"));
  std::ignore = check_safety(network, EngineChoice::Compositional,
                             {.techniques = {.alphabet_refinement = false},
                              .guidance = {.split = components_named(network, "INPUT")},
                              .on_lesson = [&](Lesson lesson) { lessons.push_back(std::move(lesson)); }});
  Budget budget;
  std::vector<std::uint64_t> counts;
  for (const auto inference : {lstar::Inference::None, lstar::Inference::Prefix, lstar::Inference::Full}) {
    const LearningCost cost = relearn(lessons, inference, budget);
    EXPECT_EQ(cost.conjectures, 2U);
    EXPECT_EQ(cost.assumption_states, 2U);
    counts.insert(counts.end(), {cost.teacher_queries, cost.teacher_steps});
  }
  EXPECT_EQ(counts, (std::vector<std::uint64_t>{17, 23, 10, 15, 8, 7}));
}

}  // namespace
}  // namespace proviso::agreason
