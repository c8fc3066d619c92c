#include "lts/fsp/evaluator.hpp"

#include <algorithm>
#include <charconv>

#include <boost/algorithm/string/replace.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <fmt/format.h>

#include "lts/fsp/lexer.hpp"
#include "lts/fsp/limits.hpp"

namespace proviso::lts::fsp {
namespace {

/// In 64 bits nothing here overflows, and the conversion back wraps as Java's int does.
std::int64_t apply(Operator op, std::int64_t a, std::int64_t b) {
  switch (op) {
    case Operator::Or:
      return a != 0 || b != 0 ? 1 : 0;
    case Operator::And:
      return a != 0 && b != 0 ? 1 : 0;
    case Operator::BitOr:
      return a | b;
    case Operator::BitXor:
      return a ^ b;
    case Operator::BitAnd:
      return a & b;
    case Operator::Equal:
      return a == b ? 1 : 0;
    case Operator::NotEqual:
      return a != b ? 1 : 0;
    case Operator::Less:
      return a < b ? 1 : 0;
    case Operator::LessEqual:
      return a <= b ? 1 : 0;
    case Operator::Greater:
      return a > b ? 1 : 0;
    case Operator::GreaterEqual:
      return a >= b ? 1 : 0;
    case Operator::ShiftLeft:
      return a << (b & 31);
    case Operator::ShiftRight:
      return a >> (b & 31);
    case Operator::Add:
      return a + b;
    case Operator::Subtract:
      return a - b;
    case Operator::Multiply:
      return a * b;
    case Operator::Divide:
      return a / b;
    case Operator::Remainder:
      return a % b;
    case Operator::Plus:
      return a;
    case Operator::Negate:
      return -a;
    case Operator::Not:
      return a == 0 ? 1 : 0;
  }
  return 0;
}

const Binding* find_binding(Environment environment, std::string_view name) {
  while (environment != nullptr && environment->name != name) environment = environment->outer;
  return environment;
}

/// An enumeration that gets this far is counted to its end, so that one which is too long is refused at once.
constexpr std::size_t long_enumeration = 1 << 16;

bool is_single(const LabelPart& part) {
  return part.kind == LabelPart::Kind::Word || part.kind == LabelPart::Kind::Index;
}

using ValueSet = boost::unordered_flat_set<std::pair<std::int32_t, const std::string*>>;

}  // namespace

struct Evaluator::Expansion {
  const Label& label;
  Environment outer;
  Bindings& bindings;
  const Visit& visit;
  std::vector<Value> chosen;
  std::size_t visits = 0;
};

void Evaluator::define(std::span<const ValueDefinition> definitions, const Overrides& overrides) {
  for (const ValueDefinition& definition : definitions) {
    const std::string_view name = definition.name.text;
    if (definition.set) {
      globals_->sets[name] = members(definition.set->front(), nullptr);
    } else if (const auto given = overrides.find(name); given == overrides.end()) {
      const Value defined = value(definition.value, nullptr);
      globals_->constants[name] = defined;
    } else {
      const std::string_view text = given->second;
      globals_->constants[name] = from_text(text.starts_with('\'') ? text.substr(1) : text);
      const std::string* label = globals_->constants[name].label;
      if (label != nullptr && (!is_plain_word(*label) ||
                               (!text.starts_with('\'') && definition.value.kind != Expression::Kind::LabelLiteral))) {
        throw InputError(fmt::format("-D {}={}: the value must be a decimal 32-bit integer, or a 'label", name, text));
      }
    }
  }
}

void Evaluator::fail(std::uint32_t offset, std::string message) const {
  throw InputError(source_, offset, std::move(message));
}

Value Evaluator::from_text(std::string_view text) {
  Value result;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), result.number);
  if (error == std::errc() && end == text.data() + text.size() && result.text() == text) return result;
  auto known = globals_->labels.find(text);
  if (known == globals_->labels.end()) known = globals_->labels.emplace(text).first;
  return {0, &*known};
}

Value Evaluator::word(const Name& name) {
  if (!name.text.starts_with('"')) return from_text(name.text);
  return from_text(boost::replace_all_copy(std::string(name.text.substr(1, name.text.size() - 2)), "\"\"", "\""));
}

