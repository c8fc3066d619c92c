#include "solver/policy/box_search.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace proviso::solver {
namespace {

class BoxSearch {
 public:
  BoxSearch(const IntegerCircuit& circuit, const std::function<bool(std::uint64_t)>& must_stop)
      : circuit_(circuit),
        must_stop_(must_stop),
        lower_(2 * circuit.variables.size(), -largest),
        latest_(lower_.size(), none),
        readers_(lower_.size()),
        watches_(lower_.size()),
        is_queued_(lower_.size()),
        activity_(circuit.variables.size()),
        wish_(circuit.variables.size()) {}

  BoxResult run(std::int64_t radius) {
    if (!set_up(radius)) return {.is_empty = true, .steps = steps_};
    for (std::uint64_t conflicts = 0;;) {
      const bool is_consistent = propagate();
      if (is_stopped_) return {.steps = steps_};
      if (is_consistent) {
        if (conflicts >= conflicts_between_restarts) {
          conflicts = 0;
          backtrack(0);
        }
        if (decide()) continue;
        std::vector<std::int64_t> values(circuit_.variables.size());
        for (std::size_t variable = 0; variable < values.size(); ++variable) values[variable] = lower_[2 * variable];
        return {.values = std::move(values), .steps = steps_};
      }
      if (!learn()) return {.is_empty = true, .steps = steps_};
      ++conflicts;
    }
  }

 private:
  using Kind = IntegerCircuit::Variable::Kind;
  static constexpr std::int64_t largest = IntegerCircuit::largest;
  static constexpr std::uint32_t none = ~0U;
  static constexpr std::uint64_t conflicts_between_restarts = 50;
  static constexpr std::uint64_t steps_between_polls = 4096;

  /// A stretch of `reasons_`: bounds that hold, and together imply something.
  struct Reason {
    std::uint32_t begin = 0, end = 0;
  };

  /// A lower bound rose. Before the first decision a rise is a fact, and leaves no event.
  struct Event {
    Bound bound;
    std::int32_t before;
    std::uint32_t previous;  ///< The last event on the same view.
    std::uint32_t level;
    Reason reason;
    std::optional<std::int32_t> needed;  ///< How much of the bound the conflict under analysis rests on.
  };

  struct Level {
    std::size_t events, reasons;
  };

  struct Watch {
    std::uint32_t clause;
    std::int32_t false_from;
  };

  [[nodiscard]] std::int64_t upper(View view) const { return -lower_[view ^ 1]; }
  [[nodiscard]] bool holds(Bound bound) const { return lower_[bound.view] >= bound.least; }
  [[nodiscard]] Bound current(View view) const { return {view, static_cast<std::int32_t>(lower_[view])}; }

  [[nodiscard]] std::pair<std::int64_t, std::int64_t> range_of(View self, std::int64_t radius) const {
    const auto& [kind, terms, constant] = circuit_.variables[self / 2];
    if (kind == Kind::Boolean) return {0, 1};
    if (kind == Kind::Integer) {
      const std::int64_t centre = std::max(lower_[self], std::min<std::int64_t>(0, upper(self)));
      return {centre - radius, centre + radius};
    }
    if (kind == Kind::Product) {
      const View x = terms[0].view, y = terms[1].view;
      return std::minmax({lower_[x] * lower_[y], lower_[x] * upper(y), upper(x) * lower_[y], upper(x) * upper(y)});
    }
    std::pair range(constant, constant);
    for (const auto& [view, weight] : terms) {
      range.first += weight * lower_[view];
      range.second += weight * upper(view);
    }
    return range;
  }

