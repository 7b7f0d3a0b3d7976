#include "jobs/race/strategies.h"

#include <fmt/core.h>

#include <array>

#include "base/refuse.h"
#include "base/text.h"
#include "base/units.h"
#include "experiment/types.h"

namespace atomlens::race {
namespace {

using enum Strategy;

constexpr auto kStrategies = std::to_array<StrategyInfo>({
    {Floor, "floor", "Reading the input", Space::Global,
     "Reads every key and value once, and updates nothing."},
    {Reduction, "reduction", "Block reduction", Space::Shared,
     "Each thread totals its share in a register, shuffles combine the threads, and a block sends "
     "one atomic."},
    {Tree, "tree", "Two-stage reduction", std::nullopt,
     "Each block writes its total down, and one block adds those in a fixed order."},
    {Shared, "shared", "Shared table", Space::Shared,
     "Each block fills its own table in shared memory, and merges it into the real one at the "
     "end."},
    {SharedReplicated, "shared-replicated", "Shared table, replicated", Space::Shared,
     "Each block fills several interleaved tables in shared memory, so that lanes with the same "
     "key do not collide, and merges them at the end."},
    {SharedPadded, "shared-padded", "Shared table, padded", Space::Shared,
     "Each block fills its own table in shared memory, with a gap after every 32 elements so that "
     "strided keys use different banks."},
    {Passes, "passes", "Passes over key ranges", Space::Shared,
     "The table is cut into ranges that fit shared memory. Neighbouring blocks read the same input "
     "together, and each keeps one range."},
    {Narrow, "narrow", "Narrow counters", Space::Shared,
     "Blocks count in 16 bits, so that twice as many keys fit shared memory. The thread that makes "
     "a counter wrap adds the difference to the table."},
    {Cluster, "cluster", "Cluster table", Space::Cluster,
     "The blocks of a cluster hold one table between them, and update each other's shared memory."},
    {Partition, "partition", "Partition", Space::Shared,
     "One kernel deals the keys into buckets that fit shared memory, and another totals each "
     "bucket there. The fullest buckets are shared among several blocks."},
    {Sort, "sort", "Sort and gather", std::nullopt,
     "The keys are sorted, unless they are in order already. Then each key's values are gathered "
     "and summed in a fixed order, without atomics; long runs go through a tree."},
    {HotKeys, "hot-keys", "Shared cache of hot keys", Space::Shared,
     "Each block keeps the first keys that it meets in a hash table in shared memory; the others "
     "go straight to the table."},
    {Replicated, "global-replicated", "Replicated global tables", Space::Global,
     "Warps update separate copies of the table in global memory, and a last kernel merges them."},
    {Packed, "packed", "Packed atomics", Space::Global,
     "A thread gathers its updates to neighbouring elements, and sends them as one packed or "
     "vector atomic."},
    {Bulk, "bulk", "Bulk reductions", Space::Global,
     "Warps put rows into shared memory, and the copy engine adds each to the table."},
    {Runs, "run-length", "Run-length combining", Space::Global,
     "A thread reads consecutive keys, and sends an atomic only when the key changes."},
    {Warp, "warp-aggregated", "Warp-aggregated", Space::Global,
     "Lanes with the same key find each other and combine their values; one of them sends the "
     "atomic."},
    {Direct, "direct", "Direct atomics", Space::Global, "One atomic on the table for each key."},
    {Cub, "cub", "CUB", std::nullopt,
     "NVIDIA's library: DeviceHistogram::HistogramEven, or DeviceReduce for one target."},
});

}  // namespace

std::span<const StrategyInfo> strategies() { return kStrategies; }

const StrategyInfo& infoOf(Strategy strategy) {
  return kStrategies.at(static_cast<std::size_t>(strategy));
}

bool isYardstick(Strategy strategy) { return strategy == Floor || strategy == Cub; }

Strategy strategyNamed(std::string_view name) {
  for (const StrategyInfo& info : kStrategies) {
    if (info.name == lowerCase(trimmed(name))) return info.id;
  }
  refuse("{} is not a strategy. Choose from {}.", quotedText(name),
         join(kStrategies, ", ", &StrategyInfo::name));
}

bool addsInFixedOrder(Strategy strategy) { return strategy == Sort || strategy == Tree; }

bool isDeterministic(Strategy strategy, const Job& job) {
  return !isYardstick(strategy) && (!job.rounds() || addsInFixedOrder(strategy));
}

Summing summingOf(Strategy strategy, Type type) {
  const bool inTable = strategy == Direct || strategy == Packed;
  return inTable && typeInfo(type).componentBytes() == 2 ? Summing::SixteenBits : Summing::Wide;
}

std::string tuningText(Strategy strategy, const Tuning& tuning) {
  if (strategy == Cub) return "its own";
  std::string text = fmt::format("{} × {} threads per SM", tuning.blocksPerSm, tuning.block);
  if (tuning.depth > 1) text += fmt::format(", {} loads deep", tuning.depth);
  if (strategy == HotKeys) text += fmt::format(", {} slots", formatNumber(tuning.slotCount));
  if (tuning.copies > 1) text += fmt::format(", {} copies", tuning.copies);
  if (tuning.parts > 1) text += fmt::format(", {} parts", tuning.parts);
  if (tuning.pack > 1) text += fmt::format(", packs of {}", tuning.pack);
  if (tuning.tile > 0)
    text += fmt::format(", {} buckets, tiles of {}", tuning.buckets, formatWhole(tuning.tile));
  if (tuning.chunk > 0) text += fmt::format(", chunks of {}", tuning.chunk);
  if (tuning.exchange) text += ", adds by exchange";
  return text;
}

}  // namespace atomlens::race
