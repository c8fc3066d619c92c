#include "agreason/words.hpp"

#include <algorithm>
#include <stdexcept>

#include <boost/container_hash/hash.hpp>

#include "lts/search/product.hpp"

namespace proviso::agreason {
namespace {

Lts chain(const Word& word, const Alphabet& alphabet, bool ends_in_error) {
  Lts::Rows rows;
  for (lts::StateId state = 0; state < word.size(); ++state) {
    rows.add(word[state], ends_in_error && state + 1 == word.size() ? lts::error_state : state + 1);
    rows.close_state();
  }
  if (!ends_in_error) rows.close_state();
  return rows.finish(alphabet);
}

/// Cuts every stretch that returns to a state of the whole network. States are told apart by a hash here; should two
/// collide, the trace fails its replay.
lts::Trace without_cycles(lts::Trace trace, std::size_t components) {
  const auto weight = [](ComponentId component, lts::StateId state) {
    return boost::hash_value(std::pair(component, state));
  };
  std::vector<lts::StateId> states(components);
  std::uint64_t hash = 0;
  boost::unordered_flat_map<std::uint64_t, std::size_t> length_at{{hash, 0}};
  std::vector<std::uint64_t> hashes;
  lts::Trace kept;
  for (lts::Step& step : trace) {
    for (const lts::Move& move : step.moves) {
      hash ^= weight(move.component, std::exchange(states[move.component], move.target)) ^
              weight(move.component, move.target);
    }
    kept.push_back(std::move(step));
    const auto [earlier, is_new] = length_at.try_emplace(hash, kept.size());
    if (is_new) hashes.push_back(hash);
    kept.resize(earlier->second);
    for (; hashes.size() > kept.size(); hashes.pop_back()) length_at.erase(hashes.back());
  }
  return kept;
}

}  // namespace

Lts word_lts(const Word& word, const Alphabet& alphabet) { return chain(word, alphabet, false); }

Word visible_word(const lts::Trace& trace) {
  Word word = lts::actions_of(trace);
  std::erase(word, lts::tau);
  return word;
}

std::optional<Word> word_to_error(std::vector<const Lts*> parts, Budget& budget) {
  const auto trace = lts::find_error(std::move(parts), budget);
  return trace ? std::optional(visible_word(*trace)) : std::nullopt;
}

std::optional<lts::Trace> follow(std::vector<const Lts*> parts, const Alphabet& alphabet, const Word& word, Aim aim,
                                 Budget& budget) {
  if (aim == Aim::Finish && word.empty()) return lts::Trace();
  const Lts guide = chain(word, alphabet, aim == Aim::Finish);
  const std::size_t count = parts.size();
  parts.push_back(&guide);
  auto trace = lts::find_error(std::move(parts), budget);
  if (!trace) return trace;
  for (lts::Step& step : *trace) {
    if (step.moves.back().component == count) step.moves.pop_back();
  }
  return trace;
}

std::vector<Meeting> weave(const std::vector<Strand>& strands) {
  struct Waiting {
    std::size_t parties = 0;
    std::vector<std::uint32_t> ready;
  };
  boost::unordered_flat_map<ActionId, Waiting> waiting;
  for (const Strand& strand : strands) {
    for (const ActionId action : strand.alphabet) ++waiting[action].parties;
  }
  std::vector<Meeting> meetings;
  std::vector<std::size_t> done(strands.size());
  const auto offer_next = [&](std::uint32_t strand) {
    if (done[strand] == strands[strand].steps.size()) return;
    const ActionId action = strands[strand].steps[done[strand]];
    Waiting& entry = waiting[action];
    entry.ready.push_back(strand);
    if (entry.ready.size() < entry.parties) return;
    std::ranges::sort(entry.ready);
    meetings.push_back({action, std::exchange(entry.ready, {})});
  };
  for (std::uint32_t strand = 0; strand < strands.size(); ++strand) offer_next(strand);
  std::size_t held = 0;
  for (; done.front() < strands.front().steps.size(); ++held) {
    if (held == meetings.size()) throw std::logic_error("the parts of a counterexample do not fit together");
    for (std::size_t i = 0; i < meetings[held].strands.size(); ++i) {
      ++done[meetings[held].strands[i]];
      offer_next(meetings[held].strands[i]);
    }
  }

  std::vector<Meeting> needed;
  std::vector<bool> matters(strands.size());
  matters.front() = true;
  while (held-- > 0) {
    if (std::ranges::none_of(meetings[held].strands, [&](std::uint32_t strand) { return matters[strand]; })) continue;
    for (const std::uint32_t strand : meetings[held].strands) matters[strand] = true;
    needed.push_back(std::move(meetings[held]));
  }
  std::ranges::reverse(needed);
  return needed;
}

Word woven_word(const std::vector<Strand>& strands) {
  Word word;
  for (const Meeting& meeting : weave(strands)) word.push_back(meeting.action);
  return word;
}

lts::Trace realise(const lts::Network& network, const std::vector<SharedLts>& parts, ComponentId check,
                   const Word& word, Budget& budget, const std::map<ComponentId, lts::Trace>& given) {
  const auto participants = network.participants();
  std::vector<Word> words(parts.size());
  for (const ActionId action : word) {
    for (const ComponentId component : participants[action]) words[component].push_back(action);
  }
  std::vector<ComponentId> movers{check};
  for (ComponentId component = 0; component < parts.size(); ++component) {
    if (component != check && parts[component] && !words[component].empty()) movers.push_back(component);
  }
  std::vector<lts::Trace> runs;
  std::vector<Strand> strands;
  for (const ComponentId component : movers) {
    const Lts& own = component == check ? *network.components[check].lts : *parts[component];
    const Aim aim = component == check ? Aim::Fail : Aim::Finish;
    auto run =
        given.contains(component) ? given.at(component) : follow({&own}, own.alphabet(), words[component], aim, budget);
    if (!run) throw std::logic_error(network.components[component].name + " cannot follow a counterexample");
    strands.push_back({lts::actions_of(*run), own.alphabet()});
    runs.push_back(std::move(*run));
  }
  lts::Trace trace;
  std::vector<std::size_t> done(movers.size());
  for (const Meeting& meeting : weave(strands)) {
    lts::Step& step = trace.emplace_back(lts::Step{meeting.action, {}});
    for (const std::uint32_t strand : meeting.strands) {
      const lts::Move& move = runs[strand][done[strand]++].moves.front();
      const bool has_stopped = move.target >= network.components[movers[strand]].lts->state_count();
      step.moves.push_back({movers[strand], has_stopped ? lts::error_state : move.target, move.firing});
    }
    std::ranges::sort(step.moves, {}, &lts::Move::component);
  }
  if (!given.empty()) return trace;  // To be back at a location is not to be back at its values.
  return without_cycles(std::move(trace), parts.size());
}

}  // namespace proviso::agreason