  bool set_up(std::int64_t radius) {
    for (const auto& clause : circuit_.clauses) {
      steps_ += clause.size();
      if (clause.empty() || (clause.size() == 1 && !raise(clause[0].view, clause[0].least, {}))) return false;
      if (clause.size() > 1) add_clause(clause);
    }
    for (View self = 0; self < lower_.size(); self += 2) {
      const auto [least, most] = range_of(self, radius);
      if (!raise(self, least, {}) || !raise(self ^ 1, -most, {})) return false;
      const auto& [kind, terms, constant] = circuit_.variables[self / 2];
      if (kind == Kind::Integer || kind == Kind::Boolean) {
        choices_.push_back(self / 2);
        continue;
      }
      // Rule `self` says that the terms are at most the variable, and rule `self ^ 1` that they are at least.
      for (const View side : {0, 1}) {
        const View rule = kind == Kind::Sum ? self ^ side : self;
        readers_[self ^ side ^ 1].push_back(rule);
        for (const auto& term : terms) readers_[term.view ^ side].push_back(rule);
        enqueue(rule);
      }
      steps_ += 8 * terms.size();
    }
    return true;
  }

  void enqueue(View rule) {
    if (std::exchange(is_queued_[rule], 1) == 0) rules_.push_back(rule);
  }

  void add_clause(std::vector<Bound> clause) {
    for (const int place : {0, 1}) watch(clause[place], clauses_.size());
    clauses_.push_back(std::move(clause));
  }

  void watch(Bound literal, std::uint32_t clause) { watches_[literal.view ^ 1].push_back({clause, (!literal).least}); }

  /// The bounds that `reasons_` has gained since it had this size.
  [[nodiscard]] Reason since(std::size_t begin) const {
    return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(reasons_.size())};
  }

  void cite(Bound bound) {
    if (latest_[bound.view] != none) reasons_.push_back(bound);
  }

  [[nodiscard]] std::span<const Bound> bounds_of(Reason reason) const {
    return std::span(reasons_).subspan(reason.begin, reason.end - reason.begin);
  }

  /// False on a conflict, which it leaves in `conflict_`.
  bool raise(View view, std::int64_t least, Reason reason) {
    if (least <= lower_[view]) return true;
    if (least > upper(view)) {
      conflict_.assign(bounds_of(reason).begin(), bounds_of(reason).end());
      conflict_.push_back(!Bound{view, static_cast<std::int32_t>(std::min(least, largest + 1))});
      return false;
    }
    const auto before = static_cast<std::int32_t>(std::exchange(lower_[view], least));
    risen_.push_back(view);
    if (levels_.empty()) return true;
    events_.push_back({current(view), before, latest_[view], static_cast<std::uint32_t>(levels_.size()), reason});
    latest_[view] = events_.size() - 1;
    return true;
  }

  bool imply(View view, std::int64_t least, std::initializer_list<Bound> premises) {
    if (least <= lower_[view]) return true;
    const std::size_t begin = reasons_.size();
    for (const Bound premise : premises) cite(premise);
    return raise(view, least, since(begin));
  }

  /// The terms and the negative of the sum add up to at most 0; for an odd rule, their negatives do.
  bool propagate_sum(View rule) {
    const auto& sum = circuit_.variables[rule / 2];
    const View side = rule & 1;
    const auto all_terms = [&](const auto& visit) {
      steps_ += sum.terms.size();
      return visit(rule ^ 1, 1) &&
             std::ranges::all_of(sum.terms, [&](const auto& term) { return visit(term.view ^ side, term.weight); });
    };
    std::int64_t slack = side == 0 ? -sum.constant : sum.constant, widest = 0;
    all_terms([&](View view, std::int64_t weight) {
      slack -= weight * lower_[view];
      widest = std::max(widest, weight * (upper(view) - lower_[view]));
      return true;
    });
    if (widest <= slack) return true;
    const std::size_t begin = reasons_.size();
    all_terms([&](View view, std::int64_t) {
      cite(current(view));
      return true;
    });
    const Reason reason = since(begin);
    if (slack < 0) {
      conflict_.assign(bounds_of(reason).begin(), bounds_of(reason).end());
      return false;
    }
    return all_terms([&](View view, std::int64_t weight) {
      return weight * (upper(view) - lower_[view]) <= slack || raise(view ^ 1, -lower_[view] - slack / weight, reason);
    });
  }

