#include "widgets/warp/warp_scene.h"

#include <algorithm>

#include "base/error.h"
#include "experiment/legality.h"
#include "experiment/types.h"

namespace atomlens {
namespace {

constexpr std::uint32_t kSpreadBins = 128;

}  // namespace

int WarpScene::lanesOnWord(const LaneAccess& lane) const {
  return static_cast<int>(std::ranges::count_if(request.lanes, [&](const LaneAccess& other) {
    return other.issues && other.owner == lane.owner && other.word == lane.word;
  }));
}

int WarpScene::lanesInBank(const LaneAccess& lane) const {
  return static_cast<int>(std::ranges::count_if(request.lanes, [&](const LaneAccess& other) {
    return other.issues && other.owner == lane.owner && other.bank == lane.bank;
  }));
}

LaneFate WarpScene::fateOf(const LaneAccess& lane) const {
  if (lanesOnWord(lane) > 1) return LaneFate::Collision;
  // A full warp of wide elements cannot help using each bank once for every word of an element.
  if (hasBanks() && lanesInBank(lane) > static_cast<int>(request.wordsPerElement)) {
    return LaneFate::BankConflict;
  }
  const bool merged = std::ranges::any_of(request.lanes, [&](const LaneAccess& other) {
    return !other.issues && other.owner == lane.owner && other.word == lane.word;
  });
  return merged ? LaneFate::Merged : LaneFate::Free;
}

std::uint32_t WarpScene::idealCost() const {
  const auto bytes = static_cast<std::uint32_t>(request.lanes.size() * elementBytes);
  const std::uint32_t unit = hasBanks() ? kBankCount * kWordBytes : kSectorBytes;
  return (bytes + unit - 1) / unit;
}

WarpScene warpScene(const Experiment& experiment, const Launch& launch, Arch arch,
                    std::uint64_t warp) {
  if (experiment.workload != Workload::Scatter) {
    throw Error(ErrorKind::BadInput,
                "This workload is a fixed program, with no index pattern to draw.");
  }
  if (const auto refused = refusal(experiment, arch)) {
    throw Error(ErrorKind::BadInput, refused->reason);
  }
  if (launch.count == 0 || launch.threads() == 0) {
    throw Error(ErrorKind::BadInput, "Nothing was launched, so there is no warp to draw.");
  }
  return {
      .space = experiment.space,
      .elementBytes = typeInfo(experiment.type).bytes,
      .width = experiment.width,
      .operations = static_cast<std::uint64_t>(launch.count * activeShareOf(experiment)),
      .request = warpRequest(experiment, launch, arch, std::min(warp, requestCount(launch) - 1)),
      .spread = tableSpread(experiment, launch, kSpreadBins)};
}

}  // namespace atomlens
