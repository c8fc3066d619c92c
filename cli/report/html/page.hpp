#pragma once
#include <map>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "cli/output.hpp"
#include "lts/lts.hpp"

namespace proviso::cli {

/// One HTML file that needs nothing else. It holds data and the scripts of assets/, which draw each section by the
/// function that `views` has for its "view". A command joins with a section and, if none fits, a view of its own.
/// assets/types.d.ts gives the shape of the data.
class Page {
 public:
  explicit Page(std::string title) : title_(std::move(title)) {}

  void add(Json section) { sections_.push_back(std::move(section)); }

  /// The number by which sections refer to an LTS, which is drawn if it is small. With `hides_error`, as for a
  /// property, the edges into ERROR are left out. The LTS must outlive the page.
  [[nodiscard]] std::size_t automaton(const lts::Lts& lts, const lts::Actions& actions, bool hides_error);

  /// Without Graphviz, automata are shown as lists of transitions. Throws lts::InputError.
  void write(const std::string& path) const;

 private:
  [[nodiscard]] Json layouts() const;

  std::string title_;
  Json sections_ = Json::array(), automata_ = Json::array();
  std::map<std::pair<const lts::Lts*, bool>, std::size_t> automaton_numbers_;
  /// Graphs for dot, whose labels are only as long as the real ones. A thousand copies of a process need one layout.
  std::map<std::string, std::size_t> shape_numbers_;
  std::string shapes_;
};

}  // namespace proviso::cli
