#pragma once
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace proviso::program {

/// What a model takes on trust, each kind with the names that it concerns.
class Trust {
 public:
  enum class Kind : std::uint8_t {
    UndefinedFunction,
    EscapedLocal,
    EscapedFunction,
    UndefinedVariable,
    UndefinedConstant,
    UnsizedVariable,
    Register,
    OutsidePointer,
    PointerParameter,
    Assembly,
    Shift,
    Heap,
    Range,
    Assume,
  };

  void add(Kind kind, const std::string& name) { names_[kind].insert(name); }
  /// One for each kind.
  [[nodiscard]] std::vector<std::string> sentences() const;

 private:
  std::map<Kind, std::set<std::string>> names_;
};

}  // namespace proviso::program
