#include "program/synth/log.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/tokenizer.hpp>
#include <fmt/format.h>

#include "program/synth/numerals.hpp"

namespace proviso::program::synth {
namespace {

using Cells = std::vector<std::string>;
constexpr Type uint64{64, false};

/// One line, or several if a quoted cell spans them.
struct Record {
  std::string_view text;
  std::uint32_t line = 0;

  /// Without the empty cells at its end.
  void split(char separator, Cells& cells) const {
    cells.clear();
    const auto keep = [&](std::string_view cell) {
      if (separator != ' ' || !cell.empty()) cells.emplace_back(trimmed(cell));
    };
    if (text.contains('"')) {
      using Separator = boost::escaped_list_separator<char>;
      const Separator quoting("", std::string(1, separator), "\"");
      for (const std::string& cell : boost::tokenizer<Separator, std::string_view::const_iterator>(text, quoting))
        keep(cell);
    } else {
      for (std::size_t begin = 0, end = 0; begin <= text.size(); begin = end + 1) {
        end = std::min(text.find(separator, begin), text.size());
        keep(text.substr(begin, end - begin));
      }
    }
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
  }
};

/// Leaves out comments and lines without content.
std::vector<Record> records_of(std::string_view text, lts::Budget& budget) {
  std::vector<Record> records;
  std::uint32_t line = 1;
  for (std::size_t at = 0; at < text.size(); ++line) {
    budget.charge(8);
    const std::size_t begin = at;
    const std::uint32_t first_line = line;
    for (; at < text.size() && text[at] != '\n' && text[at] != '\r'; ++at) {
      if (text[at] != '"' || (at > begin && !std::string_view(",;\t|").contains(text[at - 1]))) continue;
      std::size_t close = text.find('"', at + 1);
      while (close != std::string_view::npos && text.substr(close + 1, 1) == "\"") close = text.find('"', close + 2);
      if (close == std::string_view::npos) continue;
      line += std::count(text.begin() + at, text.begin() + close, '\n');
      at = close;
    }
    const std::string_view record = text.substr(begin, at - begin);
    at += text.substr(at, 2) == "\r\n" ? 2 : 1;
    // Not #N/A or ####, which spreadsheets put in place of a number.
    const bool is_comment =
        trimmed(record).starts_with("# ") || trimmed(record) == "#" || trimmed(record).starts_with("//");
    if (record.find_first_not_of(" \t,;|\"\x1A") == std::string_view::npos || (is_comment && !records.empty()))
      continue;
    records.push_back({record, first_line});
  }
  return records;
}

bool names_remarks(const std::string& title) {
  return std::ranges::any_of(std::array{"remark", "comment", "note", "description"},
                             [&](const char* word) { return boost::istarts_with(title, word); });
}

class LogReader {
 public:
  LogReader(const lts::Source& source, const lts::Limits& limits)
      : source_(source), budget_(limits), records_(records_of(source.text, budget_)) {
    find_separator();
    find_header();
    // Where only the first column is filled, nothing but the header shows that there are more.
    const std::size_t mark =
        separator_ == '\n' && !header_.empty() ? header_[0].find_first_of("\t;|,") : std::string::npos;
    if (mark == std::string::npos) return;
    separator_ = header_[0][mark];
    header_.clear();
    find_header();
  }

