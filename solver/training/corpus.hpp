#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lts/base/diagnostic.hpp"

namespace proviso::solver {

/// What one SMT-LIB file asserts at its first `check-sat`.
struct Formula {
  std::shared_ptr<const lts::Source> source;
  std::uint64_t digest = 0;
  std::size_t folder = 0;  ///< Which of the given folders holds it.
};

/// The .smt2 files in and below the folders, in a fixed order, each text once. Throws lts::InputError.
[[nodiscard]] std::vector<Formula> read_corpus(std::span<const std::string> folders);

/// A 64-bit hash that is the same on every platform, since files keep it.
[[nodiscard]] std::uint64_t digest_of(std::string_view text);

}  // namespace proviso::solver
