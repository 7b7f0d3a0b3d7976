// atomlens-bench [PART...]: prints the table of docs/performance.md.
#include <fmt/core.h>

#include <QApplication>
#include <algorithm>
#include <clocale>
#include <thread>

#include "base/files.h"
#include "base/process.h"
#include "benchmarks/figures.h"
#include "benchmarks/parts.h"
#include "service/worker_client.h"

namespace atomlens::bench {
namespace {

using Words = std::vector<std::string>;

constexpr int kUsualResults = 10'000;
constexpr int kUsualLines = 50'000;
constexpr std::array<std::string_view, 8> kParts = {"changes", "sweep",  "trace", "start",
                                                    "large",   "larger", "race",  "soak"};
constexpr std::size_t kDefaultParts = 7;

void runInNewProcess(const Words& arguments) {
  Words command = {programFolder() / "atomlens-bench"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const ProgramOutput ran = runProgram(command, std::chrono::minutes(10));
  fmt::print("{}", ran.output);
  fmt::print(stderr, "{}", ran.errors);
  if (ran.status != 0) throw Error(ErrorKind::Failed, arguments[0] + " failed");
}

void useLargeInputs(int times) {
  const TemporaryFolder folder;
  const std::string study = folder.path() / "large.atomlens";
  runInNewProcess({"--write-study", std::to_string(times), study});
  runInNewProcess({"--use-study", std::to_string(times), study});
  runInNewProcess({"--use-listing", std::to_string(times)});
}

void runChild(const Words& words) {
  const int times = std::stoi(words.at(1));
  if (words[0] == "--write-study") return writeLargeStudy(words.at(2), times * kUsualResults);
  qputenv("CUDA_VISIBLE_DEVICES", "");
  if (words[0] == "--use-study") return useLargeStudy(words.at(2), times == 1);
  useLargeListing(times * kUsualLines, times == 1);
}

void runParts(Words parts) {
  if (parts.empty()) parts.assign(kParts.begin(), kParts.begin() + kDefaultParts);
  for (const std::string& part : parts) {
    if (std::ranges::count(kParts, part) > 0) continue;
    throw Error(
        ErrorKind::BadInput,
        "Usage: ./dev bench [changes] [sweep] [trace] [start] [large] [larger] [race] [soak]");
  }
  const auto wanted = [&](const char* part) { return std::ranges::count(parts, part) > 0; };
  const Capabilities found = WorkerClient().capabilities();
  const auto wantedOnGpu = [&](const char* part) {
    if (wanted(part) && found.gpus.empty()) printSkipped(part, found.whyNoGpu);
    return wanted(part) && !found.gpus.empty();
  };
  const Gpu* gpu = found.gpus.empty() ? nullptr : found.gpus.data();
  fmt::print("{}, {} CPU threads\n\n", gpu ? gpu->name + ", driver " + gpu->driver : "No GPU",
             std::thread::hardware_concurrency());
  printTableHead();
  const Peer peer = gpu && (wanted("changes") || wanted("sweep")) ? timePeer(*gpu) : Peer();
  if (wantedOnGpu("changes")) timeChanges(peer);
  if (wantedOnGpu("sweep")) timeSweep(peer);
  if (wantedOnGpu("trace")) timeTracing(*gpu);
  if (wanted("start")) timeStart();
  if (wanted("large")) useLargeInputs(1);
  if (wanted("larger")) useLargeInputs(10);
  if (wantedOnGpu("soak")) soak(*gpu);
  if (wantedOnGpu("race")) timeRaces();
}

}  // namespace
}  // namespace atomlens::bench

int main(int argc, char** argv) try {
  using namespace atomlens::bench;
  // An empty cache, and none of the settings of whoever runs it.
  const atomlens::TemporaryFolder home;
  for (const char* name :
       {"ATOMLENS_CACHE_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"}) {
    qputenv(name, home.path().c_str());
  }
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_LOGGING_RULES", "default.warning=false");
  const Words words(argv + 1, argv + argc);
  const QApplication application(argc, argv);
  std::setlocale(LC_NUMERIC, "C");
  words.size() > 1 && words[0].starts_with("--") ? runChild(words) : runParts(words);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "atomlens-bench: %s\n", error.what());
  return 1;
}
