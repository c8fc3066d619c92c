#include <map>
#include <set>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "lts/liveness/monitor.hpp"
#include "lts/liveness/violation.hpp"
#include "lts/search/compose.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive.hpp"
#include "tests/support/random_fsp.hpp"

namespace proviso::lts {
namespace {

/// A formula as the tests see it. `op` is a proposition or an operator of FSP.
struct Ltl {
  std::string op;
  std::vector<Ltl> operands;

  [[nodiscard]] std::string text() const {
    if (operands.size() == 2) return fmt::format("({} {} {})", operands[0].text(), op, operands[1].text());
    return operands.empty() ? op : fmt::format("{} {}", op, operands[0].text());
  }
};

Ltl random_ltl(std::mt19937& random, int depth) {
  static const std::vector<std::vector<std::string>> by_arity{
      {"a", "b", "c", "{a,d}", "F", "G"}, {"!", "X", "<>", "[]", "[]"}, {"&&", "||", "->", "<->", "U", "W"}};
  const std::size_t arity = depth == 0 || random() % 8 == 0 ? 0 : 1 + random() % 2;
  Ltl formula{by_arity[arity][random() % by_arity[arity].size()]};
  while (formula.operands.size() < arity) formula.operands.push_back(random_ltl(random, depth - 1));
  return formula;
}

/// The last action, with '.' for one that no formula names, and the two fluents.
struct Moment {
  char action = '.';
  bool f = false, g = true;

  [[nodiscard]] Moment after(char next) const {
    return {next, next == 'a' || (f && next != 'b'), next == 'c' || (g && next != 'a' && next != 'd')};
  }
  [[nodiscard]] bool has(const std::string& proposition) const {
    return proposition == "F" ? f : proposition == "G" ? g : proposition.contains(action);
  }
  auto operator<=>(const Moment&) const = default;
};

bool connect(const std::string& op, bool a, bool b) {
  return op == "!" ? !a : op == "&&" ? a && b : op == "||" ? a || b : op == "->" ? !a || b : a == b;
}

/// The textbook definition, on a word whose last `period` moments repeat.
bool evaluate(const Ltl& formula, const std::vector<Moment>& word, std::size_t period, std::size_t time) {
  if (time >= word.size()) return evaluate(formula, word, period, time - period);
  const std::string& op = formula.op;
  if (formula.operands.empty()) return word[time].has(op);
  const auto left = [&](std::size_t at) { return evaluate(formula.operands.front(), word, period, at); };
  const auto right = [&](std::size_t at) { return evaluate(formula.operands.back(), word, period, at); };
  if (op == "X") return left(time + 1);
  if (op != "<>" && op != "[]" && op != "U" && op != "W") return connect(op, left(time), op != "!" && right(time));
  for (std::size_t at = time; at < word.size() + period; ++at) {
    if (op != "[]" && right(at)) return true;
    if (op != "<>" && !left(at)) return false;
  }
  return op == "[]" || op == "W";
}

bool evaluate(const Ltl& formula, const std::string& prefix, const std::string& cycle) {
  std::vector<Moment> word;
  for (const char action : fmt::format("{0}{1}{1}", prefix, cycle))
    word.push_back((word.empty() ? Moment() : word.back()).after(action));
  return evaluate(formula, word, cycle.size(), 0);
}

/// A Markov chain without its numbers. Formulas are decided with no automaton: each temporal operator, innermost first,
/// splits every state by the values that it has a chance to take there.
class Chain {
 public:
  Chain(const Lts& lts, const Actions& actions) {
    std::map<std::pair<StateId, Moment>, std::size_t> numbers;
    std::vector<StateId> places;
    const auto successors = [&](StateId state, Moment moment) {
      std::vector<std::size_t> found;
      std::vector<Edge> edges(lts.edges(state).begin(), lts.edges(state).end());
      if (edges.empty()) edges.push_back({tau, state});
      for (const Edge& edge : edges) {
        const Moment next = moment.after(edge.action == tau ? '.' : actions.name(edge.action)[0]);
        const auto [entry, is_new] = numbers.try_emplace({edge.target, next}, states_.size());
        if (is_new) places.push_back(edge.target), states_.push_back({next});
        found.push_back(entry->second);
      }
      return found;
    };
    for (const std::size_t first : successors(0, {})) states_[first].is_first = true;
    for (std::size_t i = 0; i < states_.size(); ++i) {
      auto next = successors(places[i], states_[i].moment);
      states_[i].next = std::move(next);
    }
  }

