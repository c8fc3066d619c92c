#pragma once
#include <optional>
#include <random>

#include "lts/network.hpp"

/// Slow, plain twins of the engines, and the random inputs on which they are compared.
namespace proviso::testing {

#ifdef PROVISO_SANITIZED
constexpr bool is_sanitized = true;
#else
constexpr bool is_sanitized = false;
#endif

/// A number of random trials. Under the sanitizers, where all is many times slower, a tenth of them must do.
constexpr unsigned trials(unsigned count) { return is_sanitized ? count / 10 : count; }

struct NaiveAnswer {
  std::size_t states = 0;
  /// Distinct, after hiding.
  std::size_t transitions = 0;
  /// The lengths of the shortest traces.
  std::optional<std::size_t> error, deadlock;
};

/// Searches tuples of states in a std::map. The network has no scopes. With `check`, the rules of that safety check
/// apply; without, any ERROR counts.
[[nodiscard]] NaiveAnswer naive_search(const lts::Network& network, std::optional<lts::ComponentId> check = {});

/// The number of classes of weak bisimulation, as the greatest fixed point of a relation.
[[nodiscard]] std::size_t naive_weak_classes(const lts::Lts& lts);

struct RandomShape {
  unsigned most_components = 4;
  unsigned most_states = 4;
  bool priority = false;
};

[[nodiscard]] lts::Lts random_lts(std::mt19937& random, const lts::Alphabet& alphabet, unsigned most_states,
                                  bool with_error);

/// With nondeterminism, tau, hiding, ERROR and one or two properties.
[[nodiscard]] lts::Network random_network(unsigned seed, const RandomShape& shape = {});

}  // namespace proviso::testing
