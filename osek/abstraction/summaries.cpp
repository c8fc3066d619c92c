#include "osek/abstraction/summaries.hpp"

#include <algorithm>

#include "osek/abstraction/uses.hpp"

namespace proviso::osek {
namespace {

/// Runs one section symbolically, along each of its ways.
class Summariser {
 public:
  Summariser(const System& system, const Uses& uses, const Kernel& kernel, ThreadId thread,
             const Sections::Section& section)
      : system_(system), uses_(uses), kernel_(kernel), thread_(thread), section_(section) {}

  /// False if the section has a loop or too many ways, or if its statements do as well one by one.
  bool run() { return walk(section_.brackets.front(), {}) && !writes.empty() && accesses_.size() > 1; }

  std::vector<Effect> effects;
  std::set<StatementId> writes;

 private:
  static constexpr std::size_t most_ways = 16, most_steps = 1000, largest_expression = 200;

  /// A way so far. An effect has one name for each variable, so one whose old value it has used cannot be chosen.
  struct Way {
    Effect effect;
    std::set<VariableId> used;
  };

  bool walk(LocationId location, Way way) {
    const program::Thread& code = system_.code(thread_);
    if (std::ranges::contains(std::span(section_.brackets).subspan(1), location)) return finish(std::move(way));
    if (code.from(location).empty() || ++steps_ > most_steps) return false;
    return std::ranges::all_of(code.from(location), [&](const Statement& statement) {
      if (!system_.fact(thread_, statement).is_alive) return true;
      Way onward = way;
      return statement.target > statement.source && take(statement, onward) &&
             (onward.effect.guard.is_false() || walk(statement.target, std::move(onward)));
    });
  }

  bool finish(Way way) {
    std::erase_if(way.effect.updates, [this](const program::Update& update) { return !is_shared(update.variable); });
    const std::vector<VariableId> read = Effect{{}, way.effect.guard, way.effect.updates}.variables();
    std::erase_if(way.effect.chosen,
                  [&](VariableId id) { return !is_shared(id) && !std::ranges::binary_search(read, id); });
    const bool chooses = std::ranges::any_of(way.effect.chosen, [this](VariableId id) { return is_shared(id); });
    if (chooses || !way.effect.updates.empty()) effects.push_back(system_.narrowed(std::move(way.effect)));
    return ++ways_ <= most_ways;
  }

  bool take(const Statement& statement, Way& way) {
    if (statement.kind == Statement::Kind::Unsupported) return false;
    const StatementId id = system_.code(thread_).id_of(statement);
    const std::vector<VariableId>& reads = system_.flows[thread_].reads(id);
    const auto is_followed = [this](VariableId variable) { return follows(variable); };
    for (const VariableId variable : reads) {
      if (is_shared(variable) && follows(variable)) accesses_.insert(id);
    }
    for (const VariableId variable : statement.writes()) {
      if (!is_shared(variable) || !follows(variable)) continue;
      accesses_.insert(id);
      writes.insert(id);
    }
    const bool is_exact = (statement.kind == Statement::Kind::Assign || statement.kind == Statement::Kind::Branch) &&
                          std::ranges::all_of(reads, is_followed) &&
                          std::ranges::all_of(statement.writes(), is_followed);
    if (!is_exact) {
      const auto is_chosen = [&](VariableId written) { return !follows(written) || choose(written, way); };
      if (!std::ranges::all_of(statement.writes(), is_chosen)) return false;
      if (statement.kind == Statement::Kind::Choose && follows(statement.variable)) {
        way.effect.guard = way.effect.guard && program::effect_of(statement, system_.program.variables).guard;
      }
      return true;
    }
    for (const VariableId variable : reads) {
      const bool has_value = std::ranges::contains(way.effect.updates, variable, &program::Update::variable);
      if (!has_value && way.used.insert(variable).second && !is_shared(variable)) way.effect.chosen.push_back(variable);
    }
    const bool is_branch = statement.kind == Statement::Kind::Branch;
    const Expr value = way.effect.before(is_branch ? statement.condition : statement.value);
    if (is_branch) {
      way.effect.guard = way.effect.guard && value;
    } else {
      way.effect.set(statement.variable, value);
    }
    return program::is_within(value, largest_expression);
  }

  static bool choose(VariableId variable, Way& way) {
    std::erase_if(way.effect.updates, [&](const program::Update& update) { return update.variable == variable; });
    way.effect.chosen.push_back(variable);
    return way.used.insert(variable).second;
  }

  [[nodiscard]] bool is_shared(VariableId id) const {
    return system_.program.variables[id].storage == program::Storage::Shared;
  }

  /// It is a scalar that only this thread can use during the section.
  bool follows(VariableId id) {
    if (system_.read(id).type().is_array()) return false;
    if (!is_shared(id)) return true;
    const auto may_run = [this](ThreadId user) {
      if (user == thread_ || user == system_.main || user == system_.hook(Hook::Startup)) return false;
      const bool is_scheduled = system_.is(user, Role::Kind::Task) || system_.is(user, Role::Kind::Isr);
      return !is_scheduled || kernel_.may_act(section_.inside, user);
    };
    const auto [known, is_new] = is_protected_.try_emplace(id);
    if (is_new) {
      known->second =
          std::ranges::none_of(uses_.readers[id], may_run) && std::ranges::none_of(uses_.writers[id], may_run);
    }
    return known->second;
  }

  const System& system_;
  const Uses& uses_;
  const Kernel& kernel_;
  ThreadId thread_;
  const Sections::Section& section_;
  std::map<VariableId, bool> is_protected_;
  std::set<StatementId> accesses_;
  std::size_t steps_ = 0, ways_ = 0;
};

}  // namespace

Summaries::Summaries(const System& system, const Uses& uses, const Kernel& kernel) {
  for (ThreadId thread = 0; thread < system.thread_count(); ++thread) {
    if (!system.is(thread, Role::Kind::Task) && !system.is(thread, Role::Kind::Isr)) continue;
    std::vector<bool> is_within_summary;
    for (const Sections::Section& section : uses.sections[thread].all()) {
      Summariser summariser(system, uses, kernel, thread, section);
      const bool is_inner = section.outer != none && is_within_summary[section.outer];
      is_within_summary.push_back(is_inner || summariser.run());
      if (is_inner || !is_within_summary.back()) continue;
      for (const StatementId write : summariser.writes) numbers_.emplace(Line{thread, write}, summaries_.size());
      summaries_.push_back({{thread, *summariser.writes.begin()}, std::move(summariser.effects)});
    }
  }
}

}  // namespace proviso::osek
