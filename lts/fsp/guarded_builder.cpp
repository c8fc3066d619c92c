#include "lts/fsp/guarded_builder.hpp"

#include <algorithm>
#include <variant>

#include <fmt/format.h>

#include "lts/fsp/open_terms.hpp"

namespace proviso::lts::fsp {
namespace {

using guarded::Expr;

class GuardedBuilder {
 public:
  GuardedBuilder(const ProcessDefinition& definition, const ProcessContext& context,
                 const guarded::Satisfiable& satisfiable, const std::function<bool(std::uint32_t)>& is_enumerated)
      : definition_(definition),
        context_(context),
        is_enumerated_(is_enumerated),
        terms_(context.evaluator, satisfiable) {
    automaton_.locations = {{.name = "STOP"}, {.name = "END"}};
    automaton_.end = end_location;
  }

  guarded::Automaton build(Environment parameters) {
    for (const LocalDefinition& local : definition_.locals) {
      terms_.read(local.indices, {parameters}, OpenTerms::Ranges::Open,
                  [&](const Reading& indices) { declare({&local, indices}); });
    }
    // Every local process is lowered, reachable or not, because its actions belong to the alphabet.
    for (Instance& instance : instances_) {
      add_branches(instance.local->body, instance.indices.frame, {}, instance, instance.branches);
    }
    for (; !pending_.empty(); pending_.pop_front()) lower(pending_.front());
    if (definition_.extension) {
      for (const std::string& text : context_.evaluator.texts(*definition_.extension, parameters)) {
        sure_actions_.push_back(context_.actions.intern(text));
      }
    }
    settle_alphabet();
    automaton_.variables = terms_.variables();
    automaton_.keep_reachable(initial_location());
    return std::move(automaton_);
  }

 private:
  static constexpr StateId stop_location = 0, end_location = 1;
  static constexpr std::size_t max_pieces = 200'000, max_instances = 2000, max_alias_depth = 16;

  struct Reference {
    Name name;
    std::vector<Term> indices;
  };
  /// One way through the conditionals of a local process.
  struct Branch {
    Expr condition;
    std::variant<StateId, Reference> next;
  };
  /// A local definition, with one member of each set among its indices.
  struct Instance {
    const LocalDefinition* local;
    Reading indices;
    std::vector<Branch> branches;
  };
  /// An action of a prefix that is still to be lowered.
  struct Pending {
    StateId source;
    const Alternative* alternative;
    std::size_t position;
    Frame frame;
    Expr guard;
    const Instance* owner;
  };
  /// Where a step ends once references are followed.
  struct Arrival {
    Expr condition;
    StateId target;
    std::vector<guarded::Update> updates;
  };
  using Arrive = std::function<void(const Arrival&)>;

  /// Reads an expression over the indices of an instance with the values of a reference.
  static Expr bound(const Expr& expression, const Instance& instance, std::span<const Term> indices) {
    return substitute(expression, [&](const Expr& variable) {
      for (const auto& [id, position] : instance.indices.inputs) {
        if (id == variable.id()) return indices[position].number;
      }
      return variable;
    });
  }

  static Term bound(const Term& term, const Instance& instance, std::span<const Term> indices) {
    return {term.label, bound(term.number, instance, indices)};
  }

  /// When a reference names an instance.
  static Expr names(const Reference& reference, const Instance& instance) {
    const std::vector<Term>& parts = instance.indices.parts;
    if (reference.name.text != instance.local->name.text || reference.indices.size() != parts.size()) {
      return Expr::truth(false);
    }
    Expr match = bound(instance.indices.condition, instance, reference.indices);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Term& index = reference.indices[i];
      match = match && index.equals(bound(parts[i], instance, reference.indices));
      if (!parts[i].is_open()) continue;
      const guarded::Range& range = parts[i].number.range();
      match = match && at_most(Expr::constant(guarded::int32, range.low), index.number) &&
              at_most(index.number, Expr::constant(guarded::int32, range.high));
    }
    return match;
  }

