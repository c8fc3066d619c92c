#include <algorithm>

#include <gtest/gtest.h>

#include "lts/guarded/expression_text.hpp"
#include "lts/reduce/bisimulation.hpp"
#include "lts/search/compose.hpp"
#include "tests/support/data_models.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive.hpp"

namespace proviso::lts::guarded {
namespace {

using proviso::testing::for_each_valuation;
using proviso::testing::guarded_network_of;
using proviso::testing::network_of;
using proviso::testing::satisfiable_by_trial;

const Satisfiable anything_may_hold = [](const Expr&) { return true; };

std::vector<Variable> two_bytes() {
  return {{"s", Expr::variable(0, {8, true}, {-128, -123})}, {"u", Expr::variable(1, {8}, {0, 5})}};
}

TEST(Expr, WrapsAndDividesAsMachinesDo) {
  const auto value = [](const std::string& text) { return to_text(from_text(text, {}), {}); };
  EXPECT_EQ(value("(+ 2147483647 1)"), "-2147483648");
  EXPECT_EQ(value("(/ -2147483648 -1)"), "-2147483648");
  EXPECT_EQ(value("(/ -7 2)"), "-3");
  EXPECT_EQ(value("(% -7 2)"), "-1");
  EXPECT_EQ(value("(<< 1 33)"), "2");
  EXPECT_EQ(value("(>> -8 1)"), "-4");
  EXPECT_EQ(value("(* 18446744073709551615:u64 18446744073709551615:u64)"), "1:u64");
  EXPECT_EQ(value("(u8 -1)"), "255:u8");
  EXPECT_EQ(value("(select (store (store (i32[u8] 7) 1:u8 8) 2:u8 9) 1:u8)"), "8");
  EXPECT_EQ(value("(select (store (i32[u8] 7) 1:u8 8) 0:u8)"), "7");
}

TEST(Expr, RangeHoldsEveryValueAndTextReadsBack) {
  const std::vector<Variable> variables = two_bytes();
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const Type type{static_cast<std::uint8_t>(8 << (round % 4)), round % 3 != 0};
    const Expr expression = proviso::testing::random_expression(random, type, variables, 1 + round % 2, true);
    const std::string text = to_text(expression, variables);
    ASSERT_EQ(to_text(from_text(text, variables), variables), text);
    for_each_valuation(std::vector{variables[0].read, variables[1].read}, [&](const std::vector<Integer>& values) {
      const std::vector constants{Expr::constant({8, true}, values[0]), Expr::constant({8}, values[1])};
      ASSERT_TRUE(expression.range().holds(evaluate(expression, constants).range())) << text;
    });
  }
}

TEST(Expr, RefusesBadText) {
  for (const std::string text : {"", "(", "(+ 1", "(+ 1 2:u8)", "(not 1)", "(+)", "1 2", "s@1", "s@9", "(i65 1)",
                                 "1:i8[u", "()", "(ite true 1)", "(select 1 1)"}) {
    EXPECT_THROW(std::ignore = from_text(text, two_bytes()), std::invalid_argument) << text;
  }
  EXPECT_THROW(std::ignore = from_text(std::string(100'000, '('), {}), std::invalid_argument);
}

/// The LTS of a guarded component, by trying every input in every state.
Lts unfolded(const Automaton& automaton, Actions& actions) {
  std::vector<Machine> states{Machine(automaton)};
  std::map<std::vector<Integer>, StateId> numbers;
  std::vector<ActionId> alphabet = automaton.alphabet;
  Lts::Rows rows;
  for (std::size_t next = 0; next < states.size(); ++next) {
    const std::vector<Command>& commands = automaton.locations[states[next].location()].commands;
    std::set<ActionId> taken;
    for (std::uint32_t number = 0; number < commands.size(); ++number) {
      std::vector<Expr> inputs;
      for (const VariableId input : commands[number].inputs) inputs.push_back(automaton.variables[input].read);
      for_each_valuation(inputs, [&](const std::vector<Integer>& values) {
        Machine machine = states[next];
        if (machine.take({number, values}) == nullptr) return;
        const ActionId action = *taken.insert(commands[number].action).first;
        alphabet.push_back(action == tau ? tau
                                         : actions.intern(fill_wildcards(actions.label(action), machine.indices())));
        if (machine.location() == error_state) return rows.add(alphabet.back(), error_state);
        std::vector<Integer> key{machine.location()};
        for (const VariableId id : automaton.locations[machine.location()].shown)
          key.push_back(machine.values()[id].value());
        const auto [entry, is_new] = numbers.emplace(key, states.size());
        if (is_new) states.push_back(machine);
        rows.add(alphabet.back(), entry->second);
      });
    }
    for (const Command& command : commands)
      EXPECT_EQ(states[next].offers(command.action), taken.contains(command.action));
    rows.close_state();
  }
  return rows.finish(make_alphabet(alphabet));
}

/// Whether two LTSs over different tables of actions are weakly bisimilar, END aside.
bool behave_alike(const Lts& a, const Actions& a_actions, const Lts& b, const Actions& b_actions) {
  Actions actions;
  const ActionId left = actions.intern("left"), right = actions.intern("right");
  std::vector<Transition> both{{0, left, 1}, {0, right, 1 + a.state_count()}};
  const auto add = [&](const Lts& lts, const Actions& names, StateId first) {
    for (StateId state = 0; state < lts.state_count(); ++state) {
      for (const Edge& edge : lts.edges(state)) {
        both.push_back({first + state, actions.intern(names.label(edge.action)),
                        edge.target == error_state ? error_state : first + edge.target});
      }
    }
  };
  add(a, a_actions, 1);
  add(b, b_actions, 1 + a.state_count());
  Alphabet alphabet(actions.size() - 1);
  std::ranges::iota(alphabet, 1);
  Budget budget;
  const Lts joined = minimise(lts_from(both, 1 + a.state_count() + b.state_count(), 0, no_state, alphabet), budget);
  return std::ranges::equal(joined.edges(0, left), joined.edges(0, right), {}, &Edge::target, &Edge::target);
}

TEST(Lowering, KeepsTheBehaviourOfRandomProcesses) {
  std::size_t guarded_components = 0;
  for (std::uint32_t seed = 0; seed < proviso::testing::trials(200); ++seed) {
    const std::string fsp = proviso::testing::random_data_model(seed);
    const Network enumerated = network_of(fsp);
    const Network lowered = guarded_network_of(fsp, satisfiable_by_trial);
    ASSERT_EQ(enumerated.components.size(), lowered.components.size()) << fsp;
    for (std::size_t i = 0; i < lowered.components.size(); ++i) {
      const Component& component = lowered.components[i];
      if (!component.guarded) continue;
      ++guarded_components;
      ASSERT_TRUE(behave_alike(unfolded(*component.guarded, *lowered.actions), *lowered.actions,
                               *enumerated.components[i].lts, *enumerated.actions))
          << component.name << " of\n"
          << fsp;
    }
  }
  EXPECT_GT(guarded_components, proviso::testing::trials(600));
}

std::vector<std::string> alphabet_of(const Network& network, ComponentId component = 0) {
  std::vector<std::string> names;
  for (const ActionId action : network.components[component].lts->alphabet())
    names.push_back(network.actions->name(action));
  std::ranges::sort(names);
  return names;
}

std::string refusal_of(const std::string& fsp, const Satisfiable& satisfiable, double threshold) {
  try {
    std::ignore = guarded_network_of(fsp, satisfiable, threshold);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Lowering, AlphabetHasWhatSomeIndexAllows) {
  const Network network = guarded_network_of(
      "P = A[0], A[i:0..9] = (when (i * i == 2) never -> P | when (i == 7) rare -> P), UNUSED[i:0..3] = (far -> P).",
      satisfiable_by_trial);
  EXPECT_EQ(alphabet_of(network), (std::vector<std::string>{"far", "rare"}));
}

TEST(Lowering, StopsIfTheAlphabetIsInDoubt) {
  const Satisfiable unsure = [](const Expr&) { return std::nullopt; };
  const std::string process = "P = A[0], A[i:0..9] = (when (i * i == 2) odd -> P | step -> P)";
  EXPECT_THROW(std::ignore = guarded_network_of(process + ".", unsure), Stopped);
  EXPECT_EQ(alphabet_of(guarded_network_of(process + " + {odd}.", unsure)), (std::vector<std::string>{"odd", "step"}));
}

TEST(Lowering, DecidesByTheSizeOfRanges) {
  const auto is_guarded = [](const std::string& high) {
    const std::string fsp = "P = A[0], A[i:0.." + high + "] = (put[j:0..i] -> A[j]).";
    return guarded_network_of(fsp, anything_may_hold, Lowering().threshold).has_guarded();
  };
  EXPECT_FALSE(is_guarded("100"));
  EXPECT_TRUE(is_guarded("10000"));
  EXPECT_TRUE(is_guarded("2147483647"));
}

TEST(Lowering, EnumeratesOnlyTheSharedActions) {
  const Network network = guarded_network_of(
      "P = A[0], A[i:0..1000000000] = (put[x:0..2] -> A[x] | load[y:0..1000000000] -> A[y]).\n"
      "Q = (put[1] -> Q).\n||C = (P || Q).",
      anything_may_hold, 100);
  EXPECT_EQ(alphabet_of(network), (std::vector<std::string>{"load.*", "put.0", "put.1", "put.2"}));
}

TEST(Lowering, SaysWhatCannotStaySymbolic) {
  const std::string large = "P = (load[y:0..1000000000] -> done -> P)";
  const auto expect = [](const std::string& fsp, const std::string& message) {
    const std::string refusal = refusal_of(fsp, anything_may_hold, 100);
    EXPECT_NE(refusal.find(message), std::string::npos) << refusal;
  };
  expect(large + ".\nQ = (load[3] -> Q).\n||C = (P || Q).", "1:6: error: the action load.* of P is shared with Q");
  expect(large + ".\n||C = (P || P) \\ {load}.", "is shared with P");
  expect(large + " / {first/load[0]}.", "is relabelled value by value");
  expect(large + " @ {load[0..5]}.", "is hidden only in part");
  expect(large + ".\n||C = P << {done}.", "must be enumerated to apply a priority");
  expect(large + ".\nminimal ||C = P.", "must be enumerated to be composed");
  expect("minimal " + large + ".", "cannot stay symbolic: it is `minimal`");
  expect(large + " \\ {load[0..1000000000]}.", "accepted");
}

TEST(Lowering, FallsBackToEnumerationWhereItMust) {
  for (const std::string use : {"||C = P << {done}.", "minimal ||C = P.", "S = P;END.\n||C = S."}) {
    EXPECT_FALSE(guarded_network_of("P = (load[y:0..9] -> done -> END).\n" + use, satisfiable_by_trial).has_guarded());
  }
}

TEST(Lowering, ReportsTheFaultsThatEnumerationWould) {
  const auto refusal = [](const std::string& body) {
    return refusal_of("P = A[1], A[i:0..9] = " + body + ".", satisfiable_by_trial, 0);
  };
  EXPECT_NE(refusal("(a -> A[9 / i])").find("division by zero"), std::string::npos);
  EXPECT_EQ(refusal("(when (i > 0) a -> A[9 / i])"), "accepted");
  EXPECT_NE(refusal("(a[1..i] -> P)").find("can be empty"), std::string::npos);
  EXPECT_NE(refusal("(a[i:0..1] -> P)").find("already bound"), std::string::npos);
  EXPECT_NE(refusal("(a -> P), A[9..12] = STOP").find("defined twice"), std::string::npos);
}

}  // namespace
}  // namespace proviso::lts::guarded
