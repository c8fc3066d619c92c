#pragma once
#include <optional>
#include <vector>

#include "lts/network.hpp"
#include "lts/search/search.hpp"
#include "lts/search/sparse_syncs.hpp"
#include "lts/trace.hpp"

namespace proviso::lts {

/// The state space of LTSs in parallel, made on demand. The LTSs must outlive it.
class Product {
 public:
  explicit Product(std::vector<const Lts*> parts);
  /// Charges the work of building it, most of that beforehand: a search that cannot afford it never starts.
  Product(std::vector<const Lts*> parts, Budget& budget);
  /// With the network's priority and its rule for END. Its scopes must be sealed.
  explicit Product(const Network& network);

  [[nodiscard]] std::vector<Chunk> initial() const { return std::vector<Chunk>(tables_.width); }
  void expand(const Chunk* state, Successors& out) const { (this->*expand_)(state, out); }
  [[nodiscard]] bool is_end(const Chunk* state) const;
  /// Under a priority, a step can disable one that it shares no part with.
  [[nodiscard]] bool commutes() const { return !sparse_ && preferred_.empty() && !tables_.earlier_commuting.empty(); }

  [[nodiscard]] StateId local_state(const Chunk* state, std::uint32_t part) const {
    return tables_.fields[part].read(state);
  }
  /// The work that it took to build.
  [[nodiscard]] Work setup_work() const { return setup_work_; }

  /// The moves behind a path, and behind the step into ERROR that follows it. Components are numbered as parts.
  [[nodiscard]] Trace trace_of(const Path& path, std::optional<Fault> fault = std::nullopt) const;

 private:
  template <std::size_t Width, std::size_t Words>
  void expand_as(const Chunk* state, Successors& out) const;
  void expand_sparsely(const Chunk* state, Successors& out) const;
  [[nodiscard]] Chunk* enabled_among_many(const Chunk* state, std::vector<Chunk>& scratch) const;
  void apply_general(std::uint32_t sync, const Chunk* state, Successors& out) const;
  [[nodiscard]] Step step_of(ActionId action, const Chunk* source, const Chunk* target) const;

  std::vector<const Lts*> parts_;
  SyncTables tables_;
  std::optional<SparseSyncs> sparse_ = SparseSyncs::if_cheaper(parts_, tables_);
  /// expand_as, for the sizes of a state and of a set of syncs; 0 stands for any size.
  void (Product::*expand_)(const Chunk*, Successors&) const;
  /// A set of syncs; empty without a priority.
  std::vector<Chunk> preferred_;
  bool can_end_ = false;
  Work setup_work_ = 0;
};

static_assert(CommutingSpace<Product>);

/// A shortest trace on which one of the parts enters ERROR.
[[nodiscard]] std::optional<Trace> find_error(std::vector<const Lts*> parts, Budget& budget);

}  // namespace proviso::lts
