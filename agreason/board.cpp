#include "agreason/board.hpp"

namespace proviso::agreason {

std::vector<std::size_t> Board::open(lts::CheckKind kind) const {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < checks_.size(); ++index) {
    if (is_open(index) && checks_[index].kind == kind) indices.push_back(index);
  }
  return indices;
}

void Board::settle(std::size_t index, std::string engine, const std::function<void(lts::Check&)>& answer) {
  if (settled_[index]) return;
  answer(checks_[index]);
  checks_[index].engine = std::move(engine);
  settled_[index] = true;
  --open_;
  if (on_settled_) on_settled_(checks_[index]);
}

void Board::hold(std::size_t index, std::string engine, std::optional<lts::Proof> proof) {
  settle(index, std::move(engine), [&](lts::Check& check) {
    check.verdict = lts::Verdict::Holds;
    check.proof = std::move(proof);
  });
}

void Board::refute(std::size_t index, std::string engine, std::shared_ptr<const lts::Network> network,
                   lts::Trace trace) {
  settle(index, std::move(engine), [&](lts::Check& check) {
    if (check.kind == lts::CheckKind::Deadlock) {
      lts::confirm_deadlock(*network, trace);
    } else {
      lts::confirm_violation(*network, check.component.value(), trace);
    }
    check.verdict = lts::Verdict::Violated;
    check.trace = std::move(trace);
    check.traced = std::move(network);
  });
}

void Board::give_up(std::size_t index, std::string reason) {
  settle(index, "none", [&](lts::Check& check) { check.reason = std::move(reason); });
}

}  // namespace proviso::agreason
