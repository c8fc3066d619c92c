#include <cstdlib>
#include <fstream>
#include <regex>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "lts/formats/promela.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive.hpp"

namespace proviso::testing {
namespace {

using ::testing::IsSubstring;

class Promela : public ::testing::Test {
 protected:
  void SetUp() override {
    if (std::system("command -v spin cc >/dev/null && spin -V >/dev/null") != 0) GTEST_SKIP() << "needs SPIN";
  }

  /// Compiles model.pml to SPIN's verifier.
  void compile(const std::string& claim = {}) const {
    std::ofstream(scratch_.path("model.pml"), std::ios::app) << claim;
    ASSERT_EQ(shell("spin -a model.pml && cc -w -DNOREDUCE -o pan pan.c && echo built").find("rror"),
              std::string::npos);
  }

  void compile_fsp(const std::string& fsp, const std::string& options = {}, const std::string& claim = {}) const {
    const std::string file = scratch_.write("model.lts", fsp);
    ASSERT_EQ(run_proviso(fmt::format("compose {} {} -o {}", file, options, scratch_.path("model.pml"))).status, 0);
    compile(claim);
  }

  [[nodiscard]] std::size_t figure(const std::string& options, const std::string& pattern) const {
    const std::string report = shell("./pan -n -w12 " + options);
    std::smatch found;
    EXPECT_TRUE(std::regex_search(report, found, std::regex(pattern))) << report;
    return std::stoul(found[1]);
  }
  [[nodiscard]] std::size_t states() const { return figure("-A -E", R"((\d+) states, stored)"); }
  [[nodiscard]] bool fails(const std::string& options) const { return figure(options, R"(errors: (\d+))") != 0; }

  Scratch scratch_;

 private:
  [[nodiscard]] std::string shell(const std::string& command) const {
    EXPECT_EQ(std::system(fmt::format("cd '{}' && ({}) >log 2>&1", scratch_.path(""), command).c_str()), 0)
        << read_text(scratch_.path("log"));
    return read_text(scratch_.path("log"));
  }
};

TEST_F(Promela, SpinAgreesOnRandomNetworks) {
  for (unsigned seed = 0, compared = 0; compared < 6; ++seed) {
    const lts::Network network = random_network(seed, {.priority = compared % 2 == 1});
    const NaiveAnswer expected = naive_search(network);
    if (expected.states < 10) continue;
    ++compared;
    SCOPED_TRACE(seed);
    lts::Budget budget;
    std::ofstream out(scratch_.path("model.pml"));
    lts::write_promela(out, network, {}, budget);
    out.close();
    compile();
    EXPECT_EQ(states(), expected.states);
    EXPECT_EQ(fails("-E"), expected.error.has_value());
    EXPECT_EQ(fails("-A"), expected.deadlock.has_value());
  }
}

TEST_F(Promela, EndIsNoDeadlock) {
  compile_fsp(
      "P = Q[0], Q[i:0..199] = (when i < 199 a -> Q[i+1] | when i == 199 b -> END). R = (b -> END). ||S = (P || R).");
  EXPECT_EQ(states(), 201);
  EXPECT_FALSE(fails(""));
}

TEST_F(Promela, LargeComponentsKeepTheirStates) {
  const std::string fsp =
      "P = Q[0], Q[i:0..299] = (when (i % 3 != 1) a -> Q[(7 * i + 1) % 300] | b -> Q[(i + 1) % 300] | when (i % 5 == "
      "4) b -> "
      "Q[i / 2]). R = T[0], T[i:0..149] = (when (i % 4 != 3) a -> T[(i + 1) % 150] | when (i % 2 == 1) b -> T[(i + 3) "
      "% 150])."
      " ||S = (P || R).";
  compile_fsp(fsp);
  EXPECT_EQ(states(), naive_search(network_of(fsp)).states);
}

TEST_F(Promela, ObservedActionsServeTheCycleSearch) {
  compile_fsp("P = (a[0..1] -> (b -> P | c -> P)).", "--observe a --observe b",
              "ltl always { []<> did_a }\nltl starves { []<> did_b }\n");
  EXPECT_FALSE(fails("-a -N always"));
  EXPECT_TRUE(fails("-a -N starves"));
}

TEST(Export, PromelaNeedsNoSearch) {
  const Scratch scratch;
  EXPECT_EQ(run_proviso("compose models/pipeline.lts -D N=100 -o " + scratch.path("a.pml")).out,
            "CHECK: 102 components, 406 synchronisations, 403 actions\n");
  EXPECT_PRED_FORMAT2(IsSubstring, "did you mean 'send'",
                      run_proviso("compose models/input_output.lts --observe sned -o " + scratch.path("a.pml")).err);
}

TEST(Export, LabelsStayTextInPictures) {
  const Scratch scratch;
  const std::string model = scratch.write("odd.aut", "des (0,2,2)\n(0,\"<b>&lt;\\N\",1)\n(1,\"*/ x\",-1)\n");
  for (const char* name : {"a.svg", "a.dot", "a.pml"}) {
    ASSERT_EQ(run_proviso("compose " + model + " -o " + scratch.path(name)).status, 0) << name;
  }
  EXPECT_PRED_FORMAT2(IsSubstring, ">&lt;b&gt;&amp;lt;\\N</text>", read_text(scratch.path("a.svg")));
  EXPECT_PRED_FORMAT2(IsSubstring, "1 -> -1 [label=\"*/ x\"]", read_text(scratch.path("a.dot")));
  EXPECT_PRED_FORMAT2(IsSubstring, "assert(false) } /* _/ x */", read_text(scratch.path("a.pml")));
}

TEST(Export, AnAssumptionIsDrawnAndALargeLtsIsNot) {
  const Scratch scratch;
  const std::string picture = scratch.path("a.svg");
  ASSERT_EQ(run_proviso("assume models/input_output.lts --component INPUT -o " + picture).status, 0);
  const auto refused = run_proviso("compose models/relay.lts -o " + picture);
  EXPECT_EQ(refused.status, 2);
  EXPECT_PRED_FORMAT2(IsSubstring, "--minimise", refused.err);
  EXPECT_PRED_FORMAT2(IsSubstring, "<title>ASSUMPTION</title>", read_text(picture));
}

}  // namespace
}  // namespace proviso::testing
