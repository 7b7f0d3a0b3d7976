#pragma once

// The device code that says what a job is, which every strategy builds on.

#include <string>

#include "experiment/arch.h"
#include "jobs/race/job.h"

namespace atomlens::race {

std::string cudaName(Type type);
std::string pairName(const Job& job);  // of two f16 or bf16
std::string integerCudaName(unsigned bytes, bool isSigned);

// kernels/race/job.cuh. With `inScratch`, global atomics update partial results, not the table.
std::string jobText(const Job& job, bool inScratch, Arch arch);

// kernels/race/packs.cuh
std::string packsText(const Job& job, bool inScratch, std::uint32_t pack);

// How an f32 is added in shared memory. Another block's would flush subnormal numbers to zero.
enum class Folding { CasLoop, Exchange, AcrossBlocks };

// kernels/race/fold.cuh
std::string foldText(const Job& job, Folding folding);

}  // namespace atomlens::race
