// What the threads and the kernel of an abstract system can do, worked out once for each place.
#include <algorithm>

#include "osek/abstraction/space.hpp"

namespace proviso::osek {
namespace {

constexpr lts::Work new_transition_work = 30;

/// An assignment of `c ? a : b` as one effect for each case, so that the values of the cases can be followed.
std::vector<Effect> cases_of(const Effect& assignment, int depth = 3) {
  const Expr* choice = nullptr;
  const auto find = [&](this const auto& self, const Expr& part) -> void {
    if (part.op() == lts::guarded::Op::IfThenElse) choice = &part;
    for (std::size_t i = 0; choice == nullptr && part.type().is_integer() && i < part.operands().size(); ++i) {
      self(part[i]);
    }
  };
  const auto& [variable, value] = assignment.updates.front();
  if (depth > 0) find(value);
  if (choice == nullptr) return {assignment};
  std::vector<Effect> cases;
  for (const bool truth : {true, false}) {
    const auto resolved = [&](this const auto& self, const Expr& part) -> Expr {
      if (part.identity() == choice->identity()) return part[truth ? 1 : 2];
      if (part.operands().empty() || !part.type().is_integer()) return part;
      std::vector<Expr> operands;
      for (const Expr& operand : part.operands()) operands.push_back(self(operand));
      return Expr::make(part.op(), part.type(), std::move(operands));
    };
    const Expr guard = assignment.guard && (truth ? (*choice)[0] : !(*choice)[0]);
    std::ranges::move(cases_of({{}, guard, {{variable, resolved(value)}}}, depth - 1), std::back_inserter(cases));
  }
  return cases;
}

}  // namespace

std::uint32_t Space::site_at(Site::Form form, ThreadId thread, std::uint32_t index) const {
  const auto found = site_numbers_.find({form, thread, index});
  return found == site_numbers_.end() ? none : found->second;
}

Effect Space::effect_of(ThreadId thread, const Statement& statement) const {
  if (slice_.is_forced(thread, statement)) return {};
  Effect effect = program::effect_of(statement, system_.program.variables);
  // A copy of a variable that nothing can have written since is that variable, and need not be tracked itself.
  for (const auto& [copy, original] :
       kernel_.has(thread) ? system_.flows[thread].fresh_copies(statement.source) : program::Copies()) {
    const auto preempts = [&](ThreadId writer) { return system_.may_preempt(writer, thread); };
    if (system_.program.variables[original].storage != program::Storage::Shared ||
        std::ranges::any_of(uses_.writers[original], preempts))
      continue;
    const Effect back{.updates = {{copy, system_.read(original)}}};
    const bool is_named =
        !system_.program.variables[copy].name.empty() && std::ranges::contains(variables_of(effect.guard), copy);
    if (statement.kind != Statement::Kind::Choose)
      effect.guard = is_named ? effect.guard && back.before(effect.guard) : back.before(effect.guard);
    for (program::Update& update : effect.updates) update.value = back.before(update.value);
  }
  return system_.narrowed(std::move(effect));
}

bool Space::is_kept(ThreadId thread, LocationId location) const {
  const program::Thread& code = system_.code(thread);
  return system_.flows[thread].is_endless(location) ||
         std::ranges::any_of(code.from(location), [&](const Statement& statement) {
           return precision_.kept.contains({thread, code.id_of(statement)});
         });
}

bool Space::is_stop(ThreadId thread, LocationId location) const {
  std::optional<bool>& known = stops_[thread][location];
  const program::Thread& code = system_.code(thread);
  const auto matters = [&](const Statement& statement) {
    const StatementId id = code.id_of(statement);
    return statement.kind == Statement::Kind::Call || (wants_void_ && statement.kind == Statement::Kind::Assume) ||
           site_at(Site::Form::Check, thread, id) != none || site_at(Site::Form::Reach, thread, id) != none ||
           data_.notices(effect_of(thread, statement));
  };
  if (!known) {
    known = location == code.exit() || is_kept(thread, location) || slice_.may_race(thread, location) ||
            std::ranges::any_of(code.from(location), matters);
  }
  return *known;
}

/// The stops that come next, each with the shortest way there.
std::map<LocationId, std::vector<StatementId>> Space::hops(ThreadId thread, LocationId from) const {
  if (is_stop(thread, from)) return {{from, {}}};
  const program::Thread& code = system_.code(thread);
  std::map<LocationId, StatementId> arrivals{{from, none}};
  std::map<LocationId, std::vector<StatementId>> stops;
  for (std::deque<LocationId> open{from}; !open.empty(); open.pop_front()) {
    budget_.charge(4);
    for (const Statement& statement : code.from(open.front())) {
      if (!system_.fact(thread, statement).is_alive || effect_of(thread, statement).guard.is_false()) continue;
      const LocationId next = slice_.skip(thread, statement.target);
      if (!arrivals.emplace(next, code.id_of(statement)).second) continue;
      if (!is_stop(thread, next)) {
        open.push_back(next);
        continue;
      }
      std::vector<StatementId>& way = stops[next];
      for (LocationId at = next; at != from; at = code.statements()[way.back()].source) way.push_back(arrivals[at]);
      std::ranges::reverse(way);
    }
  }
  return stops;
}

Space::Transition Space::transition(Move move, LocationId target) const {
  budget_.charge(new_transition_work);
  const bool moves_on = target != none || move.form == Move::Form::StandIn;
  std::vector<VariableId> dead =
      moves_on ? slice_.dead(move.thread, target == none ? 0 : target) : std::vector<VariableId>();
  const Data::Step step = move.data = data_.step(move.effect, std::move(dead));
  std::vector<std::uint32_t> key{static_cast<std::uint32_t>(move.form),
                                 move.thread,
                                 effects_.number(move.effect),
                                 move.site,
                                 move.is_void ? 1U : 0U,
                                 static_cast<std::uint32_t>(move.status),
                                 target,
                                 move.rival ? move.rival->statement : none};
  for (const auto* list : {&move.statements, &move.guessed, &move.letters}) {
    key.append_range(*list);
    key.push_back(none);
  }
  const std::uint32_t number = move_keys_.number(std::move(key));
  if (number == moves_.size()) moves_.push_back(std::move(move));
  return {.action = number + 1, .data = step, .target = target};
}

Space::Transitions Space::plain_steps(ThreadId thread, LocationId location) const {
  const program::Thread& code = system_.code(thread);
  Transitions transitions;
  const auto add = [&](Move move, LocationId target, bool is_visible) {
    transitions.push_back(transition(std::move(move), target));
    transitions.back().opens =
        is_visible || (target != none && (slice_.may_race(thread, target) || is_kept(thread, target)));
  };
  if (!is_stop(thread, location)) {
    for (auto& [stop, way] : hops(thread, location)) {
      Effect first = effect_of(thread, code.statements()[way.front()]);
      add({Move::Form::Statements, thread, std::move(way), std::move(first)}, stop, false);
    }
    return transitions;
  }
  for (const Statement& statement : code.from(location)) {
    if (!system_.fact(thread, statement).is_alive) continue;
    const StatementId id = code.id_of(statement);
    Move move{Move::Form::Statements, thread, {id}, effect_of(thread, statement)};
    if (const std::uint32_t site = site_at(Site::Form::Reach, thread, id); site != none) {
      add({move.form, thread, {id}, {}, site}, none, false);
    }
    const Move failing{move.form,
                       thread,
                       {id},
                       {.guard = !move.effect.guard},
                       site_at(Site::Form::Check, thread, id),
                       wants_void_ && statement.kind == Statement::Kind::Assume && !move.effect.guard.is_false()};
    if (failing.site != none || failing.is_void) add(failing, none, false);

    LocationId target = slice_.skip(thread, statement.target);
    if (const auto onward = hops(thread, target); onward.size() == 1) {
      target = onward.begin()->first;
      move.statements.append_range(onward.begin()->second);
    }
    const bool is_visible = slice_.is_visible(thread, statement);
    const bool is_input = statement.kind == Statement::Kind::Choose && statement.choice == program::Choice::Input;
    const auto samples = is_input ? precision_.samples.find(statement.variable) : precision_.samples.end();
    for (const Integer value : samples == precision_.samples.end() ? std::set<Integer>() : samples->second) {
      if (!statement.range.holds({value, value})) continue;
      const Expr constant = Expr::constant(system_.read(statement.variable).type(), value);
      add({Move::Form::Sample, thread, move.statements, {.updates = {{statement.variable, constant}}}}, target,
          is_visible);
    }
    const bool is_followed = statement.kind == Statement::Kind::Assign && values().follows(statement.variable) &&
                             !system_.is(thread, Role::Kind::Tick);
    for (Effect& effect : is_followed ? cases_of(move.effect) : std::vector{move.effect}) {
      move.effect = std::move(effect);
      add(move, target, is_visible);
    }
  }
  return transitions;
}

void Space::add_outcome(Move move, Outcome outcome, const Statement* call, Transitions& transitions) const {
  move.is_void = outcome.then == Outcome::Then::Void;
  if (move.is_void && !wants_void_) return;
  const bool is_own = move.form == Move::Form::Statements || move.form == Move::Form::Return;
  LocationId target = none;
  if (is_own) {
    const LocationId next = outcome.then == Outcome::Then::Restarts  ? 0
                            : outcome.then == Outcome::Then::Repeats ? call->source
                                                                     : call->target;
    target = slice_.skip(move.thread, next);
  }
  if (is_own && !outcome.fault.empty()) {
    move.site = call != nullptr ? site_at(Site::Form::Call, move.thread, move.statements.front())
                                : site_at(Site::Form::Return, move.thread);
  }
  if (monitor_ != nullptr && !move.is_void)
    move.letters = monitor_->letters(move.thread, is_own ? call : nullptr, outcome);
  outcome.effect.chosen.append_range(move.effect.chosen);
  move.effect = system_.narrowed(std::move(outcome.effect));
  move.guessed = std::move(outcome.guessed);
  move.status = outcome.status;
  transitions.push_back(transition(std::move(move), target));
  transitions.back().kernel = kernel_states_.number(std::move(outcome.state));
}

void Space::add_call(const KernelState& state, ThreadId thread, const Statement& call, Transitions& transitions) const {
  Move move{
      kernel_.has(thread) ? Move::Form::Statements : Move::Form::StandIn, thread, {system_.code(thread).id_of(call)}};
  if (!kernel_.has(thread)) move.effect.chosen = system_.flows[thread].reads(move.statements.front());
  for (Outcome& outcome : kernel_.call(state, thread, call, system_.arguments(thread, call)))
    add_outcome(move, std::move(outcome), &call, transitions);
}

const Space::Transitions& Space::own_steps(std::uint32_t kernel, ThreadId thread, LocationId location) const {
  const std::span<const Statement> ways = thread == none ? std::span<Statement>() : system_.code(thread).from(location);
  const bool is_plain = !ways.empty() && ways.front().kind != Statement::Kind::Call;
  const std::array key{is_plain ? none : kernel, thread, location};
  if (const auto known = known_.find(key); known != known_.end()) return *known->second;
  const KernelState& state = kernel_states_[kernel];
  Transitions transitions;
  if (is_plain) {
    transitions = plain_steps(thread, location);
  } else if (!ways.empty()) {
    if (system_.fact(thread, ways.front()).is_alive) add_call(state, thread, ways.front(), transitions);
  } else if (thread != none) {
    if (location == system_.code(thread).exit())
      add_outcome({Move::Form::Return, thread}, kernel_.finish(state), nullptr, transitions);
  } else if (!state.ready.empty()) {
    add_outcome({Move::Form::Dispatch, system_.tasks[state.ready.front().task].thread}, kernel_.dispatch(state),
                nullptr, transitions);
  }
  return *(known_[key] = &memo_.emplace_back(std::move(transitions)));
}

const Space::Transitions& Space::interruptions(std::uint32_t kernel) const {
  const std::array key{kernel, none, none};
  if (const auto known = known_.find(key); known != known_.end()) return *known->second;
  const KernelState& state = kernel_states_[kernel];
  Transitions transitions;
  for (const ThreadId source : system_.sources) {
    if (!kernel_.has(source) || !kernel_.can_interrupt(state, source)) continue;
    for (Outcome& outcome : kernel_.interrupt(state, source)) {
      add_outcome({Move::Form::Interrupt, source}, std::move(outcome), nullptr, transitions);
    }
  }
  for (Outcome& outcome : kernel_.hooks_for_outsiders(state)) {
    const ThreadId hook = outcome.state.frames.back();
    add_outcome({Move::Form::StandIn, hook}, std::move(outcome), nullptr, transitions);
  }
  std::set<const Summaries::Summary*> summarised;
  for (const auto& [thread, id] : slice_.stand_ins()) {
    if (!kernel_.may_act(state, thread)) continue;
    if (const Summaries::Summary* summary = uses_.summaries.of({thread, id})) {
      if (!wants_summaries_) has_left_out_moves_ = true;
      if (!wants_summaries_ || !summarised.insert(summary).second) continue;
      for (const Effect& effect : summary->effects) {
        transitions.push_back(transition({Move::Form::StandIn, thread, {summary->line.statement}, effect}, none));
      }
      continue;
    }
    const Statement& statement = system_.statement(thread, id);
    if (statement.kind == Statement::Kind::Call) {
      add_call(state, thread, statement, transitions);
      continue;
    }
    Effect effect = effect_of(thread, statement);
    std::ranges::copy_if(system_.flows[thread].reads(id), std::back_inserter(effect.chosen), [this](VariableId read) {
      return system_.program.variables[read].storage != program::Storage::Shared;
    });
    transitions.push_back(transition({Move::Form::StandIn, thread, {id}, std::move(effect)}, none));
  }
  return *(known_[key] = &memo_.emplace_back(std::move(transitions)));
}

std::optional<Space::Transition> Space::race(std::uint32_t number, LocationId cut_at, LocationId other_at) const {
  const std::array key{number, cut_at, other_at};
  if (const auto known = races_.find(key); known != races_.end()) return known->second;
  const Site& site = sites_[number];
  const Statement &first = system_.code(site.thread).from(cut_at).front(),
                  &second = system_.code(site.other).from(other_at).front();
  const System::Access cut = *system_.access(site.thread, first), other = *system_.access(site.other, second);
  if (!cut.is_write && !other.is_write) return races_[key];
  Move move{Move::Form::Statements, site.other, {system_.code(site.other).id_of(second)}, {}, number};
  if (cut.index && other.index) move.effect.guard = system_.narrowed(equal(*cut.index, *other.index));
  move.rival = {site.thread, system_.code(site.thread).id_of(first)};
  return races_[key] = transition(std::move(move), none);
}

}  // namespace proviso::osek
