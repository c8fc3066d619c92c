#pragma once
#include <optional>
#include <queue>
#include <set>
#include <vector>

#include "lts/base/budget.hpp"
#include "lts/deadlock/problem.hpp"

namespace proviso::lts {

/// Decides whether the parts of a problem can get stuck without building their product: two neighbours are composed,
/// the actions that nobody else knows are hidden, and the result is reduced to its stable failures, again and again.
///
/// The order decides everything. A merge that does not grow is taken at once; otherwise the smallest result wins.
class FailuresReduction {
 public:
  explicit FailuresReduction(const DeadlockProblem& problem);

  /// Tries one merge, or traces the deadlock through one. The work of a call is at most a few times that of an earlier
  /// one.
  void advance(Budget& budget);

  [[nodiscard]] bool is_finished() const { return finished_; }
  /// Once finished: how the parts get stuck, if they can.
  [[nodiscard]] const std::optional<Trace>& trace() const { return trace_; }
  [[nodiscard]] std::size_t merges() const { return clusters_.size() - part_count_; }

 private:
  using ClusterId = std::uint32_t;
  /// The first clusters are the parts.
  struct Cluster {
    SharedLts lts;
    std::vector<ClusterId> children;
    bool is_merged = false;
  };
  struct Candidate {
    /// Untried candidates come first. Then the size of the result, or a guess at it if it was too much work.
    std::pair<bool, std::size_t> rank;
    std::vector<ClusterId> children;
    Work allowance;
    SharedLts result;
    bool operator<(const Candidate& other) const {
      return std::tie(rank, children) > std::tie(other.rank, other.children);
    }
  };
  /// What a cluster must do for the whole to get stuck: take `word`, and settle where it refuses `refused`.
  struct Failure {
    ClusterId cluster;
    std::vector<ActionId> word;
    Alphabet refused;
  };

  void propose_merges(ClusterId id);
  [[nodiscard]] Alphabet interface_of(const std::vector<ClusterId>& children) const;
  [[nodiscard]] std::vector<const Lts*> lts_of(const std::vector<ClusterId>& children) const;
  void try_merge(Candidate candidate, Budget& budget);
  void merge(const Candidate& candidate);
  void explain(const Failure& failure, Budget& budget);
  [[nodiscard]] Trace interleave() const;

  std::size_t part_count_;
  std::vector<Cluster> clusters_;
  /// For each action, the clusters that know it and are not merged yet.
  std::vector<std::set<ClusterId>> knowers_;
  std::priority_queue<Candidate> candidates_;
  std::vector<Failure> failures_;
  /// The way of each part into the deadlock.
  std::vector<std::vector<Edge>> paths_;
  std::optional<Trace> trace_;
  bool finished_ = false;
};

}  // namespace proviso::lts