  bool is_almost_sure(const Ltl& formula) {
    label(formula);
    return std::ranges::all_of(states_, [](const State& state) { return !state.is_first || state.values.back(); });
  }

 private:
  struct State {
    Moment moment;
    bool is_first = false;
    std::vector<std::size_t> next;
    std::vector<bool> values;  // A stack.
    bool left = false, right = false;
  };

  void label(const Ltl& formula) {
    const std::string& op = formula.op;
    const std::vector<Ltl>& parts = formula.operands;
    if (op == "<>") return label({"U", {{"->", {{"a"}, {"a"}}}, parts[0]}});
    if (op == "[]") return label({"!", {{"<>", {{"!", parts}}}}});
    if (op == "W") return label({"!", {{"U", {{"!", {parts[1]}}, {"!", {{"||", parts}}}}}}});
    for (const Ltl& part : parts) label(part);
    for (State& state : states_) {
      if (!parts.empty()) state.right = state.values.back(), state.left = *(state.values.end() - parts.size());
      state.values.resize(state.values.size() - parts.size());
      state.values.push_back(parts.empty() ? state.moment.has(op) : connect(op, state.left, state.right));
    }
    if (op == "X" || op == "U") split(op == "U");
  }

  void split(bool is_until) {
    const auto value = [&](const State& now, std::size_t next, bool later) {
      return is_until ? now.right || (now.left && later) : states_[next].left;
    };
    std::map<std::pair<std::size_t, bool>, std::size_t> possible;
    for (const bool wanted : {true, false}) {
      for (std::size_t known = possible.size() + 1; std::exchange(known, possible.size()) != possible.size();) {
        for (std::size_t i = 0; i < states_.size(); ++i) {
          const auto gives = [&](std::size_t next) {
            return value(states_[i], next, possible.contains({next, wanted}) == wanted) == wanted;
          };
          if (std::ranges::any_of(states_[i].next, gives) || (!wanted && !possible.contains({i, true}))) {
            possible.try_emplace({i, wanted}, possible.size());
          }
        }
      }
    }
    std::vector<State> copies(possible.size());
    for (const auto& [key, number] : possible) {
      State& copy = copies[number] = states_[key.first];
      copy.values.back() = key.second;
      for (const std::size_t next : std::exchange(copy.next, {})) {
        for (const bool later : {false, true}) {
          const auto found = possible.find({next, later});
          if (found != possible.end() && value(copy, next, later) == key.second) copy.next.push_back(found->second);
        }
      }
    }
    states_ = std::move(copies);
  }

  std::vector<State> states_;
};

/// A model with one assertion, explored.
struct Asserted {
  Asserted(const std::string& fsp, const std::string& formula)
      : model(load_model({.files = {testing::source_of(
                              fsp + "fluent F = <a, b> fluent G = <c, {a, d}> initially 1 assert A = " + formula)}},
                         budget)),
        claim(std::get<Assertion>(model.declarations.front().claim)),
        graph(model.network) {
    while (!graph.is_complete()) graph.advance();
  }
  [[nodiscard]] std::optional<Lasso> violation(Choice choice) {
    return find_violation(graph, *claim.formulas, claim.formula, choice, budget);
  }
  [[nodiscard]] bool is_safety() const { return (*claim.formulas)[claim.formula].is_safety; }
  [[nodiscard]] std::string letters(const Trace& trace) const {
    std::string word;
    for (const Step& step : trace) word += model.network.shown_name(step.action)[0];
    return word;
  }

