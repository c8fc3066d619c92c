#include "lts/fsp/families.hpp"

#include <algorithm>
#include <charconv>

#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include "lts/fsp/open_terms.hpp"
#include "lts/guarded/lowering.hpp"

namespace proviso::lts::fsp {
namespace {

/// A set of dotted names: each part is a word or a range of numbers.
class NamePattern {
 public:
  NamePattern(const std::string& name, std::span<const guarded::Range> wildcards) {
    boost::split(words_, name, [](char c) { return c == '.'; });
    numbers_.resize(words_.size());
    for (std::size_t i = words_.size(); i-- > 0;) {
      std::int32_t number = 0;
      std::from_chars(words_[i].data(), words_[i].data() + words_[i].size(), number);
      if (words_[i] == guarded::wildcard && !wildcards.empty()) {
        numbers_[i] = wildcards.back();
        wildcards = wildcards.first(wildcards.size() - 1);
      } else if (words_[i] == std::to_string(number)) {
        numbers_[i] = {number, number};
      }
    }
  }

  [[nodiscard]] bool meets(const NamePattern& other) const {
    return words_.size() == other.words_.size() && starts_some(other);
  }
  [[nodiscard]] bool starts_some(const NamePattern& other) const { return starts(other, &guarded::Range::meets); }
  [[nodiscard]] bool starts_all(const NamePattern& other) const { return starts(other, &guarded::Range::holds); }

 private:
  [[nodiscard]] bool starts(const NamePattern& other, bool (guarded::Range::*fits)(const guarded::Range&) const) const {
    if (words_.size() > other.words_.size()) return false;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      const bool are_numbers = numbers_[i] && other.numbers_[i];
      if (are_numbers ? !((*numbers_[i]).*fits)(*other.numbers_[i]) : words_[i] != other.words_[i]) return false;
    }
    return true;
  }

  std::vector<std::string> words_;
  std::vector<std::optional<guarded::Range>> numbers_;
};

std::span<const guarded::Family> families_of(const Component& component) {
  return component.guarded ? component.guarded->families : std::span<const guarded::Family>();
}

/// Collects the families that cannot stay whole, so that one more load settles them all.
class Splits {
 public:
  explicit Splits(const Actions& actions) : actions_(actions) {}

  void add(const Component& component, const guarded::Family& family, std::string_view why) {
    double values = 1;
    for (const guarded::Range& range : family.ranges) values *= static_cast<double>(range.size());
    reason_ = fmt::format("the action {} of {} {}, so it must be enumerated, but it has {:.0f} values",
                          actions_.name(family.action), component.name, why, values);
    const Source& source = *component.origin.source;
    if (values <= guarded::max_label_values) {
      places_.emplace_back(&source, family.offset);
    } else if (component.guarded->enumerated_size <= guarded::max_enumeration_estimate) {
      places_.emplace_back(&source, component.origin.offset);
    } else {
      throw InputError(source, family.offset, fmt::format("{}; the limit is {}", reason_, guarded::max_label_values));
    }
  }

  void raise() {
    if (!places_.empty()) throw guarded::MustEnumerate(reason_, std::move(places_));
  }

 private:
  const Actions& actions_;
  std::vector<guarded::Place> places_;
  std::string reason_;
};

/// The visible actions of a component, with a pattern for each family in place of its name.
std::vector<std::pair<ActionId, NamePattern>> patterns_of(const Component& component, const Actions& actions) {
  std::vector<std::pair<ActionId, NamePattern>> patterns;
  std::vector<ActionId> names;
  for (const guarded::Family& family : families_of(component)) {
    names.push_back(family.action);
    patterns.emplace_back(family.action, NamePattern(actions.name(family.action), family.ranges));
  }
  for (const ActionId action : subtract(component.lts->alphabet(), make_alphabet(std::move(names)))) {
    patterns.emplace_back(action, NamePattern(actions.name(action), {}));
  }
  std::erase_if(patterns, [&](const auto& entry) { return actions.is_hidden(entry.first); });
  return patterns;
}

}  // namespace

void refuse_shared_families(const Network& network) {
  if (!network.has_guarded()) return;
  const Actions& actions = *network.actions;
  Splits splits(actions);
  for (const Component& other : network.components) {
    const auto known = patterns_of(other, actions);
    for (const Component& component : network.components) {
      for (const guarded::Family& family : families_of(component)) {
        if (&other == &component || actions.is_hidden(family.action)) continue;
        const NamePattern pattern(actions.name(family.action), family.ranges);
        const auto collides = [&](const auto& entry) {
          return entry.first == family.action || pattern.meets(entry.second);
        };
        if (std::ranges::any_of(known, collides)) splits.add(component, family, "is shared with " + other.name);
      }
    }
  }
  splits.raise();
}

void refuse_split_families(const Component& component, const std::vector<std::string>& labels, const Actions& actions) {
  Splits splits(actions);
  for (const guarded::Family& family : families_of(component)) {
    if (actions.is_hidden(family.action)) continue;
    const NamePattern pattern(actions.name(family.action), family.ranges);
    const auto picks = [&](const std::string& label) {
      return NamePattern(label, {}).starts_some(pattern) &&
             !(actions.name(family.action) + ".").starts_with(label + ".");
    };
    if (std::ranges::any_of(labels, picks)) splits.add(component, family, "is relabelled value by value");
  }
  splits.raise();
}

Alphabet hidden_with_families(const Definition& definition, std::span<const Component> components, Evaluator& evaluator,
                              Environment environment, const Actions& actions) {
  if (!definition.hiding) return {};
  std::vector<NamePattern> labels;
  bool is_exact = true;  // A pattern cannot tell how one index depends on another.
  try {
    OpenTerms terms(evaluator, [](const guarded::Expr&) { return std::nullopt; });
    terms.read(*definition.hiding, {environment}, OpenTerms::Ranges::Open, [&](const Reading& reading) {
      const std::vector<guarded::Range> ranges = reading.wildcard_ranges();
      is_exact = is_exact && reading.condition.is_true() && ranges.size() == reading.inputs.size();
      labels.emplace_back(reading.name(), ranges);
    });
  } catch (const NotSymbolic&) {
    is_exact = false;
  }
  if (!is_exact) {
    labels.clear();
    for (const std::string& text : evaluator.texts(*definition.hiding, environment)) labels.push_back({text, {}});
  }

  std::vector<ActionId> named, unnamed;
  for (const Component& component : components) {
    for (const auto& entry : patterns_of(component, actions)) {
      const auto covers = [&](const NamePattern& label) { return label.starts_all(entry.second); };
      (std::ranges::any_of(labels, covers) ? named : unnamed).push_back(entry.first);
    }
  }
  unnamed = make_alphabet(std::move(unnamed));
  Splits splits(actions);
  for (const Component& component : components) {
    for (const guarded::Family& family : families_of(component)) {
      const NamePattern pattern(actions.name(family.action), family.ranges);
      const auto picks = [&](const NamePattern& label) { return label.starts_some(pattern); };
      if (contains(unnamed, family.action) && std::ranges::any_of(labels, picks)) {
        splits.add(component, family, "is hidden only in part");
      }
    }
  }
  splits.raise();
  return definition.is_interface ? unnamed : make_alphabet(std::move(named));
}

}  // namespace proviso::lts::fsp
