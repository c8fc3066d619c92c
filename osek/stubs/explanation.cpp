#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "osek/stubs/stubs.hpp"
#include "program/synth/c_text.hpp"

namespace proviso::osek {

namespace synth = program::synth;

/// Finds rows whose removal makes a violation impossible, each of which takes part in a run to it. One proof clears all
/// the other rows together. A failing row needs a run of its own, so a condition fitted to the rows judged so far picks
/// the likely ones, and they are checked alone, which is cheap.
class StubbedApplication::Explanation {
 public:
  Explanation(const StubbedApplication& owner, std::size_t number, const Check& check)
      : owner_(owner),
        number_(number),
        stub_(owner.stubs_[number]),
        check_(check),
        options_(owner.options_),
        budget_(owner.limits_),
        result_{stub_.name, check.kind, check.name},
        calls_{std::vector<synth::Column>(stub_.log.rows.inputs.size())} {
    options_.only = {check.kind};
    options_.export_fsp = false;
    const synth::Examples& rows = stub_.log.rows;
    for (const synth::RowId row : synth::shuffled_rows(rows.size())) {
      if (numbers_.emplace(std::pair(rows.arguments(row), rows.output[row]), calls_.size()).second)
        calls_.add(rows.arguments(row), rows.output[row]);
    }
    states_.resize(calls_.size());
    const std::vector<std::string> operators{"if", "+", "-", "%", "&", "abs"};
    goal_.grammar = synth::Grammar(operators);
  }

  FailureModel run() && {
    result_.rows = stub_.log.rows.size();
    const auto stop = lts::run_until_stopped([&] {
      if (calls_.size() > most_rows)
        throw lts::Stopped(fmt::format("the log has more than {} different rows", most_rows));
      while (blames_another_row()) check_suspects();
      if (result_.reason.empty()) describe();
    });
    if (stop) result_.reason = *stop;
    return std::move(result_);
  }

 private:
  enum class State : std::uint8_t { Open, SafeAlone, Fails, Unconfirmed };
  [[nodiscard]] bool fails(synth::RowId row) const { return states_[row] >= State::Fails; }

  /// The check with the stub limited to these calls.
  Check check_with(synth::Examples allowed) {
    ++result_.runs;
    Restrictions restrictions = owner_.logged_only();
    restrictions[number_] = std::move(allowed);
    const Report report = owner_.run(restrictions, true, options_);
    if (const char* stop = owner_.limits_.stop_reason()) throw lts::Stopped(stop);
    if (const Check* same = counterpart(check_, report)) return *same;
    const auto open = std::ranges::find(report.checks, lts::Verdict::Unknown, &Check::verdict);
    return open != report.checks.end() ? *open : Check{.verdict = lts::Verdict::Holds};
  }

  [[nodiscard]] synth::Examples company() const {
    synth::Rows rows;
    std::ranges::copy_if(company_, std::back_inserter(rows), [&](synth::RowId row) { return !fails(row); });
    return calls_.pick(rows);
  }

  lts::Verdict verdict_with(std::span<const synth::Value> arguments, synth::Value result) {
    synth::Examples allowed = company();
    allowed.add(arguments, result);
    return check_with(std::move(allowed)).verdict;
  }

  /// In the order of their last calls.
  [[nodiscard]] synth::Rows rows_in(const Check& violated) const {
    synth::Rows rows;
    for (const Happening& happening : violated.trace) {
      const auto call = owner_.call_in(happening);
      if (!call || call->stub != number_) continue;
      const synth::RowId row = numbers_.at({call->arguments, call->result});
      std::erase(rows, row);
      rows.push_back(row);
    }
    return rows;
  }

  /// Drops the rows that a violation can do without, and blames the last of the rest. The others become company, which
  /// must not fail by itself, or every suspect would seem to.
  void blame(const Check& violated) {
    synth::Rows needed = rows_in(violated);
    for (const synth::RowId row : synth::Rows(needed)) {
      synth::Rows fewer = needed;
      if (needed.size() == 1 || std::erase(fewer, row) == 0) continue;
      const Check outcome = check_with(calls_.pick(fewer));
      if (outcome.verdict == lts::Verdict::Violated) needed = rows_in(outcome);
    }
    if (needed.empty()) {
      result_.reason = "the violation needs no call of it";
      return;
    }
    states_[needed.back()] = State::Fails;
    const std::size_t before = company_.size();
    company_.insert(needed.begin(), needed.end() - 1);
    if (company_.size() == before) return;
    if (const Check outcome = check_with(company()); outcome.verdict == lts::Verdict::Violated) blame(outcome);
  }

  /// Checks all rows that are not known to fail at once.
  bool blames_another_row() {
    const Check outcome =
        check_with(calls_.pick(synth::rows_where(calls_.size(), [&](synth::RowId row) { return !fails(row); })));
    if (outcome.verdict == lts::Verdict::Unknown) result_.reason = "a check has no verdict: " + outcome.message;
    if (outcome.verdict == lts::Verdict::Violated) blame(outcome);
    return outcome.verdict == lts::Verdict::Violated && result_.reason.empty();
  }

  /// The arguments, and the result as a further input if `with_result`.
  [[nodiscard]] static synth::Examples as_inputs(synth::Examples calls, bool with_result) {
    if (with_result) calls.inputs.push_back(calls.output);
    return calls;
  }

  [[nodiscard]] synth::Examples labelled(bool with_result) const {
    synth::Examples examples = as_inputs(calls_, with_result);
    for (synth::RowId row = 0; row < calls_.size(); ++row) examples.output[row] = fails(row) ? 1 : 0;
    return examples;
  }