  Budget budget;
  Model model;
  Assertion claim;
  StateGraph graph;
};

TEST(FluentLtl, AgreesWithTheDefinitionOnRandomLassos) {
  std::mt19937 random(1);
  unsigned holding = 0, monitored = 0;
  for (unsigned round = 0; round < testing::trials(3000); ++round) {
    std::string prefix(random() % 4, ' '), cycle(1 + random() % 4, ' '), fsp = "P = (";
    for (char& action : prefix) fsp += fmt::format("{} -> ", action = "abcde"[random() % 5]);
    fsp = prefix.empty() ? "P = L, L = (" : fmt::format("{}L), L = (", fsp);
    for (char& action : cycle) fsp += fmt::format("{} -> ", action = "abcde"[random() % 5]);
    const Ltl formula = random_ltl(random, 4);
    SCOPED_TRACE(fsp + formula.text());
    Asserted asserted(fsp + "L).", formula.text());
    const bool expected = evaluate(formula, prefix, cycle);
    holding += expected ? 1 : 0;
    ASSERT_EQ(!asserted.violation(Choice::Free), expected);
    ASSERT_EQ(!asserted.violation(Choice::Fair), expected);
    if (!asserted.is_safety()) continue;
    ++monitored;
    const Lts monitor = monitor_of(*asserted.claim.formulas, asserted.claim.formula, asserted.budget);
    const Lts& process = *asserted.model.network.components.front().lts;
    const Lts property = watching(monitor, needs_every_step(monitor) ? process.alphabet() : Alphabet());
    const Lts alone = lts_from({}, 1, 0, no_state, subtract(property.alphabet(), process.alphabet()));
    ASSERT_EQ(!find_error({&process, &property, &alone}, asserted.budget), expected);
  }
  EXPECT_NEAR(holding, testing::trials(1500), testing::trials(500));
  EXPECT_GT(monitored, testing::trials(500));
}

TEST(FluentLtl, FairChoiceIsProbabilityOne) {
  std::mt19937 random(2);
  unsigned only_fair = 0;
  for (unsigned round = 0; round < testing::trials(2000); ++round) {
    const std::string fsp = testing::random_fsp(random, 2, round % 2 == 0);
    Ltl formula = random_ltl(random, 3);
    if (round % 3 != 0) formula = {round % 3 == 1 ? "<>" : "[]", {{round % 3 == 1 ? "[]" : "<>", {formula}}}};
    SCOPED_TRACE(fsp + formula.text());
    Asserted asserted(fsp, formula.text());
    if (asserted.is_safety()) continue;
    const Network& network = asserted.model.network;
    const bool holds = !asserted.violation(Choice::Fair);
    ASSERT_EQ(holds,
              Chain(stopping_at_error(compose(network, asserted.budget)), *network.actions).is_almost_sure(formula));
    const std::optional<Lasso> unfair = asserted.violation(Choice::Free);
    ASSERT_TRUE(holds || unfair);
    if (!unfair) continue;
    only_fair += holds ? 1 : 0;
    ASSERT_FALSE(evaluate(formula, asserted.letters(unfair->trace),
                          unfair->cycle.empty() ? "." : asserted.letters(unfair->cycle)));
  }
  EXPECT_GT(only_fair, testing::trials(100));
}

TEST(FluentLtl, WhatHoldsWithoutFairnessHoldsOnRandomRuns) {
  std::mt19937 random(3);
  unsigned runs = 0;
  for (unsigned round = 0; round < testing::trials(1000); ++round) {
    const std::string fsp = testing::random_fsp(random, 1, false);
    const Ltl formula = random_ltl(random, 3);
    Asserted asserted(fsp, formula.text());
    if (asserted.violation(Choice::Free)) continue;
    for (int walk = 0; walk < 10; ++walk, ++runs) {
      std::string word;
      std::vector<StateId> states{StateGraph::initial};
      do {
        const auto edges = asserted.graph.edges(states.back());
        const Edge edge = edges[random() % edges.size()];
        word += asserted.model.network.shown_name(edge.action);
        states.push_back(edge.target);
      } while (std::ranges::count(states, states.back()) == 1 || random() % 2 == 0);
      const std::size_t knot = std::ranges::find(states, states.back()) - states.begin();
      ASSERT_TRUE(evaluate(formula, word.substr(0, knot), word.substr(knot)))
          << fsp << formula.text() << " on " << word;
    }
  }
  EXPECT_GT(runs, testing::trials(2000));
}

TEST(FluentLtl, AMonitorShrinksOnlyWhereOtherStepsCannotMatter) {
  const std::map<std::string, bool> expected{{"[]!(F && G)", false}, {"[](b -> F)", false}, {"(!b W a)", false},
                                             {"[](a -> X b)", true}, {"[](a || b)", true},  {"!a", true}};
  for (const auto& [formula, every_step] : expected) {
    Asserted asserted("P = STOP.", formula);
    EXPECT_EQ(needs_every_step(monitor_of(*asserted.claim.formulas, asserted.claim.formula, asserted.budget)),
              every_step)
        << formula;
  }
}

TEST(FluentLtl, ARunThatEndsGoesOnIdleButBreaksNoSafetyFormula) {
  const std::map<std::string, bool> expected{{"<>b", false},   {"[]<>a", false}, {"<>[]F", true},
                                             {"<>[]!a", true}, {"[]a", true},    {"[](a -> X b)", true}};
  for (const std::string ending : {"STOP", "END", "ERROR"}) {
    for (const auto& [formula, holds] : expected) {
      EXPECT_EQ(!Asserted("P = (a -> " + ending + ").", formula).violation(Choice::Free), holds) << formula << ending;
    }
  }
}

}  // namespace
}  // namespace proviso::lts
