#include "jobs/race/plan.h"

#include <algorithm>
#include <bit>

#include "base/units.h"

namespace atomlens::race {
namespace {

constexpr std::uint64_t kMostCells = 1ULL << 31;  // so that the kernels number them in 32 bits

class StageWriter {
 public:
  StageWriter(Strategy strategy, const Job& job, const Tuning& tuning)
      : strategy_(strategy),
        job_(job),
        tuning_(tuning),
        totalBytes_(job.totalBytes() * tuning.pack),
        packsInRow_(dividedUp(job.width(), tuning.pack)) {
    plan_.scratchTables = scratchTables();
    plan_.mostTargets = kMostCells / job.width() / std::max(plan_.scratchTables, 1U) - kWarpSize;
    const std::uint64_t row = std::uint64_t{plan_.scratchTables} * job.width() * job.totalBytes();
    plan_.regions[0] = {.fixedBytes = kWarpSize * row, .bytesPerTarget = row};
  }

  Plan write() && {
    using enum Strategy;
    const std::uint32_t slots = tuning_.slotCount;
    switch (strategy_) {
      case Floor:
        plan_.files = {"floor.cu"};
        update();
        break;
      case Tree: tree(); break;
      case Partition: partition(); break;
      case Sort: sort(); break;
      case Reduction: atomics({"shuffle.cuh", "block_total.cuh", "reduction.cu"}, 0, 1); break;
      case Shared:
      case SharedReplicated:
      case SharedPadded: atomics({"shared.cu"}, slots * totalBytes_, job_.targets()); break;
      case Passes: atomics({"passes.cu"}, (slots + 1) * totalBytes_, slots * tuning_.parts); break;
      case Narrow:
        atomics({"narrow.cu"}, (slots + kWarpSize) * totalBytes_, 2 * slots * tuning_.parts);
        break;
      case Cluster: atomics({"cluster.cu"}, slots * totalBytes_, slots * tuning_.parts); break;
      case HotKeys: atomics({"hot_keys.cu"}, slots * (totalBytes_ + 4)); break;
      case Replicated: atomics({"replicas.cu"}); break;
      case Packed: atomics({job_.hasRows() ? "vectors.cu" : "packed.cu"}); break;
      case Bulk: atomics({"bulk.cu"}, tuning_.block * tuning_.depth * totalBytes_); break;
      case Runs: atomics({"runs.cu"}); break;
      case Warp: atomics({"shuffle.cuh", "warp.cu"}); break;
      case Direct: atomics({"direct.cu"}); break;
      case Cub: break;
    }
    if (!job_.hasKeys()) plan_.mostTargets = 1;
    return std::move(plan_);
  }

 private:
  std::uint32_t scratchTables() const {
    if (strategy_ == Strategy::Replicated) return tuning_.copies;
    if (isYardstick(strategy_) || addsInFixedOrder(strategy_)) return 0;
    // A narrow counter's corrections wrap around, as only 32-bit integers do too.
    if (strategy_ == Strategy::Narrow) return !job_.isOfIntegers32();
    return job_.isHalf() && summingOf(strategy_, job_.type()) == Summing::Wide;
  }

  void update(std::uint32_t sharedBytes = 0) {
    plan_.stages.push_back({.kernel = "update",
                            .block = tuning_.block,
                            .blocksPerSm = tuning_.blocksPerSm,
                            .team = tuning_.parts,
                            .sharedBytes = sharedBytes});
  }

  // With no more blocks than the race's own job can use, since an idle one takes time too.
  Stage& chore(std::string_view kernel, std::uint64_t threads, std::uint32_t step = 0) {
    constexpr std::uint64_t kFewestBlocks = 64;  // for a caller's larger job
    Stage& stage = plan_.stages.emplace_back(Stage{.kernel = kernel, .step = step});
    stage.blocksPerSm = 32;
    stage.mostBlocks =
        std::clamp<std::uint64_t>(threads / stage.block + 1, kFewestBlocks, 1U << 20);
    return stage;
  }

  void merge() {
    if (plan_.scratchTables == 0) return;
    plan_.files.insert(plan_.files.end(), "merge.cu");
    chore("merge", std::uint64_t{job_.targets()} * packsInRow_);
  }

  void atomics(std::vector<std::string_view> files, std::uint32_t sharedBytes = 0,
               std::uint32_t mostTargets = UINT32_MAX) {
    plan_.files = std::move(files);
    plan_.files.emplace_back("clear.cu");
    plan_.mostTargets = std::min(plan_.mostTargets, mostTargets);
    chore("clear", std::uint64_t{job_.elements()} * std::max(plan_.scratchTables, 1U) / 16)
        .onlyOverwriting = plan_.scratchTables == 0 && !job_.ordersFloats();
    update(sharedBytes);
    merge();
  }

  void tree() {
    constexpr std::uint32_t kMostTotals = 8192;
    plan_.files = {"shuffle.cuh", "block_total.cuh", "tree.cu"};
    plan_.regions = {{{.fixedBytes = 4}, {.fixedBytes = std::uint64_t{kMostTotals} * totalBytes_}}};
    update();
    plan_.stages.back().mostBlocks = kMostTotals;
    plan_.stages.push_back({.kernel = "finish", .block = 1024, .mostBlocks = 1});
  }

