#pragma once
#include <map>
#include <optional>
#include <span>

#include "osek/oil/arithmetic.hpp"

namespace proviso::osek::oil {

/// `KEY = value { children }`, or an object `KEY value { children }`. Keys are in upper case.
struct Entry {
  Token key, value;
  /// If the value is a whole number, or an expression.
  std::optional<Integer> number;
  std::vector<Entry> children;
};

struct Document {
  /// In the order in which they first appear, each with the attributes of all its parts.
  std::vector<Entry> objects;
  /// From the IMPLEMENTATION sections, by paths such as TASK/PRIORITY and ALARM/AUTOSTART/TRUE/CYCLETIME.
  std::map<std::string, Entry> defaults;
};

/// `tokens` ends in End. Throws lts::InputError.
[[nodiscard]] Document parse(std::span<const Token> tokens);

}  // namespace proviso::osek::oil
