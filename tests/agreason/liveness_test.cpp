#include <sstream>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "agreason/verify.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_fsp.hpp"

namespace proviso::agreason {
namespace {

using lts::CheckKind;
using lts::Verdict;

lts::Model model_from(const std::shared_ptr<const lts::Source>& file, const std::string& target = {},
                      const lts::fsp::Overrides& constants = {}) {
  Budget budget;
  return lts::load_model({.files = {file}, .target = target, .constants = constants}, budget);
}

lts::Model model_from(const std::string& fsp) { return model_from(testing::source_of(fsp)); }

lts::Model family_with(const std::string& family, int size, const std::string& declarations) {
  const std::string text = testing::read_text(testing::source_path("models/" + family + ".lts"));
  return model_from(testing::source_of(text + declarations), {}, {{"N", std::to_string(size)}});
}

lts::Result verify_only(const lts::Model& model, CheckKind kind, EngineChoice engine = EngineChoice::Auto,
                        lts::Choice choice = lts::Choice::Fair) {
  return verify(model, {.engine = engine, .only = {kind}, .choice = choice}, {});
}

std::string verdict_on(const lts::Result& result, const std::string& name) {
  const auto check = std::ranges::find(result.checks, name, &lts::Check::name);
  return check == result.checks.end() ? "missing" : std::string(to_string(check->verdict));
}

std::string shown(const lts::Check& check, const std::vector<ActionId>& actions) {
  std::string text;
  for (const ActionId action : actions) text += (text.empty() ? "" : " ") + check.traced->shown_name(action);
  return text;
}

/// Calls `check(row, model)` for each row of a table of LTSA's answers, and returns how many there were.
template <class CheckRow>
std::size_t for_corpus_rows(const std::string& table, const CheckRow& check) {
  const auto folder = testing::shared_path("fsp/corpus");
  const auto rows = testing::read_table(folder / table);
  std::pair<std::string, std::string> loaded;
  lts::Model model;
  for (const auto& row : rows) {
    SCOPED_TRACE(row.at("file") + " " + row.at("target"));
    if (const std::pair key(row.at("file"), row.at("target")); std::exchange(loaded, key) != key) {
      model = model_from(lts::read_source(folder / key.first), key.second);
    }
    check(row, model);
  }
  return rows.size();
}

TEST(LivenessCorpus, EachProgressPropertyHasLtsasVerdict) {
  if (testing::shared_path("fsp").empty()) GTEST_SKIP();
  std::map<std::string, lts::Result> results;
  const auto check = [&](const auto& row, const lts::Model& model) {
    lts::Result& result = results[row.at("file") + row.at("target")];
    if (result.checks.empty()) result = verify_only(model, CheckKind::Progress);
    EXPECT_EQ(verdict_on(result, row.at("property")), row.at("verdict") == "ok" ? "holds" : "violated")
        << row.at("property");
  };
  EXPECT_EQ(for_corpus_rows("progress.tsv", check), 293);
}

TEST(LivenessCorpus, EachTargetHasLtsasVerdictOnProgress) {
  if (testing::shared_path("fsp").empty()) GTEST_SKIP();
  const auto check = [](const auto& row, const lts::Model& model) {
    EXPECT_EQ(verify_only(model, CheckKind::Progress).verdict(),
              row.at("progress") == "ok" ? Verdict::Holds : Verdict::Violated);
  };
  EXPECT_EQ(for_corpus_rows("expected.tsv", check), 650);
}

TEST(LivenessCorpus, EachAssertionHasLtsasVerdicts) {
  if (testing::shared_path("fsp").empty()) GTEST_SKIP();
  const auto check = [](const auto& row, lts::Model model) {
    const std::string& name = row.at("assertion");
    std::erase_if(model.declarations, [&](const lts::Declaration& declared) { return declared.name != name; });
    EXPECT_EQ(verdict_on(verify_only(model, CheckKind::Assert), name), row.at("verdict")) << name;
    EXPECT_EQ(verdict_on(verify_only(model, CheckKind::Assert, EngineChoice::Compositional, lts::Choice::Free), name),
              row.at("verdict_unfair"))
        << name;
  };
  EXPECT_EQ(for_corpus_rows("asserts.tsv", check), 47);
}

/// Where LTSA gives no verdict, or contradicts itself on a run that ends, these are the verdicts of docs/liveness.md.
std::string documented_verdict(const std::string& file, const std::string& assertion, const std::string& ltsas) {
  if (file == "assert-deadlock.lts" || file == "assert-end.lts" || file == "assert-error.lts") {
    return assertion == "S" ? "holds" : "violated";
  }
  return ltsas == "exception" ? "holds" : ltsas;
}

TEST(Liveness, EachCornerCaseHasLtsasVerdicts) {
  const auto folder = testing::source_path("tests/lts/fsp_cases");
  using Json = nlohmann::json;
  std::istringstream lines(testing::read_text(folder / "answers.jsonl"));
  int targets = 0, assertions = 0;
  for (std::string line; std::getline(lines, line);) {
    const Json answer = Json::parse(line);
    const std::string file = answer["file"];
    for (const Json& target : answer.value("targets", Json::array())) {
      // The first has no action that could starve. In the second LTSA ignores the target's own `property`.
      if (!target.contains("progress") || file == "error-alone.lts" || file == "property-composite.lts") continue;
      SCOPED_TRACE(file + " " + target["name"].get<std::string>());
      ++targets;
      const lts::Model model = model_from(lts::read_source(folder / file), target["name"]);
      const lts::Result progress = verify_only(model, CheckKind::Progress);
      EXPECT_EQ(progress.verdict(), target["progress"] == "ok" ? Verdict::Holds : Verdict::Violated);
      const Json each = target.value("progress_each", Json::object());
      for (const auto& [name, verdict] : each.items()) {
        EXPECT_EQ(verdict_on(progress, name), verdict == "ok" ? "holds" : "violated") << name;
      }
      for (const Json& assertion : target.value("asserts", Json::array())) {
        ++assertions;
        const std::string name = assertion["name"];
        for (const lts::Choice choice : {lts::Choice::Fair, lts::Choice::Free}) {
          const std::string ltsas =
              assertion.value(choice == lts::Choice::Fair ? "verdict" : "verdict_unfair", "exception");
          const lts::Result result = verify_only(model, CheckKind::Assert, EngineChoice::Auto, choice);
          EXPECT_EQ(verdict_on(result, name), documented_verdict(file, name, ltsas)) << name;
          if (!assertion.contains("trace_len")) continue;
          EXPECT_EQ(std::ranges::find(result.checks, name, &lts::Check::name)->trace.size(), assertion["trace_len"])
              << name;
        }
      }
    }
  }
  EXPECT_GT(targets, 200);
  EXPECT_GT(assertions, 40);
}

TEST(Liveness, ProgressShowsTheTraceTheCycleAndWhatStarves) {
  const lts::Model model = model_from("P = (a -> P | b -> Q), Q = (c -> d -> Q). ||C = (P) \\ {d}.");
  const lts::Check check = verify_only(model, CheckKind::Progress).checks.at(0);
  EXPECT_EQ(shown(check, actions_of(check.trace)), "b");
  EXPECT_EQ(shown(check, actions_of(check.cycle)), "c d");
  EXPECT_EQ(shown(check, check.starved), "a b");
}

TEST(Liveness, ALassoHasNoNeedlessPrefix) {
  const lts::Model model = model_from("P = (a -> b -> P) + {c}. assert A = [](b -> <>c)");
  const lts::Check check = verify_only(model, CheckKind::Assert).checks.at(0);
  EXPECT_EQ(shown(check, actions_of(check.trace)), "");
  EXPECT_EQ(shown(check, actions_of(check.cycle)), "a b");
}

TEST(Liveness, AnActionThatNoComponentHasIsFreeAndNamed) {
  const lts::Result result = verify_only(model_from("P = (enter -> P). assert A = []!entre"), CheckKind::Assert);
  EXPECT_EQ(result.verdict(), Verdict::Violated);
  EXPECT_NE(result.assumptions.at(0).find("did you mean 'enter'"), std::string::npos);
}

TEST(Liveness, AFreeActionStarvesNothingUnderALowPriority) {
  const lts::Model model = model_from("P = (a -> P). ||S = (P) >> {a}. fluent F = <a, z> assert A = []!F");
  EXPECT_EQ(verify_only(model, CheckKind::Assert).verdict(), Verdict::Violated);
}

TEST(Liveness, DeclarationsSeeWhatTheirTargetHidesBesideOtherFiles) {
  const std::string declarations =
      "progress ONCE = {b} progress OFTEN = {a} fluent AFTER = <b, c> assert RECURS = []<>b assert NEVER = []!b "
      "assert FIRST = (!a W b) assert STAYS = [](a -> AFTER) assert ENDS = <>[]!b";
  // The other file has a b of its own, which must neither block the hidden one nor count for it.
  const auto other = testing::source_of("O = (b -> O).");
  const auto property = testing::source_of("property X = (a -> X).");
  for (const std::string priority : {"", "<< {b}"}) {
    const auto file = testing::source_of(
        fmt::format("P = (b -> Q), Q = (a -> Q) + {{c}}. ||S = (P) {} \\ {{b}}. {}", priority, declarations));
    for (const lts::LoadOptions& options : {lts::LoadOptions{.files = {file}}, lts::LoadOptions{.files = {other, file}},
                                            lts::LoadOptions{.files = {file}, .properties = {property}}}) {
      Budget budget;
      const lts::Model model = lts::load_model(options, budget);
      for (const EngineChoice engine : {EngineChoice::Explicit, EngineChoice::Compositional}) {
        const lts::Result result = verify(model, {.engine = engine}, {});
        for (const char* name : {"OFTEN", "FIRST", "STAYS", "ENDS"})
          EXPECT_EQ(verdict_on(result, name), "holds") << name;
        for (const char* name : {"ONCE", "RECURS", "NEVER"}) EXPECT_EQ(verdict_on(result, name), "violated") << name;
      }
    }
  }
}

TEST(Liveness, WhatAPropertyFileHidesIsNotTakenForAFreeAction) {
  Budget budget;
  const lts::Model model = lts::load_model(
      {.files = {testing::source_of("X = (a -> X).")},
       .properties = {testing::source_of("P = (b -> Q), Q = (a -> Q). ||S = (P) \\ {b}. assert A = []<>b")}},
      budget);
  EXPECT_THROW(std::ignore = verify_only(model, CheckKind::Assert), lts::InputError);
  EXPECT_EQ(verify_only(model, CheckKind::Safety).verdict(), Verdict::Holds);
}

TEST(Liveness, AFaultyDeclarationIsLocatedAndStopsOnlyItsOwnCheck) {
  const std::map<std::string, std::string> messages{
      {"assert A = []BUSSY", "2:14: error: there is no fluent or assertion 'BUSSY'; did you mean 'BUSY'?"},
      {"assert A = BUSY[2]", "2:12: error: there is no fluent BUSY.2"},
      {"assert A = X B assert B = !A", "the assertion A is defined in terms of itself"},
      {"assert B(I=0) = a assert A = B(1,2)", "the assertion B has 1 parameter(s)"},
      {"assert A = forall[i:1..0] a", "the range 1..0 is empty"}};
  for (const auto& [declaration, message] : messages) {
    const lts::Model model = model_from("P = (a -> b -> P). fluent BUSY[i:0..1] = <a, b>\n" + declaration);
    EXPECT_EQ(verify_only(model, CheckKind::Deadlock).verdict(), Verdict::Holds);
    try {
      std::ignore = verify_only(model, CheckKind::Assert);
      ADD_FAILURE() << declaration;
    } catch (const lts::InputError& error) {
      EXPECT_NE(std::string(error.what()).find(message), std::string::npos) << error.what();
    }
  }
}

TEST(Liveness, AConstraintRefusesWhatWouldBreakIt) {
  const std::string system = "P = (a -> P | b -> P | c -> P). fluent F = <a, c> assert A = [](b -> F) ||C = (P || K). ";
  EXPECT_EQ(verify_only(model_from(system + "constraint K = [](b -> F)"), CheckKind::Assert).verdict(), Verdict::Holds);
  EXPECT_EQ(verify_only(model_from(system + "constraint K = (!b W a)"), CheckKind::Assert).verdict(),
            Verdict::Violated);
  EXPECT_THROW(model_from(system + "constraint K = []<>b"), lts::InputError);
}

TEST(Liveness, MonitorsAgreeWithTheStateGraphOnRandomNetworks) {
  std::mt19937 random(1);
  std::map<Verdict, int> by_monitor;
  for (int round = 0; round < 400; ++round) {
    const std::string fsp = testing::random_fsp(random, 4, round % 2 == 0) +
                            "fluent F = <a, b> fluent G = <c, {d, e}> assert A = []!(F && G) assert B = [](e -> F) "
                            "assert C = (!d W a) assert D = [](a -> X !b) assert E = ([]!f && [](c -> (!a W b)))";
    SCOPED_TRACE(fsp);
    const lts::Model model = model_from(fsp);
    const lts::Result expected = verify_only(model, CheckKind::Assert, EngineChoice::Explicit);
    const lts::Result result = verify_only(model, CheckKind::Assert, EngineChoice::Compositional);
    for (const lts::Check& check : result.checks) {
      ASSERT_EQ(to_string(check.verdict), verdict_on(expected, check.name)) << check.name;
      ASSERT_TRUE(check.name != "D" || check.engine == "explicit");
      by_monitor[check.verdict] += check.engine == "ag" ? 1 : 0;
    }
  }
  EXPECT_GT(by_monitor[Verdict::Holds], 120);
  EXPECT_GT(by_monitor[Verdict::Violated], 120);
}

TEST(Liveness, SafetyFormulasAreProvedWithoutTheProduct) {
  const lts::Model neighbours = family_with("philosophers", 100,
                                            "fluent EATS[i:0..N-1] = <phil[i].eat, phil[i].done> "
                                            "assert A = [] forall[i:0..N-1] !(EATS[i] && EATS[(i+1)%N])");
  const lts::Model mutex = family_with("arbiter_tree", 32,
                                       "fluent IN[u:N..2*N-1] = <enter[u], leave[u]> "
                                       "assert A = []!exists[u:N..2*N-2] (IN[u] && IN[u+1..2*N-1])");
  for (const lts::Model& model : {neighbours, mutex}) {
    const lts::Check check = verify_only(model, CheckKind::Assert).checks.at(0);
    EXPECT_EQ(check.verdict, Verdict::Holds);
    EXPECT_EQ(check.engine, "ag");
  }
}

TEST(Liveness, AViolationNearTheStartNeedsNoCompleteGraph) {
  const lts::Model model = family_with("philosophers", 20, "assert A = []<>phil[0].eat");
  const lts::Result result = verify_only(model, CheckKind::Assert, EngineChoice::Auto, lts::Choice::Free);
  EXPECT_EQ(result.verdict(), Verdict::Violated);
  EXPECT_LT(result.statistics.states, 1'000'000);
}

TEST(Liveness, AHopelessCheckHoldsBackNoOther) {
  std::atomic<bool> interrupt = false;
  const VerifyOptions options{.only = {CheckKind::Deadlock, CheckKind::Progress},
                              .on_settled = [&](const lts::Check&) { interrupt = true; }};
  const lts::Result result = verify(family_with("pipeline", 100, ""), options, {.interrupt = &interrupt});
  EXPECT_EQ(result.checks.at(0).verdict, Verdict::Holds);
  EXPECT_EQ(result.checks.at(1).reason, "interrupted");
}

TEST(DeadlockAtScale, IsFoundAmongAThousandPhilosophersWhoAllReachLeftFirst) {
  const lts::Model model = model_from(
      "const N = 1000 PHIL = (left.get -> right.get -> eat -> left.put -> right.put -> PHIL). FORK = (get -> put -> "
      "FORK)."
      "||TABLE = forall [i:0..N-1] (phil[i]:PHIL || {phil[i].left, phil[(i+N-1)%N].right}::FORK).");
  const lts::Check check = verify_only(model, CheckKind::Deadlock).checks.at(0);
  EXPECT_EQ(check.verdict, Verdict::Violated);
  EXPECT_EQ(check.trace.size(), 1000);
}

TEST(DeadlockAtScale, TheExplicitEngineStillVisitsEveryState) {
  const lts::Model model = family_with("pipeline", 10, "");
  const lts::Result whole = verify_only(model, CheckKind::Deadlock, EngineChoice::Explicit);
  const lts::Result reduced = verify_only(model, CheckKind::Deadlock);
  EXPECT_EQ(whole.statistics.states, 177147);
  EXPECT_EQ(reduced.verdict(), Verdict::Holds);
  EXPECT_LT(reduced.statistics.states, whole.statistics.states);
}

}  // namespace
}  // namespace proviso::agreason
