#include "osek/oil/reader.hpp"
#include "tests/fuzz/fuzz.hpp"

void proviso::testing::read_fuzzed(const std::shared_ptr<const lts::Source>& file, lts::Budget& /*budget*/) {
  if (file->text.contains("include")) return;  // The result would depend on this machine's files.
  static_cast<void>(osek::oil::read(file));
}
