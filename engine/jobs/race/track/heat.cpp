#include "jobs/race/track/heat.h"

#include <algorithm>
#include <chrono>

#include "cuda/device/pilot.h"

namespace atomlens::race {
namespace {

constexpr double kTuningLaunchUs = 5000;  // slower strategies are tuned on the first keys
constexpr std::size_t kFinalists = 4;
constexpr int kFinalRounds = 4;
constexpr double kSampleSeconds = 0.05;

}  // namespace

Heat::Heat(Course& course, Stopwatch& stopwatch, const Options& options, std::stop_token stop)
    : course_(course), stopwatch_(stopwatch), options_(options), stop_(std::move(stop)) {}

double Heat::timeOnce(Racer& racer, std::uint32_t count) {
  racer.prepare();
  racer.setCount(count);
  return stopwatch_.once(racer).microseconds;
}

std::uint32_t Heat::countWithin(Racer& racer, double limitUs) {
  // One key: this loads the kernels and finds the cost of clearing and merging.
  timeOnce(racer, 1);
  const double fixedUs = timeOnce(racer, 1);
  const Launch widest{course_.job().count(), 1024, 2U * course_.bench().device().gpu().smCount};
  return affordableCount(widest, limitUs, [&](std::uint32_t count) {
    return std::max(timeOnce(racer, count) - fixedUs, 1.0);
  });
}

// One launch of each while the budget lasts, then more of the best few.
KernelRacer& Heat::fastestOf(std::vector<KernelRacer>& racers, int& tried) {
  using Clock = std::chrono::steady_clock;
  const std::uint32_t count = countWithin(racers.front(), kTuningLaunchUs);
  const auto deadline = Clock::now() + std::chrono::duration<double>(options_.tuneSeconds);
  const auto spent = [&] { return stop_.stop_requested() || Clock::now() >= deadline; };
  struct Score {
    KernelRacer* racer;
    double meanUs;
  };
  std::vector<Score> scores;
  for (KernelRacer& racer : racers) {
    scores.push_back({&racer, timeOnce(racer, count)});
    if (spent()) break;
  }
  tried = static_cast<int>(scores.size());
  std::ranges::sort(scores, {}, &Score::meanUs);
  scores.resize(std::min(scores.size(), kFinalists));
  for (int round = 2; round <= kFinalRounds + 1 && !spent(); ++round) {
    for (Score& score : scores)
      score.meanUs += (timeOnce(*score.racer, count) - score.meanUs) / round;
  }
  return *std::ranges::min(scores, {}, &Score::meanUs).racer;
}

Entry Heat::run(Strategy strategy, std::vector<KernelRacer>& racers) {
  int tried = 0;
  KernelRacer& fastest = fastestOf(racers, tried);
  Entry entry = run(strategy, fastest);
  entry.tuning = fastest.tuning();
  entry.tried = tried;
  return entry;
}

OtherTime Heat::timeOn(OtherKeys keys, Racer& racer) {
  constexpr double kLongestUs = 50'000;
  constexpr double kBriefSeconds = 0.005;
  const std::uint32_t all = course_.job().count();
  const std::uint32_t count =
      countWithin(racer, std::min(kLongestUs, 1e6 * options_.launchSeconds));
  return {keys, stopwatch_.sample(racer, kBriefSeconds, stop_).medianUs() * all / count,
          count < all};
}

// Timed afresh, since the best of many tuning runs is also the luckiest.
Entry Heat::run(Strategy strategy, Racer& racer) {
  const Job& job = course_.job();
  Entry entry{strategy};
  const std::uint32_t count = countWithin(racer, 1e6 * options_.launchSeconds);
  if (count < job.count()) entry.timedCount = count;
  if (stop_.stop_requested()) return entry;
  const Timing timing = stopwatch_.sample(racer, kSampleSeconds, stop_);
  entry.timeUs = {timing.medianUs() * job.count() / count};
  entry.spread = timing.spread();
  if (strategy == Strategy::Floor || stop_.stop_requested()) return entry;

  const Check check =
      course_.check(strategy, count, [&](const DeviceCall& input) { racer.run(input); });
  entry.verification = check.verification;
  entry.roundingError = check.roundingError;
  if (check.verification.verdict != Verdict::Failed) return entry;
  const bool ownRule = strategy == Strategy::Cub && job.ordersFloats() && job.hasOwnValues();
  entry.failed = !ownRule;
  entry.timeUs = Maybe<double>::absent(
      (ownRule ? "It orders NaN or -0.0 in another way. " : "Its result is wrong. ") +
      check.verification.detail);
  return entry;
}

}  // namespace atomlens::race
