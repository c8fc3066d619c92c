#include "program/synth/numerals.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>

namespace proviso::program::synth {
namespace {

constexpr std::string_view blanks = " \t", decimal_digits = "0123456789";

/// Digits as spreadsheets write them: 12.00, 1,234,567 or 1.25E+02. Not 1.234 or 1.000, which locales read apart.
std::optional<Integer> formatted_number(std::string text, char separator) {
  if (const std::size_t mark = text.find_first_of("eE"); mark != std::string::npos) {
    const auto exponent = digits_in(std::string_view(text).substr(mark + (text[mark + 1] == '+' ? 2 : 1)), 10);
    text.resize(mark);
    if (text.size() > 1 && (text[1] == '.' || text[1] == ','))
      text.erase(1, 1);
    else if (text.size() != 1)
      return std::nullopt;
    // With fewer digits than places, the spreadsheet may have rounded it.
    if (!exponent || *exponent >= text.size()) return std::nullopt;
    const auto places = static_cast<std::size_t>(*exponent) + 1;
    return text.find_first_not_of('0', places) == std::string::npos ? digits_in(text.substr(0, places), 10)
                                                                    : std::nullopt;
  }
  const std::size_t first = text.find_first_not_of(decimal_digits), last = text.find_last_not_of(decimal_digits);
  if (first == 0 || first == std::string::npos) return std::nullopt;
  const bool is_mark = text[last] == '.' || text[last] == ',';
  const bool could_group = text.size() - last == 4 && first <= 3 && text[0] != '0' && text[first] == text[last];
  if (is_mark && !could_group) {
    if (text.find_first_not_of('0', last + 1) != std::string::npos) return std::nullopt;
    text.resize(last);
    if (first == last) return digits_in(text, 10);
  } else if (is_mark && first == last && (text[last] == '.' || separator != ',')) {
    return std::nullopt;
  }
  const char group = text[first];
  if (first > 3 || (text.size() - first) % 4 != 0 || !std::string_view(",.' ").contains(group)) {
    return std::nullopt;
  }
  for (std::size_t at = first; at < text.size(); at += 3) {
    if (text[at] != group) return std::nullopt;
    text.erase(at, 1);
  }
  return digits_in(text, 10);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::optional<Integer> digits_in(std::string_view text, int base) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return error == std::errc() && end == text.data() + text.size() ? std::optional<Integer>(number) : std::nullopt;
}

std::optional<Integer> integer_in(std::string_view text, char separator) {
  if (const auto plain = digits_in(text, 10)) return plain;
  if (text.find_first_of("\xC2\xE2") != std::string_view::npos) {
    std::string ascii(text);
    for (const auto& [wide, narrow] : {std::pair{"\u2212", "-"}, {"\u00A0", " "}, {"\u202F", " "}, {"\u2019", "'"}}) {
      boost::replace_all(ascii, wide, narrow);
    }
    return ascii == text ? std::nullopt : integer_in(trimmed(ascii), separator);
  }
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  std::optional<Integer> number = digits_in(text, 10);
  if (number || text.empty()) {
  } else if (boost::istarts_with(text, "0x") || boost::istarts_with(text, "0b")) {
    number = digits_in(text.substr(2), text[1] == 'x' || text[1] == 'X' ? 16 : 2);
  } else if (boost::iequals(text, "true") || boost::iequals(text, "false")) {
    number = text.size() == 4 ? 1 : 0;
  } else {
    number = formatted_number(std::string(text), separator);
  }
  if (!number || !is_negative) return number;
  return -*number >= lts::guarded::int64.range().low ? std::optional(-*number) : std::nullopt;
}

bool looks_numeric(const std::string& cell) {
  return integer_in(cell, ',') || (cell.find_first_of(decimal_digits) != std::string::npos &&
                                   cell.find_first_not_of("0123456789+-.,eE ") == std::string::npos);
}

}  // namespace proviso::program::synth
