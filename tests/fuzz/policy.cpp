#include "solver/policy/policy_file.hpp"
#include "tests/fuzz/fuzz.hpp"

void proviso::testing::read_fuzzed(const std::shared_ptr<const lts::Source>& file, lts::Budget& /*budget*/) {
  static_cast<void>(solver::parse_policy(*file));
}
