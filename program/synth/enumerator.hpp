#pragma once
#include <array>
#include <functional>

#include <boost/unordered/unordered_flat_set.hpp>

#include "program/synth/features.hpp"
#include "program/synth/pool.hpp"

namespace proviso::program::synth {

/// Makes terms bottom-up in order of size, and keeps one of all that are equal on a few probe rows (Alur, Radhakrishna
/// and Udupa, "Scaling Enumerative Program Synthesis via Divide and Conquer", 2017).
class Enumerator {
 public:
  static constexpr std::size_t probe_count = 24;
  using Values = std::array<Value, probe_count>;
  using Id = std::uint32_t;

  /// `probes` has `probe_count` rows. `leaves` may be any terms.
  Enumerator(const Examples& probes, const Grammar& grammar, std::vector<Term> leaves);

  /// Gives each new term to `visit`, until that returns false or `most` terms have been tried.
  void run(std::size_t most, lts::Budget& budget, const std::function<bool(Id)>& visit);

  [[nodiscard]] const Values& values(Id id) const { return values_[id]; }
  [[nodiscard]] std::size_t size(Id id) const { return entries_[id].size; }
  [[nodiscard]] Term term(Id id) const;

 private:
  struct Entry {
    /// Variable stands for a leaf, whose place is `left`.
    Op op;
    std::uint8_t size;
    bool is_constant;
    Id left, right;
  };
  [[nodiscard]] bool make_all(std::size_t size);
  [[nodiscard]] bool is_sensible(Op op, Id left, Id right) const;
  [[nodiscard]] bool make(Op op, std::size_t size, Id left, Id right);
  [[nodiscard]] bool keep(const Entry& entry, const Values& values);

  const Examples& probes_;
  const Grammar& grammar_;
  std::vector<Term> leaves_;
  std::vector<Entry> entries_;
  std::vector<Values> values_;
  /// The first term of each size, from 0.
  std::vector<Id> firsts_;
  /// A clash of two hashes loses a term, never gives a wrong one.
  boost::unordered_flat_set<std::uint64_t> seen_;
  std::size_t tries_left_ = 0;
  lts::Budget* budget_ = nullptr;
  const std::function<bool(Id)>* visit_ = nullptr;
};

/// Offers the enumerated terms that give the region's outputs, alone or in pairs, as they are or once scaled, masked or
/// wrapped. At most `most` terms are tried.
void fit_enumerated(Region& region, const Features& features, std::size_t most);

}  // namespace proviso::program::synth
