#include "lts/fsp/process_size.hpp"

#include <algorithm>

#include "lts/fsp/open_terms.hpp"

namespace proviso::lts::fsp {
namespace {

class SizeEstimator {
 public:
  explicit SizeEstimator(Evaluator& evaluator)
      : evaluator_(evaluator), terms_(evaluator, [](const guarded::Expr&) { return false; }) {}

  double size(const LocalDefinition& local, Frame frame) {
    const double instances = values(local.indices, frame);
    return instances * (1 + size(local.body, frame));
  }

 private:
  double size(const LocalProcess& local, const Frame& frame) {
    double total = 0;
    for (const LocalProcess& branch : local.branches) total = std::max(total, size(branch, frame));
    for (const Alternative& alternative : local.alternatives) {
      Frame inner = frame;
      double ways = 1;
      for (const Label& label : alternative.actions) total += ways *= values(label, inner);
      total += ways * size(alternative.next, inner);
    }
    return total;
  }

  double values(const Label& label, Frame& frame) {
    double product = 1;
    for (const LabelPart& part : label) {
      try {
        product *= values(part, frame);
      } catch (const InputError&) {
        break;
      } catch (const NotSymbolic&) {
        break;
      }
    }
    return product;
  }

  double values(const LabelPart& part, Frame& frame) {
    using Kind = LabelPart::Kind;
    if (part.kind == Kind::Word || part.kind == Kind::Index) return 1;
    if (part.kind == Kind::Range) {
      const guarded::Expr low = terms_.number(part.bounds[0], frame);
      const guarded::Expr high = terms_.number(part.bounds[1], frame);
      const guarded::Range hull{low.range().low, std::max(low.range().low, high.range().high)};
      // Of a bound that may wrap nothing is known, and to assume the worst would make small processes symbolic.
      if (low.may_wrap() || high.may_wrap()) return 1;
      bind(part, hull, frame);
      return static_cast<double>(hull.size());
    }
    double count = 0;
    if (part.kind == Kind::Set && !part.variable) {
      for (const Label& member : part.members) {
        Frame inner = frame;
        count += values(member, inner);
      }
      return count;
    }
    guarded::Range hull;
    Bindings bindings;
    evaluator_.expand({part}, frame.known, bindings, [&](std::span<const Value> member, Environment) {
      const guarded::Integer number = member.front().number;
      hull = count++ == 0 ? guarded::Range{number, number}
                          : guarded::Range{std::min(hull.low, number), std::max(hull.high, number)};
    });
    bind(part, hull, frame);
    return count;
  }

  void bind(const LabelPart& part, const guarded::Range& hull, Frame& frame) {
    if (!part.variable) return;
    frame.open.emplace_back(part.variable->text, terms_.variable(std::string(part.variable->text), hull));
  }

  Evaluator& evaluator_;
  OpenTerms terms_;
};

}  // namespace

double estimate_size(const ProcessDefinition& definition, Environment parameters, Evaluator& evaluator) {
  SizeEstimator estimator(evaluator);
  double total = 0;
  for (const LocalDefinition& local : definition.locals) total += estimator.size(local, {parameters});
  return total;
}

}  // namespace proviso::lts::fsp
