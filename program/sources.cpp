#include "program/sources.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "program/clang/parse.hpp"
#include "program/link/lowering.hpp"
#include "program/link/tidy.hpp"

namespace proviso::program {
namespace {

const tree::Symbol& entry_named(const tree::Tree& tree, const std::string& name) {
  const tree::Symbol* found = nullptr;
  std::vector<std::string> names;
  for (const tree::Symbol& symbol : tree.symbols) {
    if (!symbol.body) continue;
    names.push_back(symbol.name);
    if (symbol.name == name && (found == nullptr || !symbol.is_static)) found = &symbol;
  }
  if (found != nullptr) return *found;
  throw lts::InputError(fmt::format("no file defines the function '{}'{}", name, lts::did_you_mean(name, names)));
}

/// Makes an object of each symbol, and gives it its initial value.
void add_globals(Linkage& linkage) {
  constexpr std::size_t most_in_one_piece = 1000;
  constexpr std::int64_t largest = std::int64_t{1} << 30;
  for (const tree::Symbol& symbol : linkage.tree.symbols) {
    const tree::CType* type = symbol.type;
    if (type->size > largest) {
      throw lts::InputError({linkage.tree.diagnostic(symbol.place, "the variable is larger than the limit of 1 GiB")});
    }
    const bool is_undefined = symbol.definition == tree::Symbol::Definition::None;
    const bool is_unsized = is_undefined && type->size == 0 && !symbol.is_function();
    const bool is_fixed = !symbol.may_change && type->size != 0;
    if (is_unsized) type = &byte_type;
    linkage.globals.push_back(
        linkage.objects.add({.name = one_line(symbol.name),
                             .place = symbol.place,
                             .function = symbol.is_function() ? &symbol : nullptr,
                             .is_const = is_undefined ? is_fixed : symbol.is_const,
                             .is_undefined = is_undefined,
                             .is_unsized = is_unsized},
                            *type, symbol.initialiser && symbol.initialiser->children.size() > most_in_one_piece));
  }
  for (tree::SymbolId id = 0; id < linkage.globals.size(); ++id) {
    if (linkage.tree.symbols[id].initialiser) Lowering(linkage, std::nullopt).initialise(id);
    const Object& object = linkage.objects[linkage.globals[id]];
    if (object.is_const ? !object.is_undefined : !linkage.options.is_open) continue;
    for (Slot slot{linkage.globals[id], 0}; slot.leaf < object.facts.size(); ++slot.leaf) {
      if (linkage.objects.leaf(slot).type->is_pointer()) linkage.objects.add_targets(slot, {{outside}});
      linkage.objects.facts(slot).is_shared = object.is_const && linkage.options.is_scheduled;
    }
  }
}

/// Chooses the undefined constants that some thread reads.
std::vector<Statement> setup_of(Linkage& linkage) {
  std::vector<Statement> choices;
  for (const ObjectId id : linkage.globals) {
    const Object& object = linkage.objects[id];
    for (const Object::Facts& facts : object.facts) {
      if (!object.is_undefined || !facts.variable) continue;
      const Variable& constant = linkage.objects.variables()[*facts.variable];
      choices.push_back({.kind = Statement::Kind::Choose,
                         .variable = *facts.variable,
                         .range = constant.length == 0 ? facts.range : constant.read.range(),
                         .place = linkage.options.is_open ? Place() : constant.place,
                         .text = constant.name});
    }
  }
  return choices;
}

}  // namespace

struct Sources::Parsed {
  tree::Tree tree;
  lts::Limits limits;
  std::vector<Function> functions;
};

Sources::Sources(const BuildOptions& options)
    : parsed_(std::make_unique<Parsed>(Parsed{parse(options), options.limits})) {
  for (const tree::Symbol& symbol : parsed_->tree.symbols) {
    if (!symbol.body) continue;
    std::set<std::string> mentions;
    for (const tree::SymbolId id : symbol.body->mentions) mentions.insert(parsed_->tree.symbols[id].name);
    parsed_->functions.push_back(
        {symbol.name, symbol.is_static, symbol.is_in_main_file, {mentions.begin(), mentions.end()}});
  }
}

Sources::~Sources() = default;

const std::vector<Function>& Sources::functions() const { return parsed_->functions; }

std::vector<std::string> Sources::roots() const {
  std::set<std::string> called{"main"};
  for (const Function& function : functions()) {
    if (function.name == "main" || !function.is_in_main_file) continue;
    std::ranges::remove_copy(function.mentions, std::inserter(called, called.end()), function.name);
  }
  std::vector<std::string> names;
  for (const Function& function : functions()) {
    if (function.is_in_main_file && !called.contains(function.name)) names.push_back(function.name);
  }
  return names;
}

Program Sources::link(const LinkOptions& options) const {
  const tree::Tree& tree = parsed_->tree;
  Linkage linkage{tree, options, lts::Budget(parsed_->limits)};
  add_globals(linkage);
  Program program{.files = tree.files, .assertions = tree.assertions};
  do {
    linkage.objects.start_round();
    linkage.trust = {};
    program.threads.clear();
    for (const std::string& entry : options.entries) {
      program.threads.push_back(Lowering(linkage, program.threads.size()).thread(entry_named(tree, entry)));
    }
  } while (linkage.objects.has_learned());

  program.setup = setup_of(linkage);
  program.variables = std::move(linkage.objects.variables());
  for (Thread& thread : program.threads) thread = tidied(thread, program.variables, linkage.budget);
  if (!options.is_scheduled && !program.setup.empty()) {
    program.threads.front() = program.threads.front().after(std::exchange(program.setup, {}));
  }
  std::ranges::sort(program.assertions);
  program.assertions.erase(std::unique(program.assertions.begin(), program.assertions.end()), program.assertions.end());
  for (const std::string& name : linkage.objects.escaped_functions()) {
    linkage.trust.add(Trust::Kind::EscapedFunction, name);
  }
  program.assumptions = linkage.trust.sentences();
  for (const auto& [name, place] : linkage.undeclared) {
    program.warnings.push_back(tree.diagnostic(place, fmt::format("'{}' is called without a declaration", name)));
  }
  return program;
}

}  // namespace proviso::program
