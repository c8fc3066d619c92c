#include "agreason/verify.hpp"
#include "tests/fuzz/fuzz.hpp"

/// The seeds prove the correct pipeline. No text may prove the faulty one, even if the digests are ignored.
void proviso::testing::read_fuzzed(const std::shared_ptr<const lts::Source>& file, lts::Budget& budget) {
  for (const char* bug : {"0", "1"}) {
    const lts::Network network = example_network("pipeline.lts", {{"BUG", bug}});
    agreason::StoredProofs stored = agreason::read_proofs(*file, network, budget);
    stored.differences.clear();
    require(agreason::recheck(stored, network, budget).has_value() || *bug == '0');
  }
}
