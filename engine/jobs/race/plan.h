#pragma once

// What a strategy launches. The race, the exported header and Python's callable all follow this.

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "jobs/race/strategies.h"

namespace atomlens::race {

// One launch of kernel(call, step). Every kernel is right in any grid of whole teams.
struct Stage {
  std::string_view kernel;
  std::uint32_t step = 0;
  std::uint32_t block = 256;
  std::uint32_t blocksPerSm = 8;
  std::uint32_t team = 1;  // blocks that hold one table between them
  std::uint32_t mostBlocks = 1U << 20;
  std::uint32_t sharedBytes = 0;  // dynamic
  bool onlyOverwriting = false;

  std::uint32_t grid(int smCount) const;
};

// A part of scratch memory. Each follows the one before it.
struct Region {
  std::uint64_t fixedBytes = 0;
  std::uint64_t bytesPerTarget = 0;
  std::uint64_t keysInGroup = 1;
  std::uint64_t bytesPerGroup = 0;

  std::uint64_t bytesFor(std::uint64_t count, std::uint64_t targets) const;  // a multiple of 256
};

inline constexpr std::size_t kRegions = 5;

// The twin of Call in kernels/race/job.cuh, with addresses on the device.
struct DeviceCall {
  std::uint64_t keys = 0;
  std::uint64_t values = 0;
  std::uint64_t table = 0;
  std::array<std::uint64_t, kRegions> scratch{};
  std::uint32_t count = 0;
  std::uint32_t targets = 0;
  std::uint32_t accumulates = 0;
};

struct Plan {
  std::vector<std::string_view> files;  // of kernels/race, after those that every job has
  std::vector<Stage> stages;
  std::array<Region, kRegions> regions;
  std::uint32_t scratchTables = 0;  // of partial results; with none, atomics go to the table
  std::uint32_t mostTargets = 0;    // the largest table that these kernels take

  std::uint64_t scratchBytes(std::uint64_t count, std::uint64_t targets) const;
  std::uint32_t sharedBytes() const;  // the most of any stage
  const Stage& update() const;        // the one whose launch shape is tuned
};

// For any strategy but CUB, with one of its variantsOf().
Plan planOf(Strategy strategy, const Job& job, const Tuning& tuning);

// Of the sort, in kernels/race/sort.cu and gather.cu.
struct Radix {
  std::uint32_t passes;
  std::uint32_t digitBits;
};
Radix radixOf(const Job& job);
inline constexpr std::uint32_t kSumLevels = 3;
inline constexpr std::uint32_t kFanBits = 5;

// Keys whose rows fit a block of hot-keys.
std::uint32_t hotKeysHeld(const Job& job, const Tuning& tuning);

// Consecutive rows that one thread of run-length reads.
inline constexpr std::uint32_t kRowsInRun = 32;

// Of the partition: keys that one thread holds while a tile is ordered, in at most 40 registers.
std::uint32_t dealtEach(const Job& job);

}  // namespace atomlens::race
