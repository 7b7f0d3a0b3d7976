#pragma once

#include <stop_token>
#include <string>

#include "cuda/toolchain/toolkits.h"
#include "jobs/race/track/racer.h"

namespace atomlens::race {

// The bytes of a shared library that does the job with CUB, from the cache or else from nvcc, which
// takes some seconds. Throws Missing without an nvcc, and Failed with its log.
std::string buildCub(const Job& job, Arch arch, const Toolkits& toolkits, int maxCudaMajor,
                     const std::stop_token& stop);

class CubRacer final : public Racer {
 public:
  // Loads what buildCub() gave.
  CubRacer(Course& course, const std::string& library);

  void prepare() override;
  void run(const DeviceCall& input) override;

 private:
  using Function = const char*(CUdeviceptr scratch, std::size_t* bytes, CUdeviceptr input,
                               int count, CUdeviceptr table, int targets, CUstream stream);
  static Function* load(const std::string& library);
  void call(CUdeviceptr scratch, const DeviceCall& input);

  Function* function_;
  std::size_t scratchBytes_ = 0;
};

}  // namespace atomlens::race
