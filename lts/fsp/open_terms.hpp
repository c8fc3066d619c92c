#pragma once
#include "lts/fsp/evaluator.hpp"
#include "lts/guarded/automaton.hpp"

namespace proviso::lts::fsp {

/// The process uses something that only enumeration can give a meaning.
struct NotSymbolic : std::exception {
  NotSymbolic(std::uint32_t where, std::string why) : offset(where), reason(std::move(why)) {}
  std::uint32_t offset;
  std::string reason;
};

/// What is known at one place of a process.
struct Frame {
  Environment known = nullptr;
  /// The variables whose values stay open.
  std::vector<std::pair<std::string_view, guarded::Expr>> open;
  /// The guards and conditions around the place. Enumeration would come here for just the values that meet it.
  guarded::Expr context;
  /// False if the solver could not tell whether there are any.
  bool is_sure = true;
};

/// A label, or else a 32-bit number that may be open.
struct Term {
  const std::string* label = nullptr;
  guarded::Expr number;

  [[nodiscard]] static Term of(Value value);
  [[nodiscard]] bool is_open() const { return label == nullptr && !number.is_constant(); }
  /// A wildcard if it is open.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] guarded::Expr equals(const Term& other) const;
};

/// One reading of a label.
struct Reading {
  Frame frame;
  std::vector<Term> parts;
  /// The variables that its ranges bind, and the position of each among the parts.
  std::vector<std::pair<guarded::VariableId, std::size_t>> inputs;
  /// When the label can be read so.
  guarded::Expr condition;

  /// Dotted, with a wildcard for each open part.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::vector<guarded::Range> wildcard_ranges() const;
};

/// The Evaluator's counterpart for open values: it gives expressions over variables where that gives numbers, and
/// reports the same faults if any values lead to them. Throws InputError and NotSymbolic.
class OpenTerms {
 public:
  OpenTerms(Evaluator& evaluator, guarded::Satisfiable satisfiable)
      : evaluator_(evaluator), satisfiable_(std::move(satisfiable)) {}

  [[nodiscard]] Term term(const Expression& expression, const Frame& frame);
  [[nodiscard]] guarded::Expr number(const Expression& expression, const Frame& frame);
  [[nodiscard]] guarded::Expr condition(const Expression& expression, const Frame& frame);

  /// The frame under one more condition, or nothing if no values meet it.
  [[nodiscard]] std::optional<Frame> narrowed(Frame frame, const guarded::Expr& condition) const;

  enum class Ranges { Open, Enumerated };
  using Visit = std::function<void(const Reading&)>;
  /// Sets are always enumerated.
  void read(const Label& label, const Frame& frame, Ranges ranges, const Visit& visit);

  /// Equal names with equal ranges are one variable, so that what is known of it carries over between definitions.
  [[nodiscard]] guarded::Expr variable(const std::string& name, const guarded::Range& range);
  [[nodiscard]] const std::vector<guarded::Variable>& variables() const { return variables_; }

 private:
  struct Reader;
  [[nodiscard]] guarded::Expr operation(const Expression& expression, const Frame& frame);
  void refuse_if_possible(const guarded::Expr& fault, const Frame& frame, std::uint32_t offset,
                          const std::string& message) const;

  Evaluator& evaluator_;
  guarded::Satisfiable satisfiable_;
  std::vector<guarded::Variable> variables_;
  Bindings bindings_;
};

}  // namespace proviso::lts::fsp
