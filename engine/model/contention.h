#pragma once

// How updates from different warps get in each other's way in a retry loop.

#include <unordered_map>

#include "experiment/experiment.h"
#include "model/backlog.h"
#include "model/sampling.h"

namespace atomlens::model {

// The share of a shared table's meetings in which the word changes. Otherwise no lane retries: for
// a maximum that is not a new one, or a float sum that is too large for its operand.
double changingShare(const Experiment& experiment, const Sampler& sampler, double lanesPerWord);

// What the warps in flight want of each word of a global table.
class WordQueues {
 public:
  // `residentThreads` of the grid run at once.
  WordQueues(const Experiment& experiment, const Sampler& sampler, double residentThreads,
             double lanesPerWord);

  struct Queue {
    double rounds = 0;       // attempts that it loses to other warps
    double changesLeft = 0;  // after those, for its own lanes
  };

  // For `lanes` of one warp, once `progress` (0 to 1) of the word's updates have had their turn.
  Queue at(std::uint32_t word, unsigned lanes, double progress) const;

  // The chance that a rival for one of a warp's words does not want another of them too.
  double unrelatedShare() const { return unrelatedShare_; }

 private:
  std::unordered_map<std::uint32_t, double> updatesOfHot_;  // over the launch
  double updatesOfOthers_ = 0;
  double rivalsPerUpdate_ = 0;
  double changes_;
  double trips_;  // that fill the GPU, one after the other
  bool seeksRecords_;
  double unrelatedShare_;
  Backlog backlog_;
};

// Other warps in flight on a typical lane's line of global memory, once the SMs are out of step.
double rivalsPerLine(const Experiment& experiment, const Sampler& sampler, double residentThreads,
                     double lanesPerLine);

}  // namespace atomlens::model
