#pragma once
#include "osek/kernel/execution.hpp"

namespace proviso::osek {

/// What is known so far of each site.
class Ledger {
 public:
  struct Entry {
    lts::Verdict verdict = lts::Verdict::Unknown;
    std::string engine;
    /// Why it is unknown.
    std::string reason;
    /// The shortest run that has been seen to fail it.
    std::optional<Script> script;
    std::optional<lts::Proof> proof;
    std::shared_ptr<const lts::Network> network;
  };

  explicit Ledger(const System& system) : system_(system) {}

  [[nodiscard]] const Entry& operator[](const Site& site) const;
  [[nodiscard]] const std::set<Site>& failed_checks() const { return failed_checks_; }

  /// Throws std::logic_error if a run has failed it.
  Entry& hold(const Site& site, std::string engine);
  void refute(const Site& site, Script script, std::string engine);
  /// Does nothing if it is decided.
  void give_up(const Site& site, std::string reason);
  /// Takes note of all that failed in a run.
  void record(const Execution& run, const std::string& engine);

  /// Why a run that rests on this statement shows nothing.
  [[nodiscard]] std::string doubt_of(const Statement& approximation) const;

 private:
  const System& system_;
  std::map<Site, Entry> entries_;
  std::set<Site> failed_checks_;
};

}  // namespace proviso::osek
