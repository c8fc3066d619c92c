#pragma once
#include <boost/unordered/unordered_flat_map.hpp>

#include "lts/fsp/evaluator.hpp"
#include "lts/network.hpp"

namespace proviso::lts::fsp {

/// The actions of `alphabet` that have one of the labels as a dotted prefix. Hidden actions match nothing.
[[nodiscard]] Alphabet matching(const Alphabet& alphabet, const std::vector<std::string>& labels,
                                const Actions& actions);

/// What a definition's `\` or `@` hides of `alphabet`.
[[nodiscard]] Alphabet hidden_by(const Definition& definition, const Alphabet& alphabet, Evaluator& evaluator,
                                 Environment environment, const Actions& actions);

/// Gives each visible action one copy for each prefix.
void add_prefixes(Component& component, std::span<const std::string> prefixes, Actions& actions);

/// A relabelling. It is simultaneous, and replaces the longest dotted prefix that it knows.
class Relabelling {
 public:
  Relabelling(std::span<const Relabel> relabels, Evaluator& evaluator, Environment environment, Actions& actions);

  [[nodiscard]] Lts apply(const Lts& lts) const;
  void apply(Component& component) const;
  /// Whether two actions of the alphabet get the same image.
  [[nodiscard]] bool merges(const Alphabet& alphabet) const;

 private:
  void add(std::span<const Relabel> relabels, Evaluator& evaluator, Environment environment);
  void images(ActionId action, std::vector<ActionId>& out) const;

  Actions& actions_;
  boost::unordered_flat_map<std::string, std::vector<std::string>> replacements_;
};

}  // namespace proviso::lts::fsp
