#include "osek/abstraction/networks.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "agreason/verify.hpp"
#include "lts/formats/fsp_writer.hpp"
#include "lts/search/search.hpp"

namespace proviso::osek {

/// Projects the graph of a space onto the parts of its states. An action fixes what happens to each part, so the
/// projections in parallel are that graph again.
class NetworkMaker {
 public:
  NetworkMaker(const Space& space, lts::Budget& budget)
      : space_(space), system_(space.system_), search_(space, {.graph = true}) {
    run_search(search_, budget);
  }

  lts::Network make(std::span<const Site> proved) && {
    for (const lts::Transition& edge : search_.take_transitions()) {
      if (edge.target != lts::error_state)
        add_edge(search_.state(edge.source), edge.action, search_.state(edge.target));
    }
    for (std::size_t state = 0; state < search_.progress().states; ++state) note_state(search_.state(state));
    for (const Site& site : proved) add_failures(space_.site_numbers_.at(site));

    const Site& first = proved.front();
    const lts::Chunk* initial = search_.state(0);
    if (space_.monitor_ != nullptr) add_component(space_.monitor_->property().name, monitor_, 0);
    const ThreadId lead = first.form == Site::Form::Race ? first.other : first.thread;
    if (lead != none) add_component(system_.name(lead), threads_[lead], space_.location(initial, lead));
    for (auto& [thread, part] : threads_) {
      if (thread != lead) add_component(system_.name(thread), part, space_.location(initial, thread));
    }
    add_component("KERNEL", kernel_, 0);
    if (!data_.edges.empty() || !data_.alphabet.empty()) add_component("DATA", data_, 0);
    return std::move(network_);
  }

 private:
  struct Part {
    std::vector<lts::Transition> edges;
    std::set<lts::ActionId> alphabet;
    void add(lts::StateId source, lts::ActionId action, lts::StateId target) {
      edges.push_back({source, action, target});
      alphabet.insert(action);
    }
  };

  /// The kernel's part has all that decides who may step: whether interrupts may come, and who is cut off.
  lts::StateId kernel_part(const lts::Chunk* state) {
    std::vector<std::uint32_t> fields{static_cast<std::uint32_t>(state[0] >> 32U), space_.is_open_.get(state)};
    for (const Space::Field& cut : space_.is_cut_) fields.push_back(cut.get(state));
    return kernel_parts_.number(std::move(fields));
  }

  static std::string word(std::string name) {
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    name.front() = static_cast<char>(std::tolower(name.front()));
    return name;
  }

  /// Such as `meter.line.12.getResource.7`. The last number tells moves apart that read the same.
  lts::ActionId label(lts::ActionId action) {
    if (const auto known = labels_.find(action); known != labels_.end()) return known->second;
    const Move& move = space_.move(action);
    std::string text = move.form == Move::Form::Dispatch    ? "runs"
                       : move.form == Move::Form::Interrupt ? "interrupts"
                                                            : "returns";
    if (!move.statements.empty()) {
      const Statement& statement = system_.statement(move.thread, move.statements.front());
      text = statement.place.line == 0 ? "step" : fmt::format("line.{}", statement.place.line);
      if (statement.kind == Statement::Kind::Call) text += '.' + word(std::string(name_of(service_of(statement))));
    }
    return labels_[action] = network_.actions->intern(fmt::format("{}.{}{}.{}", word(system_.name(move.thread)), text,
                                                                  move.site != none ? ".fails" : "", action));
  }

  void add_edge(const lts::Chunk* from, lts::ActionId number, const lts::Chunk* to) {
    const Move& move = space_.move(number);
    const lts::ActionId action = label(number);
    const lts::StateId source = kernel_part(from);
    kernel_.add(source, action, kernel_part(to));
    if (move.data != Data::idle)
      data_.add(static_cast<lts::StateId>(from[0]), action, static_cast<lts::StateId>(to[0]));
    if (move.form == Move::Form::Statements || move.form == Move::Form::Return) {
      threads_[move.thread].add(space_.location(from, move.thread), action, space_.location(to, move.thread));
    }
    if (!move.letters.empty() && !monitor_.alphabet.contains(action)) {
      for (lts::StateId state = 0; state < space_.monitor_->property().lts->state_count(); ++state) {
        monitor_.add(state, action, space_.monitor_->after(state, move.letters));
      }
    }
  }

  void note_state(const lts::Chunk* state) {
    kernel_part(state);
    data_states_.insert(static_cast<lts::StateId>(state[0]));
    for (ThreadId thread = 0; thread < system_.thread_count(); ++thread) {
      if (space_.kernel_.has(thread)) locations_[thread].insert(space_.location(state, thread));
    }
  }

