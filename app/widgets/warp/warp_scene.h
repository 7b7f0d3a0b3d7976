#pragma once

#include <optional>
#include <vector>

#include "model/table_spread.h"
#include "model/warp_request.h"

namespace atomlens {

// What keeps a lane from being served at once, if anything does.
enum class LaneFate {
  Free,
  Merged,        // it shares its update with other lanes, at no cost
  BankConflict,  // other words in its bank
  Collision,     // other lanes on its word
};

// Everything that the warp view draws.
struct WarpScene {
  Space space = Space::Global;
  unsigned elementBytes = kWordBytes;
  std::uint32_t width = 1;       // elements in a row
  std::uint64_t operations = 0;  // of the whole launch
  WarpRequest request;
  TableSpread spread;
  std::optional<std::uint32_t> pass;  // empty shows all at once

  bool hasBanks() const { return space != Space::Global; }
  bool isServed(const LaneAccess& lane) const { return !pass || lane.pass == *pass; }
  LaneFate fateOf(const LaneAccess& lane) const;

  // Of the lanes that issue, how many are on this lane's word, or in its bank.
  int lanesOnWord(const LaneAccess& lane) const;
  int lanesInBank(const LaneAccess& lane) const;

  // The fewest sectors, or wavefronts, that this many lanes of this width can take.
  std::uint32_t idealCost() const;
  std::uint32_t cost() const { return hasBanks() ? request.wavefronts : request.sectors; }
};

// Throws BadInput for an experiment that is illegal on `arch` or has no index pattern.
WarpScene warpScene(const Experiment& experiment, const Launch& launch, Arch arch,
                    std::uint64_t warp = 0);

}  // namespace atomlens
