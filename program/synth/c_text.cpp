#include "program/synth/c_text.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "program/synth/c_operators.hpp"

namespace proviso::program::synth {
namespace {

using lts::guarded::int32;
using lts::guarded::int64;

/// Writes the statements of one file. Ranges tell which casts are needed, and the conditions of `if` narrow them.
class Writer {
 public:
  Writer(std::string prefix, const Signature& signature, std::span<const std::string> parameters)
      : prefix_(std::move(prefix)), signature_(signature), parameters_(parameters) {}

  void define(const Definition& function) {
    std::vector<std::string> declared;
    declared.reserve(parameters_.size());
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      declared.push_back(fmt::format("{} {}", type_name(signature_.parameters[i]), parameters_[i]));
    }
    if (declared.empty()) declared.emplace_back("void");
    text_ += fmt::format("\n{} {}({}) {{\n", type_name(signature_.result), function.name, fmt::join(declared, ", "));
    known_.clear();
    locals_ = 0;
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      const Type type = stored(signature_.parameters[i]);
      Code code{{parameters_[i]}, type.range(), type.width < 16 ? plain_int : type, false, true};
      if (!int64.range().holds(code.range)) code = converted(code, int64);
      known_.emplace_back(Term::variable(i), code);
      if (!mentions(function.body, known_.back().first)) line(fmt::format("(void){};", parameters_[i]));
    }
    write_return(function.body);
    text_ += "}\n";
  }

  [[nodiscard]] std::string finish() const {
    std::string text = "#include <stdint.h>\n";
    for (const auto& [name, definition] : helpers_) text += definition;
    return text + text_;
  }

 private:
  static bool mentions(const Term& term, const Term& part) {
    return term == part ||
           std::ranges::any_of(term.operands(), [&](const Term& inner) { return mentions(inner, part); });
  }

  /// A long one is broken after operators outside parentheses.
  void line(const std::string& text) {
    constexpr std::size_t width = 100;
    std::size_t start = 0, cut = 0;
    const auto emit = [&](std::size_t end) {
      text_ += fmt::format("{:{}}{}\n", "", 2 * depth_ + (start == 0 ? 0 : 4), text.substr(start, end - start));
      start = end + 1;
    };
    for (int at = 1, nesting = 0; at < std::ssize(text); ++at) {
      nesting += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
      if (at - start > width && cut > start) emit(cut);
      if (text[at] == ' ' && nesting == 0 && std::string_view("|^+-&:").contains(text[at - 1])) cut = at;
    }
    emit(text.size());
  }

  void write_return(const Term& term) {
    if ((term.op() == Op::Min || term.op() == Op::Max) && term[1].is_constant()) return write_limited(term);
    if (term.op() != Op::If) return line(return_of(expression(term)));
    const std::string test = condition(term[0]);
    const auto outside = known_;
    const std::size_t start = text_.size();
    line(fmt::format("if ({}) {{", test));
    const std::size_t body = text_.size();
    ++depth_;
    assume(term[0]);
    write_return(term[1]);
    --depth_;
    if (std::count(text_.begin() + body, text_.end(), '\n') == 1) {
      const std::string only = text_.substr(body + 2 * depth_ + 2);
      text_.resize(start);
      line(fmt::format("if ({}) {}", test, only.substr(0, only.size() - 1)));
    } else {
      line("}");
    }
    known_ = outside;
    assume(negation(term[0]));
    write_return(term[2]);
  }

  /// Saturation reads best as early returns.
  void write_limited(const Term& term) {
    Term inner = term;
    std::vector<Term> limits{term};
    const Op other = term.op() == Op::Min ? Op::Max : Op::Min;
    if (term[0].op() == other && term[0][1].is_constant() &&
        compute(term.op(), term[0][1].value(), term[1].value()) == term[0][1].value()) {
      limits.insert(other == Op::Max ? limits.begin() : limits.end(), term[0]);
      inner = term[0];
    }
    inner = inner[0];
    std::ignore = simple(inner);
    for (const Term& limit : limits) {
      const Term beyond =
          limit.op() == Op::Max ? Term::make(Op::Less, {inner, limit[1]}) : Term::make(Op::Less, {limit[1], inner});
      line(fmt::format("if ({}) {}", condition(beyond), return_of(expression(limit[1]))));
      assume(negation(beyond));
    }
    line(return_of(expression(inner)));
  }

