#pragma once
#include <map>
#include <set>

#include "lts/fsp/declarations.hpp"
#include "lts/fsp/parsed_file.hpp"
#include "lts/guarded/lowering.hpp"
#include "lts/network.hpp"

namespace proviso::lts::fsp {

/// Turns the definitions of one file into networks. Only what a target uses is compiled, each instance once.
/// Composites are flattened wherever that keeps their meaning, and composed where it does not.
class Compiler {
 public:
  Compiler(ParsedFile& file, const Overrides& overrides, std::shared_ptr<Actions> actions, Budget& budget,
           guarded::Lowering lowering = {});

  /// Throws InputError, with a diagnostic for each definition that is at fault.
  [[nodiscard]] Network compile(std::string_view target);

  /// See DeclarationCompiler for `renaming`.
  [[nodiscard]] std::vector<Declaration> declarations(DeclarationCompiler::Renaming renaming = {});
  [[nodiscard]] const std::vector<Diagnostic>& warnings() const { return warnings_; }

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

  const ParsedFile& file_;
  std::shared_ptr<const Source> source_;
  std::shared_ptr<Actions> actions_;
  Budget& budget_;
  guarded::Lowering lowering_;
  Evaluator evaluator_;
  DeclarationCompiler constraints_{file_, evaluator_, *actions_, budget_};
  /// Instances that are one component, by definition and instance name.
  std::map<std::pair<const Definition*, std::string>, Component> finished_;
  std::vector<Diagnostic> errors_, warnings_;
  std::set<std::uint32_t> warned_;
  std::size_t depth_ = 0;
  std::size_t instances_ = 0;
};

}  // namespace proviso::lts::fsp
