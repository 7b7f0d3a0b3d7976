#include "jobs/race/stream_costs.h"

#include <cmath>

#include "jobs/race/plan.h"

namespace atomlens::race {
namespace {

constexpr double kStreamingShare = 0.9;   // of DRAM's peak, which a pure read is taken to reach
constexpr double kRandomConflicts = 3.5;  // the most of 32 random lanes on one of 32 banks

// Fitted to races on an H100.
constexpr double kWritingCost = 1.1;     // a stream that also writes, over one that only reads
constexpr double kSliceOverhead = 18;    // in keys: a slice rarely starts or ends on a sector
constexpr double kSortingCost = 1.3;     // a pass, over streaming its bytes
constexpr double kGatheringCost = 1.05;  // rows from all over, over a stream
constexpr double kLeastGathered = 96;    // bytes that a row in a new place costs
constexpr double kInputInL2 = 0.45;      // of the input's time, for which it keeps L2 from atomics
constexpr double kTableInL2 = 0.36;      // of L2, what a table keeps beside a stream

}  // namespace

double overlapped(double oneUs, double otherUs) {
  return std::pow(std::pow(oneUs, 6) + std::pow(otherUs, 6), 1.0 / 6);
}

double StreamCosts::stream(double bytes) const {
  return 1e6 * bytes / (kStreamingShare * calibration_.gpu.peakDramBytesPerSecond);
}

double StreamCosts::wavefronts(double each) const {
  const double warps = double{1} * job_.count() * job_.width() / kWarpSize;
  return each * warps * calibration_[Constant::Wavefront] / 1000 / calibration_.gpu.smCount;
}

double StreamCosts::rowsThroughL2(double atomicsUs, std::uint32_t cellBytes) const {
  const double held = kTableInL2 * calibration_.gpu.l2Bytes / job_.elements() / cellBytes;
  const double missed = std::max(1 - held, 0.0) * sample_.runStarts(kRowsInRun);
  const double input = stream(job_.inputBytes());
  return std::max(
      atomicsUs + kInputInL2 * input,
      input + kWritingCost * stream(2 * missed * job_.count() * job_.width() * cellBytes));
}

double StreamCosts::partition(const Tuning& tuning, std::optional<double> foldingUs) const {
  const double dealtBytes = (2.0 + job_.valueBytes()) * job_.count();
  const double conflicts = sample_.bankConflicts([&](std::uint32_t key, std::uint32_t lane) {
    return (key / 8 ^ key / 8 / tuning.buckets) * tuning.copies + lane % tuning.copies;
  });
  const double stores = kRandomConflicts * (1 + job_.valueBytes() / 4.0);
  const double dealing = overlapped(kWritingCost * stream(job_.inputBytes() + dealtBytes),
                                    wavefronts(2 * conflicts + stores + 3));
  const double folding =
      overlapped(stream(dealtBytes), foldingUs.value_or(wavefronts(kRandomConflicts + 2)));
  return dealing + folding * (1 + kSliceOverhead * tuning.buckets / tuning.tile) +
         stream(tableBytes_);
}

double StreamCosts::sortAndGather() const {
  constexpr double kEntryBytes = 8;
  const double rowBytes = double{1} * job_.width() * job_.valueBytes();
  const bool inOrder = sample_.isSorted();
  const double sorting =
      inOrder ? 0 : radixOf(job_).passes * kSortingCost * stream(3 * kEntryBytes * job_.count());
  const double gathered = inOrder || rowBytes == 0 ? rowBytes : std::max(rowBytes, kLeastGathered);
  return stream(2.0 * job_.count() * job_.keyBytes()) + sorting +
         kGatheringCost * stream(job_.count() * (gathered + kEntryBytes) + tableBytes_);
}

}  // namespace atomlens::race
