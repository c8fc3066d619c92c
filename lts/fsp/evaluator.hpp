#pragma once
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>

#include "lts/base/budget.hpp"
#include "lts/fsp/overrides.hpp"
#include "lts/fsp/syntax.hpp"

namespace proviso::lts::fsp {

/// A 32-bit integer or a label. Equal labels are the same pointer.
struct Value {
  std::int32_t number = 0;
  const std::string* label = nullptr;

  [[nodiscard]] std::string text() const { return label != nullptr ? *label : std::to_string(number); }
  bool operator==(const Value&) const = default;
};

/// The variables and parameters in scope, innermost first. The empty environment is null.
struct Binding {
  std::string_view name;
  Value value;
  const Binding* outer = nullptr;
};
using Environment = const Binding*;

/// Keeps bindings alive, for as long as their environments are in use.
using Bindings = std::deque<Binding>;

/// The constants and sets of a file, and the labels that values point to.
struct Globals {
  std::map<std::string_view, Value> constants;
  std::map<std::string_view, std::vector<Value>> sets;
  std::set<std::string, std::less<>> labels;
};

/// Gives expressions their values and labels their expansions. Throws InputError with the place of the fault.
class Evaluator {
 public:
  Evaluator(const Source& source, std::shared_ptr<Globals> globals, Budget& budget)
      : source_(source), globals_(std::move(globals)), budget_(budget) {}

  /// Adds constants and sets to the globals, in order.
  void define(std::span<const ValueDefinition> definitions, const Overrides& overrides);

  [[nodiscard]] Value value(const Expression& expression, Environment environment);
  [[nodiscard]] std::int32_t number(const Expression& expression, Environment environment);

  /// The bounds of a range, which is not empty.
  [[nodiscard]] std::pair<std::int32_t, std::int32_t> bounds(const LabelPart& range, Environment environment);

  /// Calls `visit` with each choice of a value for each part, and with the variables that the choice binds.
  using Visit = std::function<void(std::span<const Value>, Environment)>;
  void expand(const Label& label, Environment environment, Bindings& bindings, const Visit& visit);

  /// The texts that a label stands for, in order and without repeats.
  [[nodiscard]] std::vector<std::string> texts(const Label& label, Environment environment);

  /// The parameters of a definition, bound to `arguments`, or to their defaults if there are none.
  [[nodiscard]] Environment bind(std::span<const Parameter> parameters, std::span<const Value> arguments,
                                 Bindings& bindings);

  [[nodiscard]] static std::string join(std::span<const Value> values, std::string_view separator = ".");
  [[noreturn]] void fail(std::uint32_t offset, std::string message) const;

 private:
  struct Expansion;

  [[nodiscard]] Value from_text(std::string_view text);
  [[nodiscard]] Value word(const Name& name);
  [[nodiscard]] Value look_up(const Expression& expression, Environment environment) const;
  [[nodiscard]] Value operation(const Expression& expression, Environment environment);
  [[nodiscard]] std::vector<Value> members(const LabelPart& set, Environment environment);
  void expand_from(std::span<const LabelPart> parts, Environment environment, Expansion& expansion);
  /// The choices of a label, repeats included. It may stop once they are too many to enumerate.
  [[nodiscard]] double choices(std::span<const LabelPart> parts, Environment environment);
  [[nodiscard]] double choices(const LabelPart& part, Environment environment);
  void refuse_if_too_many(std::span<const LabelPart> parts, Environment environment);

  const Source& source_;
  std::shared_ptr<Globals> globals_;
  Budget& budget_;
};

}  // namespace proviso::lts::fsp
