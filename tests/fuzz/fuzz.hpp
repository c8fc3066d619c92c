#pragma once
#include <cstdlib>
#include <cstring>

#include "lts/model.hpp"

namespace proviso::testing {

/// Each fuzzer defines this. It may refuse the file with lts::InputError; any other failure is a finding.
void read_fuzzed(const std::shared_ptr<const lts::Source>& file, lts::Budget& budget);

inline void require(bool condition) {
  if (!condition) std::abort();
}

inline lts::Network example_network(const std::string& name, const lts::fsp::Overrides& constants = {}) {
  lts::Budget budget;
  const auto file = lts::read_source(PROVISO_SOURCE_DIR "/models/" + name);
  return lts::load_model({.files = {file}, .constants = constants}, budget).network;
}

}  // namespace proviso::testing

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace proviso;
  // A short text can ask for much work. What is not counted as work shows as a time-out, since Ctrl-C would miss it
  // too.
  constexpr lts::Work allowance = 100'000;
  if (std::memchr(data, 0, size) != nullptr) return -1;  // read_source() refuses these.
  const auto file = std::make_shared<const lts::Source>(lts::Source{"fuzzed", std::string(data, size)});
  try {
    lts::Budget budget;
    static_cast<void>(
        lts::run_until_stopped([&] { budget.attempt(allowance, [&] { testing::read_fuzzed(file, budget); }); }));
  } catch (const lts::InputError& error) {
    testing::require(!error.diagnostics().empty());
  }
  return 0;
}
