#include "program/input/missing.hpp"

#include <algorithm>
#include <cctype>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

namespace proviso::program {
namespace {

/// What a name such as `U8`, `sint16` or `EE_UINT32` usually stands for.
std::string likely_type(const std::string& written) {
  const std::string name = boost::to_lower_copy(written);
  const auto has = [&](std::string_view part) { return name.contains(part); };
  if (has("bool")) return "unsigned char";
  if (has("float") || name == "f32") return has("64") ? "double" : "float";
  for (const char* width : {"64", "32", "16", "8"}) {
    if (!has(width)) continue;
    const bool is_unsigned = name.starts_with('u') || has("_u") || has("uint") || has(fmt::format("u{}", width));
    return fmt::format("__{}INT{}_TYPE__", is_unsigned ? "U" : "", width);
  }
  return "int";
}

/// Whether `name` stands where only a type can: before another name, or before stars and then a bracket or comma.
bool is_used_as_type(const std::string& name, std::string_view line) {
  const auto is_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  for (std::size_t at = 0; !name.empty() && (at = line.find(name, at)) != line.npos; at += name.size()) {
    const std::string before = boost::trim_copy(std::string(line.substr(0, at)));
    const std::string_view rest = line.substr(at + name.size());
    const std::size_t next = rest.find_first_not_of(" \t*");
    if ((at > 0 && is_word(line[at - 1])) || next == rest.npos || is_word(rest.front())) continue;
    const bool has_star = rest.find('*') < next,
               starts_statement = before.empty() || before.ends_with(';') || before.ends_with('{');
    if (is_word(rest[next]) ? !has_star || starts_statement : has_star && (rest[next] == ')' || rest[next] == ','))
      return true;
    const bool is_cast =
        before.ends_with('(') && rest[next] == ')' && next + 1 < rest.size() && is_word(rest[next + 1]);
    if (is_cast || name.ends_with("_t")) return true;
  }
  return false;
}

}  // namespace

void Missing::add(Kind kind, const std::string& name, lts::Diagnostic use) {
  if (kind == Kind::Value && is_used_as_type(name, use.source_line)) {
    kind = Kind::Type;
    use.message = fmt::format("unknown type name '{}'", name);
  }
  uses_.try_emplace({kind, name}, std::move(use));
}

Missing Missing::types() const {
  Missing some = *this;
  std::erase_if(some.uses_, [](const auto& use) { return use.first.first != Kind::Type; });
  return some;
}

std::set<std::string> Missing::headers() const {
  std::set<std::string> names;
  for (const auto& [key, use] : uses_) {
    if (key.first == Kind::Header) names.insert(key.second);
  }
  return names;
}

std::string Missing::waiver_of(const std::string& header) {
  std::string macro = "PROVISO_WITHOUT_" + header;
  std::ranges::replace_if(macro, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return macro;
}

std::string Missing::starter_header() const {
  constexpr const char* headings[] = {
      "Headers to go without. It is better to find them, and pass their folders with -I.",
      "Types. Each is a guess from its name, and verdicts depend on it.",
      "Each use of these yields any value. Replace those that are constants by their definitions."};
  std::string text = "/* What the sources use and nothing declares. Correct it, and pass it with --include. */\n";
  std::optional<Kind> section;
  for (const auto& [key, use] : uses_) {
    const auto& [kind, name] = key;
    if (kind == Kind::Value && uses_.contains({Kind::Type, name})) continue;
    if (section != kind) text += fmt::format("\n/* {} */\n", headings[static_cast<int>(kind)]);
    section = kind;
    text += kind == Kind::Header ? fmt::format("#define {}\n", waiver_of(name))
            : kind == Kind::Type ? fmt::format("typedef {} {};\n", likely_type(name), name)
                                 : fmt::format("extern volatile int {};\n", name);
  }
  return text;
}

std::vector<lts::Diagnostic> Missing::diagnostics(std::vector<lts::Diagnostic> others) const {
  constexpr std::size_t most_others = 20;
  std::vector<lts::Diagnostic> all;
  for (const auto& [key, use] : uses_) {
    if (key.first != Kind::Value || !uses_.contains({Kind::Type, key.second})) all.push_back(use);
  }
  const std::size_t limit = all.size() + most_others;
  for (lts::Diagnostic& other : others) {
    if (all.size() < limit && !std::ranges::contains(all, other)) all.push_back(std::move(other));
  }
  return all;
}

}  // namespace proviso::program
