#include "cli/report/trace_text.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/output.hpp"

namespace proviso::cli {
namespace {

Ink ink_of(const Story::Move& move) { return move.target == lts::error_state ? Ink::Red : Ink::Plain; }

class TraceTable {
 public:
  TraceTable(const Story& story, const Terminal& terminal)
      : story_(story), terminal_(terminal), movers_(story.movers()), widths_(story.network.components.size()) {
    constexpr std::size_t widest_aligned = 48, margin = 4;
    for (const lts::ComponentId id : movers_) widths_[id] = text_width(story.network.components[id].name);
    for (const Story::Step& step : story.steps) {
      action_width_ = std::max(action_width_, std::min(text_width(step.caption()), widest_aligned));
      for (const Story::Move& move : step.moves) {
        widths_[move.component] = std::max(widths_[move.component], text_width(move.state));
      }
    }
    std::size_t total = margin + number_width_ + gap + action_width_;
    for (const lts::ComponentId id : movers_) total += gap + widths_[id];
    has_columns_ = total <= terminal.columns;
  }

  [[nodiscard]] std::string text() {
    constexpr std::size_t shown_at_each_end = 100, rows_under_a_header = 40;
    const std::size_t count = story_.steps.size();
    const bool is_cut = terminal_.is_screen && count > 3 * shown_at_each_end;
    for (std::size_t index = 0, rows = 0; index < count; ++index, ++rows) {
      if (is_cut && index == shown_at_each_end) {
        index = count - shown_at_each_end;
        add_remark(fmt::format("... {} more; redirect the output to see them all", grouped(index - shown_at_each_end)));
      }
      if (rows == 0 || (has_columns_ && rows % rows_under_a_header == 0)) add_header();
      if (index >= story_.cycle_start && !std::exchange(in_cycle_, true)) {
        add_remark(fmt::format("from step {} on, again and again:", story_.cycle_start + 1));
      }
      add_step(index);
    }
    return std::move(text_);
  }

 private:
  static constexpr std::size_t gap = 2;

  /// Padding waits for the next cell, so that no line ends in spaces.
  void add_cell(std::string_view cell, std::size_t width, Ink ink) {
    text_.append(padding_, ' ');
    text_ += terminal_.paint(ink, cell);
    padding_ = gap + width - std::min(width, text_width(cell));
  }

  void end_line() {
    text_ += '\n';
    padding_ = 0;
  }

  void add_remark(std::string_view remark) {
    add_cell(remark, 0, Ink::Yellow);
    end_line();
  }

  void add_header() {
    add_cell(fmt::format("{:>{}}", "step", number_width_), 0, Ink::Faint);
    add_cell("action", action_width_, Ink::Faint);
    if (has_columns_) {
      for (const lts::ComponentId id : movers_) add_cell(story_.network.components[id].name, widths_[id], Ink::Faint);
    } else {
      add_cell("new states", 0, Ink::Faint);
    }
    end_line();
  }

  void add_step(std::size_t index) {
    const Story::Step& step = story_.steps[index];
    add_cell(fmt::format("{:>{}}", index + 1, number_width_), 0, Ink::Faint);
    add_cell(step.caption(), action_width_, step.is_silent ? Ink::Plain : Ink::Bold);
    if (has_columns_) {
      for (const lts::ComponentId id : movers_) {
        const auto move = std::ranges::find(step.moves, id, &Story::Move::component);
        const bool rests = move == step.moves.end();
        add_cell(rests ? std::string_view(".") : move->state, widths_[id], rests ? Ink::Faint : ink_of(*move));
      }
    } else {
      text_.append(padding_, ' ');
      text_ += moves_text(step, story_.network, terminal_);
    }
    end_line();
  }

  const Story& story_;
  const Terminal& terminal_;
  std::vector<lts::ComponentId> movers_;
  std::vector<std::size_t> widths_;
  std::size_t number_width_ = std::max<std::size_t>(4, std::to_string(story_.steps.size()).size());
  std::size_t action_width_ = 6, padding_ = 0;
  bool has_columns_ = false, in_cycle_ = false;
  std::string text_;
};

}  // namespace

std::string trace_table(const Story& story, const Terminal& terminal) { return TraceTable(story, terminal).text(); }

std::string moves_text(const Story::Step& step, const lts::Network& network, const Terminal& terminal) {
  constexpr std::size_t most_named = 6;
  std::vector<std::string> named;
  bool shows_error = false;
  for (const Story::Move& move : step.moves) {
    const bool is_first_error = move.target == lts::error_state && !std::exchange(shows_error, true);
    if (named.size() >= most_named && !is_first_error) continue;
    named.push_back(terminal.paint(ink_of(move), network.components[move.component].name + "=" + move.state));
  }
  if (named.size() < step.moves.size()) named.push_back("and " + grouped(step.moves.size() - named.size()) + " more");
  return fmt::format("{}", fmt::join(named, "  "));
}

std::string first_few(const std::vector<std::string>& names, std::size_t most) {
  const std::string text =
      fmt::format("{}", fmt::join(names.begin(), names.begin() + std::min(most, names.size()), ", "));
  return names.size() <= most ? text : fmt::format("{} and {} more", text, grouped(names.size() - most));
}

}  // namespace proviso::cli
