#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include <z3++.h>

#include "solver/script/forms.hpp"

namespace proviso::solver {

/// The declarations and assertions that are in scope. Z3 parses them, but its parser keeps nothing between calls and
/// has no push or pop, so each call is given the declarations again. Throws lts::InputError.
class AssertionStack {
 public:
  AssertionStack(z3::context& context, const FormReader& reader) : context_(context), reader_(reader) {}

  /// Errors in these two come to light at the next call of any other method.
  void declare(Form command) { pending_.push_back({command, false}); }
  void assert_that(Form command) { pending_.push_back({command, true}); }

  void push(std::uint64_t levels);
  /// False, and nothing happens, if fewer levels were pushed.
  [[nodiscard]] bool pop(std::uint64_t levels);
  void parse_pending() { std::ignore = terms({}); }

  [[nodiscard]] z3::expr_vector assertions();
  /// Terms over the symbols in scope.
  [[nodiscard]] z3::expr_vector terms(std::span<const Form> forms);
  /// The declared symbols that take no arguments.
  [[nodiscard]] z3::expr_vector constants();

 private:
  struct Entry {
    Form command;
    bool is_assertion;
    /// What the command defined recursively. Z3 keeps such definitions in the context and refuses to read them again.
    std::vector<z3::func_decl> recursive_functions;
  };
  /// `levels` scopes that began at the same point.
  struct Scope {
    std::size_t declarations;
    std::size_t assertions;
    std::uint64_t levels;
  };
  class Excerpt;

  z3::expr_vector parse_with(const Excerpt& equations);
  [[nodiscard]] std::size_t quote_with_probes(Form command, Excerpt& excerpt) const;

  z3::context& context_;
  const FormReader& reader_;
  std::vector<Entry> declarations_;  ///< With the assertions that give a term a name.
  std::vector<Entry> pending_;
  std::vector<z3::expr> assertions_;
  std::vector<Scope> scopes_;
  std::uint64_t depth_ = 0;
};

}  // namespace proviso::solver
