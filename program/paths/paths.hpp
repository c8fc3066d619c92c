#pragma once
#include "program/program.hpp"
#include "solver/queries/queries.hpp"

namespace proviso::program {

struct PathOptions {
  /// How often a path may go round a loop, each time that it enters it.
  std::uint32_t unroll = 4;
  /// The search stops when it has listed this many.
  std::uint64_t most_paths = 1000;
  /// Otherwise globals and static locals are inputs.
  bool starts_from_initial_values = false;
  /// For parameters and globals, by name.
  std::map<std::string, Range> ranges;
};

/// One way through a function, or the beginning of some.
struct Route {
  /// The branches that it takes, of those that the user wrote.
  std::vector<StatementId> decisions;
  /// The lines that it passes, without columns.
  std::vector<Place> lines;
};

enum class Feasibility : std::uint8_t { Feasible, Infeasible, Unknown };

struct Path {
  Route route;
  Feasibility verdict = Feasibility::Unknown;
  /// It would go round a loop too often, so it is only a beginning.
  bool is_cut_off = false;
  /// Why the verdict is unknown, or how a feasible path ends if not by returning.
  std::string remark;

  /// Of a feasible path, which has been run with them. A name that yields several values is numbered: `read()#2`.
  std::vector<std::pair<std::string, Integer>> inputs;
  std::optional<Integer> result;

  /// Of an infeasible one: conditions that cannot hold together, and none of which can be spared.
  std::vector<StatementId> clash;
  /// The lines, in the order of the files, that last assigned to what those conditions read.
  std::vector<Place> assignments;
  /// How many paths within the bound begin like this. It saturates.
  std::uint64_t count = 1;
  /// Those paths, if the route is only their beginning and the function has at most PathOptions::most_paths.
  std::vector<Route> extensions;
};

/// One outcome of a condition that no path takes, wherever its function is called.
struct DeadBranch {
  StatementId statement;
  /// Otherwise a path that was cut off or is not modelled might still take it.
  bool is_proved;
};

/// The user's branches and what lies between them.
struct PathGraph {
  struct Arrow {
    /// None for the way from the entry.
    std::optional<StatementId> decision;
    LocationId target;
    std::vector<Place> lines;
    bool is_taken;
  };
  std::vector<Arrow> arrows;
};

struct PathReport {
  std::vector<Path> paths;
  std::vector<DeadBranch> dead_branches;
  PathGraph graph;
  /// Of paths within the bound. It saturates.
  std::uint64_t total = 0;
  /// Infeasible paths that part from the others at a loop's test which constants decide. Where there are more than
  /// PathOptions::most_paths in all, these are only counted, since each round of a counted loop would take an entry.
  std::uint64_t unlisted = 0;
  /// Whether a prefix is feasible: how often the solver was asked, and how often an earlier answer told.
  std::uint64_t queries = 0, reused = 0;
  /// Why some paths were not looked at.
  std::string stop;

  [[nodiscard]] std::uint64_t count(Feasibility verdict) const;
  [[nodiscard]] std::uint64_t cut_off() const;
};

/// What the options add to the assumptions of the program.
[[nodiscard]] std::vector<std::string> assumptions_of(const Program& program, const PathOptions& options);

/// Of the first thread of a program that was linked with LinkOptions::is_open and without primitives.
[[nodiscard]] PathReport find_paths(const Program& program, const PathOptions& options, solver::Queries& queries,
                                    lts::Budget& budget);

}  // namespace proviso::program
