#ifdef PROVISO_CLANG
#include <algorithm>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/c_options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output.hpp"
#include "cli/run_options.hpp"
#include "program/synth/c_text.hpp"
#include "program/synth/proof.hpp"
#include "program/synth/summary.hpp"

namespace proviso::cli {
namespace {

namespace synth = program::synth;

std::vector<std::string> items_of(const std::string& list, const char* separators) {
  std::vector<std::string> items;
  boost::split(items, list, boost::is_any_of(separators));
  std::erase(items, "");
  return items;
}

struct SynthCommand {
  RunOptions run_options;
  COptions c_options;
  std::string file, name = "f", output, columns, operators, constants, reference_file, function;
  std::optional<double> accuracy;
  std::uint64_t max_size = synth::Goal().max_size;

  [[nodiscard]] synth::Goal goal() const {
    if (!synth::is_safe_identifier(name))
      throw lts::InputError(fmt::format("--name: '{}' cannot name a C function", name));
    if (max_size == 0) throw lts::InputError("--max-size must be at least 1");
    synth::Goal goal{.accuracy = accuracy.value_or(1), .max_size = max_size};
    if (!(goal.accuracy <= 100))
      throw lts::InputError("--accuracy is a share, such as 0.99, or a percentage, such as 99");
    if (goal.accuracy > 1) goal.accuracy /= 100;
    if (!operators.empty()) goal.grammar = synth::Grammar(items_of(operators, ", "));
    for (const std::string& constant : items_of(constants, ", "))
      goal.grammar.constants.push_back(synth::read_integer(constant));
    return goal;
  }

  [[nodiscard]] std::string code_of(const synth::Model& model, const synth::Log& log) const {
    std::vector<synth::Definition> functions{{name, model.function}};
    if (model.bounds) {
      functions.push_back({name + "_low", model.bounds->first});
      functions.push_back({name + "_high", model.bounds->second});
    }
    return to_c(functions, log.signature,
                synth::identifiers_for(std::span(log.names).first(log.rows.inputs.size()), name));
  }

  static Json json_of(const std::string& code, const synth::Model& model, const synth::Log& log) {
    Json object{{"format", 1},
                {"code", code},
                {"size", model.size()},
                {"accuracy", model.accuracy()},
                {"rows", log.rows.size()},
                {"held_back", model.tested},
                {"fitted", model.fitted},
                {"wrong", model.errors},
                {"candidates", model.rounds},
                {"range", model.bounds.has_value()},
                {"conflicts", Json::array()}};
    for (const synth::Conflict& conflict : model.conflicts)
      object["conflicts"].push_back(synth::lines_of(conflict, log));
    if (model.stop) object["stopped"] = *model.stop;
    return object;
  }

  [[nodiscard]] std::string comment_on(const synth::Model& model, const synth::Log& log,
                                       const std::optional<synth::Equivalence>& equivalence) const {
    std::string text = fmt::format("// Size {}; {}.\n", model.size(), synth::accuracy_text(model, log));
    if (model.bounds) {
      text += fmt::format(
          "// Equal inputs have different outputs, so the result is any value from {0}_low() to {0}_high().\n"
          "// {0}() gives a typical one.\n",
          name);
    }
    if (equivalence) {
      // The detail may hold file names, which must not end the comment.
      std::string detail = equivalence->detail;
      std::ranges::replace_if(detail, [](unsigned char c) { return c < ' '; }, ' ');
      text += fmt::format(
          "// {} {}.\n",
          equivalence->is_proved ? "Proved equal to the reference on" : "Not proved equal to the reference:", detail);
    } else if (!model.reaches_goal || model.stop) {
      text += fmt::format("// The best found: {}.\n",
                          model.stop.value_or("no function within the limits is accurate enough"));
    }
    return text;
  }

  [[nodiscard]] Exit run() const {
    const synth::Goal wanted = goal();
    lts::Budget budget(run_options.start());
    synth::Log log = synth::read_log(*lts::read_source(file), items_of(columns, ","), budget.limits());
    synth::Model model;
    std::optional<synth::Equivalence> equivalence;
    if (reference_file.empty()) {
      model = synthesise(log, wanted, budget);
    } else {
      solver::Queries queries(budget.limits());
      synth::Reference reference;
      c_options.offering_starter([&] {
        reference = synth::read_reference(c_options.build({reference_file}, budget.limits()),
                                          function.empty() ? name : function, function.empty(), queries);
      });
      std::tie(model, equivalence) = synthesise(log, reference, wanted, queries, budget);
    }
    if (!run_options.quiet) {
      for (const lts::Diagnostic& warning : synth::conflict_warnings(model, log)) print_note(warning.render("warning"));
    }
    const std::string code = code_of(model, log), comment = comment_on(model, log, equivalence);
    if (!output.empty()) replace_file(output, [&](std::ostream& stream) { stream << comment << code; });
    if (run_options.json) {
      Json object = json_of(code, model, log);
      if (equivalence) {
        object.update({{"proved", equivalence->is_proved},
                       {equivalence->is_proved ? "scope" : "reason", equivalence->detail},
                       {"counterexamples", equivalence->counterexamples}});
      }
      print_json(object);
    } else {
      print(output.empty() ? comment + code : comment);
    }
    return (equivalence ? equivalence->is_proved : model.reaches_goal) ? Exit::Done : Exit::NoVerdict;
  }
};

}  // namespace

Command synth_command() {
  const auto self = std::make_shared<SynthCommand>();
  Command command{"synth",
                  "Write a small C function that fits a log of inputs and outputs",
                  "proviso synth models/osek/throttle/scale_pedal.csv --name scale_pedal",
                  {},
                  [self] { return self->run(); }};
  command.add({
      {"log", "LOG.csv", "One row for each call: the inputs, then the output", &self->file},
      {"--name", "NAME", "The name of the function (default: f)", &self->name},
      {"-o,--output", "OUT.c", "Write the function there", &self->output},
      {"--columns", "NAMES", "The columns to use, by name or number and separated by commas; the last is the output",
       &self->columns},
      {"--accuracy", "SHARE", "Stop once this share of the rows is right, such as 0.99 (default: all)",
       &self->accuracy},
      {"--max-size", "N", "The most operators, variables and constants (default: 2000)", &self->max_size},
      {"--operators", "LIST",
       "Use only these, of + - * / % & | ^ ~ << >> min max abs popcount parity bit_length cast table if",
       &self->operators},
      {"--constants", "LIST", "Constants to try besides those that the log suggests", &self->constants},
      {"--reference", "FILE.c", "Refine until the function is proved equal to the one in this file",
       &self->reference_file},
      {"--function", "NAME", "The reference's name (default: that of --name, or the only one)", &self->function},
  });
  command.add(self->c_options.table());
  command.add(self->run_options.table());
  return command;
}

}  // namespace proviso::cli
#endif
