#include "agreason/proof_file.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <ostream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "agreason/recheck.hpp"

namespace proviso::agreason {
namespace {

using lts::Lemma;
using lts::StateId;

constexpr std::uint64_t format_version = 1;
constexpr std::array<std::string_view, 4> kind_names{"component", "cluster", "assumption", "search"};

std::uint64_t stirred(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 32U);
}

/// Tells whether a component has changed. It is stored, so it must not depend on the library's hashes or on the
/// numbers of actions. Soundness does not rest on it: premises are checked on the components themselves.
std::uint64_t digest(const lts::Component& component, const lts::Actions& actions) {
  const Lts& lts = *component.lts;
  const lts::AlphabetIndex rank(lts.alphabet());
  std::vector<std::uint64_t> labels{1};
  std::uint64_t sum = stirred(lts.state_count(), component.is_property ? 0x100000000 : 0);
  for (const ActionId action : lts.alphabet()) {
    std::uint64_t hash = actions.is_hidden(action) ? 2 : 3;
    for (const unsigned char c : actions.label(action)) hash = stirred(hash, c);
    labels.push_back(hash);
    sum += hash;
  }
  for (StateId state = 0; state < lts.state_count(); ++state) {
    for (const lts::Edge& edge : lts.edges(state))
      sum += stirred(stirred(labels[rank[edge.action]], state), edge.target);
  }
  return sum;
}

std::string in_quotes(const std::string& text) { return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"'; }

class ProofWriter {
 public:
  explicit ProofWriter(const lts::Network& network) : network_(network) {}

  void write(std::ostream& out, const std::vector<lts::Check>& checks) {
    add("proviso-proof {}\ntarget {}\n", format_version, in_quotes(network_.name));
    for (ComponentId id = 0; const lts::Component& component : network_.components) {
      add("component {} {} digest {:016x}\n", id++, in_quotes(component.name), digest(component, *network_.actions));
    }
    for (const lts::Check& check : checks) {
      if (check.kind != lts::CheckKind::Safety || !check.component) continue;
      add("\ncheck {} {}\n", *check.component, in_quotes(check.name));
      for (std::size_t index = 0; check.proof && index < check.proof->size(); ++index)
        add_lemma(index, (*check.proof)[index]);
      out << std::exchange(text_, {});
    }
    out << text_ << "\nend\n";
  }

 private:
  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
  }

  void add_lemma(std::size_t index, const Lemma& lemma) {
    const bool has_automaton = lemma.kind == Lemma::Kind::Cluster || lemma.kind == Lemma::Kind::Assumption;
    const std::size_t automaton = has_automaton ? automaton_of(*lemma.lts) : 0;
    add("lemma {} {}", index, kind_names[static_cast<std::size_t>(lemma.kind)]);
    if (lemma.kind == Lemma::Kind::Component) return add(" {}\n", lemma.component);
    add(" of");
    for (const std::uint32_t part : lemma.parts) add(" {}", part);
    if (has_automaton) {
      add(" is {} over", automaton);
      for (const ActionId action : lemma.lts->alphabet()) {
        add(" {}{}", network_.actions->is_hidden(action) ? "hidden " : "", in_quotes(network_.actions->name(action)));
      }
    }
    add("\n");
    for (const lts::Invariant& invariant : lemma.invariants) {
      add("  invariant at");
      for (const StateId state : invariant.states)
        add(" {}", state == lts::error_state ? "ERROR" : std::to_string(state));
      add(" is {}\n", in_quotes(invariant.condition));
    }
  }

  /// Lemmas of one shape share an automaton, which is written before the first of them.
  std::size_t automaton_of(const Lts& lts) {
    const auto [entry, is_new] = automata_.try_emplace(Shape({&lts}, lts.alphabet()), automata_.size());
    if (!is_new) return entry->second;
    add("automaton {} states {} letters {}\n", entry->second, lts.state_count(), lts.alphabet().size());
    const lts::AlphabetIndex rank(lts.alphabet());
    const auto name = [](StateId state) { return state == lts::error_state ? "ERROR" : std::to_string(state); };
    for (StateId state = 0; state < lts.state_count(); ++state) {
      const auto edges = lts.edges(state);
      // A complete row names its usual target once. This vote (Boyer and Moore) finds it if it has the majority.
      StateId usual = lts::no_state;
      for (std::size_t lead = 0;
           const lts::Edge& edge : edges.first(edges.size() == lts.alphabet().size() ? edges.size() : 0)) {
        if (lead == 0) usual = edge.target;
        lead = edge.target == usual ? lead + 1 : lead - 1;
      }
      add("  {}:", state);
      for (const lts::Edge& edge : edges) {
        if (edge.target != usual) add(" {}>{}", rank[edge.action] - 1, name(edge.target));
      }
      add("{}\n", usual == lts::no_state ? "" : " else>" + name(usual));
    }
    return entry->second;
  }

  const lts::Network& network_;
  std::string text_;
  boost::unordered_flat_map<Shape, std::size_t> automata_;
};

class ProofReader {
 public:
  ProofReader(const lts::Source& source, const lts::Network& network, Budget& budget)
      : source_(source),
        rest_(source.text),
        network_(network),
        budget_(budget),
        constraints_(network.components.size()) {}

