#include "solver/training/trainer.hpp"

#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace proviso::solver {
namespace {

enum Purpose : std::uint8_t { HoldingOut, Playing, Sampling };

Learner::Settings learner_settings(const Preset& preset, const Recipe& recipe) {
  std::vector widths(recipe.hidden_layers + 2, recipe.hidden_width);
  widths.front() = static_cast<std::int64_t>(Situation::input_size(preset));
  widths.back() = static_cast<std::int64_t>(preset.actions.size());
  return {widths, recipe.discount, recipe.weight_decay, recipe.double_q};
}

/// Blurs the counts of the census, which begin each state. A count of 0 stays: it says that a theory is absent.
void blur_counts(Batch& batch, double spread, std::mt19937_64& random) {
  std::uniform_real_distribution<float> noise(static_cast<float>(-std::sqrt(3) * spread),
                                              static_cast<float>(std::sqrt(3) * spread));
  const std::size_t width = batch.states.size() / batch.actions.size();
  for (std::size_t row = 0; row < batch.states.size(); row += width) {
    for (float& count : std::span(batch.states).subspan(row, Census().counts.size() + 1)) {
      if (count != 0) count += noise(random);
    }
  }
}

}  // namespace

Trainer::Trainer(Laboratory& laboratory, std::span<const Formula> corpus, const TrainingPlan& plan)
    : laboratory_(laboratory),
      preset_(laboratory.preset()),
      plan_(plan),
      recipe_(Recipe::of(preset_)),
      learner_(learner_settings(preset_, recipe_), plan.seed),
      memory_(recipe_.replay_capacity) {
  std::string setup = fmt::format("{} {} {} {} {} {}", fmt::join(preset_.action_names(), " "), laboratory.missing(),
                                  laboratory.time_limit(), plan.seed, plan.episodes, plan.held_out_percent);
  for (const Formula& formula : corpus) {
    std::ignore = laboratory.observe(formula);  // A bad file is reported now, not minutes later.
    (random_for(HoldingOut, formula.digest)() % 100 < plan.held_out_percent ? held_out_ : training_).push_back(formula);
    setup += fmt::format(" {} {}", formula.folder, formula.digest);
  }
  if (training_.empty()) throw lts::InputError("every formula is held out, so none is left to learn from");
  progress_.setup = digest_of(setup);
}

/// Each episode and each batch has a generator of its own, so a checkpoint need keep none.
std::mt19937_64 Trainer::random_for(std::uint64_t purpose, std::uint64_t index) const {
  return std::mt19937_64(digest_of(fmt::format("{} {} {}", plan_.seed, purpose, index)));
}

std::string Trainer::checkpoint() {
  progress_.learner = learner_.save();
  return checkpoint_text(progress_);
}

void Trainer::resume(const lts::Source& checkpoint) {
  Checkpoint saved = parse_checkpoint(checkpoint, progress_.setup);
  if (!learner_.load(saved.learner)) throw lts::InputError("this libtorch cannot read the checkpoint", checkpoint.name);
  const lts::InputError other_memo("the checkpoint does not fit the memo; pass the --memo of its run", checkpoint.name);
  for (const PlayedEpisode& episode : saved.episodes) {
    if (episode.formula >= training_.size()) throw lts::InputError(other_memo);
    PlayedEpisode again{episode.formula, episode.has_clock};
    std::vector<Transition> transitions = play(again, [&](const Situation& situation) {
      const std::size_t step = situation.steps();
      if (step >= episode.actions.size() || (situation.legal() & just(episode.actions[step])) == 0) {
        throw lts::InputError(other_memo);
      }
      return episode.actions[step];
    });
    for (Transition& transition : transitions) memory_.add(std::move(transition));
  }
  progress_ = std::move(saved);
}

std::vector<Transition> Trainer::play(PlayedEpisode& episode,
                                      const std::function<std::size_t(const Situation&)>& choose) {
  std::vector<Transition> transitions;
  for (Game game(laboratory_, training_[episode.formula], episode.has_clock); !game.is_over();) {
    Transition& transition = transitions.emplace_back(Transition{game.situation().encode(), choose(game.situation())});
    episode.actions.push_back(transition.action);
    transition.reward = game.take_for_reward(transition.action);
    transition.next_state = game.situation().encode();
    transition.next_legal = game.is_over() ? 0 : game.situation().legal();
  }
  return transitions;
}

void Trainer::learn() {
  std::mt19937_64 random = random_for(Sampling, steps());
  Batch batch = memory_.sample(recipe_.batch_size, preset_.actions.size(), random);
  if (recipe_.count_noise > 0) blur_counts(batch, recipe_.count_noise, random);
  const double done = static_cast<double>(episodes()) / static_cast<double>(plan_.episodes);
  const double loss = learner_.update(batch, std::lerp(recipe_.learning_rate, recipe_.last_learning_rate, done));
  progress_.loss = progress_.loss == 0 ? loss : std::lerp(progress_.loss, loss, 0.01);
}

bool Trainer::is_curve_due() const {
  constexpr std::uint64_t points = 10;
  const std::uint64_t last = curve().empty() ? 0 : curve().back().episodes;
  return episodes() * points / plan_.episodes > last * points / plan_.episodes;
}

std::span<const CurvePoint> Trainer::advance() {
  const std::size_t known_points = curve().size();
  if (!is_curve_due()) {  // It is due here only if a stop came while it was being scored.
    std::mt19937_64 random = random_for(Playing, episodes());
    std::uniform_real_distribution<double> chance;
    PlayedEpisode episode{random() % training_.size(), chance(random) >= recipe_.clockless_share};
    const Policy greedy = Policy::learned(preset_, network());
    std::vector<Transition> transitions = play(episode, [&](const Situation& situation) {
      const bool explores = chance(random) < recipe_.epsilon(steps());
      return explores ? pick_action(situation.legal(), random()) : greedy.choose(situation);
    });
    for (Transition& transition : transitions) {
      memory_.add(std::move(transition));
      if (steps() < recipe_.first_update_step) continue;
      if (steps() % recipe_.steps_between_updates == 0) learn();
      if (steps() % recipe_.steps_between_targets == 0) learner_.refresh_target();
    }
    progress_.episodes.push_back(std::move(episode));
  }
  if (is_curve_due()) extend_curve();
  return std::span(curve()).subspan(known_points);
}

void Trainer::extend_curve() {
  const Policy greedy = Policy::learned(preset_, network());
  const auto choose = [&](const Situation& situation) { return greedy.choose(situation); };
  std::map<std::pair<std::size_t, bool>, Score> scores;
  for (const Formula& formula : training_) scores[{formula.folder, false}].add(laboratory_, formula, choose);
  for (const Formula& formula : held_out_) scores[{formula.folder, true}].add(laboratory_, formula, choose);
  for (const auto& [group, score] : scores) {
    progress_.curve.push_back({episodes(), steps(), recipe_.epsilon(steps()), progress_.loss, group.first, group.second,
                               score.formulas, score.solved, score.solved_by_plain, score.speed_up()});
  }
}

}  // namespace proviso::solver
