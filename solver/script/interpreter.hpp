#pragma once
#include <functional>
#include <optional>
#include <span>
#include <string>

#include <z3++.h>

#include "solver/policy/decide.hpp"
#include "solver/script/assertion_stack.hpp"

namespace proviso::solver {

/// Carries out the commands of an SMT-LIB script. Z3 is shown declarations and assertions only, so no script can make
/// it read or write a file.
class Interpreter {
 public:
  using Decider = std::function<Decision(const z3::expr_vector&)>;
  using Responder = std::function<void(std::string_view)>;

  Interpreter(z3::context& context, const lts::Source& source, Decider decide, Responder respond);

  /// Throws lts::InputError.
  void run();

 private:
  struct Call {
    Form whole;
    std::span<const Form> arguments;
  };
  /// Nothing stands for `success`.
  using Response = std::optional<std::string>;
  struct Verb;

  static std::span<const Verb> verbs();
  void execute(Form command);
  Response without_model(const Call& call);
  [[nodiscard]] std::uint64_t levels(const Call& call) const;

  Response declare(const Call& call);
  Response assert_term(const Call& call);
  Response set_logic(const Call& call);
  Response set_option(const Call& call);
  Response push(const Call& call);
  Response pop(const Call& call);
  Response reset(const Call& call);
  Response reset_assertions(const Call& call);
  Response check_sat(const Call& call);
  Response check_sat_assuming(const Call& call);
  Response get_model(const Call& call);
  Response get_value(const Call& call);
  Response get_assertions(const Call& call);
  Response get_info(const Call& call);
  Response echo(const Call& call);
  Response leave(const Call& call);
  Response ignore(const Call& call);
  Response unsupported(const Call& call);

  z3::context& context_;
  FormReader reader_;
  Decider decide_;
  Responder respond_;
  std::optional<AssertionStack> stack_;
  std::optional<Form> logic_;
  Decision last_;
  bool print_success_ = false;
  bool has_left_ = false;
};

}  // namespace proviso::solver
