#include "jobs/race/estimate.h"

#include <algorithm>
#include <cmath>

#include "base/refuse.h"
#include "experiment/types.h"
#include "jobs/race/key_sample.h"
#include "jobs/race/plan.h"
#include "jobs/race/stream_costs.h"
#include "jobs/race/variants.h"
#include "model/occupancy.h"
#include "model/prediction.h"

namespace atomlens::race {
namespace {

constexpr double kSectorBytes = 32;
constexpr std::uint32_t kSharedBlock = 1024;

// Fitted to races on an H100.
constexpr double kLaterLaunch = 0.5;     // of the first one's time
constexpr double kCachedFloatAdd = 110;  // wavefronts for a warp's adds by exchange on hot keys
constexpr double kRowsApart = 0.3;  // what it adds where each lane reads a row of its own stretch
constexpr double kChangingAtOnce = 6;  // hot sets that blocks are at, as they drift apart

// The job on made-up keys. Changing ones collide within a block as skewed ones do.
Job withKeys(const Job& job, OtherKeys kind) {
  Experiment experiment = job.keysAlone();
  experiment.keys = {};
  experiment.width = job.width();
  experiment.skew = 1;
  experiment.group = dividedUp(job.count(), job.targets());
  experiment.pattern = kind == OtherKeys::Uniform  ? Pattern::Random
                       : kind == OtherKeys::Sorted ? Pattern::Warp
                                                   : Pattern::Skewed;
  return Job(experiment);
}

class Estimator {
 public:
  Estimator(const Job& job, const Calibration& calibration, const Options& options,
            std::optional<OtherKeys> other = {})
      : job_(job),
        keyed_(other ? withKeys(job, *other) : job),
        changing_(other == OtherKeys::Changing),
        options_(options),
        calibration_(calibration),
        gpu_(calibration.gpu),
        sample_(keyed_) {}

  Entry entryFor(Strategy strategy) const {
    const auto variants = variantsOf(strategy, job_, gpu_, options_);
    Entry entry{strategy, Maybe<double>::absent(variants.whyAbsent)};
    if (!variants) return entry;
    if (strategy == Strategy::Cub) {
      entry.timeUs.whyAbsent = "It has to be measured; the model does not know its kernels.";
      return entry;
    }
    for (Tuning tuning : *variants) {
      if (tuning.exchange) continue;  // the model knows only the CAS loop
      if (tuning.slotCount > 0) {
        tuning.block = kSharedBlock;
        tuning.blocksPerSm =
            2 * planOf(strategy, job_, tuning).update().sharedBytes < gpu_.maxSharedBytes ? 2 : 1;
      }
      tuning.blocksPerSm =
          std::min(tuning.blocksPerSm, model::mostThreadsPerSm(gpu_.arch) / tuning.block);
      try {
        const double time = totalUs(strategy, tuning);
        if (entry.timeUs && *entry.timeUs <= time) continue;
        entry.timeUs = {time};
        entry.tuning = tuning;
      } catch (const Error& error) {
        entry.timeUs.whyAbsent = error.what();
      }
    }
    if (entry.timeUs && job_.isHalf() && strategy != Strategy::Floor) {
      entry.roundingError = halfError(strategy);
    }
    return entry;
  }

  double totalUs(Strategy strategy, const Tuning& tuning) const {
    const double reading = costs_.stream(job_.inputBytes());
    if (strategy == Strategy::Floor) return us(Constant::Launch) + reading;
    const Plan plan = planOf(strategy, job_, tuning);
    const auto runs = [&](const Stage& stage) {
      return !(stage.onlyOverwriting && options_.accumulates);
    };
    const double launches =
        us(Constant::Launch) * (1 + kLaterLaunch * (std::ranges::count_if(plan.stages, runs) - 1));
    const double cellsUs =
        costs_.stream(2.0 * plan.regions[0].bytesFor(0, job_.targets()) * (plan.scratchTables > 0));
    if (strategy == Strategy::Partition)
      return launches + cellsUs +
             costs_.partition(
                 tuning, job_.counts() ? std::nullopt : std::optional(sharedUs(strategy, tuning)));
    if (strategy == Strategy::Sort) return launches + costs_.sortAndGather();
    const double mergedSectors =
        double{1} * plan.update().grid(gpu_.smCount) * plan.update().sharedBytes /
        (strategy == Strategy::HotKeys ? job_.totalBytes() * tuning.pack + 4
                                       : kSectorBytes * tuning.copies) *
        (strategy == Strategy::Narrow ? 2 : strategy != Strategy::Bulk);
    const double clears = options_.accumulates && plan.scratchTables == 0 ? 0 : 1;
    const double chores =
        launches + cellsUs + costs_.stream(job_.tableBytes() * clears) +
        mergedSectors * us(Constant::FullSector) / calibration_[Constant::SliceCount];
    const double updating = updatingUs(strategy, tuning);
    if (!job_.hasRows() || (tuning.slotCount > 0 && strategy != Strategy::HotKeys))
      return chores + overlapped(reading, updating);
    return chores + costs_.rowsThroughL2(
                        updating, plan.scratchTables > 0 ? job_.totalBytes() : job_.valueBytes());
  }

