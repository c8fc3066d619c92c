#include "program/clang/guard.hpp"

#include <utility>

#include <fmt/format.h>

namespace proviso::program {
namespace {

class InputGuard : public clang::PPCallbacks {
 public:
  InputGuard(const clang::Preprocessor& preprocessor, GuardHooks hooks)
      : preprocessor_(preprocessor), hooks_(std::move(hooks)) {}

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition&, clang::SourceRange,
                    const clang::MacroArgs*) override {
    preprocess(name.getLocation());
  }
  void FileChanged(clang::SourceLocation location, FileChangeReason, clang::SrcMgr::CharacteristicKind,
                   clang::FileID) override {
    preprocess(location);
  }

  void watch(const clang::Token& token) {
    // Only those for the parser are counted, and not those of directives and of the arguments of macros.
    if (tokens_ == preprocessor_.getTokenCount()) return preprocess(token.getLocation());
    tokens_ = preprocessor_.getTokenCount();
    if (!is_cut_short_) parse(token);
    if (is_cut_short_) const_cast<clang::Token&>(token).setKind(clang::tok::eof);
  }

 private:
  static constexpr std::size_t most_tokens = 10'000'000, steps_between_polls = 1024, mebibyte = 1 << 20;
  static constexpr const char* too_deep = "this nests too deeply";

  static std::uintptr_t stack_address() { return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); }
  [[nodiscard]] bool has_used(std::size_t stack) const { return stack_base_ > stack_address() + stack; }

  void preprocess(clang::SourceLocation location) {
    constexpr std::size_t most_steps = 5 * most_tokens;
    const char* reason = ++steps_ % steps_between_polls == 0 && !is_cut_short_ ? hooks_.limits.stop_reason() : nullptr;
    if (reason != nullptr) throw lts::Stopped(reason);
    if (has_used(4 * mebibyte)) throw lts::InputError({hooks_.diagnostic(location, too_deep)});
    if (steps_ <= most_steps) return;
    throw lts::InputError({hooks_.diagnostic(
        location, fmt::format("macros and includes take more steps to expand than the limit of {}", most_steps))});
  }

  void parse(const clang::Token& token) {
    if (is_long_chain(token) || has_used(3 * mebibyte)) {
      cut_short(hooks_.diagnostic(token.getLocation(), too_deep));
    } else if (tokens_ > most_tokens) {
      cut_short(hooks_.diagnostic(token.getLocation(),
                                  fmt::format("the file has more tokens than the limit of {}", most_tokens)));
    } else if (tokens_ % steps_between_polls == 0 && hooks_.limits.stop_reason() != nullptr) {
      cut_short(std::nullopt);
    }
  }

  /// A chain of operators is parsed in a loop, but makes a tree that is checked by recursion. So do commas, unless they
  /// are those of an initialiser or an enum.
  bool is_long_chain(const clang::Token& token) {
    namespace tok = clang::tok;
    constexpr std::size_t longest = 10'000;
    run_ = token.isOneOf(tok::semi, tok::l_brace, tok::comma, tok::string_literal, tok::kw_case) ? 0 : run_ + 1;
    if (token.is(tok::l_brace) && (lists_ != 0 || opens_list_)) ++lists_;
    if (token.is(tok::r_brace) && lists_ != 0) --lists_;
    opens_list_ = token.isOneOf(tok::equal, tok::kw_enum) || (opens_list_ && token.is(tok::identifier));
    if (token.is(tok::comma) && lists_ == 0) ++commas_;
    if (token.is(tok::semi)) commas_ = 0;
    return run_ > longest || commas_ > longest;
  }

  void cut_short(std::optional<lts::Diagnostic> error) {
    is_cut_short_ = true;
    hooks_.cut_short(std::move(error));
  }

  const clang::Preprocessor& preprocessor_;
  GuardHooks hooks_;
  std::uintptr_t stack_base_ = stack_address();
  std::size_t tokens_ = 0, steps_ = 0, run_ = 0, commas_ = 0, lists_ = 0;
  bool opens_list_ = false, is_cut_short_ = false;
};

}  // namespace

void guard_input(clang::Preprocessor& preprocessor, GuardHooks hooks) {
  auto guard = std::make_unique<InputGuard>(preprocessor, std::move(hooks));
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher([watcher = guard.get()](const clang::Token& token) { watcher->watch(token); });
  preprocessor.addPPCallbacks(std::move(guard));
}

}  // namespace proviso::program
