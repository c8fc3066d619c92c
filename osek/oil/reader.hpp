#pragma once
#include <map>

#include "osek/configuration.hpp"
#include "osek/oil/preprocessor.hpp"

namespace proviso::osek::oil {

/// All that an OIL file says.
struct Description {
  Configuration configuration;
  Remarks remarks;
  /// The file can be read, but no application can be verified with it: a template's placeholder, or another kernel.
  std::vector<lts::Diagnostic> obstacles;
  /// The name of each task where it is declared, and the files that these point into.
  std::vector<Token> task_names;
  std::vector<std::shared_ptr<const lts::Source>> files;
  /// The files that APP_SRC names, as paths from the working folder.
  std::vector<std::string> sources;
  /// The function that HANDLER names, by the name of the ISR.
  std::map<std::string, std::string> handlers;
  /// ERIKA calls it again and again while no task runs.
  std::string idle_hook;
};

/// `folders` and `defines` are those of -I and -D. Throws lts::InputError.
[[nodiscard]] Description read(const std::shared_ptr<const lts::Source>& file,
                               const std::vector<std::string>& folders = {},
                               const std::vector<std::string>& defines = {});

}  // namespace proviso::osek::oil
