#include <array>

#include "agreason/verify.hpp"
#include "tests/fuzz/fuzz.hpp"

/// The seeds prove the correct pipeline. No text may prove the faulty one, even if the digests are ignored.
void proviso::testing::read_fuzzed(const std::shared_ptr<const lts::Source>& file, lts::Budget& budget) {
  static const std::array twins{example_network("pipeline.lts"), example_network("pipeline.lts", {{"BUG", "1"}})};
  for (const lts::Network& network : twins) {
    agreason::StoredProofs stored = agreason::read_proofs(*file, network, budget);
    std::erase_if(stored.differences,
                  [](const std::string& difference) { return difference.ends_with("has changed"); });
    require(agreason::recheck(stored, network, budget).has_value() || &network == &twins.front());
  }
}
