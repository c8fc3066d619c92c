// The states of an abstract system, and their successors. moves.cpp works out what each thread can do.
#include "osek/abstraction/space.hpp"

#include <algorithm>
#include <bit>

namespace proviso::osek {

Space::Space(const Subjects& subjects, std::span<const Site> sites, const Precision& precision,
             solver::Queries& queries, lts::Budget& budget, Moves moves)
    : system_(subjects.system),
      uses_(subjects.uses),
      sites_(sites),
      precision_(precision),
      budget_(budget),
      wants_void_(moves == Moves::WithVoid),
      wants_summaries_(moves != Moves::WithoutSummaries),
      slice_(subjects, sites, precision),
      kernel_(system_, precision.cone),
      locations_(system_.thread_count()),
      is_cut_(system_.thread_count()),
      data_(system_, precision, queries, budget),
      stops_(system_.thread_count()),
      failed_(sites.size()) {
  is_open_ = add_field(2);
  for (std::uint32_t number = 0; number < sites.size(); ++number) {
    const Site& site = sites[number];
    site_numbers_.emplace(site, number);
    if (site.form == Site::Form::Race && is_cut_[site.thread].mask == 0) is_cut_[site.thread] = add_field(2);
    if (site.form != Site::Form::Property) continue;
    monitor_ = &subjects.monitors[site.index];
    monitor_site_ = number;
    watched_ = add_field(monitor_->property().lts->state_count());
  }
  for (ThreadId thread = 0; thread < system_.thread_count(); ++thread) {
    if (!kernel_.has(thread)) continue;
    const LocationId count = system_.code(thread).location_count();
    locations_[thread] = add_field(count);
    stops_[thread].resize(count);
    budget.charge(count);
  }
  kernel_states_.number(kernel_.initial());
}

Space::Field Space::add_field(std::size_t values) {
  const auto bits = static_cast<std::uint32_t>(std::bit_width(std::max<std::size_t>(values - 1, 1)));
  if (used_bits_ + bits > 64) {
    ++width_;
    used_bits_ = 0;
  }
  return {width_ - 1, std::exchange(used_bits_, used_bits_ + bits), (Chunk{1} << bits) - 1};
}

std::vector<lts::Chunk> Space::initial() const {
  std::vector<Chunk> state(width_);
  for (ThreadId thread = 0; thread < system_.thread_count(); ++thread) {
    if (kernel_.has(thread)) locations_[thread].set(state.data(), slice_.skip(thread, 0));
  }
  return state;
}

void Space::expand(const Chunk* state, lts::Successors& successors) const {
  const std::uint32_t kernel = state[0] >> 32U;
  const ThreadId thread = current(state);
  const LocationId at = thread == none ? 0 : location(state, thread);
  if (thread != none) find_races(state, thread, successors);
  for (const Transition& own : own_steps(kernel, thread, at)) take(state, own, none, successors);
  if (is_open_.get(state) == 0) return;
  for (const Transition& interruption : interruptions(kernel)) take(state, interruption, thread, successors);
}

void Space::take(const Chunk* state, const Transition& transition, ThreadId cut, lts::Successors& successors) const {
  const auto before = static_cast<Data::State>(state[0]);
  const std::span<const Data::State> cases =
      transition.data == Data::idle ? std::span(&before, 1) : data_.after(before, transition.data);
  if (cases.empty()) return;
  const Move& taken = move(transition.action);
  const lts::StateId watched =
      taken.letters.empty() ? watched_.get(state) : monitor_->after(watched_.get(state), taken.letters);
  const std::uint32_t site = watched == lts::error_state ? monitor_site_ : taken.site;
  if (site != none || taken.is_void) {
    if (site != none) failed_[site] = true;
    successors.faults.push_back({transition.action, site});
    // A run goes on after the error of a service, and may come to other sites.
    if (transition.kernel == none || taken.is_void || site == monitor_site_) return;
  }
  for (const Data::State data : cases) {
    Chunk* next = successors.add(transition.action);
    std::copy_n(state, width_, next);
    next[0] = (transition.kernel == none ? state[0] >> 32U : transition.kernel) << 32U | data;
    is_open_.set(next, transition.opens ? 1 : 0);
    watched_.set(next, watched);
    if (cut != none) is_cut_[cut].set(next, 1);
    if (transition.target == none) continue;
    locations_[taken.thread].set(next, transition.target);
    is_cut_[taken.thread].set(next, 0);
  }
}

void Space::find_races(const Chunk* state, ThreadId thread, lts::Successors& successors) const {
  const LocationId at = location(state, thread);
  const VariableId variable = slice_.raced_for(thread, at);
  if (variable == none) return;
  for (ThreadId cut = 0; cut < is_cut_.size(); ++cut) {
    if (is_cut_[cut].get(state) == 0 || slice_.raced_for(cut, location(state, cut)) != variable) continue;
    const auto site = site_numbers_.find({Site::Form::Race, cut, variable, thread});
    if (site == site_numbers_.end()) continue;
    if (const auto found = race(site->second, location(state, cut), at)) take(state, *found, none, successors);
  }
}

void run_search(lts::Search& search, lts::Budget& budget) {
  // The space keeps a memo and asks Z3, so it gets one thread.
  for (std::uint64_t counted = 0; !search.is_exhausted() && !search.error();) {
    const lts::Work work = search.advance(1);
    budget.count_states(search.progress().states - counted);
    counted = search.progress().states;
    budget.charge(work);
  }
}

}  // namespace proviso::osek
