#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "jobs/race/strategies.h"

namespace atomlens::race {

// Stretches of a job's keys from all over its input: enough to say how they collide.
class KeySample {
 public:
  explicit KeySample(const Job& job);

  bool isSorted() const { return std::ranges::is_sorted(keys_); }
  double hottestShare() const;
  double mostUpdates() const { return count_ * hottestShare(); }  // too high where no key is hot

  // Of the keys, the share that is distinct within its warp, and that starts a run in a thread that
  // reads `span` consecutive ones and sees each as key / `width`.
  double distinctInWarp() const;
  double runStarts(std::uint32_t span, std::uint32_t width = 1) const;

  // runStarts() for a launch, in which every thread that has keys sends at least its last run.
  double runsSent(const Tuning& tuning, int smCount, std::uint32_t width) const;

  // The share that a block's hash table with that many slots would send on to the table.
  double cacheMisses(std::uint32_t slotCount) const;

  // The most lanes on one bank, on average, where each lane reads four consecutive keys.
  using SlotOf = std::function<std::uint32_t(std::uint32_t key, std::uint32_t lane)>;
  double bankConflicts(const SlotOf& slotOf) const;

 private:
  std::vector<std::uint32_t> keys_;
  double count_;  // of the job
  bool hasRows_;
};

}  // namespace atomlens::race
