#include "cli/experiment_flags.h"

#include <fmt/core.h>

#include "base/text.h"
#include "experiment/legality.h"
#include "model/listed_gpus.h"

namespace atomlens::cli {
namespace {

std::string helpFor(const Axis& each) {
  if (each.kind != AxisKind::Choice) return std::string(each.help);
  std::vector<std::string> names = mapped(each.values, &AxisValue::name);
  names.front() += " (default)";
  return fmt::format("{}\n{}", each.help, join(names, ", "));
}

}  // namespace

ExperimentFlags::ExperimentFlags() : given_(axes().size()), keyFlags_(keyFlags().size()) {}

std::vector<Flag> ExperimentFlags::flagsAfter(std::vector<Flag> others) {
  others.push_back({"--arch",
                    "Architectures to list the code for, such as sm_75,sm_90. Where the model "
                    "gives the figures, the first chooses its GPU.",
                    &archs_, "LIST", "Experiment"});
  for (const Axis& each : axes()) {
    Given& given = given_[static_cast<std::size_t>(each.id)];
    Flag flag{fmt::format("--{}", each.name), helpFor(each), &given.value,
              each.kind == AxisKind::Number ? "N" : "VALUE", "Experiment"};
    if (each.kind == AxisKind::Switch) flag.target = &given.switchedOn;
    others.push_back(std::move(flag));
  }
  for (std::size_t k = 0; k < keyFlags_.size(); ++k) {
    others.push_back({fmt::format("--{}", keyFlags()[k].name), std::string(keyFlags()[k].help),
                      &keyFlags_[k], "VALUE", "Your own keys"});
  }
  others.push_back({"--stdin-name", "What to call keys that come from standard input.", &stdinName_,
                    "TEXT", "Your own keys"});
  return others;
}

std::vector<Setting> ExperimentFlags::settings() const {
  std::vector<Setting> settings;
  for (const Axis& each : axes()) {
    const Given& given = given_[static_cast<std::size_t>(each.id)];
    if (given.value || given.switchedOn)
      settings.push_back({each.id, given.value.value_or("true")});
  }
  return settings;
}

KeyFiles ExperimentFlags::keyFiles() const {
  KeyFiles files;
  for (std::size_t k = 0; k < keyFlags_.size(); ++k)
    files.*keyFlags()[k].member = keyFlags_[k].value_or("");
  files.width = given_[static_cast<std::size_t>(AxisId::Width)].value.value_or("");
  if (stdinName_) files.stdinName = *stdinName_;
  return files;
}

std::vector<std::filesystem::path> ExperimentFlags::inputsWith(
    const std::filesystem::path& other) const {
  const KeyFiles files = keyFiles();
  const bool readsStdin = files.keys == "-" || files.values == "-";
  return {files.keys, files.values, readsStdin ? "/dev/stdin" : "", other};
}

Experiment ExperimentFlags::asGiven() const {
  const Experiment onKeys = experimentOn(keyFiles());
  if (onKeys.keys)
    fmt::print(stderr, "atomlens-cli: {}: {}\n", onKeys.keys->name, onKeys.keys->account);
  return withSettings(onKeys, settings());
}

Experiment ExperimentFlags::experiment() const {
  Experiment experiment = asGiven();
  requireLegal(experiment);
  for (const Arch arch : archs()) requireLegal(experiment, arch);
  for (const Setting& setting : settings()) {
    if (axis(setting.axis).applies(experiment)) continue;
    fmt::print(stderr, "atomlens-cli: note: --{} has no effect on this experiment\n",
               axis(setting.axis).name);
  }
  return experiment;
}

std::string ExperimentFlags::gpuToModel() const {
  return archs_ ? archs().front().name() : kReferenceGpu;
}

void ExperimentFlags::noteArchsOtherThan(const Gpu& gpu) const {
  for (const Arch arch : archs()) {
    if (arch == gpu.arch) continue;
    fmt::print(stderr,
               "atomlens-cli: note: the figures are those of {} ({}). For those of {}, give "
               "`predict` or `race` that --arch alone.\n",
               gpu.name, gpu.arch.name(), arch.name());
  }
}

std::vector<Arch> ExperimentFlags::archs() const {
  return archs_ ? parseArchList(*archs_) : std::vector<Arch>{};
}

}  // namespace atomlens::cli
