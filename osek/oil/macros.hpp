#pragma once
#include <map>
#include <span>

#include "osek/oil/lexer.hpp"

namespace proviso::osek::oil {

/// The macros of C, with and without parameters. Throws lts::InputError.
class Macros {
 public:
  /// `line` is what follows `#define`, and begins with a name.
  void define(std::span<const Token> line);
  void undefine(const std::string& name) { macros_.erase(name); }
  [[nodiscard]] bool has(const std::string& name) const { return macros_.contains(name); }

  [[nodiscard]] std::vector<Token> expand(std::span<const Token> tokens) { return expand(tokens, 0); }

 private:
  struct Macro {
    bool takes_arguments = false, is_variadic = false;
    std::vector<std::string> parameters;
    std::vector<Token> body;
    /// Its replacement is being read, in which its own name stands for itself.
    bool is_open = false;
  };
  using Arguments = std::vector<std::vector<Token>>;
  class Stream;

  [[nodiscard]] std::vector<Token> expand(std::span<const Token> tokens, int depth);
  [[nodiscard]] std::vector<Token> replacement(const Macro& macro, const Token& use, const Arguments& arguments,
                                               int depth);
  void charge(const Token& use, std::size_t bytes);

  std::map<std::string, Macro> macros_;
  std::size_t produced_ = 0;
};

}  // namespace proviso::osek::oil