  void declare(Instance instance) {
    const Name& name = instance.local->name;
    if (instances_.size() == max_instances) throw NotSymbolic(name.offset, "its sets make too many local processes");
    for (const Instance& other : instances_) {
      const auto both = terms_.narrowed(instance.indices.frame, names({name, instance.indices.parts}, other));
      if (both && !both->is_sure) throw NotSymbolic(name.offset, "the solver cannot tell whether definitions overlap");
      if (both) context_.evaluator.fail(name.offset, fmt::format("{} is defined twice for some indices", name.text));
    }
    instances_.push_back(std::move(instance));
  }

  void count_piece() {
    if (++pieces_ > max_pieces) throw NotSymbolic(definition_.name.offset, "its sets and shared actions are too large");
  }

  StateId new_location(const Frame& frame, const Instance& owner) {
    count_piece();
    guarded::Location& location = automaton_.locations.emplace_back();
    location.name = owner.local->name.text;
    for (const auto& [name, variable] : frame.open) location.shown.push_back(variable.id());
    return automaton_.locations.size() - 1;
  }

  void add_branches(const LocalProcess& local, const Frame& frame, const Expr& condition, const Instance& owner,
                    std::vector<Branch>& branches) {
    using Kind = LocalProcess::Kind;
    if (!local.before.empty()) throw NotSymbolic(local.before.front().name.offset, "it has a sequence");
    if (local.kind == Kind::Conditional) {
      const Expr test = terms_.condition(local.expressions.front(), frame);
      for (const int side : {0, 1}) {
        const Expr taken = side == 0 ? test : !test;
        if (const auto inner = terms_.narrowed(frame, taken)) {
          add_branches(local.branches[side], *inner, condition && taken, owner, branches);
        }
      }
    } else if (local.kind == Kind::Reference) {
      Reference reference{local.name};
      for (const Expression& index : local.expressions) reference.indices.push_back(terms_.term(index, frame));
      branches.push_back({condition, std::move(reference)});
    } else if (local.kind == Kind::Choice) {
      const StateId location = new_location(frame, owner);
      for (const Alternative& alternative : local.alternatives) {
        const Expr guard = alternative.guard ? terms_.condition(*alternative.guard, frame) : Expr();
        if (auto inner = terms_.narrowed(frame, guard)) {
          pending_.push_back({location, &alternative, 0, *std::move(inner), guard, &owner});
        }
      }
      branches.push_back({condition, location});
    } else {
      branches.push_back({condition, local.kind == Kind::Stop  ? stop_location
                                     : local.kind == Kind::End ? end_location
                                                               : error_state});
    }
  }

  void lower(const Pending& pending) {
    const Label& label = pending.alternative->actions[pending.position];
    const std::uint32_t offset = label.front().name.offset;
    const bool enumerated = definition_.property || is_enumerated_(offset);
    terms_.read(label, pending.frame, enumerated ? OpenTerms::Ranges::Enumerated : OpenTerms::Ranges::Open,
                [&](const Reading& reading) {
                  guarded::Command command = command_for(reading, offset);
                  command.guard = pending.guard && reading.condition;
                  // An open range is never empty, and the branches that follow leave no gap.
                  command.offered = command.inputs.empty() ? command.guard : pending.guard;
                  for (const Branch& branch : branches_after(pending, reading.frame)) {
                    follow(branch, reading.frame, {}, 0, [&](const Arrival& arrival) {
                      count_piece();
                      guarded::Command& added = automaton_.locations[pending.source].commands.emplace_back(command);
                      added.guard = command.guard && arrival.condition;
                      added.target = arrival.target;
                      added.updates = arrival.updates;
                    });
                  }
                });
  }

  guarded::Command command_for(const Reading& reading, std::uint32_t offset) {
    guarded::Command command;
    for (const Term& part : reading.parts) {
      if (part.is_open()) command.indices.push_back(part.number);
    }
    for (const auto& [id, position] : reading.inputs) command.inputs.push_back(id);
    command.action = context_.actions.intern(reading.name());
    (reading.frame.is_sure ? sure_actions_ : doubtful_actions_).push_back(command.action);
    if (!command.indices.empty()) automaton_.families.push_back({command.action, reading.wildcard_ranges(), offset});
    return command;
  }

