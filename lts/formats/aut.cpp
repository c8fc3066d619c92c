#include "lts/formats/aut.hpp"

#include <algorithm>
#include <charconv>
#include <ostream>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/compile.h>
#include <fmt/format.h>

namespace proviso::lts {
namespace {

bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

class AutReader {
 public:
  AutReader(const Source& source, Actions& actions) : source_(source), actions_(actions), rest_(source.text) {}

  AutFile read() {
    const std::string_view header = next_line();
    if (!is_aut(header)) fail(header, "expected the header 'des (initial, transitions, states)'");
    const auto [initial_text, middle, states_text] = fields(trimmed(header.substr(3)));
    const std::int64_t declared_transitions = integer(middle);
    declared_states_ = integer(states_text);
    if (declared_states_ < 1 || declared_states_ >= no_state - 1)
      fail(states_text, "the number of states must be from 1 to 4 billion");
    const StateId initial = state(initial_text);

    std::vector<Transition> transitions;
    transitions.reserve(std::clamp<std::int64_t>(declared_transitions, 0, rest_.size() / 8));
    for (std::string_view line = next_line(); !line.empty(); line = next_line()) {
      const auto [from, label, to] = fields(line);
      transitions.push_back({state(from), action(label), state(to)});
      if (transitions.back().source == error_state) fail(from, "-1 stands for ERROR, and no transition leaves it");
    }
    std::vector<Diagnostic> warnings;
    if (std::ssize(transitions) != declared_transitions) {
      warnings.push_back(Diagnostic::at(source_, offset_of(middle),
                                        fmt::format("the header declares {} transitions, but the file has {}",
                                                    declared_transitions, transitions.size())));
    }
    return {finish(std::move(transitions), initial), first_i_, std::move(warnings)};
  }

 private:
  [[nodiscard]] std::size_t offset_of(std::string_view part) const { return part.data() - source_.text.data(); }
  [[noreturn]] void fail(std::string_view place, std::string message) const {
    throw InputError(source_, offset_of(place), std::move(message));
  }

  std::string_view next_line() {
    while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
    // Either of the two may never come, so the place of each is kept until it is passed.
    const std::size_t start = offset_of(rest_);
    const std::string_view text = source_.text;
    if (line_feed_ <= start) line_feed_ = std::min(text.find('\n', start), text.size());
    if (carriage_return_ <= start) carriage_return_ = std::min(text.find('\r', start), text.size());
    const std::size_t length = std::min(line_feed_, carriage_return_) - start;
    return trimmed(std::exchange(rest_, rest_.substr(length)).substr(0, length));
  }

  /// Splits at the first and the last comma, since a label may hold commas and quotes without any escape.
  [[nodiscard]] std::array<std::string_view, 3> fields(std::string_view line) const {
    if (!line.starts_with('(')) fail(line, "expected '(' to start a triple");
    if (!line.ends_with(')')) fail(line.substr(line.size()), "expected ')' at the end of the line");
    const std::size_t first = line.find(',');
    const std::size_t last = line.rfind(',');
    if (first == last) fail(line, "expected three fields, separated by commas");
    return {trimmed(line.substr(1, first - 1)), trimmed(line.substr(first + 1, last - first - 1)),
            trimmed(line.substr(last + 1, line.size() - last - 2))};
  }

  [[nodiscard]] std::int64_t integer(std::string_view text) const {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc() && end == text.data() + text.size()) return value;
    fail(text,
         text.contains('/') ? "this is a probabilistic .aut file, which is not supported" : "expected a whole number");
  }

  [[nodiscard]] StateId state(std::string_view text) const {
    const std::int64_t value = integer(text);
    if (value < -1 || value >= declared_states_) {
      fail(text,
           fmt::format("the header declares the states 0 to {}, and this is not among them", declared_states_ - 1));
    }
    return static_cast<StateId>(value);
  }

  ActionId action(std::string_view text) {
    if (text.starts_with('"')) {
      if (text.size() < 2 || !text.ends_with('"')) fail(text, "this label's quote is not closed");
      text = text.substr(1, text.size() - 2);
    }
    if (text.empty()) fail(text, "the label is empty");
    if (text == "i" && !first_i_) first_i_ = offset_of(text);
    const ActionId id = actions_.intern(text);
    if (id >= used_.size()) used_.resize(2 * std::size_t{id} + 1);
    used_[id] = true;
    return id;
  }

  Lts finish(std::vector<Transition> transitions, StateId initial) {
    // Memory must follow the file, not its header: where few of the declared states are used, they are renumbered.
    auto count = static_cast<StateId>(declared_states_);
    if (count > 2 * transitions.size() + 1) {
      boost::unordered_flat_map<StateId, StateId> numbers;
      const auto renumber = [&](StateId& id) {
        if (id != error_state) id = numbers.try_emplace(id, numbers.size()).first->second;
      };
      renumber(initial);
      for (Transition& transition : transitions) {
        renumber(transition.source);
        renumber(transition.target);
      }
      count = numbers.size();
    }
    Alphabet alphabet;
    for (ActionId id = tau + 1; id < used_.size(); ++id) {
      if (used_[id]) alphabet.push_back(id);
    }
    return lts_from(std::move(transitions), count, initial, no_state, std::move(alphabet));
  }

  const Source& source_;
  Actions& actions_;
  std::string_view rest_;
  std::size_t line_feed_ = 0, carriage_return_ = 0;
  std::int64_t declared_states_ = 0;
  std::vector<bool> used_;
  std::optional<std::size_t> first_i_;
};

}  // namespace

bool is_aut(std::string_view text) {
  text = trimmed(text);
  return boost::iequals(text.substr(0, 3), "des") && trimmed(text.substr(3)).starts_with('(');
}

bool is_aut_file(const Source& file) { return is_aut(file.text) || boost::iends_with(file.name, ".aut"); }

AutFile read_aut(const Source& source, Actions& actions) { return AutReader(source, actions).read(); }

void write_aut(std::ostream& out, const Lts& lts, const Actions& actions) {
  fmt::memory_buffer text;
  fmt::format_to(fmt::appender(text), "des (0,{},{})\n", lts.edge_count(), lts.state_count());
  for (StateId state = 0; state < lts.state_count() && out; ++state) {
    for (const Edge& edge : lts.edges(state)) {
      fmt::format_to(fmt::appender(text), FMT_COMPILE("({},\"{}\",{})\n"), state, actions.name(edge.action),
                     edge.target == error_state ? std::int64_t{-1} : std::int64_t{edge.target});
    }
    if (text.size() < (1U << 16U) && state + 1 < lts.state_count()) continue;
    out.write(text.data(), static_cast<std::streamsize>(text.size()));
    text.clear();
  }
}

}  // namespace proviso::lts
