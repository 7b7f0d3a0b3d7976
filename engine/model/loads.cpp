// Puts a time on each resource. docs/model.md gives these rules in words.
#include "model/loads.h"

#include <algorithm>
#include <cmath>

#include "experiment/types.h"
#include "model/generations.h"

namespace atomlens::model {
namespace {

class LoadList {
  using enum Constant;

 public:
  LoadList(const Demand& demand, const Calibration& calibration)
      : d_(demand),
        e_(demand.experiment),
        c_(calibration),
        code_(demand.rules.code()),
        all_(demand.survey.mean.times(demand.survey.requests)),
        plain_(code_.mechanism == Mechanism::LoadStore) {}

  std::vector<ResourceLoad> list() {
    add(Resource::Launch, 1, c_[Constant::Launch]);
    add(Resource::Blocks, d_.launch.grid, d_.launch.grid * c_[BlockStart]);
    addSm();
    addL2();
    addDram();
    const double trips =
        std::ceil(d_.launch.count / static_cast<double>(d_.launch.threads())) * d_.occupancy.waves;
    add(Resource::Latency, trips, trips * tripNs());
    return loads_;
  }

  // One warp's trip through the loop, with nothing else in its way.
  double tripNs() const {
    const Tally& mean = d_.survey.mean;
    double ns = d_.instructions * c_[DependentIssue] + fences() * c_[FenceLatency];
    if (e_.operand.kind == Operand::Kind::Loaded) {
      ns += c_[SharedLatency] +
            std::max(anyOfWarp(d_.operandSectors), waitsFor(d_.operandMisses)) * c_[L2Latency] +
            waitsFor(d_.operandMisses) * c_[DramLatency];
    }
    const bool acquires = e_.order != Order::Relaxed && e_.order != Order::Release;
    if (code_.mechanism == Mechanism::Native && !usesResult(e_) && !acquires) return ns;
    const double roundTrips = mean.issued + loadsPerRequest();
    if (d_.rules.isGlobal()) {
      return ns + roundTrips * c_[L2Latency] + mean.sectors * c_[PortFlit] +
             waitsFor(d_.tableMisses) * c_[DramLatency];
    }
    const double retries = code_.mechanism == Mechanism::Native || plain_ ? 0 : mean.issued;
    return ns + roundTrips * c_[SharedLatency] + retries * c_[RetryLatency] +
           (mean.wavefronts + mean.loadWavefronts) * c_[Wavefront] +
           anyOfWarp(all_.packets) * roundTrips * c_[ClusterLatency];
  }

 private:
  void add(Resource resource, double demand, double ns) { addLoad(loads_, resource, demand, ns); }

  // The share of requests that wait for at least one of these.
  double anyOfWarp(double events) const { return std::min(events / d_.survey.requests, 1.0); }

  // Warps that want a sector while it is on its way all wait for it.
  double waitsFor(const Misses& misses) const {
    return std::max(anyOfWarp(misses.sectors), misses.share);
  }

  double fences() const { return e_.order == Order::Relaxed || e_.order == Order::Acquire ? 0 : 1; }

  // Of the table, beside the atomics that a retry loop issues.
  double loadsPerRequest() const {
    if (code_.mechanism == Mechanism::Native || plain_) return 0;
    return code_.spins ? std::max(d_.survey.mean.issued, 1.0) : 1;
  }

  void addSm() {
    const double share = d_.occupancy.busiestSmShare;
    const double instructions = d_.instructions * d_.survey.requests * share;
    add(Resource::Issue, instructions, instructions * c_[Issue]);
    const double hops = e_.clusterSize == 2 ? 0.5 : 1;  // a pair of blocks sits close together
    const double sentNs = d_.rules.isGlobal() ? (all_.loneRequests + denseFlits()) * c_[PortFlit]
                                              : all_.sectors * c_[ClusterSector] * hops;
    add(Resource::Crossbar, std::max(all_.sectors, d_.operandSectors) * share,
        std::max(sentNs * d_.occupancy.busiestPortShare, d_.operandSectors * c_[PortFlit] * share));
    if (d_.rules.isGlobal()) return;
    const double wavefronts = (all_.wavefronts * (plain_ ? 2 : 1) + all_.loadWavefronts) * share;
    add(Resource::SharedPipe, wavefronts, wavefronts * c_[Wavefront]);
    const double bytes =
        static_cast<double>(d_.launch.grid) * targetsPerBlock(e_) * typeInfo(e_.type).bytes;
    add(Resource::TableCopy, bytes, bytes / 1024 * c_[TableCopy]);
  }

