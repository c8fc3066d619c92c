#include "solver/script/interpreter.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace proviso::solver {

struct Interpreter::Verb {
  std::string_view name;
  Response (Interpreter::*carry_out)(const Call&);
  std::size_t fewest_arguments;
  std::size_t most_arguments;
};

std::span<const Interpreter::Verb> Interpreter::verbs() {
  static constexpr auto table = std::to_array<Verb>({
      {"assert", &Interpreter::assert_term, 1, 1},
      {"declare-fun", &Interpreter::declare, 3, 3},
      {"declare-const", &Interpreter::declare, 2, 2},
      {"declare-sort", &Interpreter::declare, 1, 2},
      {"declare-datatype", &Interpreter::declare, 2, 2},
      {"declare-datatypes", &Interpreter::declare, 2, 2},
      {"define-fun", &Interpreter::declare, 4, 4},
      {"define-const", &Interpreter::declare, 3, 3},
      {"define-sort", &Interpreter::declare, 3, 3},
      {"define-fun-rec", &Interpreter::declare, 4, 4},
      {"define-funs-rec", &Interpreter::declare, 2, 2},
      {"set-logic", &Interpreter::set_logic, 1, 1},
      {"set-option", &Interpreter::set_option, 1, 2},
      {"set-info", &Interpreter::ignore, 1, 2},
      {"push", &Interpreter::push, 0, 1},
      {"pop", &Interpreter::pop, 0, 1},
      {"reset", &Interpreter::reset, 0, 0},
      {"reset-assertions", &Interpreter::reset_assertions, 0, 0},
      {"check-sat", &Interpreter::check_sat, 0, SIZE_MAX},
      {"check-sat-assuming", &Interpreter::check_sat_assuming, 1, 1},
      {"get-model", &Interpreter::get_model, 0, 0},
      {"get-value", &Interpreter::get_value, 1, 1},
      {"get-assertions", &Interpreter::get_assertions, 0, 0},
      {"get-info", &Interpreter::get_info, 1, 1},
      {"echo", &Interpreter::echo, 1, 1},
      {"exit", &Interpreter::leave, 0, 0},
      {"get-assignment", &Interpreter::unsupported, 0, 0},
      {"get-option", &Interpreter::unsupported, 1, 1},
      {"get-proof", &Interpreter::unsupported, 0, 0},
      {"get-unsat-assumptions", &Interpreter::unsupported, 0, 0},
      {"get-unsat-core", &Interpreter::unsupported, 0, 0},
  });
  return table;
}

Interpreter::Interpreter(z3::context& context, const lts::Source& source, Decider decide, Responder respond)
    : context_(context), reader_(source), decide_(std::move(decide)), respond_(std::move(respond)) {
  stack_.emplace(context_, reader_);
}

void Interpreter::run() {
  while (!has_left_) {
    const std::optional<Form> command = reader_.next();
    if (!command) break;
    execute(*command);
  }
  stack_->parse_pending();
}

void Interpreter::execute(Form command) {
  const std::vector<Form> words = reader_.elements(command);
  if (words.empty()) reader_.fail(command, "expected a command");
  const Form name = words.front();
  const auto verb = std::ranges::find(verbs(), name, &Verb::name);
  if (verb == verbs().end()) {
    if (name.starts_with('(')) reader_.fail(name, "expected the name of a command");
    std::vector<std::string> names;
    for (const Verb& known : verbs()) names.emplace_back(known.name);
    reader_.fail(name, fmt::format("there is no command '{}'{}", name, lts::did_you_mean(name, names)));
  }
  const Call call{command, std::span(words).subspan(1)};
  if (call.arguments.size() < verb->fewest_arguments) {
    reader_.fail(command.substr(command.size() - 1), fmt::format("too few arguments for '{}'", name));
  }
  if (call.arguments.size() > verb->most_arguments) {
    reader_.fail(call.arguments[verb->most_arguments], fmt::format("too many arguments for '{}'", name));
  }
  const Response response = (this->*verb->carry_out)(call);
  if (!response && !print_success_) return;
  stack_->parse_pending();  // No response may follow a mistake.
  respond_(response.value_or("success") + "\n");
}

Interpreter::Response Interpreter::declare(const Call& call) {
  stack_->declare(call.whole);
  return {};
}

Interpreter::Response Interpreter::assert_term(const Call& call) {
  last_.model.reset();
  stack_->assert_that(call.whole);
  return {};
}

Interpreter::Response Interpreter::set_logic(const Call& call) {
  logic_ = call.whole;
  return declare(call);
}

Interpreter::Response Interpreter::set_option(const Call& call) {
  const Form option = call.arguments.front();
  const bool is_on = call.arguments.back() == "true";
  if (option == ":print-success") print_success_ = is_on;
  if (option == ":global-declarations" && is_on) return unsupported(call);
  if (option == ":regular-output-channel") return unsupported(call);
  return {};
}

