#include "solver/policy/policy_file.hpp"

namespace proviso::solver {

const Policy& Policy::builtin() {
  static const Policy policy = parse_policy({
      "builtin.policy",
#include "builtin_policy.inc"
  });
  return policy;
}

}  // namespace proviso::solver
