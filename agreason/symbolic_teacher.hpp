#pragma once
#include "agreason/teacher.hpp"
#include "solver/queries/queries.hpp"

namespace proviso::agreason {

/// M1 as the solver sees it: the goal first. Finite components that have no guarded one beside them become one
/// automaton whose variable is their joint state, so that the solver, not a search, decides what they can do.
[[nodiscard]] std::vector<lts::Component> for_the_solver(std::vector<lts::Component> first, Budget& budget);

[[nodiscard]] std::vector<lts::guarded::Part> parts_of(const std::vector<lts::Component>& components);

/// The teacher that puts its queries to the solver, and throws Stopped if that has no answer. With Effort::Brief it
/// also does so after a few hundred path queries: the assumption may then have as many states as the data has values.
/// Without `queries`, each teacher has a solver of its own, which remembers nothing from the others.
[[nodiscard]] TeacherFactory symbolic_teacher(std::vector<lts::Component> first, solver::Queries* queries,
                                              solver::Effort effort, solver::QueryOptions own_options = {});

}  // namespace proviso::agreason
