#include "program/input/missing.hpp"

#include <algorithm>
#include <cctype>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

namespace proviso::program {
namespace {

/// What a name such as `U8`, `sint16` or `EE_UINT32` usually stands for.
std::string likely_type(const std::string& written) {
  const std::string name = boost::to_lower_copy(written);
  const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  if (has("bool")) return "unsigned char";
  if (has("float") || name == "f32") return has("64") ? "double" : "float";
  for (const char* width : {"64", "32", "16", "8"}) {
    if (!has(width)) continue;
    const bool is_unsigned = name.starts_with('u') || has("_u") || has("uint") || has(fmt::format("u{}", width));
    return fmt::format("__{}INT{}_TYPE__", is_unsigned ? "U" : "", width);
  }
  return "int";
}

}  // namespace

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
    if (all.size() < limit && std::ranges::find(all, other) == all.end()) all.push_back(std::move(other));
  }
  return all;
}

}  // namespace proviso::program