 private:
  // To first order: each of the hottest element's n additions rounds a partial sum that is half of
  // the whole on average.
  double halfError(Strategy strategy) const {
    const double unit = roundoffOf(typeInfo(job_.type()));
    if (summingOf(strategy, job_.type()) == Summing::Wide) return unit;
    return std::min(unit * (sample_.mostUpdates() + 1) / 2, 1.0);
  }

  double us(Constant constant) const { return calibration_[constant] / 1000; }

  double updatingUs(Strategy strategy, const Tuning& tuning) const {
    switch (strategy) {
      case Strategy::Direct: return directUs();
      case Strategy::Warp: return globalUs(commitType(), tuning) * sample_.distinctInWarp();
      case Strategy::Runs: return scatteredUs(tuning, 1);
      case Strategy::Packed:
        if (job_.hasRows()) return globalUs(job_.type(), tuning);
        return scatteredUs(tuning, job_.isLoneHalf() ? 2 : 4);
      case Strategy::Bulk:
      case Strategy::Replicated: return globalUs(job_.totalType(), tuning);
      case Strategy::Cluster: return busiestUs(clusterTwin(tuning));
      case Strategy::Narrow:
      case Strategy::Passes: {
        const double rereading = tuning.parts * (job_.inputBytes() / kSectorBytes) *
                                 us(Constant::PortFlit) / gpu_.smCount;
        return overlapped(rereading, sharedUs(strategy, tuning));
      }
      case Strategy::HotKeys: {
        if (changing_) return globalUs(commitType(), {.pack = tuning.pack});
        const double misses = sample_.cacheMisses(hotKeysHeld(job_, tuning));
        const bool addsFloats = job_.rounds() && job_.totalType() == Type::F32;
        return std::max(misses * spreadOutUs(tuning),
                        addsFloats ? costs_.wavefronts((1 - misses) * kCachedFloatAdd)
                                   : (2 - misses) * sharedUs(strategy, tuning));
      }
      case Strategy::Tree:
      case Strategy::Reduction: return 0;
      default: return sharedUs(strategy, tuning);
    }
  }

  // A 16-bit float reaches global memory as a 32-bit partial result, or as half of a 32-bit pack.
  Type commitType() const { return job_.isHalf() ? job_.totalType() : job_.type(); }

  // The plain experiment whose atomics go where a strategy's do.
  Experiment twin(Type type, std::uint32_t pack = 1) const {
    Experiment experiment = keyed_.keysAlone();
    experiment.type = type;
    experiment.width = job_.width();
    if (pack > 1 && job_.width() % pack == 0) {
      experiment.width /= pack;
      experiment.type = type == Type::F16    ? Type::F16x2
                        : type == Type::Bf16 ? Type::Bf16x2
                        : pack == 2          ? Type::F32x2
                                             : Type::F32x4;
    }
    experiment.operand = {};
    experiment.floatMinMax = FloatMinMax::IntegerOrder;
    experiment.opaque = true;
    if (job_.elements() == 1) {
      experiment.pattern = Pattern::Same;
      experiment.targets = 2;  // no index is opaque modulo 1
    }
    return experiment;
  }

  Experiment clusterTwin(const Tuning& tuning) const {
    Experiment experiment = twin(job_.totalType());
    experiment.space = Space::Cluster;
    experiment.clusterSize = tuning.parts;
    experiment.block = tuning.block;
    experiment.grid = planOf(Strategy::Cluster, job_, tuning).update().grid(gpu_.smCount);
    return experiment;
  }

  // Copies of the table share out whatever queues at one place. Making the index does not count:
  // here it is read.
  double busiestUs(const Experiment& experiment, double copies = 1) const {
    const Prediction prediction = predict(experiment, calibration_);
    if (!prediction.time) throw Error(ErrorKind::Missing, prediction.time.whyAbsent);
    if (changing_) copies *= kChangingAtOnce;
    double busiest = 0;
    for (const ResourceLoad& load : prediction.time->loads) {
      if (!resourceInfo(load.resource).overlaps || load.resource == Resource::Issue) continue;
      const bool queues = load.resource == Resource::HotSlice ||
                          load.resource == Resource::HotWord ||
                          load.resource == Resource::SliceQueues;
      busiest = std::max(busiest, load.timeUs / (queues ? copies : 1));
    }
    return busiest;
  }

