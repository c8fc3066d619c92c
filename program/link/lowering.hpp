#pragma once
#include <tuple>

#include "program/link/access.hpp"

namespace proviso::program {

/// What lasts through all rounds of linking.
struct Linkage {
  const tree::Tree& tree;
  const LinkOptions& options;
  lts::Budget budget;
  Objects objects;
  /// By symbol.
  std::vector<ObjectId> globals;
  /// By the calling context, the call and the callee.
  std::map<std::tuple<ContextId, const tree::Node*, const tree::Symbol*>, ContextId> contexts;
  /// By their context, and what declares or makes them.
  std::map<std::pair<ContextId, const void*>, ObjectId> locals;
  /// The blocks that each call of malloc can hand out.
  std::map<std::pair<ContextId, const tree::Node*>, std::vector<ObjectId>> heap;
  /// Types that the code implies but does not spell.
  std::map<std::pair<const tree::CType*, std::int64_t>, tree::CType> arrays;

  /// Starts afresh in each round.
  Trust trust;
  /// The first call of each function that has no declaration.
  std::map<std::string, Place> undeclared;

  [[nodiscard]] const tree::CType& array_of(const tree::CType& element, std::int64_t length);
};

/// Turns the tree of one function into a thread, with all calls in line and constants folded through them.
class Lowering {
 public:
  /// Without a thread, it can only initialise().
  Lowering(Linkage& linkage, std::optional<ThreadId> thread)
      : link_(linkage),
        objects_(linkage.objects),
        thread_(thread),
        access_(linkage.tree, linkage.options, linkage.objects, builder_, linkage.trust, thread) {}

  [[nodiscard]] Thread thread(const tree::Symbol& function);
  void initialise(tree::SymbolId variable);

 private:
  using Node = tree::Node;
  using Kind = Node::Kind;

  static constexpr lts::Work node_work = 32;

  struct Frame {
    const tree::Symbol& function;
    Frame* caller = nullptr;
    ContextId context = 0;
    /// Stands for all places in a function that the user did not write.
    std::optional<Place> call;
    std::string_view call_text;
    std::vector<LocationId> labels;
    LocationId end = 0;
    /// The blocks with locals that have been entered, outermost first.
    std::vector<tree::BlockId> blocks{0};
    /// Locals that are just other names for a value.
    std::map<std::uint32_t, Value> bound;
    std::optional<Value> result;
    /// The statements that returned a value, and the last one's value.
    std::uint32_t returns = 0;
    Value returned;

    [[nodiscard]] Scope scope() const { return {context, blocks.back()}; }
  };
  struct Argument {
    Value value;
    const Node* node;
  };
  /// A call whose arguments have been evaluated.
  struct Invocation {
    const Node& node;
    std::vector<Argument> arguments;
    bool is_used = true;
  };

  /// Gathers the values that an expression has on several branches.
  class Merge {
   public:
    Merge(Lowering& lowering, const tree::CType& type);
    /// Ends a branch.
    void add(const Value& value);
    [[nodiscard]] Value finish();

   private:
    Lowering& lowering_;
    LocationId end_;
    Value result_;
  };

  void run(const Node& node);
  /// Runs the children within their block. With `last`, that is given the last child, and yields the value.
  Value sequence(const Node& node, const std::function<Value(const Node&)>& last);
  /// Ends the lives of the locals in the blocks that are not around `destination`.
  void leave_blocks(tree::BlockId destination);
  void declare(const Node& node);
  void initialise(const Value& address, const tree::CType& type, const Node& value);
  void loop(const Node& node);
  void select(const Node& node);
  void leave(const Node& node);
  void assembly(const Node& node);
  void branch(const Node& condition, LocationId yes, LocationId no);
  /// The two ways on from a condition that the user may have written.
  void decide(const Node& condition, const Expr& holds, LocationId yes, LocationId no, bool keeps_both = false);
  [[nodiscard]] LocationId label(std::uint32_t id) const { return frame_->labels[id]; }

  /// `is_used` says whether anything wants the value.
  Value evaluate(const Node& node, bool is_used = true);
  [[nodiscard]] Value compute(const Node& node, bool is_used);
  [[nodiscard]] Expr test(const Node& node);
  /// Of the first two children, in order.
  [[nodiscard]] std::pair<Value, Value> operands(const Node& node);
  [[nodiscard]] Value element(const Node& node, bool is_accessed);
  [[nodiscard]] Value arithmetic(const Node& node, const Value& left, const tree::CType& type, const Value& right);
  [[nodiscard]] Value conditional(const Node& node);
  [[nodiscard]] Value assignment(const Node& node, bool is_used);
  [[nodiscard]] Value load(const Node& lvalue, const Value& address);
  /// Returns what a load would yield.
  Value store(const Node& lvalue, const Value& address, const Value& value);
  /// An expression that was evaluated off to the side, and is yet to be connected.
  struct Aside {
    LocationId begin, end;
    Value value;
    bool is_pure;
  };
  [[nodiscard]] Aside aside(const std::function<Value()>& evaluation);

  [[nodiscard]] Value call(const Node& node, bool is_used);
  [[nodiscard]] Value call(const tree::Symbol& function, const Invocation& invocation);
  [[nodiscard]] Value call_in_line(const tree::Symbol& function, const Invocation& invocation);
  [[nodiscard]] Value call_primitive(const tree::Symbol& function, std::uint32_t number, const Invocation& invocation);
  [[nodiscard]] Value call_undefined(const tree::Symbol* function, const Invocation& invocation);
  [[nodiscard]] std::optional<Value> call_library(const tree::Symbol& function, const Invocation& invocation);
  void require(const Node& condition, bool is_assertion, const Node& call);
  void fill_or_copy(const Invocation& invocation, bool is_copy);
  [[nodiscard]] Value allocate(const Invocation& invocation, bool is_cleared);
  void release(const Value& pointer);
  void bind(std::uint32_t local, const Value& value);
  /// Runs the body of the current frame, and yields its result.
  [[nodiscard]] Value run_body();
  void open(Frame& frame, const Node* call);

  [[nodiscard]] ObjectId local_object(std::uint32_t local);
  /// One of the current call. `key` tells it from the others.
  [[nodiscard]] ObjectId object_for(const void* key, Object object, const tree::CType& type);
  [[nodiscard]] Value address_of(ObjectId object) { return Value::address_of(object, objects_[object].size); }
  [[nodiscard]] static Value zero(const tree::CType& type);
  void at(Place place) { builder_.place = frame_ != nullptr && frame_->call ? *frame_->call : place; }
  [[nodiscard]] std::string_view text_of(const Node& node) const {
    return frame_ != nullptr && frame_->call ? frame_->call_text : node.text;
  }
  [[nodiscard]] std::string where() const;

  Linkage& link_;
  Objects& objects_;
  std::optional<ThreadId> thread_;
  Builder builder_;
  Access access_;
  Frame* frame_ = nullptr;
  std::size_t depth_ = 0, calls_ = 0;
  /// What the result of the allocation that is being evaluated is cast to.
  const tree::CType* allocated_ = nullptr;
};

}  // namespace proviso::program
