#include "lts/formats/aut.hpp"

#include <sstream>

#include "lts/formats/fsp_writer.hpp"
#include "lts/search/compose.hpp"
#include "tests/fuzz/fuzz.hpp"

/// What is read must also be written, as .aut and as FSP, so that it reads back.
void proviso::testing::read_fuzzed(const std::shared_ptr<const lts::Source>& file, lts::Budget& budget) {
  lts::Actions actions;
  const lts::Lts first = lts::read_aut(*file, actions).lts;
  std::ostringstream written;
  lts::write_aut(written, first, actions);
  try {
    require(lts::read_aut({"written", written.str()}, actions).lts.edge_count() == first.edge_count());
    const auto fsp = std::make_shared<const lts::Source>(lts::Source{"written", lts::to_fsp(first, actions, "P")});
    require(lts::compose(lts::load_model({.files = {fsp}}, budget).network, budget).alphabet().size() ==
            first.alphabet().size());
  } catch (const lts::InputError&) {
    std::abort();
  }
}
