#include "cli/learning_options.hpp"

#include "cli/output.hpp"
#include "cli/report/rounds.hpp"

namespace proviso::cli {

std::vector<Option> LearningOptions::table() {
  return {
      {"--split", "NAMES", "The components that form M1 with the property, separated by commas; the rest is M2",
       &split},
      {"-v,--verbose", "", "Show each round of learning: table, conjecture, counterexample", &verbose},
      {"--no-alphabet-refinement", "", "Learn over the whole interface from the start", &no_alphabet_refinement},
      {"--no-cone", "", "Take in every connected component at once", &no_cone},
      {"--no-reduction", "", "Do not shrink clusters", &no_reduction},
      {"--no-learning", "", "Search the reduced clusters, and learn no assumption", &no_learning},
      {"--no-recursion", "", "Check the second premise by one search", &no_recursion},
      {"--no-memo", "", "Do not keep clusters, table columns or counterexamples for later", &no_memo},
  };
}

agreason::VerifyOptions LearningOptions::for_network(const lts::Network& network) const {
  agreason::VerifyOptions options;
  options.techniques = {.alphabet_refinement = !no_alphabet_refinement,
                        .cone = !no_cone,
                        .reduction = !no_reduction,
                        .learning = !no_learning,
                        .recursion = !no_recursion,
                        .reuse = !no_memo};
  if (!split.empty()) options.guidance.split = agreason::components_named(network, split);
  if (verbose) {
    options.on_round = [&network, number = 0](const agreason::Round& round) mutable {
      print_note(describe_round(round, ++number, *network.actions));
    };
  }
  return options;
}

}  // namespace proviso::cli
