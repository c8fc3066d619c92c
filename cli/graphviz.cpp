#include "cli/graphviz.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <thread>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/companions.hpp"
#include "cli/memory_cap.hpp"
#include "lts/base/diagnostic.hpp"

namespace proviso::cli {
namespace {

/// A nameless file in memory. Unlike a pipe, it cannot make either side wait for the other; and no full disk can cut a
/// drawing short, which dot does not always notice.
class Spool {
 public:
  explicit Spool(std::string_view text = "") {
    if (!file_ || std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
        std::fseek(file_.get(), 0, SEEK_SET) != 0) {
      throw lts::InputError(fmt::format("cannot write a temporary file: {}", std::strerror(errno)));
    }
  }

  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }

  [[nodiscard]] std::string text() const {
    std::string text;
    std::array<char, 1 << 16> block{};
    for (ssize_t got = 0; (got = pread(descriptor(), block.data(), block.size(), text.size())) > 0;) {
      text.append(block.data(), got);
    }
    return text;
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  std::unique_ptr<std::FILE, Close> file_{fdopen(memfd_create("dot", 0), "w+")};
};

/// The streams become standard input, output and error.
pid_t start_dot(const std::string& format, const std::array<Spool, 3>& streams) {
  posix_spawn_file_actions_t redirections;
  posix_spawn_file_actions_init(&redirections);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&redirections, streams[i].descriptor(), i);
  // Ignored signals are inherited, and dot would then end well after a write that failed.
  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &fatal);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  int error = 0;
  std::string name = "dot", option = "-T" + format;  // Graphviz takes the layout from the name that it is run under.
  const std::array<char*, 3> arguments{name.data(), option.data(), nullptr};
  for (const std::string& program : {name, beside_program("proviso-dot")}) {
    error = posix_spawnp(&child, program.c_str(), &redirections, &attributes, arguments.data(), environ);
    if (error == 0) break;
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&redirections);
  if (error != 0)
    throw lts::InputError(fmt::format("cannot run Graphviz's dot: {}; is it on PATH?", std::strerror(error)));
  return child;
}

}  // namespace

std::string run_dot(std::string_view graphs, const std::string& format, const lts::Limits& limits) {
  const std::array<Spool, 3> streams{Spool(graphs), Spool(), Spool()};
  pid_t child = 0;
  // The graphs are small, and dot is run also to report that the cap was reached.
  without_memory_cap([&] { child = start_dot(format, streams); });
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (const char* reason = limits.stop_reason()) {
      kill(child, SIGKILL);
      waitpid(child, nullptr, 0);
      throw lts::Stopped(reason);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  if (status == 0) return streams[1].text();
  if (const char* reason = limits.stop_reason()) throw lts::Stopped(reason);  // Ctrl-C reaches dot too.
  throw lts::InputError("Graphviz's dot failed: " +
                        (WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : boost::trim_copy(streams[2].text())));
}

}  // namespace proviso::cli