  // How much of a sector a slice updates at once.
  std::uint32_t bytesPerClock() const {
    if (!addsFloats(e_, code_)) return kSectorBytes;
    const Generation& generation = generationOf(c_.gpu.arch);
    return e_.type == Type::F64 ? generation.f64Bytes : generation.f32Bytes;
  }

  // All the launch's sectors through one slice, while the others are idle.
  double aloneNs() const {
    const double crowdedSectors = all_.sectors - all_.loneRequests;
    if (d_.rules.compares()) {
      return all_.loneRequests * c_[PartialSector] + crowdedSectors * c_[WideSector] +
             all_.loadPackets * c_[LoadSector];
    }
    const std::uint32_t bytes = bytesPerClock();
    const double wide = bytes < kSectorBytes ? all_.wideSectors : 0;
    const double twiceAsLong = bytes < kSectorBytes / 2 ? all_.fullSectors : 0;
    const double full = std::max(all_.fullSectors - wide, 0.0);
    return (wide + twiceAsLong) * c_[WideSector] + full * c_[FullSector] +
           (all_.sectors - wide - full) * c_[PartialSector] + tableLoadsNs();
  }

  // The same while they are busy too, and share the links between L2's parts.
  double busyNs() const {
    const double lone = all_.loneRequests;
    const double sectors = all_.sectors - lone;
    const double sent = lone * c_[BusyRedLone] + denseFlits() * c_[BusyRedFlit] + tableLoadsNs();
    if (!code_.returnsValue || plain_) return std::max(aloneNs(), sent);
    // Fitted: in a loop, a lone CAS costs more than a lone ATOM and less than a sector of CAS, and
    // one of several lanes in a single sector costs half a sector more.
    const bool loops = code_.mechanism == Mechanism::CasLoop;
    const double halfEmpty = loops ? 2 * (all_.l2Requests - lone) - sectors : 0;
    const double returned =
        lone * std::lerp(c_[BusyAtomLone], c_[BusyCasSector], loops ? 0.3 : 0) +
        (sectors + halfEmpty / 2) * c_[d_.rules.compares() ? BusyCasSector : BusyAtomSector];
    return std::max({aloneNs(), sent, returned + tableLoadsNs()});
  }

  // A single lane's request fits in its header; any other is a header and then its sectors.
  double denseFlits() const { return all_.l2Requests + all_.sectors - 2 * all_.loneRequests; }

  // A CAS loop begins with a load. A plain update's load also waits for other SMs' stores.
  double tableLoadsNs() const {
    constexpr double kHalfContested = 6;  // rivals at which half of the loads meet a store
    if (!plain_) return all_.loadSectors * c_[LoadSector];
    const double contested = d_.lineRivals / (d_.lineRivals + kHalfContested);
    return all_.sectors * c_[LoadSector] + all_.packets * contested * c_[ContestedLine];
  }

  // The hottest slice or the hottest group. Their links slow them only while others are busy too.
  double peakNs(const Peak& peak) const {
    const double busyShare = 1 / peak.group / c_[SliceCount];
    const double quietShare = std::max(0.1, kSlicesPerGroup / c_[SliceCount]);
    const double crowding = std::clamp((busyShare - quietShare) / 0.2, 0.0, 1.0);
    const double alone = aloneNs();
    const double flits = all_.loneRequests * c_[PartialSector] + denseFlits() * c_[BusyRedFlit];
    return std::max(peak.slice * std::lerp(alone, std::max(alone, flits), crowding),
                    peak.group * std::lerp(alone, busyNs(), crowding));
  }

