#include "agreason/shape.hpp"

#include <algorithm>

namespace proviso::agreason {

Shape::Shape(const std::vector<const Lts*>& parts, const Alphabet& all)
    : numbers{static_cast<std::uint32_t>(parts.size())} {
  const lts::AlphabetIndex rank(all);
  for (const Lts* part : parts) {
    add(part->alphabet(), all);
    numbers.reserve(numbers.size() + 1 + part->state_count() + 2 * part->edge_count());
    numbers.push_back(part->state_count());
    for (lts::StateId state = 0; state < part->state_count(); ++state) {
      numbers.push_back(part->edges(state).size());
      for (const lts::Edge& edge : part->edges(state)) {
        numbers.push_back(rank[edge.action]);
        numbers.push_back(edge.target);
      }
    }
  }
}

void Shape::add(const Alphabet& subset, const Alphabet& all) {
  numbers.push_back(subset.size());
  for (const ActionId action : subset) numbers.push_back(std::ranges::lower_bound(all, action) - all.begin());
}

Lts over_alphabet(const Lts& lts, const Alphabet& alphabet) {
  const lts::AlphabetIndex rank(lts.alphabet());
  return lts::rename(lts, [&](ActionId action) { return alphabet[rank[action] - 1]; });
}

}  // namespace proviso::agreason
