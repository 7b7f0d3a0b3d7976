#pragma once

#include <cstdint>
#include <vector>

#include "experiment/experiment.h"
#include "model/expected_code.h"

namespace atomlens {

inline constexpr std::uint32_t kWordBytes = 4;
inline constexpr std::uint32_t kSectorBytes = 32;
inline constexpr std::uint32_t kLineBytes = 128;
inline constexpr std::uint32_t kBankCount = 32;

// Where one lane's operation goes. Words, sectors and lines count from the start of the table; in
// a cluster, from the start of the owner's part of it.
struct LaneAccess {
  std::uint32_t lane = 0;
  std::uint32_t operation = 0;  // i; with rows, i * width + c
  std::uint32_t element = 0;    // see Indices::elements()
  std::uint64_t word = 0;       // the element's first 32-bit word; two f16 elements share one
  std::uint64_t sector = 0;
  std::uint64_t line = 0;
  std::uint32_t bank = 0;     // of `word`
  std::uint32_t owner = 0;    // rank of the block that holds the element; 0 outside clusters
  std::uint32_t sharers = 1;  // lanes of this request on the same element, this one included
  // The serialised step that serves it, from 0. In global memory a pass takes at most one lane from
  // each word, in shared memory from each bank. A merged lane has the pass of the lane that issues.
  std::uint32_t pass = 0;
  bool issues = true;  // false when another lane carries its update (see Merging)
};

// One warp's atomic on one trip through the grid-stride loop, as if no other warp interfered.
struct WarpRequest {
  std::uint64_t number = 0;
  std::uint32_t block = 0;
  std::uint32_t warp = 0;  // within the block
  std::uint32_t trip = 0;
  ExpectedCode code;
  std::uint32_t wordsPerElement = 1;
  std::vector<LaneAccess> lanes;  // the active ones, in order; never empty
  std::uint32_t passes = 1;
  // Totals over all passes. Those of the other memory space are 0.
  std::uint32_t sectors = 0;
  std::uint32_t transactions = 0;  // of 128 bytes
  std::uint32_t wavefronts = 0;
};

// Warp-wide requests that a launch needs when nothing is retried. They are numbered warp by warp
// through the grid, then trip by trip, so that `i` rises with the number.
std::uint64_t requestCount(const Launch& launch);

// For a legal experiment of Workload::Scatter; `number` is below requestCount(launch).
WarpRequest warpRequest(const Experiment& experiment, const Launch& launch, Arch arch,
                        std::uint64_t number);

}  // namespace atomlens
