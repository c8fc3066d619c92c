#pragma once
#include <cstdint>
#include <string_view>
#include <vector>

#include "lts/base/diagnostic.hpp"

namespace proviso::lts::fsp {

enum class TokenKind { Lower, Upper, Keyword, Number, String, Symbol, Invalid, End };

struct Token {
  TokenKind kind;
  /// As written, quotes included.
  std::string_view text;
  std::uint32_t offset;
};

/// The last token is End. Each Invalid token has an entry in `errors`.
[[nodiscard]] std::vector<Token> tokenise(const Source& source, std::vector<Diagnostic>& errors);

/// Whether `word` can stand in a label without quotes.
[[nodiscard]] bool is_plain_word(std::string_view word);

}  // namespace proviso::lts::fsp
