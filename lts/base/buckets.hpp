#pragma once
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

namespace proviso::lts {

/// Values grouped by a dense key, in one array. Each group keeps the order in which its values were given.
template <class Value>
class Buckets {
 public:
  Buckets() = default;

  /// `fill(put)` is called twice, and must call `put(key, value)` for the same pairs each time.
  template <class Fill>
  Buckets(std::size_t keys, const Fill& fill) : first_(keys + 2) {
    fill([&](std::size_t key, const Value&) { ++first_[key + 2]; });
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    values_.resize(first_.back());
    fill([&](std::size_t key, const Value& value) { values_[first_[key + 1]++] = value; });
  }

  [[nodiscard]] std::span<const Value> operator[](std::size_t key) const {
    return {values_.data() + first_[key], values_.data() + first_[key + 1]};
  }

 private:
  std::vector<std::size_t> first_;
  std::vector<Value> values_;
};

}  // namespace proviso::lts
