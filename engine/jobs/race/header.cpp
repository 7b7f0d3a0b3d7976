#include "jobs/race/header.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/refuse.h"
#include "base/text.h"
#include "base/units.h"
#include "experiment/axes.h"
#include "experiment/source/template.h"
#include "jobs/race/commentary.h"
#include "jobs/race/plan.h"
#include "jobs/race/source.h"

namespace atomlens::race {
namespace {

// Control characters and backslashes go, so that no text can leave or prolong the comment.
std::string asComment(std::string text) {
  constexpr std::size_t kColumns = 100;
  std::ranges::replace_if(
      text, [](unsigned char c) { return std::iscntrl(c) != 0 || c == '\\'; }, ' ');
  std::string comment = "//";
  std::size_t lineStart = 0;
  for (const std::string_view word : split(text, ' ')) {
    if (word.empty()) continue;
    if (comment.size() - lineStart + word.size() >= kColumns) {
      lineStart = comment.size() + 1;
      comment += "\n//";
    }
    comment += fmt::format(" {}", word);
  }
  return comment;
}

std::string contractOf(const Job& job) {
  const std::string op = axis(AxisId::Op).get(job.experiment());
  const std::string result = job.op() == Op::Add ? "sum" : op;
  if (!job.hasKeys()) {
    return fmt::format("launch() overwrites *table with the {} of values[0] to values[count - 1].",
                       result);
  }
  const std::string each = !job.hasValues() ? job.experiment().operand.literal
                           : job.hasRows()  ? "row i of the values"
                                            : "values[i]";
  return fmt::format(
      "launch() overwrites all {0} {3}s of the table: {3} k becomes the {1} of {2} over every i "
      "with keys[i] == k, or the operation's identity where there is none. scatter() takes the "
      "number of {3}s, up to mostTargets, and can accumulate into what the table holds. Keys may "
      "be of any integer type; those outside the table are skipped.",
      job.targets(), result, each, job.hasRows() ? "row" : "element");
}

std::string buildAdvice(Arch arch) {
  const char* toolkit = arch < Arch{50}   ? ", from CUDA 11.2 to 11.8"
                        : arch < Arch{75} ? ", from CUDA 11.2 to 12.9"
                                          : "";
  return fmt::format("Build with nvcc -std=c++17 -arch={}{}.", arch.name(), toolkit);
}

const char* scratchAdvice(std::uint64_t bytes, Arch arch) {
  if (bytes == 0) return "This strategy needs no scratch.";
  if (arch < Arch{60}) {
    return "Pass `scratch` from cudaMalloc: scratchBytesFor(count, tableSize) to\n// scatter(), or "
           "scratchBytes to launch() for up to the race's count. Before Pascal, a stream has "
           "no\n// "
           "pool to borrow them from.";
  }
  return "`scratch` is from cudaMalloc: scratchBytesFor(count, tableSize) for\n// scatter(), and "
         "scratchBytes for launch(). Without it, or where launch() needs more, a call borrows\n// "
         "from the stream's pool, which takes longer.";
}

std::string stageText(const Stage& stage) {
  return fmt::format("{{{}<Key>, {}, {}, {}, {}, {}, {}, {}}}", stage.kernel, stage.step,
                     stage.block, stage.blocksPerSm, stage.team, stage.mostBlocks,
                     stage.sharedBytes, stage.onlyOverwriting);
}

std::string regionText(const Region& region) {
  return fmt::format("{{{}, {}, {}, {}}}", region.fixedBytes, region.bytesPerTarget,
                     region.keysInGroup, region.bytesPerGroup);
}

std::string aboutText(const Job& job, const Standings& standings, const Entry& entry) {
  const Commentary commentary = commentaryOn(standings, entry);
  std::vector<std::string> paragraphs = {
      fmt::format("{}, written by AtomLens for: {}.", infoOf(entry.strategy).label,
                  job.description()),
      contractOf(job) + " The count may be anything up to 2^31.",
      fmt::format("{} {} ({})", methodOf(standings), commentary.headline,
                  statusOf(standings, entry)),
      join(commentary.changes, " "), buildAdvice(standings.gpu.arch)};
  std::erase(paragraphs, "");
  for (std::string& paragraph : paragraphs) paragraph = asComment(paragraph);
  return join(paragraphs, "\n//\n");
}

std::string launchText(const Job& job, const std::string& lead, const std::string& key) {
  std::vector<std::string> parameters;
  if (job.hasKeys()) parameters.push_back(fmt::format("const {}* keys", key));
  if (job.hasValues()) parameters.emplace_back("const Value* values");
  return fillKernel("race/launch.cuh",
                    {{"lead", lead},
                     {"parameters", join(parameters, ", ")},
                     {"Key", key},
                     {"arguments", fmt::format("{}, {}", job.hasKeys() ? "keys" : "nullptr",
                                               job.hasValues() ? "values" : "nullptr")}});
}

// The plain overload also takes nullptr, from which no type of key follows.
std::string launchesText(const Job& job) {
  const std::string plain = launchText(job, "[[maybe_unused]]", "unsigned");
  return job.hasKeys() ? plain + launchText(job, "template <class Key>", "Key") : plain;
}

void requireKernels(const Entry& entry) {
  const std::string_view strategy = infoOf(entry.strategy).name;
  if (isYardstick(entry.strategy)) {
    refuse("{} is only a yardstick. Export another strategy.", strategy);
  }
  if (!entry.timeUs) {
    throw Error(entry.failed ? ErrorKind::Failed : ErrorKind::BadInput,
                fmt::format("{} cannot be exported. {}", strategy, entry.timeUs.whyAbsent));
  }
}

}  // namespace

const Entry& entryToExport(const Standings& standings, std::optional<Strategy> named) {
  const Entry* entry = named ? standings.find(*named) : standings.winner();
  if (!entry)
    refuse("{}", named ? fmt::format("{} was not in the race.", infoOf(*named).name)
                       : whyNoWinner(standings));
  requireKernels(*entry);
  return *entry;
}

std::string headerFor(const Standings& standings, const Entry& entry, const std::string& name) {
  requireKernels(entry);
  const Job job = standings.job();
  const Arch arch = standings.gpu.arch;
  const DeviceCode device = deviceCode(entry.strategy, job, entry.tuning, arch, KeyType::Any);
  const Plan plan = planOf(entry.strategy, job, entry.tuning);
  return fillKernel(
      "race/header.cuh",
      {{"about", aboutText(job, standings, entry)},
       {"includes", device.includes},
       {"name", name},
       {"code", device.code},
       {"regions", join(plan.regions, ", ", regionText)},
       {"stages", join(plan.stages, ",\n", stageText)},
       {"targets", std::to_string(job.targets())},
       {"mostTargets", std::to_string(plan.mostTargets)},
       {"count", std::to_string(job.count())},
       {"scratchNote", scratchAdvice(plan.scratchBytes(job.count(), job.targets()), arch)},
       {"launches", launchesText(job)}});
}

// The prefix keeps it clear of keywords, of digits in front and of the user's own names.
std::string namespaceFor(const std::filesystem::path& file) {
  std::string name = "atomlens_";
  for (const unsigned char c : file.stem().string()) {
    if (c < 0x80 && std::isalnum(c) != 0) {
      name += static_cast<char>(c);
    } else if (name.back() != '_') {
      name += '_';
    }
  }
  return name;
}

}  // namespace atomlens::race
