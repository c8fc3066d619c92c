#include "solver/script/script.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace proviso::solver {
namespace {

/// The responses, and then the first line of the error if there is one.
std::string transcript(const std::string& script) {
  std::string output;
  try {
    run_script({"s", script}, Policy::builtin(), {},
               {[&](std::string_view response) { output += response; }, [](const CheckSatResult&) {}});
  } catch (const lts::InputError& error) {
    const std::string text = error.what();
    output += text.substr(0, text.find('\n'));
  }
  return output;
}

TEST(Script, AnswersWithValuesAndModels) {
  EXPECT_EQ(transcript(R"((set-logic QF_NIA) (set-info :source |a ) in ; here|)
    (declare-const x Int) (define-fun square ((n Int)) Int (* n n))
    (assert (= (square x) 49)) (assert (< x 0)) ; a comment with (
    (check-sat) (get-value (x (square (+ x 1)))) (exit) (unread)"),
            "sat\n((x (- 7))\n ((square (+ x 1)) 36))\n");
  EXPECT_EQ(
      transcript("(declare-fun |a b| () (_ BitVec 8)) (assert (= (bvadd |a b| #x01) #x00)) (check-sat) (get-model)"),
      "sat\n(\n  (define-fun |a b| () (_ BitVec 8)\n    #xff)\n)\n");
}

TEST(Script, AModelCoversConstantsThatNothingConstrains) {
  EXPECT_EQ(transcript("(declare-const p Bool) (check-sat) (get-model)"),
            "sat\n(\n  (define-fun p () Bool\n    false)\n)\n");
}

TEST(Script, PopForgetsAssertionsAndDeclarations) {
  EXPECT_EQ(transcript(R"((declare-const x Int) (assert (> x 0))
    (push 2) (declare-const y Int) (assert (< x y 2)) (check-sat)
    (pop 1) (declare-const y Bool) (assert (and y (< x 2))) (check-sat) (get-value (x y))
    (pop) (assert (> x 5)) (check-sat) (reset-assertions) (declare-const x Bool) (assert x) (check-sat))"),
            "unsat\nsat\n((x 1)\n (y true))\nsat\nsat\n");
}

TEST(Script, ADefinitionEndsWithItsScope) {
  EXPECT_EQ(transcript(R"((push) (define-fun f ((n Int)) Int 1) (assert (= (f 0) 1)) (check-sat) (pop)
    (define-fun f ((n Int)) Int 2) (assert (= (f 0) 1)) (check-sat))"),
            "sat\nunsat\n");
  EXPECT_EQ(transcript(R"((push) (declare-datatype T ((a) (b))) (declare-const x T) (assert (distinct x a b))
    (check-sat) (pop) (declare-datatype T ((a) (b) (c))) (declare-const x T) (assert (distinct x a b)) (check-sat))"),
            "unsat\nsat\n");
}

TEST(Script, RecursiveFunctionsOutliveACheck) {
  EXPECT_EQ(transcript(R"((define-fun-rec sum ((n Int)) Int (ite (<= n 0) 0 (+ n (sum (- n 1)))))
    (declare-const x Int) (assert (= x (sum 3))) (check-sat) (get-value (x)) (assert (< x (sum 2))) (check-sat))"),
            "sat\n((x 6))\nunsat\n");
}

TEST(Script, NamesAndAssumptions) {
  EXPECT_EQ(transcript(R"((set-option :produce-unsat-cores true) (declare-const p Bool) (declare-const q Bool)
    (assert (! (or p q) :named either)) (check-sat-assuming ((not p) (not q))) (get-unsat-core) (check-sat)
    (assert (not either)) (check-sat))"),
            "unsat\nunsupported\nsat\nunsat\n");
}

TEST(Script, GoesOnWhenThereIsNoModel) {
  EXPECT_EQ(transcript("(assert false) (check-sat)\n(get-model) (echo \"say \"\"no\"\"\")"),
            "unsat\n(error \"line 2 column 1: model is not available\")\nsay \"no\"\n");
}

TEST(Script, PrintsSuccessOnRequest) {
  EXPECT_EQ(transcript("(set-option :print-success true) (assert true) (check-sat)"), "success\nsuccess\nsat\n");
}

TEST(Script, TakesEveryKindOfLineEnd) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    EXPECT_EQ(transcript(fmt::format("; one{0}(assert ; two{0}false){0}(check-sat){0}", end)), "unsat\n");
  }
}

TEST(Script, SaysWhereItIsWrong) {
  EXPECT_EQ(transcript("(check-sat)\n (assert (and"), "sat\ns:2:2: error: this '(' is never closed");
  EXPECT_EQ(transcript("(assert true))"), "s:1:14: error: this ')' closes nothing");
  EXPECT_EQ(transcript("(echo \"a)"), "s:1:7: error: this string is never closed");
  EXPECT_EQ(transcript("check-sat"), "s:1:1: error: expected '('");
  EXPECT_EQ(transcript("(chek-sat)"), "s:1:2: error: there is no command 'chek-sat'; did you mean 'check-sat'?");
  EXPECT_EQ(transcript("(assert true false)"), "s:1:14: error: too many arguments for 'assert'");
  EXPECT_EQ(transcript("(push) (pop 2)"), "s:1:8: error: this pops more levels than were pushed");
  EXPECT_EQ(transcript("(push -1)"), "s:1:7: error: expected a number of levels");
  EXPECT_EQ(transcript("(check-sat-assuming (3))"), "s:1:22: error: an assumption must be Boolean");
}

TEST(Script, RefusesWhatZ3WouldSplitDifferently) {
  EXPECT_EQ(transcript("(declare-const |a\\| Int)"), "s:1:18: error: a quoted symbol cannot end in a backslash");
  EXPECT_EQ(transcript("(assert #| no |# true)"), "s:1:9: error: a comment begins with ';'");
}

TEST(Script, PlacesZ3sComplaintsInTheScript) {
  EXPECT_EQ(transcript("(declare-const x Int) (check-sat)\r\n(assert (> x\r\n   y)) (check-sat)"),
            "sat\ns:3:4: error: unknown constant y");
  EXPECT_EQ(transcript("(push) (declare-const x Int) (pop)\n\n(check-sat) (get-value (x))"),
            "sat\ns:3:25: error: unknown constant x");
  EXPECT_EQ(transcript("(push) (assert z) (pop)"), "s:1:16: error: unknown constant z");
}

}  // namespace
}  // namespace proviso::solver