  /// Waits for the signs of both factors, unless one is 0, and then works on views that are not negative.
  bool propagate_product(View z) {
    const auto& factors = circuit_.variables[z / 2].terms;
    steps_ += 4;
    std::array views{factors[0].view, factors[1].view};
    for (const View x : views) {
      if (lower_[x] != 0 || upper(x) != 0) continue;
      return imply(z, 0, {{x, 0}, {x ^ 1, 0}}) && imply(z ^ 1, 0, {{x, 0}, {x ^ 1, 0}});
    }
    for (View& x : views) {
      if (lower_[x] >= 0) continue;
      if (upper(x) > 0) return true;
      x ^= 1;
      z ^= 1;
    }
    const auto divide = [&](View x, View y) {
      const bool too_low = lower_[z] > lower_[x] * upper(y) && upper(y) > 0;
      if (too_low && !imply(x, (lower_[z] + upper(y) - 1) / upper(y), {current(z), current(y ^ 1), {x, 0}}))
        return false;
      const bool too_high = upper(x) * lower_[y] > upper(z);
      return !too_high || imply(x ^ 1, -(upper(z) / lower_[y]), {current(z ^ 1), current(y)});
    };
    const auto [x, y] = views;
    return imply(z, lower_[x] * lower_[y], {current(x), current(y)}) &&
           imply(z ^ 1, -upper(x) * upper(y), {current(x ^ 1), current(y ^ 1), {x, 0}, {y, 0}}) && divide(x, y) &&
           divide(y, x);
  }

  /// The first two literals of a clause are watched. No clause has two literals on one view.
  bool propagate_clauses(View view) {
    std::vector<Watch>& watches = watches_[view];
    steps_ += watches.size();
    for (std::size_t index = 0; index < watches.size(); ++index) {
      if (lower_[view] < watches[index].false_from) continue;
      std::vector<Bound>& clause = clauses_[watches[index].clause];
      if (clause[0].view == (view ^ 1)) std::swap(clause[0], clause[1]);
      if (holds(clause[0])) continue;
      const auto open = std::find_if(clause.begin() + 2, clause.end(), [&](Bound other) { return !holds(!other); });
      steps_ += open - clause.begin();
      if (open == clause.end()) {
        if (!imply_first(clause)) return false;
        continue;
      }
      std::swap(clause[1], *open);
      watch(clause[1], watches[index].clause);
      watches[index--] = watches.back();
      watches.pop_back();
    }
    return true;
  }

  bool imply_first(std::span<const Bound> clause) {
    const std::size_t begin = reasons_.size();
    for (const Bound literal : clause.subspan(1)) cite(!literal);
    return raise(clause[0].view, clause[0].least, since(begin));
  }

  bool propagate() {
    for (std::size_t next = 0;; ++steps_) {
      if (steps_ >= next_poll_) {
        next_poll_ = steps_ + steps_between_polls;
        is_stopped_ = must_stop_(steps_);
        if (is_stopped_) return false;
      }
      if (!risen_.empty()) {
        const View view = risen_.back();
        risen_.pop_back();
        steps_ += readers_[view].size();
        for (const View rule : readers_[view]) enqueue(rule);
        if (!propagate_clauses(view)) return false;
      } else if (next < rules_.size()) {
        const View rule = rules_[next++];
        is_queued_[rule] = 0;
        if (!(circuit_.variables[rule / 2].kind == Kind::Sum ? propagate_sum(rule) : propagate_product(rule)))
          return false;
      } else {
        rules_.clear();
        return true;
      }
    }
  }

  /// Moves the free variable that recent conflicts involved most towards its last value. False if all are fixed.
  bool decide() {
    std::uint32_t best = none;
    for (const std::uint32_t variable : choices_) {
      if (lower_[2 * variable] == upper(2 * variable)) continue;
      if (best == none || activity_[variable] > activity_[best]) best = variable;
    }
    steps_ += choices_.size() / 2;
    if (best == none) return false;
    levels_.push_back({events_.size(), reasons_.size()});
    const View view = 2 * best;
    const std::int64_t wish = std::clamp(wish_[best], lower_[view], upper(view));
    return wish > lower_[view] ? raise(view, wish, {}) : raise(view ^ 1, -wish, {});
  }

