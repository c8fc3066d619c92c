#include "lts/actions.hpp"

#include <algorithm>
#include <iterator>

namespace proviso::lts {

Alphabet make_alphabet(std::vector<ActionId> actions) {
  std::ranges::sort(actions);
  actions.erase(std::unique(actions.begin(), actions.end()), actions.end());
  if (!actions.empty() && actions.front() == tau) actions.erase(actions.begin());
  return actions;
}

bool contains(const Alphabet& alphabet, ActionId action) { return std::ranges::binary_search(alphabet, action); }

Alphabet unite(const Alphabet& a, const Alphabet& b) {
  Alphabet result;
  std::ranges::set_union(a, b, std::back_inserter(result));
  return result;
}

Alphabet intersect(const Alphabet& a, const Alphabet& b) { return a.size() < b.size() ? project(a, b) : project(b, a); }

Alphabet subtract(const Alphabet& a, const Alphabet& b) {
  Alphabet result;
  std::ranges::set_difference(a, b, std::back_inserter(result));
  return result;
}

std::vector<ActionId> project(std::span<const ActionId> word, const Alphabet& alphabet) {
  std::vector<ActionId> result;
  std::ranges::copy_if(word, std::back_inserter(result), [&](ActionId action) { return contains(alphabet, action); });
  return result;
}

AlphabetIndex::AlphabetIndex(const Alphabet& alphabet) {
  if (alphabet.empty() || alphabet.back() - alphabet.front() > 64 * alphabet.size()) {
    sparse_ = alphabet;
    return;
  }
  lowest_ = alphabet.front();
  dense_.resize(alphabet.back() - lowest_ + 1);
  for (std::uint32_t i = 0; i < alphabet.size(); ++i) dense_[alphabet[i] - lowest_] = i + 1;
}

std::uint32_t AlphabetIndex::search(ActionId action) const {
  const auto found = std::ranges::lower_bound(sparse_, action);
  return found != sparse_.end() && *found == action ? found - sparse_.begin() + 1 : 0;
}

ActionId Actions::add(std::string name, bool hidden) {
  const auto action = static_cast<ActionId>(names_.size());
  names_.push_back(std::move(name));
  hidden_.push_back(hidden);
  (hidden ? hidden_index_ : visible_index_).emplace(names_.back(), action);
  return action;
}

ActionId Actions::intern(std::string_view name) {
  const auto known = find(name);
  return known ? *known : add(std::string(name), false);
}

ActionId Actions::hide(ActionId action) {
  return add(names_[action] + "#" + std::to_string(++times_hidden_[action]), true);
}

std::optional<ActionId> Actions::find(std::string_view name) const {
  const auto found = visible_index_.find(name);
  return found == visible_index_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<ActionId> Actions::find_hidden(std::string_view name) const {
  const auto found = hidden_index_.find(name);
  return found == hidden_index_.end() ? std::nullopt : std::optional(found->second);
}

std::string_view Actions::label(ActionId action) const {
  const std::string_view full = names_[action];
  return hidden_[action] ? full.substr(0, full.rfind('#')) : full;
}

}  // namespace proviso::lts
