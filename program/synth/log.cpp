#include "program/synth/log.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/tokenizer.hpp>
#include <fmt/format.h>

#include "program/synth/term.hpp"

namespace proviso::program::synth {
namespace {

using Cells = std::vector<std::string>;
constexpr std::string_view blanks = " \t", decimal_digits = "0123456789";
constexpr Type uint64{64, false};

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::optional<Integer> digits_in(std::string_view text, int base) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return error == std::errc() && end == text.data() + text.size() ? std::optional<Integer>(number) : std::nullopt;
}

/// Digits as spreadsheets write them: 12.00, 1,234,567 or 1.25E+02. Not 1.234 or 1.000, which locales read apart.
std::optional<Integer> formatted_number(std::string text, char separator) {
  if (const std::size_t mark = text.find_first_of("eE"); mark != std::string::npos) {
    const auto exponent = digits_in(std::string_view(text).substr(mark + (text[mark + 1] == '+' ? 2 : 1)), 10);
    text.resize(mark);
    if (text.size() > 1 && (text[1] == '.' || text[1] == ','))
      text.erase(1, 1);
    else if (text.size() != 1)
      return std::nullopt;
    // With fewer digits than places, the spreadsheet may have rounded it.
    if (!exponent || *exponent >= text.size()) return std::nullopt;
    const auto places = static_cast<std::size_t>(*exponent) + 1;
    return text.find_first_not_of('0', places) == std::string::npos ? digits_in(text.substr(0, places), 10)
                                                                    : std::nullopt;
  }
  const std::size_t first = text.find_first_not_of(decimal_digits), last = text.find_last_not_of(decimal_digits);
  if (first == 0 || first == std::string::npos) return std::nullopt;
  const bool is_mark = text[last] == '.' || text[last] == ',';
  const bool could_group = text.size() - last == 4 && first <= 3 && text[0] != '0' && text[first] == text[last];
  if (is_mark && !could_group) {
    if (text.find_first_not_of('0', last + 1) != std::string::npos) return std::nullopt;
    text.resize(last);
    if (first == last) return digits_in(text, 10);
  } else if (is_mark && first == last && (text[last] == '.' || separator != ',')) {
    return std::nullopt;
  }
  const char group = text[first];
  if (first > 3 || (text.size() - first) % 4 != 0 || std::string_view(",.' ").find(group) == std::string_view::npos) {
    return std::nullopt;
  }
  for (std::size_t at = first; at < text.size(); at += 3) {
    if (text[at] != group) return std::nullopt;
    text.erase(at, 1);
  }
  return digits_in(text, 10);
}

std::optional<Integer> integer_in(std::string_view text, char separator) {
  if (const auto plain = digits_in(text, 10)) return plain;
  if (text.find_first_of("\xC2\xE2") != std::string_view::npos) {
    std::string ascii(text);
    for (const auto& [wide, narrow] : {std::pair{"\u2212", "-"}, {"\u00A0", " "}, {"\u202F", " "}, {"\u2019", "'"}}) {
      boost::replace_all(ascii, wide, narrow);
    }
    return ascii == text ? std::nullopt : integer_in(trimmed(ascii), separator);
  }
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  std::optional<Integer> number = digits_in(text, 10);
  if (number || text.empty()) {
  } else if (boost::istarts_with(text, "0x") || boost::istarts_with(text, "0b")) {
    number = digits_in(text.substr(2), text[1] == 'x' || text[1] == 'X' ? 16 : 2);
  } else if (boost::iequals(text, "true") || boost::iequals(text, "false")) {
    number = text.size() == 4 ? 1 : 0;
  } else {
    number = formatted_number(std::string(text), separator);
  }
  if (!number || !is_negative) return number;
  return -*number >= lts::guarded::int64.range().low ? std::optional(-*number) : std::nullopt;
}

/// Whether it was meant as a number, even if it is no integer.
bool looks_numeric(const std::string& cell) {
  return integer_in(cell, ',') || (cell.find_first_of(decimal_digits) != std::string::npos &&
                                   cell.find_first_not_of("0123456789+-.,eE ") == std::string::npos);
}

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
    if (text.find('"') != std::string_view::npos) {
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
std::vector<Record> records_of(std::string_view text) {
  std::vector<Record> records;
  std::uint32_t line = 1;
  for (std::size_t at = 0; at < text.size(); ++line) {
    const std::size_t begin = at;
    const std::uint32_t first_line = line;
    for (; at < text.size() && text[at] != '\n' && text[at] != '\r'; ++at) {
      if (text[at] != '"' || (at > begin && std::string_view(",;\t|").find(text[at - 1]) == std::string_view::npos))
        continue;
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

class LogReader {
 public:
  explicit LogReader(const lts::Source& source) : source_(source), records_(records_of(source.text)) {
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
    if (columns.size() > max_inputs + 1) {
      fail(records_[first_row_], {},
           fmt::format("there are more than {} inputs; choose some with --columns", max_inputs));
    }
    Log log{.file = source_.name};
    std::vector<Column> values(columns.size());
    std::vector<Range> ranges(columns.size());
    Cells cells;
    for (const Record& record : std::span(records_).subspan(first_row_)) {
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

  /// Not those that are empty throughout, nor the nameless row numbers that data frames write.
  [[nodiscard]] std::vector<std::size_t> filled_columns() const {
    const std::vector<Cells> table = top(separator_, first_row_);
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < width_; ++column) {
      const auto is_filled = [&](const Cells& cells) { return column < cells.size() && !cells[column].empty(); };
      const bool is_named = is_filled(header_);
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

Log read_log(const lts::Source& source, std::span<const std::string> columns) {
  return LogReader(source).read(columns);
}

Value read_integer(const std::string& text) {
  const auto number = integer_in(trimmed(text), ';');
  if (!number) throw lts::InputError(fmt::format("'{}' is not an integer of at most 64 bits", text));
  return static_cast<Value>(*number);
}

}  // namespace proviso::program::synth
