#include "lts/fsp/process_builder.hpp"

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>

#include "lts/fsp/limits.hpp"

namespace proviso::lts::fsp {
namespace {

class ProcessBuilder {
 public:
  ProcessBuilder(const ProcessDefinition& definition, Environment parameters, const ProcessContext& context)
      : definition_(definition), parameters_(parameters), context_(context), evaluator_(context.evaluator) {}

  Lts build() {
    for (const LocalDefinition& local : definition_.locals) declare(local);
    // Every local process is expanded, reachable or not, because its actions belong to the alphabet.
    std::vector<Diagnostic> errors;
    for (const LocalDefinition& local : definition_.locals) {
      try {
        define(local);
      } catch (const InputError& error) {
        errors.append_range(error.diagnostics());
        if (errors.size() >= max_errors || transitions_.size() >= max_enumerated) break;
        pending_.clear();
      }
    }
    if (!errors.empty()) throw InputError(std::move(errors));
    if (definition_.extension) {
      for (const std::string& text : evaluator_.texts(*definition_.extension, parameters_)) {
        alphabet_.push_back(context_.actions.intern(text));
      }
    }
    for (const auto& [state, name] : aliased_) refuse_cycle(state, name);
    for (Transition& transition : transitions_) {
      transition.target = resolved(transition.target);
      alphabet_.push_back(transition.action);
    }
    return lts_from(std::move(transitions_), alias_.size(), resolved(first_local), end_state,
                    make_alphabet(std::move(alphabet_)));
  }

 private:
  static constexpr StateId stop_state = 0, end_state = 1, first_local = 2;

  /// An action of a prefix that is still to be expanded. A queue, since a prefix may be longer than the stack is deep.
  struct Pending {
    StateId source;
    const Alternative* alternative;
    std::size_t position;
    Environment environment;
  };

  /// Indices are joined by dots, as in a label, so that one index with the value `1.2` is the same as `[1][2]`.
  static std::string instance_name(const Name& name, std::span<const Value> indices) {
    return std::string(name.text) + (indices.empty() ? "" : "[" + Evaluator::join(indices) + "]");
  }

  void refuse_if_too_large() const {
    if (std::max(alias_.size(), transitions_.size()) < max_enumerated) return;
    evaluator_.fail(definition_.name.offset,
                    fmt::format("{} has more than the {} states or transitions that can be enumerated",
                                definition_.name.text, max_enumerated));
  }

  StateId new_state() {
    refuse_if_too_large();
    alias_.push_back(no_state);
    return alias_.size() - 1;
  }

  void declare(const LocalDefinition& local) {
    Bindings bindings;
    evaluator_.expand(local.indices, parameters_, bindings, [&](std::span<const Value> indices, Environment) {
      const auto [entry, is_new] = locals_.emplace(instance_name(local.name, indices), new_state());
      if (!is_new) evaluator_.fail(local.name.offset, fmt::format("{} is defined twice", entry->first));
    });
  }

  void define(const LocalDefinition& local) {
    Bindings indices_bound;
    evaluator_.expand(local.indices, parameters_, indices_bound,
                      [&](std::span<const Value> indices, Environment inner) {
                        const StateId state = locals_.at(instance_name(local.name, indices));
                        const StateId body = state_of(local.body, inner);
                        alias_[state] = body;
                        if (body == error_state || body < first_local + locals_.size() || alias_[body] != no_state) {
                          aliased_.emplace_back(state, local.name);
                        }
                        for (; !pending_.empty(); pending_.pop_front()) expand(pending_.front());
                        bindings_.clear();
                      });
  }

  void expand(const Pending& pending) {
    const Alternative& alternative = *pending.alternative;
    const bool is_last = pending.position + 1 == alternative.actions.size();
    evaluator_.expand(alternative.actions[pending.position], pending.environment, bindings_,
                      [&](std::span<const Value> values, Environment inner) {
                        refuse_if_too_large();
                        const ActionId action = context_.actions.intern(Evaluator::join(values));
                        const StateId target = is_last ? state_of(alternative.next, inner) : new_state();
                        if (!is_last) pending_.push_back({target, &alternative, pending.position + 1, inner});
                        transitions_.push_back({pending.source, action, target});
                      });
  }

