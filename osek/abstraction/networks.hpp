#pragma once
#include "osek/abstraction/space.hpp"

namespace proviso::osek {

/// An abstraction as finite components: one for each thread of the cone, the kernel, the data, and the monitor if there
/// is one. The first is the one that enters ERROR where a proved site fails. The kernel and the data have the states
/// that the whole can reach, and there allow each failure that they cannot rule out by themselves.
[[nodiscard]] lts::Network network_of(const Subjects& subjects, std::span<const Site> sites,
                                      std::span<const Site> proved, const Precision& precision,
                                      solver::Queries& queries, lts::Budget& budget);

/// Learns what the first component assumes of the rest, and proves that of them. Nothing if that fails.
[[nodiscard]] std::optional<lts::Proof> prove_compositionally(const lts::Network& network, const lts::Limits& limits,
                                                              lts::Statistics& statistics);

/// Several networks in one FSP file, each a composite of its own.
class FspExport {
 public:
  void add(const lts::Network& network, const std::string& purpose);
  [[nodiscard]] std::string text() const;

 private:
  std::string text_;
  std::size_t count_ = 0;
};

}  // namespace proviso::osek