  // Without keys the compiler sees the one address, and may aggregate.
  double directUs() const {
    Experiment experiment = twin(job_.type());
    experiment.opaque = job_.hasKeys();
    return busiestUs(experiment);
  }

  double globalUs(Type type, const Tuning& tuning) const {
    const double time = busiestUs(twin(type, tuning.pack), tuning.copies);
    // However many copies, keys in different sectors take a sector each.
    return tuning.copies > 1 ? std::max(time, sample_.runStarts(4, 8) * sectorEachUs()) : time;
  }

  double sectorEachUs() const {
    return job_.count() * us(Constant::PartialSector) / calibration_[Constant::SliceCount];
  }

  // Threads that read consecutive keys send one atomic for each run, no two lanes to one sector.
  double scatteredUs(const Tuning& tuning, std::uint32_t width) const {
    const double share = sample_.runsSent(tuning, gpu_.smCount, width);
    if (!job_.hasKeys()) return share * directUs();
    if (job_.hasRows())
      return share * globalUs(commitType(), tuning) * (1 + kRowsApart * tuning.pack / job_.width());
    const double hottest = sample_.mostUpdates() * std::sqrt(width) *
                           us(job_.rounds() ? Constant::FloatChain : Constant::BusyRedLone);
    return share * std::max({globalUs(commitType(), tuning), sectorEachUs(), hottest});
  }

  // All of the keys, were they spread evenly over the table.
  double spreadOutUs(const Tuning& tuning) const {
    Experiment experiment = twin(commitType(), tuning.pack);
    experiment.keys = {};
    experiment.pattern = Pattern::Random;
    return busiestUs(experiment);
  }

  double sharedUs(Strategy strategy, const Tuning& tuning) const {
    Experiment experiment = twin(job_.totalType());
    const TypeInfo& total = typeInfo(experiment.type);
    if (total.components > 1) experiment.type = Type::F32;
    experiment.space = Space::Shared;
    experiment.targets =
        std::clamp(tuning.slotCount * tuning.pack / job_.width(), 1U, job_.targets());
    experiment.block = tuning.block;
    experiment.grid = planOf(strategy, job_, tuning).update().grid(gpu_.smCount);
    if (job_.counts() && tuning.copies == 1 && strategy != Strategy::Narrow)
      experiment.operand.literal = "1";
    const double plain =
        sample_.bankConflicts([](std::uint32_t key, std::uint32_t) { return key; });
    const double laidOut = sample_.bankConflicts([&](std::uint32_t key, std::uint32_t lane) {
      if (strategy == Strategy::SharedPadded) return key + key / kWarpSize;
      return key * tuning.copies + lane % tuning.copies;
    });
    return total.components * busiestUs(experiment) *
           (strategy == Strategy::Partition ? 1 : laidOut / plain);
  }

  const Job& job_;
  Job keyed_;  // the same, but maybe for its keys
  bool changing_;
  const Options& options_;
  const Calibration& calibration_;
  const Gpu& gpu_;
  KeySample sample_;
  StreamCosts costs_{job_, sample_, calibration_, options_.accumulates};
};

}  // namespace

Standings estimate(const Job& job, const Calibration& calibration, const Options& options) {
  if (const auto refused = refusalOfInput(calibration.gpu, job.inputBytes() + job.tableBytes()))
    refuse("{}", refused->reason);
  const Estimator estimator(job, calibration, options);
  Standings standings = lineUp(job, options, Source::Modelled, calibration.gpu);
  standings.basis = calibration.basis;
  for (const StrategyInfo& info : strategies()) {
    if (options.includes(info.id)) standings.entries.push_back(estimator.entryFor(info.id));
  }
  const std::vector<Strategy> finalists = standings.finalists();
  for (std::size_t k = 0; k < kOtherKeysNames.size() && !finalists.empty(); ++k) {
    const auto keys = static_cast<OtherKeys>(k);
    const Estimator other(job, calibration, options, keys);
    for (Entry& entry : standings.entries) {
      if (std::ranges::count(finalists, entry.strategy) == 0) continue;
      entry.otherTimes.push_back({keys, other.totalUs(entry.strategy, entry.tuning)});
    }
  }
  return standings;
}

}  // namespace atomlens::race
