#include "cli/interrupt.hpp"

#include <csignal>
#include <cstdint>
#include <ctime>
#include <exception>
#include <new>
#include <string_view>
#include <typeinfo>
#include <utility>

#include <cxxabi.h>
#include <unistd.h>

#include "cli/command.hpp"

namespace proviso::cli {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<std::int64_t> interrupted_at_ms = 0;
std::atomic<const char*> open_draft = nullptr;

/// Safe in a signal handler, and allocates nothing.
[[noreturn]] void end_at_once(std::string_view message) {
  if (const char* draft = open_draft) unlink(draft);
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
  _exit(static_cast<int>(Exit::NoVerdict));
}

void on_interrupt(int /*signal*/) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const std::int64_t now_ms = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  std::int64_t first_ms = 0;
  interrupted = true;
  // timeout(1) sends each signal twice, to its child and to its group.
  if (interrupted_at_ms.compare_exchange_strong(first_ms, now_ms) || now_ms - first_ms < 1000) return;
  end_at_once("\nproviso: stopped: interrupted\n");
}

std::terminate_handler usual_termination = nullptr;

void on_termination() {
  // Z3's own exception has no public type.
  const std::type_info* thrown = abi::__cxa_current_exception_type();
  const std::string_view name = thrown == nullptr ? "" : thrown->name();
  if (name == typeid(std::bad_alloc).name() || name.ends_with("out_of_memory_error")) {
    end_at_once("proviso: stopped: the memory limit was reached\n");
  }
  usual_termination();
}

}  // namespace

const std::atomic<bool>& catch_interrupts() {
  struct sigaction action = {}, hang_up = {};
  action.sa_handler = on_interrupt;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // As under nohup.
  return interrupted;
}

void catch_fatal_lack_of_memory() {
  if (std::get_terminate() != on_termination) usual_termination = std::set_terminate(on_termination);
}

Draft::Draft(std::string path) : path_(std::move(path)) { open_draft = path_.c_str(); }

Draft::~Draft() {
  unlink(path_.c_str());
  open_draft = nullptr;
}

}  // namespace proviso::cli
