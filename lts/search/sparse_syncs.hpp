#pragma once
#include <optional>

#include "lts/base/buckets.hpp"
#include "lts/search/sync_tables.hpp"

namespace proviso::lts {

/// What a state enables, for alphabets so large that a row of bits costs more than the few syncs that are on offer.
/// Each sync is led by the part that offers it most rarely, and the others are asked only when that one does.
class SparseSyncs {
 public:
  /// None where the rows of bits should be faster.
  [[nodiscard]] static std::optional<SparseSyncs> if_cheaper(std::span<const Lts* const> parts,
                                                             const SyncTables& tables);

  /// Replaces `enabled` by the numbers of the syncs, for the same parts and tables.
  void find_enabled(std::span<const Lts* const> parts, const SyncTables& tables, const Chunk* state,
                    std::vector<Chunk>& enabled) const;

 private:
  /// For each part and each of its states, the syncs that it leads and offers there.
  std::vector<Buckets<std::uint32_t>> led_;
  /// For each sync, its other parts.
  Buckets<std::uint32_t> followers_;
};

}  // namespace proviso::lts
