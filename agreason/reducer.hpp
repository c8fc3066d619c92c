#pragma once
#include "agreason/shape.hpp"

namespace proviso::agreason {

/// Composes, hides, determinises and minimises a cluster, once for each shape.
class Reducer {
 public:
  explicit Reducer(Session& session) : session_(session) {}

  /// The minimal traces of the parts over `kept`, or for a goal its minimal errors. Null if that takes more work than
  /// `allowance`.
  [[nodiscard]] SharedLts reduce(const std::vector<SharedLts>& parts, const Alphabet& kept, bool is_goal,
                                 Work allowance);

 private:
  struct Entry {
    SharedLts result;
    Work tried = 0;
  };

  Session& session_;
  boost::unordered_flat_map<Shape, Entry> known_;
  std::size_t stored_ = 0;
};

}  // namespace proviso::agreason
