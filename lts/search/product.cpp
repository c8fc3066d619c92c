#include "lts/search/product.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace proviso::lts {
namespace {

std::vector<const Lts*> parts_of(const Network& network) {
  std::vector<const Lts*> parts;
  parts.reserve(network.components.size());
  for (const Component& component : network.components) parts.push_back(component.lts.get());
  return parts;
}

Work work_to_read(const std::vector<const Lts*>& parts) {
  Work work = 0;
  for (const Lts* part : parts) work += 64 + part->edge_count() + 8 * part->alphabet().size();
  return work;
}

std::vector<const Lts*> paid_for(std::vector<const Lts*> parts, Budget& budget) {
  budget.charge(work_to_read(parts));
  return parts;
}

}  // namespace

Product::Product(std::vector<const Lts*> parts) : parts_(std::move(parts)), tables_(parts_) {
  const std::array<std::array<decltype(expand_), 3>, 3> variants{{
      {&Product::expand_as<0, 0>, &Product::expand_as<0, 1>, &Product::expand_as<0, 2>},
      {&Product::expand_as<1, 0>, &Product::expand_as<1, 1>, &Product::expand_as<1, 2>},
      {&Product::expand_as<2, 0>, &Product::expand_as<2, 1>, &Product::expand_as<2, 2>},
  }};
  expand_ =
      variants[tables_.width <= 2 ? tables_.width : 0][tables_.words <= SyncTables::few_words ? tables_.words : 0];
  if (sparse_) expand_ = &Product::expand_sparsely;
  setup_work_ = 256 + tables_.rows.size() / 2 + tables_.targets.size() / 16 + work_to_read(parts_);
}

Product::Product(std::vector<const Lts*> parts, Budget& budget) : Product(paid_for(std::move(parts), budget)) {
  budget.charge(setup_work_ - work_to_read(parts_));
}

Product::Product(const Network& network) : Product(parts_of(network)) {
  can_end_ = network.can_end();
  if (!network.priority) return;
  preferred_.resize(tables_.words);
  for (std::size_t sync = 0; sync < tables_.syncs.size(); ++sync) {
    if (network.priority->prefers(tables_.syncs[sync].action)) preferred_[sync / 64] |= Chunk{1} << (sync % 64);
  }
}

Chunk* Product::enabled_among_many(const Chunk* state, std::vector<Chunk>& scratch) const {
  const std::size_t words = tables_.words;
  scratch.resize(2 * words);
  Chunk* const enabled = scratch.data();
  std::ranges::copy(tables_.all, enabled);
  for (const SyncTables::Window& window : tables_.windows) {
    const Chunk* const row =
        tables_.rows.data() + window.first_row + std::size_t{window.field.read(state)} * window.word_count;
    const std::uint32_t* const places = tables_.window_words.data() + window.first_word;
    for (std::uint32_t i = 0; i < window.word_count; ++i) enabled[places[i]] &= row[i];
  }
  for (const SyncTables::LargePart& large : tables_.large_parts) {
    Chunk* const allowed = enabled + words;
    std::ranges::copy(large.unknown, allowed);
    for (const Edge& edge : parts_[large.part]->edges(local_state(state, large.part))) {
      const std::uint32_t sync = tables_.syncs_of_part[large.part][large.rank[edge.action]];
      allowed[sync / 64] |= Chunk{1} << (sync % 64);
    }
    for (std::size_t i = 0; i < words; ++i) enabled[i] &= allowed[i];
  }
  return enabled;
}

template <std::size_t Width, std::size_t Words>
void Product::expand_as(const Chunk* state, Successors& out) const {
  const std::size_t width = Width != 0 ? Width : tables_.width;
  const std::size_t words = Words != 0 ? Words : tables_.words;
  const auto read = [&](const Field& field) {
    return (state[Width == 1 ? 0 : field.chunk] >> field.shift) & field.mask;
  };
  std::array<Chunk, SyncTables::few_words> few{};
  Chunk* const enabled = Words != 0 ? few.data() : enabled_among_many(state, out.scratch);
  if constexpr (Words != 0) {
    std::copy_n(tables_.all.data(), Words, enabled);
    for (const SyncTables::Window& window : tables_.windows) {
      const Chunk* const row = tables_.rows.data() + window.first_row + read(window.field) * Words;
      for (std::size_t i = 0; i < Words; ++i) enabled[i] &= row[i];
    }
  }
  if (!preferred_.empty()) {
    Chunk any = 0;
    for (std::size_t i = 0; i < words; ++i) any |= enabled[i] & preferred_[i];
    for (std::size_t i = 0; i < words && any != 0; ++i) enabled[i] &= preferred_[i];
  }
  for (std::size_t i = 0; i < words; ++i) {
    for (Chunk general = enabled[i] & ~tables_.plain[i]; general != 0; general &= general - 1) {
      apply_general(64 * i + std::countr_zero(general), state, out);
    }
  }
  std::size_t count = 0;
  for (std::size_t i = 0; i < words; ++i) {
    const Chunk deferred = out.arrival == 0 ? 0 : enabled[i] & tables_.earlier_commuting[out.arrival * words + i];
    enabled[i] &= tables_.plain[i] & ~deferred;
    out.left_out += std::popcount(deferred);
    count += std::popcount(enabled[i]);
  }
  out.make_room(count);

  // One loop over all words, since the end of each loop is a branch that is mispredicted.
  const StateId* const targets = tables_.targets.data();
  std::size_t index = out.count;
  for (std::size_t word = 0; count > 0; --count) {
    std::size_t number = 0;
    if constexpr (Words == 2) {
      const Chunk in_second = few[0] == 0 ? 1 : 0;
      number = 64 * in_second + std::countr_zero(few[0] | (few[1] & -in_second));
      few = {few[0] & (few[0] - 1), few[1] & (few[1] - in_second)};
    } else {
      while (Words == 0 && enabled[word] == 0) ++word;
      number = 64 * word + std::countr_zero(enabled[word]);
      enabled[word] &= enabled[word] - 1;
    }
    const SyncTables::Sync sync = tables_.syncs[number];
    Chunk* const __restrict next = out.states.data() + index * width;
    for (std::size_t i = 0; i < width; ++i) next[i] = state[i];
    bool fails = false;
    const auto move = [&](const SyncTables::Mover& mover) {
      const Chunk source = read(mover.field);
      const StateId target = targets[mover.first_target + source];
      next[Width == 1 ? 0 : mover.field.chunk] ^= mover.field.placed(source ^ target);
      if (target != error_state) return;
      fails = true;
      out.faults.push_back({sync.action, mover.part});
    };
    move(tables_.movers[sync.first_mover]);
    move(tables_.movers[sync.first_mover + 1]);
    for (std::uint32_t mover = sync.first_mover + 2; mover < sync.last_mover; ++mover) move(tables_.movers[mover]);
    out.actions[index] = sync.action;
    out.steps[index] = number;
    index += fails ? 0 : 1;
  }
  out.count = index;
}