  void addL2() {
    const double slices = c_[SliceCount];
    const double operandsNs = d_.operandSectors * c_[LoadSector] / slices;
    if (!d_.rules.isGlobal()) return add(Resource::L2Slices, d_.operandSectors, operandsNs);
    const double evenNs = busyNs() / slices + operandsNs;
    add(Resource::L2Slices, all_.sectors + d_.operandSectors, evenNs);

    // The next two only restate that one unless the load is uneven.
    constexpr double kUneven = 1.05;
    const SliceLoad& load = d_.slices;
    // A slice that is backed up also stalls for each of its own lines that comes from DRAM.
    const double backlogNs = std::max(peakNs(load.lasting) - 2 * evenNs, 0.0);
    const double stallsNs = std::min(d_.tableMisses.lines / slices * c_[DramLatency], backlogNs);
    const double hotNs = peakNs(load.lasting) + stallsNs;
    if (hotNs > kUneven * evenNs) add(Resource::HotSlice, all_.sectors * load.lasting.slice, hotNs);
    // N customers that each queue at one of M servers keep them busy N / (N + M - 1) of the time.
    const double idling = (1 / load.moving.slice - 1) / d_.occupancy.busySms;

    // Retries put the warps out of step.
    const double bunching = load.bunching / std::max(d_.survey.mean.issued, 1.0);
    const double queuesNs = peakNs(load.moving) * (1 + bunching * idling);
    if (queuesNs > kUneven * std::max(evenNs, hotNs)) {
      add(Resource::SliceQueues, all_.sectors, queuesNs);
    }

    const double chained = all_.sectors * d_.hottestSectorShare;
    add(Resource::HotWord, chained, chained * c_[FloatChain]);
  }

  void addDram() {
    const Misses& table = d_.tableMisses;
    const Misses& operands = d_.operandMisses;
    // A read fetches two sectors even where one is wanted.
    const double fetched = std::max(operands.sectors, 2 * operands.lines);
    add(Resource::Dram, table.sectors + operands.sectors,
        table.sectors * c_[DramSector] + table.lines * c_[DramLine] + table.pages * c_[DramPage] +
            fetched * c_[DramLoadSector]);
  }

  const Demand& d_;
  const Experiment& e_;
  const Calibration& c_;
  const ExpectedCode& code_;
  Tally all_;
  bool plain_;
  std::vector<ResourceLoad> loads_;
};

}  // namespace

void addLoad(std::vector<ResourceLoad>& loads, Resource resource, double demand, double ns) {
  if (demand > 0 && ns > 0) loads.push_back({resource, demand, demand / ns * 1e3, ns / 1e3});
}

std::vector<ResourceLoad> loadsOf(const Demand& demand, const Calibration& calibration) {
  return LoadList(demand, calibration).list();
}

TimeEstimate timeOf(std::vector<ResourceLoad> loads, double operations,
                    const Calibration& calibration) {
  TimeEstimate estimate{
      .loads = std::move(loads), .gpu = calibration.gpu.name, .basis = calibration.basis};
  std::ranges::stable_sort(estimate.loads, std::greater(), &ResourceLoad::timeUs);
  double busiestUs = 0;
  for (const ResourceLoad& load : estimate.loads) {
    if (resourceInfo(load.resource).overlaps) {
      busiestUs = std::max(busiestUs, load.timeUs);
    } else {
      estimate.timeUs += load.timeUs;
    }
  }
  estimate.timeUs += busiestUs;
  estimate.operationsPerSecond = operations / estimate.timeUs * 1e6;
  return estimate;
}

TimeEstimate timeOf(const Demand& demand, const Calibration& calibration) {
  TimeEstimate estimate =
      timeOf(loadsOf(demand, calibration), demand.launch.count * activeShareOf(demand.experiment),
             calibration);
  if (demand.experiment.measure == Measure::Latency) {
    const double steps =
        std::ceil(demand.launch.count / static_cast<double>(demand.launch.threads())) *
        demand.occupancy.waves;
    const ResourceLoad& busiest = *std::ranges::find_if(
        estimate.loads,
        [](const ResourceLoad& load) { return resourceInfo(load.resource).overlaps; });
    estimate.latencyCycles = busiest.timeUs / steps * calibration.gpu.clockKhz / 1e3;
  }
  return estimate;
}

}  // namespace atomlens::model
