#pragma once
#include <boost/container_hash/hash.hpp>

#include "agreason/session.hpp"

namespace proviso::agreason {

/// Some LTSs, with their actions replaced by their ranks in `all`. Copies of a component have equal shapes wherever
/// they stand, so work that is done for one shape serves them all. It is the whole structure, not a digest.
struct Shape {
  Shape(const std::vector<const Lts*>& parts, const Alphabet& all);

  /// Makes a subset of the actions part of the shape.
  void add(const Alphabet& subset, const Alphabet& all);

  std::vector<std::uint32_t> numbers;

  bool operator==(const Shape&) const = default;
  friend std::size_t hash_value(const Shape& shape) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(shape.numbers.data()), shape.numbers.size() * sizeof(std::uint32_t)});
  }
};

/// The same LTS over another alphabet of the same size, rank for rank.
[[nodiscard]] Lts over_alphabet(const Lts& lts, const Alphabet& alphabet);

}  // namespace proviso::agreason
