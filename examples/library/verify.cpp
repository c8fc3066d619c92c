// Checks the FSP or .aut files that it is given, and prints each verdict with its counterexample.
#include "agreason/verify.hpp"

#include <iostream>

using namespace proviso;

int main(int argc, char** argv) try {
  lts::LoadOptions options;
  for (int i = 1; i < argc; ++i) options.files.push_back(lts::read_source(argv[i]));
  lts::Budget budget;
  const lts::Model model = lts::load_model(options, budget);
  const lts::Result result = agreason::verify(model, {}, budget.limits());
  for (const lts::Check& check : result.checks) {
    std::cout << to_string(check.kind) << ' ' << check.name << ": " << to_string(check.verdict) << '\n';
    for (const lts::Step& step : check.trace) std::cout << "  " << check.traced->shown_name(step.action) << '\n';
  }
  return result.verdict() == lts::Verdict::Holds ? 0 : 1;
} catch (const lts::InputError& error) {
  std::cerr << error.what();
  return 2;
}
