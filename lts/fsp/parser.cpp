#include "lts/fsp/parser.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "lts/fsp/limits.hpp"
#include "lts/fsp/term_parser.hpp"

namespace proviso::lts::fsp {
namespace {

const std::vector<std::string>& definition_keywords() {
  static const std::vector<std::string> words{"animation",     "assert",   "const", "constraint",
                                              "deterministic", "fluent",   "menu",  "minimal",
                                              "progress",      "property", "range", "set"};
  return words;
}

class Parser : TermParser {
 public:
  Parser(Specification& specification, std::vector<Diagnostic>& errors)
      : TermParser(*specification.source, tokenise(*specification.source, errors)),
        file_(specification),
        errors_(errors) {}

  void parse_file() {
    while (!at(TokenKind::End) && errors_.size() < max_errors) {
      const std::size_t start = position_;
      try {
        definition();
      } catch (const InputError& error) {
        errors_.append_range(error.diagnostics());
        if (position_ == start) take();
        while (!at_likely_definition()) take();
      }
    }
  }

 private:
  /// Where parsing resumes after an error. A local definition follows a comma, and is passed over.
  [[nodiscard]] bool at_likely_definition() const {
    if (at(TokenKind::End) || at_composite_definition()) return true;
    if (std::ranges::contains(definition_keywords(), peek().text))
      return at(TokenKind::Upper, 1) || at(TokenKind::Keyword, 1) || at("||", 1);
    return position_ > 0 && tokens_[position_ - 1].text == "." && at(TokenKind::Upper) && (at("=", 1) || at("(", 1));
  }

  void definition() {
    if (accept("const")) {
      const Name name = declared("constant");
      expect("=");
      file_.values.push_back({name, simple_expression()});
    } else if (accept("range")) {
      range();
    } else if (accept("set")) {
      const Name name = declared("set");
      expect("=");
      file_.values.push_back({.name = name, .set = set()});
      sets_.insert(name.text);
    } else if (accept("progress")) {
      progress();
    } else if (accept("fluent")) {
      fluent();
    } else if (at("assert") || at("constraint")) {
      assertion();
    } else if (accept("menu")) {
      expect(TokenKind::Upper, "the menu's name");
      expect("=");
      label();
    } else if (accept("animation")) {
      animation();
    } else {
      process_or_composite();
    }
  }

  Name declared(std::string_view kind) {
    const Name name = expect(TokenKind::Upper, fmt::format("the name of the {}, which starts with a capital", kind));
    const auto [earlier, is_new] = declared_.try_emplace({kind, name.text}, name.offset);
    if (!is_new) {
      errors_.push_back(Diagnostic::at(source_, name.offset,
                                       fmt::format("the {} '{}' is already defined, on line {}", kind, name.text,
                                                   Diagnostic::at(source_, earlier->second, {}).line)));
    }
    return name;
  }

  void range() {
    const Name name = declared("range");
    NamedRange& range = ranges_[name.text];
    expect("=");
    const std::size_t start = position_;
    pasted_tokens_ = 0;
    Expression low = simple_expression();
    expect("..");
    Expression high = simple_expression();
    if (pasted_tokens_ > max_pasted_tokens) {
      fail(name.offset,
           fmt::format("the ranges within this one expand to more than the limit of {} tokens", max_pasted_tokens));
    }
    range = {{std::move(low), std::move(high)}, position_ - start + pasted_tokens_};
  }

  void progress() {
    ProgressDefinition progress{.name = declared("progress property"), .indices = indices()};
    expect("=");
    if (accept("if")) {
      progress.condition = label();
      expect("then");
    }
    progress.actions = label();
    file_.progress.push_back(std::move(progress));
  }

  void fluent() {
    FluentDefinition fluent{.name = expect(TokenKind::Upper, "the name of the fluent"), .indices = indices()};
    expect("=");
    expect("<");
    fluent.initiating = label();
    expect(",");
    fluent.terminating = label();
    expect(">");
    if (accept("initially")) fluent.initially = simple_expression();
    file_.fluents.push_back(std::move(fluent));
  }

