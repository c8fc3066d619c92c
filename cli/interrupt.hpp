#pragma once
#include <atomic>
#include <string>

namespace proviso::cli {

/// From now on Ctrl-C, SIGTERM and SIGHUP set the flag, and the command ends as soon as it sees that. Since parts of Z3
/// cannot look, another signal a second or more after the first ends the process at once.
const std::atomic<bool>& catch_interrupts();

/// Z3 allocates in destructors, from which no exception can escape. From now on, running out of memory in such a place
/// ends the process with a message and without a verdict, not with an abort.
void catch_fatal_lack_of_memory();

/// A file that is being written, and that is removed unless it has been renamed by the time that this object, or the
/// process, comes to an end. There is one at a time.
class Draft {
 public:
  explicit Draft(std::string path);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace proviso::cli
