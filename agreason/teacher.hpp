#pragma once
#include "agreason/session.hpp"

namespace proviso::agreason {

/// Answers questions about M1, the side of a cut that can enter ERROR.
class Teacher {
 public:
  Teacher() = default;
  Teacher(const Teacher&) = delete;
  Teacher& operator=(const Teacher&) = delete;
  virtual ~Teacher() = default;

  /// The actions of the path queries that follow. M1 takes all others freely.
  virtual void set_alphabet(const Alphabet& alphabet) = 0;

  /// A path query. The word is accepted if M1 cannot reach ERROR on any prefix of it.
  [[nodiscard]] virtual lstar::Reply path(const Word& word) = 0;

  /// A reachability query: a word of M1, with all its visible actions, that the assumption allows and that can end in
  /// ERROR.
  [[nodiscard]] virtual std::optional<Word> reach_error(const Lts& assumption) = 0;

  /// The steps simulated for path queries: one for each action applied to a set of states.
  [[nodiscard]] virtual std::uint64_t steps() const = 0;
  /// The formulas that path queries have put to the solver.
  [[nodiscard]] virtual std::uint64_t solver_calls() const { return 0; }
};

/// The teacher for finite LTSs in parallel, of which only the first can enter ERROR. With Inference::Full it
/// determinises them lazily, so that no step is simulated twice; otherwise each word is simulated from the start.
[[nodiscard]] TeacherFactory finite_teacher(std::vector<SharedLts> parts);

}  // namespace proviso::agreason
