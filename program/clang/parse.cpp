#include "program/clang/parse.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Tooling/JSONCompilationDatabase.h>
#include <fmt/format.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "program/clang/guard.hpp"
#include "program/clang/unit.hpp"
#include "program/input/files.hpp"
#include "program/input/flags.hpp"
#include "program/input/missing.hpp"

namespace proviso::program {
namespace {

/// Shows Clang the files as `Files` finds and reads them.
class FileView : public llvm::vfs::ProxyFileSystem {
 public:
  explicit FileView(Files& files) : ProxyFileSystem(llvm::vfs::getRealFileSystem()), files_(files) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    const auto found = files_.find(path.str());
    if (!found && !files_.is_folder(path.str())) return std::make_error_code(std::errc::no_such_file_or_directory);
    const std::uint64_t id = found ? *found : folders_.try_emplace(path.str(), folders_.size()).first->second;
    using Type = llvm::sys::fs::file_type;
    return llvm::vfs::Status(path, {found ? 1U : 2U, id}, {}, 0, 0, found ? files_[*found].compiled().size() : 0,
                             found ? Type::regular_file : Type::directory_file, llvm::sys::fs::all_read);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const auto found = files_.find(path.str());
    if (!found) return std::make_error_code(std::errc::no_such_file_or_directory);
    return std::make_unique<Open>(*status(path), files_[*found].compiled());
  }

 private:
  class Open : public llvm::vfs::File {
   public:
    Open(llvm::vfs::Status status, std::string_view text) : status_(std::move(status)), text_(text) {}
    llvm::ErrorOr<llvm::vfs::Status> status() override { return status_; }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine&, int64_t, bool, bool) override {
      return llvm::MemoryBuffer::getMemBuffer(text_, status_.getName());
    }
    std::error_code close() override { return {}; }

   private:
    llvm::vfs::Status status_;
    std::string_view text_;
  };

  Files& files_;
  std::map<std::string, std::uint64_t> folders_;
};

/// What all files of one attempt add to.
struct Harvest {
  Files files;
  const lts::Limits& limits;
  tree::Tree tree;
  Missing missing;
  std::vector<lts::Diagnostic> errors;
  std::size_t unlisted_errors = 0;
  /// Errors from here on are only the echo of that.
  bool is_cut_short = false;
  /// Is thrown again once Clang has cleaned up.
  std::exception_ptr failure;

  [[nodiscard]] lts::Diagnostic diagnostic(const clang::SourceManager& sources, clang::SourceLocation location,
                                           std::string message) const {
    const auto [id, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
    const auto entry = sources.getFileEntryRefForID(id);
    if (!entry) return {std::move(message)};
    const std::size_t column = sources.getColumnNumber(id, offset) - 1;
    return tree::diagnostic_in(*files[entry->getUniqueID().getFile()].source, sources.getLineNumber(id, offset),
                               offset - column, column, std::move(message));
  }
};

class ErrorCollector : public clang::DiagnosticConsumer {
 public:
  explicit ErrorCollector(Harvest& harvest) : harvest_(harvest) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
    constexpr std::size_t most_listed = 1000;
    if (level < clang::DiagnosticsEngine::Error || harvest_.is_cut_short) return;
    DiagnosticConsumer::HandleDiagnostic(level, info);
    const bool is_value = info.getID() == clang::diag::err_undeclared_var_use;
    const bool is_missing = is_value || info.getID() == clang::diag::err_unknown_typename;
    if (!is_missing && harvest_.errors.size() >= most_listed) {
      ++harvest_.unlisted_errors;
      return;
    }
    llvm::SmallString<100> message;
    info.FormatDiagnostic(message);
    lts::Diagnostic error{std::string(message)};
    if (info.hasSourceManager() && info.getLocation().isValid()) {
      error = harvest_.diagnostic(info.getSourceManager(), info.getLocation(), error.message);
    }
    if (!is_missing) return harvest_.errors.push_back(std::move(error));
    const std::string name = message.str().split('\'').second.split('\'').first.str();
    harvest_.missing.add(is_value ? Missing::Kind::Value : Missing::Kind::Type, name, std::move(error));
  }

 private:
  Harvest& harvest_;
};

class IncludeWatcher : public clang::PPCallbacks {
 public:
  IncludeWatcher(Harvest& harvest, clang::Preprocessor& preprocessor)
      : harvest_(harvest), preprocessor_(preprocessor) {}

  void InclusionDirective(clang::SourceLocation, const clang::Token&, llvm::StringRef name, bool,
                          clang::CharSourceRange range, clang::OptionalFileEntryRef file, llvm::StringRef,
                          llvm::StringRef, const clang::Module*, bool, clang::SrcMgr::CharacteristicKind) override {
    if (file || preprocessor_.isMacroDefined(Missing::waiver_of(name.str()))) return;
    harvest_.missing.add(Missing::Kind::Header, name.str(),
                         harvest_.diagnostic(preprocessor_.getSourceManager(), range.getBegin(),
                                             fmt::format("cannot find the header '{}'", name.str())));
  }