  [[nodiscard]] std::string return_of(const Code& code) const {
    const Type result = stored(signature_.result);
    const bool fits = result.range().holds(code.is_simple ? code.range : code.type.range());
    const bool is_wider = !code.is_literal && code.type.width > std::max<std::uint8_t>(result.width, 16);
    return fmt::format("return {};", fits && !is_wider ? code.text : converted(code, result).text);
  }

  void assume(const Term& test) {
    if (test.op() == Op::Both) {
      assume(test[0]);
      assume(test[1]);
    }
    if (test.op() != Op::Less && test.op() != Op::LessEqual && test.op() != Op::Equal) return;
    const int gap = test.op() == Op::Less ? 1 : 0;
    for (auto& [term, code] : known_) {
      Range range = code.range;
      if (term == test[0] && test[1].is_constant()) {
        range.high = std::min(range.high, Integer{test[1].value()} - gap);
        if (test.op() == Op::Equal) range.low = std::max<Integer>(range.low, test[1].value());
      }
      if (term == test[1] && test[0].is_constant()) range.low = std::max(range.low, Integer{test[0].value()} + gap);
      if (range.low <= range.high) code.range = range;
    }
  }

  std::string condition(const Term& test) { return expression(test).text; }

  /// Puts it in a local unless it is a name or a literal. Since no operation can fail, it may be computed early.
  Code simple(const Term& term) {
    Code code = expression(term);
    if (code.is_simple) return code;
    std::string name;
    while (name.empty() || name == prefix_ || std::ranges::contains(parameters_, name)) {
      name = fmt::format("t{}", ++locals_);
    }
    const Type type = code.type == plain_int ? int32
                      : code.type.is_signed  ? code.type
                                             : narrowest(code.type.range(), {int32});
    line(fmt::format("const {} {} = {};", type_name(type), name, code.text));
    code = {{name}, code.range, type, false, true};
    known_.emplace(known_.begin(), term, code);
    return code;
  }

  Code division(const Term& term) {
    const Range divisor = expression(term[1]).range;
    const bool may_be_zero = divisor.meets({0, 0});
    const bool overflows = divisor.meets({-1, -1}) && expression(term[0]).range.low == int64.range().low;
    if (!may_be_zero && !overflows) {
      const Code a = expression(term[0]);
      return binary(term.op(), a, expression(term[1]));
    }
    const bool is_quotient = term.op() == Op::Divide;
    const Code a = overflows || !is_quotient ? simple(term[0]) : expression(term[0]), b = simple(term[1]);
    Code code = overflows ? Code{infix(term.op(), a, b), int64.range(), int64} : binary(term.op(), a, b);
    const auto unless = [&](Value value, const Code& instead) {
      code = choice(binary(Op::Equal, b, literal(value)), instead, code, hull(code.range, instead.range));
    };
    if (overflows) unless(-1, is_quotient ? negated(a) : literal(0));
    if (may_be_zero) unless(0, is_quotient ? literal(0) : a);
    return code;
  }

  Code counted_bits(const Term& term) {
    const Code a = expression(term[0]);
    const Type type{static_cast<std::uint8_t>(Type{32, false}.range().holds(a.range) ? 32 : 64), false};
    const std::string name = fmt::format("{}_{}{}", prefix_, function_name(term.op()), type.width);
    const char* step = term.op() == Op::BitLength ? "bits >>= 1) count++"
                       : term.op() == Op::Parity  ? "bits &= bits - 1) count ^= 1"
                                                  : "bits &= bits - 1) count++";
    helpers_[name] =
        fmt::format("\nstatic int {}({} bits) {{\n  int count = 0;\n  for (; bits != 0; {};\n  return count;\n}}\n",
                    name, type_name(type), step);
    return {{fmt::format("{}({})", name, converted(a, type).text)},
            {0, term.op() == Op::Parity ? 1 : type.width},
            plain_int};
  }

