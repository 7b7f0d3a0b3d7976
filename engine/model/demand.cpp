#include "model/demand.h"

#include <algorithm>

#include "experiment/types.h"
#include "model/contention.h"
#include "model/index_arithmetic.h"

namespace atomlens::model {
namespace {

constexpr double kL1Bytes = 128 * 1024;

// Counted in the sm_90 listings of the generated kernels.
double instructionsOf(const Experiment& e, const ExpectedCode& code, const Tally& mean) {
  double instructions = 4;  // the loop and the atomic
  if (!isVisiblyUniform(e)) instructions += 2 + indexInstructions(e);
  if (usesResult(e)) instructions += 1;
  if (e.operand.kind == Operand::Kind::Loaded) instructions += 3;
  if (e.space == Space::Cluster) instructions += 6;
  if (code.merging == Merging::Compiler) instructions += usesResult(e) ? 14 : 5;
  // A reduction for each distinct element, one after the other.
  if (code.merging == Merging::Manual) instructions += 12 + 20 * (kWarpSize - mean.collidingLanes);
  if (code.triesGeneric) instructions += 8;
  if (code.mechanism == Mechanism::LoadStore) instructions += 2;
  if (code.mechanism == Mechanism::CasLoop || code.mechanism == Mechanism::LockLoop) {
    const bool picksHalves = e.type == Type::F64 && (e.op == Op::Min || e.op == Op::Max);
    instructions += (typeInfo(e.type).bytes == 2 ? 8 : 2) + (picksHalves ? 14 : 6) * mean.issued;
  }
  return instructions;
}

// Operand k of the input goes with index k, whatever the table's size.
Experiment inputOf(Experiment experiment) {
  if (experiment.keys || hasRows(experiment))
    return {.count = operationsOf(experiment)};  // in order
  if (experiment.pattern != Pattern::Skewed) experiment.targets = countOf(experiment);
  return experiment;
}

void addMisses(const Sampler& sampler, const Gpu& gpu, Demand& demand) {
  const Experiment& e = demand.experiment;
  const std::uint32_t bytes = typeInfo(e.type).bytes;
  const double cachedShare = e.cache == Cache::Warm ? safeL2Bytes(gpu) / bytes / tableSizeOf(e) : 0;
  std::optional<ArrayWalk> input;
  const std::uint32_t keyBytes = e.keys ? 4 : 0;
  const std::uint32_t operandBytes = e.operand.kind == Operand::Kind::Loaded ? bytes : 0;
  const std::uint32_t walkedBytes = std::min(std::bit_ceil(keyBytes + operandBytes), 16U);
  if (keyBytes + operandBytes > 0)
    input.emplace(Sampler(inputOf(e), demand.launch), walkedBytes, gpu);
  // The walk has a key for each operation, where a row has only one.
  const double readShare = hasRows(e) ? (1.0 * keyBytes / e.width + operandBytes) / walkedBytes : 1;
  const double inputFootprint = input ? input->footprintBytes() * readShare : 0;
  double footprint = inputFootprint;
  if (e.space == Space::Global && cachedShare < 1) {
    const ArrayWalk table(sampler, bytes, gpu);
    footprint += table.footprintBytes();
    demand.tableMisses = table.misses(cachedShare, footprint);
  }
  if (!input) return;
  const Misses walked = input->misses(0, footprint);
  demand.operandMisses = {walked.sectors * readShare, walked.lines * readShare,
                          walked.pages * readShare, walked.share};
  const double missesL1 = std::max(1 - kL1Bytes / inputFootprint, 0.0);
  demand.operandSectors = input->sectorsPerOperation() * readShare * demand.launch.count * missesL1;
}

}  // namespace

bool addsFloats(const Experiment& experiment, const ExpectedCode& code) {
  return code.mechanism == Mechanism::Native && typeInfo(experiment.type).isFloat() &&
         (experiment.op == Op::Add || experiment.op == Op::Sub);
}

Demand demandOf(const Experiment& experiment, const Gpu& gpu, double slices) {
  const Launch launch = launchOf(experiment, std::max(gpu.smCount, 1));
  Demand demand{experiment, launch, RequestRules(experiment, gpu.arch),
                occupancyOf(experiment, launch, gpu)};
  const RequestRules& rules = demand.rules;
  const Sampler sampler(experiment, launch);
  const double inFlight = demand.occupancy.residentBlocks * launch.block;
  demand.survey = surveyOf(experiment, rules, sampler, inFlight);
  demand.instructions = instructionsOf(experiment, rules.code(), demand.survey.mean);
  addMisses(sampler, gpu, demand);
  if (!rules.isGlobal()) return demand;
  demand.slices = sliceLoadOf(demand.survey, sampler, rules.layout(), slices, inFlight);
  if (experiment.op == Op::Plain) {
    const double lanesPerLine = launch.count / demand.survey.requests / demand.survey.mean.packets;
    demand.lineRivals = rivalsPerLine(experiment, sampler, inFlight, lanesPerLine);
  }
  if (addsFloats(experiment, rules.code())) {
    demand.hottestSectorShare = hottestSectorShare(demand.survey, launch, inFlight);
  }
  return demand;
}

}  // namespace atomlens::model
