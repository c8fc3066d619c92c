#include "osek/oil/preprocessor.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "osek/oil/arithmetic.hpp"
#include "osek/oil/macros.hpp"

namespace proviso::osek::oil {
namespace {

constexpr int max_include_depth = 64;
constexpr std::size_t max_includes = 10'000;
constexpr std::size_t max_text_bytes = 16 << 20;

/// The tokens of a directive, from its name on.
using Line = std::span<const Token>;

std::string spelling_of(Line tokens) {
  std::string text;
  for (const Token& token : tokens) text += (token.follows_space && !text.empty() ? " " : "") + token.text;
  return text;
}

class Preprocessor {
 public:
  Preprocessor(const std::vector<std::string>& folders, Remarks& remarks) : folders_(folders), remarks_(remarks) {}

  void predefine(std::string definition) {
    const std::size_t equals = definition.find('=');
    if (equals == std::string::npos) definition += " 1";
    if (equals != std::string::npos) definition[equals] = ' ';
    const auto source = std::make_shared<const lts::Source>(lts::Source{"-D", std::move(definition)});
    result_.files.push_back(source);
    const std::vector<Token> tokens = tokenise(*source);
    if (tokens.front().kind != Token::Kind::Name) tokens.front().fail_expecting("the name of a macro");
    macros_.define(Line(tokens).first(tokens.size() - 1));
  }

  Preprocessed run(const std::shared_ptr<const lts::Source>& file) {
    try {
      read(file, 0);
    } catch (const lts::InputError&) {
      // What follows a missing file may make no sense without it.
      if (missing_.empty()) throw;
    }
    if (!missing_.empty()) throw lts::InputError(missing_);
    result_.tokens.push_back({.source = file.get(), .offset = file->text.size()});
    return std::move(result_);
  }

 private:
  struct Conditional {
    const Token* start;
    /// `is_spent` once no later branch can be taken.
    bool is_taken, is_spent, has_else = false;
  };

  void read(const std::shared_ptr<const lts::Source>& file, int depth) {
    bytes_ += file->text.size();
    if (bytes_ > max_text_bytes) {
      throw lts::InputError(fmt::format("the OIL text is larger than the limit of {} MiB", max_text_bytes >> 20),
                            file->name);
    }
    result_.files.push_back(file);
    const std::vector<Token> tokens = tokenise(*file);
    const auto starts_directive = [](const Token& token) { return token.starts_line && token.is("#"); };
    std::vector<Conditional> open;
    for (auto next = tokens.begin(), last = tokens.end() - 1; next != last;) {
      const bool is_live = open.empty() || open.back().is_taken;
      const auto begin = next;
      if (starts_directive(*begin)) {
        next = std::ranges::find_if(begin + 1, last, &Token::starts_line);
        const Line line(begin + 1, next);
        if (!line.empty() && !branch(line, is_live, open) && is_live) obey(line, depth);
      } else {
        next = std::find_if(begin, last, starts_directive);
        if (is_live) std::ranges::move(macros_.expand({begin, next}), std::back_inserter(result_.tokens));
      }
    }
    if (!open.empty()) open.back().start->fail(fmt::format("#{} has no #endif", open.back().start->text));
  }

  /// Whether `line` is one of the conditional directives.
  bool branch(Line line, bool is_live, std::vector<Conditional>& open) {
    const Token& name = line.front();
    if (name.is("if") || name.is("ifdef") || name.is("ifndef")) {
      const bool is_taken = is_live && (name.is("if") ? holds(line) : macros_.has(macro_in(line)) == name.is("ifdef"));
      open.push_back({&name, is_taken, is_taken || !is_live});
      return true;
    }
    if (!name.is("elif") && !name.is("else") && !name.is("endif")) return false;
    if (open.empty()) name.fail(fmt::format("#{} has no #if", name.text));
    if (name.is("endif")) {
      open.pop_back();
      return true;
    }
    Conditional& innermost = open.back();
    if (std::exchange(innermost.has_else, name.is("else"))) name.fail(fmt::format("#{} follows #else", name.text));
    innermost.is_taken = !innermost.is_spent && (name.is("else") || holds(line));
    innermost.is_spent |= innermost.is_taken;
    return true;
  }

