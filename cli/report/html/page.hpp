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
  enum class Role {
    Process,
    /// Its edges into ERROR are left out.
    Property,
    /// The same, and it is drawn up to a larger size.
    Assumption
  };

  explicit Page(std::string title) : title_(std::move(title)) {}

  void add(Json section) { sections_.push_back(std::move(section)); }

  /// The number by which sections refer to an LTS, which must outlive the page. It is drawn if it is small, and if
  /// the page has layouts to spare: ask for the important ones first.
  [[nodiscard]] std::size_t automaton(const lts::Lts& lts, const lts::Actions& actions, Role role);

  /// Without Graphviz, automata are shown as lists of transitions. Throws lts::InputError.
  void write(const std::string& path) const;

 private:
  [[nodiscard]] std::string layouts() const;

  std::string title_;
  Json sections_ = Json::array(), automata_ = Json::array();
  std::map<std::pair<const lts::Lts*, Role>, std::size_t> automaton_numbers_;
  /// Graphs for dot, whose labels are only as long as the real ones. A thousand copies of a process need one layout.
  std::map<std::string, std::size_t> shape_numbers_;
  std::string shapes_;
  std::size_t layout_cost_ = 0;
};

}  // namespace proviso::cli
