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
#include <sys/wait.h>
#include <unistd.h>

#include "cli/companions.hpp"
#include "lts/base/diagnostic.hpp"

namespace proviso::cli {
namespace {

/// A nameless file. Unlike a pipe, it cannot make either side wait for the other.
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
  std::unique_ptr<std::FILE, Close> file_{std::tmpfile()};
};

/// The streams become standard input, output and error.
pid_t start_dot(const std::string& format, const std::array<Spool, 3>& streams) {
  posix_spawn_file_actions_t redirections;
  posix_spawn_file_actions_init(&redirections);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&redirections, streams[i].descriptor(), i);
  pid_t child = 0;
  int error = 0;
  std::string name = "dot", option = "-T" + format;  // Graphviz takes the layout from the name that it is run under.
  const std::array<char*, 3> arguments{name.data(), option.data(), nullptr};
  for (const std::string& program : {name, beside_program("proviso-dot")}) {
    error = posix_spawnp(&child, program.c_str(), &redirections, nullptr, arguments.data(), environ);
    if (error == 0) break;
  }
  posix_spawn_file_actions_destroy(&redirections);
  if (error != 0)
    throw lts::InputError(fmt::format("cannot run Graphviz's dot: {}; is it on PATH?", std::strerror(error)));
  return child;
}

}  // namespace

std::string run_dot(std::string_view graphs, const std::string& format, const lts::Limits& limits) {
  const std::array<Spool, 3> streams{Spool(graphs), Spool(), Spool()};
  const pid_t child = start_dot(format, streams);
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (const char* reason = limits.stop_reason()) {
      kill(child, SIGKILL);
      waitpid(child, nullptr, 0);
      throw lts::Stopped(reason);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  if (status != 0) throw lts::InputError("Graphviz's dot failed: " + boost::trim_copy(streams[2].text()));
  return streams[1].text();
}

}  // namespace proviso::cli
