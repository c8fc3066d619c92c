#pragma once
#include <set>

#include "osek/oil/parser.hpp"

namespace proviso::osek::oil {

/// What all views of a document share.
struct Reading {
  const Document& document;
  /// The entries that were looked at, and for each path the keys that were asked for.
  std::set<const Entry*> used;
  std::map<std::string, std::set<std::string>> asked;
};

/// An object or one of its attributes: all its parts as one, over the defaults of the IMPLEMENTATION.
/// Throws lts::InputError for a value of the wrong type, or for two values where there is room for one.
class Attribute {
 public:
  Attribute(Reading& reading, const Entry& object);

  [[nodiscard]] const Token& key() const { return parts_.front()->key; }
  [[nodiscard]] const Token& value() const { return parts_.front()->value; }
  /// The value in upper case.
  [[nodiscard]] std::string word() const;
  [[nodiscard]] bool is_number() const { return parts_.front()->number.has_value(); }
  [[nodiscard]] std::uint64_t number(std::uint64_t least, std::uint64_t most) const;
  /// The word, which must be one of `choices`.
  [[nodiscard]] std::string one_of(const std::vector<std::string>& choices) const;

  [[nodiscard]] std::optional<Attribute> find(const std::string& key) const;
  [[nodiscard]] Attribute get(const std::string& wanted) const;
  /// The values of an attribute that may be repeated.
  [[nodiscard]] std::vector<Token> all(const std::string& key) const;
  /// A boolean attribute, if it is TRUE.
  [[nodiscard]] std::optional<Attribute> if_true(const std::string& key) const;
  /// Whether `key` is there with the value `word`.
  [[nodiscard]] bool has(const std::string& key, std::string_view word) const;

 private:
  Attribute(Reading& reading, std::vector<const Entry*> parts, std::string path);
  [[nodiscard]] std::vector<const Entry*> entries(const std::string& key) const;

  Reading* reading_;
  std::vector<const Entry*> parts_;
  /// As in Document::defaults.
  std::string path_;
};

}  // namespace proviso::osek::oil