  void backtrack(std::size_t level) {
    if (level >= levels_.size()) return;
    for (const View rule : rules_) is_queued_[rule] = 0;
    rules_.clear();
    risen_.clear();
    for (; events_.size() > levels_[level].events; events_.pop_back()) {
      const Event& event = events_.back();
      const View view = event.bound.view;
      if (lower_[view] == upper(view)) wish_[view / 2] = lower_[view & ~1U];
      lower_[view] = event.before;
      latest_[view] = event.previous;
    }
    reasons_.resize(levels_[level].reasons);
    levels_.resize(level);
  }

  /// Marks the first event that made `bound` hold, and returns it if it was not marked yet.
  std::uint32_t blame(Bound bound) {
    std::uint32_t index = latest_[bound.view];
    for (; index != none && events_[index].before >= bound.least; ++steps_) index = events_[index].previous;
    if (index == none) return none;
    auto& needed = events_[index].needed;
    const bool is_new = !needed;
    needed = std::max(needed.value_or(bound.least), bound.least);
    if (is_new) activity_[bound.view / 2] += bump_;
    return is_new ? index : none;
  }

  /// Resolves the conflict back to the first unique implication point, and jumps to where the clause is unit.
  /// False if the conflict rests on facts alone.
  bool learn() {
    std::vector<std::uint32_t> causes;  // A heap of events, the latest on top.
    const auto blame_all = [&](std::span<const Bound> bounds) {
      steps_ += 4 * bounds.size();
      for (const Bound bound : bounds) {
        if (const std::uint32_t event = blame(bound); event != none) {
          causes.push_back(event);
          std::ranges::push_heap(causes);
        }
      }
    };
    std::vector<Bound> clause;
    std::size_t jump = 0;
    for (blame_all(conflict_); !causes.empty();) {
      std::ranges::pop_heap(causes);
      Event& event = events_[causes.back()];
      causes.pop_back();
      const Bound literal = !Bound{event.bound.view, *std::exchange(event.needed, std::nullopt)};
      if (clause.empty() && !causes.empty() && events_[causes.front()].level == event.level) {
        blame_all(bounds_of(event.reason));
      } else if (!std::ranges::contains(clause, literal.view, &Bound::view)) {
        clause.push_back(literal);
        if (clause.size() == 2) jump = event.level;
      }
    }
    if (clause.empty()) return false;
    backtrack(jump);
    imply_first(clause);
    if (clause.size() > 1) add_clause(std::move(clause));
    age_activities();
    return true;
  }

  void age_activities() {
    constexpr double growth = 1.05, ceiling = 1e100;
    bump_ *= growth;
    if (bump_ < ceiling) return;
    for (double& activity : activity_) activity /= ceiling;
    bump_ /= ceiling;
  }

  const IntegerCircuit& circuit_;
  const std::function<bool(std::uint64_t)>& must_stop_;
  // By view.
  std::vector<std::int64_t> lower_;
  std::vector<std::uint32_t> latest_;
  std::vector<std::vector<View>> readers_;
  std::vector<std::vector<Watch>> watches_;
  std::vector<std::uint8_t> is_queued_;
  // By variable.
  std::vector<double> activity_;
  std::vector<std::int64_t> wish_;

  std::vector<std::uint32_t> choices_;
  std::vector<std::vector<Bound>> clauses_;
  std::vector<Event> events_;
  std::vector<Level> levels_;
  std::vector<Bound> reasons_, conflict_;
  std::vector<View> risen_, rules_;
  double bump_ = 1;
  std::uint64_t steps_ = 0, next_poll_ = 0;
  bool is_stopped_ = false;
};

}  // namespace

BoxResult search_box(const IntegerCircuit& circuit, std::int64_t radius,
                     const std::function<bool(std::uint64_t)>& must_stop) {
  return BoxSearch(circuit, must_stop).run(radius);
}

}  // namespace proviso::solver
