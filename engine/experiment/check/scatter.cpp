// Which launches to check a scatter with, and what to say of them.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "base/units.h"
#include "experiment/check/checks.h"
#include "experiment/check/replay.h"
#include "experiment/indices.h"
#include "experiment/numbers.h"

namespace atomlens {
namespace {

// Enough for blocks on every SM to race, and few enough to replay in milliseconds.
constexpr std::uint32_t kCheckedThreads = 1U << 15;

// Two and a half trips of the grid-stride loop or more, ending inside a warp.
Launch checkedLaunch(const Experiment& experiment, const Launch& timed) {
  const std::uint32_t multiple = experiment.space == Space::Cluster ? experiment.clusterSize : 1;
  const std::uint32_t grid = kCheckedThreads / timed.block / multiple * multiple;
  return {std::min(timed.count, kCheckedThreads * 5 / 2 + 13), timed.block,
          std::min(timed.grid, grid)};
}

// Values on which the operation leaves a trace. On a zeroed table an empty kernel passes min.
std::vector<Bits> initialValues(const Experiment& experiment) {
  const Arithmetic arithmetic(experiment.type);
  const long double literal = parseLiteral(experiment.operand.literal);
  switch (experiment.op) {
    case Op::Min: return {arithmetic.highest()};
    case Op::Max: return {arithmetic.lowest()};
    case Op::Inc:
    case Op::Dec:
    case Op::And: return {arithmetic.allOnes()};
    case Op::Or: return {0};
    case Op::Cas: return {0, arithmetic.encode(41)};
    case Op::Exch: return {arithmetic.encode(literal == 41 ? 43 : 41)};
    default:
      // A float starts at the operand's own size, which neither hides it nor spoils exactness.
      if (!arithmetic.info().isFloat()) return {arithmetic.encode(41)};
      return {arithmetic.encode(experiment.op == Op::Sub && literal != 0 ? -literal : literal)};
  }
}

std::string blindSpot(const Experiment& experiment) {
  const bool literal = experiment.operand.kind == Operand::Kind::Literal;
  switch (experiment.op) {
    case Op::Add:
    case Op::Sub: return {};
    case Op::Plain: return "Lost updates are expected here, and do not fail the check.";
    case Op::Inc:
    case Op::Dec:
      return literal ? "Updates lost in whole cycles of the counter leave no trace."
                     : "Where an element's operands differ, only its range can be checked.";
    case Op::Xor: return "Equal updates lost in pairs leave no trace.";
    default: return "A lost update leaves no trace where another one hides it.";
  }
}

class ScatterCheck {
 public:
  ScatterCheck(const Experiment& experiment, const Launch& timed, CheckedKernel& kernel)
      : experiment_(experiment), launch_(checkedLaunch(experiment, timed)), kernel_(kernel) {}

  Verification run() {
    if (auto problem = findIndices()) return {Verdict::Failed, *problem};
    Verification result{.caveat = blindSpot(experiment_)};
    const std::vector<Bits> initials = initialValues(experiment_);
    for (const Bits initial : initials) {
      if (auto problem = checkTable(initial, result)) return {Verdict::Failed, *problem};
    }
    if (usesResult(experiment_) && experiment_.op != Op::Plain) {
      if (auto problem = checkReturned(initials[0], result)) return {Verdict::Failed, *problem};
    }
    if (result.verdict == Verdict::CannotTell) {
      result.detail =
          "These updates leave the table as it was, so no check can tell that they ran.";
    }
    if (usesOwnValues(experiment_) && !checksOwnValues(experiment_))
      result.caveat += " The check has small whole numbers in place of your values.";
    result.caveat = trimmed(result.caveat);
    return result;
  }

 private:
  std::optional<std::string> findIndices() {
    const std::uint32_t rows = (launch_.count + experiment_.width - 1) / experiment_.width;
    indices_.resize(rows);
    Indices(experiment_).raw(0, indices_);
    if (experiment_.pattern != Pattern::Skewed) return {};
    const std::vector<std::uint32_t> onHost = std::exchange(indices_, kernel_.skewedIndices(rows));
    for (std::size_t i = 0; i < onHost.size(); ++i) {
      const double host = onHost[i];
      if (std::abs(indices_[i] - host) <= 1 + 0.01 * host) continue;
      return fmt::format("Skewed draw {} is {} on the GPU and {} on the host.", i, indices_[i],
                         host);
    }
    return {};
  }

  std::optional<std::string> checkTable(Bits initial, Verification& result) {
    const Replay replay(experiment_, launch_, initial, indices_);
    const Observation observed = kernel_.observe(replay.launch(), initial, replay.slots());
    if (auto problem = replay.tableMismatch(observed)) return problem;
    if (!replay.changesTable()) return {};
    const std::string count = formatCount(replay.launch().count);
    result.verdict = Verdict::Passed;
    result.detail = fmt::format(
        "After a separate launch of {} updates, the whole table agrees with a replay on the host.",
        count);
    if (experiment_.op == Op::Plain) result.lostUpdates = replay.lostUpdates(observed);
    if (replay.launch().count < launch_.count) {
      result.caveat += fmt::format(
          " Past {} updates a sum outgrows the type's precision; the check stops there, and the "
          "timed launch does not.",
          count);
    }
    return {};
  }

  std::optional<std::string> checkReturned(Bits initial, Verification& result) {
    Launch oneEach = launch_;
    oneEach.count = std::min<std::uint64_t>(launch_.count, launch_.threads());
    const Replay replay(experiment_, oneEach, initial, indices_);
    const Observation observed = kernel_.observe(replay.launch(), initial, replay.slots());
    if (auto problem = replay.tableMismatch(observed)) return problem;
    result.detail += fmt::format(" {} returned values form an unbroken chain on each element.",
                                 formatCount(replay.launch().count));
    return replay.returnedMismatch(observed);
  }

  const Experiment& experiment_;
  Launch launch_;
  CheckedKernel& kernel_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace

bool checksOwnValues(const Experiment& experiment) {
  return usesOwnValues(experiment) && !typeInfo(experiment.type).isFloat() &&
         experiment.op != Op::Plain;
}

Verification verifyScatter(const Experiment& experiment, const Launch& timed,
                           CheckedKernel& kernel) {
  return ScatterCheck(experiment, timed, kernel).run();
}

}  // namespace atomlens
