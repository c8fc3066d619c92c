#include "cli/target_list.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/output.hpp"
#include "cli/report/terminal.hpp"
#include "lts/search/compose.hpp"
#include "lts/targets.hpp"

namespace proviso::cli {
namespace {

/// Adds to `row` what can be found out in a fraction of a second.
void add_sizes(Json& row, const lts::LoadOptions& options, lts::Budget& budget) {
  constexpr lts::Work allowance = 4'000'000;
  const lts::Network network = lts::load_model(options, budget).network;
  row.update({{"name", network.name},
              {"components", network.components.size()},
              {"actions", network.visible_actions().size()}});
  if (network.has_guarded()) return;
  lts::Progress size;
  if (!budget.attempt(allowance, [&] { lts::measure(network, budget, size); })) return;
  row.update({{"states", size.states}, {"transitions", size.transitions}});
}

std::string target_table(const Json& rows, bool names_files) {
  const auto name_of = [&](const Json& row) {
    return Terminal().paint(Ink::Plain, (names_files ? row.value("file", "") + " " : "") + row.value("name", ""));
  };
  std::size_t width = 6;
  for (const Json& row : rows) width = std::max(width, name_of(row).size());
  constexpr std::string_view layout = "{:{}}  {:<10}{:>11}{:>10}{:>12}{:>13}{}\n";
  std::string text = fmt::format(layout, "target", width, "kind", "components", "actions", "states", "transitions", "");
  for (const Json& row : rows) {
    const auto cell = [&](const char* key) {
      return row.contains(key) ? grouped(row[key].get<std::uint64_t>()) : row.contains("components") ? "many" : "-";
    };
    text += fmt::format(layout, name_of(row), width, row.value("kind", ""), cell("components"), cell("actions"),
                        cell("states"), cell("transitions"), row.value("default", false) ? "  (default)" : "");
  }
  return text;
}

}  // namespace

Exit list_targets(const lts::LoadOptions& options, bool as_json, lts::Budget& budget) {
  constexpr std::array kinds{"process", "composite", "property"};
  Exit status = Exit::Done;
  Json rows = Json::array();
  for (const auto& file : options.files) {
    for (const lts::Target& target : lts::targets_of(file)) {
      Json& row = rows.emplace_back(Json{{"file", file->name},
                                         {"name", target.name},
                                         {"kind", kinds[static_cast<std::size_t>(target.kind)]},
                                         {"default", target.is_default}});
      try {
        add_sizes(row, narrowed_to(options, target), budget);
      } catch (const lts::InputError& error) {
        print_note(error.what());
        status = Exit::BadInput;
      }
    }
  }
  if (as_json) {
    print_json({{"format", 1}, {"targets", rows}});
  } else {
    print(target_table(rows, options.files.size() > 1));
  }
  return status;
}

}  // namespace proviso::cli
