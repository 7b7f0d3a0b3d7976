#pragma once

#include "cuda/device/stopwatch.h"
#include "jobs/race/standings.h"
#include "jobs/race/track/racer.h"

namespace atomlens::race {

// Tunes, times and checks one strategy after another on a course.
class Heat {
 public:
  Heat(Course& course, Stopwatch& stopwatch, const Options& options, std::stop_token stop);

  // `racers` is not empty, and the likeliest comes first. Both throw Failed when the GPU does.
  Entry run(Strategy strategy, std::vector<KernelRacer>& racers);
  Entry run(Strategy strategy, Racer& racer);

  // On the keys that the course has now.
  OtherTime timeOn(OtherKeys keys, Racer& racer);

 private:
  double timeOnce(Racer& racer, std::uint32_t count);
  std::uint32_t countWithin(Racer& racer, double limitUs);
  KernelRacer& fastestOf(std::vector<KernelRacer>& racers, int& tried);

  Course& course_;
  Stopwatch& stopwatch_;
  const Options& options_;
  std::stop_token stop_;
};

}  // namespace atomlens::race
