#include "lstar/query_filter.hpp"

#include <algorithm>

namespace proviso::lstar {

QueryFilter::Prefix QueryFilter::extend(Prefix prefix, Letter letter) {
  if (nodes_[prefix].settled) return prefix;
  const auto [child, is_new] = children_.try_emplace((std::uint64_t{prefix} << 32U) | letter, nodes_.size());
  if (is_new) nodes_.push_back({prefix, letter});
  return child->second;
}

bool QueryFilter::accepts(Prefix prefix, std::span<const Letter> suffix) {
  ++asked_;
  for (const Letter letter : suffix) {
    if (nodes_[prefix].settled) break;
    prefix = extend(prefix, letter);
  }
  return nodes_[prefix].known ? nodes_[prefix].accepted : ask(prefix);
}

bool QueryFilter::ask(Prefix word) {
  word_.clear();
  for (Prefix node = word; node != empty_word; node = nodes_[node].parent) {
    // A prefix may have been settled since this node was made.
    if (const Node& parent = nodes_[nodes_[node].parent]; parent.settled) return parent.accepted;
    word_.push_back(nodes_[node].letter);
  }
  std::ranges::reverse(word_);
  const Reply reply = teacher_(word_);
  ++forwarded_;
  const bool is_full = inference_ == Inference::Full;
  const bool is_located = is_full && reply.settled_at;
  for (std::size_t length = word_.size(); is_located && length > *reply.settled_at; --length)
    word = nodes_[word].parent;
  nodes_[word].known = true;
  nodes_[word].accepted = reply.accepted;
  nodes_[word].settled = is_located || (inference_ != Inference::None && !reply.accepted);
  while (is_full && (is_located || reply.accepted) && word != empty_word) {
    word = nodes_[word].parent;
    if (nodes_[word].known) break;
    nodes_[word].known = nodes_[word].accepted = true;
  }
  return reply.accepted;
}

}  // namespace proviso::lstar
