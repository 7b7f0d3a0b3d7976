#pragma once

#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "cuda/toolchain/cubin.h"
#include "cuda/toolchain/disk_cache.h"
#include "cuda/toolchain/toolkits.h"
#include "experiment/result.h"

namespace atomlens {

class NvrtcLibrary;

// NVRTC and nvdisasm of every toolkit found. It loads NVIDIA's libraries, so only the worker and
// `compile` make one. All members may be called from several threads at once.
class Compiler {
 public:
  explicit Compiler(Toolkits toolkits = Toolkits(), std::filesystem::path cache = cacheFolder());
  ~Compiler();

  const Toolkits& toolkits() const { return toolkits_; }

  // What some toolkit here compiles for, oldest first; empty without a toolkit.
  std::vector<Arch> archs() const;

  // The cause and the cure when archs() is empty.
  std::string whyNoArchs() const;

  // Compiles `cuda` as kKernelFileName with the newest toolkit that knows `arch` and, where
  // `maxCudaMajor` is not 0, whose cubins a driver of that CUDA version loads. Throws Missing
  // without such a toolkit, and BadInput with the compiler's log.
  Cubin compile(const std::string& cuda, Arch arch, int maxCudaMajor = 0) const;

  // The image of callbacks that the Sanitizer API can patch in. Throws as compile() does.
  std::string compilePatch(const std::string& cuda, Arch arch, int maxCudaMajor) const;

  // What compile() would give, if the disk cache has it. Throws Missing as compile() does.
  std::optional<Cubin> cached(const std::string& cuda, Arch arch, int maxCudaMajor = 0) const;

  // False where the disk cache cannot be written.
  bool keepsCubins() const { return cache_.writable(); }

  // A Code for each cubin, in order. Without a suitable nvdisasm its SASS is absent, with the cure.
  // Many in one call cost little more than one.
  // Line information, here and in the PTX, names files without their folders.
  std::vector<Code> disassemble(std::span<const Cubin> cubins,
                                const std::stop_token& stop = {}) const;

 private:
  struct Slot;
  const NvrtcLibrary* load(Slot& slot) const;
  const Slot& slotFor(Arch arch, int maxCudaMajor) const;
  std::string loadProblems() const;

  Toolkits toolkits_;
  DiskCache cache_;
  std::vector<std::unique_ptr<Slot>> slots_;  // newest first
};

}  // namespace atomlens
