#include "program/synth/enumerator.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace proviso::program::synth {
namespace {

/// A term that leans on what a division by zero or an overlong shift gives would only puzzle its reader.
bool suits(Op op, const Enumerator::Values& right) {
  if (op == Op::Divide || op == Op::Remainder) return !std::ranges::contains(right, 0);
  const auto is_count = [](Value value) { return value >= 0 && value < 64; };
  return (op != Op::ShiftLeft && op != Op::ShiftRight) || std::ranges::all_of(right, is_count);
}

}  // namespace

Enumerator::Enumerator(const Examples& probes, const Grammar& grammar, std::vector<Term> leaves)
    : probes_(probes), grammar_(grammar), leaves_(std::move(leaves)) {}

Term Enumerator::term(Id id) const {
  const Entry& entry = entries_[id];
  if (entry.op == Op::Variable) return leaves_[entry.left];
  if (entry.op >= Op::Negate) return Term::make(entry.op, {term(entry.left)});
  return Term::make(entry.op, {term(entry.left), term(entry.right)});
}

void Enumerator::run(std::size_t most, lts::Budget& budget, const std::function<bool(Id)>& visit) {
  constexpr std::size_t largest = 32;
  tries_left_ = most;
  budget_ = &budget;
  visit_ = &visit;
  firsts_ = {0, 0};
  for (std::size_t size = 1; size <= largest && make_all(size); ++size) firsts_.push_back(entries_.size());
}

bool Enumerator::make_all(std::size_t size) {
  for (Id leaf = 0; leaf < leaves_.size(); ++leaf) {
    // A leaf that the examples suggest is worth more than the same term found blindly.
    if (std::min<std::size_t>(leaves_[leaf].size(), 2) != size || !grammar_.allows(leaves_[leaf])) continue;
    Values values;
    std::ranges::copy(leaves_[leaf].on(probes_), values.begin());
    if (!keep({Op::Variable, static_cast<std::uint8_t>(size), leaves_[leaf].is_constant(), leaf, leaf}, values))
      return false;
  }
  for (const Op op : {Op::Negate, Op::Complement, Op::Abs, Op::Popcount, Op::BitLength}) {
    for (Id id = firsts_[size - 1]; id < firsts_[size] && grammar_.allows(op); ++id) {
      if (!entries_[id].is_constant && !make(op, size, id, id)) return false;
    }
  }
  for (const Op op : {Op::Add, Op::Subtract, Op::And, Op::Or, Op::Xor, Op::ShiftRight, Op::ShiftLeft, Op::Multiply,
                      Op::Divide, Op::Remainder, Op::Min, Op::Max}) {
    for (std::size_t right_size = 1; right_size + 1 < size && grammar_.allows(op); ++right_size) {
      const std::size_t left_size = size - 1 - right_size;
      for (Id right = firsts_[right_size]; right < firsts_[right_size + 1]; ++right) {
        if (!suits(op, values_[right])) continue;
        for (Id left = firsts_[left_size]; left < firsts_[left_size + 1]; ++left) {
          if (is_sensible(op, left, right) && !make(op, size, left, right)) return false;
        }
      }
    }
  }
  return true;
}

bool Enumerator::is_sensible(Op op, Id left, Id right) const {
  const bool is_ordered =
      op == Op::Subtract || op == Op::Divide || op == Op::Remainder || op == Op::ShiftLeft || op == Op::ShiftRight;
  return (is_ordered || left >= right) && !(entries_[left].is_constant && entries_[right].is_constant);
}

bool Enumerator::make(Op op, std::size_t size, Id left, Id right) {
  if (tries_left_-- == 0) return false;
  budget_->charge(4);
  Values values;
  compute(op, values_[left].data(), values_[right].data(), values.data(), probe_count);
  if (std::ranges::adjacent_find(values, std::not_equal_to<>()) == values.end()) return true;
  return keep({op, static_cast<std::uint8_t>(size), false, left, right}, values);
}

bool Enumerator::keep(const Entry& entry, const Values& values) {
  std::uint64_t hash = 0;
  for (const Value value : values) hash = std::rotl((hash + value) * 0x9E3779B97F4A7C15U, 29);
  if (!seen_.insert(hash).second) return true;
  entries_.push_back(entry);
  values_.push_back(values);
  return entry.is_constant || (*visit_)(entries_.size() - 1);
}

}  // namespace proviso::program::synth
