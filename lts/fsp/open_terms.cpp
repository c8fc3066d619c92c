#include "lts/fsp/open_terms.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lts/guarded/lowering.hpp"

namespace proviso::lts::fsp {
namespace {

using guarded::Expr;
using guarded::Op;

Expr literal(guarded::Integer value) { return Expr::constant(guarded::int32, value); }
Expr as_number(const Expr& truth) { return Expr::make(Op::IfThenElse, {truth, literal(1), literal(0)}); }
Expr as_truth(const Expr& number) { return !equal(number, literal(0)); }

const Expr* find_open(const Frame& frame, std::string_view name) {
  const auto found = std::ranges::find(frame.open, name, [](const auto& entry) { return entry.first; });
  return found == frame.open.end() ? nullptr : &found->second;
}

bool mentions_open(const LabelPart& part, const Frame& frame);

bool mentions_open(const Expression& expression, const Frame& frame) {
  const auto mentions = [&](const auto& inner) { return mentions_open(inner, frame); };
  if (expression.kind == Expression::Kind::Variable) return find_open(frame, expression.name.text) != nullptr;
  return std::ranges::any_of(expression.operands, mentions) || std::ranges::any_of(expression.set, mentions);
}

bool mentions_open(const LabelPart& part, const Frame& frame) {
  const auto mentions = [&](const auto& inner) { return mentions_open(inner, frame); };
  return std::ranges::any_of(part.bounds, mentions) ||
         std::ranges::any_of(part.members, [&](const Label& member) { return std::ranges::any_of(member, mentions); });
}

Expr applied(Operator op, const Expr& a, const Expr& b) {
  // `&` and `|` on comparisons are common, and as logic they spare the solver bit-vectors.
  const bool are_truths = guarded::boolean.range().holds(a.range()) && guarded::boolean.range().holds(b.range());
  switch (op) {
    case Operator::Or:
      return as_number(as_truth(a) || as_truth(b));
    case Operator::And:
      return as_number(as_truth(a) && as_truth(b));
    case Operator::BitOr:
      return are_truths ? applied(Operator::Or, a, b) : Expr::make(Op::BitOr, {a, b});
    case Operator::BitAnd:
      return are_truths ? applied(Operator::And, a, b) : Expr::make(Op::BitAnd, {a, b});
    case Operator::BitXor:
      return Expr::make(Op::BitXor, {a, b});
    case Operator::Equal:
      return as_number(equal(a, b));
    case Operator::NotEqual:
      return as_number(!equal(a, b));
    case Operator::Less:
      return as_number(!at_most(b, a));
    case Operator::LessEqual:
      return as_number(at_most(a, b));
    case Operator::Greater:
      return as_number(!at_most(a, b));
    case Operator::GreaterEqual:
      return as_number(at_most(b, a));
    case Operator::ShiftLeft:
      return Expr::make(Op::ShiftLeft, {a, b});
    case Operator::ShiftRight:
      return Expr::make(Op::ShiftRight, {a, b});
    case Operator::Add:
      return Expr::make(Op::Add, {a, b});
    case Operator::Subtract:
      return Expr::make(Op::Subtract, {a, b});
    case Operator::Multiply:
      return Expr::make(Op::Multiply, {a, b});
    case Operator::Divide:
      return Expr::make(Op::Divide, {a, b});
    case Operator::Remainder:
      return Expr::make(Op::Remainder, {a, b});
    case Operator::Negate:
      return Expr::make(Op::Subtract, {literal(0), a});
    case Operator::Not:
      return as_number(!as_truth(a));
    case Operator::Plus:
      break;
  }
  return a;
}

}  // namespace

Term Term::of(Value value) { return {value.label, literal(value.number)}; }

std::string Term::text() const {
  return label != nullptr ? *label : is_open() ? std::string(guarded::wildcard) : fmt::to_string(number.value());
}

Expr Term::equals(const Term& other) const {
  return label != nullptr || other.label != nullptr ? Expr::truth(label == other.label) : equal(number, other.number);
}

std::string Reading::name() const {
  std::string text;
  for (const Term& part : parts) text += (text.empty() ? "" : ".") + part.text();
  return text;
}

std::vector<guarded::Range> Reading::wildcard_ranges() const {
  std::vector<guarded::Range> ranges;
  for (const Term& part : parts) {
    if (part.is_open()) ranges.push_back(part.number.range());
  }
  return ranges;
}

Term OpenTerms::term(const Expression& expression, const Frame& frame) {
  if (!mentions_open(expression, frame)) return Term::of(evaluator_.value(expression, frame.known));
  if (expression.kind == Expression::Kind::Variable) return {nullptr, *find_open(frame, expression.name.text)};
  if (expression.kind == Expression::Kind::Operation) return {nullptr, operation(expression, frame)};
  throw NotSymbolic(expression.name.offset, "a set is counted or indexed by a variable");
}

Expr OpenTerms::number(const Expression& expression, const Frame& frame) {
  if (!mentions_open(expression, frame)) return literal(evaluator_.number(expression, frame.known));
  return term(expression, frame).number;
}

Expr OpenTerms::condition(const Expression& expression, const Frame& frame) {
  return as_truth(number(expression, frame));
}

Expr OpenTerms::operation(const Expression& expression, const Frame& frame) {
  const Operator op = expression.op;
  if (op == Operator::Equal || op == Operator::NotEqual) {
    const Term left = term(expression.operands[0], frame);
    const Expr same = left.equals(term(expression.operands[1], frame));
    return as_number(op == Operator::Equal ? same : !same);
  }
  const Expr left = number(expression.operands[0], frame);
  const Expr right = expression.operands.size() > 1 ? number(expression.operands[1], frame) : left;
  if (op == Operator::Divide || op == Operator::Remainder) {
    refuse_if_possible(equal(right, literal(0)), frame, expression.name.offset, "division by zero");
  }
  return applied(op, left, right);
}

std::optional<Frame> OpenTerms::narrowed(Frame frame, const Expr& condition) const {
  if (condition.is_true()) return frame;
  if (condition.is_false()) return std::nullopt;
  frame.context = frame.context && condition;
  const std::optional<bool> possible = satisfiable_(frame.context);
  if (possible.has_value() && !*possible) return std::nullopt;
  frame.is_sure = possible.has_value();
  return frame;
}

void OpenTerms::refuse_if_possible(const Expr& fault, const Frame& frame, std::uint32_t offset,
                                   const std::string& message) const {
  const std::optional<Frame> faulty = narrowed(frame, fault);
  if (!faulty) return;
  if (faulty->is_sure) evaluator_.fail(offset, message);
  throw NotSymbolic(offset, "the solver cannot rule out this fault: " + message);
}

Expr OpenTerms::variable(const std::string& name, const guarded::Range& range) {
  for (const guarded::Variable& known : variables_) {
    if (known.name == name && known.read.range() == range) return known.read;
  }
  variables_.push_back({name, Expr::variable(variables_.size(), guarded::int32, range), literal(range.low)});
  return variables_.back().read;
}

/// Reads the parts of one label from left to right.
struct OpenTerms::Reader {
  OpenTerms& terms;
  Ranges ranges;
  /// The variables bound inside braces are gone after them.
  bool in_braces = false;

