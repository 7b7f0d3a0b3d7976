#include "model/footprint.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/census.h"

namespace atomlens::model {
namespace {

constexpr std::uint32_t kScatteredSize = 8192;
constexpr std::uint32_t kBurstSize = 2048;

// The most distinct keys that there can be, going by their range, stride and varying bits.
double structuralBound(std::span<const std::uint32_t> keys) {
  const auto [lowest, highest] = std::ranges::minmax(keys);
  std::uint32_t varying = 0;
  std::uint32_t stride = 0;
  for (const std::uint32_t key : keys) {
    varying |= key ^ lowest;
    if (stride != 1) stride = std::gcd(stride, key - lowest);
  }
  const std::uint32_t steps = stride == 0 ? 0 : (highest - lowest) / stride;
  return std::min(steps + 1.0, std::ldexp(1.0, std::popcount(varying)));
}

// No sample shows a power law's long tail, but the law does: a group with a share p of the weight
// is missed by n draws with the chance exp(-n p). Groups of like weight are taken together.
double expectedDistinct(const PowerLaw& law, double operations, std::uint32_t size) {
  const double rowsPerGroup = static_cast<double>(size) / law.width;
  // A group gets the whole weight of each row that reaches into it.
  const double overlap = static_cast<double>(size + law.width - std::gcd(size, law.width)) / size;
  const double draws = operations / law.width * overlap;
  const auto weightBelow = [&](double group) {
    const double x = std::min(group * rowsPerGroup, law.targets) + 0.5;
    const double rise = 1 - law.skew;
    return std::abs(rise) < 1e-3 ? std::log(x) : std::pow(x, rise) / rise;
  };
  const double groups = std::ceil(law.targets / rowsPerGroup);
  const double total = weightBelow(groups) - weightBelow(0);
  double distinct = 0;
  for (double first = 0; first < groups;) {
    const double end = std::min(std::floor(first * 1.1) + 1, groups);
    const double share = (weightBelow(end) - weightBelow(first)) / total / (end - first);
    distinct -= (end - first) * std::expm1(-draws * share);
    first = end;
  }
  return distinct;
}

}  // namespace

Stretch::Stretch(const Sampler& sampler, std::uint32_t first, std::uint32_t length)
    : length_(length * sampler.activeShare()),
      law_(sampler.law()),
      elements_(sampler.elementsOf(sampler.scattered(first, length, kScatteredSize))) {
  const std::uint32_t size = std::min(length, sampler.affordable(kBurstSize));
  std::vector<std::uint32_t> operations(size);
  std::iota(operations.begin(), operations.end(), first + (length - size) / 3 / size * size);
  burst_ = sampler.elementsOf(std::move(operations));
}

double Stretch::distinct(std::uint32_t size) const {
  if (law_ && length_ > static_cast<double>(elements_.size()))
    return expectedDistinct(*law_, length_, size);
  const std::vector<std::uint32_t> groups = groupsOf(elements_, size);
  // Consecutive operations that share a group count once, however the rest of the run goes.
  const double byBursts = distinctInBurst(size) * length_ / burstLength();
  const Census census(groups, length_);
  const double bound = structuralBound(groups);
  // One burst can be unlike the others, and then the sample has seen more than it allows.
  const bool typical = byBursts >= census.distinct(bound) / 4;
  return census.distinct(typical ? std::min(bound, byBursts) : bound);
}

double Stretch::distinctInBurst(std::uint32_t size) const {
  return static_cast<double>(Census(groupsOf(burst_, size), length_).entries().size());
}

std::vector<std::uint32_t> groupsOf(std::span<const std::uint32_t> elements, std::uint32_t size) {
  std::vector<std::uint32_t> groups(elements.begin(), elements.end());
  for (std::uint32_t& group : groups) group >>= std::countr_zero(size);
  return groups;
}

}  // namespace atomlens::model
