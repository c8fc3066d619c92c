#include <sstream>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "lts/formats/aut.hpp"
#include "lts/formats/fsp_writer.hpp"
#include "lts/formats/promela.hpp"
#include "lts/search/compose.hpp"
#include "lts/targets.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive.hpp"

namespace proviso::lts {
namespace {

Model model_of(const std::vector<std::string>& texts, LoadOptions options = {}) {
  for (const std::string& text : texts) options.files.push_back(testing::source_of(text, "in"));
  Budget budget;
  return load_model(options, budget);
}

std::string complaint(const std::vector<std::string>& texts, const LoadOptions& options = {}) {
  try {
    std::ignore = model_of(texts, options);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string as_aut(const Network& network) {
  Budget budget;
  std::ostringstream out;
  write_aut(out, compose(network, budget), *network.actions);
  return out.str();
}

#define EXPECT_MENTIONS(text, part) EXPECT_NE(std::string(text).find(part), std::string::npos) << (text)

TEST(Aut, ReadsEveryDialect) {
  const Model model =
      model_of({"\r\n  des( 2 ,4, 3)  \r\n(2, \"f(a, \"b\")\" ,0)\r\n\r\n(0,g(1,2),1)\n(1,tau,2)\n(1,\"tau\",-1)"});
  EXPECT_EQ(as_aut(model.network),
            "des (0,4,3)\n(0,\"f(a, \"b\")\",1)\n(1,\"g(1,2)\",2)\n(2,\"tau\",0)\n(2,\"tau\",-1)\n");
  EXPECT_TRUE(model.warnings.empty());
}

TEST(Aut, LocatesFaults) {
  EXPECT_MENTIONS(complaint({"des (0,1,2)\n(0,a,2)"}), "in:2:6: error: the header declares the states 0 to 1");
  EXPECT_MENTIONS(complaint({"des (0,1,2)\n(0,a,1"}), "in:2:7: error: expected ')'");
  EXPECT_MENTIONS(complaint({"des (0 1/2 1,1,2)\n(0,a,1)"}), "probabilistic");
  EXPECT_MENTIONS(model_of({"des (0,2,4000000000)\n(0,a,3999999999)"}).warnings.at(0).message,
                  "declares 2 transitions");
}

TEST(Aut, AsksWhatIMeansOnlyWhereItMatters) {
  const std::string with_i = "des (0,1,2)\n(0,i,1)";
  EXPECT_EQ(complaint({with_i, "P = (a -> P)."}), "accepted");
  EXPECT_MENTIONS(complaint({with_i, with_i}), "in:2:4: error: the label i is silent in CADP");
  EXPECT_MENTIONS(complaint({with_i}, {.visibility_matters = true}), "--aut-i");
  EXPECT_EQ(testing::naive_search(model_of({with_i, with_i}, {.label_i = LabelI::Silent}).network).states, 4U);
  EXPECT_EQ(testing::naive_search(model_of({with_i, with_i}, {.label_i = LabelI::Visible}).network).states, 2U);
}

TEST(Aut, PublicFilesSurviveBothWriters) {
  const auto folder = testing::shared_path("aut");
  if (folder.empty()) GTEST_SKIP() << "needs PROVISO_SHARED_DIR";
  std::size_t files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() != ".aut" || entry.path().stem() == "probability1") continue;
    SCOPED_TRACE(entry.path());
    ++files;
    const Network network = testing::load_network(entry.path());
    const Lts& lts = *network.components.front().lts;
    for (const std::string& text : {as_aut(network), to_fsp(lts, *network.actions, network.name)}) {
      const Network again = model_of({text}).network;
      EXPECT_EQ(again.components.front().lts->state_count(), lts.state_count());
      EXPECT_EQ(again.components.front().lts->edge_count(), lts.edge_count());
      for (const ActionId action : lts.alphabet()) EXPECT_TRUE(again.actions->find(network.actions->name(action)));
    }
  }
  EXPECT_EQ(files, 19U);
}

TEST(FspWriter, RandomSystemsReadBack) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Network network = testing::random_network(seed);
    Budget budget;
    const Network again = testing::network_of(to_fsp(compose(network, budget), *network.actions, "q1"));
    const auto before = testing::naive_search(network), after = testing::naive_search(again);
    EXPECT_EQ(std::tie(before.states, before.transitions, before.error, before.deadlock),
              std::tie(after.states, after.transitions, after.error, after.deadlock))
        << seed;
    EXPECT_EQ(again.visible_actions().size(), network.visible_actions().size());
  }
}

TEST(FspWriter, SpellsLabels) {
  EXPECT_EQ(fsp_label("a.1.b.-2"), "a[1].b[-2]");
  EXPECT_EQ(fsp_label("7.x"), "[7].x");
  EXPECT_EQ(fsp_label("a.01"), "\"a.01\"");
  EXPECT_EQ(fsp_label("when"), "\"when\"");
  EXPECT_EQ(fsp_label("say \"hi\""), "\"say \"\"hi\"\"\"");
}

TEST(FspErrors, ShowThePlaceAndSuggestAName) {
  EXPECT_EQ(complaint({"const LIMIT = 2\nP = (/* é */ a[LIMT] -> P)."}),
            "in:2:16: error: no constant or parameter 'LIMT' is defined here; did you mean 'LIMIT'?\n"
            "  P = (/* é */ a[LIMT] -> P).\n"
            "                 ^\n");
  EXPECT_MENTIONS(complaint({"\x1b[32mP = STOP."}), "in:1:1: error: the control character 0x1b has no meaning");
  EXPECT_MENTIONS(complaint({"propery P = (a -> P)."}), "did you mean 'property'?");
  EXPECT_MENTIONS(complaint({"const N = 1 P = STOP."}, {.constants = {{"N", "x1"}}}), "must be a decimal");
  EXPECT_MENTIONS(complaint({"const SIZE = 1 P = STOP."}, {.constants = {{"SIZ", "1"}}}), "did you mean 'SIZE'?");
}

