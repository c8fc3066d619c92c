#include "lts/search/search.hpp"

#include <algorithm>
#include <stdexcept>

#include "lts/base/parallel.hpp"

namespace proviso::lts {
namespace {

constexpr std::size_t batch_size = 256;
constexpr std::size_t states_taken = 512;
constexpr Work least_slice = 1 << 10;
constexpr Work largest_slice = 1 << 23;
/// A thread is worth starting for this much work.
constexpr Work work_for_a_thread = 1 << 15;

}  // namespace

Search::Search(const std::vector<Chunk>& initial, Expand expand, IsEnd is_end, SearchGoals goals)
    : expand_(std::move(expand)),
      is_end_(std::move(is_end)),
      goals_(goals),
      width_(initial.size()),
      table_(initial, goals.graph) {
  workers_.emplace_back(width_);
}

Chunk& Search::arrival(std::size_t number) const { return arrivals_.data()[number - levels_.end()[-2]]; }

void Search::note_unusual(Worker& worker, std::size_t number, bool has_successors) {
  std::vector<Fault>& faults = worker.batch.faults;
  if (faults.empty() && !has_successors && goals_.deadlock && !worker.deadlock && !is_end_(table_[number])) {
    worker.deadlock = number;
    paused_ = true;
  }
  if (!faults.empty() && goals_.error && !worker.error) {
    worker.error = {number, faults.front()};
    paused_ = true;
  }
  worker.transitions += faults.size();
  worker.work += faults.size();
  if (goals_.graph) {
    for (const Fault& fault : faults) worker.graph.push_back({static_cast<StateId>(number), fault.action, error_state});
  }
  faults.clear();
}

void Search::fill_batch(Worker& worker) {
  Successors& batch = worker.batch;
  const std::size_t first = worker.next;
  std::size_t number = first;
  for (; number < worker.last && batch.count < batch_size; ++number) {
    const std::size_t before = batch.count + batch.left_out;
    if (commutes_) batch.arrival = arrival(number);
    expand_(table_[number], batch);
    const bool has_successors = batch.count + batch.left_out != before;
    if (!has_successors || !batch.faults.empty()) note_unusual(worker, number, has_successors);
    if (goals_.graph) worker.sources.resize(batch.count, number);
  }
  worker.next = number;
  const std::size_t left_out = std::exchange(batch.left_out, 0);
  worker.transitions += batch.count + left_out;
  worker.work += (number - first) * 2 * width_ + batch.count * (1 + width_ / 2) + left_out / 2;
}

bool Search::flush(Worker& worker) {
  Successors& batch = worker.batch;
  if (!table_.try_insert(batch.states.data(), batch.count, worker.inserter)) return false;
  for (std::size_t i = 0; i < worker.sources.size(); ++i) {
    worker.graph.push_back({worker.sources[i], batch.actions[i], static_cast<StateId>(worker.inserter.numbers[i])});
  }
  for (std::size_t k = 0; commutes_ && k < worker.inserter.added; ++k) {
    const std::uint32_t place = worker.inserter.fresh[k];
    arrival(worker.inserter.numbers[place]) = batch.steps[place];
  }
  worker.sources.clear();
  batch.clear();
  return true;
}

void Search::explore(Worker& worker, Work allowance) {
  const std::size_t level_end = levels_.back();
  while (true) {
    // One thread's pause is every thread's, or the others would finish the slice alone.
    if ((worker.batch.count != 0 && !flush(worker)) || worker.work >= allowance) paused_ = true;
    if (paused_.load(std::memory_order_relaxed)) return;
    if (worker.next == worker.last) {
      worker.next = std::min(cursor_.fetch_add(states_taken, std::memory_order_relaxed), level_end);
      worker.last = std::min(worker.next + states_taken, level_end);
      if (worker.next == worker.last) return;
    }
    fill_batch(worker);
  }
}

bool Search::collect_findings() {
  bool found = false;
  for (Worker& worker : workers_) {
    if (worker.error && std::exchange(goals_.error, false)) {
      error_ = worker.error;
      found = true;
    }
    if (worker.deadlock && std::exchange(goals_.deadlock, false)) {
      deadlock_ = worker.deadlock;
      found = true;
    }
  }
  return found;
}

void Search::next_level() {
  exhausted_ = table_.size() == levels_.back();
  cursor_ = levels_.back();
  if (exhausted_) return;
  if (commutes_) std::copy(&arrival(levels_.back()), &arrival(table_.size() - 1) + 1, arrivals_.data());
  levels_.push_back(table_.size());
}

Work Search::advance(unsigned threads) {
  const Work before = work_;
  const Work slice_end = before + std::clamp(before / 4, least_slice, largest_slice);
  while (!exhausted_ && work_ < slice_end) {
    const std::size_t taken = std::min(cursor_.load(), levels_.back());
    const Work level_left = (levels_.back() - taken) * (work_ / (taken + 1));
    unsigned used = std::clamp<Work>(std::min(level_left, slice_end - before) / work_for_a_thread, 1, threads);
    while (workers_.size() < used) workers_.emplace_back(width_);
    for (unsigned index = used; index < workers_.size(); ++index) {
      if (workers_[index].is_busy()) used = index + 1;
    }
    if (commutes_ && !arrivals_.grow(table_.room() - levels_.end()[-2])) throw std::bad_alloc();
    paused_ = false;
    const Work allowance = std::max((slice_end - work_) / used, used > 1 ? work_for_a_thread : 1);
    in_parallel(used, [&](unsigned index) {
      workers_[index].inserter.concurrent = used > 1;
      explore(workers_[index], allowance);
    });

    std::size_t waiting = 0;
    for (Worker& worker : workers_) {
      work_ += std::exchange(worker.work, 0);
      waiting += worker.batch.count;
    }
    if (collect_findings()) break;
    if (waiting != 0) table_.make_room(waiting + threads * batch_size, threads);
    if (goals_.graph && table_.size() >= no_state) throw Stopped("an LTS would have more than 4 billion states");
    if (cursor_ >= levels_.back() && std::ranges::none_of(workers_, &Worker::is_busy)) next_level();
  }
  return work_ - before;
}

void Search::run(Budget& budget) {
  const Limits& limits = budget.limits();
  while (!exhausted_ && !error_ && !deadlock_) {
    const std::size_t known = work_ == 0 ? 0 : table_.size();
    const Work work = advance(limits.threads);
    budget.count_states(table_.size() - known);
    budget.charge(work);
    if (limits.on_progress && work_ > largest_slice) limits.on_progress(progress());
  }
}

Progress Search::progress() const {
  Progress progress{.states = table_.size(), .depth = levels_.size() - 2};
  for (const Worker& worker : workers_) progress.transitions += worker.transitions;
  return progress;
}

Path Search::path_to(std::size_t number) const {
  Path path;
  path.states.emplace_back(table_[number], table_[number] + width_);
  Successors successors(width_);
  const auto action_between = [&](std::size_t source, const Chunk* target) -> std::optional<ActionId> {
    successors.clear();
    expand_(table_[source], successors);
    for (std::size_t i = 0; i < successors.count; ++i) {
      if (std::equal(target, target + width_, successors.state(i))) return successors.actions[i];
    }
    return std::nullopt;
  };
  for (std::size_t level = std::ranges::upper_bound(levels_, number) - levels_.begin() - 1; level > 0; --level) {
    std::size_t parent = levels_[level - 1];
    std::optional<ActionId> action;
    while (!(action = action_between(parent, path.states.back().data()))) {
      if (++parent == levels_[level]) throw std::logic_error("a state has no parent in the level before it");
    }
    path.actions.push_back(*action);
    path.states.emplace_back(table_[parent], table_[parent] + width_);
  }
  std::ranges::reverse(path.states);
  std::ranges::reverse(path.actions);
  return path;
}

std::vector<Transition> Search::take_transitions() {
  std::vector<Transition> all = std::move(workers_.front().graph);
  for (std::size_t index = 1; index < workers_.size(); ++index) {
    const std::vector<Transition> graph = std::move(workers_[index].graph);
    all.append_range(graph);
  }
  return all;
}

}  // namespace proviso::lts
