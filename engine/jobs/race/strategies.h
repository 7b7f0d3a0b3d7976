#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/result.h"
#include "jobs/race/job.h"

namespace atomlens::race {

// In the order that they run. The floor and CUB are yardsticks, and cannot win.
enum class Strategy {
  Floor,
  Reduction,
  Tree,
  Shared,
  SharedReplicated,
  SharedPadded,
  Passes,
  Narrow,
  Cluster,
  Partition,
  Sort,
  HotKeys,
  Replicated,
  Packed,
  Bulk,
  Runs,
  Warp,
  Direct,
  Cub,
};

struct StrategyInfo {
  Strategy id;
  std::string_view name;  // in flags and JSON: "shared-replicated"
  std::string_view label;
  std::optional<Space> space;  // where most of its atomics go
  std::string_view how;
};

std::span<const StrategyInfo> strategies();
const StrategyInfo& infoOf(Strategy strategy);
bool isYardstick(Strategy strategy);

// Throws BadInput, listing the names.
Strategy strategyNamed(std::string_view name);

// One way to run a strategy. All but the launch shape is compiled in.
struct Tuning {
  std::uint32_t block = 256;
  std::uint32_t blocksPerSm = 8;
  std::uint32_t depth = 1;      // wide loads that a thread has in flight
  std::uint32_t copies = 1;     // of the table, a hot key or a bucket's cursor
  std::uint32_t parts = 1;      // blocks that hold one table between them
  std::uint32_t slotCount = 0;  // partial results in a block's shared memory
  bool exchange = false;        // shared floats are added by atomicExch, not by a CAS loop
  std::uint32_t pack = 1;       // values of a row that one thread handles
  std::uint32_t tile = 0;       // keys that a block of the partition orders at once
  std::uint32_t buckets = 0;    // of the partition
  std::uint32_t chunk = 0;      // sorted rows of one key that are summed beforehand

  bool operator==(const Tuning&) const = default;
};

// It has no atomics on the table, and so rounds alike on every run.
bool addsInFixedOrder(Strategy strategy);

// The same input gives the same bits on every run. CUB makes its own promises.
bool isDeterministic(Strategy strategy, const Job& job);

// What a float sum's additions round to. Wide is f32, or f64 for an f64 table, and rounds to the
// table's type once.
enum class Summing { Wide, SixteenBits };
Summing summingOf(Strategy strategy, Type type);

template <class Whole>
constexpr Whole dividedUp(Whole a, Whole b) {
  return (a + b - 1) / b;
}

// "2 × 1024 threads per SM, 32 copies"
std::string tuningText(Strategy strategy, const Tuning& tuning);

}  // namespace atomlens::race
