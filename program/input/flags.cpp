#include "program/input/flags.hpp"

#include <algorithm>
#include <map>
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

constexpr std::string_view c23_flag = "-std=gnu23";

std::filesystem::path identity_of(const std::string& file) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored), ignored);
}

}  // namespace

Compilation compilation_of(const std::filesystem::path& folder, const std::string& file,
                           const std::vector<std::string>& command) {
  Compilation compilation{(folder / file).lexically_normal()};
  const std::string compiler = command.empty() ? "" : std::filesystem::path(command.front()).filename().string();
  // GCC makes enums as small as it can on bare ARM, and Clang does not.
  bool has_short_enums = compiler.starts_with("arm-none-eabi-gcc");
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
    if (word == "-fshort-enums" || word == "-fno-short-enums") has_short_enums = word == "-fshort-enums";
    if (word == "-fsigned-char" || word == "-fno-unsigned-char") compilation.is_char_signed = true;
    if (word == "-funsigned-char" || word == "-fno-signed-char") compilation.is_char_signed = false;
    if (word == "-fshort-wchar") {
      compilation.flags.insert(compilation.flags.end(), {"-fwchar-type=short", "-fno-signed-wchar"});
    }
    if (word.starts_with("-std=") && (word.ends_with("23") || word.ends_with("2x")))
      compilation.flags.emplace_back(c23_flag);
    if (word.starts_with("-fpack-struct")) compilation.flags.push_back(word == "-fpack-struct" ? word + "=1" : word);
    if (word.starts_with('@')) compilation.lost_flags = word.substr(1);
  }
  if (has_short_enums) compilation.flags.emplace_back("-fshort-enums");
  for (const char* processor : {"avr", "msp430", "powerpc", "riscv32", "riscv64", "aarch64", "m68k"}) {
    if (compilation.target.empty() && compiler.starts_with(fmt::format("{}-", processor)))
      compilation.target = processor;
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
      if (!std::ranges::contains(words, keyword) || std::ranges::contains(compilations.front().flags, flag)) continue;
      for (Compilation& compilation : compilations) compilation.flags.push_back(flag);
      has_added = true;
    }
  }
  return has_added;
}

bool read_as_c23(std::span<const lts::Diagnostic> errors, std::vector<Compilation>& compilations) {
  bool has_changed = false;
  for (Compilation& compilation : compilations) {
    if (errors.empty() || std::ranges::contains(compilation.flags, c23_flag)) continue;
    compilation.flags.emplace_back(c23_flag);
    has_changed = true;
  }
  return has_changed;
}

bool declare_early(std::span<const lts::Diagnostic> errors, std::vector<Compilation>& compilations,
                   std::vector<lts::Source>& headers) {
  constexpr std::string_view lead = "conflicting types for '";
  const std::size_t known = headers.size();
  for (const lts::Diagnostic& error : errors) {
    if (!error.message.starts_with(lead)) continue;
    const auto compilation = std::ranges::find(compilations, identity_of(error.file),
                                               [](const Compilation& one) { return identity_of(one.file); });
    if (compilation == compilations.end()) continue;
    const std::string name = error.message.substr(lead.size(), error.message.size() - lead.size() - 1);
    const std::string header = fmt::format("proviso_early_{}.h", name);
    if (std::ranges::contains(compilation->flags, header)) continue;
    headers.push_back({header, fmt::format("void {}();\n", name)});
    compilation->flags.insert(compilation->flags.end(), {"-include", header});
  }
  return headers.size() > known;
}

std::vector<Compilation> plan(const BuildOptions& options, const std::vector<Compilation>& recorded) {
  std::vector<Compilation> compilations;
  std::set<std::filesystem::path> seen;
  std::map<std::filesystem::path, const Compilation*> records;
  for (const Compilation& record : recorded) records.emplace(identity_of(record.file), &record);
  for (const std::string& file : options.files) {
    const std::filesystem::path identity = identity_of(file);
    if (!seen.insert(identity).second) continue;
    const auto record = records.find(identity);
    compilations.push_back(record != records.end() ? *record->second : Compilation());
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
    if (!compilation.lost_flags.empty()) {
      throw lts::InputError(
          fmt::format("its command takes flags from '{}', which does not exist", compilation.lost_flags),
          compilation.file);
    }
    std::vector<std::string> flags(std::begin(common_flags), std::end(common_flags));
    flags.insert(flags.end(), {"-include", fmt::format("{}/proviso_keywords.h", supplied_folder)});
    for (const std::string& folder : options.include_folders) flags.insert(flags.end(), {"-I", folder});
    flags.append_range(compilation.flags);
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
