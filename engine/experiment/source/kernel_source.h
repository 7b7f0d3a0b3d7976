#pragma once

#include <string>
#include <vector>

#include "experiment/arch.h"
#include "experiment/experiment.h"

namespace atomlens {

// What a launch must pass for one of the kernel's parameters.
enum class Parameter {
  Table,    // T*: the table; for shared and cluster memory, every block's part, one after another
  Input,    // const T*: operationsOf() operands, see loadedOperand(); the data of a fixed workload
  Seen,     // T*: an element for each thread, the sum of the old values that it got back
  Cycles,   // long long*: the clock cycles that thread 0 spent in its loop
  Count,    // unsigned
  Zero,     // unsigned: always 0, which the compiler cannot know
  Initial,  // T: what a table in shared memory starts with
  Keys,     // const unsigned*: the user's own
};

struct KernelSource {
  std::string cuda;  // compiles unchanged with NVRTC and with nvcc
  std::string name;  // of its one extern "C" kernel
  std::vector<Parameter> parameters;
  std::uint32_t dynamicSharedBytes = 0;
};

// Throws BadInput when the experiment is not legal on `arch`. The text differs between
// architectures only where an older one lacks an intrinsic.
KernelSource kernelSource(const Experiment& experiment, Arch arch);

// Whether its kernel includes CUDA's C++ library, which takes NVRTC some thirty times as long.
bool isSlowToCompile(const Experiment& experiment);

// kernels/support.cu: what resets, holds and checks a measurement.
std::string supportSource();

}  // namespace atomlens
