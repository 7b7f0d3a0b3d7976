#include "model/backlog.h"

#include <algorithm>

namespace atomlens::model {
namespace {

constexpr double kMostSteps = 128;

}  // namespace

Backlog::Backlog(std::vector<HotWord> words, double trips, double changes, double quietChanges)
    : tripsPerStep_(std::max(trips / kMostSteps, 1.0)) {
  std::ranges::sort(words, std::greater(), &HotWord::updatesPerTrip);
  const double quiet = quietChanges * tripsPerStep_;
  for (int step = 1; step * tripsPerStep_ < trips; ++step) {
    // A warp waits for the hottest word that it meets.
    double waited = 0;
    double metNone = 1;
    for (const HotWord& word : words) {
      const double asked = std::min(word.updatesPerTrip * step * tripsPerStep_, changes);
      const double queue = asked - made_.back();
      if (queue <= quiet) break;
      const double chance = std::min(word.chance * tripsPerStep_, 1.0);
      waited += metNone * chance * queue;
      metNone *= 1 - chance;
    }
    made_.push_back(made_.back() + waited + metNone * quiet);
  }
}

double Backlog::madeBefore(double trip) const {
  const auto step = std::min(static_cast<std::size_t>(trip / tripsPerStep_), made_.size() - 1);
  return made_[step];
}

}  // namespace atomlens::model