  void obey(Line line, int depth) {
    const Token& name = line.front();
    if (name.is("include")) return include(line, depth);
    if (name.is("undef")) return macros_.undefine(macro_in(line));
    if (name.is("error")) name.fail("#" + spelling_of(line));
    if (name.is("define")) {
      macro_in(line);
      macros_.define(line.subspan(1));
    } else if (name.is("pragma") && line.size() == 2 && line[1].is("once")) {
      once_.insert(std::filesystem::weakly_canonical(name.source->name));
    } else if (name.is("warning")) {
      name.report(remarks_.warnings, "#" + spelling_of(line));
    } else if (name.is("pragma")) {
      name.report(remarks_.warnings, "the pragma is ignored");
    } else if (!name.is("line") && name.kind != Token::Kind::Number) {
      const std::vector<std::string> known{"include", "define", "undef", "ifdef", "ifndef", "elif", "else", "endif"};
      name.fail(fmt::format("unknown directive '{}'{}", name.text, lts::did_you_mean(name.text, known)));
    }
  }

  static const std::string& macro_in(Line line) {
    if (line.size() < 2 || line[1].kind != Token::Kind::Name) line.front().fail("expected the name of a macro");
    return line[1].text;
  }

  bool holds(Line line) {
    const auto number = [](Token token, bool value) {
      token.kind = Token::Kind::Number;
      token.text = value ? "1" : "0";
      return token;
    };
    std::vector<Token> tokens;
    for (std::size_t index = 1; index < line.size(); ++index) {
      if (!line[index].is("defined")) {
        tokens.push_back(line[index]);
        continue;
      }
      const bool has_brackets = index + 3 < line.size() && line[index + 1].is("(") && line[index + 3].is(")");
      tokens.push_back(number(line[index], macros_.has(macro_in(line.subspan(index + (has_brackets ? 1 : 0))))));
      index += has_brackets ? 3 : 1;
    }
    tokens = macros_.expand(tokens);
    for (Token& token : tokens) {
      if (token.kind == Token::Kind::Name) token = number(token, false);
    }
    tokens.push_back({.text = "the line", .source = line.back().source, .offset = line.back().offset});
    Line rest = tokens;
    const Integer value = take_constant(rest);
    if (rest.size() > 1) rest.front().fail_expecting("an operator");
    return value != 0;
  }

  std::string included_name(Line line) {
    std::vector<Token> tokens(line.begin() + 1, line.end());
    if (!tokens.empty() && tokens.front().kind == Token::Kind::Name) tokens = macros_.expand(tokens);
    if (tokens.size() > 1 && tokens.back().is(";")) tokens.pop_back();
    const bool has_angles = tokens.size() > 2 && tokens.front().is("<") && tokens.back().is(">");
    if (!has_angles && (tokens.size() != 1 || tokens.front().kind != Token::Kind::String)) {
      line.front().fail("expected \"FILE\" or <FILE> after #include");
    }
    std::string name = has_angles ? spelling_of(Line(tokens).subspan(1, tokens.size() - 2)) : tokens.front().text;
    std::ranges::replace(name, '\\', '/');
    return name;
  }

  void include(Line line, int depth) {
    const std::string name = included_name(line);
    if (depth >= max_include_depth) {
      line[1].fail(fmt::format("includes nest deeper than {}; does '{}' include itself?", max_include_depth, name));
    }
    if (++includes_ > max_includes) line[1].fail(fmt::format("there are more than {} includes", max_includes));
    std::vector places{std::filesystem::path(line[1].source->name).parent_path()};
    places.append_range(folders_);
    for (const std::filesystem::path& folder : places) {
      std::error_code unreadable;
      if (!std::filesystem::is_regular_file(folder / name, unreadable)) continue;
      if (once_.contains(std::filesystem::weakly_canonical(folder / name))) return;
      return read(lts::read_source(folder / name), depth + 1);
    }
    const std::string message = fmt::format("cannot find the included file '{}'; name its folder with -I", name);
    if (name != "implementation.oil") return line[1].report(missing_, message);
    line[1].report(
        remarks_.warnings,
        message + ". The generator of TOPPERS and nxtOSEK writes it during a build, so the standard's defaults apply");
    remarks_.assumptions.emplace_back("The missing implementation.oil gives only the standard's defaults.");
  }

  const std::vector<std::string>& folders_;
  Remarks& remarks_;
  Macros macros_;
  Preprocessed result_;
  std::set<std::filesystem::path> once_;
  std::vector<lts::Diagnostic> missing_;
  std::size_t includes_ = 0, bytes_ = 0;
};

}  // namespace

Preprocessed preprocess(const std::shared_ptr<const lts::Source>& file, const std::vector<std::string>& folders,
                        const std::vector<std::string>& defines, Remarks& remarks) {
  Preprocessor preprocessor(folders, remarks);
  for (const std::string& definition : defines) preprocessor.predefine(definition);
  return preprocessor.run(file);
}

}  // namespace proviso::osek::oil
