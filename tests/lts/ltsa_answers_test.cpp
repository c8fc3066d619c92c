// FSP means what LTSA 3.0 makes of it. fsp_cases/ holds its corner cases, with LTSA's answers.
#include <set>
#include <sstream>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "lts/reduce/bisimulation.hpp"
#include "lts/search/compose.hpp"
#include "lts/search/product.hpp"
#include "tests/support/files.hpp"

namespace proviso::lts {
namespace {

struct Figures {
  std::size_t states, transitions, actions;
  /// Lengths of shortest traces, or -1.
  int error, deadlock;
  bool operator==(const Figures&) const = default;
};

std::ostream& operator<<(std::ostream& out, const Figures& f) {
  return out << f.states << "/" << f.transitions << " actions " << f.actions << " error " << f.error << " deadlock "
             << f.deadlock;
}

Figures figures_of(const Network& network) {
  Budget budget;
  Progress size;
  measure(network, budget, size);
  const Network sealed = seal_scopes(network, budget);
  const Product product(sealed);
  Search search(product, {.error = true, .deadlock = true});
  while (!search.is_exhausted()) search.advance(1);
  const auto depth = [&](std::size_t state) { return static_cast<int>(search.path_to(state).actions.size()); };
  return {size.states, size.transitions, network.visible_actions().size(),
          search.error() ? depth(search.error()->source) + 1 : -1, search.deadlock() ? depth(*search.deadlock()) : -1};
}

std::size_t minimal_states(const Network& network) {
  Budget budget;
  return minimise(compose(network, budget), budget).state_count();
}

void expect_case(const std::filesystem::path& file, const nlohmann::json& target) {
  const Network network = testing::load_network(file, target["name"]);
  const auto length = [&](const char* key) { return target[key].is_null() ? -1 : target[key].get<int>(); };
  EXPECT_EQ(figures_of(network), (Figures{target["states"], target["transitions"], target["alphabet"],
                                          length("error_trace_len"), length("deadlock_trace_len")}));
  EXPECT_EQ(minimal_states(network), target["weak_bisim_states"]);
  std::multiset<std::string> labels, expected;
  Budget budget;
  const Lts lts = compose(network, budget);
  for (StateId state = 0; state < lts.state_count(); ++state) {
    for (const Edge& edge : lts.edges(state)) labels.insert(network.actions->name(edge.action));
  }
  for (const std::string edge : target["edges"])
    expected.insert(edge.substr(edge.find(' ') + 1, edge.rfind(' ') - edge.find(' ') - 1));
  EXPECT_EQ(labels, expected);
}

TEST(LtsaAnswers, CornerCases) {
  // LTSA refuses these, though they have one obvious meaning.
  const std::set<std::string> accepted{"dependent-range.lts", "forall-two.lts", "assert-top-binary.lts"};
  std::istringstream answers(testing::read_text(testing::source_path("tests/lts/fsp_cases/answers.jsonl")));
  std::size_t cases = 0;
  for (std::string line; std::getline(answers, line); ++cases) {
    const auto answer = nlohmann::json::parse(line);
    const std::string name = answer["file"];
    const auto file = testing::source_path("tests/lts/fsp_cases/" + name);
    SCOPED_TRACE(name);
    const auto expect_refusal = [&](const std::string& target) {
      if (accepted.contains(name)) {
        EXPECT_NO_THROW(std::ignore = testing::load_network(file, target));
      } else {
        EXPECT_THROW(std::ignore = testing::load_network(file, target), InputError);
      }
    };
    if (answer["status"] != "ok" && answer.value("targets", nlohmann::json::array()).empty()) expect_refusal("");
    for (const auto& target : answer.value("targets", nlohmann::json::array())) {
      SCOPED_TRACE(target["name"].get<std::string>());
      if (target["status"] == "ok") {
        EXPECT_NO_THROW(expect_case(file, target));
      } else {
        expect_refusal(target["name"]);
      }
    }
  }
  EXPECT_EQ(cases, 151U);
}

TEST(LtsaAnswers, Corpus) {
  const auto corpus = testing::shared_path("fsp/corpus");
  if (corpus.empty()) GTEST_SKIP() << "needs PROVISO_SHARED_DIR";
  auto rows = testing::read_table(corpus / "expected.tsv");
  ASSERT_EQ(rows.size(), 650U);
  for (auto& row : rows) {
    SCOPED_TRACE(row["file"] + " " + row["target"]);
    const auto length = [&](const char* key) { return row[key] == "-" ? -1 : std::stoi(row[key]); };
    EXPECT_NO_THROW({
      const Network network = testing::load_network(corpus / row["file"], row["target"]);
      EXPECT_EQ(figures_of(network),
                (Figures{std::stoul(row["states"]), std::stoul(row["transitions"]), std::stoul(row["alphabet"]),
                         length("error_trace_len"), length("deadlock_trace_len")}));
      if (row["weak_bisim_states"] != "-") {
        EXPECT_EQ(minimal_states(network), std::stoul(row["weak_bisim_states"]));
      }
    });
  }
}

}  // namespace
}  // namespace proviso::lts
