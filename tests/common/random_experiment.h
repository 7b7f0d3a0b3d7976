#pragma once

#include <random>

#include "experiment/legality.h"

namespace atomlens {

struct SizeBits {
  unsigned count = 31;
  unsigned targets = 31;
  unsigned grid = 21;
};

// Legal on `arch`, with about a third of its settings changed. Sizes are of any order of magnitude
// up to 2^bits, and seldom round.
inline Experiment randomExperiment(std::mt19937& random, Arch arch, const SizeBits& bits = {}) {
  const auto anySize = [&](unsigned most) { return 1 + random() % (1U << random() % (most + 1)); };
  for (;;) {
    Experiment experiment;
    for (const Axis& each : axes()) {
      const bool isSize =
          each.id == AxisId::Count || each.id == AxisId::Targets || each.id == AxisId::Grid;
      if (isSize || each.id == AxisId::Workload || each.values.empty() || random() % 3 != 0)
        continue;
      each.set(experiment, each.values[random() % each.values.size()].name);
    }
    experiment.count = anySize(bits.count);
    if (random() % 2 == 0) experiment.targets = anySize(bits.targets);
    if (random() % 3 == 0) experiment.block = anySize(10);
    if (random() % 3 == 0) experiment.grid = anySize(bits.grid);
    if (!refusal(experiment, arch)) return experiment;
  }
}

}  // namespace atomlens
