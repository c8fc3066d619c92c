#pragma once
#include <string>

#include "lts/base/budget.hpp"
#include "lts/network.hpp"

namespace proviso::cli {

enum class LtsFormat { Aut, Fsp, Dot, Svg, Promela };

/// The format that the ending of `path` names. Throws lts::InputError, so ask before the work.
LtsFormat require_lts_format(const std::string& path);

/// Writes an LTS over the actions of `network`.
void write_lts(const std::string& path, const lts::Lts& lts, const lts::Network& network, const std::string& name,
               lts::Budget& budget);

/// Writes Promela that observes the actions under each label. Returns the number of its d_steps.
std::size_t write_network(const std::string& path, const lts::Network& network,
                          const std::vector<std::string>& observed, lts::Budget& budget);

}  // namespace proviso::cli
