#pragma once
#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "lts/base/diagnostic.hpp"

namespace proviso::solver {

/// Reads the blank-separated words of the files that training writes. Every failure is an lts::InputError at the
/// last word read.
class WordReader {
 public:
  explicit WordReader(const lts::Source& source) : source_(source) {}

  [[nodiscard]] bool at_end() const { return source_.text.find_first_not_of(blanks, end_) == std::string::npos; }

  /// Empty at the end of the file.
  std::string_view word() {
    const std::string_view text = source_.text;
    begin_ = std::min(text.find_first_not_of(blanks, end_), text.size());
    end_ = std::min(text.find_first_of(blanks, begin_), text.size());
    return text.substr(begin_, end_ - begin_);
  }

  void expect(std::string_view expected, std::string_view otherwise = {}) {
    if (word() != expected) fail(fmt::format("expected '{}'{}{}", expected, otherwise.empty() ? "" : ": ", otherwise));
  }

  template <class Number>
  Number number() {
    const std::string_view digits = word();
    if (digits.empty()) fail("the file ends too early");
    Number value{};
    const auto [rest, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc() || rest != digits.end() || !std::isfinite(value)) fail("expected a number");
    return value;
  }

  /// A number below `bound`.
  std::size_t index(std::size_t bound) {
    const auto value = number<std::size_t>();
    if (value >= bound) fail(fmt::format("expected a number below {}", bound));
    return value;
  }

  /// "proviso-KIND VERSION"
  void expect_header(std::string_view kind, unsigned version) {
    expect(fmt::format("proviso-{}", kind), fmt::format("this is no {} file", kind));
    const auto found = number<unsigned>();
    if (found != version) fail(fmt::format("the {} has version {}, and only {} can be read", kind, found, version));
  }

  [[noreturn]] void fail(std::string message) const { throw lts::InputError(source_, begin_, std::move(message)); }

 private:
  static constexpr const char* blanks = " \t\r\n";

  const lts::Source& source_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace proviso::solver
