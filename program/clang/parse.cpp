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
#include <llvm/Support/JSON.h>
#include <llvm/Support/VirtualFileSystem.h>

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
  tree::Tree tree;
  Missing missing;
  std::vector<lts::Diagnostic> errors;
  /// Errors from here on are only the echo of that.
  bool is_cut_short = false;

  [[nodiscard]] lts::Diagnostic diagnostic(const clang::SourceManager& sources, clang::SourceLocation location,
                                           std::string message) const {
    const auto [id, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
    const auto entry = sources.getFileEntryRefForID(id);
    if (!entry) return {std::move(message)};
    return lts::Diagnostic::at(*files[entry->getUniqueID().getFile()].source, offset, std::move(message));
  }
};

class ErrorCollector : public clang::DiagnosticConsumer {
 public:
  explicit ErrorCollector(Harvest& harvest) : harvest_(harvest) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
    if (level < clang::DiagnosticsEngine::Error || harvest_.is_cut_short) return;
    DiagnosticConsumer::HandleDiagnostic(level, info);
    llvm::SmallString<100> message;
    info.FormatDiagnostic(message);
    lts::Diagnostic error{std::string(message)};
    if (info.hasSourceManager() && info.getLocation().isValid()) {
      error = harvest_.diagnostic(info.getSourceManager(), info.getLocation(), error.message);
    }
    const std::string name = message.str().split('\'').second.split('\'').first.str();
    if (info.getID() == clang::diag::err_undeclared_var_use) {
      harvest_.missing.add(Missing::Kind::Value, name, std::move(error));
    } else if (info.getID() == clang::diag::err_unknown_typename) {
      harvest_.missing.add(Missing::Kind::Type, name, std::move(error));
    } else {
      harvest_.errors.push_back(std::move(error));
    }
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

 private:
  Harvest& harvest_;
  clang::Preprocessor& preprocessor_;
};

/// Clang recurses on the form of its input, and macros can make that input endless. Past a limit the file ends.
class TokenGuard {
 public:
  TokenGuard(Harvest& harvest, const clang::SourceManager& sources) : harvest_(harvest), sources_(sources) {}

  void operator()(const clang::Token& token) {
    constexpr std::size_t most_tokens = 10'000'000, longest_run = 10'000, most_stack = 3 << 20;
    run_ = token.isOneOf(clang::tok::semi, clang::tok::l_brace, clang::tok::comma, clang::tok::string_literal)
               ? 0
               : run_ + 1;
    const bool is_too_deep = run_ > longest_run || stack_base_ > stack_address() + most_stack;
    if (!harvest_.is_cut_short && (is_too_deep || ++tokens_ > most_tokens)) {
      harvest_.errors.push_back(
          harvest_.diagnostic(sources_, token.getLocation(),
                              is_too_deep ? "this nests too deeply"
                                          : fmt::format("the file has more tokens than the limit of {}", most_tokens)));
      harvest_.is_cut_short = true;
    }
    if (harvest_.is_cut_short) const_cast<clang::Token&>(token).setKind(clang::tok::eof);
  }

 private:
  static std::uintptr_t stack_address() { return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); }

  Harvest& harvest_;
  const clang::SourceManager& sources_;
  std::uintptr_t stack_base_ = stack_address();
  std::size_t tokens_ = 0, run_ = 0;
};

class TreeAction : public clang::ASTFrontendAction {
 public:
  explicit TreeAction(Harvest& harvest) : harvest_(harvest) {}

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    preprocessor.setTokenWatcher(TokenGuard(harvest_, compiler.getSourceManager()));
    preprocessor.SetSuppressIncludeNotFoundError(true);
    preprocessor.addPPCallbacks(std::make_unique<IncludeWatcher>(harvest_, preprocessor));
    return std::make_unique<clang::ASTConsumer>();
  }

  void EndSourceFileAction() override {
    // After an error Clang drops statements, so the tree would be another program's.
    if (!harvest_.errors.empty() || !harvest_.missing.empty()) return;
    harvest_.tree.files = harvest_.files.sources();
    const auto lookup = [&](clang::FileEntryRef entry) {
      const std::uint32_t id = entry.getUniqueID().getFile();
      return KnownFile{id, harvest_.files[id].is_supplied};
    };
    Unit(getCompilerInstance().getASTContext(), harvest_.tree, lookup, harvest_.errors).translate();
  }

  Harvest& harvest_;
};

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
    compilations.push_back(compilation_of(folder, command.Filename, command.CommandLine));
  }
  return compilations;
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
  if ((triple.isARM() || triple.isThumb() || triple.isAArch64() || triple.isPPC() || triple.isRISCV()) &&
      !triple.isOSDarwin() && !triple.isOSWindows() && !compilation.is_char_signed) {
    arguments.push_back("-fno-signed-char");
  }
  for (const std::string& flag : compilation.flags) arguments.push_back(flag.c_str());
  const std::string file = (compilation.file.starts_with('-') ? "./" : "") + compilation.file;  // Not an option.
  arguments.push_back(file.c_str());

  ErrorCollector collector(harvest);
  clang::CompilerInstance compiler;
  compiler.createDiagnostics(&collector, false);
  if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, compiler.getDiagnostics()))
    return;
  compiler.createDiagnostics(&collector, false);
  compiler.createFileManager(llvm::makeIntrusiveRefCnt<FileView>(harvest.files));
  compiler.setVerboseOutputStream(llvm::nulls());
  TreeAction action(harvest);
  compiler.ExecuteAction(action);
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
  Harvest harvest{.files = Files(options, loosely_spelt), .missing = types};
  for (Compilation& compilation : compilations) {
    if (!types.empty() && &compilation != &compilations.back()) {
      compilation.flags.insert(compilation.flags.end(), {"-include", "proviso_guesses.h"});
    }
    harvest.files.open(compilation.file);
    compile(compilation, harvest);
  }
  harvest.files.throw_if_unreadable();
  const std::size_t count = harvest.errors.size() + harvest.missing.size();
  std::vector<lts::Diagnostic> errors = harvest.missing.diagnostics(std::move(harvest.errors));
  return {std::move(harvest.tree), std::move(harvest.missing), std::move(errors), count};
}

}  // namespace

tree::Tree parse(BuildOptions options) {
  llvm::remove_bad_alloc_error_handler();
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); });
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
