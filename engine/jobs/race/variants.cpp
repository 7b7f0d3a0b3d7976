#include "jobs/race/variants.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <numeric>

#include "base/units.h"
#include "experiment/legality.h"
#include "jobs/race/plan.h"

namespace atomlens::race {
namespace {

using Variants = Maybe<std::vector<Tuning>>;

constexpr std::uint32_t kMostPasses = 32;
constexpr std::uint32_t kMostCubBins = 1U << 20;  // it allocates a whole table for every block
constexpr std::uint32_t kLoadBytes = 16;

// The values of a row that one thread reads at once: a whole load where that divides the row.
std::uint32_t widestPack(const Job& job) {
  if (!job.hasRows()) return 1;
  const std::uint32_t dividing = std::gcd(job.width(), kLoadBytes / job.valueBytes());
  return job.width() < kWarpSize || dividing * job.valueBytes() >= 8
             ? dividing
             : std::min(4U, kLoadBytes / job.valueBytes());
}

class Planner {
 public:
  Planner(const Job& job, const Gpu& gpu)
      : job_(job),
        gpu_(gpu),
        widest_(widestPack(job)),
        // Without a vector atomic, a warp's atomics coalesce only where each lane has one value.
        pack_(addsFloats() && gpu.arch >= Arch{90} ? std::min(widest_, 4U) : 1),
        packs_(job.targets() * dividedUp(job.width(), pack_)),
        room_(std::max(gpu.maxSharedBytes / job.totalBytes() / pack_, 1U)),
        // Sixteen registers of keys and as many of values, at most.
        depth_(job.hasRows() ? 4 : 16 / std::max({4U, job.keyBytes(), job.valueBytes()})) {}

  Variants of(Strategy strategy) const {
    using enum Strategy;
    const auto isAmong = [&](std::initializer_list<Strategy> some) {
      return std::ranges::count(some, strategy) > 0;
    };
    if (job_.hasRows() &&
        isAmong({Reduction, Tree, SharedPadded, Passes, Narrow, Cluster, Partition, Warp, Cub})) {
      return Variants::absent("Only for single values, not rows.");
    }
    if (job_.elements() == 1 &&
        !isAmong({Floor, Reduction, Tree, Shared, Warp, Direct, Cub, Runs, Sort})) {
      return Variants::absent("There is only one target.");
    }
    switch (strategy) {
      case Floor: return {depths({.pack = widest_})};
      case Reduction:
      case Tree: return reduction(strategy);
      case Shared: return wholeTable(packs_);
      case SharedPadded:
        if (job_.targets() <= kWarpSize) return Variants::absent("Each target has its own bank.");
        return wholeTable(job_.targets() + job_.targets() / kWarpSize);
      case SharedReplicated: return sharedCopies();
      case Passes:
      case Narrow:
      case Cluster: return split(strategy);
      case Partition: return partition();
      case HotKeys: return hotKeys();
      case Replicated: return globalCopies();
      case Packed: return packed();
      case Bulk: return bulk();
      case Sort: return sort();
      case Runs:
        if (job_.hasRows()) return {depths({.pack = pack_})};
        return {{{{.depth = depth_}, {.depth = 1}}}};
      case Warp:
        return gpu_.arch < Arch{70} ? Variants::absent("Matching lanes needs sm_70 or later.")
                                    : Variants{{{Tuning{}}}};
      case Direct: return {{{Tuning{}}}};
      case Cub: return cub();
    }
    return {};
  }

 private:
  bool addsFloats() const { return job_.rounds() && job_.totalType() == Type::F32; }

  std::vector<Tuning> depths(Tuning tuning) const {
    std::vector<Tuning> all;
    for (tuning.depth = depth_; tuning.depth >= std::max(depth_ / 2, 1U); tuning.depth /= 2) {
      all.push_back(tuning);
    }
    return all;
  }

  // Each also with the other way to add floats in shared memory, where there is one.
  Variants withExchange(const std::vector<Tuning>& plain) const {
    if (!addsFloats()) return {plain};
    std::vector<Tuning> all;
    for (Tuning tuning : plain) {
      all.push_back(tuning);
      tuning.exchange = true;
      all.push_back(tuning);
    }
    return {all};
  }

  Variants tooLarge(std::string_view what, std::uint64_t slots) const {
    return Variants::absent(fmt::format("{} {} of shared memory, and a block has {}.", what,
                                        formatBytes(slots * pack_ * job_.totalBytes()),
                                        formatBytes(gpu_.maxSharedBytes)));
  }

  Variants reduction(Strategy strategy) const {
    if (job_.targets() > 1) return Variants::absent("It needs a table size of 1.");
    if (strategy == Strategy::Tree && !job_.rounds()) return nothingRounds();
    return {depths({})};
  }

  static Variants nothingRounds() {
    return Variants::absent("Nothing rounds, so atomics give the same bits in any order.");
  }

