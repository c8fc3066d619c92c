#include "tests/fuzz/fuzz.hpp"

void proviso::testing::read_fuzzed(const std::shared_ptr<const lts::Source>& file, lts::Budget& budget) {
  lts::LoadOptions options{.files = {file}};
  if (file->text.size() % 2 != 0) {  // Half of the texts take the way of processes that are too large to enumerate.
    options.lowering = {[](const auto&...) { return true; }, 0};
  }
  static_cast<void>(lts::load_model(options, budget));
}
