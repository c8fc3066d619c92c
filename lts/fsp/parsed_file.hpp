#pragma once
#include <boost/unordered/unordered_flat_map.hpp>

#include "lts/fsp/evaluator.hpp"

namespace proviso::lts::fsp {

/// What all targets of a file share, so that each costs only what it uses.
class ParsedFile {
 public:
  /// The name of the target that runs all processes of a file without composites in parallel.
  static constexpr std::string_view all_processes = "DEFAULT";

  /// Throws InputError.
  explicit ParsedFile(std::shared_ptr<const Source> source);
  ParsedFile(const ParsedFile&) = delete;
  ParsedFile& operator=(const ParsedFile&) = delete;

  [[nodiscard]] const Specification& syntax() const { return syntax_; }

  /// Null if there is none of that name.
  [[nodiscard]] const ProcessDefinition* process(std::string_view name) const { return find(processes_, name); }
  [[nodiscard]] const CompositeDefinition* composite(std::string_view name) const { return find(composites_, name); }
  [[nodiscard]] const AssertionDefinition* assertion(std::string_view name) const { return find(assertions_, name); }
  [[nodiscard]] bool has_fluent(std::string_view name) const { return fluents_.contains(name); }

  [[nodiscard]] bool has_target(std::string_view name) const;
  /// Processes, then composites, in the order of the file.
  [[nodiscard]] std::vector<std::string> targets() const;
  /// The last composite, or else the only process, or else all_processes.
  [[nodiscard]] std::string_view default_target() const;

  /// Evaluated once for the same overrides. Throws InputError.
  [[nodiscard]] std::shared_ptr<Globals> globals(const Overrides& overrides, Budget& budget);

 private:
  template <class Named>
  using Index = boost::unordered_flat_map<std::string_view, const Named*, std::hash<std::string_view>>;

  template <class Named>
  static const Named* find(const Index<Named>& index, std::string_view name) {
    const auto found = index.find(name);
    return found == index.end() ? nullptr : found->second;
  }

  Specification syntax_;
  Index<ProcessDefinition> processes_;
  Index<CompositeDefinition> composites_;
  Index<AssertionDefinition> assertions_;
  Index<FluentDefinition> fluents_;
  Overrides overrides_;
  std::shared_ptr<Globals> globals_;
};

}  // namespace proviso::lts::fsp
