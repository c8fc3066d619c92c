#pragma once
#include <cstdint>
#include <functional>
#include <optional>

namespace proviso::cli {

/// From now on an allocation past `bytes`, or else past most of what is free, throws std::bad_alloc. So the kernel has
/// no reason to kill the process.
void cap_memory(std::optional<std::uint64_t> bytes);

/// Runs `job`, and any program that it starts, under the limit that this process was started with.
void without_memory_cap(const std::function<void()>& job);

}  // namespace proviso::cli
