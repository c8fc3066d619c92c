#pragma once
#include <optional>
#include <vector>

#include "lts/network.hpp"
#include "lts/search/rules.hpp"
#include "lts/search/search.hpp"
#include "lts/trace.hpp"

namespace proviso::lts {

/// The state space of LTSs in parallel, made on demand. The LTSs must outlive it.
class Product {
 public:
  explicit Product(std::vector<const Lts*> parts);
  /// With the network's priority and its rule for END. Its scopes must be sealed.
  explicit Product(const Network& network);

  [[nodiscard]] std::vector<Chunk> initial() const { return std::vector<Chunk>(set_.width); }
  void expand(const Chunk* state, Successors& out) const;
  [[nodiscard]] bool is_end(const Chunk* state) const;

  [[nodiscard]] StateId local_state(const Chunk* state, std::uint32_t part) const {
    return set_.fields[part].read(state);
  }
  /// The work that it took to build.
  [[nodiscard]] Work setup_work() const { return setup_work_; }

  /// The moves behind a path, and behind the step into ERROR that follows it. Components are numbered as parts.
  [[nodiscard]] Trace trace_of(const Path& path, std::optional<Fault> fault = std::nullopt) const;

 private:
  /// Neighbouring fields, read as one number that selects the rules worth trying. Guards that lie inside the window
  /// are settled when it is built.
  struct Window {
    Field field;
    std::size_t first_entry;
  };

  void add_window(std::uint32_t first_part, std::uint32_t last_part);
  template <std::size_t Width>
  void apply_plain_rules(const Chunk* state, Successors& out) const;
  void apply_with_lookups(const Rule& rule, std::uint32_t lead_chunk, const Chunk* state, Successors& out) const;
  void apply_priority(std::size_t first, std::size_t first_fault, Successors& out) const;
  [[nodiscard]] Step step_of(ActionId action, const Chunk* source, const Chunk* target) const;

  std::vector<const Lts*> parts_;
  RuleSet set_;
  std::vector<Window> plain_windows_, lookup_windows_;
  /// The rules of entry e are rule_lists_[entries_[e]] up to rule_lists_[entries_[e + 1]].
  std::vector<std::uint32_t> entries_{0}, rule_lists_;
  std::size_t most_plain_successors_ = 0;
  std::vector<bool> preferred_;  // By action; empty without a priority.
  bool can_end_ = false;
  Work setup_work_ = 0;
};

static_assert(StateSpace<Product>);

/// A shortest trace on which one of the parts enters ERROR.
[[nodiscard]] std::optional<Trace> find_error(std::vector<const Lts*> parts, Budget& budget);

}  // namespace proviso::lts
