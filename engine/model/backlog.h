#pragma once

// Hot words of global memory fall behind the warps that want them.

#include <vector>

namespace atomlens::model {

// A word makes its changes one after the other. Warps that miss it run on through their trips, so
// its queue grows until enough of them wait in it to hold the launch back.
class Backlog {
 public:
  struct HotWord {
    double updatesPerTrip = 0;
    double chance = 0;  // that a request has a lane on it
  };

  Backlog() = default;

  // A word stops after `changes`. A trip that meets no hot word lasts for `quietChanges` of one.
  Backlog(std::vector<HotWord> words, double trips, double changes, double quietChanges);

  // The most changes that a word can have made when a typical warp begins this trip.
  double madeBefore(double trip) const;

 private:
  double tripsPerStep_ = 1;
  std::vector<double> made_ = {0};  // before each step
};

}  // namespace atomlens::model
