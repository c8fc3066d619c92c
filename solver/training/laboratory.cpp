#include "solver/training/laboratory.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/format.h>

#include "solver/context.hpp"
#include "solver/policy/episode.hpp"
#include "solver/script/interpreter.hpp"

namespace proviso::solver {
namespace {

std::uint64_t digest_of_numbers(std::span<const std::uint64_t> numbers) {
  return digest_of({reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()});
}

z3::expr_vector first_query(z3::context& context, const lts::Source& source) {
  std::optional<z3::expr_vector> query;
  const auto keep_first = [&](const z3::expr_vector& assertions) {
    if (!query) query = assertions;
    return Decision();
  };
  Interpreter(context, source, keep_first, [](std::string_view) {}).run();
  if (!query) throw lts::InputError("the script has no check-sat", source.name);
  return *query;
}

}  // namespace

/// A formula in a context of its own, kept while measurements follow one line of rewrites.
struct Laboratory::Bench {
  std::uint64_t formula = 0;
  std::vector<std::size_t> rewrites;
  Context context;
  std::optional<Episode> episode;
  Seconds opening_time{};
};

Laboratory::Laboratory(const Preset& preset, double time_limit, Memo& memo, const lts::Limits& limits)
    : preset_(preset),
      time_limit_(time_limit),
      memo_(memo),
      limits_(limits),
      conditions_(digest_of(fmt::format("{} {} {}", Z3_get_full_version(), preset.name, time_limit))) {
  Context context;
  for (std::size_t index = 0; index < preset.actions.size(); ++index) {
    const Action& action = preset.actions[index];
    action_digests_.push_back(digest_of(fmt::format("{} {}", action.tactics, action.effort)));
    if (!is_available(context, action)) missing_ |= just(index);
  }
}

Laboratory::~Laboratory() = default;

Laboratory::Bench& Laboratory::prepare(const Formula& formula, std::span<const std::size_t> rewrites) {
  const bool can_continue = bench_ && bench_->formula == formula.digest &&
                            std::ranges::mismatch(bench_->rewrites, rewrites).in1 == bench_->rewrites.end();
  if (!can_continue) {
    bench_.reset();
    auto bench = std::make_unique<Bench>();
    bench->formula = formula.digest;
    const z3::expr_vector assertions = first_query(bench->context, *formula.source);
    const Seconds began = cpu_time();
    std::ignore = bench->episode.emplace(preset_, assertions, limits_).observe();
    bench->opening_time = cpu_time() - began;
    bench_ = std::move(bench);
  }
  for (const std::size_t rewrite : rewrites.subspan(bench_->rewrites.size())) {
    std::ignore = bench_->episode->apply(preset_.actions[rewrite], {.time = Seconds(2 * time_limit_)});
    bench_->rewrites.push_back(rewrite);
  }
  return *bench_;
}

const Measurement& Laboratory::observe(const Formula& formula) {
  const std::uint64_t place = digest_of_numbers(std::array{conditions_, formula.digest});
  if (const auto known = memo_.find(place); known != memo_.end()) return known->second;
  Bench& bench = prepare(formula, {});
  const Measurement first{Outcome::Rewritten, bench.opening_time.count(), 0, bench.episode->observe()};
  return memo_[place] = first;
}

std::uint64_t Laboratory::key(const Formula& formula, const Census& goal, std::size_t action) const {
  // By its shape a goal is known again when other rewrites lead to it, or when a rewrite changes nothing.
  const bool starts_afresh = action == preset_.finish() && !preset_.follows_paper;
  return digest_of_numbers(
      std::array{conditions_, formula.digest, starts_afresh ? 0 : goal.shape, action_digests_[action]});
}

/// A search that ended by itself would have ended in the same way under any budget that covers it.
const Measurement* Laboratory::at_other_effort(const Formula& formula, const Situation& situation,
                                               std::size_t action) const {
  const auto fits = [&](const Measurement& measured, const Action& within, double share) {
    const Allowance allowance = Allowance::of(within, situation, true);
    return allowance.time && measured.seconds < share * allowance.time->count() &&
           static_cast<double>(measured.work) < share * static_cast<double>(allowance.work);
  };
  for (std::size_t other = 0; other < preset_.finish(); ++other) {
    if (preset_.actions[other].tactics != preset_.actions[action].tactics) continue;
    const auto known = memo_.find(key(formula, situation.observation().census, other));
    if (known == memo_.end()) continue;
    const Measurement& measured = known->second;
    const bool ended_by_itself = decides(measured.outcome) || fits(measured, preset_.actions[other], 0.5);
    if (ended_by_itself && fits(measured, preset_.actions[action], 1)) return &measured;
  }
  return nullptr;
}

Measurement Laboratory::run(const Formula& formula, std::span<const std::size_t> rewrites, const Situation& situation,
                            const Action& action) {
  Bench& bench = prepare(formula, rewrites);
  Allowance allowance = Allowance::of(action, situation, true);
  allowance.time = std::min(allowance.time.value_or(Seconds::max()), Seconds(time_limit_));
  const std::uint64_t work_before = bench.episode->work();
  const Seconds began = cpu_time();
  Measurement measured{bench.episode->apply(action, allowance)};
  const Seconds acting_time = cpu_time() - began;
  if (const char* stop = limits_.stop_reason()) throw lts::Stopped(stop);
  if (acting_time.count() >= time_limit_) measured.outcome = Outcome::Failed;
  if (measured.outcome == Outcome::Rewritten) measured.next = bench.episode->observe();
  measured.seconds = (cpu_time() - began).count();
  measured.work = bench.episode->work() - work_before;
  if (measured.outcome == Outcome::Rewritten) {
    bench.rewrites.push_back(&action - preset_.actions.data());
  } else if (acting_time.count() >= time_limit_ || !preset_.follows_paper) {
    bench_.reset();  // Z3 may have been interrupted; and a warm context would flatter the next action's time.
  }
  return measured;
}

const Measurement& Laboratory::measure(const Formula& formula, std::span<const std::size_t> rewrites,
                                       const Situation& situation, std::size_t action) {
  const std::uint64_t place = key(formula, situation.observation().census, action);
  auto known = memo_.find(place);
  if (known == memo_.end()) {
    const Measurement* same = at_other_effort(formula, situation, action);
    known = memo_.emplace(place, same ? *same : run(formula, rewrites, situation, preset_.actions[action])).first;
  }
  cross_check(formula, known->second.outcome, preset_.actions[action]);
  return known->second;
}

/// Training tries many tactics on each formula, so it would be the first to meet one that is unsound.
void Laboratory::cross_check(const Formula& formula, Outcome outcome, const Action& action) {
  if (!decides(outcome)) return;
  const auto& [first_outcome, first_action] = answers_.try_emplace(formula.digest, outcome, &action).first->second;
  if (first_outcome == outcome) return;
  throw std::logic_error(
      fmt::format("{} and {} disagree on {}", first_action->name, action.name, formula.source->name));
}

}  // namespace proviso::solver