Value Evaluator::look_up(const Expression& expression, Environment environment) const {
  const std::string_view name = expression.name.text;
  if (const Binding* binding = find_binding(environment, name)) return binding->value;
  if (const auto constant = globals_->constants.find(name); constant != globals_->constants.end())
    return constant->second;
  std::vector<std::string> known;
  for (; environment != nullptr; environment = environment->outer) known.emplace_back(environment->name);
  for (const auto& constant : globals_->constants) known.emplace_back(constant.first);
  const bool is_variable = expression.kind == Expression::Kind::Variable;
  fail(expression.name.offset,
       fmt::format("no {} '{}' is defined here{}", is_variable ? "variable" : "constant or parameter", name,
                   did_you_mean(name, known)));
}

Value Evaluator::operation(const Expression& expression, Environment environment) {
  const Operator op = expression.op;
  if (op == Operator::Equal || op == Operator::NotEqual) {
    const Value left = value(expression.operands[0], environment);
    return {(left == value(expression.operands[1], environment)) == (op == Operator::Equal) ? 1 : 0};
  }
  const std::int32_t left = number(expression.operands[0], environment);
  const std::int32_t right = expression.operands.size() > 1 ? number(expression.operands[1], environment) : 0;
  if (right == 0 && (op == Operator::Divide || op == Operator::Remainder)) {
    fail(expression.name.offset, "division by zero");
  }
  return {static_cast<std::int32_t>(apply(op, left, right))};
}

Value Evaluator::value(const Expression& expression, Environment environment) {
  using Kind = Expression::Kind;
  switch (expression.kind) {
    case Kind::Number:
      return {expression.number};
    case Kind::LabelLiteral:
      return word(expression.name);
    case Kind::Variable:
    case Kind::Constant:
      return look_up(expression, environment);
    case Kind::Operation:
      return operation(expression, environment);
    case Kind::Count:
    case Kind::Element:
      break;
  }
  const LabelPart& part = expression.set.front();
  const bool is_named = part.kind == LabelPart::Kind::NamedSet;
  const std::vector<Value> written = is_named ? std::vector<Value>() : members(part, environment);
  const std::vector<Value>& set = is_named ? globals_->sets.at(part.name.text) : written;
  if (expression.kind == Kind::Count) return {static_cast<std::int32_t>(set.size())};
  const std::int32_t index = number(expression.operands.front(), environment);
  if (set.empty() || index < 0) fail(expression.name.offset, fmt::format("this set has no element {}", index));
  return set[std::min<std::size_t>(index, set.size() - 1)];  // Past the end, LTSA gives the last one.
}

std::int32_t Evaluator::number(const Expression& expression, Environment environment) {
  const Value result = value(expression, environment);
  if (result.label != nullptr) {
    fail(expression.name.offset, fmt::format("a number is needed here, but this is the label '{}'", *result.label));
  }
  return result.number;
}

std::pair<std::int32_t, std::int32_t> Evaluator::bounds(const LabelPart& range, Environment environment) {
  const std::int32_t low = number(range.bounds[0], environment);
  const std::int32_t high = number(range.bounds[1], environment);
  if (low > high) fail(range.name.offset, fmt::format("the range {}..{} is empty", low, high));
  return {low, high};
}

std::vector<Value> Evaluator::members(const LabelPart& set, Environment environment) {
  if (set.kind == LabelPart::Kind::NamedSet) return globals_->sets.at(set.name.text);
  std::vector<Value> result;
  ValueSet seen;
  Bindings bindings;
  std::size_t visits = 0;
  const auto collect = [&](const Label& label) {
    expand(label, environment, bindings, [&](std::span<const Value> values, Environment) {
      if (++visits == long_enumeration) refuse_if_too_many({&set, 1}, environment);
      const Value member = values.size() == 1 ? values.front() : from_text(join(values));
      if (seen.emplace(member.number, member.label).second) result.push_back(member);
    });
  };
  if (set.kind == LabelPart::Kind::Difference) {
    collect(set.members[1]);
    result.clear();
    collect(set.members[0]);
  } else {
    for (const Label& member : set.members) collect(member);
  }
  return result;
}

double Evaluator::choices(const LabelPart& part, Environment environment) {
  if (is_single(part)) return 1;
  if (part.kind == LabelPart::Kind::NamedSet) return static_cast<double>(globals_->sets.at(part.name.text).size());
  if (part.kind == LabelPart::Kind::Difference) return static_cast<double>(members(part, environment).size());
  if (part.kind == LabelPart::Kind::Range) {
    const auto [low, high] = bounds(part, environment);
    return static_cast<double>(high) - low + 1;
  }
  double sum = 0;
  for (const Label& member : part.members) sum += choices(member, environment);
  return sum;
}

