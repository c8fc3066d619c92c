#pragma once
#include <deque>
#include <map>
#include <string_view>

#include "program/program.hpp"

/// Parsed C without Clang: what program/clang/ makes, and program/link/ turns into threads. Conversions are explicit,
/// and members are known by their offsets, so files need not agree on their types.
namespace proviso::program::tree {

using SymbolId = std::uint32_t;
/// Numbers the blocks of one function in the order in which they begin. The function itself is block 0.
using BlockId = std::uint32_t;

/// Bits of an unsigned integer. A width of 0 stands for all of it.
struct Bits {
  std::uint8_t shift = 0, width = 0;
};

struct CType {
  enum class Kind : std::uint8_t { Void, Bool, Integer, Float, Pointer, Array, Struct, Union, Function, Unsupported };
  /// Bit-fields that share bytes form one member, an unsigned integer.
  struct Member {
    std::string name;
    std::int64_t offset;
    const CType* type;
  };

  Kind kind = Kind::Void;
  /// In bytes; 0 if it is not known.
  std::int64_t size = 0;
  bool is_signed = false, is_atomic = false;
  /// Of an array or a pointer.
  const CType* element = nullptr;
  bool points_to_const = false;
  std::vector<Member> members;
  /// How many structs and arrays nest in it.
  unsigned depth = 0;

  [[nodiscard]] bool is_integer() const { return kind == Kind::Bool || kind == Kind::Integer; }
  [[nodiscard]] bool is_pointer() const { return kind == Kind::Pointer; }
  [[nodiscard]] bool is_scalar() const { return is_integer() || is_pointer() || kind == Kind::Float; }
  [[nodiscard]] bool is_aggregate() const { return kind == Kind::Array || kind == Kind::Struct || kind == Kind::Union; }
  /// Of an array; 0 if it is not known.
  [[nodiscard]] std::int64_t length() const { return element->size == 0 ? 0 : size / element->size; }
};

/// An expression or a statement. The value of an lvalue, and of any aggregate, is its address.
struct Node {
  enum class Kind : std::uint8_t {
    Constant,     ///< `value`; for floating point, its bits.
    Global,       ///< The variable or function `id`.
    Local,        ///< `id`
    Dereference,  ///< pointer
    Member,       ///< aggregate; at offset `value`.
    Index,        ///< array, index
    AddressOf,    ///< lvalue
    Decay,        ///< array
    Load,         ///< lvalue
    Convert,      ///< operand
    Not,          ///< operand
    Binary,       ///< left `op` right; a pointer stands on the left.
    Compare,      ///< left `op` right, or right `op` left if `is_reversed`; the opposite if `is_negated`.
    And,
    Or,
    Conditional,  ///< condition, then, else; also the statement.
    Sequence,     ///< Has the value of its last child.
    Assign,       ///< lvalue, value
    Update,       ///< lvalue `op`= value, computed in the type `via`.
    Call,         ///< callee, arguments...
    Approximate,  ///< Runs its children, and has a value that is not modelled.
    Assembly,     ///< `id` outputs, then inputs. `value` is 1 if it clobbers memory.
    Unsupported,  ///< `text` names it.
    List,         ///< An initialiser: Elements, and zero elsewhere.
    Element,      ///< value; at offset `value`.
    Declare,      ///< The local `id`, and its initialiser if it has one.
    Loop,         ///< condition, body, step; the body comes first if `is_reversed`.
    Switch,       ///< value, body, Cases...; `id` is the label of the default.
    Case,         ///< low, high; jumps to the label `id`.
    Label,        ///< `id`. `value` is 1 if a jump may come from further down.
    Goto,         ///< `id`
    Return,       ///< The value, if there is one.
  };

  Kind kind = Kind::Sequence;
  const CType* type = nullptr;
  Place place;
  /// As written, within one of Tree::files.
  std::string_view text;
  std::vector<Node> children;
  Integer value = 0;
  std::uint32_t id = 0;
  /// Of a Sequence that is a block with locals of its own, other than the function's.
  BlockId block = 0;
  lts::guarded::Op op = lts::guarded::Op::Add;
  /// Of an Update; and of a Member or Element that is a bit-field, the integer that holds its `bits`.
  const CType* via = nullptr;
  Bits bits;
  bool is_reversed = false, is_negated = false, is_postfix = false;
  /// These hold if they hold of a child. A label counts only if it is a case or the user's.
  bool has_effects = false, has_label = false, has_variables = false;

  [[nodiscard]] const Node& operator[](std::size_t child) const { return children[child]; }
};

struct Local {
  std::string name;
  const CType* type;
  Place place;
  BlockId block = 0;
  /// Other than by its initialiser.
  bool is_assigned = false;
  bool is_addressed = false;
};

struct Block {
  /// It holds the blocks after itself up to this one.
  BlockId last = 0;
  bool has_locals = false;
  /// If it has locals, or is the function.
  Place end;
};

struct Body {
  Node code;
  /// The parameters come first.
  std::vector<Local> locals;
  std::vector<Block> blocks;
  /// For each label, the innermost block around it.
  std::vector<BlockId> labels;
  std::uint32_t parameter_count = 0, return_count = 0;
  /// A goto or a case may jump past a declaration.
  bool can_skip = false;
  const CType* result = nullptr;
  std::vector<SymbolId> mentions;
};

/// A function or a variable of static duration. String literals are such variables too.
struct Symbol {
  enum class Definition : std::uint8_t { None, Weak, Strong };

  std::string name;
  const CType* type = nullptr;
  Place place;
  Definition definition = Definition::None;
  bool is_static = false, is_const = false;
  /// Some declaration lets it change: that lacks `const`, has `volatile`, or gives it a fixed address.
  bool may_change = false;
  bool is_in_main_file = false;
  /// Its body stands in a header that the user did not write.
  bool is_supplied = false;
  /// Some file declares it, rather than just calling it.
  bool is_declared = false;
  /// A header of the C library declares it.
  bool is_library = false;
  bool never_returns = false, is_pure = false;
  /// Of a function whose prototype ends in an ellipsis, how many parameters come before.
  std::optional<std::size_t> fixed_parameters;
  std::optional<Node> initialiser;
  std::optional<Body> body;

  [[nodiscard]] bool is_function() const { return type->kind == CType::Kind::Function; }
};

struct Tree {
  std::vector<std::shared_ptr<const lts::Source>> files;
  std::deque<CType> types;
  std::deque<Symbol> symbols;
  /// The symbols with external linkage, by the names that a linker sees.
  std::map<std::string, SymbolId, std::less<>> externals;
  std::vector<Place> assertions;
  bool is_big_endian = false;

  [[nodiscard]] lts::Diagnostic diagnostic(Place place, std::string message) const;

 private:
  /// By file, once it has had a diagnostic: the offsets at which its lines begin.
  mutable std::map<std::uint32_t, std::vector<std::size_t>> line_starts_;
};

/// Reads only the line that begins at offset `begin`, so that many errors in a long file stay cheap.
[[nodiscard]] lts::Diagnostic diagnostic_in(const lts::Source& source, std::uint32_t line, std::size_t begin,
                                            std::size_t bytes_before, std::string message);

/// Whether a call of this function states an assertion, or its failure.
[[nodiscard]] bool is_assertion(std::string_view function);
[[nodiscard]] bool is_failed_assertion(std::string_view function);

}  // namespace proviso::program::tree
