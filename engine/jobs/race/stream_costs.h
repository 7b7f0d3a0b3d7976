#pragma once

// What the model's rules for plain atomics do not cover: streams through DRAM, and ordering keys.

#include "jobs/race/key_sample.h"
#include "model/calibration.h"

namespace atomlens::race {

// Two kinds of work overlap, though never quite: a smooth maximum.
double overlapped(double oneUs, double otherUs);

// All in microseconds.
class StreamCosts {
 public:
  StreamCosts(const Job& job, const KeySample& sample, const Calibration& calibration,
              bool accumulates)
      : job_(job),
        sample_(sample),
        calibration_(calibration),
        tableBytes_(job.tableBytes() * (accumulates ? 2.0 : 1.0)) {}

  double stream(double bytes) const;

  // Of the shared pipe, for so many wavefronts to each warp's worth of values.
  double wavefronts(double each) const;

  // Global atomics on rows of `cellBytes` to a value, beside the input on its way through L2.
  double rowsThroughL2(double atomicsUs, std::uint32_t cellBytes) const;

  // `foldingUs` is the shared atomics' time where they do not just count.
  double partition(const Tuning& tuning, std::optional<double> foldingUs) const;
  double sortAndGather() const;

 private:
  const Job& job_;
  const KeySample& sample_;
  const Calibration& calibration_;
  double tableBytes_;  // written and, to accumulate, read
};

}  // namespace atomlens::race
