#pragma once
#include <map>
#include <optional>

#include "lts/fsp/parsed_file.hpp"
#include "lts/liveness/declaration.hpp"

namespace proviso::lts::fsp {

/// Gives the `progress`, `fluent`, `assert` and `constraint` definitions of one file their meaning.
class DeclarationCompiler {
 public:
  /// The actions that stand in for those that the file names.
  using Renaming = boost::unordered_flat_map<ActionId, ActionId>;

  DeclarationCompiler(const ParsedFile& file, Evaluator& evaluator, Actions& actions, Budget& budget,
                      Renaming renaming = {});

  /// Every instance of every progress property, then every assertion, with default parameters.
  [[nodiscard]] std::vector<Declaration> declarations();

  /// The process that refuses whatever would break the formula.
  [[nodiscard]] Lts constraint(const AssertionDefinition& definition, std::span<const Value> arguments);

 private:
  using Instances = std::map<std::string, Fluent, std::less<>>;

  [[nodiscard]] Alphabet actions_in(const Label& label, Environment environment);
  [[nodiscard]] const Instances& fluents();
  void add_progress(const ProgressDefinition& definition, std::vector<Declaration>& all);
  [[nodiscard]] Assertion assertion(const AssertionDefinition& definition, std::span<const Value> arguments);
  [[nodiscard]] FormulaId formula(const Formula& syntax, Environment environment);
  [[nodiscard]] FormulaId connective(const Formula& syntax, Environment environment);
  [[nodiscard]] FormulaId named(const Formula& syntax, Environment environment);
  [[nodiscard]] FormulaId fluent_use(const Formula& syntax, Environment environment);

  const ParsedFile& file_;
  const Specification& syntax_ = file_.syntax();
  Evaluator& evaluator_;
  Actions& actions_;
  Budget& budget_;
  Renaming renaming_;
  std::shared_ptr<Formulas> formulas_ = std::make_shared<Formulas>();
  /// By name and indices, as in "F.1.2".
  std::optional<Instances> fluents_;
  /// The assertions that the current one has named, by name and arguments.
  std::map<std::string, FormulaId> finished_;
  std::vector<const AssertionDefinition*> open_;
  std::size_t depth_ = 0;
  std::size_t size_ = 0;
};

}  // namespace proviso::lts::fsp
