#pragma once
#include "osek/stubs/failure_model.hpp"
#include "osek/verify.hpp"
#include "program/synth/proof.hpp"

namespace proviso::osek {

/// A function of the application that a model stands in for.
struct Stub {
  std::string name;
  program::synth::Log log;
  std::optional<program::synth::Reference> reference;
  /// These are filled in by StubbedApplication.
  program::synth::Model model;
  program::synth::Equivalence equivalence;
};

/// An application whose calls of stubs are replaced by models learned from their logs.
class StubbedApplication {
 public:
  /// `application` was loaded with the names of the stubs, in this order, as LoadOptions::stubs. Learns the models.
  /// Throws lts::InputError if a log or a reference does not suit the calls.
  StubbedApplication(Application application, std::vector<Stub> stubs, const VerifyOptions& options,
                     solver::Queries& queries, const lts::Limits& limits);

  [[nodiscard]] const std::vector<Stub>& stubs() const { return stubs_; }

  /// Unless `is_trusted`, a verdict that depends on what neither the log nor a proof shows is unknown.
  [[nodiscard]] Report verify(bool is_trusted) const;
  /// For each stub, and each of the first few checks that `report` has as violated.
  [[nodiscard]] std::vector<FailureModel> explain(const Report& report) const;

 private:
  class Explanation;
  /// A stub that is limited to its log spells out the rows, so it takes only this many.
  static constexpr std::size_t most_rows = 20'000;
  /// For each stub, the only calls that a run may make, if it is limited.
  using Restrictions = std::vector<std::optional<program::synth::Examples>>;

  /// A call of a stub in a trace.
  struct Call {
    std::size_t stub;
    std::vector<program::synth::Value> arguments;
    program::synth::Value result;
  };
  [[nodiscard]] std::optional<Call> call_in(const Happening& happening) const;
  /// All stubs that are not proved are limited to their logs.
  [[nodiscard]] Restrictions logged_only() const;
  /// With `is_certain`, a proved stub is also limited to the inputs of its proof.
  [[nodiscard]] Report run(const Restrictions& restrictions, bool is_certain, const VerifyOptions& options) const;
  /// Says of each call what backs it, and returns the first that is a guess.
  std::optional<std::string> annotate(std::vector<Happening>& trace, bool is_trusted) const;

  Application application_;
  std::vector<Stub> stubs_;
  const VerifyOptions& options_;
  solver::Queries& queries_;
  const lts::Limits& limits_;
};

/// The check of `report` that answers the same question as `check`, if it has one of its own.
[[nodiscard]] const Check* counterpart(const Check& check, const Report& report);

}  // namespace proviso::osek