  void assertion() {
    const bool is_constraint = take().text == "constraint";
    AssertionDefinition assertion{declared("assertion"), parameters(), is_constraint};
    expect("=");
    assertion.formula = formula();
    if (accept("+")) assertion.extension = set();
    file_.assertions.push_back(std::move(assertion));
  }

  void animation() {
    expect(TokenKind::Upper, "the animation's name");
    expect("=");
    expect(TokenKind::String, "a file name in quotes");
    if (accept("target")) expect(TokenKind::Upper, "the name of a composite");
    if (accept("compose")) {
      expect("{");
      do {
        expect(TokenKind::Upper, "the name of an animation");
        if (accept("/")) relabels();
      } while (accept("||"));
      expect("}");
    }
    if (accept("actions")) relabels();
    if (accept("controls")) relabels();
  }

  std::vector<Parameter> parameters() {
    std::vector<Parameter> all;
    if (!accept("(")) return all;
    do {
      const Name name = expect(TokenKind::Upper, "the name of a parameter, which starts with a capital");
      expect("=", "'=' and the parameter's default");
      all.push_back({name, expression()});
    } while (accept(","));
    expect(")", "',' or ')'");
    return all;
  }

  void process_or_composite() {
    Definition head;
    head.deterministic = accept("deterministic");
    head.minimal = accept("minimal");
    head.property = accept("property");
    head.compose = !head.property && accept("compose");
    if (at("deterministic") || at("minimal") || at("property") || at("compose")) {
      fail(peek().offset, "modifiers come in the order deterministic, minimal, and then property or compose");
    }
    if (!at("||") && !at(TokenKind::Upper)) {
      const std::string near = did_you_mean(peek().text, definition_keywords());
      fail_expecting("a definition",
                     near.empty() && at(TokenKind::Lower) ? "; process names start with a capital" : near);
    }
    const bool is_composite = accept("||");
    head.name = declared(is_composite ? "composite" : "process");
    head.parameters = parameters();
    expect("=");
    if (is_composite) {
      composite({std::move(head)});
    } else {
      process({std::move(head)});
    }
  }

  void hiding(Definition& definition) {
    if (!at("\\") && !at("@")) return;
    definition.is_interface = take().text == "@";
    definition.hiding = set();
  }

  void process(ProcessDefinition process) {
    process.locals.push_back({process.name, {}, local_process()});
    while (accept(",")) {
      LocalDefinition local{expect(TokenKind::Upper, "the name of a local process"), indices()};
      expect("=");
      local.body = local_process();
      process.locals.push_back(std::move(local));
    }
    for (const LocalDefinition& local : process.locals) {
      if (local.name.text == "STOP" || local.name.text == "END" || local.name.text == "ERROR") {
        fail(local.name.offset, fmt::format("{} is built in, and cannot be defined", local.name.text));
      }
    }
    if (accept("+")) process.extension = set();
    if (accept("/")) process.relabels = relabels();
    hiding(process);
    expect(".", "'.' to end the process, or ',' before a local one");
    file_.processes.push_back(std::move(process));
  }

  LocalProcess local_process() {
    using Kind = LocalProcess::Kind;
    const Nesting nesting(*this);
    LocalProcess local;
    if (accept("if")) {
      local.kind = Kind::Conditional;
      local.expressions.push_back(expression());
      expect("then");
      local.branches.push_back(local_process());
      local.branches.push_back(accept("else") ? local_process() : LocalProcess());
    } else if (accept("(")) {
      local.kind = Kind::Choice;
      do local.alternatives.push_back(alternative());
      while (accept("|"));
      expect(")", "'|' or ')'");
    } else {
      reference(local);
    }
    return local;
  }

