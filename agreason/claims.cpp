#include "agreason/claims.hpp"

#include <fmt/format.h>

#include "lts/liveness/progress.hpp"
#include "lts/parts.hpp"

namespace proviso::agreason {

std::shared_ptr<const lts::Network> with_free_actions(lts::Network network, const Alphabet& free) {
  network.hidden.clear();
  if (!free.empty()) {
    network.components.push_back({"(free)", lts::share(lts::always_offering(free))});
    // A free action is always enabled. Were it preferred, it would keep the target's own steps from being checked.
    if (network.priority && network.priority->low)
      network.priority->actions = lts::unite(network.priority->actions, free);
  }
  return std::make_shared<const lts::Network>(std::move(network));
}

Claims add_claims(const lts::Model& model, const std::set<lts::CheckKind>& only, std::vector<lts::Check>& checks) {
  Claims claims;
  std::map<Alphabet, std::shared_ptr<const lts::Network>> networks;
  std::vector<lts::Diagnostic> errors;
  const Alphabet known = model.declarations.empty() ? Alphabet() : model.network.all_actions();
  bool has_progress = false;
  const auto add = [&](Claim claim) {
    const lts::CheckKind kind = claim.assertion() != nullptr ? lts::CheckKind::Assert : lts::CheckKind::Progress;
    if (!only.empty() && !only.contains(kind)) return;
    has_progress |= kind == lts::CheckKind::Progress;
    for (const lts::Diagnostic& error : claim.declaration.errors) {
      if (!std::ranges::contains(errors, error)) errors.push_back(error);
    }
    const Alphabet free = claim.assertion() != nullptr ? lts::subtract(claim.assertion()->alphabet, known) : Alphabet();
    auto& network = networks[free];
    if (!network) network = with_free_actions(model.network, free);
    claim.network = network;
    checks.push_back({.kind = kind, .name = claim.declaration.name, .origin = claim.declaration.origin});
    claims.emplace(checks.size() - 1, std::move(claim));
  };
  for (const lts::Declaration& declaration : model.declarations) add({declaration});
  if (only.contains(lts::CheckKind::Progress) && !has_progress) {
    add({{model.network.name, {}, default_progress(model.network)}});
  }
  if (!errors.empty()) throw lts::InputError(std::move(errors));
  return claims;
}

void refute(Board& board, std::size_t check, std::string engine, const Claim& claim, lts::Lasso lasso) {
  board.settle(check, std::move(engine), [&](lts::Check& settled) {
    settled.verdict = lts::Verdict::Violated;
    settled.trace = std::move(lasso.trace);
    settled.cycle = std::move(lasso.cycle);
    settled.starved = std::move(lasso.starved);
    settled.traced = claim.network;
  });
}

std::vector<std::string> assumptions_of(const Claims& claims, const lts::Network& target, const Board& board,
                                        lts::Choice choice) {
  std::vector<std::string> assumptions, labels;
  bool needs_fairness = false;
  for (const auto& [check, claim] : claims) {
    needs_fairness |= board[check].verdict == lts::Verdict::Holds &&
                      (claim.assertion() == nullptr || (choice == lts::Choice::Fair && !claim.is_safety()));
    if (claim.network->components.size() == target.components.size()) continue;
    if (labels.empty()) {
      for (const ActionId action : default_progress(target).actions) labels.push_back(target.actions->name(action));
    }
    const Alphabet& free = claim.network->components.back().lts->alphabet();
    const std::string& first = target.actions->name(free.front());
    assumptions.push_back(fmt::format("the action '{}'{} of {} can happen at any time, since no component has it{}",
                                      first, free.size() > 1 ? fmt::format(" (and {} more)", free.size() - 1) : "",
                                      claim.declaration.name, lts::did_you_mean(first, labels)));
  }
  if (needs_fairness)
    assumptions.emplace_back("choice is fair: no step that is possible again and again is put off for ever");
  return assumptions;
}

}  // namespace proviso::agreason
