#pragma once
#include "program/link/builder.hpp"
#include "program/link/objects.hpp"
#include "program/link/trust.hpp"
#include "program/sources.hpp"

namespace proviso::program {

/// Turns accesses to memory into statements on variables, for one thread.
class Access {
 public:
  Access(const tree::Tree& tree, const LinkOptions& options, Objects& objects, Builder& builder, Trust& trust,
         std::optional<ThreadId> thread)
      : tree_(tree), options_(options), objects_(objects), builder_(builder), trust_(trust), thread_(thread) {}

  /// Of scalars. `text` is the access as written.
  [[nodiscard]] Value load(const Value& pointer, const tree::CType& type, std::string_view text);
  void store(const Value& pointer, const tree::CType& type, const Value& value, std::string_view text);

  /// Of an object of record_type.
  [[nodiscard]] Value load_record(ObjectId record);
  void store_record(ObjectId record, const Expr& value);

  /// Of any type. Copying to a lower address is right even if the two overlap, provided that the type has one leaf.
  void copy(const Value& to, const Value& from, const tree::CType& type, std::string_view text);
  void fill(const Value& to, const tree::CType& type, const Expr& byte, std::string_view text);
  /// Runs `body` for each index below `count`.
  void repeat(const Expr& count, const std::function<void(const Value::Term&)>& body);

  /// Give all of an object zeros, or any contents.
  void clear(ObjectId object);
  void scramble(ObjectId object, Choice choice);
  /// What undefined code may do to the objects that have escaped. What it does to the static ones that it is `given`
  /// is an Input, and so a write that can race.
  void clobber(const std::string& by, Choice choice = Choice::Clobber, const Targets& given = {});

  [[nodiscard]] Value convert(const Value& value, const tree::CType& from, const tree::CType& to);
  /// A new value. That of an Input keeps to the range that the user gave for `name`.
  [[nodiscard]] Value any(const tree::CType& type, Choice choice, const std::string& text,
                          const std::string& name = {});
  /// The same value in terms of temporaries, so that no assignment changes it; or so that no call does.
  [[nodiscard]] Value frozen(Value value) { return saved(std::move(value), &Objects::is_frozen); }
  [[nodiscard]] Value held(Value value) { return saved(std::move(value), &Objects::is_stable); }

  /// Between these, the locals of a scope exist. They nest.
  void enter(Scope scope);
  void leave(Scope scope);
  /// Each record that changed, and what it held.
  using Generations = std::vector<std::pair<ObjectId, Expr>>;
  /// For a jump out of a scope.
  Generations end_lives(Scope scope);
  /// Adds a Call that ends the lives of all the thread's locals, unless it returns.
  void call_at_end(Statement call);
  /// The pointer to an lvalue.
  [[nodiscard]] Value tagged(Value address);

  /// How many loops the statements to come lie in.
  std::size_t loop_depth = 0;
  /// The locals whose address has not been taken so far, with the depth at which they are declared. They cannot have
  /// escaped yet, unless a loop has begun since.
  std::map<ObjectId, std::size_t> unseen;

 private:
  /// One cell that an address may lie in.
  struct Hit {
    Expr condition;
    Slot slot;
    Expr index;
    /// Within the cell.
    Expr byte;
  };
  struct Hits {
    std::vector<Hit> cells;
    /// The access may straddle cells, and must be made byte by byte.
    bool is_ragged = false;
  };
  using Visit = std::function<void(const Hit*)>;

  [[nodiscard]] Hits locate(const Value& address, std::int64_t size);
  /// The leaves that indices within their bounds can reach, and the byte of a cell. Nothing if the objects do not have
  /// the arrays that the code takes them to have.
  [[nodiscard]] std::optional<std::map<Slot, std::int64_t>> indexed_slots(const Value& address);
  [[nodiscard]] std::optional<Hit> locate_directly(const Value& address, const Target& target, std::int64_t size);
  [[nodiscard]] Hit hit(const Value& address, const Target& target, Slot slot, const Landing& landing,
                        std::int64_t size, bool is_only_target);
  [[nodiscard]] static Expr lies_in_any(std::span<const Hit> cells);
  /// Each case ends in a jump to `end`. Unless the cells `are_all` that is possible, the rest goes on here.
  void visit_cells(std::span<const Hit> cells, bool are_all, LocationId end, const Visit& visit);
  /// Checks the address, and runs `visit` for each case; with null for memory that is not the program's.
  void for_each_case(const Value& address, const Hits& hits, std::int64_t size, std::string_view text,
                     const Visit& visit);

  [[nodiscard]] bool exists(const Object& object) const;
  [[nodiscard]] Expr generation_of(const Object& local);
  /// Checks that it points to no local whose life has ended, and takes its tag off.
  [[nodiscard]] Value checked_alive(Value address, std::string_view text);
  /// Notes that pointers to these are stored in `holder`.
  void add_targets(Slot holder, const Targets& targets);
  /// The values of `type` that the user allows for `name`.
  [[nodiscard]] Range range_of(const tree::CType& type, const std::string& name);

  [[nodiscard]] Value read(const Hit& hit, const tree::CType& type, std::string_view text);
  void write(const Hit& hit, const tree::CType& type, const Value& value);
  [[nodiscard]] Value read_cell(const Hit& hit);
  void write_cell(const Hit& hit, const Value& value);
  [[nodiscard]] Expr shift_of(const Expr& byte, std::int64_t size, std::int64_t whole) const;
  [[nodiscard]] Value to_bits(const Value& value, const tree::CType& type);
  [[nodiscard]] Value from_bits(const Value& bits, const tree::CType& type);

  /// The array variable that is exactly `leaf` at `address`, if no other thread can see it half written.
  [[nodiscard]] std::optional<Slot> whole_array(const Value& address, const Leaf& leaf);
  void for_each_cell(const Leaf& leaf, std::size_t dimension, const std::vector<Value>& addresses,
                     const std::function<void(const std::vector<Value>&)>& body);
  [[nodiscard]] Value saved(Value value, bool (Objects::*is_safe)(const Expr&) const);

  const tree::Tree& tree_;
  const LinkOptions& options_;
  Objects& objects_;
  Builder& builder_;
  Trust& trust_;
  /// None while static initialisers are run.
  std::optional<ThreadId> thread_;
  /// The scopes that have been entered, and how many lie around each.
  std::map<Scope, std::size_t> depths_;
};

/// Source text on one line, cut short if it is long.
[[nodiscard]] std::string one_line(std::string_view text);

}  // namespace proviso::program
