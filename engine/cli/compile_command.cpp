#include <fmt/core.h>

#include "base/json_fields.h"
#include "base/text.h"
#include "cli/command.h"
#include "cuda/device/driver.h"
#include "cuda/toolchain/compiler.h"
#include "jobs/race/header.h"
#include "jobs/race/job_source.h"
#include "jobs/race/race_json.h"
#include "jobs/race/race_record.h"
#include "jobs/race/source.h"
#include "records/study.h"

namespace atomlens::cli {
namespace {

std::string keyCudaNamed(std::string_view name) {
  for (const unsigned bytes : {1, 2, 4, 8}) {
    for (const bool isSigned : {false, true}) {
      if (name == race::integerName(bytes, isSigned)) return race::integerCudaName(bytes, isSigned);
    }
  }
  refuse("--key-type: {} is not one of u8, i8, u16, i16, u32, i32, u64 and i64.", quotedText(name));
}

// With no driver here, the cubin is for another machine.
int newestLoadable() try { return driverCudaMajor(); } catch (const Error&) {
  return 0;
}

class CompileCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"compile",
            "Compile a saved race's winner, and print its cubin and its launches as JSON.",
            {"race.atomlens --key-type i64 --arch sm_90"}};
  }

  std::vector<Flag> flags() override {
    return {
        {"study", "A study with one race.", &file_, "STUDY"},
        {"--strategy", "The strategy to compile instead of the winner.", &strategy_, "STRATEGY"},
        {"--key-type", "u8 to i64; by default the race's own.", &keyType_, "TYPE"},
        {"--arch", "By default that of the race's GPU.", &arch_, "ARCH"}};
  }

  int run() override {
    const Study study = loadStudy(file_);
    const race::Standings& standings = race::onlyRaceIn(study.records);
    const race::Job job = standings.job();
    const race::Entry& entry = race::entryToExport(
        standings, strategy_ ? std::optional(race::strategyNamed(*strategy_)) : std::nullopt);
    const Arch arch = arch_ ? parseArch(*arch_) : standings.gpu.arch;
    const std::string program =
        programFor(entry.strategy, job, entry.tuning, arch,
                   keyCudaNamed(keyType_ ? lowerCase(*keyType_) : job.keyTypeName()));
    Json json = launchJson(planOf(entry.strategy, job, entry.tuning));
    json["strategy"] = infoOf(entry.strategy).name;
    json["type"] = axis(AxisId::Type).get(job.experiment());
    json["op"] = axis(AxisId::Op).get(job.experiment());
    json["width"] = job.width();
    json["has_keys"] = job.hasKeys();
    json["has_values"] = job.hasValues();
    json["deterministic"] = isDeterministic(entry.strategy, job);
    json["cubin"] = base64(Compiler().compile(program, arch, newestLoadable()).image);
    fmt::print("{}\n", jsonText(json, 1));
    return 0;
  }

 private:
  std::string file_;
  std::optional<std::string> strategy_;
  std::optional<std::string> keyType_;
  std::optional<std::string> arch_;
};

}  // namespace

std::unique_ptr<Command> makeCompileCommand() { return std::make_unique<CompileCommand>(); }

}  // namespace atomlens::cli
