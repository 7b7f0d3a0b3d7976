#include "cuda/device/measure.h"

#include <algorithm>
#include <cmath>

#include "cuda/device/pilot.h"

namespace atomlens {
namespace {

bool isOneSum(const Experiment& e) {
  return e.workload == Workload::Scatter && e.space == Space::Global && !hasRows(e) &&
         (e.op == Op::Add || e.op == Op::Sub) && e.operand.kind != Operand::Kind::Literal &&
         (e.pattern == Pattern::Same || targetsOf(e) == 1);
}

// Empty when a sum overflows: JSON has no infinity.
std::vector<double> repeatSum(KernelTrial& trial, Bench& bench, const std::stop_token& stop) {
  constexpr std::size_t kRepeats = 6;
  std::vector<double> sums;
  while (sums.size() < kRepeats && !stop.stop_requested()) {
    trial.reset();
    trial.launch();
    bench.device().finish();
    sums.push_back(trial.firstElement());
    if (!std::isfinite(sums.back())) return {};
  }
  return sums;
}

}  // namespace

void measure(KernelTrial& trial, Bench& bench, Stopwatch& stopwatch, const Budget& budget,
             const std::stop_token& stop, Result& result) {
  constexpr double kLaunchesInLimit = 20;    // pilot, three samples and the counters' passes, twice
  constexpr double kDisplayLimitUs = 100e3;  // a longer kernel freezes the desktop
  double limitUs = 1e6 * budget.timeLimitSeconds / kLaunchesInLimit;
  if (bench.device().gpu().drivesDisplay) limitUs = std::min(limitUs, kDisplayLimitUs);
  bench.device().setWaitLimit(budget.timeLimitSeconds);

  result.launch = trial.timedLaunch();
  trial.prepare();
  // An operation-free launch first: it pays for loading the kernel, which would mislead the pilot.
  trial.setCount(0);
  trial.launch();
  bench.device().finish();
  const std::uint32_t width = widthOf(trial.experiment());
  const auto wholeRows = [width](std::uint32_t count) {
    return std::max(count / width, 1U) * width;
  };
  const std::uint32_t affordable =
      affordableCount(result.launch, limitUs, [&](std::uint32_t count) {
        trial.setCount(wholeRows(count));
        return stop.stop_requested() ? limitUs : stopwatch.once(trial).microseconds;
      });
  result.launch.count = wholeRows(affordable);
  if (stop.stop_requested()) return;

  result.verification = verify(trial.experiment(), result.launch, trial);
  if (result.verification->verdict == Verdict::Failed && budget.edited) {
    result.verification = {Verdict::CannotTell,
                           "It no longer computes the same. " + result.verification->detail};
  } else if (result.verification->verdict == Verdict::Failed) {
    result.failure = {ErrorKind::Failed,
                      "The kernel's result is wrong. " + result.verification->detail};
    return;
  }
  result.timing = {stopwatch.sample(trial, budget.sampleSeconds, stop)};
  result.latencyCycles = trial.latencyCycles();
  if (isOneSum(trial.experiment())) result.repeatedSums = repeatSum(trial, bench, stop);
}

}  // namespace atomlens
