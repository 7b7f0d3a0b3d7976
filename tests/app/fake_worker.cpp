#include "app/fake_worker.h"

#include <poll.h>
#include <unistd.h>

#include <QDir>
#include <csignal>
#include <cstdio>
#include <iostream>

#undef slots  // a macro of Qt's, and a name in the protocol's headers

#include "app/view_helpers.h"
#include "base/process.h"
#include "experiment/describe.h"
#include "jobs/race/estimate.h"
#include "jobs/trace/trace_record.h"
#include "model/calibrations.h"
#include "model/listed_gpus.h"
#include "model/prediction.h"
#include "service/key_transfer.h"

namespace atomlens::window_tests {
namespace {

QString contentOf(const QString& path) {
  QFile file(path);
  return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

class FakeServer {
 public:
  explicit FakeServer(const QString& folder) : folder_(folder) { say(protocol::Hello{}); }

  void operator()(const protocol::Describe& /*request*/) const {
    Capabilities found{.gpus = {shippedCalibration("h200").gpu},
                       .archs = {{35}, {75}, {90}},
                       .driverCudaMajor = 13};
    if (folder_.exists("unlisted-gpu")) found.gpus = {unlistedGpu()};
    if (folder_.exists("no-gpu")) found = {.whyNoGpu = "There is no driver.", .archs = found.archs};
    if (folder_.exists("no-toolkit")) {
      found.archs.clear();
      found.whyNoCompiler = "There is no toolkit.";
    }
    say(found);
    say(protocol::Done{});
  }

  void operator()(const protocol::Run& request) const {
    for (std::size_t position = 0; position < request.experiments.size(); ++position) {
      const Experiment& experiment = request.experiments[position];
      say(protocol::Working{position});
      if (const Result* recorded = recordedReplayOf(experiment)) {
        if (position > 0 && !waitWhile("hold-replays")) break;
        say(protocol::Measured{position, Stage::Complete, *recorded});
        continue;
      }
      note("begun", experiment);
      if (!waitUntilReleased(experiment)) break;
      const Result result = resultOf(experiment);
      if (!result.failure) {
        Result timed = result;
        timed.counters = Maybe<Counters>::absent("They are being read.");
        say(protocol::Measured{position, Stage::Timed, timed});
        if (!waitUntilReleased(experiment, "hold-counters")) break;
      }
      say(protocol::Measured{position, Stage::Complete, result});
    }
    say(protocol::Done{});
  }

  void operator()(const protocol::Compile& request) const {
    for (std::size_t position = 0; position < request.requests.size(); ++position) {
      const auto& [experiment, arch, edited] = request.requests[position];
      note(request.options.maxCudaMajor == 0 ? "compiled" : "prepared", experiment);
      if (!waitUntilReleased(experiment, "hold-compiling")) break;
      const bool shared = arch.number == 35 || experiment.space == Space::Shared;
      Code code = view_tests::savedCode(shared ? "shared_f32" : "global_i32",
                                        {arch.number == 35 ? 35 : 90});
      code.arch = arch;
      say(protocol::Compiled{position, {code}});
    }
    say(protocol::Done{});
  }

  // The model's ranking, passed off as measured. Rules apply to the experiment as it is raced.
  void operator()(const protocol::Race& request) const {
    race::Standings all =
        race::estimate(race::Job(request.experiment), shippedCalibration("h200"), request.options);
    all.source = Source::Measured;
    for (race::Entry& entry : all.entries) entry.verification = {Verdict::Passed, "Made up."};
    race::Standings begun = all;
    begun.entries.resize(1);
    say(begun);
    if (waitUntilReleased(request.experiment)) say(all);
    say(protocol::Done{});
  }

  void operator()(const protocol::StartTrace& request) {
    options_ = request.options;
    say(folder_.exists("no-tracer")
            ? protocol::Reply(Failure{ErrorKind::Missing, "There is no <b>tracer</b>."})
            : protocol::TraceStarted{});
    say(protocol::Done{});
  }

  void operator()(const protocol::RunProgram& request) {
    note("programs", request.folder + ": " + shellLine(request.command));
    for (int k = 0; k < 100 && folder_.exists("chatty"); ++k)
      say(protocol::Printed{std::string(10'000, 'x')});
    say(protocol::Printed{"<b>step 1</b>\n"});
    exitStatus_ = waitWhile("hold-program") ? 0 : 128 + SIGINT;
    say(protocol::Done{});
  }

  void operator()(const protocol::ReadTrace& /*request*/) const {
    trace::Trace found = trace::shippedExample()->trace();
    found.source = Source::Measured;
    found.exitStatus = exitStatus_;
    found.kernels[0].tracedLaunch = options_.launches.empty() ? 1 : options_.launches[0];
    if (folder_.exists("hostile")) makeHostile(found);
    if (!trace::shortName(found.kernels[0].inspected().name).starts_with(options_.kernel)) {
      found.kernels.clear();
      found.notices = {"No kernel has that name."};
    }
    for (Result* replay : found.replays()) {
      *replay = {.experiment = replay->experiment, .gpu = found.gpu};
      if (folder_.exists("exchanging")) replay->experiment.op = Op::Exch;
      replay->timing.whyAbsent = "It was stopped before its replay.";
      std::cout << protocol::encodeKeys(*replay->experiment.keys);
    }
    say(found);
    say(protocol::Done{});
  }

  void operator()(const protocol::Cancel& /*request*/) const {}

 private:
  static void say(const protocol::Reply& reply) {
    std::cout << protocol::encode(reply) << std::flush;
  }

  // Only a trace's own replays come without their keys.
  static const Result* recordedReplayOf(const Experiment& experiment) {
    if (!experiment.keys || !experiment.keys->traced || experiment.keys->isLoaded()) return nullptr;
    for (const trace::Site& site : trace::shippedExample()->trace().kernels[0].sites) {
      if (site.replay->experiment == experiment) return &*site.replay;
    }
    return nullptr;
  }

  static void makeHostile(trace::Trace& found) {
    const std::string markup = "<img src=x><b>&amp;";
    Inspection& inspection = found.kernels[0].inspection;
    inspection.kernels[0].name = "evil&<h1>";
    inspection.cuda =
        QString::fromStdString(inspection.cuda)
            .replace("p.z * p.z);", "p.z * p.z); // " + QString::fromStdString(markup))
            .toStdString();
    for (PlacedSite& site : inspection.kernels[0].code[0].sites) site.lines.at(0).text += markup;
    found.notices = {markup};
  }

  void note(const QString& name, const Experiment& experiment) const {
    note(name, describe(experiment));
  }

  void note(const QString& name, const std::string& line) const {
    const QString log = folder_.filePath(name);
    writeFile(log.toStdString(), contentOf(log).toStdString() + line + '\n');
  }

  bool applies(const QString& rule, const Experiment& experiment) const {
    return contentOf(folder_.filePath(rule)).toStdString() == describe(experiment);
  }

  // False when the client spoke first, which is to cancel.
  bool waitUntilReleased(const Experiment& experiment, const QString& rule = "hold") const {
    return waitWhile([&] { return applies(rule, experiment); });
  }

  bool waitWhile(const char* rule) const {
    return waitWhile([&] { return folder_.exists(rule); });
  }

  bool waitWhile(const std::function<bool()>& holds) const {
    if (holds()) writeFile(folder_.filePath("pid").toStdString(), std::to_string(getpid()));
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    while (holds()) {
      if (poll(&input, 1, 5) > 0) return false;
    }
    return true;
  }

  Result resultOf(const Experiment& experiment) const {
    if (applies("fail", experiment)) {
      return {.experiment = experiment,
              .failure = Failure{.message = "An <b>illegal</b> address."}};
    }
    if (experiment.keys && !experiment.keys->isLoaded())
      return {.experiment = experiment, .failure = Failure{.message = "The keys did not come."}};
    Result result = madeUpResult(experiment);
    if (folder_.exists("unlisted-gpu")) {
      const Prediction model = predict(experiment, *derivedCalibration(unlistedGpu()));
      result.gpu = unlistedGpu();
      result.launch = model.launch;
      result.timing = {Timing{{2 * model.time->timeUs}}};
    }
    if (applies("reduce", experiment)) result.launch.count = 1 << 20;
    if (folder_.exists("no-counters"))
      result.counters = Maybe<Counters>::absent("Ask an administrator.");
    return result;
  }

  QDir folder_;
  trace::Options options_;
  int exitStatus_ = 0;
};

}  // namespace

Result madeUpResult(const Experiment& experiment) {
  const Gpu gpu = shippedCalibration("h200").gpu;
  const bool global = experiment.space == Space::Global;
  const double time = (static_cast<int>(experiment.pattern) + 1) * (global ? 100 : 10);
  const double requests = countOf(experiment) / 32.0;
  Counters counters;
  for (const CounterInfo& info : counterInfos()) counters[info.id] = 0;
  counters[global ? Counter::RedRequests : Counter::SharedAtomicInstructions] = requests;
  counters[global ? Counter::RedSectors : Counter::SharedAtomicWavefronts] = 7 * requests;
  counters[Counter::RedL2Requests] = global ? 2 * requests : 0;
  return {
      .experiment = experiment,
      .gpu = gpu,
      .launch = launchOf(experiment, gpu.smCount),
      .timing = {Timing{{time * 0.9, time, time * 1.1}}},
      .counters = {counters},
      .latencyCycles = experiment.measure == Measure::Latency ? std::optional(321.0) : std::nullopt,
      .verification = Verification{.verdict = Verdict::Passed, .detail = "All elements match."}};
}

Gpu unlistedGpu() {
  Gpu gpu = representativeOf({86}).gpu;
  gpu.name = "NVIDIA RTX A2000";
  gpu.smCount = 26;
  gpu.driver = "580.1";
  return gpu;
}

std::vector<std::string> FakeWorker::command() const {
  return {QCoreApplication::applicationFilePath().toStdString(), std::string(kFakeWorkerFlag),
          folder_.path().toStdString()};
}

void FakeWorker::set(const QString& rule) const { set(rule, {}); }

void FakeWorker::set(const QString& rule, const Experiment& experiment) const {
  writeFile(folder_.filePath(rule).toStdString(), describe(experiment));
}

void FakeWorker::clear(const QString& rule) const { QFile::remove(folder_.filePath(rule)); }

QStringList FakeWorker::begun() const {
  return contentOf(folder_.filePath("begun")).split('\n', Qt::SkipEmptyParts);
}

QStringList FakeWorker::compiled() const {
  return contentOf(folder_.filePath("compiled")).split('\n', Qt::SkipEmptyParts);
}

QStringList FakeWorker::prepared() const {
  return contentOf(folder_.filePath("prepared")).split('\n', Qt::SkipEmptyParts);
}

QStringList FakeWorker::programs() const {
  return contentOf(folder_.filePath("programs")).split('\n', Qt::SkipEmptyParts);
}

int FakeWorker::holdingPid() const { return contentOf(folder_.filePath("pid")).toInt(); }

int serveAsFakeWorker(const QString& folder) try {
  std::setvbuf(stdin, nullptr, _IONBF, 0);  // so that poll() sees whatever has not been read
  FakeServer server(folder);
  Keys keys;
  while (const auto request = protocol::readRequest(std::cin, keys)) std::visit(server, *request);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

}  // namespace atomlens::window_tests
