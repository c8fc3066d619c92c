#include "lts/parts.hpp"

#include <algorithm>
#include <utility>

namespace proviso::lts {

std::vector<const Lts*> pointers(const std::vector<SharedLts>& parts) {
  std::vector<const Lts*> result(parts.size());
  std::ranges::transform(parts, result.begin(), [](const SharedLts& part) { return part.get(); });
  return result;
}

Alphabet alphabet_of(const std::vector<SharedLts>& parts) {
  std::vector<ActionId> all;
  for (const SharedLts& part : parts) all.append_range(part->alphabet());
  return make_alphabet(std::move(all));
}

Lts always_offering(const Alphabet& alphabet) {
  Lts::Rows rows;
  for (const ActionId action : alphabet) rows.add(action, 0);
  rows.close_state();
  return rows.finish(alphabet);
}

}  // namespace proviso::lts
