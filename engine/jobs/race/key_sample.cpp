#include "jobs/race/key_sample.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "experiment/indices.h"
#include "jobs/race/plan.h"

namespace atomlens::race {

KeySample::KeySample(const Job& job) : count_(job.count()), hasRows_(job.hasRows()) {
  constexpr std::uint32_t kStretch = 1024;
  constexpr std::uint32_t kStretches = 128;
  const Indices indices(job.keysAlone());
  keys_.resize(std::min(job.count(), kStretch * kStretches));
  const std::uint32_t step = std::max(job.count() / kStretches / kStretch, 1U);
  for (std::uint32_t at = 0; at < keys_.size(); at += kStretch) {
    const std::size_t size = std::min<std::size_t>(keys_.size() - at, kStretch);
    indices.elements(at * step, std::span(keys_).subspan(at, size));
  }
}

double KeySample::hottestShare() const {
  std::unordered_map<std::uint32_t, double> counts;
  double most = 0;
  for (const std::uint32_t key : keys_) most = std::max(most, ++counts[key]);
  return most / keys_.size();
}

double KeySample::distinctInWarp() const {
  double distinct = 0;
  for (std::size_t k = 0; k < keys_.size(); ++k) {
    const std::uint32_t* here = &keys_[k];
    distinct += std::find(here - k % kWarpSize, here, *here) == here ? 1 : 0;
  }
  return distinct / keys_.size();
}

double KeySample::runStarts(std::uint32_t span, std::uint32_t width) const {
  // A run goes on into the thread's next stretch, which is far away in the input.
  const std::size_t far = keys_.size() / 2 + 1;
  double starts = 0;
  for (std::size_t k = 0; k < keys_.size(); ++k) {
    const std::uint32_t before = keys_[k % span == 0 ? (k + far) % keys_.size() : k - 1];
    starts += keys_[k] / width != before / width ? 1 : 0;
  }
  return starts / keys_.size();
}

double KeySample::runsSent(const Tuning& tuning, int smCount, std::uint32_t width) const {
  if (hasRows_) return runStarts(kRowsInRun);
  const std::uint32_t span = 4 * tuning.depth;
  const double threads = double{1} * smCount * tuning.blocksPerSm * tuning.block;
  return std::max(runStarts(span, width), std::min(threads / count_, 1.0 / span));
}

double KeySample::cacheMisses(std::uint32_t slotCount) const {
  constexpr std::uint32_t kVacant = ~0U;
  std::vector<std::uint32_t> owners(slotCount, kVacant);
  const std::size_t warmUp = keys_.size() / 2;
  double misses = 0;
  for (std::size_t k = 0; k < keys_.size(); ++k) {
    std::uint32_t& owner = owners[std::uint64_t{keys_[k] * 0x9e3779b9U} * slotCount >> 32];
    if (k >= warmUp && owner != keys_[k]) ++misses;
    if (owner == kVacant) owner = keys_[k];
  }
  return misses / (keys_.size() - warmUp);
}

double KeySample::bankConflicts(const SlotOf& slotOf) const {
  constexpr std::size_t kRead = 4 * kWarpSize;
  double total = 0;
  double requests = 0;
  for (std::size_t first = 0; first + kRead <= keys_.size(); first += kRead) {
    for (std::size_t k = 0; k < 4; ++k, ++requests) {
      std::array<int, kWarpSize> lanes{};
      for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
        ++lanes[slotOf(keys_[first + 4 * lane + k], lane) % kWarpSize];
      }
      total += std::ranges::max(lanes);
    }
  }
  return requests > 0 ? total / requests : 1;
}

}  // namespace atomlens::race
