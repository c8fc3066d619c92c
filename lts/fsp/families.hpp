#pragma once
#include "lts/fsp/evaluator.hpp"
#include "lts/network.hpp"

/// A family may stand for its actions only while they are all treated alike. Where they are not, these functions throw
/// guarded::MustEnumerate, or an InputError that names the action if it has too many values for that.
namespace proviso::lts::fsp {

/// No action of a family may be known to another component.
void refuse_shared_families(const Network& network);

/// No label that is relabelled may pick some actions of a family.
void refuse_split_families(const Component& component, const std::vector<std::string>& labels, const Actions& actions);

/// As hidden_by(), for the visible actions of components that may be guarded. Ranges are not enumerated.
[[nodiscard]] Alphabet hidden_with_families(const Definition& definition, std::span<const Component> components,
                                            Evaluator& evaluator, Environment environment, const Actions& actions);

}  // namespace proviso::lts::fsp
