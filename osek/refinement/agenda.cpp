#include "osek/refinement/agenda.hpp"

#include <algorithm>
#include <list>

namespace proviso::osek {
namespace {

constexpr lts::Work first_turn = 1 << 23;
/// A run of up to this many steps is shown as it is, without a search for a shorter one.
constexpr std::uint64_t short_run = 60;
constexpr std::size_t races_together = 64, most_neighbours = 12;

bool stands_apart(const Site& site) { return site.form == Site::Form::Wait || site.form == Site::Form::Property; }

class Agenda {
 public:
  explicit Agenda(Workshop& shop) : shop_(shop), system_(shop.subjects.system) {}

  void settle(std::span<const Site> sites, lts::Work most) {
    std::map<std::pair<ThreadId, ThreadId>, std::vector<Site>> by_cone;
    for (const Site& site : sites) {
      if (!stands_apart(site))
        by_cone[system_.on_request ? std::pair(none, none) : std::pair(site.thread, site.other)].push_back(site);
    }
    for (const auto& [cone, own] : by_cone) {
      // Each race adds places to both of its threads, so the states grow with the square of their number.
      const std::size_t batch = cone.second == none ? own.size() : races_together;
      for (std::size_t first = 0; first < own.size(); first += batch) {
        const std::span some = std::span(own).subspan(first, std::min(batch, own.size() - first));
        try_together(some, first_precision(shop_.subjects, some), first_turn);
      }
    }
    open_inquiries(sites);
    for (lts::Work turn = first_turn; turn <= most && !inquiries_.empty(); turn *= 4) {
      // However many are left at the longest turn, they share the work of a few.
      const lts::Work end = turn * 4 > most && turn > first_turn ? shop_.budget.spent() + 3 * most
                                                                 : std::numeric_limits<lts::Work>::max();
      if (turn > first_turn) shop_.trial.run(turn / 64);
      for (auto inquiry = inquiries_.begin(); inquiry != inquiries_.end() && shop_.budget.spent() < end;) {
        inquiry = give_turn(*inquiry, turn) ? inquiries_.erase(inquiry) : std::next(inquiry);
      }
    }
    for (const Inquiry& inquiry : inquiries_) {
      for (const Site& site : inquiry.sites()) {
        shop_.ledger.give_up(site,
                             "its abstraction grew past the limit of work without a proof or a run that fails it");
      }
    }
  }

 private:
  [[nodiscard]] bool holds(const Site& site) const { return shop_.ledger[site].verdict == lts::Verdict::Holds; }

  /// One search, which proves those of the sites that do not fail in it.
  void try_together(std::span<const Site> sites, const Precision& precision, lts::Work allowance) {
    std::vector<Site> proved;
    shop_.budget.attempt(allowance, [&] {
      Space space(shop_.subjects, sites, precision, shop_.queries, shop_.budget);
      lts::Search search(space, {});
      run_search(search, shop_.budget);
      for (std::size_t i = 0; i < sites.size(); ++i) {
        if (!space.failed()[i]) proved.push_back(sites[i]);
      }
    });
    for (const Site& site : proved) shop_.ledger.hold(site, "cegar");
    if (!proved.empty()) shop_.on_proof(sites, proved, precision);
  }

  /// The copies of one statement in one thread go together.
  void open_inquiries(std::span<const Site> sites) {
    std::map<std::pair<Site, program::Place>, std::vector<Site>> groups;
    for (const Site& site : sites) {
      if (holds(site)) continue;
      const program::Place place =
          site.form <= Site::Form::Reach ? system_.statement(site.thread, site.index).place : program::Place();
      Site kind = site;
      if (place.line != 0 && site.form != Site::Form::Reach) {
        const program::Hazard hazard = system_.statement(site.thread, site.index).hazard;
        kind.index = static_cast<std::uint32_t>(hazard == program::Hazard::Lifetime ? program::Hazard::Bounds : hazard);
      }
      groups[{kind, place}].push_back(site);
    }
    for (auto& entry : groups) inquiries_.emplace_back(shop_, std::move(entry.second));
  }

  /// Returns whether the inquiry is over.
  bool give_turn(Inquiry& inquiry, lts::Work turn) {
    const std::span<const Site> sites = inquiry.sites();
    const auto has_good_run = [&](const Site& site) {
      const std::optional<Script>& run = shop_.ledger[site].script;
      return run && (run->steps <= short_run || site.form == Site::Form::Reach || turn > first_turn);
    };
    // One race on a variable answers for all of them.
    const bool is_race = sites.front().form == Site::Form::Race;
    const auto is_held = [this](const Site& site) { return holds(site); };
    if (std::ranges::all_of(sites, is_held) || (is_race && racing_.contains(sites.front().index))) return true;
    lts::Work last_round = 0;
    const bool is_over = std::ranges::any_of(sites, has_good_run) || shop_.budget.attempt(turn, [&] {
      do last_round = shop_.budget.spent();
      while (!inquiry.advance());
    });
    if (is_over && is_race && shop_.ledger[sites.front()].script) racing_.insert(sites.front().index);
    if (is_over && shop_.ledger[sites.front()].engine == "cegar" && holds(sites.front())) {
      share_proof(inquiry, shop_.budget.spent() - last_round);
    }
    if (!is_over) inquiry.lighten();
    return is_over;
  }

  /// What proved one question often proves its neighbours.
  void share_proof(const Inquiry& proved, lts::Work cost) {
    const Site& first = proved.sites().front();
    if (stands_apart(first) || proved.precision().tracked.empty()) return;
    std::vector<Site> others;
    for (const Inquiry& inquiry : inquiries_) {
      std::ranges::copy_if(inquiry.sites(), std::back_inserter(others), [&](const Site& site) {
        return !stands_apart(site) && site.thread == first.thread && site.other == first.other &&
               shop_.ledger[site].verdict == lts::Verdict::Unknown;
      });
    }
    if (others.size() > most_neighbours) {
      const auto distance = [&](const Site& site) {
        return std::pair(std::abs(std::int64_t{site.index} - first.index), site);
      };
      std::ranges::partial_sort(others, others.begin() + most_neighbours, {}, distance);
      others.erase(others.begin() + most_neighbours, others.end());
    }
    if (!others.empty()) try_together(others, proved.precision(), 3 * cost + first_turn / 64);
  }

  Workshop& shop_;
  const System& system_;
  std::list<Inquiry> inquiries_;
  std::set<VariableId> racing_;
};

}  // namespace

void settle(Workshop& shop, std::span<const Site> sites, lts::Work most) { Agenda(shop).settle(sites, most); }

}  // namespace proviso::osek
