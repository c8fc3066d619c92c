#pragma once
#include <iosfwd>
#include <map>

#include "agreason/session.hpp"

namespace proviso::agreason {

/// A proof file, bound to the components of a network by their names. docs/proofs.md gives the format.
struct StoredProofs {
  /// By checked component. A component that the network lacks has no LTS, and an action that it lacks is a new one.
  /// An empty proof stands for a search of the whole network.
  std::map<ComponentId, lts::Proof> proofs;
  /// How the network differs from the one that the file was written for.
  std::vector<std::string> differences;
};

/// Every safety check of `checks` must hold.
void write_proofs(std::ostream& out, const lts::Network& network, const std::vector<lts::Check>& checks);

/// Throws InputError if the text is no proof file. Whether the proofs are right is for recheck.hpp to say.
[[nodiscard]] StoredProofs read_proofs(const lts::Source& source, const lts::Network& network, Budget& budget);

}  // namespace proviso::agreason