  void partition() {
    constexpr std::uint64_t kPiecesBytes = 16 << 10;
    const std::uint64_t tile = tuning_.tile;
    const std::uint32_t dealers = tuning_.tile / dealtEach(job_);
    plan_.files = {"scan.cuh", "partition_deal.cu", "partition.cu"};
    plan_.mostTargets = tuning_.buckets * tuning_.slotCount;
    plan_.regions[1] = {.fixedBytes = kPiecesBytes + 4ULL * tuning_.buckets};
    plan_.regions[2] = {.keysInGroup = tile, .bytesPerGroup = 4ULL * tuning_.buckets};
    plan_.regions[3] = {.keysInGroup = tile, .bytesPerGroup = 2 * tile};
    plan_.regions[4] = {.keysInGroup = tile, .bytesPerGroup = job_.valueBytes() * tile};
    plan_.stages = {{.kernel = "start", .mostBlocks = 1},
                    {.kernel = "deal",
                     .block = dealers,
                     .blocksPerSm = 1024 / dealers,
                     .sharedBytes = tuning_.tile * (2 + job_.valueBytes())},
                    {.kernel = "split", .block = 1024, .blocksPerSm = 2}};
    update((tuning_.slotCount + 1) * totalBytes_);
    merge();
  }

  void sort() {
    constexpr std::uint32_t kSorters = 512;
    constexpr std::uint64_t kEntryBytes = 8;
    const Radix radix = radixOf(job_);
    const std::uint32_t digits = 1U << radix.digitBits;
    constexpr std::uint64_t kFan = 1U << kFanBits;
    plan_.files = {"scan.cuh", "sort.cu", "gather.cu"};
    plan_.mostTargets =
        std::min<std::uint64_t>(plan_.mostTargets, 1ULL << radix.passes * radix.digitBits);
    plan_.regions = {{{.fixedBytes = 4ULL * (2 + digits * (kSorters + 1))},
                      {.bytesPerTarget = kEntryBytes},
                      {.bytesPerGroup = kEntryBytes},
                      {.bytesPerGroup = radix.passes > 1 ? kEntryBytes : 0},
                      // Each level is 1/kFan of the one below.
                      {.keysInGroup = (kFan - 1) * tuning_.chunk,
                       .bytesPerGroup = kFan * packsInRow_ * totalBytes_}}};
    chore("start", job_.targets() / 4);
    for (std::uint32_t pass = 0; pass < radix.passes; ++pass) {
      for (const std::string_view kernel : {"countDigits", "sumDigits", "moveEntries"}) {
        plan_.stages.push_back(
            {.kernel = kernel, .step = pass, .block = kSorters, .mostBlocks = kSorters});
      }
    }
    chore("findRuns", job_.count() / 4);
    for (std::uint32_t level = 1; level <= kSumLevels; ++level) {
      const std::uint64_t chunks = job_.count() / tuning_.chunk >> (level - 1) * kFanBits;
      chore("sumChunks", chunks * packsInRow_, level);
    }
    update();
  }

  Strategy strategy_;
  const Job& job_;
  const Tuning& tuning_;
  std::uint32_t totalBytes_;  // of a pack
  std::uint32_t packsInRow_;
  Plan plan_;
};

}  // namespace

std::uint32_t Stage::grid(int smCount) const {
  return std::min(std::max(smCount * blocksPerSm / team, 1U) * team, mostBlocks);
}

std::uint64_t Region::bytesFor(std::uint64_t count, std::uint64_t targets) const {
  constexpr std::uint64_t kAlignment = 256;
  const std::uint64_t bytes =
      fixedBytes + targets * bytesPerTarget + dividedUp(count, keysInGroup) * bytesPerGroup;
  return dividedUp(bytes, kAlignment) * kAlignment;
}

std::uint64_t Plan::scratchBytes(std::uint64_t count, std::uint64_t targets) const {
  std::uint64_t bytes = 0;
  for (const Region& region : regions) bytes += region.bytesFor(count, targets);
  return bytes;
}

std::uint32_t Plan::sharedBytes() const {
  std::uint32_t most = 0;
  for (const Stage& stage : stages) most = std::max(most, stage.sharedBytes);
  return most;
}

const Stage& Plan::update() const { return *std::ranges::find(stages, "update", &Stage::kernel); }

Plan planOf(Strategy strategy, const Job& job, const Tuning& tuning) {
  return StageWriter(strategy, job, tuning).write();
}

Radix radixOf(const Job& job) {
  constexpr std::uint32_t kMostDigitBits = 9;  // a thread for each digit
  const std::uint32_t bits = std::max<std::uint32_t>(std::bit_width(job.targets() - 1), 1);
  const std::uint32_t passes = dividedUp(bits, kMostDigitBits);
  // Room for a larger table, where that takes no further pass.
  return {passes, std::min(dividedUp(bits + 2, passes), kMostDigitBits)};
}

std::uint32_t hotKeysHeld(const Job& job, const Tuning& tuning) {
  return std::max(tuning.slotCount / tuning.copies / dividedUp(job.width(), tuning.pack), 1U);
}

std::uint32_t dealtEach(const Job& job) {
  return job.hasValues() ? 64 / std::max(job.valueBytes(), 4U) : 32;
}

}  // namespace atomlens::race