  StoredProofs read() {
    if (!accept("proviso-proof")) fail("this is not a proof file: it does not start with 'proviso-proof'");
    if (number(UINT32_MAX) != format_version) fail("this proof was written by a later version of Proviso");
    expect("target");
    quoted();
    read_components();
    while (accept("check")) {
      const std::optional<ComponentId> checked = components_[number(components_.size())];
      quoted();
      lts::Proof proof;
      while (true) {
        if (accept("automaton")) {
          read_automaton();
        } else if (accept("lemma")) {
          proof.push_back(read_lemma(proof.size()));
          while (accept("invariant")) proof.back().invariants.push_back(read_invariant());
        } else {
          break;
        }
      }
      if (checked) stored_.proofs[*checked] = std::move(proof);
    }
    if (!rest_.empty() && !rest_.starts_with("end")) fail("expected 'lemma', 'automaton', 'check' or 'end'");
    expect("end");
    return std::move(stored_);
  }

 private:
  [[noreturn]] void fail(std::string message) const {
    throw lts::InputError(source_, source_.text.size() - rest_.size(), std::move(message));
  }

  char peek() {
    while (!rest_.empty() && (rest_.front() == ' ' || (rest_.front() >= '\t' && rest_.front() <= '\r')))
      rest_.remove_prefix(1);
    return rest_.empty() ? '\0' : rest_.front();
  }
  bool at_digit() { return peek() >= '0' && rest_.front() <= '9'; }

