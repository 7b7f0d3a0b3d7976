#include "service/race_client.h"

#include "service/worker_connection.h"

namespace atomlens {
namespace {

// Between two replies lie making the input, or nvcc, or all the launches of one strategy.
double silenceAllowedBy(const race::Options& options) {
  return 240 + options.tuneSeconds + 40 * options.launchSeconds;
}

}  // namespace

race::Standings raceOnWorker(const std::vector<std::string>& workerCommand,
                             const Experiment& experiment, const race::Options& options,
                             const race::ProgressHandler& onProgress, const std::stop_token& stop) {
  race::Standings last{experiment};
  try {
    WorkerConnection connection(workerCommand);
    connection.sendKeys(experiment.keys);
    connection.send(protocol::Race{experiment, options});
    while (const auto reply = connection.receive(silenceAllowedBy(options), stop)) {
      const auto* standings = std::get_if<race::Standings>(&*reply);
      if (!standings) throw Error(ErrorKind::Failed, "The worker left the race unfinished.");
      last = *standings;
      last.experiment = experiment;
      if (last.failure) return last;
      onProgress(last);
      if (last.isComplete()) return last;
    }
    connection.cancel();
  } catch (const Error& error) {
    last.failure = {error.kind(), error.what()};
  }
  return last;
}

}  // namespace atomlens
