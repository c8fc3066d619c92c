#pragma once
#include "osek/abstraction/slice.hpp"

namespace proviso::osek {

/// Something that a user asks, and the sites whose failure would be its answer. A function that several threads call,
/// or one thread several times, has one question for each of its places.
struct Question {
  Kind kind;
  std::string name;
  program::Place place;
  /// Without those that the ranges of the variables rule out.
  std::vector<Site> sites;
  /// Of an assertion: where it is passed.
  std::vector<Site> passes;
};

/// In the order of their kinds, and then of their places.
[[nodiscard]] std::vector<Question> questions_of(const Subjects& subjects);

/// The statements that cannot be modelled, and that some run may come to.
[[nodiscard]] std::vector<Site> unsupported_sites(const System& system);

}  // namespace proviso::osek
