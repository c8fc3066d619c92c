#pragma once
#include <cstddef>

#include "lts/search/state_space.hpp"

namespace proviso::lts {

/// An array of zeroed chunks. A large one lies on huge pages, which random access needs to be fast, and grows without
/// a copy, which would double the peak of memory.
class ChunkArray {
 public:
  ChunkArray() = default;
  ChunkArray(const ChunkArray&) = delete;
  ChunkArray& operator=(const ChunkArray&) = delete;
  ~ChunkArray() { release(); }

  [[nodiscard]] Chunk* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Keeps the content. Returns false, and changes nothing, if memory is short.
  [[nodiscard]] bool grow(std::size_t at_least);
  void release();

 private:
  Chunk* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace proviso::lts
