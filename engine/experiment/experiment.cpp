#include "experiment/experiment.h"

#include <algorithm>

namespace atomlens {
namespace {

constexpr std::uint32_t kBlocksPerSm = 8;

// The default table outside global memory fits every GPU's shared memory.
constexpr std::uint32_t kSharedTargets = 256;
constexpr std::uint32_t kMostSharedElements = 4096;

std::uint32_t elementsInRows(std::uint64_t rows, const Experiment& experiment) {
  return std::min<std::uint64_t>(rows * widthOf(experiment), UINT32_MAX);
}

std::uint32_t rowsWithin(std::uint32_t elements, const Experiment& experiment) {
  return std::max(elements / widthOf(experiment), 1U);
}

}  // namespace

bool isLatencyChain(const Experiment& experiment) {
  return experiment.workload == Workload::Scatter && experiment.measure == Measure::Latency;
}

std::uint32_t countOf(const Experiment& experiment) {
  if (experiment.keys) return experiment.count.value_or(experiment.keys->count);
  return experiment.count.value_or(
      rowsWithin(isLatencyChain(experiment) ? 1U << 15 : 1U << 25, experiment));
}

std::uint32_t widthOf(const Experiment& experiment) {
  return experiment.workload == Workload::Scatter ? experiment.width : 1;
}

bool hasRows(const Experiment& experiment) { return widthOf(experiment) > 1; }

std::uint32_t operationsOf(const Experiment& experiment) {
  return elementsInRows(countOf(experiment), experiment);
}

std::uint32_t blockOf(const Experiment& experiment) {
  return experiment.block.value_or(isLatencyChain(experiment) ? kWarpSize : 256);
}

Launch launchOf(const Experiment& experiment, int smCount) {
  const bool clustered =
      experiment.workload == Workload::Scatter && experiment.space == Space::Cluster;
  const std::uint32_t multiple = clustered ? experiment.clusterSize : 1;
  const std::uint32_t blocks = isLatencyChain(experiment) ? 1 : kBlocksPerSm * smCount;
  return {.count = operationsOf(experiment),
          .block = blockOf(experiment),
          .grid = experiment.grid.value_or((blocks + multiple - 1) / multiple * multiple)};
}

std::uint32_t targetsOf(const Experiment& experiment) {
  if (experiment.keys) return experiment.targets.value_or(experiment.keys->largest + 1);
  if (experiment.space == Space::Global) return experiment.targets.value_or(countOf(experiment));
  return experiment.targets.value_or(
      std::min(kSharedTargets, rowsWithin(kMostSharedElements, experiment)));
}

std::uint32_t tableSizeOf(const Experiment& experiment) {
  return elementsInRows(targetsOf(experiment), experiment);
}

std::uint32_t blocksPerTable(const Experiment& experiment, const Launch& launch) {
  if (experiment.space == Space::Global) return launch.grid;
  return experiment.space == Space::Cluster ? experiment.clusterSize : 1;
}

std::uint32_t targetsPerBlock(const Experiment& experiment) {
  if (experiment.space == Space::Global) return 0;
  const std::uint32_t blocks = blocksPerTable(experiment, {});
  return (std::uint64_t{tableSizeOf(experiment)} + blocks - 1) / blocks;
}

bool usesOwnValues(const Experiment& experiment) {
  return experiment.keys && experiment.keys->valueRange &&
         experiment.operand.kind == Operand::Kind::Loaded;
}

bool loadsInOrder(const Experiment& experiment) {
  return usesOwnValues(experiment) || hasRows(experiment);
}

bool hasIdleLanes(const Experiment& experiment) {
  return experiment.keys && experiment.keys->idle > 0;
}

double activeShareOf(const Experiment& experiment) {
  return experiment.keys ? 1 - 1.0 * experiment.keys->idle / experiment.keys->count : 1;
}

bool usesResult(const Experiment& experiment) {
  return experiment.result == ResultUse::Used || isLatencyChain(experiment);
}

}  // namespace atomlens
