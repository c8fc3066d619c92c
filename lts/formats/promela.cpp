#include "lts/formats/promela.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>
#include <ostream>
#include <utility>

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lts/search/compose.hpp"

namespace proviso::lts {
namespace {

class PromelaWriter {
 public:
  PromelaWriter(std::ostream& out, const Network& network, const std::vector<Observation>& observations, Budget& budget)
      : out_(out), network_(network), observations_(observations), budget_(budget) {}

  std::size_t write() {
    out_ << fmt::format("/* {}, written by Proviso */\n", comment(network_.name));
    declare_variables();
    const std::vector<Synchronisation> all = synchronisations();
    refuse_if_too_many(all);
    if (network_.priority) define_preferred(all);
    out_ << "active proctype network() {\n  do\n";
    for (const Synchronisation& synchronisation : all) {
      write_moves(synchronisation);
      write_failure(synchronisation);
    }
    if (network_.can_end()) write_end();
    if (steps_ == 0) out_ << "  :: false\n";
    out_ << "  od\n}\n";
    return steps_;
  }

 private:
  /// SPIN's parser recurses on a long expression, so one with more cases becomes a balanced tree.
  static constexpr std::size_t most_cases = 64;
  static constexpr std::size_t most_steps = 1 << 22;

  using Texts = std::vector<std::string>;
  /// Sorted.
  using States = std::vector<StateId>;

  /// A target for each of some states. A d_step is deterministic, so it can take only one such function.
  struct Function {
    States sources;
    std::vector<StateId> targets;
  };

  struct Part {
    ComponentId component;
    std::vector<Function> functions;
    States willing, failing;
  };

  struct Synchronisation {
    ActionId action;
    std::vector<Part> parts;
  };

  static std::string comment(std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return c == '*' || c == '\\' || std::iscntrl(c) != 0; }, '_');
    return text;
  }

  static std::string joined(Texts terms, std::string_view operation, const char* if_none) {
    std::erase(terms, if_none);
    if (terms.size() < 2) return terms.empty() ? if_none : terms.front();
    return fmt::format("({})", fmt::join(terms, operation));
  }
  static std::string all_of(Texts terms) { return joined(std::move(terms), " && ", "true"); }
  static std::string any_of(Texts terms) { return joined(std::move(terms), " || ", "false"); }

  void declare_variables() {
    for (ComponentId id = 0; id < network_.components.size(); ++id) {
      const Component& component = network_.components[id];
      const StateId last = component.lts->state_count() - 1;
      if (last != 0) {
        out_ << fmt::format("unsigned c{} : {} = 0; /* {} */\n", id, std::bit_width(last), comment(component.name));
      }
    }
    for (const Observation& observation : observations_) {
      std::string name = "did_" + observation.name;
      std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
      while (std::ranges::contains(bits_, name)) name += '_';
      out_ << fmt::format("bit {} = 0; /* the last step was {} */\n", name, comment(observation.name));
      bits_.push_back(std::move(name));
    }
  }

  [[nodiscard]] std::map<ActionId, Part> parts_of(ComponentId id) const {
    const Lts& lts = *network_.components[id].lts;
    std::map<ActionId, Part> parts;
    for (const ActionId action : lts.alphabet()) parts[action].component = id;
    for (StateId state = 0; state < lts.state_count(); ++state) {
      budget_.charge(lts.edges(state).size());
      std::size_t choice = 0;
      for (ActionId previous = no_state; const Edge& edge : lts.edges(state)) {
        Part& part = parts.try_emplace(edge.action, Part{id}).first->second;
        choice = std::exchange(previous, edge.action) == edge.action ? choice + 1 : 0;
        if (choice == 0) part.willing.push_back(state);
        if (edge.target == error_state) {
          part.failing.push_back(state);
          continue;
        }
        Function& function = choice == part.functions.size() ? part.functions.emplace_back() : part.functions[choice];
        function.sources.push_back(state);
        function.targets.push_back(edge.target);
      }
    }
    return parts;
  }

  [[nodiscard]] std::vector<Synchronisation> synchronisations() const {
    std::vector<Synchronisation> all;
    std::map<ActionId, std::vector<Part>> shared;
    for (ComponentId id = 0; id < network_.components.size(); ++id) {
      for (auto& [action, part] : parts_of(id)) {
        (action == tau ? all.emplace_back(Synchronisation{tau}).parts : shared[action]).push_back(std::move(part));
      }
    }
    for (auto& [action, parts] : shared) {
      const bool is_blocked = std::ranges::any_of(parts, [](const Part& part) { return part.willing.empty(); });
      if (!is_blocked) all.push_back({action, std::move(parts)});
    }
    return all;
  }

  void refuse_if_too_many(const std::vector<Synchronisation>& all) const {
    double steps = 0;
    for (const Synchronisation& synchronisation : all) {
      double combinations = 1;
      for (const Part& part : synchronisation.parts) {
        combinations = std::min<double>(combinations * static_cast<double>(part.functions.size()), most_steps + 1);
      }
      steps += combinations;
    }
    if (steps > most_steps) {
      throw InputError(fmt::format("{} needs more than {} d_steps in Promela", network_.name, most_steps));
    }
  }

  /// `term(first, count)` for each half of the states.
  template <class Term>
  static std::string halved(ComponentId component, std::span<const StateId> states, const Term& term) {
    const std::size_t half = states.size() / 2;
    return fmt::format("(c{} < {} -> {} : {})", component, states[half], term(0, half),
                       term(half, states.size() - half));
  }