  void read(std::span<const LabelPart> parts, const Reading& before, const Visit& visit) const {
    if (parts.empty()) return visit(before);
    const LabelPart& part = parts.front();
    const Visit go_on = [&](const Reading& next) { read(parts.subspan(1), next, visit); };
    if (part.variable) refuse_rebinding(*part.variable, before.frame);
    if (part.kind == LabelPart::Kind::Range) return read_range(part, before, go_on);
    if (part.kind == LabelPart::Kind::Index) {
      return read_index(part, terms.term(part.bounds.front(), before.frame), before, go_on);
    }
    if (part.kind == LabelPart::Kind::Set && !part.variable) {
      for (const Label& member : part.members) {
        Reader{terms, ranges, true}.read(member, before, [&](Reading next) {
          next.frame.known = before.frame.known;
          next.frame.open = before.frame.open;
          go_on(next);
        });
      }
      return;
    }
    if (mentions_open(part, before.frame)) throw NotSymbolic(part.name.offset, "this set depends on a variable");
    terms.evaluator_.expand({part}, before.frame.known, terms.bindings_,
                            [&](std::span<const Value> values, Environment inner) {
                              Reading next = before;
                              next.frame.known = inner;
                              next.parts.push_back(Term::of(values.front()));
                              go_on(next);
                            });
  }

