#pragma once
#include <algorithm>

#include "agreason/session.hpp"

namespace proviso::agreason {

/// The checks of one run. Engines post their answers here, and the first answer to a check stands.
class Board {
 public:
  Board(std::vector<lts::Check>& checks, std::function<void(const lts::Check&)> on_settled)
      : checks_(checks), settled_(checks.size()), open_(checks.size()), on_settled_(std::move(on_settled)) {}

  [[nodiscard]] std::size_t size() const { return checks_.size(); }
  [[nodiscard]] const lts::Check& operator[](std::size_t index) const { return checks_[index]; }
  [[nodiscard]] bool is_open(std::size_t index) const { return !settled_[index]; }
  [[nodiscard]] bool is_done() const { return open_ == 0; }
  [[nodiscard]] std::vector<std::size_t> open(lts::CheckKind kind) const;

  /// `answer` fills in the verdict, and the trace, proof or reason that goes with it.
  void settle(std::size_t index, std::string engine, const std::function<void(lts::Check&)>& answer);
  void hold(std::size_t index, std::string engine, std::optional<lts::Proof> proof = std::nullopt);
  /// Replays the trace of a safety or deadlock check before it is accepted.
  void refute(std::size_t index, std::string engine, std::shared_ptr<const lts::Network> network, lts::Trace trace);
  void give_up(std::size_t index, std::string reason);

 private:
  std::vector<lts::Check>& checks_;
  std::vector<bool> settled_;
  std::size_t open_;
  std::function<void(const lts::Check&)> on_settled_;
};

/// An engine that works in short slices, so that it can share the machine with others.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Whether it can still settle an open check. Once false, the engine is dropped.
  [[nodiscard]] virtual bool has_work() const = 0;
  /// Does one slice, and returns its work. May throw Stopped or std::bad_alloc, which ends this engine alone.
  virtual Work advance() = 0;
  /// The work that it gets for each unit that the compositional engine does.
  [[nodiscard]] virtual double share() const { return 1; }
};

}  // namespace proviso::agreason