TEST(FspErrors, SeveralInOneRun) {
  const std::string syntax = complaint({"P = (a -> ).\nQ = (b Q).\nR = (c -> R).\n||C = (P | Q)."});
  for (const char* place : {"in:1:11:", "in:2:8:", "in:4:10:"}) EXPECT_MENTIONS(syntax, place);
  const std::string meaning = complaint({"P = (a[i] -> P).\nQUEUE = (b[1/0] -> QUEUE).\n||C = (P || QUEUE || QUEU)."});
  for (const char* part : {"in:1:8:", "in:2:13: error: division by zero", "did you mean 'QUEUE'?"})
    EXPECT_MENTIONS(meaning, part);
}

TEST(FspErrors, LimitsAreRefusedNotCrashedInto) {
  EXPECT_MENTIONS(complaint({"const N = " + std::string(100000, '(')}), "nested deeper than the limit");
  EXPECT_MENTIONS(complaint({"||C(N=0) = (C(N+1) || C(N+1))."}), "recursion does not end");
  EXPECT_MENTIONS(complaint({"P(N=0) = P(N+1); END."}), "recursion does not end");
  EXPECT_MENTIONS(complaint({"P = (a[0..2000000000] -> P)."}), "enumerat");
  std::string prefix = "P = (";
  for (int i = 0; i < 100000; ++i) prefix += "a -> ";
  EXPECT_EQ(model_of({prefix + "P)."}).network.components.front().lts->state_count(), 100000U);
}

TEST(FspErrors, AnEnumerationThatIsTooLongIsRefusedBeforeItIsMade) {
  for (const char* text : {"set S = {a[0..9999][0..9999]}", "set S = {a[1..15000000], b[1..15000000]}",
                           "P = (a[i:0..9999][0..i] -> P)."}) {
    EXPECT_MENTIONS(complaint({text}), "more than the 20000000 values");
  }
  // Its first rows are long enough to make it look too large.
  EXPECT_EQ(complaint({"set S = {[i:0..999][0..(i < 2) * 35000]} P = STOP."}), "accepted");
  std::string doubling = "range R0 = 0..1\n";
  for (int i = 0; i < 40; ++i) doubling += fmt::format("range R{1} = #{{[R{0}]}}..#{{[R{0}]}}\n", i, i + 1);
  EXPECT_MENTIONS(complaint({doubling}), "the limit of 5000 tokens");
}

TEST(Targets, ShareTheConstantsOfTheirFileOnlyUnderTheSameOverrides) {
  const auto file = testing::source_of("const N = 2 set S = {a[1..N]} P = (S -> P). Q = (S -> b -> Q).");
  const std::vector<Target> targets = targets_of(file);
  const auto actions = [&](std::size_t target, fsp::Overrides constants) {
    Budget budget;
    return load_model(narrowed_to({.constants = std::move(constants)}, targets[target]), budget)
        .network.all_actions()
        .size();
  };
  EXPECT_EQ(actions(0, {}), 2U);
  EXPECT_EQ(actions(1, {}), 3U);
  EXPECT_EQ(actions(1, {{"N", "5"}}), 6U);
  EXPECT_EQ(actions(0, {}), 2U);
}

TEST(Promela, ASharedActionIsOneStepHoweverManyStatesOfferIt) {
  Budget budget;
  std::ostringstream out;
  const Network network = testing::network_of("P = (put[1..1000] -> ack -> P). ||S = (a:P || b:P) / {ack/{a, b}.ack}.");
  EXPECT_EQ(write_promela(out, network, {}, budget), 2001U);
}

TEST(FspWarnings, UndefinedLocalProcessAndFreePropertyAction) {
  const Model model = model_of({"P = (enter -> BUSSY), BUSY = (leave -> P).\nproperty M = (enter -> leav -> M)."});
  ASSERT_EQ(model.warnings.size(), 2U);
  EXPECT_EQ(model.warnings[0].message, "BUSSY is not a local process of P, so it is ERROR; did you mean 'BUSY'?");
  EXPECT_MENTIONS(model.warnings[1].message, "no component has the action 'leav' of property M");
  EXPECT_MENTIONS(model.warnings[1].message, "did you mean 'leave'?");
}

TEST(FspScopes, ACompositesOwnHidingComesAfterItsEnd) {
  const std::string parts = "A = (a -> END). B = (b -> STOP). ";
  Budget budget;
  EXPECT_EQ(compose(testing::network_of(parts + "||S = (A || B) \\ {b}. ||C = (S)."), budget).end(), no_state);
  EXPECT_NE(compose(testing::network_of(parts + "||S = (B) \\ {b}. ||C = (A || S)."), budget).end(), no_state);
}

TEST(FspScopes, EndIsJudgedInsideAHidingComposite) {
  // Inside S, B's z keeps it from ending, and then nothing that ends knows b. Unscoped, A and D cover b and z.
  const std::string parts = "A = (a -> b -> END). B = STOP + {z}. D = (a -> END) + {z}. ";
  Budget budget;
  EXPECT_EQ(compose(testing::network_of(parts + "||S = (A || B) \\ {x}. ||C = (S || D)."), budget).end(), no_state);
  EXPECT_NE(compose(testing::network_of(parts + "||S = (A || B). ||C = (S || D)."), budget).end(), no_state);
}

}  // namespace
}  // namespace proviso::lts
