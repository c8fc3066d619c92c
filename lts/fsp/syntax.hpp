#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lts/base/diagnostic.hpp"

/// The syntax tree of an FSP file. Names are views of the source, which the Specification keeps alive.
namespace proviso::lts::fsp {

struct Name {
  std::string_view text;
  std::uint32_t offset = 0;
};

struct LabelPart;
/// Parts that are joined by dots. It stands for every choice of one value from each part.
using Label = std::vector<LabelPart>;

enum class Operator {
  Or,
  And,
  BitOr,
  BitXor,
  BitAnd,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  ShiftLeft,
  ShiftRight,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Plus,
  Negate,
  Not
};

struct Expression {
  enum class Kind {
    Number,
    LabelLiteral,
    Variable,
    Constant,  ///< Or a parameter.
    Operation,
    Count,    ///< #set
    Element,  ///< @(set, operands[0])
  };
  Kind kind = Kind::Number;
  Name name;  ///< Or the operator, as written.
  std::int32_t number = 0;
  Operator op = Operator::Plus;
  std::vector<Expression> operands;
  Label set;
};

struct LabelPart {
  enum class Kind {
    Word,
    Index,  ///< [bounds[0]]
    Range,  ///< [bounds[0]..bounds[1]]; a named range is replaced by its bounds.
    NamedSet,
    Set,         ///< {members}
    Difference,  ///< members[0] without members[1]
  };
  Kind kind = Kind::Word;
  Name name;
  std::optional<Name> variable;
  std::vector<Expression> bounds;
  std::vector<Label> members;
};

/// A use of a top-level process or composite.
struct Call {
  Name name;
  std::vector<Expression> arguments;
};

struct Alternative;

struct LocalProcess {
  enum class Kind { Stop, End, Error, Reference, Conditional, Choice };
  Kind kind = Kind::Stop;
  /// The parts of a sequence that run first: the A and B of `A;B;P`.
  std::vector<Call> before;
  Name name;
  std::vector<Expression> expressions;  ///< The indices of a reference, or the condition.
  std::vector<LocalProcess> branches;   ///< Then and else.
  std::vector<Alternative> alternatives;
};

struct Alternative {
  std::optional<Expression> guard;
  std::vector<Label> actions;
  LocalProcess next;
};

struct LocalDefinition {
  Name name;
  Label indices;
  LocalProcess body;
};

/// `to/from`, or `forall ranges {nested}`.
struct Relabel {
  Label to, from, ranges;
  std::vector<Relabel> nested;
};

struct Parameter {
  Name name;
  Expression value;
};

/// What primitive and composite definitions have in common.
struct Definition {
  Name name;
  std::vector<Parameter> parameters;
  bool deterministic = false, minimal = false, property = false, compose = false;
  std::optional<Label> hiding;
  bool is_interface = false;  ///< `@`: the hiding names what stays visible.
};

struct ProcessDefinition : Definition {
  std::vector<LocalDefinition> locals;  ///< The first is the process itself.
  std::optional<Label> extension;
  std::vector<Relabel> relabels;
};

struct CompositeBody {
  enum class Kind { Call, Parallel, Forall, Conditional };
  Kind kind = Kind::Parallel;
  std::uint32_t offset = 0;
  Call call;
  Label ranges;
  Expression condition;
  std::vector<CompositeBody> parts;
  std::optional<Label> labelling, sharing;
  std::vector<Relabel> relabels;
};

struct CompositeDefinition : Definition {
  CompositeBody body;
  std::optional<Label> priority;
  bool priority_is_low = false;
};

/// A `const` or a `set`. These are evaluated in the order of the file.
struct ValueDefinition {
  Name name;
  Expression value;
  std::optional<Label> set;
};

/// `progress NAME[indices] = if condition then actions`
struct ProgressDefinition {
  Name name;
  Label indices;
  std::optional<Label> condition;
  Label actions;
};

struct FluentDefinition {
  Name name;
  Label indices;
  Label initiating, terminating;
  std::optional<Expression> initially;
};

struct Formula {
  enum class Kind {
    Actions,  ///< label
    Named,    ///< A fluent, with label as its indices, or an assertion, with expressions as its arguments.
    Rigid,    ///< expressions[0]
    Forall,   ///< Over the ranges in label.
    Exists,
    Not,
    Next,
    Eventually,
    Always,
    And,
    Or,
    Implies,
    Equivalent,
    Until,
    WeakUntil
  };
  Kind kind = Kind::Actions;
  Name name;
  Label label;
  std::vector<Expression> expressions;
  std::vector<Formula> operands;
};

/// An `assert` or a `constraint`.
struct AssertionDefinition {
  Name name;
  std::vector<Parameter> parameters;
  bool is_constraint = false;
  Formula formula;
  std::optional<Label> extension;
};

struct Specification {
  std::shared_ptr<const Source> source;
  std::vector<ValueDefinition> values;
  std::vector<ProcessDefinition> processes;
  std::vector<CompositeDefinition> composites;
  std::vector<ProgressDefinition> progress;
  std::vector<FluentDefinition> fluents;
  std::vector<AssertionDefinition> assertions;
};

}  // namespace proviso::lts::fsp
