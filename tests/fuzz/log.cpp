#include "program/synth/log.hpp"

#include "tests/fuzz/fuzz.hpp"

void proviso::testing::read_fuzzed(const std::shared_ptr<const lts::Source>& file, lts::Budget& /*budget*/) {
  const program::synth::Log log = program::synth::read_log(*file);
  require(!log.lines.empty() && log.lines.size() == log.rows.size());
}
