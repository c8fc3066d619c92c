#include "cli/report/rounds.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/output.hpp"
#include "lts/formats/fsp_writer.hpp"

namespace proviso::cli {
namespace {

std::string listed(const agreason::Word& word, const lts::Actions& actions, const char* if_empty = "<>") {
  std::string text;
  for (const lts::ActionId action : word) text += (text.empty() ? "" : " ") + actions.name(action);
  return text.empty() ? if_empty : text;
}

/// The states, marked with a star, and then their extensions that are not states themselves.
std::string observation_table(const agreason::Round& round, const lts::Actions& actions) {
  constexpr std::size_t most_cells = 2000;
  const lstar::Learner& learner = round.learner;
  const lstar::Dfa& dfa = learner.conjecture();
  if ((dfa.targets.size() + 1) * learner.suffixes().size() > most_cells) {
    return fmt::format("table: {} and {}, too large to show\n", counted(dfa.targets.size() + 1, "row"),
                       counted(learner.suffixes().size(), "column"));
  }
  const auto spelled = [&](lstar::Word word) {
    for (lstar::Letter& letter : word) letter = round.alphabet[letter];
    return listed(word, actions);
  };
  std::vector<std::pair<std::string, std::string>> rows;
  rows.reserve(dfa.targets.size() + 1);
  for (std::uint32_t state = 0; state < dfa.state_count(); ++state) {
    rows.emplace_back("* " + spelled(learner.access_word(state)), learner.row(state).cells);
  }
  for (std::uint32_t state = 0; state < dfa.state_count(); ++state) {
    for (lstar::Letter letter = 0; letter < dfa.letters; ++letter) {
      lstar::Word word = learner.access_word(state);
      word.push_back(letter);
      if (word != learner.access_word(dfa.next(state, letter)))
        rows.emplace_back("  " + spelled(word), learner.row(state, letter).cells);
    }
  }
  std::size_t width = 5;
  for (const auto& row : rows) width = std::max(width, row.first.size());
  std::string text = fmt::format("{:{}}", "table", width);
  for (const lstar::Word& suffix : learner.suffixes()) text += " | " + spelled(suffix);
  for (const auto& [head, cells] : rows) {
    text += fmt::format("\n{:{}}", head, width);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      text += fmt::format(" | {:{}}", cells[i], i + 1 < cells.size() ? spelled(learner.suffixes()[i]).size() : 1);
    }
  }
  return text + "\n";
}

}  // namespace

std::string describe_round(const agreason::Round& round, int number, const lts::Actions& actions) {
  constexpr std::array outcomes{
      "premise 1 fails: M1 can reach ERROR on {}; the conjecture is too weak\n",
      "the conjecture is too strong: it forbids {}, which is safe\n",
      "M2 can do {}, which is unsafe only for want of actions: the alphabet grows\n",
      "M2 can do {}, and M1 can then reach ERROR: a violation\n",
      "both premises hold\n",
  };
  std::string body = observation_table(round, actions);
  body += round.conjecture != nullptr ? lts::to_fsp(*round.conjecture, actions, "CONJECTURE") : "no word is safe\n";
  body += fmt::format(fmt::runtime(outcomes[static_cast<std::size_t>(round.outcome)]),
                      listed(round.counterexample, actions, "the empty word"));
  return fmt::format("round {}{}, over {{{}}}\n{}\n", number,
                     round.depth == 0 ? "" : fmt::format(", {} deep", round.depth), listed(round.alphabet, actions, ""),
                     indented(body, 2));
}

}  // namespace proviso::cli
