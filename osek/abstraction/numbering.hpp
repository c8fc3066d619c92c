#pragma once
#include <deque>

#include <boost/unordered/unordered_flat_map.hpp>

namespace proviso::osek {

/// Numbers values from 0 as they come. References to them stay good.
template <class Value, class Hash = boost::hash<Value>, class Equal = std::equal_to<Value>>
class Numbering {
 public:
  Numbering() = default;
  Numbering(const Numbering&) = delete;
  Numbering& operator=(const Numbering&) = delete;

  std::uint32_t number(Value value) {
    if (const auto known = numbers_.find(&value); known != numbers_.end()) return known->second;
    return numbers_.emplace(&values_.emplace_back(std::move(value)), numbers_.size()).first->second;
  }
  [[nodiscard]] const Value& operator[](std::uint32_t number) const { return values_[number]; }
  [[nodiscard]] std::size_t size() const { return values_.size(); }

 private:
  struct Through {
    std::size_t operator()(const Value* value) const { return Hash()(*value); }
    bool operator()(const Value* a, const Value* b) const { return Equal()(*a, *b); }
  };
  std::deque<Value> values_;
  boost::unordered_flat_map<const Value*, std::uint32_t, Through, Through> numbers_;
};

}  // namespace proviso::osek
