#include "lts/liveness/state_graph.hpp"

#include <algorithm>
#include <new>

namespace proviso::lts {

static_assert(sizeof(Edge) == sizeof(Chunk));

StateGraph::StateGraph(const Network& network)
    : network_(network), product_(network), table_(product_.initial(), true), batch_(product_.initial().size()) {
  make_room(1);
  all_edges()[0] = {idle, error};
}

void StateGraph::make_room(std::size_t edge_count) {
  if (edge_count >= no_state) throw Stopped("the state graph would have more than 4 billion transitions");
  if (edge_count <= edges_.size()) return;
  const std::size_t spare = edge_count < (1U << 18U) ? 3 * edge_count : edge_count / 8;
  if (!edges_.grow(edge_count + spare)) throw std::bad_alloc();
}

void StateGraph::expand_batch() {
  constexpr std::size_t batch_size = 384;
  const std::size_t first_edge = edge_count();
  std::vector<std::size_t> into_error;
  batch_.clear();
  while (expanded() < state_count() && batch_.count < batch_size) {
    const Chunk* const state = table_[expanded() - 1];
    const std::size_t before = batch_.count;
    product_.expand(state, batch_);
    // A step into ERROR holds its place in the batch as a loop, which adds no state.
    for (const Fault& fault : batch_.faults) {
      into_error.push_back(batch_.count);
      std::copy_n(state, batch_.width, batch_.add(fault.action));
    }
    batch_.faults.clear();
    if (batch_.count == before) std::copy_n(state, batch_.width, batch_.add(idle));
    first_.push_back(first_edge + batch_.count);
  }
  make_room(first_edge + batch_.count);
  while (!table_.try_insert(batch_.states.data(), batch_.count, inserter_)) table_.make_room(batch_.count, 1);
  Edge* const added = all_edges() + first_edge;
  for (std::size_t i = 0; i < batch_.count; ++i) {
    added[i] = {batch_.actions[i], static_cast<StateId>(inserter_.numbers[i] + 1)};
  }
  for (const std::size_t i : into_error) added[i].target = error;
  reaches_error_ |= !into_error.empty();
}

Work StateGraph::advance() {
  const auto work = [&] { return Work{expanded()} * 2 * batch_.width + edge_count() * (1 + batch_.width / 2); };
  const Work before = work();
  const Work slice = std::clamp<Work>(before / 4, 1 << 10, 1 << 20);
  while (!is_complete() && work() < before + slice) expand_batch();
  return work() - before;
}

Trace StateGraph::trace_of(StateId source, std::span<const Edge> path) const {
  if (source == error) return {};
  Path run;
  std::optional<Fault> fault;
  const auto arrive = [&](StateId state) {
    run.states.emplace_back(table_[state - 1], table_[state - 1] + batch_.width);
  };
  arrive(source);
  for (const Edge& edge : path) {
    if (edge.action == idle) break;
    if (edge.target == error) {
      Successors successors(batch_.width);
      product_.expand(run.states.back().data(), successors);
      fault = *std::ranges::find(successors.faults, edge.action, &Fault::action);
      break;
    }
    run.actions.push_back(edge.action);
    arrive(edge.target);
  }
  return product_.trace_of(run, fault);
}

}  // namespace proviso::lts
