#include "model/lanes.h"

#include "experiment/types.h"

namespace atomlens::model {

Layout::Layout(const Experiment& experiment)
    : targets_(tableSizeOf(experiment)),
      bytes_(typeInfo(experiment.type).bytes),
      slice_(experiment.space == Space::Cluster ? targetsPerBlock(experiment) : 0) {}

LaneMask Layout::ownedBy(std::uint32_t rank, const Lanes& lanes, LaneMask among) const {
  if (slice_ == 0) return among;
  forEachLane(among, [&](unsigned lane) {
    if (owner(lanes.element[lane]) != rank) among &= ~laneBit(lane);
  });
  return among;
}

std::array<LaneMask, kWarpSize> peersOf(const Lanes& lanes) {
  // An open-addressed table of lane masks; each slot's lowest lane tells whose it is.
  constexpr unsigned kSlotBits = 8;
  std::array<LaneMask, 1U << kSlotBits> slots{};
  std::array<std::uint8_t, kWarpSize> slotOf{};
  forEachLane(lanes.active, [&](unsigned lane) {
    const std::uint32_t element = lanes.element[lane];
    auto slot = static_cast<std::uint8_t>(element * 0x9e3779b9U >> (32 - kSlotBits));
    while (slots[slot] != 0 && lanes.element[lowestLane(slots[slot])] != element) ++slot;
    slots[slot] |= laneBit(lane);
    slotOf[lane] = slot;
  });
  std::array<LaneMask, kWarpSize> peers{};
  forEachLane(lanes.active, [&](unsigned lane) { peers[lane] = slots[slotOf[lane]]; });
  return peers;
}

LaneMask leadersOf(LaneMask among, const std::array<LaneMask, kWarpSize>& peers) {
  LaneMask leaders = 0;
  forEachLane(among, [&](unsigned lane) { leaders |= laneBit(lowestLane(peers[lane] & among)); });
  return leaders;
}

}  // namespace atomlens::model
