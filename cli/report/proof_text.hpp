#pragma once
#include "lts/proof.hpp"

namespace proviso::cli {

/// The chain of assumptions in a proof, with the size of each and what stands on either side.
[[nodiscard]] std::string describe_proof(const lts::Proof& proof, const lts::Network& network);

/// An assumption as FSP that `--assumption` reads back.
[[nodiscard]] std::string assumption_fsp(const lts::Lemma& assumption, const lts::Network& network,
                                         const std::string& name);

}  // namespace proviso::cli