  void refuse_rebinding(const Name& name, const Frame& frame) const {
    bool is_bound = find_open(frame, name.text) != nullptr;
    for (Environment at = frame.known; at != nullptr; at = at->outer) is_bound |= at->name == name.text;
    if (is_bound) terms.evaluator_.fail(name.offset, fmt::format("the variable '{}' is already bound here", name.text));
  }

  void read_index(const LabelPart& part, const Term& index, Reading reading, const Visit& go_on) const {
    if (index.is_open() && ranges == Ranges::Enumerated) {
      return each_value(part, index.number, index.number, reading, go_on);
    }
    reading.parts.push_back(index);
    go_on(reading);
  }

  void read_range(const LabelPart& part, Reading reading, const Visit& go_on) const {
    const Expr low = terms.number(part.bounds[0], reading.frame);
    const Expr high = terms.number(part.bounds[1], reading.frame);
    if (std::ranges::none_of(part.bounds,
                             [&](const Expression& bound) { return mentions_open(bound, reading.frame); })) {
      std::ignore = terms.evaluator_.bounds(part, reading.frame.known);
    }
    terms.refuse_if_possible(!at_most(low, high), reading.frame, part.name.offset, "this range can be empty");
    const guarded::Range hull{low.range().low, high.range().high};
    if (ranges == Ranges::Enumerated || hull.size() <= 1) return each_value(part, low, high, reading, go_on);

    const bool is_named = part.variable && !in_braces;
    const Expr value =
        terms.variable(is_named ? std::string(part.variable->text) : fmt::format("_{}", part.name.offset), hull);
    const Expr within = at_most(low, value) && at_most(value, high);
    if (part.variable) reading.frame.open.emplace_back(part.variable->text, value);
    reading.frame.context = reading.frame.context && within;
    reading.condition = reading.condition && within;
    reading.inputs.emplace_back(value.id(), reading.parts.size());
    reading.parts.push_back({nullptr, value});
    go_on(reading);
  }

  void each_value(const LabelPart& part, const Expr& low, const Expr& high, const Reading& before,
                  const Visit& go_on) const {
    if (static_cast<double>(high.range().high - low.range().low) > guarded::max_label_values) {
      throw NotSymbolic(part.name.offset, "this action must be enumerated, and has too many values");
    }
    for (guarded::Integer value = low.range().low; value <= high.range().high; ++value) {
      const Expr within = low.identity() == high.identity()
                              ? equal(low, literal(value))
                              : at_most(low, literal(value)) && at_most(literal(value), high);
      std::optional<Frame> frame = terms.narrowed(before.frame, within);
      if (!frame) continue;
      const Value chosen{static_cast<std::int32_t>(value)};
      if (part.variable)
        frame->known = &terms.bindings_.emplace_back(Binding{part.variable->text, chosen, frame->known});
      Reading next{*std::move(frame), before.parts, before.inputs, before.condition && within};
      next.parts.push_back(Term::of(chosen));
      go_on(next);
    }
  }
};

void OpenTerms::read(const Label& label, const Frame& frame, Ranges ranges, const Visit& visit) {
  Reader{*this, ranges}.read(label, {frame}, visit);
}

}  // namespace proviso::lts::fsp
