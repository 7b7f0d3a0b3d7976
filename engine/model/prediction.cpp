#include "model/prediction.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/refuse.h"
#include "base/units.h"
#include "experiment/legality.h"
#include "experiment/types.h"
#include "model/loads.h"
#include "model/workloads.h"

namespace atomlens {
namespace {

// Why there can be no time for this experiment on this GPU; empty when there can.
std::string whyNoTime(const Experiment& experiment, const Gpu& gpu,
                      const Maybe<Calibration>& calibration) {
  if (!calibration) {
    return calibration.whyAbsent.empty() ? "The model has no constants for this GPU."
                                         : calibration.whyAbsent;
  }
  if (!calibration->describes(gpu)) {
    return fmt::format(
        "The constants are those of {}, not of this {}. Run `atomlens-cli calibrate`.",
        calibration->gpu.name, gpu.name);
  }
  if (experiment.scope == Scope::System && experiment.order != Order::Relaxed) {
    return "A fence at system scope waits for the link to the host, which the model leaves out.";
  }
  // No refusal: a lesson shows such a launch failing.
  if (blockOf(experiment) > kMaxBlock)
    return fmt::format("No GPU launches a block of over {} threads.", kMaxBlock);
  // The index has no bearing on what an architecture can do, and checking it can be slow.
  Experiment unindexed = experiment;
  unindexed.pattern = Pattern::Coalesced;
  unindexed.targets = targetsOf(experiment);
  unindexed.keys = {};
  const auto refused = refusalOn(gpu, unindexed);
  return refused ? refused->reason : "";
}

std::vector<std::string> caveatsOf(const Experiment& e, const ExpectedCode& code, const Gpu& gpu) {
  std::vector<std::string> caveats;
  const auto note = [&](bool applies, const std::string& text) {
    if (applies) caveats.push_back(text);
  };
  note(gpu.arch != Arch{90},
       fmt::format("The rules for traffic were checked against counters on Hopper only, not on {}.",
                   gpu.arch.family()));
  note(code.mechanism == Mechanism::CasLoop && e.space == Space::Global,
       "Retries of a CAS loop in global memory depend on timing across the whole GPU; where words "
       "are contended, the time can be 2.5 times off.");
  note(code.mechanism == Mechanism::CasLoop && e.space != Space::Global,
       "Retries come from a replay of one block's warps, and differ from run to run on a GPU.");
  note(code.mechanism == Mechanism::LockLoop,
       "The cost of a lock loop is fitted to four published times of a GTX 780.");
  note(code.mechanism == Mechanism::LoadStore,
       "Plain loads and stores on contended lines are modelled only roughly.");
  note(e.space == Space::Cluster, "Cluster memory is modelled only roughly.");
  note(e.order != Order::Relaxed, "Fences are modelled only roughly.");
  note(code.merging == Merging::Manual, "The cost of combining lanes by hand is only estimated.");
  note(hasRows(e), "The constants were fitted to single values for each key, not to rows.");
  note(e.keys != nullptr,
       "The model reads a sample of the keys, and was not checked on real data.");
  return caveats;
}

}  // namespace

std::optional<Refusal> refusalOfInput(const Gpu& gpu, std::uint64_t bytes) {
  if (bytes <= gpu.memoryBytes || gpu.memoryBytes == 0) return {};
  return Refusal{AxisId::Count,
                 fmt::format("The input and the table need {} of memory, and {} has {}.",
                             formatBytes(static_cast<double>(bytes)), gpu.name,
                             formatBytes(static_cast<double>(gpu.memoryBytes)))};
}

std::optional<Refusal> refusalOn(const Gpu& gpu, const Experiment& experiment) {
  if (auto refused = refusal(experiment, gpu.arch)) return refused;
  if (experiment.workload != Workload::Scatter) return {};
  const bool global = experiment.space == Space::Global;
  const std::uint64_t elementBytes = typeInfo(experiment.type).bytes;
  const std::uint64_t bytes =
      elementBytes * (global ? tableSizeOf(experiment) : targetsPerBlock(experiment));
  const std::uint64_t room = global ? gpu.memoryBytes : gpu.maxSharedBytes;
  if (bytes > room && room != 0) {  // 0: not known
    const std::uint64_t most = room / elementBytes * (global ? 1 : blocksPerTable(experiment, {}));
    const bool rowFits = experiment.width <= most;
    return Refusal{rowFits ? AxisId::Targets : AxisId::Width,
                   fmt::format("The table needs {} of {}, and {} has {}. Use {}.",
                               formatBytes(static_cast<double>(bytes)),
                               global ? "memory" : "shared memory in a block", gpu.name,
                               formatBytes(static_cast<double>(room)),
                               rowFits ? fmt::format("at most {} targets", most / experiment.width)
                                       : fmt::format("a width of at most {}", most))};
  }
  const std::uint64_t inputBytes = experiment.operand.kind == Operand::Kind::Loaded
                                       ? elementBytes * operationsOf(experiment)
                                       : 0;
  return refusalOfInput(gpu, inputBytes + (global ? bytes : 0));
}

void requireLegalOn(const Gpu& gpu, const Experiment& experiment) {
  if (const auto refused = refusalOn(gpu, experiment))
    refuse("--{}: {}", axis(refused->axis).name, refused->reason);
}

Prediction predict(const Experiment& experiment, const Gpu& gpu,
                   const Maybe<Calibration>& calibration) {
  Prediction prediction{.launch = launchOf(experiment, std::max(gpu.smCount, 1))};
  const bool scatters = experiment.workload == Workload::Scatter;
  if (const std::string_view why = whyNoIndices(experiment); scatters && !why.empty()) {
    prediction.traffic.whyAbsent = prediction.time.whyAbsent = why;
    return prediction;
  }
  if (scatters) {
    prediction.code = expectedCode(experiment, gpu.arch);
    prediction.caveats = caveatsOf(experiment, prediction.code, gpu);
  } else {
    prediction.caveats = {"A fixed workload is modelled from the instructions of its Hopper code."};
  }
  prediction.time.whyAbsent = whyNoTime(experiment, gpu, calibration);
  if (!prediction.time.whyAbsent.empty()) {
    prediction.traffic = modelledTraffic(experiment, prediction.launch, gpu.arch);
    return prediction;
  }
  if (calibration->basis.kind != Basis::Kind::Calibrated) {
    prediction.caveats.emplace_back(
        "The constants are derived from this GPU's description. On the GPU itself, AtomLens can "
        "calibrate them.");
  }
  if (!scatters) {
    const Launch& launch = prediction.launch;
    prediction.traffic = modelledTraffic(experiment, launch, gpu.arch);
    prediction.time = {model::timeOf(model::workloadLoads(experiment, launch, *calibration),
                                     launch.count, *calibration)};
    return prediction;
  }
  const model::Demand demand =
      model::demandOf(experiment, gpu, (*calibration)[Constant::SliceCount]);
  prediction.traffic = {model::trafficOf(demand.rules, demand.survey)};
  prediction.time = {model::timeOf(demand, *calibration)};
  return prediction;
}

Prediction predict(const Experiment& experiment, const Calibration& calibration) {
  return predict(experiment, calibration.gpu, {calibration});
}

Experiment asLaunched(const Result& result) {
  Experiment experiment = result.experiment;
  if (!result.gpu || result.launch.count == 0) return experiment;
  experiment.targets = targetsOf(experiment);
  experiment.count = (result.launch.count - 1) / widthOf(experiment) + 1;
  experiment.block = result.launch.block;
  experiment.grid = result.launch.grid;
  return experiment;
}

}  // namespace atomlens
