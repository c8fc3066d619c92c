#include "solver/training/checkpoint.hpp"

#include <boost/algorithm/hex.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solver/policy/word_reader.hpp"
#include "solver/training/corpus.hpp"

namespace proviso::solver {
namespace {

constexpr unsigned checkpoint_version = 1;

/// A curve point's fields, in the order of the file.
auto fields_of(auto& point) {
  return std::tie(point.episodes, point.steps, point.epsilon, point.loss, point.folder, point.formulas, point.solved,
                  point.solved_by_plain, point.speed_up);
}

}  // namespace

std::string checkpoint_text(const Checkpoint& checkpoint) {
  std::string body =
      fmt::format("setup {}\nloss {}\nepisodes {}\n", checkpoint.setup, checkpoint.loss, checkpoint.episodes.size());
  for (const auto& [formula, has_clock, actions] : checkpoint.episodes) {
    body += fmt::format("{} {:d} {} {}\n", formula, has_clock, actions.size(), fmt::join(actions, " "));
  }
  body += fmt::format("curve {}\n", checkpoint.curve.size());
  for (const CurvePoint& point : checkpoint.curve) {
    const auto fields = fields_of(point);
    body += fmt::format("{:d} {}\n", point.held_out, fmt::join(fields, " "));
  }
  body += fmt::format("learner {}\n", boost::algorithm::hex(checkpoint.learner));
  return fmt::format("proviso-checkpoint {}\ndigest {}\n{}", checkpoint_version, digest_of(body), body);
}

Checkpoint parse_checkpoint(const lts::Source& source, std::uint64_t setup) {
  WordReader reader(source);
  reader.expect_header("checkpoint", checkpoint_version);
  reader.expect("digest");
  const std::string_view body =
      std::string_view(source.text).substr(std::min(source.text.find("setup"), source.text.size()));
  if (reader.number<std::uint64_t>() != digest_of(body)) reader.fail("the checkpoint was changed or cut short");
  reader.expect("setup");
  Checkpoint checkpoint{.setup = reader.number<std::uint64_t>()};
  if (checkpoint.setup != setup) reader.fail("the checkpoint is of a run with other formulas or options");
  reader.expect("loss");
  checkpoint.loss = reader.number<double>();
  reader.expect("episodes");
  checkpoint.episodes.resize(reader.index(body.size()));
  for (auto& [formula, has_clock, actions] : checkpoint.episodes) {
    formula = reader.number<std::size_t>();
    has_clock = reader.index(2) == 1;
    actions.resize(reader.index(body.size()));
    for (std::size_t& action : actions) action = reader.index(64);
  }
  reader.expect("curve");
  checkpoint.curve.resize(reader.index(body.size()));
  for (CurvePoint& point : checkpoint.curve) {
    point.held_out = reader.index(2) == 1;
    std::apply([&]<class... Field>(Field&... field) { ((field = reader.number<Field>()), ...); }, fields_of(point));
  }
  reader.expect("learner");
  try {
    checkpoint.learner = boost::algorithm::unhex(std::string(reader.word()));
  } catch (const boost::algorithm::hex_decode_error&) {
    reader.fail("expected hexadecimal digits");
  }
  return checkpoint;
}

}  // namespace proviso::solver
