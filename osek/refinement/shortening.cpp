// Delta debugging over detours: the stretches from an interrupt to where all threads stand as they did before it.
#include "osek/refinement/shortening.hpp"

#include <algorithm>

#include <boost/container_hash/hash.hpp>

namespace proviso::osek {
namespace {

struct Detour {
  std::uint64_t first, last;
  ThreadId source;
};

class Shortener {
 public:
  Shortener(const System& system, std::span<const Monitor> monitors, const Site& site)
      : system_(system), monitors_(monitors), site_(site) {}

  Script shorten(Script script) && {
    best_ = std::move(script);
    if (!try_without({})) return std::move(best_);
    for (std::uint64_t before = best_.steps + 1; std::exchange(before, best_.steps) > best_.steps;) {
      for (const ThreadId source : system_.sources) shorten_by(source);
    }
    return std::move(best_);
  }

 private:
  void shorten_by(ThreadId source) {
    const auto own = [&] {
      std::vector<Detour> detours;
      for (const Detour& detour : detours_) {
        if (detour.source == source && (detours.empty() || detours.back().last <= detour.first))
          detours.push_back(detour);
      }
      return detours;
    };
    std::vector<Detour> detours = own();
    for (std::size_t size = detours.size(); size > 0; size /= 2) {
      for (std::size_t first = 0; first < detours.size() && steps_left_ > best_.steps;) {
        if (try_without(std::span(detours).subspan(first, std::min(size, detours.size() - first)))) {
          detours = own();
        } else {
          first += size;
        }
      }
    }
  }

  /// Runs the best script without these stretches, as far as its decisions still fit, and keeps it if it fails.
  bool try_without(std::span<const Detour> cuts) {
    Execution run(system_, monitors_);
    std::vector<std::size_t> places;
    auto decision = best_.decisions.begin();
    const auto failure = [&] { return std::ranges::find(run.failures(), site_, &Execution::Failure::site); };
    std::size_t failures_seen = 0;
    for (std::uint64_t step = 0; step < best_.steps && !run.is_over(); ++step) {
      for (; !cuts.empty() && cuts.front().first == step; cuts = cuts.subspan(1)) step = cuts.front().last;
      while (decision != best_.decisions.end() && decision->step < step) ++decision;
      const bool is_decided = decision != best_.decisions.end() && decision->step == step;
      places.resize(run.script().steps);
      places.push_back(place_of(run));
      if (is_decided && decision->source != none) {
        run.interrupt(decision->source);
      } else if (run.can_step()) {
        const Statement* next = run.next();
        const bool fits = is_decided && next != nullptr && next->kind == Statement::Kind::Choose &&
                          system_.read(next->variable).type() == decision->value.type();
        run.step(fits ? std::optional(decision->value) : std::nullopt);
      }
      if (std::exchange(failures_seen, run.failures().size()) != run.failures().size() &&
          failure() != run.failures().end())
        break;
    }
    steps_left_ -= std::min(steps_left_, run.script().steps + 100);
    if (failure() == run.failures().end() || failure()->approximation != nullptr) return false;
    if (run.script().steps >= best_.steps && !detours_.empty()) return false;
    best_ = run.script();
    find_detours(places);
    return true;
  }

  [[nodiscard]] std::size_t place_of(const Execution& run) const {
    std::size_t hash = hash_value(run.state());
    if (run.current() != none) boost::hash_combine(hash, run.location(run.current()));
    return hash;
  }

  void find_detours(const std::vector<std::size_t>& places) {
    detours_.clear();
    std::map<std::size_t, std::uint64_t> next_at;
    auto decision = best_.decisions.rbegin();
    for (std::uint64_t step = places.size(); step-- > 0; next_at[places[step]] = step) {
      if (decision == best_.decisions.rend() || decision->step != step) continue;
      const auto back = next_at.find(places[step]);
      if (decision->source != none && back != next_at.end()) detours_.push_back({step, back->second, decision->source});
      ++decision;
    }
    std::ranges::reverse(detours_);
  }

  const System& system_;
  std::span<const Monitor> monitors_;
  Site site_;
  Script best_;
  std::vector<Detour> detours_;
  std::uint64_t steps_left_ = 1'000'000;
};

}  // namespace

Script shortened(const System& system, std::span<const Monitor> monitors, Script script, const Site& site) {
  return Shortener(system, monitors, site).shorten(std::move(script));
}

}  // namespace proviso::osek
