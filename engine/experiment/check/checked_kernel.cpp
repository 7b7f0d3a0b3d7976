#include "experiment/check/checked_kernel.h"

#include "experiment/check/checks.h"

namespace atomlens {

std::uint64_t tableElements(const Experiment& experiment, const Launch& launch) {
  if (experiment.workload == Workload::CriticalSection) return launch.count;
  if (experiment.workload != Workload::Scatter) return launch.grid;
  if (experiment.space == Space::Global) return tableSizeOf(experiment);
  return std::uint64_t{launch.grid} * targetsPerBlock(experiment);
}

Type elementType(const Experiment& experiment) {
  return experiment.workload == Workload::Scatter ? experiment.type : Type::I32;
}

Verification verify(const Experiment& experiment, const Launch& timed, CheckedKernel& kernel) {
  return experiment.workload == Workload::Scatter ? verifyScatter(experiment, timed, kernel)
                                                  : verifyFixedWorkload(experiment, timed, kernel);
}

}  // namespace atomlens