  Variants wholeTable(std::uint32_t slots) const {
    if (slots > room_) return tooLarge("The table needs", slots);
    return withExchange(depths({.slotCount = slots, .pack = pack_}));
  }

  Variants sharedCopies() const {
    const std::uint32_t most = std::bit_floor(room_ / packs_);
    if (most < 2) return tooLarge("Two tables need", 2ULL * packs_);
    std::vector<Tuning> all;
    for (const std::uint32_t wanted : {32U, 4U, 256U}) {
      const std::uint32_t copies = std::min(wanted, most);
      if (std::ranges::count(all, copies, &Tuning::copies) != 0) continue;
      all.push_back(
          {.depth = depth_, .copies = copies, .slotCount = copies * packs_, .pack = pack_});
    }
    return withExchange(all);
  }

  Variants split(Strategy strategy) const {
    const bool narrow = strategy == Strategy::Narrow;
    if (job_.targets() <= room_) return Variants::absent("The table fits one block.");
    if (narrow && !job_.counts()) return Variants::absent("It only counts.");
    if (strategy == Strategy::Cluster && gpu_.arch < Arch{90}) {
      return Variants::absent("Clusters need sm_90 or later.");
    }
    // Seen with CUDA 13.0: wrong maxima, and LD, SEL, ST in the listing.
    if (strategy == Strategy::Cluster && job_.totalBytes() == 8 && job_.op() != Op::Add) {
      return Variants::absent(
          "On another block's shared memory the compiler makes this 64-bit update a plain load and "
          "store, which loses some.");
    }
    const std::uint32_t words = dividedUp(job_.targets(), narrow ? 2U : 1U);
    const std::uint32_t fewest =
        dividedUp(words, std::max(room_, 2 * kWarpSize) - kWarpSize);  // less the spare slots
    const std::uint32_t most = strategy == Strategy::Cluster ? kMaxClusterSize : kMostPasses;
    if (fewest > most) {
      return Variants::absent(
          fmt::format("The table needs the shared memory of {} blocks, and {} is the limit.",
                      formatNumber(fewest), most));
    }
    const std::uint32_t parts = strategy == Strategy::Cluster ? std::bit_ceil(fewest) : fewest;
    const Tuning tuning{.depth = depth_, .parts = parts, .slotCount = dividedUp(words, parts)};
    return strategy == Strategy::Cluster ? Variants{{{tuning}}} : withExchange(depths(tuning));
  }

  Variants partition() const {
    constexpr std::uint32_t kFewestBuckets = 128;  // about one for each SM
    constexpr std::uint32_t kMostBuckets = 2048;
    constexpr std::uint32_t kMostCursors = 4096;  // for all the buckets, in shared memory
    constexpr std::uint32_t kStaticBytes = 4 * kMostCursors + 256;
    if (job_.targets() <= room_) return Variants::absent("The table fits one block.");
    const std::uint32_t mostSlots = std::bit_floor(std::max(room_, 2 * kWarpSize) - kWarpSize);
    const std::uint32_t buckets =
        std::max(std::bit_ceil(dividedUp(job_.targets(), mostSlots)), kFewestBuckets);
    if (buckets > kMostBuckets) {
      return Variants::absent(fmt::format("The table needs {} buckets, and {} is the limit.",
                                          formatNumber(buckets), formatNumber(kMostBuckets)));
    }
    std::vector<Tuning> all;
    for (const std::uint32_t dealers : {512U, 1024U}) {
      const std::uint32_t tile = dealers * dealtEach(job_);
      if (tile * (2 + job_.valueBytes()) + kStaticBytes > gpu_.maxSharedBytes) continue;
      Tuning tuning{.depth = job_.hasValues() ? dividedUp(8U, job_.valueBytes()) : 6,
                    .copies = kMostCursors / buckets,
                    .slotCount = std::bit_ceil(dividedUp(job_.targets(), buckets)),
                    .tile = tile,
                    .buckets = buckets};
      all.push_back(tuning);
      if (job_.hasValues()) continue;
      tuning.depth = 5;
      all.push_back(tuning);
      tuning.copies = std::max(tuning.copies / 4, 1U);
      all.push_back(tuning);
      tuning.depth = 8;
      all.push_back(tuning);
    }
    if (all.empty()) return Variants::absent("A tile of keys does not fit shared memory.");
    return withExchange(all);
  }

  Variants hotKeys() const {
    if (packs_ <= room_) return Variants::absent("The whole table fits one block.");
    // The rest of an SM's memory is left to L1, which holds the loads in flight.
    const std::uint32_t most =
        gpu_.maxSharedBytes * 6 / 7 / (job_.totalBytes() * pack_ + 4) / 1024 * 1024;
    std::vector<Tuning> all;
    for (const std::uint32_t slots : {most, most / 2, most / 6}) {
      if (slots < most / 2 && !job_.hasRows()) continue;
      for (const std::uint32_t copies : {1U, 4U}) {
        // Copies only pay where the shared atomic is a loop.
        if (copies > 1 && slots < most / 2) continue;
        if (copies > 1 && job_.totalBytes() == 4 && !(job_.rounds() && job_.hasValues())) continue;
        all.push_back({.depth = job_.hasRows() && slots >= most / 2 ? depth_ : std::min(depth_, 2U),
                       .copies = copies,
                       .slotCount = slots,
                       .pack = pack_});
      }
    }
    return withExchange(all);
  }

