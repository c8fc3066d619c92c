#pragma once
#include <random>
#include <string>

#include "cli/report/terminal.hpp"
#include "lts/simulator.hpp"

namespace proviso::cli {

/// What a user can do with a simulator, and see of it. A command that cannot be obeyed throws lts::InputError.
class Console {
 public:
  enum class Outcome { Running, End, Deadlock, Error };

  Console(lts::Simulator& simulator, std::uint64_t seed, lts::Budget& budget)
      : simulator_(simulator), random_(seed), budget_(budget) {}

  /// By the name of an action, or by a number of the menu.
  void step(const std::string& choice);
  void run_at_random(std::uint64_t steps);
  void save(const std::string& path) const;

  /// Reads commands from standard input until it ends. Unless that is a terminal, a bad one ends the session.
  void converse();

  /// Replays the run independently first.
  [[nodiscard]] Outcome outcome() const;
  [[nodiscard]] std::string trace_text(std::size_t cycle_start) const;
  /// The numbered steps that can come next, or how the run has ended.
  [[nodiscard]] std::string menu_text() const;

 private:
  [[nodiscard]] std::vector<lts::Step> menu() const;
  [[nodiscard]] std::string states_text() const;
  [[nodiscard]] std::string steps_text(std::size_t first) const;
  void obey(const std::string& line);

  lts::Simulator& simulator_;
  std::mt19937_64 random_;
  lts::Budget& budget_;
  Terminal terminal_ = Terminal::of_stdout();
  /// The steps taken back, the next one last.
  lts::Trace undone_;
};

}  // namespace proviso::cli
