#include "gpu/cupti.h"

#include <fmt/core.h>

#include "experiment/error.h"

namespace atomlens {

// CUPTI asks for its two companions by name, which finds them only if they are loaded already or
// their folder is on the system's search path.
SharedLibrary loadCupti(const std::filesystem::path& library) {
  for (const char* name : {"libnvperf_host.so", "libnvperf_target.so"}) {
    const std::filesystem::path companion = library.parent_path() / name;
    if (exists(companion)) static_cast<void>(SharedLibrary(companion));
  }
  return SharedLibrary(library);
}

void requireCuptiSuccess(const SharedLibrary& cupti, CUptiResult status,
                         std::string_view function) {
  switch (status) {
    case CUPTI_SUCCESS: return;
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
      throw Error(ErrorKind::Missing, std::string(kCountersForbidden));
    case CUPTI_ERROR_HARDWARE_BUSY:
      throw Error(ErrorKind::Failed,
                  "Another program is using the GPU's counters. If it is DCGM, pause it with "
                  "`dcgmi profile --pause`.");
    case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
      throw Error(ErrorKind::Missing,
                  "Another profiler or sanitizer holds the counters. Run AtomLens outside it.");
    default:
      const char* name = "an unknown error";
      ATOMLENS_FUNCTION(cupti, cuptiGetResultString)(status, &name);
      throw Error(ErrorKind::Failed,
                  fmt::format("The counters could not be read: {} gave {}.", function, name));
  }
}

}  // namespace atomlens
