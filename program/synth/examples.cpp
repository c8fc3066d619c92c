#include "program/synth/examples.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>
#include <utility>

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

namespace proviso::program::synth {

std::vector<Value> Examples::arguments(RowId row) const {
  std::vector<Value> values;
  values.reserve(inputs.size());
  for (const Column& input : inputs) values.push_back(input[row]);
  return values;
}

Examples Examples::pick(std::span<const RowId> rows) const {
  Examples picked{{}, synth::pick(output, rows)};
  picked.inputs.reserve(inputs.size());
  for (const Column& input : inputs) picked.inputs.push_back(synth::pick(input, rows));
  return picked;
}

void Examples::add(std::span<const Value> arguments, Value result) {
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i].push_back(arguments[i]);
  output.push_back(result);
}

Rows Examples::first_twins() const {
  const auto hash = [&](RowId row) {
    std::size_t seed = 0;
    for (const Column& input : inputs) boost::hash_combine(seed, input[row]);
    return seed;
  };
  const auto same = [&](RowId a, RowId b) {
    return std::ranges::all_of(inputs, [&](const Column& input) { return input[a] == input[b]; });
  };
  boost::unordered_flat_set<RowId, decltype(hash), decltype(same)> firsts(size(), hash, same);
  Rows twins(size());
  for (RowId row = 0; row < size(); ++row) twins[row] = *firsts.insert(row).first;
  return twins;
}

Column pick(const Column& column, std::span<const RowId> rows) {
  Column picked(rows.size());
  std::ranges::transform(rows, picked.begin(), [&](RowId row) { return column[row]; });
  return picked;
}

Rows all_rows(std::size_t count) {
  Rows rows(count);
  std::ranges::iota(rows, 0);
  return rows;
}

Rows shuffled_rows(std::size_t count) {
  Rows rows = all_rows(count);
  std::mt19937_64 random(count);  // std::shuffle differs between libraries; the generator does not.
  for (std::size_t left = count; left > 1; --left) std::swap(rows[left - 1], rows[random() % left]);
  return rows;
}

std::vector<Tally> tally(Column values) {
  std::ranges::sort(values);
  std::vector<Tally> tallies;
  for (const Value value : values) {
    if (tallies.empty() || tallies.back().value != value) tallies.push_back({value, 0});
    ++tallies.back().count;
  }
  std::ranges::stable_sort(tallies, std::greater<>(), &Tally::count);
  return tallies;
}

}  // namespace proviso::program::synth