void Product::expand_sparsely(const Chunk* state, Successors& out) const {
  std::vector<Chunk>& enabled = out.scratch;
  sparse_->find_enabled(parts_, tables_, state, enabled);
  const auto is_preferred = [&](Chunk sync) { return (preferred_[sync / 64] >> (sync % 64) & 1) != 0; };
  const bool has_preferred = !preferred_.empty() && std::ranges::any_of(enabled, is_preferred);
  for (const Chunk sync : enabled) {
    if (!has_preferred || is_preferred(sync)) apply_general(sync, state, out);
  }
}

void Product::apply_general(std::uint32_t sync, const Chunk* state, Successors& out) const {
  const auto [action, first_mover, last_mover] = tables_.syncs[sync];
  const std::size_t width = tables_.width;
  const std::size_t first = out.count;
  Chunk* const next = out.add(action);
  for (std::size_t i = 0; i < width; ++i) next[i] = state[i];
  out.steps[first] = sync;
  // Each mover multiplies the successors so far by its edges.
  for (std::uint32_t at = first_mover; at < last_mover; ++at) {
    const SyncTables::Mover& mover = tables_.movers[at];
    const StateId source = mover.field.read(state);
    const Edge tabled{
        action, mover.first_target == no_state ? SyncTables::several : tables_.targets[mover.first_target + source]};
    std::span<const Edge> edges(&tabled, 1);
    if (tabled.target == SyncTables::several) edges = parts_[mover.part]->edges(source, action);
    if (edges.back().target == error_state) {
      out.faults.push_back({action, mover.part});
      edges = edges.first(edges.size() - 1);
    }
    const std::size_t so_far = out.count - first;
    out.make_room(so_far * edges.size());
    for (std::size_t choice = edges.size(); choice-- > 0;) {
      for (std::size_t i = first; i < first + so_far; ++i) {
        const std::size_t copy = i + choice * so_far;
        if (choice != 0) {
          std::copy_n(out.state(i), width, out.state(copy));
          out.actions[copy] = action;
          out.steps[copy] = sync;
        }
        out.state(copy)[mover.field.chunk] ^= mover.field.placed(source ^ edges[choice].target);
      }
    }
    out.count = first + so_far * edges.size();
  }
}

bool Product::is_end(const Chunk* state) const {
  for (std::uint32_t part = 0; can_end_ && part < parts_.size(); ++part) {
    if (parts_[part]->end() != no_state && parts_[part]->end() != local_state(state, part)) return false;
  }
  return can_end_;
}

Step Product::step_of(ActionId action, const Chunk* source, const Chunk* target) const {
  Step step{action, {}};
  const bool is_loop = std::equal(source, source + tables_.width, target);
  for (std::uint32_t part = 0; part < parts_.size(); ++part) {
    const StateId from = local_state(source, part);
    const StateId to = local_state(target, part);
    const bool takes_part =
        action != tau ? contains(parts_[part]->alphabet(), action)
        : is_loop     ? step.moves.empty() && std::ranges::binary_search(parts_[part]->edges(from), Edge{tau, from})
                      : from != to;
    if (takes_part) step.moves.push_back({part, to});
  }
  return step;
}

Trace Product::trace_of(const Path& path, std::optional<Fault> fault) const {
  Trace trace;
  for (std::size_t i = 0; i < path.actions.size(); ++i) {
    trace.push_back(step_of(path.actions[i], path.states[i].data(), path.states[i + 1].data()));
  }
  if (!fault) return trace;
  Step last{fault->action, {}};
  for (std::uint32_t part = 0; part < parts_.size(); ++part) {
    if (part == fault->part) {
      last.moves.push_back({part, error_state});
    } else if (contains(parts_[part]->alphabet(), fault->action)) {
      const StateId source = local_state(path.states.back().data(), part);
      last.moves.push_back({part, parts_[part]->edges(source, fault->action).front().target});
    }
  }
  trace.push_back(std::move(last));
  return trace;
}

std::optional<Trace> find_error(std::vector<const Lts*> parts, Budget& budget) {
  const Product product(std::move(parts), budget);
  Search search(product, {.error = true});
  search.run(budget);
  if (!search.error()) return std::nullopt;
  return product.trace_of(search.path_to(search.error()->source), search.error()->fault);
}

}  // namespace proviso::lts
