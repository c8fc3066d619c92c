#include "program/synth/spelling.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <limits>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace proviso::program::synth {
namespace {

Phrase phrase_of(const Term& term, std::span<const std::string> names) {
  if (term.is_constant()) return {fmt::to_string(term.value())};
  if (term.op() == Op::Variable) return {names[term.value()]};
  if (subtracts_constant(term))
    return infix(Op::Subtract, phrase_of(term[0], names), {fmt::to_string(-term[1].value())});
  std::vector<Phrase> parts;
  std::vector<std::string> texts;
  for (const Term& operand : term.operands()) {
    parts.push_back(is_mask(term.op(), operand) && operand.value() > 0 ? Phrase{fmt::format("0x{:X}", operand.value())}
                                                                       : phrase_of(operand, names));
    texts.push_back(parts.back().text);
  }
  if (term.op() == Op::If) {
    return {fmt::format("if {} then {} else {}", texts[0], parts[1].at_least(Binding::Either), texts[2]),
            Binding::Choice};
  }
  if (term.op() == Op::Table) return {fmt::format("[{}][{}]", fmt::join(term.entries(), ", "), texts[0])};
  if (term.op() == Op::Negate || term.op() == Op::Complement) {
    return {fmt::format("{}{}", term.op() == Op::Negate ? '-' : '~', parts[0].at_least(Binding::Atom))};
  }
  if (!function_name(term.op()).empty())
    return {fmt::format("{}({})", function_name(term.op()), fmt::join(texts, ", "))};
  return infix(term.op(), parts[0], parts[1], is_test(term.op()) && term[0].is_constant());
}

}  // namespace

Phrase infix(Op op, const Phrase& a, const Phrase& b, bool is_mirrored) {
  static constexpr std::array symbols{"+",  "-", "*", "/", "%",  "&",  "|",  "^",  "<<",
                                      ">>", "",  "",  "<", "<=", "==", "!=", "&&", "||"};
  const char* symbol = symbols[static_cast<std::size_t>(op)];
  const auto joined = [&](const std::string& left, const std::string& right, Binding binding) {
    return Phrase{fmt::format("{} {} {}", left, symbol, right), binding, op};
  };
  if (op <= Op::Subtract) return joined(a.at_least(Binding::Sum), b.at_least(Binding::Product), Binding::Sum);
  if (op <= Op::Remainder) return joined(a.at_least(Binding::Product), b.at_least(Binding::Atom), Binding::Product);
  if (op <= Op::ShiftRight) {
    const bool continues = a.binding == Binding::Other && a.op == op && op <= Op::Xor;
    return joined(continues ? a.text : a.at_least(Binding::Atom), b.at_least(Binding::Atom), Binding::Other);
  }
  if (op == Op::Both || op == Op::Either) {
    const Binding own = op == Op::Both ? Binding::Both : Binding::Either;
    const auto side = [&](const Phrase& part) {
      return part.binding == own || part.binding == Binding::Test ? part.text : part.at_least(Binding::Atom);
    };
    return joined(side(a), side(b), own);
  }
  if (!is_mirrored || op > Op::LessEqual)
    return joined(a.at_least(Binding::Sum), b.at_least(Binding::Sum), Binding::Test);
  symbol = op == Op::Less ? ">" : ">=";
  return joined(b.at_least(Binding::Sum), a.at_least(Binding::Sum), Binding::Test);
}

std::string_view function_name(Op op) {
  switch (op) {  // clang-format off
    case Op::Min: return "min";
    case Op::Max: return "max";
    case Op::SignExtend: return "sign_extend";
    case Op::Abs: return "abs";
    case Op::Popcount: return "popcount";
    case Op::Parity: return "parity";
    case Op::BitLength: return "bit_length";
    default: return {};
  }  // clang-format on
}

bool is_mask(Op op, const Term& operand) {
  return op >= Op::And && op <= Op::Xor && operand.is_constant() &&
         (operand.value() > 9 || (operand.value() < 0 && operand.value() >= -0x8000));
}

bool subtracts_constant(const Term& term) {
  return term.op() == Op::Add && term[1].is_constant() && term[1].value() < 0 &&
         term[1].value() != std::numeric_limits<Value>::min();
}

std::string to_words(const Term& term, std::span<const std::string> names) {
  std::string text = phrase_of(term, names).text;
  boost::replace_all(text, "&&", "and");
  boost::replace_all(text, "||", "or");
  return text;
}

bool is_safe_identifier(const std::string& name) {
  // Keywords up to C23, and what compilers define by themselves.
  static constexpr std::string_view taken =
      " alignas alignof asm auto bool break case char const constexpr continue default do double else enum extern "
      "false float for goto i386 if inline int linux long main nullptr register restrict return short signed sizeof "
      "static "
      "static_assert struct switch thread_local true typedef typeof typeof_unqual union unix unsigned void volatile "
      "while AVR NULL ";
  const auto is_part = [](unsigned char c) { return c < 128 && (std::isalnum(c) != 0 || c == '_'); };
  if (name.empty() || !std::ranges::all_of(name, is_part) || std::isalpha(name[0]) == 0) return false;
  const auto starts = [&](std::string_view prefix) { return name.starts_with(prefix); };
  const auto ends = [&](std::string_view suffix) { return name.ends_with(suffix); };
  const bool is_macro =
      std::ranges::any_of(std::array{"INT", "UINT", "SIZE_", "PTRDIFF_", "SIG_", "WCHAR_", "WINT_"}, starts) &&
      std::ranges::any_of(std::array{"_MIN", "_MAX", "_C", "_WIDTH"}, ends);
  const bool is_type = (starts("int") || starts("uint") || starts("size") || starts("wchar")) && ends("_t");
  return !is_macro && !is_type && !taken.contains(fmt::format(" {} ", name));
}

std::vector<std::string> identifiers_for(std::span<const std::string> titles, const std::string& function) {
  constexpr std::size_t longest = 40;
  std::vector<std::string> names;
  for (const std::string& title : titles) {
    std::string name;
    for (const unsigned char c : title.substr(0, longest)) {
      if (c < 128 && std::isalnum(c) != 0) {
        name += static_cast<char>(c);
      } else if (!name.empty() && name.back() != '_') {
        name += '_';
      }
    }
    if (name.ends_with('_')) name.pop_back();
    if (name.empty()) name = titles.size() == 1 ? "x" : fmt::format("x{}", names.size() + 1);
    if (!is_safe_identifier(name) || name == function || name.starts_with(function + "_")) {
      name.insert(0, function.starts_with('i') ? "arg_" : "in_");
    }
    while (!is_safe_identifier(name) || std::ranges::contains(names, name)) name += '_';
    names.push_back(name);
  }
  return names;
}

}  // namespace proviso::program::synth
