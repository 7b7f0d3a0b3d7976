// As much of the driver and of CUPTI as it takes to refuse. The environment says how.
#include <cuda.h>
#include <cupti_profiler_target.h>

#include <cstdlib>

namespace {

int setting(const char* name) {
  const char* value = std::getenv(name);
  return value ? std::atoi(value) : 0;
}

}  // namespace

CUresult cuInit(unsigned /*flags*/) { return static_cast<CUresult>(setting("STAND_IN_INIT")); }

CUresult cuDriverGetVersion(int* version) {
  *version = setting("STAND_IN_VERSION");
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult /*error*/, const char** name) {
  *name = "STAND_IN_ERROR";
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult /*error*/, const char** meaning) {
  *meaning = "it does not match the kernel module";
  return CUDA_SUCCESS;
}

CUptiResult cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params* /*params*/) {
  return static_cast<CUptiResult>(setting("STAND_IN_PROFILER"));
}
