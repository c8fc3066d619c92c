#include <algorithm>
#include <sstream>

#include <gtest/gtest.h>

#include "agreason/recheck.hpp"
#include "agreason/verify.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive.hpp"

namespace proviso::agreason {
namespace {

lts::Network family(const std::string& name, int size, int bug = 0) {
  return testing::load_network(testing::source_path("models/" + name + ".lts"), "",
                               {{"N", std::to_string(size)}, {"BUG", std::to_string(bug)}});
}

lts::Result prove(const lts::Network& network, Guidance guidance = {}, Techniques techniques = {}) {
  return verify({network},
                {.engine = EngineChoice::Compositional,
                 .only = {lts::CheckKind::Safety},
                 .techniques = techniques,
                 .guidance = std::move(guidance)},
                {});
}

std::string proof_text(const lts::Network& network) {
  std::ostringstream out;
  write_proofs(out, network, prove(network).checks);
  return out.str();
}

StoredProofs stored_from(const std::string& text, const lts::Network& network) {
  Budget budget;
  return read_proofs(*testing::source_of(text), network, budget);
}

std::string flaw_of(const StoredProofs& stored, const lts::Network& network) {
  Budget budget;
  return recheck(stored, network, budget).value_or("none");
}

/// Every premise as a plain safety question: a lemma that is made a property watches its parts.
bool premises_hold_naively(const lts::Proof& proof, const lts::Network& network) {
  return std::ranges::all_of(proof, [&](const Lemma& lemma) {
    lts::Network parts{.actions = network.actions};
    for (const std::uint32_t part : lemma.parts) parts.components.push_back({"", proof[part].lts});
    if (lemma.lts && !lemma.parts.empty()) {
      const Lts complete = complete_with_error(*lemma.lts);
      Lts::Rows watcher;  // Blocks where the lemma is in ERROR, and fails where the lemma refuses.
      for (lts::StateId state = 0; state < complete.state_count(); ++state) {
        for (const lts::Edge& edge : complete.edges(state)) {
          if (edge.target != lts::error_state || lemma.lts->edges(state, edge.action).empty())
            watcher.add(edge.action, edge.target);
        }
        watcher.close_state();
      }
      parts.components.push_back({"", share(watcher.finish(complete.alphabet()))});
    }
    return !testing::naive_search(parts).error;
  });
}

/// Drops one edge, or sends it elsewhere.
Lts mutated(const Lts& lts, std::mt19937& random) {
  const std::size_t victim = random() % lts.edge_count();
  Lts::Rows rows;
  for (std::size_t state = 0, index = 0; state < lts.state_count(); ++state) {
    for (const lts::Edge& edge : lts.edges(state)) {
      const lts::StateId choice = index++ == victim ? random() % (lts.state_count() + 2) : edge.target;
      if (choice == lts.state_count()) continue;
      rows.add(edge.action, choice < lts.state_count() ? choice : lts.has_error() ? lts::error_state : 0);
    }
    rows.close_state();
  }
  return rows.finish(lts.alphabet());
}

constexpr std::array<std::pair<const char*, int>, 6> scalable{{{"philosophers", 40},
                                                               {"scheduler", 24},
                                                               {"pipeline", 100},
                                                               {"relay", 12},
                                                               {"arbiter_tree", 32},
                                                               {"client_server", 16}}};

TEST(Scale, FamiliesAreProvedInAnyOrderAndTheirBugsFound) {
  std::mt19937 random(1);
  for (const auto& [name, size] : scalable) {
    SCOPED_TRACE(name);
    lts::Network network = family(name, size);
    const lts::Result result = prove(network);
    EXPECT_EQ(result.verdict(), lts::Verdict::Holds);
    EXPECT_LT(result.statistics.states, 400000U);
    EXPECT_EQ(std::ranges::count(result.checks.front().proof.value(), Lemma::Kind::Assumption, &Lemma::kind), 1);
    std::ranges::shuffle(network.components, random);
    const lts::Result shuffled = prove(network);
    EXPECT_EQ(shuffled.verdict(), lts::Verdict::Holds);
    EXPECT_LT(shuffled.statistics.states, 2 * result.statistics.states);
    EXPECT_EQ(prove(family(name, size, 1)).verdict(), lts::Verdict::Violated);
  }
}

TEST(Scale, AFaultThatBlowsUpTheClustersIsStillFoundWithAShortTrace) {
  const lts::Result result = prove(family("client_server", 40, 1));
  EXPECT_EQ(result.verdict(), lts::Verdict::Violated);
  EXPECT_LT(result.checks.front().trace.size(), 30U);
}

TEST(Scale, ATightlyKnitSystemStillGetsAnAssumption) {
  const lts::Result result = prove(family("filter_lock", 3));
  EXPECT_GE(std::ranges::count(result.checks.front().proof.value(), Lemma::Kind::Assumption, &Lemma::kind), 1);
}

TEST(Scale, APropertyTakesInOnlyWhatItNeeds) {
  const lts::Result result = prove(family("philosophers", 100));
  for (const lts::Check& check : result.checks)
    EXPECT_EQ(components_under(*check.proof, check.proof->size() - 1).size(), 4U);
  EXPECT_LT(result.statistics.reductions, 30U) << "the hundred cones have a few shapes between them";
}

TEST(Scale, LearningAloneChainsAssumptions) {
  const lts::Network network = family("pipeline", 40);
  const lts::Result result = prove(network, {}, {.cone = false, .reduction = false});
  const lts::Proof& proof = result.checks.front().proof.value();
  EXPECT_EQ(std::ranges::count(proof, Lemma::Kind::Assumption, &Lemma::kind), 40);
  EXPECT_EQ(flaw_of({{{*result.checks.front().component, proof}}}, network), "none");
}

TEST(Recheck, AcceptsAProofOnlyForItsModel) {
  for (const auto& [name, size] : scalable) {
    SCOPED_TRACE(name);
    const std::string text = proof_text(family(name, size));
    const lts::Network same = family(name, size), faulty = family(name, size, 1);
    EXPECT_EQ(flaw_of(stored_from(text, same), same), "none");
    StoredProofs stored = stored_from(text, faulty);
    EXPECT_TRUE(flaw_of(stored, faulty).starts_with("it belongs to another model"));
    stored.differences.clear();
    EXPECT_NE(flaw_of(stored, faulty), "none") << "forged digests do not help";
  }
}

TEST(Recheck, RejectsJustTheMutationsThatFalsifyAPremise) {
  std::mt19937 random(1);
  std::size_t rejected = 0;
  for (const char* name : {"scheduler", "pipeline", "relay", "arbiter_tree", "client_server"}) {
    const lts::Network network = family(name, 4);
    const StoredProofs original = stored_from(proof_text(network), network);
    for (unsigned round = 0; round < testing::trials(400); ++round) {
      StoredProofs stored = original;
      lts::Proof& proof = stored.proofs.begin()->second;
      Lemma& lemma = proof[random() % proof.size()];
      if (lemma.parts.empty()) continue;
      if (lemma.lts && round % 4 != 0) {
        lemma.lts = share(mutated(*lemma.lts, random));
      } else if (lemma.parts.size() > 1) {
        lemma.parts.pop_back();
      }
      const std::string flaw = flaw_of(stored, network);
      if (!flaw.contains("hides")) {
        EXPECT_EQ(flaw == "none", premises_hold_naively(proof, network)) << name << round << flaw;
      }
      rejected += flaw == "none" ? 0 : 1;
    }
  }
  EXPECT_GT(rejected, testing::trials(400));
}

TEST(Recheck, RejectsCircularAndLeakyReasoning) {
  const lts::Network network =
      testing::network_of("P = (a -> b -> P). Q = (b -> Q). property S = (a -> S) + {b}. ||C = (P || Q || S).");
  const auto flaw_with = [&](const std::string& lemmas) {
    std::ostringstream head;
    write_proofs(head, network, {});
    const std::string text = head.str().substr(0, head.str().rfind("end"));
    return flaw_of(stored_from(text + "check 2 \"S\" lemma 0 component 2 automaton 0 states 1 letters 1 0: 0>ERROR " +
                                   lemmas + " end",
                               network),
                   network);
  };
  EXPECT_EQ(flaw_with("lemma 1 assumption of 0 is 0 over \"b\" lemma 2 search of 1 1"),
            "S: lemma 2: lemma 1 is used twice");
  EXPECT_EQ(flaw_with("lemma 1 assumption of 0 1 is 0 over \"b\" lemma 2 search of 1"),
            "S: lemma 1: it rests on itself or on a later lemma");
  EXPECT_EQ(flaw_with("lemma 1 component 0 lemma 2 search of 1"), "S: lemma 2: its first part is not the goal");
  EXPECT_EQ(flaw_with("lemma 1 component 0 lemma 2 cluster of 1 is 0 over \"b\" lemma 3 search of 0 2"),
            "S: lemma 2: it has an ERROR, but is no goal");
  EXPECT_EQ(flaw_with("automaton 1 states 1 letters 1 0: 0>0 lemma 1 component 0 lemma 2 cluster of 1 is 1 over \"b\" "
                      "lemma 3 search of 0 2"),
            "S: lemma 2: it hides a, which is known outside");
  EXPECT_EQ(flaw_with(""), "S: it does not lead from the checked component to a search");
}

TEST(ProofFile, Version1StillOpens) {
  const lts::Network network = testing::load_network(testing::source_path("tests/agreason/stored/version1.lts"));
  const std::string text = testing::read_text(testing::source_path("tests/agreason/stored/version1.proof"));
  EXPECT_EQ(flaw_of(stored_from(text, network), network), "none");
  for (std::size_t length = 0; length + 4 < text.size(); length += 7) {
    EXPECT_THROW(std::ignore = stored_from(text.substr(0, length), network), lts::InputError) << length;
  }
}

TEST(Reuse, RedoesOnlyWhatAnEditTouched) {
  const lts::Network network = family("client_server", 12);
  const std::string text = proof_text(network);
  const lts::Result again = prove(network, {.old_proofs = stored_from(text, network).proofs});
  EXPECT_EQ(again.verdict(), lts::Verdict::Holds);
  EXPECT_EQ(again.statistics.reductions + again.statistics.conjectures, 0U);

  const lts::Network larger = family("arbiter_tree", 16);
  lts::Network edited = larger;
  const ComponentId user = components_named(edited, "USER(20)").front();
  const ActionId think = *edited.actions->find("think.20");
  edited.components[user].lts =
      share(rename(*edited.components[user].lts, [&](ActionId action) { return action == think ? lts::tau : action; }));
  const lts::Result mended = prove(edited, {.old_proofs = stored_from(proof_text(larger), edited).proofs});
  EXPECT_EQ(mended.verdict(), lts::Verdict::Holds);
  EXPECT_EQ(mended.statistics.reductions, 0U);

  const lts::Network faulty = family("client_server", 12, 1);
  EXPECT_EQ(prove(faulty, {.old_proofs = stored_from(text, faulty).proofs}).verdict(), lts::Verdict::Violated);
}

TEST(Reuse, AnOldProofOfARandomEditNeverMisleads) {
  std::size_t reused = 0;
  for (unsigned seed = 0; seed < testing::trials(2000) && !HasFailure(); ++seed) {
    lts::Network network = testing::random_network(seed, {.most_components = 7});
    if (prove(network).verdict() != lts::Verdict::Holds) continue;
    const std::string text = proof_text(network);
    std::mt19937 random(seed);
    lts::Component& edited = network.components[random() % network.components.size()];
    if (edited.is_property) continue;
    edited.lts = share(testing::random_lts(random, edited.lts->alphabet(), 4, false));
    const lts::Result result = prove(network, {.old_proofs = stored_from(text, network).proofs});
    EXPECT_EQ(result.verdict() == lts::Verdict::Holds, !testing::naive_search(network).error) << seed;
    reused += result.statistics.reused;
  }
  EXPECT_GT(reused, testing::trials(100));
}

}  // namespace
}  // namespace proviso::agreason
