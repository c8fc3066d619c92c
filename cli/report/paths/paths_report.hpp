#pragma once
#include "cli/output.hpp"
#include "cli/report/terminal.hpp"
#include "program/paths/paths.hpp"

namespace proviso::cli {

/// What `paths` has found, in each form that it can take.
class PathsView {
 public:
  PathsView(const program::Program& program, const program::PathReport& report, std::uint32_t unroll)
      : program_(program), thread_(program.threads.front()), report_(report), unroll_(unroll) {}

  [[nodiscard]] std::string text(const Terminal& terminal, bool quiet) const;
  [[nodiscard]] Json json() const;
  /// The decisions and what lies between them, for Graphviz.
  [[nodiscard]] std::string graph() const;
  void write_page(const std::string& path) const;

  /// Every path within the bound has a verdict.
  [[nodiscard]] bool is_decided() const;

 private:
  [[nodiscard]] const program::Statement& statement(program::StatementId id) const { return thread_.statements()[id]; }
  /// "12", or "other.c:12" outside the function's file.
  [[nodiscard]] std::string line_of(program::Place place) const;
  /// "lines 3-6, 8", or nothing.
  [[nodiscard]] std::string lines_of(std::span<const program::Place> lines) const;
  [[nodiscard]] std::string condition_of(program::StatementId id) const;
  [[nodiscard]] std::string summary() const;
  /// The inputs, the clash, or the reason.
  [[nodiscard]] std::string outcome_of(const program::Path& path) const;
  [[nodiscard]] Json conditions_json(std::span<const program::StatementId> ids) const;
  [[nodiscard]] Json path_json(const program::Path& path, const program::Route& route, std::uint64_t count) const;

  const program::Program& program_;
  const program::Thread& thread_;
  const program::PathReport& report_;
  std::uint32_t unroll_;
};

[[nodiscard]] std::string_view name_of(program::Feasibility verdict);

}  // namespace proviso::cli
