#include "lts/search/product.hpp"

#include <algorithm>
#include <bit>

namespace proviso::lts {
namespace {

std::vector<const Lts*> parts_of(const Network& network) {
  std::vector<const Lts*> parts;
  parts.reserve(network.components.size());
  for (const Component& component : network.components) parts.push_back(component.lts.get());
  return parts;
}

/// Wide windows make states cheaper and the start dearer. They pay only if there can be many states, and with
/// thousands of parts their tables leave the cache.
int window_bits(const RuleSet& set) {
  if (set.bits <= 20 || set.fields.size() < 6) return 0;
  return set.bits <= 256 ? 11 : 6;
}

}  // namespace

Product::Product(std::vector<const Lts*> parts) : parts_(std::move(parts)), set_(parts_) {
  const int most_bits = window_bits(set_);
  for (std::uint32_t first = 0, last = 0; first < parts_.size(); first = last) {
    int bits = std::bit_width(set_.fields[first].mask);
    for (last = first + 1; last < parts_.size() && set_.fields[last].chunk == set_.fields[first].chunk; ++last) {
      bits += std::bit_width(set_.fields[last].mask);
      if (bits > most_bits) break;
    }
    add_window(first, last);
  }
  setup_work_ = 256 + rule_lists_.size() + entries_.size();
  for (const Lts* part : parts_) setup_work_ += 64 + 2 * part->edge_count() + 8 * part->alphabet().size();
}

Product::Product(const Network& network) : Product(parts_of(network)) {
  can_end_ = network.can_end();
  if (!network.priority) return;
  preferred_.assign(network.actions->size(), network.priority->low);
  for (const ActionId action : network.priority->actions) preferred_[action].flip();
}

void Product::add_window(std::uint32_t first_part, std::uint32_t last_part) {
  Chunk covered = 0;
  std::vector<Buckets<std::uint32_t>> starts;
  for (std::uint32_t part = first_part; part < last_part; ++part) {
    covered |= set_.fields[part].placed(set_.fields[part].mask);
    starts.emplace_back(set_.fields[part].mask + 1, [&](const auto& put) {
      for (const RuleSet::Start& start : set_.led[part]) put(start.state, start.rule);
    });
    set_.led[part] = {};
  }
  const auto shift = static_cast<std::uint32_t>(covered == 0 ? 0 : std::countr_zero(covered));
  const Field field{set_.fields[first_part].chunk, shift, covered >> shift};
  for (const bool plain : {true, false}) {
    const std::size_t first_entry = entries_.size() - 1;
    std::size_t longest = 0;
    for (Chunk key = 0; key <= field.mask; ++key) {
      const Chunk bits = field.placed(key);
      for (std::uint32_t part = first_part; part < last_part; ++part) {
        const Field& own = set_.fields[part];
        for (const std::uint32_t id : starts[part - first_part][(bits >> own.shift) & own.mask]) {
          const Rule& rule = set_.rules[id];
          const bool excluded = rule.chunk == field.chunk && ((bits ^ rule.value) & rule.mask & covered) != 0;
          if (rule.is_plain() == plain && !excluded) rule_lists_.push_back(id);
        }
      }
      longest = std::max(longest, rule_lists_.size() - entries_.back());
      entries_.push_back(rule_lists_.size());
    }
    if (longest == 0) {
      entries_.resize(first_entry + 1);
      continue;
    }
    (plain ? plain_windows_ : lookup_windows_).push_back({field, first_entry});
    if (plain) most_plain_successors_ += longest;
  }
}

template <std::size_t Width>
void Product::apply_plain_rules(const Chunk* state, Successors& out) const {
  const std::size_t width = Width != 0 ? Width : set_.width;
  out.make_room(most_plain_successors_);
  Chunk* __restrict const states = out.states.data();
  ActionId* __restrict const actions = out.actions.data();
  const Rule* const rules = set_.rules.data();
  const std::uint32_t* const lists = rule_lists_.data();
  const std::uint32_t* const entries = entries_.data();
  std::size_t count = out.count;
  const Chunk only = state[0];
  for (const Window& window : plain_windows_) {
    const Chunk bits = Width == 1 ? only : state[window.field.chunk];
    const std::uint32_t* const entry =
        entries + window.first_entry + ((bits >> window.field.shift) & window.field.mask);
    for (std::uint32_t at = entry[0], last = entry[1]; at < last; ++at) {
      const Rule& rule = rules[lists[at]];
      // Guards are unpredictable, so a narrow successor is always written, and kept only if its guard holds.
      const bool enabled = ((Width == 1 ? only : state[rule.chunk]) & rule.mask) == rule.value;
      if (Width == 0 && !enabled) continue;
      Chunk* const next = states + count * width;
      if constexpr (Width == 1) {
        *next = only ^ rule.change;
      } else {
        for (std::size_t i = 0; i < width; ++i) next[i] = state[i];
        next[window.field.chunk] = bits ^ rule.lead_change;
        next[rule.chunk] = state[rule.chunk] ^ rule.change;
      }
      actions[count] = rule.action;
      count += enabled ? 1 : 0;
    }
  }
  out.count = count;
}

void Product::apply_with_lookups(const Rule& rule, std::uint32_t lead_chunk, const Chunk* state,
                                 Successors& out) const {
  const std::size_t first = out.count;
  const std::size_t first_fault = out.faults.size();
  if (rule.failing_part != no_state) {
    out.faults.push_back({rule.action, rule.failing_part});
  } else {
    Chunk* const next = out.add(rule.action);
    for (std::size_t i = 0; i < set_.width; ++i) next[i] = state[i];
    next[lead_chunk] ^= rule.lead_change;
    next[rule.chunk] ^= rule.change;
  }
  // Each participant multiplies the successors so far by its edges.
  for (std::uint32_t at = rule.first_lookup; at < rule.last_lookup; ++at) {
    const Lookup& lookup = set_.lookups[at];
    const StateId source = lookup.field.read(state);
    const Edge tabled{rule.action, lookup.first_target == no_state ? Lookup::ask_the_lts
                                                                   : set_.targets[lookup.first_target + source]};
    std::span<const Edge> edges(&tabled, tabled.target == Lookup::refuses ? 0 : 1);
    if (tabled.target == Lookup::ask_the_lts) edges = parts_[lookup.part]->edges(source, rule.action);
    if (edges.empty()) {
      out.count = first;
      out.faults.resize(first_fault);
      return;
    }
    if (edges.back().target == error_state) {
      out.faults.push_back({rule.action, lookup.part});
      edges = edges.first(edges.size() - 1);
    }
    const std::size_t so_far = out.count - first;
    out.make_room(so_far * edges.size());
    for (std::size_t choice = edges.size(); choice-- > 0;) {
      for (std::size_t i = first; i < first + so_far; ++i) {
        const std::size_t copy = i + choice * so_far;
        if (choice != 0) std::copy_n(out.state(i), set_.width, out.state(copy));
        out.state(copy)[lookup.field.chunk] ^= lookup.field.placed(source ^ edges[choice].target);
        out.actions[copy] = rule.action;
      }
    }
    out.count = first + so_far * edges.size();
  }
}

void Product::apply_priority(std::size_t first, std::size_t first_fault, Successors& out) const {
  const auto faults = out.faults.begin() + first_fault;
  const auto is_preferred = [&](ActionId action) { return preferred_[action]; };
  if (std::none_of(out.actions.begin() + first, out.actions.begin() + out.count, is_preferred) &&
      std::ranges::none_of(faults, out.faults.end(), is_preferred, &Fault::action)) {
    return;
  }
  out.filter(first, [&](std::size_t index) { return is_preferred(out.actions[index]); });
  out.faults.erase(std::remove_if(faults, out.faults.end(), [&](Fault fault) { return !is_preferred(fault.action); }),
                   out.faults.end());
}

void Product::expand(const Chunk* state, Successors& out) const {
  const std::size_t first = out.count;
  const std::size_t first_fault = out.faults.size();
  switch (set_.width) {
    case 1:
      apply_plain_rules<1>(state, out);
      break;
    case 2:
      apply_plain_rules<2>(state, out);
      break;
    default:
      apply_plain_rules<0>(state, out);
  }
  for (const Window& window : lookup_windows_) {
    const std::uint32_t* const entry = &entries_[window.first_entry + window.field.read(state)];
    for (std::uint32_t at = entry[0]; at < entry[1]; ++at) {
      const Rule& rule = set_.rules[rule_lists_[at]];
      if ((state[rule.chunk] & rule.mask) == rule.value) apply_with_lookups(rule, window.field.chunk, state, out);
    }
  }
  if (!preferred_.empty()) apply_priority(first, first_fault, out);
}

bool Product::is_end(const Chunk* state) const {
  for (std::uint32_t part = 0; can_end_ && part < parts_.size(); ++part) {
    if (parts_[part]->end() != no_state && parts_[part]->end() != local_state(state, part)) return false;
  }
  return can_end_;
}

Step Product::step_of(ActionId action, const Chunk* source, const Chunk* target) const {
  Step step{action, {}};
  const bool is_loop = std::equal(source, source + set_.width, target);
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
  const Product product(std::move(parts));
  budget.charge(product.setup_work());
  Search search(product, {.error = true});
  search.run(budget);
  if (!search.error()) return std::nullopt;
  return product.trace_of(search.path_to(search.error()->source), search.error()->fault);
}

}  // namespace proviso::lts
