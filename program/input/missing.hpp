#pragma once
#include <map>
#include <set>

#include "program/sources.hpp"

namespace proviso::program {

/// The headers and names that the files use and nothing provides.
class Missing {
 public:
  enum class Kind : std::uint8_t { Header, Type, Value };

  /// Only the first use of each is kept. A Value that is used as a type would be is taken for one.
  void add(Kind kind, const std::string& name, lts::Diagnostic use);
  /// Just the types.
  [[nodiscard]] Missing types() const;
  [[nodiscard]] std::size_t size() const { return uses_.size(); }
  [[nodiscard]] bool empty() const { return uses_.empty(); }
  [[nodiscard]] std::set<std::string> headers() const;

  /// The macro that, if it is defined, lets the files go without a header.
  [[nodiscard]] static std::string waiver_of(const std::string& header);

  /// What is missing, followed by the first of the other errors.
  [[nodiscard]] std::vector<lts::Diagnostic> diagnostics(std::vector<lts::Diagnostic> others) const;
  [[nodiscard]] std::string starter_header() const;

 private:
  std::map<std::pair<Kind, std::string>, lts::Diagnostic> uses_;
};

}  // namespace proviso::program
