#pragma once
#include "agreason/teacher.hpp"

namespace proviso::agreason {

/// A system in two parts: M1, which must stay out of ERROR, and its environment M2.
struct Cut {
  TeacherFactory first;
  /// The second premise: a word of M2, with all its visible actions, on which the given property enters ERROR.
  std::function<std::optional<Word>(const SharedLts& property)> second;
  /// The actions that both know.
  Alphabet interface;
  /// Where alphabet refinement starts.
  Alphabet first_alphabet;
  /// If M1's weakest assumption over the interface is at hand, it answers equivalence queries, so that the second
  /// premise, which may be dear, is checked only once.
  SharedLts weakest;
};

/// An assumption for which both premises hold, as a property; or else the two halves of a violation. M1's half
/// follows a prefix of M2's on the interface.
struct CutResult {
  SharedLts assumption;
  Word first_word, second_word;
};

/// The loop of Cobleigh, Giannakopoulou and Păsăreanu (TACAS 2003), with the alphabet refinement of Păsăreanu,
/// Giannakopoulou, Gheorghiu Bobaru, Cobleigh and Barringer (2008).
[[nodiscard]] CutResult learn_assumption(const Cut& cut, Session& session);

/// Lets a learner over the positions in `alphabet` ask the teacher.
[[nodiscard]] lstar::Teacher membership(Teacher& teacher, const Alphabet& alphabet);

}  // namespace proviso::agreason