std::uint64_t Interpreter::levels(const Call& call) const {
  if (call.arguments.empty()) return 1;
  const Form digits = call.arguments.front();
  std::uint32_t count = 0;
  const auto [rest, error] = std::from_chars(digits.begin(), digits.end(), count);
  if (error != std::errc() || rest != digits.end()) reader_.fail(digits, "expected a number of levels");
  return count;
}

Interpreter::Response Interpreter::push(const Call& call) {
  last_.model.reset();
  stack_->push(levels(call));
  return {};
}

Interpreter::Response Interpreter::pop(const Call& call) {
  last_.model.reset();
  if (!stack_->pop(levels(call))) reader_.fail(call.whole, "this pops more levels than were pushed");
  return {};
}

Interpreter::Response Interpreter::reset(const Call& call) {
  logic_.reset();
  print_success_ = false;
  return reset_assertions(call);
}

Interpreter::Response Interpreter::reset_assertions(const Call& /*call*/) {
  last_ = {};
  stack_->parse_pending();
  stack_.emplace(context_, reader_);
  if (logic_) stack_->declare(*logic_);
  return {};
}

Interpreter::Response Interpreter::check_sat(const Call& call) {
  z3::expr_vector assertions = stack_->assertions();
  const z3::expr_vector assumptions = stack_->terms(call.arguments);
  for (int i = 0; i < static_cast<int>(assumptions.size()); ++i) {
    if (!assumptions[i].is_bool()) reader_.fail(call.arguments[i], "an assumption must be Boolean");
    assertions.push_back(assumptions[i]);
  }
  last_ = decide_(assertions);
  return std::string(name_of(last_.answer));
}

Interpreter::Response Interpreter::check_sat_assuming(const Call& call) {
  const std::vector<Form> assumptions = reader_.elements(call.arguments.front());
  return check_sat({call.whole, assumptions});
}

/// Scripts often ask for a model whatever the answer was, so this is a response and no mistake.
Interpreter::Response Interpreter::without_model(const Call& call) {
  const lts::Diagnostic place = reader_.diagnostic(call.whole, {});
  return fmt::format("(error \"line {} column {}: model is not available\")", place.line, place.column);
}

Interpreter::Response Interpreter::get_model(const Call& call) {
  if (!last_.model) return without_model(call);
  for (const z3::expr& constant : stack_->constants()) last_.model->eval(constant, true);  // Gives each a value.
  const std::string definitions = boost::trim_right_copy(std::string(Z3_model_to_string(context_, *last_.model)));
  return definitions.empty() ? "(\n)" : fmt::format("(\n  {}\n)", boost::replace_all_copy(definitions, "\n", "\n  "));
}

Interpreter::Response Interpreter::get_value(const Call& call) {
  const std::vector<Form> forms = reader_.elements(call.arguments.front());
  if (forms.empty()) reader_.fail(call.arguments.front(), "expected at least one term");
  const z3::expr_vector terms = stack_->terms(forms);
  if (!last_.model) return without_model(call);
  std::vector<std::string> pairs;
  for (const z3::expr& term : terms) {
    pairs.push_back(fmt::format("({} {})", forms[pairs.size()], last_.model->eval(term, true).to_string()));
  }
  return fmt::format("({})", fmt::join(pairs, "\n "));
}

Interpreter::Response Interpreter::get_assertions(const Call& /*call*/) {
  std::vector<std::string> texts;
  for (const z3::expr& assertion : stack_->assertions()) texts.push_back(assertion.to_string());
  return fmt::format("({})", fmt::join(texts, "\n "));
}

Interpreter::Response Interpreter::get_info(const Call& call) {
  const Form key = call.arguments.front();
  if (key == ":name") return "(:name \"Proviso\")";
  if (key == ":version") return fmt::format("(:version \"Z3 {}\")", Z3_get_full_version());
  if (key == ":error-behavior") return "(:error-behavior immediate-exit)";
  if (key != ":reason-unknown") return unsupported(call);
  return fmt::format("(:reason-unknown \"{}\")", boost::replace_all_copy(last_.reason, "\"", "\"\""));
}

Interpreter::Response Interpreter::echo(const Call& call) {
  const Form literal = call.arguments.front();
  if (!literal.starts_with('"')) reader_.fail(literal, "expected a string");
  return boost::replace_all_copy(std::string(literal.substr(1, literal.size() - 2)), "\"\"", "\"");
}

Interpreter::Response Interpreter::leave(const Call& /*call*/) {
  has_left_ = true;
  return {};
}

Interpreter::Response Interpreter::ignore(const Call& /*call*/) { return {}; }

Interpreter::Response Interpreter::unsupported(const Call& /*call*/) { return "unsupported"; }

}  // namespace proviso::solver
