#pragma once

#include "service/requests.h"
#include "state/lane.h"

namespace atomlens {

// Compiles and disassembles into the disk cache what the user may choose next. Its worker never
// opens the GPU, has the lowest priority, and lives only for one request.
class LookAhead {
 public:
  explicit LookAhead(const std::vector<std::string>& workerCommand);

  // The experiments that one control leads to from `chosen`, for each of `archs`. Does nothing if
  // that is what it was last asked for, and was not stopped.
  void prepare(const Experiment& chosen, const std::vector<Arch>& archs, int maxCudaMajor);
  void stop();

  bool isBusy() const { return busy_; }

 private:
  std::vector<std::string> command_;
  std::optional<Experiment> chosen_;
  std::vector<Arch> archs_;
  bool busy_ = false;
  Lane lane_;
};

}  // namespace atomlens