  /// The transitions by which a site fails, where its thread is current, whatever the other parts say.
  std::vector<Space::Transition> failures(std::uint32_t number, const std::vector<std::uint32_t>& kernel) {
    const Site& site = space_.sites_[number];
    const bool is_race = site.form == Site::Form::Race;
    const ThreadId thread = is_race ? site.other : site.thread;
    std::vector<Space::Transition> found;
    if (space_.kernel_.current(space_.kernel_states_[kernel[0]]) != thread || (is_race && kernel[2 + site.thread] == 0))
      return found;
    if (!is_race) {
      const LocationId at =
          site.form == Site::Form::Return ? system_.code(thread).exit() : system_.statement(thread, site.index).source;
      std::ranges::copy_if(space_.own_steps(kernel[0], thread, at), std::back_inserter(found),
                           [&](const Space::Transition& step) { return space_.move(step.action).site == number; });
      return found;
    }
    for (const LocationId at : locations_[thread]) {
      if (space_.slice_.raced_for(thread, at) != site.index) continue;
      for (const LocationId cut_at : locations_[site.thread]) {
        if (space_.slice_.raced_for(site.thread, cut_at) != site.index) continue;
        if (const auto race = space_.race(number, cut_at, at)) found.push_back(*race);
      }
    }
    return found;
  }

  void add_failures(std::uint32_t number) {
    if (space_.sites_[number].form == Site::Form::Property) return;
    for (lts::StateId part = 0; part < kernel_parts_.size(); ++part) {
      for (const Space::Transition& failure : failures(number, kernel_parts_[part])) {
        const Move& move = space_.move(failure.action);
        const lts::ActionId action = label(failure.action);
        kernel_.add(part, action, part);
        Part& owner = threads_[move.thread];
        if (owner.alphabet.contains(action)) continue;
        const program::Thread& code = system_.code(move.thread);
        owner.add(move.statements.empty() ? code.exit() : code.statements()[move.statements.front()].source, action,
                  lts::error_state);
        if (move.rival) {
          const LocationId at = system_.statement(move.rival->thread, move.rival->statement).source;
          threads_[move.rival->thread].add(at, action, at);
        }
        if (failure.data == Data::idle) continue;
        data_.alphabet.insert(action);
        for (const lts::StateId state : data_states_) {
          if (!space_.data_.after(state, failure.data).empty()) data_.add(state, action, state);
        }
      }
    }
  }

  void add_component(std::string name, Part& part, lts::StateId initial) {
    lts::StateId count = initial + 1;
    for (const lts::Transition& edge : part.edges) {
      count = std::max({count, edge.source + 1, edge.target == lts::error_state ? 0 : edge.target + 1});
    }
    const lts::Alphabet alphabet(part.alphabet.begin(), part.alphabet.end());
    network_.components.push_back(
        {std::move(name), share(lts::lts_from(std::move(part.edges), count, initial, lts::no_state, alphabet))});
  }

  const Space& space_;
  const System& system_;
  lts::Search search_;
  lts::Network network_{"ABSTRACTION", std::make_shared<lts::Actions>()};
  std::map<lts::ActionId, lts::ActionId> labels_;
  Numbering<std::vector<std::uint32_t>> kernel_parts_;
  std::set<lts::StateId> data_states_;
  std::map<ThreadId, std::set<LocationId>> locations_;
  std::map<ThreadId, Part> threads_;
  Part kernel_, data_, monitor_;
};

lts::Network network_of(const Subjects& subjects, std::span<const Site> sites, std::span<const Site> proved,
                        const Precision& precision, solver::Queries& queries, lts::Budget& budget) {
  const Space space(subjects, sites, precision, queries, budget);
  return NetworkMaker(space, budget).make(proved);
}

std::optional<lts::Proof> prove_compositionally(const lts::Network& network, const lts::Limits& limits,
                                                lts::Statistics& statistics) {
  agreason::VerifyOptions options{.engine = agreason::EngineChoice::Compositional, .only = {lts::CheckKind::Safety}};
  options.guidance.split.emplace();
  lts::Result result = agreason::verify({network}, options, limits);
  statistics.states += result.statistics.states;
  statistics.membership_queries += result.statistics.membership_queries;
  statistics.reachability_queries += result.statistics.reachability_queries;
  statistics.conjectures += result.statistics.conjectures;
  if (result.verdict() == lts::Verdict::Violated)
    throw std::logic_error("a network fails where its abstraction is safe");
  return result.verdict() == lts::Verdict::Holds ? std::move(result.checks.front().proof) : std::nullopt;
}

void FspExport::add(const lts::Network& network, const std::string& purpose) {
  ++count_;
  std::string comment = purpose;
  std::ranges::replace_if(comment, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  text_ += fmt::format("\n// The abstraction that proves: {}\n", comment);
  std::vector<std::string> names;
  for (const lts::Component& component : network.components) {
    const std::string process =
        to_fsp(*component.lts, *network.actions, fmt::format("{}_{}_{}", component.name, count_, names.size()));
    names.push_back(process.substr(0, process.find(' ')));
    text_ += process;
  }
  text_ += fmt::format("||ABSTRACTION_{} = ({}).\n", count_, fmt::join(names, " || "));
}

std::string FspExport::text() const {
  return "// Each composite is safe, and so proves its checks: proviso check --only safety --target ABSTRACTION_1\n" +
         (count_ == 0 ? "\n// No check needed a search.\nNOTHING = END.\n" : text_);
}

}  // namespace proviso::osek
