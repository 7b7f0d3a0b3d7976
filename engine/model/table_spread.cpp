#include "model/table_spread.h"

#include <algorithm>

#include "model/census.h"
#include "model/footprint.h"

namespace atomlens {

TableSpread tableSpread(const Experiment& experiment, const Launch& launch, std::uint32_t maxBins) {
  constexpr std::uint32_t kSampleSize = 1U << 17;
  const model::Sampler sampler(experiment, launch);
  const std::vector<std::uint32_t> elements =
      sampler.elementsOf(sampler.operations(0, launch.count, kSampleSize));
  TableSpread spread{.targets = tableSizeOf(experiment),
                     .exact = launch.count <= sampler.affordable(kSampleSize)};
  spread.elementsPerBin = (spread.targets - 1) / std::max(maxBins, 1U) + 1;
  spread.shares.resize((spread.targets - 1) / spread.elementsPerBin + 1);
  for (const std::uint32_t element : elements) ++spread.shares[element / spread.elementsPerBin];
  for (double& share : spread.shares) share /= static_cast<double>(elements.size());

  const model::Census census(elements,
                             spread.exact ? elements.size() : launch.count * sampler.activeShare());
  spread.hottestElement = census.commonest().key;
  spread.elementsTouched = static_cast<double>(census.entries().size());
  if (!spread.exact) {
    spread.elementsTouched =
        std::max(spread.elementsTouched, model::Stretch(sampler, 0, launch.count).distinct(1));
  }
  spread.hottestShare = std::max(census.largestShare(), 1 / spread.elementsTouched);
  return spread;
}

}  // namespace atomlens
