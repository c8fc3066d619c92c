#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include <z3++.h>
#include <z3_version.h>

namespace proviso::solver {

inline constexpr bool z3_is_at_least_4_12 = Z3_MAJOR_VERSION * 100 + Z3_MINOR_VERSION >= 412;

/// Prints no warnings. Throws std::bad_alloc if there is no room for it, where a plain z3::context would crash.
struct Context : z3::context {
  Context();
};

/// The parameters of a solver that gives up after `work` on Z3's resource counter, or never for 0, and that leaves
/// the program's signal handlers alone.
[[nodiscard]] z3::params limited_to(z3::context& context, std::uint64_t work);

/// Z3 reports a lack of memory as it does any other failure. This throws std::bad_alloc if `failure` is that one.
void throw_if_out_of_memory(std::string_view failure);

/// The reason for an `unknown`, in words for the user. Throws as throw_if_out_of_memory() does.
[[nodiscard]] std::string gave_up(std::string_view failure);

}  // namespace proviso::solver
