#include <fmt/core.h>

#include <algorithm>

#include "base/cleanup.h"
#include "base/files.h"
#include "base/refuse.h"
#include "base/text.h"
#include "cli/experiment_flags.h"
#include "cli/output_flags.h"
#include "cli/progress_bar.h"
#include "experiment/numbers.h"
#include "jobs/race/commentary.h"
#include "jobs/race/header.h"
#include "model/calibrations.h"
#include "model/listed_gpus.h"
#include "model/prediction.h"
#include "report/race_report.h"
#include "service/service.h"

namespace atomlens::cli {
namespace {

constexpr const char* kInterrupted = "The race was interrupted.";

class RaceCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"race",
            "Race the ways to do an update, and export the fastest as a header.",
            {"--pattern skewed --targets 4096 --operand 1 --count 2^27 -o histogram.cuh",
             "--pattern skewed --count 2^22 --width 64 --targets 2^17 --type bf16 --deterministic",
             "--targets 1 --type f32 --operand loaded",
             "--pattern random --targets 2^16 --gpu rtx3060 --json"}};
  }

  std::vector<Flag> flags() override {
    const std::string group = "Measuring";
    return choice_.flagsAfter(
        {output_.flag("Write the winner as a self-contained CUDA header or, by its suffix, an "
                      ".atomlens study, an .html report, or the ranking as .csv or .json. May be "
                      "repeated."),
         output_.forceFlag(),
         {"--export", "The strategy to write instead of the winner.", &exported_, "STRATEGY"},
         {"--only", "Race only these strategies, such as shared,direct,cub.", &only_, "LIST"},
         {"--tolerance",
          "The rounding error that a float sum's winner may have, such as 0.01 or 1%. Without it, "
          "the winner sums in f32 or better and rounds once.",
          &tolerance_, "ERROR"},
         {"--deterministic", "Admit only strategies that give the same bits on every run.",
          &deterministic_},
         {"--accumulate",
          "Time adding to what the table holds, as index_add_ does, and not overwriting it.",
          &accumulate_},
         {"--gpu,--model,--modelled",
          "Rank by the model of this GPU: a name from `gpus`, or a file from `calibrate`. Without "
          "a GPU, the default is the one that --arch stands for, else h100.",
          &model_, "NAME"},
         {"--recorded",
          "Read the race from this recording, or else rank by its GPU's model; needs no GPU.",
          &recorded_, "NAME"},
         jsonFlag(json_),
         {"--device", "The GPU's number; 0 by default.", &device_, "N", group},
         {"--tune-time", "For tuning each strategy; 0.25 by default.", &tuneTime_, "SECONDS",
          group},
         {"--launch-limit",
          "A strategy that needs longer gets only the first keys; 0.3 by default.", &launchLimit_,
          "SECONDS", group}});
  }

  int run() override {
    if (recorded_ && model_) refuse("give only one of --recorded and --gpu (or --model)");
    const Outputs outputs =
        output_.outputs(choice_.inputsWith(calibrationFileIn(model_.value_or(""))), raceKindOf);
    outputs.check();
    const race::Job job(choice_.experiment());
    const race::Options options = chosenOptions();
    const std::optional<race::Strategy> exported = chosenExport(options, outputs);
    noteIgnoredFlags(job);
    const std::optional<double> tolerance = chosenTolerance();
    race::Standings standings = standingsOf(job, options);
    standings.tolerance = tolerance;
    choice_.noteArchsOtherThan(standings.gpu);
    fmt::print("{}", json_ ? raceJson(standings) : raceText(standings));
    if (standings.failure) throw Error(standings.failure->kind, standings.failure->message);
    if (!standings.isComplete()) throw Error(ErrorKind::Failed, kInterrupted);
    outputs.write([&](const Output& output) {
      if (output.kind == FileKind::RaceTable) return writeFile(output.path, raceCsv(standings));
      if (output.kind == FileKind::RaceData)
        return writeFile(output.path, raceJson(standings, output.path));
      if (output.kind != FileKind::Header)
        return saveAs(output.path, {.records = {std::make_shared<RaceRecord>(standings)}});
      writeHeader(output.path, standings,
                  exported ? standings.find(*exported) : standings.winner());
    });
    for (const race::Entry& entry : standings.entries) {
      if (!entry.failed) continue;
      throw Error(ErrorKind::Failed, fmt::format("{} failed. {}", race::infoOf(entry.strategy).name,
                                                 entry.timeUs.whyAbsent));
    }
    return 0;
  }

 private:
  race::Options chosenOptions() const {
    race::Options options{.accumulates = accumulate_, .deterministic = deterministic_};
    if (device_)
      options.device = inContext("--device", [&] { return parseCount(*device_, 0, 1023); });
    if (tuneTime_) {
      options.tuneSeconds = inContext("--tune-time", [&] { return parseReal(*tuneTime_, 0, 30); });
    }
    if (launchLimit_) {
      options.launchSeconds =
          inContext("--launch-limit", [&] { return parseReal(*launchLimit_, 0.01, 60); });
    }
    if (!only_) return options;
    for (const std::string_view name : split(*only_, ',')) {
      options.only.push_back(inContext("--only", [&] { return race::strategyNamed(name); }));
    }
    return options;
  }

  std::optional<double> chosenTolerance() const {
    if (!tolerance_) return {};
    return inContext("--tolerance", [&] {
      const std::string_view text = trimmed(*tolerance_);
      return text.ends_with('%') ? parseReal(text.substr(0, text.size() - 1), 0, 100) / 100
                                 : parseReal(text, 0, 1);
    });
  }

  std::optional<race::Strategy> chosenExport(const race::Options& options,
                                             const Outputs& outputs) const {
    if (!exported_) return {};
    return inContext("--export", [&] {
      const race::Strategy strategy = race::strategyNamed(*exported_);
      if (std::ranges::count(outputs.files, FileKind::Header, &Output::kind) == 0)
        refuse("name the header's file with -o.");
      if (!options.includes(strategy)) refuse("--only leaves it out.");
      return strategy;
    });
  }

  void noteIgnoredFlags(const race::Job& job) const {
    const Experiment given = withSettings({}, choice_.settings());
    for (const Setting& setting : choice_.settings()) {
      const Axis& each = axis(setting.axis);
      if (!race::Job::decides(setting.axis) || each.get(given) == each.get(job.experiment()))
        continue;
      fmt::print(stderr, "atomlens-cli: note: a race sets --{} itself\n", each.name);
    }
    if (tolerance_ && !job.rounds()) {
      fmt::print(stderr, "atomlens-cli: note: --tolerance has no effect, since nothing rounds\n");
    }
  }

  race::Standings standingsOf(const race::Job& job, const race::Options& options) const {
    Service service;
    const auto modelled = [&](const std::string& name) {
      const Calibration calibration = inContext("--gpu", [&] { return calibrationNamed(name); });
      requireLegalOn(calibration.gpu, job.experiment());
      return service.race(modelledGpu(calibration), job.experiment(), options);
    };
    if (model_) return modelled(*model_);
    if (recorded_) {
      const GpuChoice gpu = inContext("--recorded", [&] { return recordedGpu(*recorded_); });
      race::Standings standings = service.race(gpu, job.experiment(), options);
      if (standings.source != Source::Modelled) return standings;
      fmt::print(stderr, "atomlens-cli: note: ranking by the model. {} has no race of this job.\n",
                 *recorded_);
      return standings;
    }
    if (const std::vector<Arch> archs = choice_.archs(); !archs.empty() && !device_) {
      const std::vector<Gpu> here = service.discover().gpus;
      if (here.empty() || here.front().arch != archs.front()) return modelled(choice_.gpuToModel());
    }
    std::optional<ProgressBar> bar;
    const auto onProgress = [&](const race::Standings& sofar) {
      if (!bar) bar.emplace("Racing", sofar.planned);
      if (!sofar.entries.empty()) bar->advance();
    };
    race::Standings standings = service.race(liveGpu(options.device), job.experiment(), options,
                                             onProgress, {interruption()});
    if (!standings.entries.empty()) return standings;
    const Failure failure = standings.failure.value_or(Failure{.message = kInterrupted});
    if (failure.kind != ErrorKind::Missing || device_) throw Error(failure.kind, failure.message);
    fmt::print(stderr, "atomlens-cli: note: ranking by the model. {}\n", failure.message);
    return modelled(kReferenceGpu);
  }

  static void writeHeader(const std::filesystem::path& path, const race::Standings& standings,
                          const race::Entry* entry) {
    if (!entry) {
      throw Error(ErrorKind::Failed, "-o: " + whyNoWinner(standings) + " Name one with --export.");
    }
    writeFile(path, inContext("--export", [&] { return sealedHeader(path, standings, *entry); }));
    fmt::print(stderr, "Wrote {}: call {}::launch().\n", path.string(), race::namespaceFor(path));
  }

  ExperimentFlags choice_;
  OutputFlags output_;
  std::optional<std::string> exported_;
  std::optional<std::string> only_;
  std::optional<std::string> tolerance_;
  std::optional<std::string> model_;
  std::optional<std::string> recorded_;
  std::optional<std::string> device_;
  std::optional<std::string> tuneTime_;
  std::optional<std::string> launchLimit_;
  bool deterministic_ = false;
  bool accumulate_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> makeRaceCommand() { return std::make_unique<RaceCommand>(); }

}  // namespace atomlens::cli
