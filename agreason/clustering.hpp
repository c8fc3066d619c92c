#pragma once
#include "agreason/lemmas.hpp"
#include "agreason/reducer.hpp"

namespace proviso::agreason {

/// Merges neighbours into reduced clusters, the merge that grows least first, until only a cut is left to learn or
/// the best merge that does grow would take more work than `effort`. Takes and returns the goal first.
///
/// What it returns has the same errors as what it was given, except that lemmas that turn out not to be needed for
/// a proof are left out.
[[nodiscard]] std::vector<LemmaId> merge_clusters(const std::vector<LemmaId>& goal_first, Work effort, Lemmas& lemmas,
                                                  Reducer& reducer, Budget& budget);

}  // namespace proviso::agreason
