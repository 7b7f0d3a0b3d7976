#pragma once

#include <string>

#include "jobs/race/strategies.h"

namespace atomlens::race {

// The kernels of a strategy's plan, and all that they need.
struct DeviceCode {
  std::string includes;
  std::string code;
};

// All that sets the measured program apart from the header, whose kernels are templates.
enum class KeyType { Stored, Any };

// For any strategy but CUB, with one of its variantsOf().
DeviceCode deviceCode(Strategy strategy, const Job& job, const Tuning& tuning, Arch arch,
                      KeyType keyType);

// For NVRTC, with plain kernel names. It reads keys of the job's own type unless another is named.
std::string programFor(Strategy strategy, const Job& job, const Tuning& tuning, Arch arch,
                       const std::optional<std::string>& keyCuda = {});

// kernels/race/cub.cu for a job that CUB can do.
std::string cubSource(const Job& job);

}  // namespace atomlens::race
