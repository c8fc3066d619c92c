#include "lts/search/chunk_array.hpp"

#include <algorithm>
#include <cstdlib>

#include <sys/mman.h>

namespace proviso::lts {
namespace {

constexpr std::size_t huge_page_chunks = (std::size_t{2} << 20) / sizeof(Chunk);

#ifdef PROVISO_SANITIZED  // The sanitizers check the heap, and do not follow mremap.
bool is_mapped(std::size_t) { return false; }
#else
bool is_mapped(std::size_t chunks) { return chunks >= huge_page_chunks; }
#endif

}  // namespace

bool ChunkArray::grow(std::size_t at_least) {
  if (at_least <= size_) return true;
  std::size_t size = at_least;
  void* memory = nullptr;
  if (is_mapped(size)) {
    size = (size + huge_page_chunks - 1) / huge_page_chunks * huge_page_chunks;
    const std::size_t bytes = size * sizeof(Chunk);
    memory = is_mapped(size_) ? mremap(data_, size_ * sizeof(Chunk), bytes, MREMAP_MAYMOVE)
                              : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return false;
    madvise(memory, bytes, MADV_HUGEPAGE);
  } else {
    memory = std::calloc(size, sizeof(Chunk));
    if (memory == nullptr) return false;
  }
  if (!is_mapped(size_)) {
    std::copy_n(data_, size_, static_cast<Chunk*>(memory));
    release();
  }
  data_ = static_cast<Chunk*>(memory);
  size_ = size;
  return true;
}

void ChunkArray::release() {
  if (is_mapped(size_)) {
    munmap(data_, size_ * sizeof(Chunk));
  } else {
    std::free(data_);
  }
  data_ = nullptr;
  size_ = 0;
}

}  // namespace proviso::lts
