#include "jobs/race/track/cub.h"

#include <fmt/core.h>

#include <map>

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "cuda/toolchain/disk_cache.h"
#include "jobs/race/source.h"

namespace atomlens::race {

std::string buildCub(const Job& job, Arch arch, const Toolkits& toolkits, int maxCudaMajor,
                     const std::stop_token& stop) {
  constexpr std::chrono::seconds kLimit{150};
  const InstalledPiece nvcc = toolkits.requireNvcc(arch, maxCudaMajor);
  const std::string source = cubSource(job);
  const std::string key =
      cacheKey({"cub 1", nvcc.path.native(), nvcc.version.name(), arch.name(), source});
  const DiskCache cache;
  if (auto kept = cache.find(key)) return *std::move(kept);

  const TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "cub.cu";
  const std::filesystem::path library = folder.path() / "cub.so";
  writeFile(file, source);
  const ProgramOutput built =
      runProgram({nvcc.path, "--shared", "--compiler-options=-fPIC", "--std=c++17", "-O2",
                  fmt::format("--generate-code=arch=compute_{0},code=sm_{0}", arch.number),
                  // nvcc 13.0 looks in lib64, which its wheel lacks.
                  "--library-path", nvcc.path.parent_path().parent_path() / "lib", "--output-file",
                  library, file},
                 kLimit, stop);
  if (built.status != 0) {
    throw Error(ErrorKind::Failed, fmt::format("nvcc {} could not build it: {:.400}",
                                               nvcc.version.name(), trimmed(built.errors)));
  }
  std::string bytes = readFile(library);
  cache.store(key, bytes);
  return bytes;
}

// A library is never unloaded, so each is loaded once.
CubRacer::Function* CubRacer::load(const std::string& library) {
  static std::map<std::string, Function*> loaded;
  Function*& function = loaded[cacheKey({library})];
  if (!function) {
    const TemporaryFolder folder;
    const std::filesystem::path file = folder.path() / "cub.so";
    writeFile(file, library);
    function = reinterpret_cast<Function*>(SharedLibrary(file).symbol("runCub"));
  }
  return function;
}

CubRacer::CubRacer(Course& course, const std::string& library)
    : Racer(course), function_(load(library)) {}

void CubRacer::prepare() {
  call(0, course().call(course().job().count()));
  course().scratch().reserve(scratchBytes_);
}

void CubRacer::run(const DeviceCall& input) { call(course().scratch().address(), input); }

void CubRacer::call(CUdeviceptr scratch, const DeviceCall& input) {
  const Job& job = course().job();
  const char* problem =
      function_(scratch, &scratchBytes_, job.hasKeys() ? input.keys : input.values,
                static_cast<int>(input.count), input.table, static_cast<int>(job.targets()),
                course().bench().device().stream());
  if (problem) throw Error(ErrorKind::Failed, fmt::format("CUB failed: {}.", problem));
}

}  // namespace atomlens::race
