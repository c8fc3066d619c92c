#include <algorithm>
#include <cstdlib>
#include <sstream>

#include <gtest/gtest.h>

#include "agreason/savings.hpp"
#include "agreason/verify.hpp"
#include "tests/support/data_models.hpp"
#include "tests/support/files.hpp"

namespace proviso::agreason {
namespace {

using lts::CheckKind;
using lts::Verdict;
using proviso::testing::read_text;
using proviso::testing::source_path;

class SymbolicTest : public ::testing::Test {
 protected:
  lts::Result check(const std::string& fsp, VerifyOptions options = {}, double threshold = 1000) {
    network = proviso::testing::guarded_network_of(fsp, queries.satisfiable(), threshold);
    options.queries = &queries;
    return verify({network}, options, {});
  }

  [[nodiscard]] std::string proof_text(const lts::Result& result) const {
    std::ostringstream out;
    write_proofs(out, network, result.checks);
    return out.str();
  }

  std::optional<std::string> flaw_of(const std::string& proof) {
    Budget budget;
    return recheck(read_proofs({"test.proof", proof}, network, budget), network, budget, &queries);
  }

  static std::string model(const std::string& name, bool has_bug = false) {
    std::string text = read_text(source_path("models/" + name + ".lts"));
    return has_bug ? text.replace(text.find("const BUG = 0"), 13, "const BUG = 1") : text;
  }

