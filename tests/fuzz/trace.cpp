#include "cli/simulate/trace_file.hpp"
#include "tests/fuzz/fuzz.hpp"

void proviso::testing::read_fuzzed(const std::shared_ptr<const lts::Source>& file, lts::Budget& budget) {
  static const lts::Network network = example_network("input_output.lts", {{"BUG", "1"}});
  lts::Simulator simulator(network);
  cli::replay(cli::read_trace(*file, ""), simulator, budget);
  require(lts::Replay(network).take(simulator.trace()));
}
