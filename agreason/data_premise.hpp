#pragma once
#include "agreason/session.hpp"
#include "solver/queries/queries.hpp"

namespace proviso::agreason {

/// The premise of an assumption or a search whose parts include guarded components: they stay out of ERROR for as long
/// as the assumption, if there is one, is kept.
class DataPremise {
 public:
  /// `parts` are those of `lemma`, and must outlive this.
  DataPremise(const lts::Lemma& lemma, const std::vector<const lts::Lemma*>& parts, const lts::Network& network,
              Budget& budget);

  [[nodiscard]] const lts::guarded::Composition& composition() const { return composition_; }

  /// As a lemma keeps them.
  [[nodiscard]] std::vector<lts::Invariant> stored(const solver::Invariants& invariants) const;

  /// Why the invariants do not prove the premise. Throws Stopped if the solver cannot tell.
  [[nodiscard]] std::optional<std::string> flaw_in(const std::vector<lts::Invariant>& invariants,
                                                   solver::Queries& queries) const;

 private:
  SharedLts allowed_;
  lts::guarded::Composition composition_;
};

}  // namespace proviso::agreason