double Evaluator::choices(std::span<const LabelPart> parts, Environment environment) {
  if (parts.empty()) return 1;
  budget_.charge(1);
  const LabelPart& part = parts.front();
  const std::span<const LabelPart> rest = parts.subspan(1);
  const double own = choices(part, environment);
  if (own == 0 || own > max_enumerated || std::ranges::all_of(rest, is_single)) return own;
  if (!part.variable) return own * choices(rest, environment);
  double sum = 0;
  const auto add = [&](Value choice) {
    const Binding inner{part.variable->text, choice, environment};
    if (sum <= max_enumerated) sum += choices(rest, &inner);
  };
  if (part.kind == LabelPart::Kind::Range) {
    const auto [low, high] = bounds(part, environment);
    for (std::int64_t choice = low; choice <= high; ++choice) add({static_cast<std::int32_t>(choice)});
  } else {
    std::ranges::for_each(members(part, environment), add);
  }
  return sum;
}

void Evaluator::refuse_if_too_many(std::span<const LabelPart> parts, Environment environment) {
  if (choices(parts, environment) <= max_enumerated) return;
  fail(parts.front().name.offset,
       fmt::format("this has more than the {} values that can be enumerated", max_enumerated));
}

void Evaluator::expand_from(std::span<const LabelPart> parts, Environment environment, Expansion& expansion) {
  std::vector<Value>& chosen = expansion.chosen;
  if (parts.empty()) {
    budget_.charge(8);
    if (++expansion.visits == long_enumeration) refuse_if_too_many(expansion.label, expansion.outer);
    return expansion.visit(chosen, environment);
  }
  const LabelPart& part = parts.front();
  if (part.variable && find_binding(environment, part.variable->text) != nullptr) {
    fail(part.variable->offset, fmt::format("the variable '{}' is already bound here", part.variable->text));
  }
  const auto choose = [&](Value choice) {
    chosen.push_back(choice);
    const Environment inner = part.variable
                                  ? &expansion.bindings.emplace_back(Binding{part.variable->text, choice, environment})
                                  : environment;
    expand_from(parts.subspan(1), inner, expansion);
    chosen.pop_back();
  };
  if (part.kind == LabelPart::Kind::Word) return choose(word(part.name));
  if (part.kind == LabelPart::Kind::Index) return choose(value(part.bounds.front(), environment));
  if (part.kind != LabelPart::Kind::Range) {
    for (const Value member : members(part, environment)) choose(member);
    return;
  }
  const auto [low, high] = bounds(part, environment);
  if (std::int64_t{high} - low >= static_cast<std::int64_t>(max_enumerated)) {
    fail(part.name.offset,
         fmt::format("the range {}..{} has more than the {} values that can be enumerated", low, high, max_enumerated));
  }
  for (std::int64_t choice = low; choice <= high; ++choice) choose({static_cast<std::int32_t>(choice)});
}

void Evaluator::expand(const Label& label, Environment environment, Bindings& bindings, const Visit& visit) {
  Expansion expansion{label, environment, bindings, visit};
  expansion.chosen.reserve(label.size());
  expand_from(label, environment, expansion);
}

std::vector<std::string> Evaluator::texts(const Label& label, Environment environment) {
  std::vector<std::string> result;
  boost::unordered_flat_set<std::string> seen;
  Bindings bindings;
  expand(label, environment, bindings, [&](std::span<const Value> values, Environment) {
    if (const auto [text, is_new] = seen.insert(join(values)); is_new) result.push_back(*text);
  });
  return result;
}

Environment Evaluator::bind(std::span<const Parameter> parameters, std::span<const Value> arguments,
                            Bindings& bindings) {
  Environment environment = nullptr;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Value bound = arguments.empty() ? value(parameters[i].value, nullptr) : arguments[i];
    environment = &bindings.emplace_back(Binding{parameters[i].name.text, bound, environment});
  }
  return environment;
}

std::string Evaluator::join(std::span<const Value> values, std::string_view separator) {
  std::string text;
  for (const Value& value : values) {
    if (&value != values.data()) text += separator;
    text += value.text();
  }
  return text;
}

}  // namespace proviso::lts::fsp