  /// `Files` shows each file as cleaned text, so the bytes would be others.
  void EmbedDirective(clang::SourceLocation location, llvm::StringRef, bool, clang::OptionalFileEntryRef,
                      const clang::LexEmbedParametersResult&) override {
    harvest_.errors.push_back(
        harvest_.diagnostic(preprocessor_.getSourceManager(), location, "#embed is not supported"));
  }

 private:
  Harvest& harvest_;
  clang::Preprocessor& preprocessor_;
};

class TreeAction : public clang::ASTFrontendAction {
 public:
  explicit TreeAction(Harvest& harvest) : harvest_(harvest) {}

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    const auto diagnostic = [this, &compiler](clang::SourceLocation location, std::string message) {
      return harvest_.diagnostic(compiler.getSourceManager(), location, std::move(message));
    };
    const auto cut_short = [this](std::optional<lts::Diagnostic> error) {
      if (error && !harvest_.is_cut_short) harvest_.errors.push_back(*std::move(error));
      harvest_.is_cut_short = true;
    };
    guard_input(preprocessor, {harvest_.limits, diagnostic, cut_short});
    preprocessor.SetSuppressIncludeNotFoundError(true);
    preprocessor.addPPCallbacks(std::make_unique<IncludeWatcher>(harvest_, preprocessor));
    return std::make_unique<clang::ASTConsumer>();
  }

  void EndSourceFileAction() override {
    // After an error Clang drops statements, so the tree would be another program's.
    if (harvest_.is_cut_short || !harvest_.errors.empty() || !harvest_.missing.empty()) return;
    harvest_.tree.files = harvest_.files.sources();
    const auto lookup = [&](clang::FileEntryRef entry) {
      const std::uint32_t id = entry.getUniqueID().getFile();
      return KnownFile{id, harvest_.files[id].is_supplied};
    };
    try {
      Unit(getCompilerInstance().getASTContext(), harvest_.tree, lookup, harvest_.errors, harvest_.limits).translate();
    } catch (...) {
      harvest_.failure = std::current_exception();
    }
  }

  Harvest& harvest_;
};

/// With the words of each `@file` in its place.
std::vector<std::string> expanded(const std::vector<std::string>& command, const std::filesystem::path& folder,
                                  const std::string& database) {
  llvm::SmallVector<const char*> words;
  for (const std::string& word : command) words.push_back(word.c_str());
  llvm::BumpPtrAllocator memory;
  const std::string absolute = std::filesystem::absolute(folder / ".");
  llvm::cl::ExpansionContext expansion(memory, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = expansion.setCurrentDir(absolute).expandResponseFiles(words)) {
    throw lts::InputError(llvm::toString(std::move(error)), database);
  }
  return {words.begin(), words.end()};
}

std::vector<Compilation> recorded_compilations(std::string path) {
  if (path.empty()) return {};
  if (std::filesystem::is_directory(path)) path += "/compile_commands.json";
  std::string error;
  const auto text = lts::read_source(path);
  if (auto parsed = llvm::json::parse(text->text); !parsed) {
    throw lts::InputError("this is not JSON: " + llvm::toString(parsed.takeError()), path);
  }
  const auto database = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      text->text, error, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!database) throw lts::InputError("this is not a compilation database: " + error, path);
  std::vector<Compilation> compilations;
  for (const clang::tooling::CompileCommand& command : database->getAllCompileCommands()) {
    const auto folder = std::filesystem::path(path).parent_path() / command.Directory;
    compilations.push_back(compilation_of(folder, command.Filename, expanded(command.CommandLine, folder, path)));
  }
  return compilations;
}

/// Clang's driver decides this, and its front end has to be told.
bool is_char_signed(const llvm::Triple& triple) {
  const bool is_unsigned = triple.isARM() || triple.isThumb() || triple.isAArch64() || triple.isPPC() ||
                           triple.isRISCV() || triple.isSystemZ() || triple.getArch() == llvm::Triple::hexagon ||
                           triple.getArch() == llvm::Triple::xcore;
  return !is_unsigned || triple.isOSDarwin() || triple.isOSWindows();
}