  std::vector<Branch> branches_after(const Pending& pending, const Frame& frame) {
    std::vector<Branch> branches;
    if (pending.position + 1 == pending.alternative->actions.size()) {
      add_branches(pending.alternative->next, frame, {}, *pending.owner, branches);
    } else {
      const StateId next = new_location(frame, *pending.owner);
      pending_.push_back({next, pending.alternative, pending.position + 1, frame, {}, pending.owner});
      branches.push_back({{}, next});
    }
    return branches;
  }

  /// `so_far` is the condition for coming to the branch, and `frame` what holds before that.
  void follow(const Branch& branch, const Frame& frame, Arrival so_far, std::size_t depth, const Arrive& arrive) {
    so_far.condition = so_far.condition && branch.condition;
    if (depth > 0 && !terms_.narrowed(frame, so_far.condition)) return;
    if (const StateId* location = std::get_if<StateId>(&branch.next)) {
      so_far.target = *location;
      return arrive(so_far);
    }
    const auto& reference = std::get<Reference>(branch.next);
    count_piece();
    if (depth == max_alias_depth) {
      throw NotSymbolic(reference.name.offset, "it recurses here with no action in between");
    }
    Expr undefined = so_far.condition;
    for (const Instance& instance : instances_) {
      const Expr match = names(reference, instance);
      if (match.is_false()) continue;
      undefined = undefined && !match;
      Arrival entered{so_far.condition && match};
      for (const auto& [id, position] : instance.indices.inputs) {
        const Expr& value = reference.indices[position].number;
        if (value.op() != guarded::Op::Variable || value.id() != id) entered.updates.push_back({id, value});
      }
      for (Branch inner : instance.branches) {
        inner.condition = bound(inner.condition, instance, reference.indices);
        if (auto* further = std::get_if<Reference>(&inner.next)) {
          for (Term& index : further->indices) index = bound(index, instance, reference.indices);
        }
        follow(inner, frame, entered, depth + 1, arrive);
      }
    }
    if (!terms_.narrowed(frame, undefined)) return;
    context_.warn(reference.name.offset, [&] {
      return fmt::format("{} is not a local process of {}{}, so it is ERROR", reference.name.text,
                         definition_.name.text, reference.indices.empty() ? "" : " for some values of these indices");
    });
    arrive({undefined, error_state});
  }

  StateId initial_location() {
    StateId initial = error_state;
    follow({{}, Reference{definition_.locals.front().name}}, {}, {}, 0, [&](const Arrival& arrival) {
      initial = arrival.target;
      for (const guarded::Update& update : arrival.updates)
        automaton_.variables[update.variable].initial = update.value;
    });
    if (initial != error_state) return initial;
    automaton_.locations.push_back({{{.target = error_state}}, std::string(definition_.name.text)});
    return automaton_.locations.size() - 1;
  }

  /// An action in the alphabet is blocked where it is not offered, so the alphabet cannot be approximated.
  void settle_alphabet() {
    automaton_.alphabet = make_alphabet(std::move(sure_actions_));
    const Alphabet doubtful = subtract(make_alphabet(std::move(doubtful_actions_)), automaton_.alphabet);
    if (doubtful.empty()) return;
    throw Stopped(
        fmt::format("the solver cannot tell whether any values lead {0} to the action {1}; add `+ {{{1}}}` to "
                    "put it in the alphabet",
                    definition_.name.text, context_.actions.name(doubtful.front())));
  }

  const ProcessDefinition& definition_;
  const ProcessContext& context_;
  const std::function<bool(std::uint32_t)>& is_enumerated_;
  OpenTerms terms_;
  std::vector<Instance> instances_;
  std::deque<Pending> pending_;
  std::vector<ActionId> sure_actions_, doubtful_actions_;
  guarded::Automaton automaton_;
  std::size_t pieces_ = 0;
};

}  // namespace

guarded::Automaton build_guarded(const ProcessDefinition& definition, Environment parameters,
                                 const ProcessContext& context, const guarded::Satisfiable& satisfiable,
                                 const std::function<bool(std::uint32_t)>& is_enumerated) {
  return GuardedBuilder(definition, context, satisfiable, is_enumerated).build(parameters);
}

}  // namespace proviso::lts::fsp