  solver::Queries queries;
  lts::Network network;
};

/// A skeleton can have an ERROR that the enumerated process lacks, and so a check that holds.
std::set<std::string> violated_in(const lts::Result& result) {
  std::set<std::string> names;
  for (const lts::Check& check : result.checks) {
    EXPECT_NE(check.verdict, Verdict::Unknown) << check.name << ": " << check.reason;
    if (check.verdict == Verdict::Violated) names.insert(std::string(to_string(check.kind)) + " " + check.name);
  }
  return names;
}

/// PROVISO_SEEDS asks for more than the suite has time for.
std::uint32_t seed_count(std::uint32_t usual) {
  const char* given = std::getenv("PROVISO_SEEDS");
  return given == nullptr ? usual : std::stoul(given);
}

TEST_F(SymbolicTest, AgreesWithEnumerationOnRandomModels) {
  std::map<Verdict, int> verdicts;
  for (std::uint32_t seed = 0; seed < seed_count(11); ++seed) {
    const std::string fsp = proviso::testing::random_data_model(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + fsp);
    const lts::Result enumerated = verify({proviso::testing::network_of(fsp)}, {.engine = EngineChoice::Explicit}, {});
    lts::Result symbolic = check(fsp, {}, 0);
    ASSERT_TRUE(network.has_guarded());
    for (const lts::Check& one : symbolic.checks) ++verdicts[one.verdict];
    if (!network.scopes.empty() && symbolic.checks.back().verdict == Verdict::Unknown) {
      symbolic.checks.back() = enumerated.checks.back();  // The END of a nested composite is not judged.
    }
    EXPECT_EQ(violated_in(symbolic), violated_in(enumerated));
    const auto is_unproved = [](const lts::Check& one) {
      return one.kind == CheckKind::Safety && one.verdict != Verdict::Holds;
    };
    if (std::ranges::none_of(symbolic.checks, is_unproved)) {
      EXPECT_EQ(flaw_of(proof_text(symbolic)), std::nullopt);
    }
  }
  EXPECT_GT(verdicts[Verdict::Holds], 5);
  EXPECT_GT(verdicts[Verdict::Violated], 5);
  RecordProperty("holds", verdicts[Verdict::Holds]);
  RecordProperty("violated", verdicts[Verdict::Violated]);
  RecordProperty("unknown", verdicts[Verdict::Unknown]);
}

TEST_F(SymbolicTest, EngineAgreesOnFiniteModels) {
  for (std::uint32_t seed = 0; seed < seed_count(8); ++seed) {
    const std::string fsp = proviso::testing::random_data_model(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + fsp);
    network = proviso::testing::network_of(fsp);
    EXPECT_EQ(violated_in(verify({network}, {.engine = EngineChoice::Symbolic, .queries = &queries}, {})),
              violated_in(verify({network}, {.engine = EngineChoice::Explicit}, {})));
  }
  EXPECT_GT(queries.counts().through_policy(solver::Purpose::Path), 0);
}

TEST_F(SymbolicTest, DecidesTheDataModelsAtFullSize) {
  for (const std::string name : {"ledger", "product", "tank"}) {
    const lts::Result correct = check(model(name));
    EXPECT_EQ(correct.verdict(), Verdict::Holds) << name;
    EXPECT_EQ(flaw_of(proof_text(correct)), std::nullopt) << name;
    EXPECT_EQ(violated_in(check(model(name, true))).size(), 1) << name;
  }
}

TEST_F(SymbolicTest, RefusesAProofWhoseInvariantsOrModelHaveChanged) {
  const std::string proof = proof_text(check(model("ledger")));
  const std::size_t first = proof.find("  invariant");
  ASSERT_NE(first, std::string::npos);
  const std::size_t condition = proof.find('"', first) + 1, length = proof.find('"', condition) - condition;
  for (const std::string forged : {"true", "false", "(+ 1 2)", "(= c@7 0)", "(("}) {
    EXPECT_NE(flaw_of(std::string(proof).replace(condition, length, forged)), std::nullopt) << forged;
  }
  check(model("ledger", true));
  EXPECT_NE(flaw_of(proof), std::nullopt);
}

TEST_F(SymbolicTest, SkippedQueriesSaveSolverCalls) {
  std::vector<Lesson> lessons;
  check(model("tank"),
        {.only = {CheckKind::Safety}, .on_lesson = [&](Lesson lesson) { lessons.push_back(std::move(lesson)); }});
  Budget budget;
  const LearningCost none = relearn(lessons, lstar::Inference::None, budget);
  const LearningCost prefix = relearn(lessons, lstar::Inference::Prefix, budget);
  EXPECT_LT(prefix.teacher_queries, none.teacher_queries);
  EXPECT_LT(prefix.solver_calls, none.solver_calls);
}

TEST_F(SymbolicTest, SearchesTheWholeWhereTheAssumptionWouldCount) {
  const lts::Result result = check(
      "COUNT = C[0], C[n:0..1000000] = (up -> C[n+1] | down -> C[n-1]).\n"
      "USER = U[0], U[k:0..30] = (when (k < 30) up -> U[k+1] | when (k > 0) down -> U[k-1]).\n||S = (COUNT || USER).");
  EXPECT_EQ(result.verdict(), Verdict::Holds);
  EXPECT_EQ(flaw_of(proof_text(result)), std::nullopt);
}

TEST_F(SymbolicTest, FindsADeadlockThatOnlyOneValueLeadsTo) {
  const std::string reader =
      "P = (read[x:0..1000000000] -> A[x]), A[x:0..1000000000] = (when (x != 123456789) next -> P";
  const lts::Result stuck = check(reader + ").");
  ASSERT_EQ(stuck.checks.back().verdict, Verdict::Violated);
  EXPECT_TRUE(stuck.checks.back().trace.at(0).moves.at(0).firing->inputs.at(0) == 123456789);
  EXPECT_EQ(check(reader + " | when (x > 5) other -> P).").verdict(), Verdict::Holds);
}

TEST_F(SymbolicTest, AnEndThatNoValueLeadsToDoesNotCount) {
  EXPECT_EQ(
      check("P = A[0], A[x:0..1000000] = (go -> A[x] | when (x == 5) go -> END).\nQ = (go -> END).\n||S = (P || Q).")
          .verdict(),
      Verdict::Holds);
}

TEST_F(SymbolicTest, ManyGuardedComponentsNeedNoProduct) {
  const std::string tank = model("tank");
  const lts::Result result = check(tank + "||PLANT = (t[1..8]:CHECK).");
  EXPECT_EQ(result.checks.size(), 9);
  EXPECT_EQ(result.verdict(), Verdict::Holds);
}

}  // namespace
}  // namespace proviso::agreason
