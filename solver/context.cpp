#include "solver/context.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <new>

namespace proviso::solver {
namespace {

/// Z3_mk_context_rc returns null when memory is short, and z3::context uses that handle unchecked. So the room for its
/// tables, 17 MB in Z3 5.1, is tried first. No page of it is touched.
std::unique_ptr<z3::config> prepare_context() {
  constexpr std::size_t room = 20 << 20;
  void* volatile trial = ::operator new(room);
  ::operator delete(trial);
  Z3_toggle_warning_messages(false);
  return std::make_unique<z3::config>();
}

}  // namespace

Context::Context() : z3::context(*prepare_context()) {}

z3::params limited_to(z3::context& context, std::uint64_t work) {
  z3::params parameters(context);
  parameters.set("ctrl_c", false);
  parameters.set("rlimit", static_cast<unsigned>(std::min<std::uint64_t>(work, std::numeric_limits<unsigned>::max())));
  return parameters;
}

void throw_if_out_of_memory(std::string_view failure) {
  if (failure.ends_with("out of memory") || failure.ends_with("bad_alloc")) throw std::bad_alloc();
}

std::string gave_up(std::string_view failure) {
  throw_if_out_of_memory(failure);
  return std::string("Z3 gave up: ").append(failure);
}

}  // namespace proviso::solver
