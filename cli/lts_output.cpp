#include "cli/lts_output.hpp"

#include <ostream>

#include <boost/algorithm/string/predicate.hpp>

#include "cli/output.hpp"
#include "lts/base/diagnostic.hpp"
#include "lts/formats/aut.hpp"
#include "lts/formats/fsp_writer.hpp"

namespace proviso::cli {

void require_lts_format(const std::string& path) {
  for (const char* ending : {".aut", ".lts", ".fsp"}) {
    if (boost::iends_with(path, ending)) return;
  }
  throw lts::InputError("the name of an output file must end in .aut or .lts", path);
}

void write_lts(const std::string& path, const lts::Lts& lts, const lts::Actions& actions, const std::string& name) {
  replace_file(path, [&](std::ostream& out) {
    if (boost::iends_with(path, ".aut")) return lts::write_aut(out, lts, actions);
    out << lts::to_fsp(lts, actions, name);
  });
}

}  // namespace proviso::cli
