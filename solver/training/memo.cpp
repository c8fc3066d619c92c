#include "solver/training/memo.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solver/policy/word_reader.hpp"

namespace proviso::solver {
namespace {
constexpr unsigned memo_version = 1;
}  // namespace

std::string memo_text(const Memo& memo) {
  std::string text = fmt::format("proviso-memo {}\n", memo_version);
  for (const auto& [key, measured] : memo) {
    text += fmt::format("{} {} {} {}", key, static_cast<int>(measured.outcome), measured.seconds, measured.work);
    if (measured.outcome == Outcome::Rewritten) {
      const auto& [census, probes] = measured.next;
      text += fmt::format(" {} {} {} {}", census.shape, fmt::join(census.counts, " "), probes.size(),
                          fmt::join(probes, " "));
    }
    text += '\n';
  }
  return text;
}

Memo parse_memo(const lts::Source& source) {
  WordReader reader(source);
  reader.expect_header("memo", memo_version);
  Memo memo;
  while (!reader.at_end()) {
    Measurement& measured = memo[reader.number<std::uint64_t>()];
    measured.outcome = static_cast<Outcome>(reader.index(static_cast<std::size_t>(Outcome::Missing)));
    measured.seconds = reader.number<double>();
    if (measured.seconds < 0) reader.fail("a time cannot be negative");
    measured.work = reader.number<std::uint64_t>();
    if (measured.outcome != Outcome::Rewritten) continue;
    auto& [census, probes] = measured.next;
    census.shape = reader.number<std::uint64_t>();
    for (std::uint64_t& count : census.counts) count = reader.number<std::uint64_t>();
    probes.resize(reader.index(paper_probe_count + 1));
    for (std::uint64_t& probe : probes) probe = reader.number<std::uint64_t>();
  }
  return memo;
}

}  // namespace proviso::solver
