#include <chrono>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/commands/train.hpp"
#include "cli/commands/z3_support.hpp"
#include "cli/memory_cap.hpp"
#include "cli/output.hpp"
#include "solver/policy/policy_file.hpp"
#include "solver/training/fixed_strategy.hpp"
#include "solver/training/trainer.hpp"

namespace proviso::cli {
namespace {

using Clock = std::chrono::steady_clock;
using solver::CurvePoint;

void write_text(const std::string& path, const std::string& text) {
  replace_file(path, [&](std::ostream& stream) { stream << text; });
}

std::string curve_csv(const TrainOptions& options, std::span<const CurvePoint> curve) {
  std::string text = "episodes,steps,epsilon,loss,held_out,formulas,solved,solved_by_plain,speed_up,folder\n";
  for (const CurvePoint& point : curve) {
    std::ostringstream folder;
    folder << std::quoted(options.folders.at(point.folder), '"', '"');
    text += fmt::format("{},{},{:.3f},{:.4f},{:d},{},{},{},{:.3f},{}\n", point.episodes, point.steps, point.epsilon,
                        point.loss, point.held_out, point.formulas, point.solved, point.solved_by_plain, point.speed_up,
                        folder.str());
  }
  return text;
}

std::string score_lines(const TrainOptions& options, std::span<const CurvePoint> points) {
  std::string text;
  for (const CurvePoint& point : points) {
    text +=
        fmt::format("  {:6.2f}x, {} of {} solved (plain Z3: {})  {}{}\n", point.speed_up, point.solved, point.formulas,
                    point.solved_by_plain, options.folders.at(point.folder), point.held_out ? ", held out" : "");
  }
  return text;
}

void report(const TrainOptions& options, std::span<const CurvePoint> curve,
            const std::optional<solver::FixedStrategy>& fixed) {
  const std::span last(std::ranges::find(curve, options.episodes, &CurvePoint::episodes), curve.end());
  if (!options.run.json) {
    print(fmt::format("{}, after {}:\n{}", options.output, counted(options.episodes, "episode"),
                      score_lines(options, last)));
    if (fixed)
      print(fmt::format("best fixed strategy, {:.2f}x: {}\n", fixed->score.speed_up(), fmt::join(fixed->actions, ",")));
    return;
  }
  Json object{{"format", 1}, {"policy", options.output}, {"episodes", options.episodes}, {"scores", Json::array()}};
  for (const CurvePoint& point : last) {
    object["scores"].push_back({{"folder", options.folders.at(point.folder)},
                                {"held_out", point.held_out},
                                {"formulas", point.formulas},
                                {"solved", point.solved},
                                {"solved_by_plain", point.solved_by_plain},
                                {"speed_up", point.speed_up}});
  }
  if (fixed) object["best_fixed"] = {{"actions", fixed->actions}, {"speed_up", fixed->score.speed_up()}};
  print_json(object);
}

double checked_time_limit(const TrainOptions& options) {
  const double limit = options.limit.value_or(2);
  if (limit < 0.001 || limit > 1e6) throw lts::InputError("--limit must be between 0.001 and 1000000 seconds");
  if (options.episodes == 0) throw lts::InputError("--episodes must be at least 1");
  if (options.best_fixed && options.preset != "default") throw lts::InputError("--best-fixed needs the default preset");
  return limit;
}

Exit train(const TrainOptions& options) {
  const double time_limit = checked_time_limit(options);
  const solver::Preset& preset = *solver::Preset::named(options.preset);
  const std::string checkpoint_path = options.output + ".checkpoint";
  const std::string memo_path = options.memo.empty() ? options.output + ".memo" : options.memo;
  const std::string curve_path = options.output + ".csv";
  if (options.output == "-") throw lts::InputError("the policy needs a file, since its checkpoint is kept beside it");
  for (const std::string& path : {memo_path, checkpoint_path, curve_path}) require_writable(path);
  solver::Learner::reserve_buffers();
  const lts::Limits limits = options.run.start();
  const std::vector<solver::Formula> corpus = solver::read_corpus(options.folders);
  std::error_code absent;
  solver::Memo memo;
  if (options.resume || std::filesystem::exists(memo_path, absent))
    memo = solver::parse_memo(*lts::read_source(memo_path));
  silence_z3();
  solver::Laboratory laboratory(preset, time_limit, memo, limits);
  solver::Trainer trainer(laboratory, corpus, {options.seed, options.episodes, options.held_out_percent});
  if (options.resume) trainer.resume(*lts::read_source(checkpoint_path));

  auto saved = Clock::now();
  const auto save = [&] {
    write_text(memo_path, solver::memo_text(memo));  // First, since a checkpoint needs all its measurements.
    write_text(checkpoint_path, trainer.checkpoint());
    saved = Clock::now();
  };
  save();
  std::optional<solver::FixedStrategy> fixed;
  const auto stop = lts::run_until_stopped([&] {
    while (!trainer.is_done()) {
      if (const char* reason = limits.stop_reason()) throw lts::Stopped(reason);
      const std::span<const CurvePoint> points = trainer.advance();
      if (Clock::now() - saved > std::chrono::seconds(30)) save();
      if (options.run.quiet || (points.empty() && trainer.episodes() % 20 != 0)) continue;
      const std::string line = fmt::format("episode {} of {}, {}", grouped(trainer.episodes()),
                                           grouped(options.episodes), counted(memo.size(), "measurement"));
      if (points.empty()) {
        print_status(line);
      } else {
        print_note(fmt::format("{}, loss {:.3f}\n{}", line, points.front().loss, score_lines(options, points)));
      }
    }
    write_text(options.output, solver::policy_text(preset, trainer.network()));
    write_text(curve_path, curve_csv(options, trainer.curve()));
    if (options.best_fixed) fixed = solver::best_fixed_strategy(laboratory, trainer.training_formulas());
  });
  without_memory_cap(save);  // The cap may be what stopped it.
  if (stop)
    throw lts::Stopped(
        fmt::format("{} after {}; add --resume to go on", *stop, counted(trainer.episodes(), "episode")));
  report(options, trainer.curve(), fixed);
  return Exit::Done;
}

}  // namespace
}  // namespace proviso::cli

int main(int argc, char** argv) {
  using namespace proviso::cli;
  std::vector<const char*> arguments{"proviso", "train"};
  arguments.insert(arguments.end(), argv + std::min(argc, 1), argv + argc);
  return dispatch("proviso", {describe_train(train)}, static_cast<int>(arguments.size()), arguments.data());
}