  Log read(std::span<const std::string> wanted) {
    const std::vector<std::size_t> columns = wanted.empty() ? filled_columns() : named_columns(wanted);
    if (columns.empty()) fail(records_[first_row_], {}, "there is no column of numbers");
    if (columns.size() > max_inputs + 1) {
      fail(records_[first_row_], {},
           fmt::format("there are more than {} inputs; choose some with --columns", max_inputs));
    }
    Log log{.file = source_.name};
    std::vector<Column> values(columns.size());
    std::vector<Range> ranges(columns.size());
    Cells cells;
    for (const Record& record : std::span(records_).subspan(first_row_)) {
      budget_.charge(record.text.size());
      record.split(separator_, cells);
      if (cells == header_) continue;  // Logs that were joined repeat it.
      if (cells.size() > width_) {
        fail(record, {}, fmt::format("this row has {} cells, and the table has {} columns", cells.size(), width_));
      }
      cells.resize(width_);
      for (std::size_t i = 0; i < columns.size(); ++i) {
        const Integer number = read_cell(record, cells[columns[i]], columns[i]);
        ranges[i] = {std::min(ranges[i].low, number), std::max(ranges[i].high, number)};
        if (ranges[i].low < 0 && ranges[i].high > lts::guarded::int64.range().high) {
          fail(record, cells[columns[i]], fmt::format("no type of 64 bits holds all of {}", title_of(columns[i])));
        }
        values[i].push_back(static_cast<Value>(number));
      }
      log.lines.push_back(record.line);
    }
    constexpr std::array<Type, 4> types{lts::guarded::int32, {32, false}, lts::guarded::int64, uint64};
    for (std::size_t i = 0; i < columns.size(); ++i) {
      log.names.push_back(columns[i] < header_.size() ? header_[columns[i]] : "");
      log.signature.parameters.push_back(
          *std::ranges::find_if(types, [&](Type type) { return type.range().holds(ranges[i]); }));
    }
    log.signature.result = log.signature.parameters.back();
    log.signature.parameters.pop_back();
    log.rows.output = std::move(values.back());
    values.pop_back();
    log.rows.inputs = std::move(values);
    return log;
  }

 private:
  /// The layout is judged by this many records at the top.
  [[nodiscard]] std::vector<Cells> top(char separator, std::size_t first = 0) const {
    constexpr std::size_t count = 200;
    std::vector<Cells> table(std::min(count, records_.size() - first));
    for (std::size_t i = 0; i < table.size(); ++i) records_[first + i].split(separator, table[i]);
    return table;
  }

  /// A separator that is rarer in numbers wins unless it splits far fewer rows.
  void find_separator() {
    Column widths;
    for (const char separator : {'\t', ';', '|', ',', ' ', '\n'}) {
      Column found;
      for (const Cells& cells : top(separator)) {
        if ((cells.size() > 1 || separator == '\n') && std::ranges::any_of(cells, looks_numeric))
          found.push_back(cells.size());
      }
      if (found.size() <= widths.size() * 2) continue;
      widths = std::move(found);
      separator_ = separator;
    }
    if (widths.empty()) throw lts::InputError("there is no row of numbers; a log has one for each call", source_.name);
    width_ = tally(widths).front().value;
  }

  /// The header is the last full row of words before the first full row with a number, unless that one gives units.
  void find_header() {
    const std::vector<Cells> table = top(separator_);
    const auto has_number = [](const Cells& cells) { return std::ranges::any_of(cells, looks_numeric); };
    const auto is_data = [&](const Cells& cells) { return cells.size() == width_ && has_number(cells); };
    const auto is_unit = [](const std::string& cell) { return cell.empty() || cell[0] == '[' || cell[0] == '('; };
    auto body = std::ranges::find_if(table, [&](const Cells& cells) {
      return is_data(cells) &&
             std::ranges::all_of(cells, [](const auto& cell) { return cell.empty() || looks_numeric(cell); });
    });
    if (body == table.end()) body = std::ranges::find_if(table, is_data);
    auto first = std::ranges::find_if(table, is_data);
    for (auto row = table.begin(); row != body; ++row) {
      if (row->size() < width_ || has_number(*row) || std::ranges::all_of(*row, is_unit)) continue;
      const auto is_short = [](const std::string& cell) { return cell.size() <= 4; };
      const bool follows_header = row != table.begin() && row[-1] == header_ && header_.size() == row->size();
      if (!follows_header || !std::ranges::all_of(*row, is_short)) header_ = *row;
      first = std::find_if(row, body, has_number);
    }
    first_row_ = first - table.begin();
    width_ = std::max(width_, header_.size());
  }

