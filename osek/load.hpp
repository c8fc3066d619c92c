#pragma once
#include "osek/application.hpp"
#include "osek/oil/reader.hpp"
#include "program/sources.hpp"

namespace proviso::osek {

struct LoadOptions {
  /// With neither files nor compile commands, the C files are those of APP_SRC. Its `generated` sources and `headers`
  /// are kept, and may include os.h.
  program::BuildOptions build;
  /// As in program::LinkOptions.
  std::map<std::string, program::Range> ranges;
  /// Functions that the vendor's runtime calls: from an interrupt of category 2, and in this order before the kernel
  /// starts.
  std::vector<std::string> isrs, startup;
  /// Functions whose calls become primitives after the Services, for a StubbedApplication to replace.
  std::vector<std::string> stubs;
};

/// Compiles the C files against the supplied os.h, and gives each task, ISR, hook and callback its thread. The remarks
/// of `description` join those of the program. Throws lts::InputError.
[[nodiscard]] Application load(const oil::Description& description, const LoadOptions& options);

}  // namespace proviso::osek