  bool accept(std::string_view word) {
    if (peek() != word.front() || !rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  void expect(std::string_view word) {
    if (!accept(word)) fail(fmt::format("expected '{}'{}", word, rest_.empty() ? ", but the file ends here" : ""));
  }

  std::uint64_t number(std::uint64_t limit, int base = 10) {
    peek();
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value, base);
    if (error != std::errc() || (value >= limit && base == 10)) fail(fmt::format("expected a number below {}", limit));
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  void expect_number(std::uint64_t wanted) {
    if (number(UINT32_MAX) != wanted) fail(fmt::format("expected the number {} before this", wanted));
  }

  std::string quoted() {
    expect("\"");
    for (std::string text;; text += '"') {
      const std::size_t close = rest_.find('"');
      if (close == std::string_view::npos) fail("this quote is not closed");
      text += rest_.substr(0, close);
      rest_.remove_prefix(close + 1);
      if (!rest_.starts_with('"')) return text;
      rest_.remove_prefix(1);
    }
  }

  void read_components() {
    std::multimap<std::string_view, ComponentId> unmatched;
    for (ComponentId id = 0; id < network_.components.size(); ++id) unmatched.emplace(network_.components[id].name, id);
    while (accept("component")) {
      expect_number(components_.size());
      const std::string name = quoted();
      expect("digest");
      const std::uint64_t expected = number(UINT64_MAX, 16);
      const auto found = unmatched.lower_bound(name);
      if (found == unmatched.end() || found->first != name) {
        stored_.differences.push_back(fmt::format("the model has no component {}", name));
        components_.emplace_back();
        continue;
      }
      components_.emplace_back(found->second);
      if (digest(network_.components[found->second], *network_.actions) != expected)
        stored_.differences.push_back(name + " has changed");
      unmatched.erase(found);
    }
    for (const auto& entry : unmatched) stored_.differences.push_back(fmt::format("{} is new", entry.first));
  }

  /// Letter i is action i + 1.
  void read_automaton() {
    expect_number(automata_.size());
    expect("states");
    const StateId states = number(std::min<std::uint64_t>(rest_.size(), lts::no_state));
    expect("letters");
    Alphabet letters(number(rest_.size()));
    std::ranges::iota(letters, 1);
    if (states == 0) fail("an automaton needs a state");
    const auto target = [&] { return accept("ERROR") ? lts::error_state : static_cast<StateId>(number(states)); };
    const auto at_edge = [&] {
      return at_digit() && rest_.substr(std::min(rest_.find_first_not_of("0123456789"), rest_.size())).starts_with('>');
    };
    Lts::Rows rows;
    std::vector<lts::Edge> row;
    for (StateId state = 0; state < states; ++state) {
      expect_number(state);
      expect(":");
      for (row.clear(); at_edge();) {
        const auto action = static_cast<ActionId>(number(letters.size()) + 1);
        if (!row.empty() && action <= row.back().action) fail("the letters of a state must rise");
        expect(">");
        row.push_back({action, target()});
      }
      if (accept("else>")) {
        const StateId usual = target();
        budget_.charge(letters.size());
        for (auto edge = row.begin(); const ActionId action : letters) {
          rows.add(action, edge != row.end() && edge->action == action ? (edge++)->target : usual);
        }
      } else {
        for (const lts::Edge& edge : row) rows.add(edge.action, edge.target);
      }
      rows.close_state();
    }
    automata_.push_back(rows.finish(std::move(letters)));
  }

  lts::Invariant read_invariant() {
    lts::Invariant invariant;
    expect("at");
    while (!accept("is")) invariant.states.push_back(accept("ERROR") ? lts::error_state : number(lts::no_state));
    invariant.condition = quoted();
    return invariant;
  }

  Lemma read_lemma(std::size_t index) {
    expect_number(index);
    const auto* kind = std::ranges::find_if(kind_names, [&](std::string_view name) { return accept(name); });
    if (kind == kind_names.end()) fail("expected component, cluster, assumption or search");
    Lemma lemma{static_cast<Lemma::Kind>(kind - kind_names.begin())};
    if (lemma.kind == Lemma::Kind::Component) {
      const std::optional<ComponentId> id = components_[number(components_.size())];
      if (!id) return lemma;
      lemma.component = *id;
      if (!constraints_[*id] && index != 0) constraints_[*id] = as_constraint(network_.components[*id]);
      lemma.lts = index == 0 ? network_.components[*id].lts : constraints_[*id];
      return lemma;
    }
    expect("of");
    while (at_digit()) lemma.parts.push_back(number(UINT32_MAX));
    if (lemma.kind == Lemma::Kind::Search) return lemma;
    expect("is");
    const Lts& automaton = automata_[number(automata_.size())];
    expect("over");
    std::vector<ActionId> actions;
    while (actions.size() < automaton.alphabet().size()) {
      const bool is_hidden = accept("hidden");
      const std::string name = quoted();
      if (name == "tau") fail("tau is no action");
      const auto hidden = is_hidden ? network_.actions->find_hidden(name) : std::nullopt;
      actions.push_back(hidden ? *hidden : network_.actions->intern(name));
    }
    lemma.lts = lts::share(lts::rename(automaton, [&](ActionId letter) { return actions[letter - 1]; }));
    return lemma;
  }

  const lts::Source& source_;
  std::string_view rest_;
  const lts::Network& network_;
  Budget& budget_;
  std::vector<SharedLts> constraints_;
  std::vector<std::optional<ComponentId>> components_;
  std::vector<Lts> automata_;
  StoredProofs stored_;
};

}  // namespace

void write_proofs(std::ostream& out, const lts::Network& network, const std::vector<lts::Check>& checks) {
  ProofWriter(network).write(out, checks);
}

StoredProofs read_proofs(const lts::Source& source, const lts::Network& network, Budget& budget) {
  return ProofReader(source, network, budget).read();
}

}  // namespace proviso::agreason
