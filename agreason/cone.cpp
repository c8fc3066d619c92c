#include "agreason/cone.hpp"

#include <algorithm>
#include <map>

namespace proviso::agreason {

void Cone::take(LemmaId member) {
  members_.push_back(member);
  taken_.insert(member);
}

void Cone::take_around(std::vector<LemmaId> start, std::size_t wanted) {
  // A cone that lacks only a few components costs as much as the whole, and is more often harder.
  if (2 * wanted > environment_.size()) {
    start = members_;
    wanted = environment_.size() + 1;
  }
  environment_.spread(
      start, [&](LemmaId member) { return taken_.contains(member); },
      [&](LemmaId member) {
        take(member);
        return members_.size() < wanted;
      });
  budget_.charge(32 * members_.size());
}

void Cone::take_all() { take_around(members_, environment_.size() + 1); }

bool Cone::grow_blindly() {
  const std::size_t before = members_.size();
  take_around(members_, 4 * before);
  return members_.size() > before;
}

std::optional<Word> Cone::extend_or_grow(const Word& violation, bool was_dear) {
  constexpr std::size_t careful_rounds = 8;
  std::map<LemmaId, Word> outsiders;
  for (const ActionId action : violation) {
    for (const LemmaId member : environment_.knowing(action)) {
      if (!taken_.contains(member)) outsiders[member].push_back(action);
    }
  }
  std::vector<Strand> strands{{violation, alphabet_of(lemmas_.ltss(members_))}};
  std::vector<LemmaId> refusing;
  for (const auto& [outsider, word] : outsiders) {
    // An outsider may add its private actions, but none that would need a third party.
    const Lts& lts = lemmas_.lts(outsider);
    Alphabet shared = lts.alphabet();
    std::erase_if(shared, [&](ActionId action) {
      return environment_.knowing(action).size() == 1 && !lts::contains(strands.front().alphabet, action);
    });
    const auto run = follow({&lts}, shared, word, Aim::Finish, budget_);
    if (run) strands.push_back({visible_word(*run), lts.alphabet()});
    if (!run) refusing.push_back(outsider);
  }
  if (refusing.empty()) return woven_word(strands);
  const std::size_t wanted = (was_dear ? 4 : 2) * members_.size();
  for (const LemmaId member : refusing) take(member);
  if ((++rounds_ > careful_rounds || was_dear) && members_.size() < wanted) {
    take_around(refusing, wanted);
    if (members_.size() < wanted) take_around(members_, wanted);
  }
  return std::nullopt;
}

}  // namespace proviso::agreason