  void reference(LocalProcess& local) {
    using Kind = LocalProcess::Kind;
    local.name = expect(TokenKind::Upper, "a process");
    while (at("(") || at(";")) {
      local.before.push_back({local.name, arguments()});
      expect(";", "';', since only the parts of a sequence take arguments");
      local.name = expect(TokenKind::Upper, "the name of a process after ';'");
    }
    const std::string_view name = local.name.text;
    local.kind = name == "STOP"    ? Kind::Stop
                 : name == "END"   ? Kind::End
                 : name == "ERROR" ? Kind::Error
                                   : Kind::Reference;
    while (accept("[")) {
      local.expressions.push_back(expression());
      expect("]");
    }
  }

  /// After `->`, tells a set that starts an action from a local process of the same name.
  [[nodiscard]] bool at_action() const {
    return at_label() && !(at(TokenKind::Upper) && (at(")", 1) || at("|", 1) || at(";", 1)));
  }

  Alternative alternative() {
    Alternative alternative;
    if (accept("when")) alternative.guard = expression();
    do {
      alternative.actions.push_back(label());
      expect("->");
    } while (at_action());
    alternative.next = local_process();
    return alternative;
  }

  std::vector<Relabel> relabels() {
    const Nesting nesting(*this);
    std::vector<Relabel> all;
    expect("{");
    do {
      Relabel& relabel = all.emplace_back();
      if (accept("forall")) {
        relabel.ranges = forall_ranges();
        relabel.nested = relabels();
      } else {
        relabel.to = label();
        expect("/", "'/' between the new label and the old");
        relabel.from = label();
      }
    } while (accept(","));
    expect("}", "',' or '}'");
    return all;
  }

  Label forall_ranges() {
    Label ranges = indices();
    if (ranges.empty()) fail_expecting("a range in '[]'");
    return ranges;
  }

  void composite(CompositeDefinition composite) {
    composite.body = composite_body();
    if (at("<<") || at(">>")) {
      composite.priority_is_low = take().text == ">>";
      composite.priority = set();
    }
    hiding(composite);
    expect(".", "'.' to end the composite");
    file_.composites.push_back(std::move(composite));
  }

  CompositeBody composite_body() {
    using Kind = CompositeBody::Kind;
    const Nesting nesting(*this);
    CompositeBody body{.offset = peek().offset};
    if (accept("forall")) {
      body.kind = Kind::Forall;
      body.ranges = forall_ranges();
      body.parts.push_back(composite_body());
      return body;
    }
    if (accept("if")) {
      body.kind = Kind::Conditional;
      body.condition = expression();
      expect("then");
      body.parts.push_back(composite_body());
      body.parts.push_back(accept("else") ? composite_body() : CompositeBody());
      return body;
    }
    if (at_label()) {
      body.labelling = label();
      if (accept("::")) {
        body.sharing = std::exchange(body.labelling, std::nullopt);
        if (at_label()) body.labelling = label();
      }
      if (body.labelling) expect(":", "':' or '::' after a label; process names start with a capital");
    }
    if (accept("(")) {
      do body.parts.push_back(composite_body());
      while (accept("||"));
      expect(")", "'||' or ')'");
    } else {
      body.kind = Kind::Call;
      body.call = {expect(TokenKind::Upper, "a process"), arguments()};
    }
    if (accept("/")) body.relabels = relabels();
    return body;
  }

  Specification& file_;
  std::vector<Diagnostic>& errors_;
  std::map<std::pair<std::string_view, std::string_view>, std::uint32_t> declared_;
};

}  // namespace

Specification parse(std::shared_ptr<const Source> source) {
  Specification specification{std::move(source)};
  std::vector<Diagnostic> errors;
  Parser(specification, errors).parse_file();
  std::ranges::stable_sort(errors, {}, [](const Diagnostic& error) { return std::pair(error.line, error.column); });
  if (!errors.empty()) throw InputError(std::move(errors));
  return specification;
}

}  // namespace proviso::lts::fsp
