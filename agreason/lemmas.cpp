#include "agreason/lemmas.hpp"

#include <stdexcept>

namespace proviso::agreason {

LemmaId Lemmas::add(Lemma lemma) {
  all_.push_back(std::move(lemma));
  return all_.size() - 1;
}

std::vector<SharedLts> Lemmas::ltss(std::span<const LemmaId> ids) const {
  std::vector<SharedLts> result;
  result.reserve(ids.size());
  for (const LemmaId id : ids) result.push_back(all_[id].lts);
  return result;
}

lts::Proof Lemmas::proof_of(LemmaId root) const {
  lts::Proof proof;
  // Each open lemma, with the new numbers of those of its parts that are done.
  std::vector<std::pair<LemmaId, std::vector<std::uint32_t>>> open{{root, {}}};
  while (!open.empty()) {
    const Lemma& lemma = all_[open.back().first];
    std::vector<std::uint32_t>& done = open.back().second;
    if (done.size() < lemma.parts.size()) {
      open.push_back({lemma.parts[done.size()], {}});
      continue;
    }
    proof.push_back({lemma.kind, lemma.lts, lemma.component, std::move(done), lemma.invariants});
    open.pop_back();
    if (!open.empty()) open.back().second.push_back(proof.size() - 1);
  }
  return proof;
}

Word Lemmas::unfold(std::span<const LemmaId> lemmas, const Word& word, LemmaId first_cluster, Budget& budget) const {
  struct Task {
    LemmaId lemma;
    Word word;
    Aim aim;
  };
  std::vector<Task> tasks;
  // The goal goes on last, and so it is the first strand.
  const auto share_out = [&](std::span<const LemmaId> parts, const Word& joint, Aim aim) {
    for (std::size_t i = parts.size(); i-- > 0;) {
      tasks.push_back({parts[i], lts::project(joint, lts(parts[i]).alphabet()), i == 0 ? aim : Aim::Finish});
    }
  };
  share_out(lemmas, word, Aim::Fail);
  std::vector<Strand> strands;
  while (!tasks.empty()) {
    Task task = std::move(tasks.back());
    tasks.pop_back();
    const Lemma& lemma = all_[task.lemma];
    if (task.lemma < first_cluster) {
      strands.push_back({std::move(task.word), lemma.lts->alphabet()});
      continue;
    }
    const auto run = follow(pointers(ltss(lemma.parts)), lemma.lts->alphabet(), task.word, task.aim, budget);
    if (!run) throw std::logic_error("a cluster has a trace that its parts lack");
    share_out(lemma.parts, visible_word(*run), task.aim);
  }
  return woven_word(strands);
}

}  // namespace proviso::agreason
