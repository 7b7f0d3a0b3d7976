#pragma once

#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "experiment/result.h"
#include "toolchain/cubin.h"
#include "toolchain/disk_cache.h"
#include "toolchain/toolkits.h"

namespace atomlens {

// The versions of nvdisasm that know `arch`, newest first.
std::vector<InstalledPiece> disassemblersFor(Arch arch, const Toolkits& toolkits);

// nvdisasm's listing of each cubin's code, with lines and inline chains, or why there is none.
// Only `image` must be set; `arch` and `toolkit` pick the best nvdisasm first. Loads no library.
std::vector<Maybe<std::string>> disassembleCubins(std::span<const Cubin> cubins,
                                                  const Toolkits& toolkits, const DiskCache& cache,
                                                  const std::stop_token& stop = {});

// The same for small cubins of one kernel each, which share calls of nvdisasm. Their listings are
// in the form of normalListing().
std::vector<Maybe<std::string>> disassembleKernels(std::span<const Cubin> cubins,
                                                   const Toolkits& toolkits, const DiskCache& cache,
                                                   const std::stop_token& stop = {});

}  // namespace atomlens
