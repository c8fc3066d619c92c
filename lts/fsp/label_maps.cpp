#include "lts/fsp/label_maps.hpp"

#include <algorithm>

#include <boost/unordered/unordered_flat_set.hpp>

#include "lts/fsp/families.hpp"

namespace proviso::lts::fsp {
namespace {

/// The longest dotted prefix of a visible action's name that is a key of `table`.
template <class Table>
auto longest_prefix(const Table& table, ActionId action, const Actions& actions) {
  if (actions.is_hidden(action)) return table.end();
  for (std::string prefix = actions.name(action);; prefix.resize(prefix.rfind('.'))) {
    const auto found = table.find(prefix);
    if (found != table.end() || !prefix.contains('.')) return found;
  }
}

}  // namespace

Alphabet matching(const Alphabet& alphabet, const std::vector<std::string>& labels, const Actions& actions) {
  const boost::unordered_flat_set<std::string> table(labels.begin(), labels.end());
  Alphabet result = alphabet;
  std::erase_if(result, [&](ActionId action) { return longest_prefix(table, action, actions) == table.end(); });
  return result;
}

Alphabet hidden_by(const Definition& definition, const Alphabet& alphabet, Evaluator& evaluator,
                   Environment environment, const Actions& actions) {
  if (!definition.hiding) return {};
  Alphabet named = matching(alphabet, evaluator.texts(*definition.hiding, environment), actions);
  return definition.is_interface ? subtract(alphabet, named) : named;
}

void add_prefixes(Component& component, std::span<const std::string> prefixes, Actions& actions) {
  component.map_actions([&](ActionId action, std::vector<ActionId>& images) {
    if (actions.is_hidden(action)) return images.push_back(action);
    for (const std::string& prefix : prefixes) images.push_back(actions.intern(prefix + "." + actions.name(action)));
  });
}

Relabelling::Relabelling(std::span<const Relabel> relabels, Evaluator& evaluator, Environment environment,
                         Actions& actions)
    : actions_(actions) {
  add(relabels, evaluator, environment);
}

void Relabelling::add(std::span<const Relabel> relabels, Evaluator& evaluator, Environment environment) {
  Bindings bindings;
  for (const Relabel& relabel : relabels) {
    const bool is_forall = !relabel.ranges.empty();
    evaluator.expand(is_forall ? relabel.ranges : relabel.to, environment, bindings,
                     [&](std::span<const Value> values, Environment inner) {
                       if (is_forall) return add(relabel.nested, evaluator, inner);
                       for (const std::string& old : evaluator.texts(relabel.from, inner)) {
                         replacements_[old].push_back(Evaluator::join(values));
                       }
                     });
  }
}

void Relabelling::images(ActionId action, std::vector<ActionId>& out) const {
  const auto found = longest_prefix(replacements_, action, actions_);
  if (found == replacements_.end()) return out.push_back(action);
  const std::string rest = actions_.name(action).substr(found->first.size());
  for (const std::string& replacement : found->second) out.push_back(actions_.intern(replacement + rest));
}

Lts Relabelling::apply(const Lts& lts) const {
  return map_actions(lts, [&](ActionId action, std::vector<ActionId>& out) { images(action, out); });
}

void Relabelling::apply(Component& component) const {
  if (component.guarded) {
    std::vector<std::string> labels;
    for (const auto& replacement : replacements_) labels.push_back(replacement.first);
    refuse_split_families(component, labels, actions_);
  }
  component.map_actions([&](ActionId action, std::vector<ActionId>& out) { images(action, out); });
}

bool Relabelling::merges(const Alphabet& alphabet) const {
  boost::unordered_flat_map<ActionId, ActionId> origin;
  std::vector<ActionId> out;
  return std::ranges::any_of(alphabet, [&](ActionId action) {
    out.clear();
    images(action, out);
    return std::ranges::any_of(out,
                               [&](ActionId image) { return origin.emplace(image, action).first->second != action; });
  });
}

}  // namespace proviso::lts::fsp
