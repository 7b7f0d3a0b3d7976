#pragma once

#include <span>
#include <string>
#include <string_view>

namespace atomlens {

// What a launch can wait for.
enum class Resource {
  Launch,       // the fixed cost of starting a kernel
  Dram,         // the table, or the operands, do not stay in L2
  L2Slices,     // all of L2's atomic units together
  HotSlice,     // the one slice that holds the busiest lines
  HotWord,      // updates of one word that must wait for each other
  Crossbar,     // an SM's port to L2, or to the other SMs of its cluster
  SharedPipe,   // an SM's shared-memory banks
  Issue,        // an SM's instruction issue
  Latency,      // too few warps to hide the round trips
  SliceQueues,  // the SMs crowd onto a few slices at a time, and the crowd moves on
  Blocks,       // starting very many blocks
  TableCopy,    // clearing each block's shared table and writing it out
};

struct ResourceInfo {
  Resource id;
  std::string_view name;   // in JSON: "hot-slice"
  std::string_view label;  // "Hottest L2 slice"
  std::string_view unit;   // of the demand, plural: "sectors"
  std::string_view help;
  bool overlaps = true;  // false: it comes before or after the updates, and its time is added
};

std::span<const ResourceInfo> resourceInfos();
const ResourceInfo& resourceInfo(Resource resource);

// timeUs = demand / ratePerUs.
struct ResourceLoad {
  Resource resource = Resource::Launch;
  double demand = 0;  // in ResourceInfo::unit
  double ratePerUs = 0;
  double timeUs = 0;
};

// "33.6 M sectors", "125 requests per warp"; empty for the launch, of which there is always one.
std::string demandText(const ResourceLoad& load);

}  // namespace atomlens
