#pragma once
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

namespace proviso::lts {

using ActionId = std::uint32_t;

/// A step of one component alone. It is in no alphabet.
inline constexpr ActionId tau = 0;

/// A sorted set of actions.
using Alphabet = std::vector<ActionId>;

[[nodiscard]] Alphabet make_alphabet(std::vector<ActionId> actions);
[[nodiscard]] bool contains(const Alphabet& alphabet, ActionId action);
[[nodiscard]] Alphabet unite(const Alphabet& a, const Alphabet& b);
[[nodiscard]] Alphabet intersect(const Alphabet& a, const Alphabet& b);
[[nodiscard]] Alphabet subtract(const Alphabet& a, const Alphabet& b);

/// The actions of `word` that are in `alphabet`, in order.
[[nodiscard]] std::vector<ActionId> project(std::span<const ActionId> word, const Alphabet& alphabet);

/// Numbers the actions of one alphabet from 1, in order. Tau and all other actions get 0.
class AlphabetIndex {
 public:
  explicit AlphabetIndex(const Alphabet& alphabet);

  [[nodiscard]] std::uint32_t operator[](ActionId action) const {
    if (dense_.empty()) return search(action);
    return action - lowest_ < dense_.size() ? dense_[action - lowest_] : 0;
  }

 private:
  [[nodiscard]] std::uint32_t search(ActionId action) const;

  ActionId lowest_ = 0;
  std::vector<std::uint32_t> dense_;  // Used unless the actions lie far apart.
  Alphabet sparse_;
};

/// Numbers the labels of one run.
class Actions {
 public:
  Actions() { intern("tau"); }
  Actions(const Actions&) = delete;
  Actions& operator=(const Actions&) = delete;

  ActionId intern(std::string_view name);

  /// A new action that stands for `action` inside one hiding scope. It still synchronises the components of that
  /// scope. Its name is that of `action` with "#" and a number, and no label ever interns to it.
  ActionId hide(ActionId action);

  [[nodiscard]] std::optional<ActionId> find(std::string_view name) const;
  [[nodiscard]] std::optional<ActionId> find_hidden(std::string_view name) const;
  [[nodiscard]] const std::string& name(ActionId action) const { return names_[action]; }
  [[nodiscard]] bool is_hidden(ActionId action) const { return hidden_[action]; }
  [[nodiscard]] std::size_t size() const { return names_.size(); }

  /// The label that the model gave to an action, hidden or not.
  [[nodiscard]] std::string_view label(ActionId action) const;

 private:
  using Index = boost::unordered_flat_map<std::string_view, ActionId, std::hash<std::string_view>>;
  ActionId add(std::string name, bool hidden);

  std::deque<std::string> names_;  // A deque, because the indices point into its strings.
  std::vector<bool> hidden_;
  Index visible_index_, hidden_index_;
  boost::unordered_flat_map<ActionId, std::uint32_t> times_hidden_;
};

}  // namespace proviso::lts