  [[nodiscard]] std::string is_in(ComponentId component, std::span<const StateId> states) const {
    if (states.size() == network_.components[component].lts->state_count()) return "true";
    if (states.size() > 2 && states.back() - states.front() + 1 == states.size()) {
      return fmt::format("(c{0} >= {1} && c{0} <= {2})", component, states.front(), states.back());
    }
    if (states.size() > most_cases) {
      return halved(component, states, [&](std::size_t first, std::size_t count) {
        return is_in(component, states.subspan(first, count));
      });
    }
    Texts terms;
    terms.reserve(states.size());
    for (const StateId state : states) terms.push_back(fmt::format(FMT_COMPILE("c{} == {}"), component, state));
    return any_of(std::move(terms));
  }

  /// The target of a component that is in one of the sources.
  static std::string target_from(ComponentId component, std::span<const StateId> sources,
                                 std::span<const StateId> targets) {
    if (std::ranges::adjacent_find(targets, std::not_equal_to()) == targets.end())
      return std::to_string(targets.front());
    if (sources.size() > most_cases) {
      return halved(component, sources, [&](std::size_t first, std::size_t count) {
        return target_from(component, sources.subspan(first, count), targets.subspan(first, count));
      });
    }
    std::string cases;
    for (std::size_t i = 0; i + 1 < sources.size(); ++i) {
      fmt::format_to(std::back_inserter(cases), FMT_COMPILE("(c{} == {} -> {} : "), component, sources[i], targets[i]);
    }
    return fmt::format("{}{}{}", cases, targets.back(), std::string(sources.size() - 1, ')'));
  }

  [[nodiscard]] std::string is_offered(const Synchronisation& synchronisation) const {
    Texts terms;
    for (const Part& part : synchronisation.parts) terms.push_back(is_in(part.component, part.willing));
    return all_of(std::move(terms));
  }

  void define_preferred(const std::vector<Synchronisation>& all) {
    Texts terms;
    for (const Synchronisation& synchronisation : all) {
      if (network_.priority->prefers(synchronisation.action)) terms.push_back(is_offered(synchronisation));
    }
    out_ << fmt::format("#define PREFERRED ({})\n", any_of(std::move(terms)));
  }

  void write_step(Texts guard, Texts effects, std::string_view remark) {
    budget_.charge(guard.size() + 1);
    ++steps_;
    if (effects.empty()) effects.emplace_back("skip");
    out_ << fmt::format("  :: d_step {{ {} -> {} }} /* {} */\n", all_of(std::move(guard)), fmt::join(effects, "; "),
                        comment(std::string(remark)));
  }

  void write_action(ActionId action, Texts guard, Texts effects) {
    if (network_.priority && !network_.priority->prefers(action)) guard.emplace_back("!PREFERRED");
    write_step(std::move(guard), std::move(effects), network_.actions->label(action));
  }

  [[nodiscard]] Texts observed(ActionId action) const {
    Texts effects;
    for (std::size_t i = 0; i < bits_.size(); ++i) {
      effects.push_back(fmt::format("{} = {:d}", bits_[i], contains(observations_[i].actions, action)));
    }
    return effects;
  }

  void apply(ComponentId component, const Function& function, Texts& guard, Texts& effects) const {
    budget_.charge(function.sources.size());
    guard.push_back(is_in(component, function.sources));
    if (function.sources == function.targets) return;
    effects.push_back(fmt::format("c{} = {}", component, target_from(component, function.sources, function.targets)));
  }

  void write_moves(const Synchronisation& synchronisation) {
    const std::vector<Part>& parts = synchronisation.parts;
    if (std::ranges::any_of(parts, [](const Part& part) { return part.functions.empty(); })) return;
    std::vector<std::size_t> chosen(parts.size());
    for (std::size_t carry = 0; carry < parts.size();) {
      Texts guard, effects = observed(synchronisation.action);
      for (std::size_t i = 0; i < parts.size(); ++i) {
        apply(parts[i].component, parts[i].functions[chosen[i]], guard, effects);
      }
      write_action(synchronisation.action, std::move(guard), std::move(effects));
      for (carry = 0; carry < parts.size() && ++chosen[carry] == parts[carry].functions.size(); ++carry) {
        chosen[carry] = 0;
      }
    }
  }

  /// The step changes no variable, so a search that goes on after it meets no state that the network lacks.
  void write_failure(const Synchronisation& synchronisation) {
    Texts failing;
    for (const Part& part : synchronisation.parts) {
      if (!part.failing.empty()) failing.push_back(is_in(part.component, part.failing));
    }
    if (failing.empty()) return;
    write_action(synchronisation.action, {is_offered(synchronisation), any_of(std::move(failing))}, {"assert(false)"});
  }

  void write_end() {
    Texts guard;
    for (ComponentId id = 0; id < network_.components.size(); ++id) {
      const StateId end = network_.components[id].lts->end();
      if (end != no_state) guard.push_back(is_in(id, {&end, 1}));
    }
    write_step(std::move(guard), observed(tau), "END");
  }

  std::ostream& out_;
  const Network& network_;
  const std::vector<Observation>& observations_;
  Budget& budget_;
  Texts bits_;
  std::size_t steps_ = 0;
};

}  // namespace

std::size_t write_promela(std::ostream& out, const Network& network, const std::vector<Observation>& observations,
                          Budget& budget) {
  const Network sealed = seal_scopes(network, budget);
  return PromelaWriter(out, sealed, observations, budget).write();
}

}  // namespace proviso::lts