  Code look_up(const Term& term) {
    const Value last = static_cast<Value>(term.entries().size()) - 1;
    Term index = term[0];
    const Range indices = expression(index).range;
    if (indices.low < 0) index = Term::make(Op::Max, {index, 0});
    if (indices.high > last) index = Term::make(Op::Min, {index, last});
    const auto [low, high] = std::ranges::minmax(term.entries());
    const Type type = narrowest({low, high}, {{8, false}, {8, true}, plain_int, {16, false}, int32, {32, false}});
    const std::string name = fmt::format("{}_table{}", prefix_, helpers_.size() + 1);
    std::string text = fmt::format("\nstatic const {} {}[{}] = {{", type_name(type), name, last + 1);
    for (std::size_t i = 0; i < term.entries().size(); ++i) {
      text += fmt::format("{}{},", i % 16 == 0 ? "\n  " : " ", literal(term.entries()[i]).text);
    }
    helpers_[name] = text + "\n};\n";
    return {{fmt::format("{}[{}]", name, expression(index).text)}, {low, high}, type.width < 16 ? plain_int : type};
  }

  /// Writing a term twice declares nothing twice, since its locals and tables are remembered.
  Code expression(const Term& term) {
    if (term.is_constant()) return literal(term.value());
    if (const auto known = std::ranges::find(known_, term, &Known::first); known != known_.end()) return known->second;
    Code code = operation(term);
    if (term.op() == Op::Table || term.op() == Op::Divide || term.op() == Op::Remainder)
      known_.emplace_back(term, code);
    return code;
  }

  Code operation(const Term& term) {
    const Op op = term.op();
    if (op == Op::Divide || op == Op::Remainder) return division(term);
    if (op == Op::Table) return look_up(term);
    if (op >= Op::Popcount && op <= Op::BitLength) return counted_bits(term);
    const bool repeats = op == Op::Min || op == Op::Max || op == Op::Abs;
    std::vector<Code> parts;
    for (const Term& operand : term.operands()) {
      parts.push_back(is_mask(op, operand) ? literal(operand.value(), true)
                      : repeats            ? simple(operand)
                                           : expression(operand));
    }
    const Code &a = parts.front(), &b = parts.back();
    if (subtracts_constant(term)) return binary(Op::Subtract, a, literal(-term[1].value()));
    switch (op) {
      case Op::If:
        return choice(a, parts[1], b, hull(parts[1].range, b.range));
      case Op::Min:
      case Op::Max:
        return choice(binary(Op::Less, a, b), op == Op::Min ? a : b, op == Op::Min ? b : a,
                      exact_range(op, a.range, b.range));
      case Op::Abs:
        if (a.range.low >= 0) return a;
        return choice(binary(Op::Less, a, literal(0)), negated(a), a,
                      int64.range().holds(absolute(a.range)) ? absolute(a.range) : int64.range());
      case Op::Negate:
        return negated(a);
      case Op::Complement: {
        const Code operand = a.type.is_signed ? a : converted(a, narrowest(a.type.range(), {int32}));
        return {{"~" + operand.at_least(Binding::Atom)}, {~a.range.high, ~a.range.low}, operand.type};
      }
      case Op::SignExtend:
        return converted(a, {static_cast<std::uint8_t>(term[1].value()), true});
      default:
        return binary(op, a, b);
    }
  }

  using Known = std::pair<Term, Code>;
  std::string prefix_;
  const Signature& signature_;
  std::span<const std::string> parameters_;
  /// The parameters, and what is already written in the enclosing blocks.
  std::vector<Known> known_;
  std::map<std::string, std::string> helpers_;
  std::string text_;
  std::size_t depth_ = 1, locals_ = 0;
};

}  // namespace

std::string to_c(std::span<const Definition> functions, const Signature& signature,
                 std::span<const std::string> parameters) {
  Writer writer(functions.front().name, signature, parameters);
  for (const Definition& function : functions) writer.define(function);
  return writer.finish();
}

}  // namespace proviso::program::synth
