#pragma once
#include "osek/oil/lexer.hpp"

namespace proviso::osek::oil {

/// What the reader has to tell besides errors.
struct Remarks {
  std::vector<lts::Diagnostic> warnings;
  /// Each is a sentence.
  std::vector<std::string> assumptions;
};

struct Preprocessed {
  /// The tokens point into these.
  std::vector<std::shared_ptr<const lts::Source>> files;
  /// The last is End.
  std::vector<Token> tokens;
};

/// C's preprocessor. An include is sought beside the file that names it, then in `folders`. `defines` are as for -D.
/// Throws lts::InputError, which lists all missing includes at once.
[[nodiscard]] Preprocessed preprocess(const std::shared_ptr<const lts::Source>& file,
                                      const std::vector<std::string>& folders, const std::vector<std::string>& defines,
                                      Remarks& remarks);

}  // namespace proviso::osek::oil
