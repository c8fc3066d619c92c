#include <gtest/gtest.h>

#include "solver/policy/decide.hpp"
#include "tests/support/files.hpp"

namespace proviso::solver {
namespace {

struct Tally {
  std::size_t asked = 0;
  std::size_t answered = 0;
};

/// Expects the known answer or none, on every `stride`th small file. bench/tactics.py checks all files in full.
Tally answer_public_formulas(const std::filesystem::path& folder, std::size_t stride,
                             const std::function<Policy(std::uint64_t)>& policy_for) {
  constexpr std::uintmax_t largest_bytes = 20'000;
  Tally tally;
  std::size_t seen = 0;
  for (const auto& row : testing::read_table(folder / "status.tsv")) {
    const std::filesystem::path file = folder / row.at("file");
    if (row.at("status") == "unknown" || file_size(file) > largest_bytes || seen++ % stride != 0) continue;
    z3::context context;
    const z3::expr_vector assertions = context.parse_file(file.c_str());
    // Work bounds nearly every run. The deadline is for the few in which Z3 forgets to count.
    const lts::Limits limits{.deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1)};
    const Decision decision = decide(assertions, policy_for(seen), limits, {.max_work = 50'000, .use_clock = true});
    ++tally.asked;
    if (decision.answer == Answer::Unknown) continue;
    ++tally.answered;
    EXPECT_EQ(name_of(decision.answer), row.at("status")) << file;
  }
  return tally;
}

class PublicFormulas : public ::testing::Test {
 protected:
  void SetUp() override {
    if (folder.empty()) GTEST_SKIP() << "PROVISO_SHARED_DIR is not set";
  }

  const std::filesystem::path folder = testing::shared_path("smt");
};

TEST_F(PublicFormulas, TheBuiltInPolicyGivesNoWrongAnswer) {
  const Tally tally = answer_public_formulas(folder, 2, [](std::uint64_t) { return Policy::builtin(); });
  EXPECT_GT(tally.answered, tally.asked / 2);
}

TEST_F(PublicFormulas, RandomActionsGiveNoWrongAnswer) {
  for (const Preset* preset : {&Preset::standard(), &Preset::paper()}) {
    const auto random = [&](std::uint64_t seed) { return Policy::random(*preset, seed); };
    const Tally tally = answer_public_formulas(folder, preset->follows_paper ? 11 : 3, random);
    EXPECT_GT(tally.answered, tally.asked / 3) << preset->name;
  }
}

}  // namespace
}  // namespace proviso::solver
