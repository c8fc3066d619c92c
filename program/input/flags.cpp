#include "program/input/flags.hpp"

#include <algorithm>
#include <set>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include "program/input/files.hpp"

namespace proviso::program {
namespace {

/// Old code is accepted, but a call without a declaration gets a warning when it is linked.
constexpr std::string_view common_flags[] = {
    "-xc",           "-std=gnu17",     "-fgnuc-version=4.2.1",     "-ffreestanding",      "-fno-builtin",
    "-fwrapv",       "-fdeclspec",     "-fdollars-in-identifiers", "-fno-spell-checking", "-nostdsysteminc",
    "-nobuiltininc", "-Wno-everything"};

std::filesystem::path identity_of(const std::string& file) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored), ignored);
}

}  // namespace

Compilation compilation_of(const std::filesystem::path& folder, const std::string& file,
                           const std::vector<std::string>& command) {
  Compilation compilation{(folder / file).lexically_normal()};
  for (std::size_t i = 1; i < command.size(); ++i) {
    const std::string& word = command[i];
    const auto value_of = [&](std::string_view flag) -> std::optional<std::string> {
      if (word == flag && i + 1 < command.size()) return command[++i];
      return word.starts_with(flag) ? std::optional(word.substr(flag.size())) : std::nullopt;
    };
    for (const char* flag : {"-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "-D", "-U"}) {
      const auto value = value_of(flag);
      if (!value) continue;
      const bool is_path = flag[1] != 'D' && flag[1] != 'U';
      compilation.flags.insert(compilation.flags.end(), {flag, is_path ? (folder / *value).string() : *value});
    }
    for (const char* flag : {"--target=", "-target"}) compilation.target = value_of(flag).value_or(compilation.target);
    if (word == "-fshort-enums" || word == "-fshort-wchar" || word.starts_with("-fpack-struct=")) {
      compilation.flags.push_back(word == "-fshort-wchar" ? "-fwchar-type=short" : word);
    }
    if (word == "-fpack-struct") compilation.flags.emplace_back("-fpack-struct=1");
    if (word == "-funsigned-char") compilation.flags.emplace_back("-fno-signed-char");
    compilation.is_char_signed |= word == "-fsigned-char";
  }
  if (!command.empty() && compilation.target.empty()) {
    const std::string compiler = std::filesystem::path(command.front()).filename();
    for (const char* processor : {"avr", "msp430", "powerpc", "riscv32", "riscv64", "aarch64", "m68k"}) {
      if (compiler.starts_with(fmt::format("{}-", processor))) compilation.target = processor;
    }
  }
  return compilation;
}

bool add_bare_keywords(std::span<const lts::Diagnostic> errors, std::vector<Compilation>& compilations) {
  bool has_added = false;
  for (const lts::Diagnostic& error : errors) {
    std::vector<std::string> words;
    boost::split(words, error.source_line, !(boost::is_alnum() || boost::is_any_of("_")));
    for (const char* keyword : {"far", "near", "huge", "interrupt", "reentrant", "xdata", "idata", "pdata"}) {
      // As an attribute it is an error wherever a variable of that name is meant.
      const std::string flag = fmt::format("-D{}=__attribute__(())", keyword);
      if (std::ranges::count(words, keyword) == 0 || std::ranges::count(compilations.front().flags, flag) != 0)
        continue;
      for (Compilation& compilation : compilations) compilation.flags.push_back(flag);
      has_added = true;
    }
  }
  return has_added;
}

bool declare_early(std::span<const lts::Diagnostic> errors, std::vector<Compilation>& compilations,
                   std::vector<lts::Source>& headers) {
  constexpr std::string_view lead = "conflicting types for '";
  const std::size_t known = headers.size();
  for (const lts::Diagnostic& error : errors) {
    const auto compilation = std::ranges::find_if(
        compilations, [&](const Compilation& one) { return identity_of(one.file) == identity_of(error.file); });
    if (!error.message.starts_with(lead) || compilation == compilations.end()) continue;
    const std::string name = error.message.substr(lead.size(), error.message.size() - lead.size() - 1);
    const std::string header = fmt::format("proviso_early_{}.h", name);
    if (std::ranges::count(compilation->flags, header) != 0) continue;
    headers.push_back({header, fmt::format("void {}();\n", name)});
    compilation->flags.insert(compilation->flags.end(), {"-include", header});
  }
  return headers.size() > known;
}

std::vector<Compilation> plan(const BuildOptions& options, const std::vector<Compilation>& recorded) {
  std::vector<Compilation> compilations;
  std::set<std::filesystem::path> seen;
  for (const std::string& file : options.files) {
    const std::filesystem::path identity = identity_of(file);
    if (!seen.insert(identity).second) continue;
    const auto record = std::ranges::find(recorded, identity, [](const auto& one) { return identity_of(one.file); });
    compilations.push_back(record != recorded.end() ? *record : Compilation());
    compilations.back().file = file;
  }
  for (const Compilation& record : recorded) {
    if (options.files.empty() && record.file.ends_with(".c") && seen.insert(identity_of(record.file)).second) {
      compilations.push_back(record);
    }
  }
  for (const lts::Source& source : options.generated) compilations.push_back({source.name});
  if (compilations.empty()) throw lts::InputError("there are no C files to read");

  std::string target = options.target;
  for (const Compilation& compilation : compilations) target = target.empty() ? compilation.target : target;
  for (Compilation& compilation : compilations) {
    const std::string extension = std::filesystem::path(compilation.file).extension();
    if (extension == ".cpp" || extension == ".cc" || extension == ".cxx") {
      throw lts::InputError("C++ is not supported", compilation.file);
    }
    std::vector<std::string> flags(std::begin(common_flags), std::end(common_flags));
    flags.insert(flags.end(), {"-include", fmt::format("{}/proviso_keywords.h", supplied_folder)});
    for (const std::string& folder : options.include_folders) flags.insert(flags.end(), {"-I", folder});
    flags.insert(flags.end(), compilation.flags.begin(), compilation.flags.end());
    for (const std::string& define : options.defines) flags.insert(flags.end(), {"-D", define});
    for (const std::string& header : options.includes) flags.insert(flags.end(), {"-include", header});
    flags.insert(flags.end(), {"-idirafter", std::string(supplied_folder)});
    compilation.flags = std::move(flags);
    compilation.target = target.empty() ? "arm-none-eabi" : target;
  }
  // The library comes last, so that it gives way even to weak definitions, and sees none of the user's macros.
  Compilation library{fmt::format("{}/proviso_library.c", supplied_folder),
                      compilations.front().target,
                      {std::begin(common_flags), std::end(common_flags)}};
  library.flags.insert(library.flags.end(), {"-idirafter", std::string(supplied_folder)});
  compilations.push_back(std::move(library));
  return compilations;
}

}  // namespace proviso::program
