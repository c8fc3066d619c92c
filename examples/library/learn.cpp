// Learns the binary numerals that are multiples of five, from a teacher that can only divide.
#include <iostream>
#include <optional>

#include "lstar/learner.hpp"

using namespace proviso::lstar;

bool is_multiple_of_five(const Word& bits) {
  unsigned remainder = 0;
  for (const Letter bit : bits) remainder = (2 * remainder + bit) % 5;
  return remainder == 0;
}

std::optional<Word> first_mistake(const Dfa& conjecture) {
  for (unsigned number = 1; number < 1000; ++number) {
    Word bits;
    for (unsigned rest = number; rest != 0; rest /= 2) bits.insert(bits.begin(), rest % 2);
    if (conjecture.accepts(bits) != is_multiple_of_five(bits)) return bits;
  }
  return std::nullopt;
}

int main() {
  QueryFilter filter([](const Word& bits) { return Reply{is_multiple_of_five(bits), {}}; }, Inference::None);
  Learner learner(/*letters=*/2, filter);
  while (const auto counterexample = first_mistake(learner.conjecture())) learner.refine(*counterexample);
  std::cout << learner.conjecture().state_count() << " states, from " << filter.forwarded() << " queries\n";
}
