#include "jobs/race/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "base/text.h"
#include "experiment/source/template.h"
#include "experiment/types.h"
#include "jobs/race/job_source.h"
#include "jobs/race/plan.h"

namespace atomlens::race {
namespace {

std::string readerText(Strategy strategy, const Job& job, const Tuning& tuning) {
  const bool consecutive =
      strategy == Strategy::Runs || (strategy == Strategy::Packed && !job.hasRows());
  const std::string depth = std::to_string(tuning.depth);
  if (job.hasRows()) {
    return fillKernel("race/read_rows.cuh",
                      {{"depth", depth},
                       {"span", consecutive ? std::to_string(kRowsInRun) : depth},
                       {"apart", consecutive ? "1" : "32"}});
  }
  return fillKernel("race/read.cuh", {{"depth", depth},
                                      {"place", consecutive ? "threadIdx.x * depth + d"
                                                            : "d * blockDim.x + threadIdx.x"}});
}

std::vector<std::string> helperTexts(Strategy strategy, const Job& job, const Tuning& tuning,
                                     const Plan& plan, Arch arch) {
  using enum Strategy;
  const bool inScratch = plan.scratchTables > 0;
  std::vector<std::string> pieces = {
      jobText(job, inScratch, arch), packsText(job, inScratch, tuning.pack),
      fillKernel("race/cells.cuh", {{"tables", std::to_string(std::max(plan.scratchTables, 1U))}})};
  if (tuning.slotCount > 0 && strategy != Narrow) {
    const Folding own = tuning.exchange ? Folding::Exchange : Folding::CasLoop;
    pieces.push_back(foldText(job, strategy == Cluster ? Folding::AcrossBlocks : own));
  }
  if (std::ranges::count(std::array{Direct, Warp, Partition, Sort, Bulk}, strategy) == 0) {
    pieces.push_back(readerText(strategy, job, tuning));
  }
  return pieces;
}

std::string kernelsText(std::string_view file, Strategy strategy, const Job& job,
                        const Tuning& tuning, KeyType keyType) {
  const auto number = [](std::uint32_t value) { return std::to_string(value); };
  const Radix radix = radixOf(job);
  return fillKernel(
      fmt::format("race/{}", file),
      {{"kernel",
        keyType == KeyType::Any ? "template <class Key>\n__global__" : "extern \"C\" __global__"},
       // Left to itself, the compiler spills rows so that two blocks fit.
       {"bounds", job.hasRows() ? "1024, 1" : "1024"},
       {"forEach", job.hasRows() ? "forEach" : "forEachUnchecked"},
       {"depth", number(tuning.depth)},
       {"copies", number(tuning.copies)},
       {"parts", number(tuning.parts)},
       {"slots", number(tuning.slotCount)},
       {"slot", strategy == Strategy::SharedPadded ? "key + key / 32" : "key * copies + copy"},
       {"addPack", job.isLoneHalf() ? "atomicAdd" : "addFloats"},
       {"Pack", job.isLoneHalf() ? pairName(job) : "float4"},
       {"pack", job.isLoneHalf() ? "Pack(values[0], values[1])"
                                 : "make_float4(values[0], values[1], values[2], values[3])"},
       {"buckets", number(tuning.buckets)},
       {"tile", number(tuning.tile)},
       {"dealers", number(tuning.tile / dealtEach(job))},
       {"passes", number(radix.passes)},
       {"digitBits", number(radix.digitBits)},
       {"levels", number(kSumLevels)},
       {"chunkBits", number(std::countr_zero(tuning.chunk))},
       {"fanBits", number(kFanBits)}});
}

}  // namespace

std::string programFor(Strategy strategy, const Job& job, const Tuning& tuning, Arch arch,
                       const std::optional<std::string>& keyCuda) {
  const DeviceCode device = deviceCode(strategy, job, tuning, arch, KeyType::Stored);
  return fmt::format("{}\nusing Key = {};\n{}", device.includes,
                     keyCuda.value_or(integerCudaName(job.keyBytes(), job.hasSignedKeys())),
                     device.code);
}

DeviceCode deviceCode(Strategy strategy, const Job& job, const Tuning& tuning, Arch arch,
                      KeyType keyType) {
  const Plan plan = planOf(strategy, job, tuning);
  std::vector<std::string> pieces = helperTexts(strategy, job, tuning, plan, arch);
  for (const std::string_view file : plan.files) {
    pieces.push_back(kernelsText(file, strategy, job, tuning, keyType));
  }
  DeviceCode device{.code = join(pieces, "\n")};
  if (strategy == Strategy::Cluster) device.includes = "#include <cooperative_groups.h>\n";
  if (const std::string_view header = typeInfo(job.type()).header; !header.empty()) {
    device.includes += fmt::format("#include <{}>\n", header);
  }
  return device;
}

std::string cubSource(const Job& job) {
  if (job.hasKeys()) {
    // Every key is in range here, so its sign does not matter. These are the types that CUB tunes.
    constexpr std::array kSamples = {"unsigned char", "unsigned short", "int", "long long"};
    const std::string level = job.keyBytes() == 8 ? "long long" : "int";
    return fillKernel("race/cub.cu",
                      {{"header", "device_histogram.cuh"},
                       {"Input", kSamples.at(std::countr_zero(job.keyBytes()))},
                       {"Value", "int"},
                       {"call", fmt::format("DeviceHistogram::HistogramEven(scratch, *bytes, from, "
                                            "to, targets + 1, ({0})0, ({0})targets, count, stream)",
                                            level)}});
  }
  const std::string_view name = job.op() == Op::Add ? "Sum" : job.op() == Op::Min ? "Min" : "Max";
  return fillKernel(
      "race/cub.cu",
      {{"header", "device_reduce.cuh"},
       {"Input", "Value"},
       {"Value", cudaName(job.type())},
       {"call", fmt::format("DeviceReduce::{}(scratch, *bytes, from, to, count, stream)", name)}});
}

}  // namespace atomlens::race
