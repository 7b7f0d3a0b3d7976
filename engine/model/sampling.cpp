#include "model/sampling.h"

#include <algorithm>
#include <numeric>

namespace atomlens::model {
namespace {

// A bijection on the numbers of `bits` bits that scrambles them.
std::uint32_t scrambled(std::uint32_t x, unsigned bits) {
  const std::uint32_t mask = UINT32_MAX >> (32 - bits);
  for (const std::uint32_t odd : {0x9e3779b1U, 0x85ebca6bU, 0xc2b2ae35U, 0x27d4eb2fU}) {
    x = (x * odd + (odd >> 7)) & mask;
    x ^= x >> (bits / 2 + 1);
  }
  return x;
}

// The model has no request without a lane, so one that is all idle gets a lane on element 0.
void dropIdleLanes(Lanes& lanes) {
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    if (lanes.element[lane] != kIdleKey) continue;
    lanes.element[lane] = 0;
    lanes.active &= ~laneBit(lane);
  }
  lanes.active = std::max(lanes.active, laneBit(0));
}

}  // namespace

std::vector<std::uint64_t> evenPicks(std::uint64_t range, std::uint32_t size, std::uint32_t round) {
  const unsigned bits = std::max(std::countr_zero(size), 1);
  const std::uint64_t rows = (range + size - 1) / size;
  const std::uint32_t salt = mixBits(round + 1);
  std::vector<std::uint64_t> picks;
  for (std::uint32_t k = 0; k < size; ++k) {
    const std::uint64_t part = scrambled(k + salt, bits) % size;
    const std::uint64_t row = (part * rows + mixBits(k + salt) % rows) / size;
    const std::uint64_t pick =
        row * size + scrambled(scrambled(part, bits) + (salt >> 16), bits) % size;
    if (pick < range) picks.push_back(pick);
  }
  return picks;
}

std::uint32_t warpsPerBlock(const Launch& launch) {
  return (launch.block + kWarpSize - 1) / kWarpSize;
}

RequestPlace placeOf(const Launch& launch, std::uint64_t request) {
  const std::uint64_t blockTrips = request / warpsPerBlock(launch);
  RequestPlace place{.block = static_cast<std::uint32_t>(blockTrips % launch.grid),
                     .warp = static_cast<std::uint32_t>(request % warpsPerBlock(launch)),
                     .trip = static_cast<std::uint32_t>(blockTrips / launch.grid)};
  const std::uint32_t firstThread = place.warp * kWarpSize;
  place.firstOperation = blockTrips * launch.block + firstThread;
  place.laneCount =
      std::min({kWarpSize, launch.block - firstThread, launch.count - place.firstOperation});
  return place;
}

Sampler::Sampler(const Experiment& experiment, const Launch& launch)
    : indices_(experiment), launch_(launch), activeShare_(activeShareOf(experiment)) {
  constexpr std::size_t kQuickSteps = 64;
  if (const auto formula = formulaOf(experiment)) {
    slowdown_ += formula->steps().size() / kQuickSteps;
  } else if (!experiment.keys) {
    law_ = {static_cast<double>(targetsOf(experiment)),
            experiment.pattern == Pattern::Skewed ? experiment.skew : 0, experiment.width};
  }
}

std::uint32_t Sampler::affordable(std::uint32_t wanted) const {
  return std::max(wanted / std::bit_floor(slowdown_), 1U);
}

std::vector<Lanes> Sampler::requests(std::span<const std::uint64_t> numbers) const {
  std::vector<Lanes> requests(numbers.size());
  std::vector<std::uint32_t> values(numbers.size() * kWarpSize);
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    const RequestPlace place = placeOf(launch_, numbers[k]);
    requests[k].block = place.block;
    requests[k].active = UINT32_MAX >> (kWarpSize - place.laneCount);
    std::iota(values.data() + k * kWarpSize, values.data() + (k + 1) * kWarpSize,
              place.firstOperation);
  }
  indices_.elementsAt(values);
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    std::copy_n(&values[k * kWarpSize], kWarpSize, requests[k].element.begin());
    if (activeShare_ < 1) dropIdleLanes(requests[k]);
  }
  return requests;
}

std::vector<std::uint32_t> Sampler::operations(std::uint32_t first, std::uint32_t range,
                                               std::uint32_t size) const {
  std::vector<std::uint32_t> picked(std::min(range, affordable(size)));
  std::uint64_t begin = 0;
  for (std::uint32_t k = 0; k < picked.size(); ++k) {
    const std::uint64_t end = (k + std::uint64_t{1}) * range / picked.size();
    picked[k] = first + begin + (mixBits(k + 1) * (end - begin) >> 32);
    begin = end;
  }
  return picked;
}

std::vector<std::uint32_t> Sampler::scattered(std::uint32_t first, std::uint32_t range,
                                              std::uint32_t size) const {
  std::vector<std::uint32_t> picked(std::min(range, affordable(size)));
  const unsigned bits = std::bit_width(range - 1) + (range == 1 ? 1 : 0);
  std::uint32_t counter = 0;
  for (std::uint32_t& operation : picked) {
    do operation = scrambled(counter++, bits);
    while (operation >= range);
    operation += first;
  }
  return picked;
}

std::vector<std::uint32_t> Sampler::elementsOf(std::vector<std::uint32_t> operations) const {
  indices_.elementsAt(operations);
  if (std::erase(operations, kIdleKey) > 0 && operations.empty()) operations = {0};
  return operations;
}

}  // namespace atomlens::model
