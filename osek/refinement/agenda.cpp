#include "osek/refinement/agenda.hpp"

#include <algorithm>
#include <list>

namespace proviso::osek {
namespace {

constexpr lts::Work first_turn = 1 << 23;
/// A run of up to this many steps is shown as it is, without a search for a shorter one.
constexpr std::uint64_t short_run = 60;

/// Returns the sites that are still open.
std::vector<Site> try_together(Workshop& shop, std::span<const Site> sites) {
  std::map<std::pair<ThreadId, ThreadId>, std::vector<Site>> groups;
  std::vector<Site> open;
  for (const Site& site : sites) {
    const bool is_apart = site.form == Site::Form::Wait || site.form == Site::Form::Property;
    const bool is_whole = shop.subjects.system.on_request;
    (is_apart ? open : groups[is_whole ? std::pair(none, none) : std::pair(site.thread, site.other)]).push_back(site);
  }
  for (const auto& entry : groups) {
    const std::vector<Site>& group = entry.second;
    const Precision precision = first_precision(shop.subjects, group);
    std::vector<Site> proved;
    shop.budget.attempt(first_turn, [&] {
      Space space(shop.subjects, group, precision, shop.queries, shop.budget);
      lts::Search search(space, {});
      run_search(search, shop.budget);
      for (std::size_t i = 0; i < group.size(); ++i) {
        if (!space.failed()[i]) proved.push_back(group[i]);
      }
    });
    std::ranges::sort(proved);
    for (const Site& site : proved) shop.ledger.hold(site, "cegar");
    if (!proved.empty()) shop.on_proof(proved, precision);
    std::ranges::copy_if(group, std::back_inserter(open),
                         [&](const Site& site) { return !std::ranges::binary_search(proved, site); });
  }
  return open;
}

}  // namespace

void settle(Workshop& shop, std::span<const Site> sites, lts::Work most) {
  std::list<Inquiry> inquiries;
  for (const Site& site : try_together(shop, sites)) inquiries.emplace_back(shop, site);
  // One race on a variable answers for all of them.
  std::set<VariableId> racing;
  for (lts::Work turn = first_turn; turn <= most && !inquiries.empty(); turn *= 4) {
    inquiries.remove_if([&](Inquiry& inquiry) {
      const Site& site = inquiry.site();
      const std::optional<Script>& known = shop.ledger[site].script;
      const bool is_needless =
          (site.form == Site::Form::Race && racing.contains(site.index)) ||
          (known && (known->steps <= short_run || turn > first_turn || site.form == Site::Form::Reach));
      const bool is_over = is_needless || shop.budget.attempt(turn, [&] {
        while (!inquiry.advance()) continue;
      });
      if (site.form == Site::Form::Race && shop.ledger[site].script) racing.insert(site.index);
      if (!is_over) inquiry.lighten();
      return is_over;
    });
    if (inquiries.empty() || turn * 4 > most) break;
    try_runs(shop.subjects.system, shop.subjects.monitors, turn / 32, shop.guesser, shop.ledger, shop.budget);
  }
  for (const Inquiry& inquiry : inquiries) {
    shop.ledger.give_up(inquiry.site(),
                        "its abstraction grew past the limit of work without a proof or a run that fails it");
  }
}

}  // namespace proviso::osek