  void check_suspects() {
    constexpr std::size_t most_runs = 1000, enough_in_a_row = 100;
    const bool with_result = stub_.model.bounds.has_value();
    for (bool was_wrong = true; was_wrong;) {
      was_wrong = false;
      const synth::Examples examples = labelled(with_result);
      const auto judged =
          synth::rows_where(calls_.size(), [&](synth::RowId row) { return states_[row] != State::Open; });
      const synth::Column suspected = fit(examples.pick(judged), goal_, budget_, 0).on(examples);
      std::size_t confirmed = 0;
      for (synth::RowId row = 0; row < calls_.size() && !was_wrong; ++row) {
        if (states_[row] != State::Open || suspected[row] == 0) continue;
        if (result_.runs >= most_runs && confirmed >= enough_in_a_row) {
          states_[row] = State::Unconfirmed;
          continue;
        }
        was_wrong = verdict_with(calls_.arguments(row), calls_.output[row]) != lts::Verdict::Violated;
        states_[row] = was_wrong ? State::SafeAlone : State::Fails;
        ++confirmed;
      }
    }
  }

  /// The log seldom tells `> 900` from `>= 900`. The model can: a failing call is moved to each threshold and checked.
  void probe_thresholds(const synth::Term& term, synth::Examples& examples) {
    for (const synth::Term& operand : term.operands()) probe_thresholds(operand, examples);
    if (term.op() != synth::Op::Less && term.op() != synth::Op::LessEqual) return;
    const bool is_mirrored = term[0].is_constant();
    const synth::Term &input = term[is_mirrored ? 1 : 0], &threshold = term[is_mirrored ? 0 : 1];
    if (input.op() != synth::Op::Variable || !threshold.is_constant()) return;
    const auto distance = [&](synth::RowId row) {
      const program::Integer gap = program::Integer{calls_.inputs[input.value()][row]} - threshold.value();
      return std::pair(!fails(row), gap < 0 ? -gap : gap);
    };
    synth::Examples probe = calls_.pick(synth::Rows{std::ranges::min(synth::all_rows(calls_.size()), {}, distance)});
    probe.inputs[input.value()][0] = threshold.value();
    const auto arguments = probe.arguments(0);
    const auto logged = numbers_.lower_bound({arguments, std::numeric_limits<synth::Value>::min()});
    if (logged != numbers_.end() && logged->first.first == arguments) return;
    const lts::Verdict verdict = verdict_with(arguments, stub_.model.function.on(probe)[0]);
    if (verdict != lts::Verdict::Unknown) examples.add(arguments, verdict == lts::Verdict::Violated ? 1 : 0);
  }

  void describe() {
    constexpr std::size_t plain_size = 15;
    const synth::Examples with_results = labelled(true);
    synth::Term condition = fit(stub_.model.bounds ? with_results : labelled(false), goal_, budget_, 1);
    if (!stub_.model.bounds && condition.size() <= plain_size) {
      synth::Examples examples = labelled(false);
      probe_thresholds(condition, examples);
      const synth::Term sharper = fit(examples, goal_, budget_, 1);
      if (sharper.size() <= condition.size() && error_count(sharper, examples) == 0) condition = sharper;
    } else if (!stub_.model.bounds) {
      const synth::Term shorter = fit(with_results, goal_, budget_, 1);
      if (shorter.size() < condition.size()) condition = shorter;
    }
    const synth::Log& log = stub_.log;
    const synth::Column verdicts = condition.on(as_inputs(log.rows, true));
    for (synth::RowId row = 0; row < log.rows.size(); ++row) {
      const synth::RowId call = numbers_.at({log.rows.arguments(row), log.rows.output[row]});
      if (fails(call)) result_.failing_lines.push_back(log.lines[row]);
      result_.unconfirmed += states_[call] == State::Unconfirmed ? 1 : 0;
      result_.misjudged += (verdicts[row] != 0) != fails(call) ? 1 : 0;
    }
    std::vector<std::string> titles = log.names;
    if (titles.back().empty()) titles.back() = "result";
    if (result_.failing_lines.empty()) {
      result_.reason = "no logged call leads to the violation";
    } else {
      result_.condition = condition.is(1) ? "true" : to_words(condition, synth::identifiers_for(titles, "proviso"));
    }
  }

  const StubbedApplication& owner_;
  std::size_t number_;
  const Stub& stub_;
  const Check& check_;
  VerifyOptions options_;
  lts::Budget budget_;
  synth::Goal goal_;
  FailureModel result_;
  /// The distinct rows of the log, in random order, and their numbers by arguments and result.
  synth::Examples calls_;
  std::map<std::pair<std::vector<synth::Value>, synth::Value>, synth::RowId> numbers_;
  std::vector<State> states_;
  /// Calls that counterexamples made before the one to blame. A run may need them to get there.
  std::set<synth::RowId> company_;
};

std::vector<FailureModel> StubbedApplication::explain(const Report& report) const {
  constexpr std::size_t most_checks = 4;
  std::vector<FailureModel> models;
  for (const Check& check : report.checks) {
    if (check.verdict != lts::Verdict::Violated || models.size() >= most_checks * stubs_.size()) continue;
    for (std::size_t stub = 0; stub < stubs_.size(); ++stub) models.push_back(Explanation(*this, stub, check).run());
  }
  return models;
}

}  // namespace proviso::osek
