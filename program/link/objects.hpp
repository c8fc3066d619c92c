#pragma once
#include <set>

#include "program/link/layout.hpp"
#include "program/link/value.hpp"

namespace proviso::program {

/// One call of a function within one thread. It has the same number in every round.
using ContextId = std::uint32_t;

/// One block within one such call.
struct Scope {
  ContextId context;
  tree::BlockId block = 0;
  auto operator<=>(const Scope&) const = default;
};

/// A function, or a piece of memory.
struct Object {
  /// What is known of one leaf. All but `variable` only grows from round to round.
  struct Facts {
    Targets targets;
    std::optional<ThreadId> user;
    bool is_shared = false;
    /// Its initialiser is not modelled.
    bool is_approximate = false;
    /// Of an undefined constant: what it may hold.
    Range range;
    /// By index; zero elsewhere.
    std::map<std::int64_t, Integer> initial;
    /// Its variable in the current round; a constant has one for each thread.
    std::optional<VariableId> variable;
  };

  std::string name;
  Place place;
  std::int64_t size = 0;
  std::shared_ptr<const Layout> layout;
  std::vector<Facts> facts;
  const tree::Symbol* function = nullptr;
  /// Of a local: where it exists; and if a pointer to it may outlast that, the record that tells its lives apart.
  std::optional<Scope> scope;
  std::optional<ObjectId> generation;
  ThreadId thread = 0;
  bool is_const = false;
  /// Declared, but defined nowhere. Unless it is a constant, it has no variables.
  bool is_undefined = false;
  /// Nor does any declaration give its size.
  bool is_unsized = false;
  /// Only the code of its own call can change it.
  bool is_unaddressed = false;
  /// Of a block from malloc: the record that holds its size plus one, or 0 while it is free; and whether that size may
  /// be less than `size`.
  std::optional<ObjectId> extent;
  bool varies = false;
};

/// One leaf of one object.
struct Slot {
  ObjectId object;
  std::uint32_t leaf;
  auto operator<=>(const Slot&) const = default;
};

/// The objects of a program, and its variables. Threads are built in rounds: each uses what the earlier ones found
/// out about pointers and sharing, and the first that finds out nothing new is right. So the analysis is sensitive to
/// calling contexts and members, and sees only code that constants leave reachable.
class Objects {
 public:
  Objects() : objects_(first_object) {}

  [[nodiscard]] ObjectId add(Object object, const tree::CType& type, bool in_small_pieces = false);
  [[nodiscard]] Object& operator[](ObjectId id) { return objects_[id]; }
  [[nodiscard]] const Leaf& leaf(Slot slot) const { return (*objects_[slot.object].layout)[slot.leaf]; }
  [[nodiscard]] Object::Facts& facts(Slot slot) { return objects_[slot.object].facts[slot.leaf]; }
  [[nodiscard]] const std::shared_ptr<const Layout>& layout(const tree::CType& type);

  void start_round();
  [[nodiscard]] bool has_learned() const { return has_learned_; }

  /// Notes that `thread` uses the slot.
  [[nodiscard]] const Variable& variable(Slot slot, ThreadId thread);
  [[nodiscard]] Expr temporary(Type type, bool is_pointer);
  [[nodiscard]] std::vector<Variable>& variables() { return variables_; }
  /// Whether it reads only temporaries; and whether no call can change it.
  [[nodiscard]] bool is_frozen(const Expr& expression) const { return reads_only(expression, Exposure::Temporary); }
  [[nodiscard]] bool is_stable(const Expr& expression) const { return reads_only(expression, Exposure::Unaddressed); }

  void add_targets(Slot slot, const Targets& targets) { has_learned_ |= join(facts(slot).targets, targets); }
  /// Gives a local its generation.
  void count_lives(ObjectId local);
  /// The locals that have one.
  [[nodiscard]] std::vector<ObjectId> counted_in(Scope scope) const;
  /// Code that is not there gets hold of these. What it may only read can still hold pointers to what it may write.
  void escape(const Targets& targets, bool is_read_only);
  [[nodiscard]] const std::set<Slot>& escaped() const { return escaped_; }
  [[nodiscard]] const std::set<std::string>& escaped_functions() const { return escaped_functions_; }

 private:
  enum class Exposure : std::uint8_t { Temporary, Unaddressed, Any };
  [[nodiscard]] bool reads_only(const Expr& expression, Exposure most) const;

  std::deque<Object> objects_;
  std::map<const tree::CType*, std::shared_ptr<const Layout>> layouts_;
  std::multimap<Scope, ObjectId> counted_;
  std::set<Slot> escaped_;
  std::set<std::string> escaped_functions_;
  bool has_learned_ = false;
  std::vector<Variable> variables_;
  std::vector<Exposure> exposures_;
};

inline constexpr Type index_type{32, false};

}  // namespace proviso::program
