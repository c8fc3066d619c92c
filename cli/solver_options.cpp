#include "cli/solver_options.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <ostream>

#include <unistd.h>

#include "cli/commands/z3_support.hpp"
#include "cli/output.hpp"
#include "solver/policy/policy_file.hpp"

namespace proviso::cli {

std::vector<Option> SolverOptions::table() {
  std::vector<Option> options = query_table();
  options.insert(options.begin(),
                 {"--symbolic-above", "N",
                  "Keep a process symbolic if it may have more transitions than this (default: 2000000)", &threshold_});
  return options;
}

std::vector<Option> SolverOptions::query_table() {
  return {
      {"--dump-queries", "DIR", "Save each formula that goes to Z3 as SMT-LIB, ready for train", &dump_folder_},
      {"--policy", "FILE", "Give Z3's formulas to this tactic policy, not to the built-in one", &policy_file_},
      {"--plain", "", "Give them to Z3's default solver", &plain_},
  };
}

solver::Queries& SolverOptions::start(const lts::Limits& limits) {
  if (plain_ && !policy_file_.empty()) throw lts::InputError("give either --plain or --policy");
  if (plain_) policy_ = solver::Policy::plain();
  if (!policy_file_.empty()) policy_ = solver::parse_policy(*lts::read_source(policy_file_));
  solver::QueryOptions options{policy_ ? &*policy_ : nullptr};
  if (!dump_folder_.empty()) {
    std::error_code error;
    std::filesystem::create_directories(dump_folder_, error);
    if (error) throw lts::InputError("cannot make this folder: " + error.message(), dump_folder_);
    if (access(dump_folder_.c_str(), W_OK) != 0) {
      throw lts::InputError(std::string("cannot write: ") + std::strerror(errno), dump_folder_);
    }
    options.dump = [this](const std::string& name, const std::string& script) {
      replace_file(std::filesystem::path(dump_folder_) / name, [&](std::ostream& out) { out << script; });
    };
  }
  silence_z3();
  return queries_.emplace(limits, std::move(options));
}

lts::LoadOptions SolverOptions::with_lowering(lts::LoadOptions options) {
  options.lowering = {queries_.value().satisfiable(), static_cast<double>(threshold_)};
  return options;
}

}  // namespace proviso::cli
