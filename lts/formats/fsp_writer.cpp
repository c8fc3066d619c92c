#include "lts/formats/fsp_writer.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lts/fsp/lexer.hpp"

namespace proviso::lts {
namespace {

bool is_fsp_number(std::string_view text) {
  std::int32_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::to_string(number) == text && number != INT32_MIN;
}

std::string braced(const std::vector<std::string_view>& labels) {
  return fmt::format("{{{}}}", fmt::join(labels, ", "));
}

std::string process_name(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  if (!name.empty()) name.front() = static_cast<char>(std::toupper(name.front()));
  const bool is_free = !name.empty() && std::isupper(name.front()) != 0 && name != "STOP" && name != "END" &&
                       name != "ERROR" && (name.front() != 'Q' || !is_fsp_number(name.substr(1)));
  return is_free ? name : "P_" + name;
}

/// FSP has no way to write tau but to hide a label, which must be a prefix of no real one.
std::string label_for_tau(const Lts& lts, const Actions& actions) {
  std::string label = "silent";
  while (
      std::ranges::any_of(lts.alphabet(), [&](ActionId action) { return actions.name(action).starts_with(label); })) {
    label += '_';
  }
  return label;
}

}  // namespace

std::string fsp_label(std::string_view name) {
  std::string label;
  for (std::size_t first = 0, last = 0; first <= name.size(); first = last + 1) {
    last = std::min(name.find('.', first), name.size());
    const std::string_view part = name.substr(first, last - first);
    if (is_fsp_number(part)) {
      label += fmt::format("[{}]", part);
    } else if (fsp::is_plain_word(part)) {
      label += fmt::format("{}{}", label.empty() ? "" : ".", part);
    } else {
      return '"' + boost::replace_all_copy(std::string(name), "\"", "\"\"") + '"';
    }
  }
  return label;
}

std::string to_fsp(const Lts& lts, const Actions& actions, std::string name) {
  name = process_name(std::move(name));
  const AlphabetIndex position(lts.alphabet());
  std::vector<std::string> labels{label_for_tau(lts, actions)};
  for (const ActionId action : lts.alphabet()) labels.push_back(fsp_label(actions.name(action)));
  std::vector<bool> used(labels.size());
  const auto state_name = [&](StateId state) {
    return state == error_state ? "ERROR" : state == 0 ? name : fmt::format("Q{}", state);
  };

  std::string text;
  bool has_stop = false;
  std::vector<Edge> edges;
  for (StateId state = 0; state < lts.state_count(); ++state) {
    const std::string head = state_name(state) + " = ";
    text += (state == 0 ? "" : ",\n") + head;
    edges.assign(lts.edges(state).begin(), lts.edges(state).end());
    if (edges.empty()) {  // All STOPs of a process are one state; a choice with no way on is a state of its own.
      text += state == lts.end() ? "END" : std::exchange(has_stop, true) ? "(when (0) never -> STOP)" : "STOP";
      continue;
    }
    std::ranges::stable_sort(edges, {}, &Edge::target);
    for (auto edge = edges.begin(); edge != edges.end();) {
      text += edge == edges.begin() ? "(" : "\n" + std::string(head.size(), ' ') + "|";
      const StateId target = edge->target;
      std::vector<std::string_view> set;
      for (; edge != edges.end() && edge->target == target; ++edge) {
        set.emplace_back(labels[position[edge->action]]);
        used[position[edge->action]] = true;
      }
      text += fmt::format("{} -> {}", set.size() == 1 ? std::string(set.front()) : braced(set), state_name(target));
    }
    text += ')';
  }
  std::vector<std::string_view> blocked;
  for (std::size_t i = 1; i < labels.size(); ++i) {
    if (!used[i]) blocked.emplace_back(labels[i]);
  }
  if (!blocked.empty()) text += "\n  + " + braced(blocked);
  if (used.front()) text += "\n  \\ {" + labels.front() + "}";
  return text + ".\n";
}

}  // namespace proviso::lts
