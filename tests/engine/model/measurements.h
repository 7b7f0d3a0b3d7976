#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiment/result.h"

namespace atomlens::model_test {

Experiment experimentOf(const std::string& flags);

// An H100's launch of it.
Launch launchFor(const Experiment& experiment);

// One kernel on a GPU. Ratios are per request issued, and empty where they were not counted.
struct TimedKernel {
  std::string flags;
  double medianUs = 0;
  std::optional<double> sectors;
  std::optional<double> l2Requests;
  std::optional<double> wavefronts;
};

// From an independent program.
std::vector<TimedKernel> referenceRows();

// Measured by AtomLens; no rule is fitted to them. `set` is as in GPU_held_out.tsv.
std::vector<TimedKernel> heldOutRows(const std::string& gpu, const std::string& set);

// Measured by AtomLens; the rules for CAS loops are fitted to them. `set` is as in GPU_fitted.tsv.
std::vector<TimedKernel> fittedRows(const std::string& gpu, const std::string& set);

// The value that this share of `values` does not exceed.
double quantile(std::vector<double> values, double share);

}  // namespace atomlens::model_test
