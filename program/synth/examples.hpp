#pragma once
#include <cstdint>
#include <span>
#include <vector>

/// Small C functions from examples of their inputs and outputs.
namespace proviso::program::synth {

/// An unsigned value of 64 bits is held as its bit pattern.
using Value = std::int64_t;
using Column = std::vector<Value>;
using RowId = std::uint32_t;
using Rows = std::vector<RowId>;

/// Calls of a function, stored by column.
struct Examples {
  std::vector<Column> inputs;
  Column output;

  [[nodiscard]] std::size_t size() const { return output.size(); }
  [[nodiscard]] std::vector<Value> arguments(RowId row) const;
  [[nodiscard]] Examples pick(std::span<const RowId> rows) const;
  void add(std::span<const Value> arguments, Value result);
  /// For each row, the first that has the same inputs.
  [[nodiscard]] Rows first_twins() const;
};

[[nodiscard]] Column pick(const Column& column, std::span<const RowId> rows);

/// Those of the rows 0 to `count` - 1 that pass the test.
template <class Test>
[[nodiscard]] Rows rows_where(std::size_t count, const Test& test) {
  Rows rows;
  for (RowId row = 0; row < count; ++row) {
    if (test(row)) rows.push_back(row);
  }
  return rows;
}

[[nodiscard]] Rows all_rows(std::size_t count);
/// In an order that depends on nothing but `count`.
[[nodiscard]] Rows shuffled_rows(std::size_t count);

struct Tally {
  Value value;
  std::size_t count;
};
/// The distinct values, the most frequent first, and of those the lowest.
[[nodiscard]] std::vector<Tally> tally(Column values);

}  // namespace proviso::program::synth
