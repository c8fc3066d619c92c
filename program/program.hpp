#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lts/base/diagnostic.hpp"
#include "lts/guarded/expression.hpp"

/// C programs as guarded automata over shared variables, and what can be learned of them one thread at a time.
namespace proviso::program {

using lts::guarded::Expr;
using lts::guarded::Integer;
using lts::guarded::Range;
using lts::guarded::Type;
using lts::guarded::VariableId;

using ThreadId = std::uint32_t;
using LocationId = std::uint32_t;
/// Numbers the statements of one thread.
using StatementId = std::uint32_t;

/// A position in one of Program::files. Line 0 stands for none.
struct Place {
  std::uint32_t file = 0, line = 0, column = 0;
  auto operator<=>(const Place&) const = default;
};

enum class Storage : std::uint8_t {
  /// Of one thread, which always writes it before it reads it, unless it is a parameter of the thread.
  Local,
  /// Keeps its value between the runs of the only thread that uses it.
  Private,
  /// Used by several threads.
  Shared,
};

/// A machine integer or an array of them, never a truth value. Structs are split into their members, and a pointer is
/// a number that only the front end can interpret.
struct Variable {
  /// As the user would write it, such as `motor.speed` or `queue[].id`. Empty for a temporary.
  std::string name;
  /// The expression that reads it. Its id is the variable's place in Program::variables.
  Expr read;
  /// A value. Zero for a Local.
  Expr initial;
  Storage storage = Storage::Local;
  /// Of an array.
  std::uint64_t length = 0;
  bool is_pointer = false;
  /// Its accesses never race.
  bool is_atomic = false;
  Place place;
  /// Nothing writes it but Program::setup. Each thread that reads a defined constant has its own copy.
  bool is_const = false;
  bool is_bool = false;
};

/// Why a statement chooses a value.
enum class Choice : std::uint8_t {
  /// The result of an undefined function, a hardware register, or a variable that nothing defines.
  Input,
  /// What an undefined function may leave in an object whose address has escaped.
  Clobber,
  /// A local without an initialiser.
  Indeterminate,
  /// Stands for a value that is not modelled, as of floating point. Some of its values may be impossible, so a run
  /// that depends on it shows nothing.
  Approximation,
};

enum class Hazard : std::uint8_t {
  Assert,
  /// An index outside its array, or a null or stray pointer.
  Bounds,
  Division,
  /// A pointer to a local whose life has ended.
  Lifetime,
};

/// One indivisible step. It reads or writes at most one Shared variable, and then it is `local = shared`,
/// `local = Select(shared, i)`, `shared = e`, `shared = Store(shared, i, e)` or a Choose, with nothing Shared in i or
/// e. An array occurs only in Select(array, i), in `array = Store(array, i, e)`, and as the whole of an Assign or
/// Choose.
struct Statement {
  enum class Kind : std::uint8_t {
    /// Is taken if `condition` holds. Only branches share a source, and exactly one of those can be taken.
    Branch,
    /// `variable` gets `value`.
    Assign,
    /// `variable` gets any value of `range`; an array gets any contents.
    Choose,
    /// A run in which `condition` is false does not count.
    Assume,
    /// A run in which `condition` is false ends in `hazard`.
    Check,
    /// Calls a primitive, whose meaning is the caller's affair.
    Call,
    /// What follows cannot be modelled soundly.
    Unsupported,
  };

  Kind kind = Kind::Branch;
  LocationId source = 0, target = 0;
  Expr condition;
  VariableId variable = 0;
  Expr value;
  Range range;
  Choice choice = Choice::Input;
  Hazard hazard = Hazard::Assert;
  /// Of a Call: its place in the list of primitives; its integer arguments; and the Locals that receive its return
  /// value, if it has one, and then what it stores through each pointer argument.
  std::uint32_t primitive = 0;
  std::vector<Expr> arguments;
  std::vector<VariableId> results;
  /// In the user's code: for a macro or a function of a supplied header, where it is used.
  Place place;
  /// For people: the condition as written (`!(x > 0)` on the other side), what was checked (`buffer[i]`), where a value
  /// comes from (`read_sensor()`), or what is unsupported. Empty where the front end made the statement up.
  std::string text;

  /// Sorted.
  [[nodiscard]] std::vector<VariableId> reads() const;
  [[nodiscard]] std::span<const VariableId> writes() const;
};

/// One function with all its callees in line. It starts at location 0 and returns at exit(), which has no statements.
class Thread {
 public:
  /// Drops what cannot be reached from `entry`, and numbers the rest anew, in reverse postorder: a statement whose
  /// target is not after its source closes a loop.
  Thread(std::string function, std::vector<Statement> statements, LocationId entry, LocationId exit);

  /// The same function with other statements, which end at exit(). The `prologue` runs first, in its order.
  [[nodiscard]] Thread with(std::vector<Statement> statements, LocationId entry,
                            std::span<const Statement> prologue = {}) const;
  [[nodiscard]] Thread after(std::span<const Statement> prologue) const { return with(statements_, 0, prologue); }

  [[nodiscard]] LocationId location_count() const { return first_.size() - 1; }
  [[nodiscard]] LocationId exit() const { return location_count() - 1; }
  /// Sorted by source.
  [[nodiscard]] std::span<const Statement> statements() const { return statements_; }
  [[nodiscard]] std::span<const Statement> from(LocationId location) const {
    return statements().subspan(first_[location], first_[location + 1] - first_[location]);
  }
  [[nodiscard]] StatementId id_of(const Statement& statement) const { return &statement - statements_.data(); }

  std::string name;
  /// Of its name, and of its closing brace.
  Place place, end;
  /// The Locals that hold its integer parameters, and its return value at exit().
  std::vector<VariableId> parameters;
  std::optional<VariableId> result;

 private:
  std::vector<Statement> statements_;
  std::vector<StatementId> first_;
};

struct Program {
  std::vector<std::shared_ptr<const lts::Source>> files;
  std::vector<Variable> variables;
  std::vector<Thread> threads;
  /// Under LinkOptions::is_scheduled: what must run once before all threads, to choose the undefined constants.
  std::vector<Statement> setup;
  /// Every `assert` of the user's files, also those that no thread has.
  std::vector<Place> assertions;
  /// What the model takes on trust, each as a sentence for the user.
  std::vector<std::string> assumptions;
  std::vector<lts::Diagnostic> warnings;

  /// "file:line"
  [[nodiscard]] std::string where(Place place) const;
};

}  // namespace proviso::program
