#pragma once
#include "lts/search/search.hpp"
#include "osek/abstraction/space.hpp"
#include "program/analysis/path_query.hpp"

namespace proviso::osek {

/// A path of an abstract system, one statement or one step of the kernel at a time.
struct Counterexample {
  struct Stride {
    const Move* move;
    /// None for a step of the kernel alone.
    StatementId statement;
    /// The thread that was current before the move, and where it stood.
    ThreadId current;
    LocationId location;
  };

  /// `path` may have an action more than it has states between, into ERROR. The space must outlive this.
  Counterexample(const System& system, const Space& space, const lts::Path& path);

  std::vector<Stride> strides;
  /// By stride.
  std::vector<Effect> effects;
  /// By action of the path: its first stride.
  std::vector<std::size_t> starts;
  /// What must hold at its end.
  Expr ending;
  /// What loosened() has made free.
  std::set<VariableId> freed;

  [[nodiscard]] program::PathAnswer ask(const System& system, solver::Queries& queries, lts::Budget& budget) const;
  /// The same path, on which each read of a free variable gives any value. With a precision, so does each
  /// assignment that it blurs.
  [[nodiscard]] Counterexample loosened(const std::function<bool(VariableId)>& is_free,
                                        const Precision* precision = nullptr) const;
  /// Which guards a slice keeps: those that read what the last move depends on; also the kernel's; or also those that
  /// decide whether that is written, or whether the last move is come to.
  enum class Guards : std::uint8_t { Data, Kernel, Control };
  /// The same path with fewer guards, as in Jhala and Majumdar's path slicing.
  [[nodiscard]] Counterexample sliced(const System& system, Guards kept) const;
  /// The same path, on which all that depends on the number of ticks is possible.
  [[nodiscard]] Counterexample untimed(const System& system) const;
  [[nodiscard]] bool reads_clock(const System& system, std::size_t stride) const;
};

}  // namespace proviso::osek