  StateId state_of(const LocalProcess& local, Environment environment) {
    StateId state = state_after_sequence(local, environment);
    for (auto call = local.before.rbegin(); call != local.before.rend(); ++call)
      state = paste(*call, environment, state);
    return state;
  }

  StateId state_after_sequence(const LocalProcess& local, Environment environment) {
    using Kind = LocalProcess::Kind;
    switch (local.kind) {
      case Kind::Stop:
        return stop_state;
      case Kind::End:
        return end_state;
      case Kind::Error:
        return error_state;
      case Kind::Reference:
        return referenced(local, environment);
      case Kind::Conditional:
        return state_of(local.branches[evaluator_.number(local.expressions.front(), environment) != 0 ? 0 : 1],
                        environment);
      case Kind::Choice:
        break;
    }
    const StateId state = new_state();
    for (const Alternative& alternative : local.alternatives) {
      if (!alternative.guard || evaluator_.number(*alternative.guard, environment) != 0) {
        pending_.push_back({state, &alternative, 0, environment});
      }
    }
    return state;
  }

  StateId referenced(const LocalProcess& local, Environment environment) {
    std::vector<Value> indices;
    indices.reserve(local.expressions.size());
    for (const Expression& index : local.expressions) indices.push_back(evaluator_.value(index, environment));
    const std::string name = instance_name(local.name, indices);
    if (const auto found = locals_.find(name); found != locals_.end()) return found->second;
    context_.warn(local.name.offset, [&] {
      std::vector<std::string> known{"STOP", "END", "ERROR"};
      for (const LocalDefinition& other : definition_.locals) known.emplace_back(other.name.text);
      const bool name_exists = std::ranges::contains(known, local.name.text);
      return fmt::format("{} is not a local process of {}, so it is ERROR{}", name, definition_.name.text,
                         name_exists ? "" : did_you_mean(local.name.text, known));
    });
    return error_state;
  }

  /// Adds a fresh copy of a part of a sequence, whose END is `next`, and returns its first state.
  StateId paste(const Call& call, Environment environment, StateId next) {
    const SharedLts part = context_.sequence_part(call, environment);
    if (part->end() == no_state) {
      evaluator_.fail(call.name.offset, fmt::format("{} never reaches END, so nothing can follow it", call.name.text));
    }
    const auto first = static_cast<StateId>(alias_.size());
    for (StateId state = 0; state < part->state_count(); ++state) {
      new_state();
      for (const Edge& edge : part->edges(state)) {
        transitions_.push_back(
            {first + state, edge.action, edge.target == error_state ? error_state : first + edge.target});
      }
    }
    alias_[first + part->end()] = next;
    alphabet_.append_range(part->alphabet());
    return first;
  }

  void refuse_cycle(StateId state, const Name& name) {
    std::size_t steps = 0;
    for (StateId at = state; at != error_state && alias_[at] != no_state; at = alias_[at]) {
      if (++steps > alias_.size()) {
        evaluator_.fail(name.offset, fmt::format("{} leads to a cycle of definitions with no action in it", name.text));
      }
    }
    resolved(state);
  }

  StateId resolved(StateId state) {
    StateId root = state;
    while (root != error_state && alias_[root] != no_state) root = alias_[root];
    while (state != root) state = std::exchange(alias_[state], root);
    return root;
  }

  const ProcessDefinition& definition_;
  Environment parameters_;
  const ProcessContext& context_;
  Evaluator& evaluator_;
  boost::unordered_flat_map<std::string, StateId> locals_;
  /// The state that a state stands for, or no_state if it is one in its own right.
  std::vector<StateId> alias_{no_state, no_state};
  std::vector<std::pair<StateId, Name>> aliased_;
  std::vector<Transition> transitions_;
  std::vector<ActionId> alphabet_;
  std::deque<Pending> pending_;
  Bindings bindings_;
};

}  // namespace

Lts build_process(const ProcessDefinition& definition, Environment parameters, const ProcessContext& context) {
  return ProcessBuilder(definition, parameters, context).build();
}

}  // namespace proviso::lts::fsp