  /// Not those that are empty throughout, nor remarks, nor the nameless row numbers that data frames write.
  [[nodiscard]] std::vector<std::size_t> filled_columns() const {
    const std::vector<Cells> table = top(separator_, first_row_);
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < width_; ++column) {
      const auto is_filled = [&](const Cells& cells) { return column < cells.size() && !cells[column].empty(); };
      const bool is_named = is_filled(header_);
      const auto has_number = [&](const Cells& cells) { return is_filled(cells) && looks_numeric(cells[column]); };
      if (is_named && names_remarks(header_[column]) && std::ranges::none_of(table, has_number)) continue;
      const auto counts = [&](const Cells& a, const Cells& b) {
        return is_filled(a) && is_filled(b) && digits_in(a[column], 10).value_or(-2) + 1 == digits_in(b[column], 10);
      };
      const bool numbers_rows = !header_.empty() && column == 0 && width_ > 2 &&
                                std::ranges::adjacent_find(table, std::not_fn(counts)) == table.end();
      if (is_named || (std::ranges::any_of(table, is_filled) && !numbers_rows)) columns.push_back(column);
    }
    return columns;
  }

  [[nodiscard]] std::vector<std::size_t> named_columns(std::span<const std::string> names) const {
    std::vector<std::size_t> columns;
    for (const std::string& name : names) {
      auto named = std::ranges::find(header_, name);
      if (named == header_.end())
        named = std::ranges::find_if(header_, [&](auto& cell) { return boost::iequals(cell, name); });
      const Integer number = named != header_.end() ? named - header_.begin() + 1 : digits_in(name, 10).value_or(0);
      if (number < 1 || number > width_) {
        throw lts::InputError(fmt::format("there is no column '{}'{}", name, lts::did_you_mean(name, header_)),
                              source_.name);
      }
      columns.push_back(static_cast<std::size_t>(number) - 1);
    }
    return columns;
  }

  [[nodiscard]] std::string title_of(std::size_t column) const {
    const bool is_named = column < header_.size() && !header_[column].empty();
    return is_named ? fmt::format("column '{}'", header_[column]) : fmt::format("column {}", column + 1);
  }

  [[nodiscard]] Integer read_cell(const Record& record, const std::string& cell, std::size_t column) const {
    if (const auto number = integer_in(cell, separator_)) return *number;
    if (cell.empty()) fail(record, {}, fmt::format("this row has no value in {}", title_of(column)));
    const char* advice = looks_numeric(cell) ? "write it in plain digits, and scale fractions to whole units"
                                             : "remove the row, or choose other columns with --columns";
    fail(
        record, cell,
        fmt::format("'{:.40}' in {} is not plainly an integer of at most 64 bits; {}", cell, title_of(column), advice));
  }

  [[noreturn]] void fail(const Record& record, std::string_view cell, std::string message) const {
    const std::size_t within = record.text.find(cell);
    const std::size_t offset =
        record.text.data() - source_.text.data() + (within == std::string_view::npos ? 0 : within);
    throw lts::InputError(source_, offset, std::move(message));
  }

  const lts::Source& source_;
  lts::Budget budget_;
  std::vector<Record> records_;
  char separator_ = ',';
  std::size_t width_ = 0, first_row_ = 0;
  Cells header_;
};

}  // namespace

void Log::declare(const std::string& function, const Signature& declared) {
  if (declared.parameters.size() != rows.inputs.size()) {
    throw lts::InputError(
        fmt::format("the log has {} columns, and {} needs {}: one for each parameter, then the result", names.size(),
                    function, declared.parameters.size() + 1),
        file);
  }
  const auto require = [&](const Column& column, Type from, Type to, const std::string& role) {
    const Range range = to.range();
    for (RowId row = 0; row < column.size(); ++row) {
      const Integer number = number_of(column[row], from);
      if (range.holds({number, number})) continue;
      throw lts::InputError(
          std::vector{lts::Diagnostic{fmt::format("{} cannot be {} of {}, whose type goes from {} to {}", number, role,
                                                  function, range.low, range.high),
                                      file, lines[row], 1}});
    }
  };
  for (std::size_t i = 0; i < rows.inputs.size(); ++i) {
    require(rows.inputs[i], signature.parameters[i], declared.parameters[i], fmt::format("argument {}", i + 1));
  }
  require(rows.output, signature.result, declared.result, "the result");
  signature = declared;
}

Log read_log(const lts::Source& source, std::span<const std::string> columns, const lts::Limits& limits) {
  return LogReader(source, limits).read(columns);
}

Value read_integer(const std::string& text) {
  const auto number = integer_in(trimmed(text), ';');
  if (!number) throw lts::InputError(fmt::format("'{}' is not an integer of at most 64 bits", text));
  return static_cast<Value>(*number);
}

}  // namespace proviso::program::synth
