#include "lts/liveness/lasso.hpp"

namespace proviso::lts {

void confirm_lasso(const Network& network, const Lasso& lasso, bool ends) {
  Replay replay(network);
  const bool arrives = replay.take(lasso.trace);
  const std::vector<StateId> knot = replay.states();
  if (!arrives || !replay.take(lasso.cycle) || replay.states() != knot || (ends && !replay.is_stuck())) {
    throw std::logic_error("a trace and its cycle do not replay");
  }
}

}  // namespace proviso::lts