  Variants globalCopies() const {
    const std::uint64_t bytes = std::uint64_t{dividedUp(job_.targets(), kWarpSize)} * kWarpSize *
                                job_.width() * job_.totalBytes();
    // One copy is of use where it is wider than the table.
    const std::uint64_t fewest = job_.isHalf() ? 1 : 2;
    const std::uint64_t most = std::bit_floor(gpu_.l2Bytes / 2 / bytes);
    if (most < fewest && fewest > 1) {
      return Variants::absent(
          fmt::format("Two tables need {}, too much to stay in L2.", formatBytes(2 * bytes)));
    }
    std::vector<Tuning> all;
    for (const std::uint64_t wanted : {512U, 64U, 8U}) {
      const auto copies = static_cast<std::uint32_t>(std::max(std::min(wanted, most), fewest));
      if (std::ranges::count(all, copies, &Tuning::copies) != 0) continue;
      all.push_back({.depth = job_.hasRows() ? depth_ : 1, .copies = copies, .pack = pack_});
    }
    return {all};
  }

  Variants packed() const {
    if (typeInfo(job_.type()).components > 1) {
      return Variants::absent("The direct atomic of this type is packed already.");
    }
    if (job_.op() != Op::Add || !(job_.isLoneHalf() || job_.type() == Type::F32)) {
      return Variants::absent("Only f16, bf16 and f32 add have packed atomics.");
    }
    if (job_.type() == Type::F32 && gpu_.arch < Arch{90}) {
      return Variants::absent("Vector atomics need sm_90 or later.");
    }
    if (!job_.hasRows()) return {{{{.depth = 1}, {.depth = 2}}}};
    if (job_.width() % 2 != 0) return Variants::absent("It needs rows of an even width.");
    const std::uint32_t pack = std::gcd(job_.width(), job_.isLoneHalf() ? 2U : 4U);
    return {{{{.depth = 4, .pack = pack}, {.depth = 2, .pack = pack}, {.depth = 1, .pack = pack}}}};
  }

  Variants bulk() const {
    if (!job_.hasRows() || job_.width() % 4 != 0 || !addsFloats()) {
      return Variants::absent("It adds rows of f16, bf16 or f32 whose width is a multiple of 4.");
    }
    if (gpu_.arch < Arch{90}) return Variants::absent("Bulk reductions need sm_90 or later.");
    return {depths({.pack = 4})};
  }

  Variants sort() const {
    if (!job_.hasKeys()) return Variants::absent("There are no keys to sort.");
    if (!job_.hasRows() && !job_.rounds()) return nothingRounds();
    if (!job_.hasRows()) return {{{{.depth = 8, .chunk = 32}}}};
    return {
        {{{.depth = 4, .pack = widest_, .chunk = 64}, {.depth = 8, .pack = widest_, .chunk = 64}}}};
  }

  Variants cub() const {
    const bool reduces = !job_.hasKeys() && typeInfo(job_.type()).isWord() &&
                         (job_.op() == Op::Add || job_.op() == Op::Min || job_.op() == Op::Max);
    if (!reduces && !(job_.counts() && job_.isOfIntegers32())) {
      return Variants::absent(
          "It has nothing for this job, only 32-bit counts and the sum, minimum or maximum of 32- "
          "and 64-bit numbers.");
    }
    if (job_.targets() > kMostCubBins || job_.count() > INT_MAX) {
      return Variants::absent("It is run on at most 2^20 bins and fewer than 2^31 keys.");
    }
    return {{{Tuning{}}}};
  }

  const Job& job_;
  const Gpu& gpu_;
  std::uint32_t widest_;
  std::uint32_t pack_;   // for the strategies that send atomics
  std::uint32_t packs_;  // in the table
  std::uint32_t room_;   // packs of partial results in one block's shared memory
  std::uint32_t depth_;
};

}  // namespace

Maybe<std::vector<Tuning>> variantsOf(Strategy strategy, const Job& job, const Gpu& gpu,
                                      const Options& options) {
  Variants variants = Planner(job, gpu).of(strategy);
  if (const std::string why(whyNotAdmitted(strategy, job, options)); variants && !why.empty())
    return Variants::absent(why);
  if (!variants || strategy == Strategy::Cub) return variants;
  const std::uint64_t scratch =
      planOf(strategy, job, variants->front()).scratchBytes(job.count(), job.targets());
  if (scratch == 0 || scratch + job.inputBytes() + job.tableBytes() <= gpu.memoryBytes)
    return variants;
  return Variants::absent(
      fmt::format("The GPU has no room for its {} of scratch memory.", formatBytes(scratch)));
}

}  // namespace atomlens::race
