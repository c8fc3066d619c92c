#include "lts/lts.hpp"

#include <algorithm>
#include <limits>

#include "lts/base/buckets.hpp"
#include "lts/base/budget.hpp"

namespace proviso::lts {

std::span<const Edge> Lts::with_action(std::span<const Edge> sorted, ActionId action) {
  const auto first = std::ranges::lower_bound(sorted, action, {}, &Edge::action);
  return {first, std::find_if(first, sorted.end(), [&](const Edge& edge) { return edge.action != action; })};
}

void Lts::Rows::close_state() {
  auto& edges = lts_.edges_;
  const auto row = edges.begin() + lts_.first_.back();
  if (!std::is_sorted(row, edges.end())) std::sort(row, edges.end());
  edges.erase(std::unique(row, edges.end()), edges.end());
  for (std::size_t i = lts_.first_.back(); i < edges.size(); ++i) {
    lts_.has_error_ |= edges[i].target == error_state;
    lts_.has_tau_ |= edges[i].action == tau;
    lts_.has_choice_ |= i > lts_.first_.back() && edges[i].action == edges[i - 1].action;
  }
  if (edges.size() >= std::numeric_limits<std::uint32_t>::max()) {
    throw Stopped("an LTS would have more than 4 billion transitions");
  }
  lts_.first_.push_back(edges.size());
}

Lts Lts::Rows::finish(Alphabet alphabet, StateId end) {
  lts_.alphabet_ = std::move(alphabet);
  lts_.end_ = end;
  return std::move(lts_);
}

Lts failing_lts(Alphabet alphabet) {
  Lts::Rows rows;
  rows.add(tau, error_state);
  rows.close_state();
  return rows.finish(std::move(alphabet));
}

Lts lts_from(std::vector<Transition> transitions, StateId count, StateId initial, StateId end, Alphabet alphabet) {
  if (initial == error_state) return failing_lts(std::move(alphabet));
  const Buckets<Edge> outgoing(count, [&](const auto& put) {
    for (const Transition& transition : transitions) put(transition.source, Edge{transition.action, transition.target});
  });
  transitions = std::vector<Transition>();
  // As in reachable_lts(). In a large graph each look-up misses the cache, so those of a batch of states are
  // overlapped.
  constexpr std::size_t batch_size = 64;
  std::vector<StateId> number(count, no_state), order{initial};
  number[initial] = 0;
  Lts::Rows rows;
  std::vector<std::span<const Edge>> batch;
  while (rows.closed() < order.size()) {
    batch.resize(std::min(batch_size, order.size() - rows.closed()));
    for (std::size_t i = 0; i < batch.size(); ++i) {
      batch[i] = outgoing[order[rows.closed() + i]];
      __builtin_prefetch(batch[i].data());
    }
    for (const std::span<const Edge> edges : batch) {
      for (const Edge& edge : edges) __builtin_prefetch(number.data() + std::min(edge.target, count));
    }
    for (const std::span<const Edge> edges : batch) {
      for (const auto [action, target] : edges) {
        if (target != error_state && number[target] == no_state) {
          number[target] = order.size();
          order.push_back(target);
        }
        rows.add(action, target == error_state ? error_state : number[target]);
      }
      rows.close_state();
    }
  }
  return rows.finish(std::move(alphabet), end == no_state ? no_state : number[end]);
}

Lts map_actions(const Lts& lts, const std::function<void(ActionId, std::vector<ActionId>&)>& images) {
  const AlphabetIndex position(lts.alphabet());
  std::vector<ActionId> all{tau};
  std::vector<std::uint32_t> first{0, 1};
  for (const ActionId action : lts.alphabet()) {
    images(action, all);
    first.push_back(all.size());
  }
  Lts::Rows rows;
  for (StateId state = 0; state < lts.state_count(); ++state) {
    for (const Edge& edge : lts.edges(state)) {
      const std::uint32_t at = position[edge.action];
      for (std::uint32_t i = first[at]; i < first[at + 1]; ++i) rows.add(all[i], edge.target);
    }
    rows.close_state();
  }
  return rows.finish(make_alphabet(std::move(all)), lts.end());
}

Lts rename(const Lts& lts, const std::function<ActionId(ActionId)>& image) {
  return map_actions(lts, [&](ActionId action, std::vector<ActionId>& images) { images.push_back(image(action)); });
}

Lts restrict_to(const Lts& lts, const Alphabet& kept) {
  if (kept == lts.alphabet()) return lts;
  return rename(lts, [&](ActionId action) { return contains(kept, action) ? action : tau; });
}

Lts complete_with_error(const Lts& lts) {
  Lts::Rows rows;
  for (StateId state = 0; state < lts.state_count(); ++state) {
    const auto edges = lts.edges(state);
    auto edge = edges.begin();
    for (const ActionId action : lts.alphabet()) {
      for (; edge != edges.end() && edge->action < action; ++edge) rows.add(edge->action, edge->target);
      if (edge == edges.end() || edge->action != action) rows.add(action, error_state);
    }
    for (; edge != edges.end(); ++edge) rows.add(edge->action, edge->target);
    rows.close_state();
  }
  return rows.finish(lts.alphabet());
}

Lts without_error_edges(const Lts& lts) {
  Lts::Rows rows;
  for (StateId state = 0; state < lts.state_count(); ++state) {
    for (const Edge& edge : lts.edges(state)) {
      if (edge.target != error_state) rows.add(edge.action, edge.target);
    }
    rows.close_state();
  }
  return rows.finish(lts.alphabet(), lts.end());
}

Lts stopping_at_error(const Lts& lts) {
  if (!lts.has_error()) return lts;
  Lts::Rows rows;
  for (StateId state = 0; state < lts.state_count(); ++state) {
    for (const Edge& edge : lts.edges(state)) rows.add(edge.action, std::min(edge.target, lts.state_count()));
    rows.close_state();
  }
  rows.close_state();
  return rows.finish(lts.alphabet(), lts.end());
}

}  // namespace proviso::lts
