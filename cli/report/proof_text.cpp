#include "cli/report/proof_text.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/output.hpp"
#include "lts/formats/fsp_writer.hpp"

namespace proviso::cli {
namespace {

using lts::Lemma;

class ProofText {
 public:
  ProofText(const lts::Proof& proof, const lts::Network& network)
      : proof_(proof), network_(network), numbers_(proof.size()) {
    for (std::uint32_t index = 0; index < proof.size(); ++index) {
      if (proof[index].kind != Lemma::Kind::Assumption) continue;
      assumptions_.push_back(index);
      numbers_[index] = assumptions_.size();
    }
  }

  [[nodiscard]] std::string text() const {
    constexpr std::size_t shown_at_each_end = 4, largest_shown = 60;
    std::string text;
    for (std::size_t i = 0; i < assumptions_.size(); ++i) {
      if (i >= shown_at_each_end && i + shown_at_each_end < assumptions_.size()) {
        if (i == shown_at_each_end) text += fmt::format("... {} more\n", assumptions_.size() - 2 * shown_at_each_end);
        continue;
      }
      const Lemma& assumption = proof_[assumptions_[i]];
      text += fmt::format("A{} ({}, {}) keeps {} safe\n", i + 1, counted(assumption.lts->state_count(), "state"),
                          counted(assumption.lts->alphabet().size(), "action"), side(assumption.parts));
    }
    const std::span<const std::uint32_t> last = proof_.back().parts;
    text += last.size() == 1 ? fmt::format("{} cannot fail\n", side(last))
                             : fmt::format("{} keeps {}\n", side(last.subspan(1)), side(last.first(1)));
    if (assumptions_.empty()) return text;
    const Lemma& top = proof_[assumptions_.front()];
    if (lts::without_error_edges(*top.lts).edge_count() > largest_shown) return text;
    return text + "\n" + assumption_fsp(top, network_, "A1");
  }

 private:
  /// The components and assumptions that a lemma stands for, not looking through assumptions.
  [[nodiscard]] std::string leaves(std::uint32_t lemma) const {
    constexpr std::size_t most_named = 3;
    std::string text;
    std::size_t count = 0;
    for (std::vector<std::uint32_t> open{lemma}; !open.empty();) {
      const std::uint32_t index = open.back();
      const Lemma& next = proof_[index];
      open.pop_back();
      if (next.kind == Lemma::Kind::Cluster) {
        open.insert(open.end(), next.parts.rbegin(), next.parts.rend());
      } else if (++count <= most_named) {
        text += text.empty() ? "" : " || ";
        text += next.kind == Lemma::Kind::Component ? network_.components[next.component].name
                                                    : fmt::format("A{}", numbers_[index]);
      }
    }
    return count > most_named ? fmt::format("{} and {} more", text, grouped(count - most_named)) : text;
  }

  [[nodiscard]] std::string side(std::span<const std::uint32_t> parts) const {
    constexpr std::size_t most_shown = 6;
    std::string text;
    for (const std::uint32_t part : parts.first(std::min(parts.size(), most_shown))) {
      text += text.empty() ? "" : " || ";
      text += proof_[part].kind == Lemma::Kind::Cluster
                  ? fmt::format("[{}, reduced to {}]", leaves(part), counted(proof_[part].lts->state_count(), "state"))
                  : leaves(part);
    }
    return parts.size() > most_shown ? fmt::format("{} and {} more", text, grouped(parts.size() - most_shown)) : text;
  }

  const lts::Proof& proof_;
  const lts::Network& network_;
  std::vector<std::uint32_t> assumptions_;
  std::vector<std::size_t> numbers_;
};

}  // namespace

std::string describe_proof(const lts::Proof& proof, const lts::Network& network) {
  return ProofText(proof, network).text();
}

std::string assumption_fsp(const Lemma& assumption, const lts::Network& network, const std::string& name) {
  return lts::to_fsp(lts::without_error_edges(*assumption.lts), *network.actions, name);
}

}  // namespace proviso::cli
