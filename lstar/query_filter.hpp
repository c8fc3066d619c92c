#pragma once
#include <functional>
#include <optional>

#include <boost/unordered/unordered_flat_map.hpp>

#include "lstar/dfa.hpp"

namespace proviso::lstar {

/// A teacher's answer to a membership query.
struct Reply {
  bool accepted;
  /// If known, the length of a prefix whose extensions all have this answer, and whose own prefixes are accepted.
  std::optional<std::size_t> settled_at;
};

using Teacher = std::function<Reply(const Word&)>;

/// What a filter concludes without asking. All but None are sound only for prefix-closed languages.
enum class Inference {
  /// Each distinct word is asked once.
  None,
  /// Extensions of a rejected word are rejected (Lee and Choi).
  Prefix,
  /// Also, prefixes of an accepted word are accepted, and Reply::settled_at is used.
  Full,
};

/// Stands between a learner and its teacher, and keeps every answer in a trie.
class QueryFilter {
 public:
  /// A word, as a node of the trie. The extensions of a settled word share its node.
  using Prefix = std::uint32_t;
  static constexpr Prefix empty_word = 0;

  QueryFilter(Teacher teacher, Inference inference) : teacher_(std::move(teacher)), inference_(inference) {}

  [[nodiscard]] Prefix extend(Prefix prefix, Letter letter);
  [[nodiscard]] bool accepts(Prefix prefix, std::span<const Letter> suffix);

  [[nodiscard]] std::uint64_t asked() const { return asked_; }
  [[nodiscard]] std::uint64_t forwarded() const { return forwarded_; }

 private:
  struct Node {
    Prefix parent = empty_word;
    Letter letter = 0;
    bool known = false;
    bool accepted = false;
    bool settled = false;
  };

  [[nodiscard]] bool ask(Prefix word);

  Teacher teacher_;
  Inference inference_;
  std::vector<Node> nodes_{Node()};
  boost::unordered_flat_map<std::uint64_t, Prefix> children_;
  Word word_;
  std::uint64_t asked_ = 0;
  std::uint64_t forwarded_ = 0;
};

}  // namespace proviso::lstar
