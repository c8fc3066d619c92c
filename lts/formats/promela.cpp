#include "lts/formats/promela.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>
#include <ostream>

#include <boost/container/flat_map.hpp>
#include <boost/container/flat_set.hpp>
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
  /// SPIN's parser recurses on a long expression.
  static constexpr std::size_t most_cases = 64;
  static constexpr std::size_t most_steps = 1 << 22;

  using Texts = std::vector<std::string>;
  /// A target for each of some states. A d_step is deterministic, so it can take only one such function.
  using Function = boost::container::flat_map<StateId, StateId>;
  using States = boost::container::flat_set<StateId>;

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
      while (std::ranges::find(bits_, name) != bits_.end()) name += '_';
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
      for (const Edge& edge : lts.edges(state)) {
        Part& part = parts.try_emplace(edge.action, Part{id}).first->second;
        part.willing.insert(state);
        if (edge.target == error_state) {
          part.failing.insert(state);
          continue;
        }
        // States come in order, so the functions that have room for this one are the last few.
        auto room = part.functions.end();
        while (room != part.functions.begin() && room[-1].size() < most_cases && !room[-1].contains(state)) --room;
        (room == part.functions.end() ? part.functions.emplace_back() : *room)[state] = edge.target;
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

  [[nodiscard]] std::string is_in(ComponentId component, const States& states) const {
    if (states.size() == network_.components[component].lts->state_count()) return "true";
    Texts terms;
    for (const StateId state : states) terms.push_back(fmt::format("c{} == {}", component, state));
    return any_of(std::move(terms));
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
    if (++steps_ > most_steps) {
      throw InputError(fmt::format("{} needs more than {} d_steps in Promela", network_.name, most_steps));
    }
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
    States sources;
    std::string value;
    bool changes = false;
    for (const auto& [source, target] : function) {
      sources.insert(source);
      changes |= source != target;
      const std::string number = std::to_string(target);
      const bool is_plain = value.empty() || value == number;
      value = is_plain ? number : fmt::format("(c{} == {} -> {} : {})", component, source, target, value);
    }
    guard.push_back(is_in(component, sources));
    if (changes) effects.push_back(fmt::format("c{} = {}", component, value));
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
      if (end != no_state) guard.push_back(is_in(id, {end}));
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