void compile(const Compilation& compilation, Harvest& harvest) {
  const llvm::Triple triple(llvm::Triple::normalize(compilation.target));
  if (triple.getArch() == llvm::Triple::UnknownArch) {
    throw lts::InputError(
        fmt::format("there is no target '{}'; try arm-none-eabi, avr, msp430, powerpc-eabi, riscv32 "
                    "or x86_64-linux-gnu",
                    compilation.target));
  }
  std::vector<const char*> arguments{"-triple", triple.str().c_str()};
  if (!compilation.is_char_signed.value_or(is_char_signed(triple))) arguments.push_back("-fno-signed-char");
  for (const std::string& flag : compilation.flags) arguments.push_back(flag.c_str());
  const std::string file = (compilation.file.starts_with('-') ? "./" : "") + compilation.file;  // Not an option.
  arguments.push_back(file.c_str());

  ErrorCollector collector(harvest);
  auto instance = std::make_unique<clang::CompilerInstance>();
  clang::CompilerInstance& compiler = *instance;
  compiler.setVirtualFileSystem(llvm::makeIntrusiveRefCnt<FileView>(harvest.files));
  compiler.createDiagnostics(&collector, false);
  if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, compiler.getDiagnostics()))
    return;
  compiler.createDiagnostics(&collector, false);
  compiler.createFileManager();
  compiler.setVerboseOutputStream(llvm::nulls());
  auto action = std::make_unique<TreeAction>(harvest);
  try {
    compiler.ExecuteAction(*action);
  } catch (...) {
    // Clang is built without exceptions, so one that has passed through it leaves nothing fit to be destroyed.
    llvm::BuryPointer(std::move(instance));
    llvm::BuryPointer(std::move(action));
    throw;
  }
  if (harvest.failure) std::rethrow_exception(harvest.failure);
}

struct Attempt {
  tree::Tree tree;
  Missing missing;
  std::vector<lts::Diagnostic> errors;
  /// Those that are not shown included.
  std::size_t error_count;
};

/// The types that are known to be missing are guessed, since each hides the code around its uses from Clang.
Attempt attempt(BuildOptions options, std::vector<Compilation> compilations, const std::set<std::string>& loosely_spelt,
                const Missing& types = {}) {
  options.headers.push_back({"proviso_guesses.h", types.starter_header()});
  Harvest harvest{.files = Files(options, loosely_spelt), .limits = options.limits, .missing = types};
  const auto throw_if_stopped = [&] {
    if (const char* reason = options.limits.stop_reason()) throw lts::Stopped(reason);
  };
  for (Compilation& compilation : compilations) {
    throw_if_stopped();
    if (!types.empty() && &compilation != &compilations.back()) {
      compilation.flags.insert(compilation.flags.end(), {"-include", "proviso_guesses.h"});
    }
    harvest.files.open(compilation.file);
    compile(compilation, harvest);
    if (harvest.is_cut_short) break;
  }
  throw_if_stopped();
  harvest.files.throw_if_unreadable();
  const std::size_t count = harvest.errors.size() + harvest.unlisted_errors + harvest.missing.size();
  std::vector<lts::Diagnostic> errors = harvest.missing.diagnostics(std::move(harvest.errors));
  return {std::move(harvest.tree), std::move(harvest.missing), std::move(errors), count};
}

}  // namespace

tree::Tree parse(BuildOptions options) {
  llvm::remove_bad_alloc_error_handler();
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); });
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler(
      [](void*, const char* reason, bool) { throw lts::InputError(fmt::format("Clang cannot go on: {}", reason)); });
  std::vector<Compilation> compilations = plan(options, recorded_compilations(options.compile_commands));
  // Another spelling of a header's name counts only if the name is not found as it is written.
  std::set<std::string> loosely_spelt;
  Attempt best = attempt(options, compilations, loosely_spelt);
  while (!std::ranges::includes(loosely_spelt, best.missing.headers())) {
    loosely_spelt.merge(best.missing.headers());
    best = attempt(options, compilations, loosely_spelt);
  }
  // A remedy for a dialect is kept only if it leaves fewer errors.
  const auto try_remedy = [&](const std::function<bool(std::vector<Compilation>&)>& remedy) {
    for (std::vector<Compilation> changed = compilations; remedy(changed); compilations = changed) {
      Attempt other = attempt(options, changed, loosely_spelt);
      if (other.error_count >= best.error_count) return;
      best = std::move(other);
    }
  };
  try_remedy([&](auto& changed) { return add_bare_keywords(best.errors, changed); });
  try_remedy([&](auto& changed) { return read_as_c23(best.errors, changed); });
  try_remedy([&](auto& changed) { return declare_early(best.errors, changed, options.headers); });
  for (Missing types; best.missing.types().size() > types.size();) {
    types = best.missing.types();
    best = attempt(options, compilations, loosely_spelt, types);
  }
  if (!best.missing.empty()) throw MissingDeclarations(std::move(best.errors), best.missing.starter_header());
  if (!best.errors.empty()) throw lts::InputError(std::move(best.errors));
  return std::move(best.tree);
}

}  // namespace proviso::program
