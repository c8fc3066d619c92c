#pragma once
#include "agreason/teacher.hpp"
#include "solver/queries/queries.hpp"

namespace proviso::agreason {

[[nodiscard]] std::vector<lts::guarded::Part> parts_of(const std::vector<lts::Component>& components);

/// The teacher that puts its queries about M1, whose goal is first, to the solver. It throws Stopped if that has no
/// answer. With Effort::Brief it also does so after a few hundred path queries: the assumption may then have as many
/// states as the data has values. Without `queries`, each teacher has a solver of its own, which remembers nothing from
/// the others.
[[nodiscard]] TeacherFactory symbolic_teacher(std::vector<lts::Component> first, solver::Queries* queries,
                                              solver::Effort effort, solver::QueryOptions own_options = {});

}  // namespace proviso::agreason
