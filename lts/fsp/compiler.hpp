#pragma once
#include <map>
#include <set>

#include <boost/unordered/unordered_flat_map.hpp>

#include "lts/fsp/declarations.hpp"
#include "lts/fsp/evaluator.hpp"
#include "lts/guarded/lowering.hpp"
#include "lts/network.hpp"

namespace proviso::lts::fsp {

/// Turns the definitions of one file into networks. Only what a target uses is compiled, each instance once.
/// Composites are flattened wherever that keeps their meaning, and composed where it does not.
class Compiler {
 public:
  /// The name of the target that runs all processes of a file without composites in parallel.
  static constexpr std::string_view all_processes = "DEFAULT";

  Compiler(const Specification& file, const Overrides& overrides, std::shared_ptr<Actions> actions, Budget& budget,
           guarded::Lowering lowering = {});

  /// Processes, then composites, in the order of the file.
  [[nodiscard]] std::vector<std::string> targets() const;
  /// The last composite, or else the only process, or else all_processes.
  [[nodiscard]] std::string default_target() const;

  /// Throws InputError, with a diagnostic for each definition that is at fault.
  [[nodiscard]] Network compile(std::string_view target);

  [[nodiscard]] std::vector<Declaration> declarations() { return declarations_.declarations(); }
  [[nodiscard]] const std::vector<Diagnostic>& warnings() const { return warnings_; }
  [[nodiscard]] Evaluator& evaluator() { return evaluator_; }

 private:
  /// A process, or the whole of a named composite, as one operand of a composition.
  using Operands = std::vector<Network>;
  class Descent;

  [[nodiscard]] Network single(Component component) const;
  [[nodiscard]] Network called(const Call& call, Environment environment);
  [[nodiscard]] Component process(const ProcessDefinition& definition, std::span<const Value> arguments);
  [[nodiscard]] Network composite(const CompositeDefinition& definition, std::span<const Value> arguments);
  void add_operands(const CompositeBody& body, Environment environment, Operands& operands);
  void add_unlabelled(const CompositeBody& body, Environment environment, Operands& operands);
  void add_labelled(const CompositeBody& body, Environment environment, Operands& operands);
  void relabel(const CompositeBody& body, Environment environment, std::span<Network> operands);
  void warn(std::uint32_t offset, const std::function<std::string()>& message);

  const Specification& file_;
  std::shared_ptr<Actions> actions_;
  Budget& budget_;
  guarded::Lowering lowering_;
  Evaluator evaluator_;
  DeclarationCompiler declarations_{file_, evaluator_, *actions_, budget_};
  boost::unordered_flat_map<std::string_view, const ProcessDefinition*> processes_;
  boost::unordered_flat_map<std::string_view, const CompositeDefinition*> composites_;
  /// Instances that are one component, by definition and instance name.
  std::map<std::pair<const Definition*, std::string>, Component> finished_;
  std::vector<Diagnostic> errors_, warnings_;
  std::set<std::uint32_t> warned_;
  std::size_t depth_ = 0;
  std::size_t instances_ = 0;
};

}  // namespace proviso::lts::fsp
