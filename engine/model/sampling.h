#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "experiment/indices.h"
#include "model/lanes.h"

namespace atomlens::model {

// One of several independent samples of 0 ... range - 1, in no order; all of a range up to `size`,
// which is a power of two. It is a Latin hypercube: every remainder by `size` occurs once, and so
// does every size-th part of the range. The rest is left to chance, because picks at any fixed
// stride land on one phase of some periodic pattern.
std::vector<std::uint64_t> evenPicks(std::uint64_t range, std::uint32_t size, std::uint32_t round);

struct RequestPlace {
  std::uint32_t block = 0;
  std::uint32_t warp = 0;
  std::uint32_t trip = 0;
  std::uint32_t firstOperation = 0;
  std::uint32_t laneCount = 0;
};

std::uint32_t warpsPerBlock(const Launch& launch);
RequestPlace placeOf(const Launch& launch, std::uint64_t request);

// The random and skewed patterns draw row k with a weight of about 1 / (k + 1)^skew.
struct PowerLaw {
  double targets = 1;
  double skew = 0;
  std::uint32_t width = 1;
};

// Reads parts of a launch's indices.
class Sampler {
 public:
  Sampler(const Experiment& experiment, const Launch& launch);

  const Launch& launch() const { return launch_; }

  const std::optional<PowerLaw>& law() const { return law_; }

  // `wanted`, or fewer where a very long index expression would make that slow. A power of two
  // stays one.
  std::uint32_t affordable(std::uint32_t wanted) const;

  std::vector<Lanes> requests(std::span<const std::uint64_t> numbers) const;

  // One operation at random from each of `size` equal parts of a range; all of a shorter range.
  std::vector<std::uint32_t> operations(std::uint32_t first, std::uint32_t range,
                                        std::uint32_t size) const;

  // `size` different operations of the range, drawn with no regard to each other, so that pairs at
  // any distance are equally likely.
  std::vector<std::uint32_t> scattered(std::uint32_t first, std::uint32_t range,
                                       std::uint32_t size) const;

  // Without those of idle lanes, which are `1 - activeShare()` of all; but never none.
  double activeShare() const { return activeShare_; }
  std::vector<std::uint32_t> elementsOf(std::vector<std::uint32_t> operations) const;

 private:
  Indices indices_;
  Launch launch_;
  std::optional<PowerLaw> law_;
  double activeShare_;
  std::uint32_t slowdown_ = 1;
};

}  // namespace atomlens::model
