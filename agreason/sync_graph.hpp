#pragma once
#include <boost/container/small_vector.hpp>

#include "agreason/lemmas.hpp"

namespace proviso::agreason {

/// Which of some lemmas know which action.
class SyncGraph {
 public:
  SyncGraph(const Lemmas& lemmas, std::span<const LemmaId> members);

  void add(LemmaId member);
  void remove(LemmaId member);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<const LemmaId> knowing(ActionId action) const;

  /// Visits members breadth-first from `start`, which need not be members, while `visit` returns true. `closed`
  /// members are neither visited nor crossed.
  void spread(std::span<const LemmaId> start, const std::function<bool(LemmaId)>& closed,
              const std::function<bool(LemmaId)>& visit) const;

 private:
  const Lemmas& lemmas_;
  boost::unordered_flat_map<ActionId, boost::container::small_vector<LemmaId, 2>> knowing_;
  std::size_t size_ = 0;
};

/// Orders all but the first lemma, the goal, by their distance from it and then by their structure and that of their
/// surroundings (colour refinement). Names and places in the file decide only between lemmas that look alike.
void order_by_structure(const Lemmas& lemmas, std::vector<LemmaId>& goal_first);

}  // namespace proviso::agreason
