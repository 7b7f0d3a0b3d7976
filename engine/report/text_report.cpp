#include <fmt/core.h>

#include <algorithm>

#include "base/process.h"
#include "base/text.h"
#include "base/text_table.h"
#include "base/units.h"
#include "experiment/describe.h"
#include "model/listed_gpus.h"
#include "records/recordings.h"
#include "report/results_report.h"

namespace atomlens {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string heading(const Result& result) {
  const Launch& launch = result.launch;
  std::string text = describe(result.experiment) + "\n";
  if (result.gpu && result.toolkit.empty()) {
    text += result.gpu->name + "\n";
  } else if (result.gpu) {
    text += fmt::format("{}, driver {}, CUDA {}, {}\n", result.gpu->name, result.gpu->driver,
                        result.toolkit, result.date.substr(0, result.date.find('T')));
  }
  if (launch.count == 0) return text;
  text += fmt::format("{} operations{}, {}", formatCount(launch.count),
                      result.countWasReduced() ? " (reduced to fit the time limit)" : "",
                      launchText(std::to_string(launch.grid), std::to_string(launch.block)));
  if (result.experiment.workload != Workload::Scatter) return text + "\n";
  text += ", a table of " + formatCount(targetsOf(result.experiment));
  if (hasRows(result.experiment)) text += fmt::format(" × {}", result.experiment.width);
  return text + "\n";
}

void addTime(const Measurement& explained, Rows& rows) {
  const Maybe<Timing>& timing = explained.result.timing;
  if (!timing) return;
  const auto add = [&](const char* label, Tag tag, const std::string& detail) {
    if (const Figure& figure = explained.figures[tag])
      rows.push_back({label, figure.text(), std::string(sourceName(figure.source)), detail});
  };
  add("Time", Tag::LaunchTime,
      fmt::format("median of {}, spread {:.1f}%, launch latency included", timing->samplesUs.size(),
                  100 * timing->spread()));
  add("Throughput", Tag::Throughput, explained.figures[Tag::UsefulBytes].text() + " useful");
  add("Latency", Tag::Latency, "per step");
}

void addEstimate(const TimeEstimate& estimate, bool withResources, Rows& rows) {
  const std::string source(sourceName(Source::Modelled));
  rows.push_back(
      {"Time", formatTime(estimate.timeUs), source,
       fmt::format("{}; limit: {}", estimate.gpu, resourceInfo(estimate.limit().resource).label)});
  rows.push_back({"  Constants", "", "", estimate.basis.text()});
  if (estimate.latencyCycles) {
    rows.push_back(
        {"Latency", numberText(*estimate.latencyCycles, Unit::Cycles), source, "per step"});
  }
  if (!withResources) return;
  for (const ResourceLoad& load : estimate.loads) {
    const ResourceInfo& info = resourceInfo(load.resource);
    rows.push_back(
        {fmt::format("  {}", info.label), formatTime(load.timeUs), source, demandText(load)});
  }
}

void addTraffic(const Traffic& traffic, Rows& rows) {
  const std::string source(sourceName(traffic.source));
  const auto add = [&](const char* label, std::optional<double> value,
                       std::optional<double> ideal) {
    if (value)
      rows.push_back(
          {label, formatNumber(*value), source, ideal ? "ideal " + formatNumber(*ideal) : ""});
  };
  rows.push_back({"Requests issued", formatScaled(traffic.requestsIssued, ""), source,
                  formatScaled(traffic.requestsNeeded, "") + " needed"});
  add("Sectors per request", traffic.sectorsPerRequest, traffic.idealSectors);
  add("L2 requests per request", traffic.l2RequestsPerRequest, traffic.idealTransactions);
  add("Wavefronts per request", traffic.wavefrontsPerRequest, traffic.idealWavefronts);
}

std::string codeText(const Measurement& explained) {
  Rows rows;
  for (std::size_t k = 0; k < explained.explanation.code.size(); ++k) {
    const Code& code = explained.result.code[k];
    const Maybe<CodeReading>& reading = explained.explanation.code[k];
    const sass::Site* site = reading ? reading->classification.costliest() : nullptr;
    const std::string what =
        site ? sass::describe(*site) + ": " + join(reading->classification.atomics, ", ")
             : (reading ? "no atomics" : reading.whyAbsent);
    const bool recorded = code.source == Source::Recorded;
    rows.push_back(
        {code.arch.name(), "CUDA " + code.toolkit + (recorded ? ", recorded" : ""), what});
  }
  return rows.empty() ? "" : "\n" + textTable(rows, 2);
}

std::string remarks(const Measurement& explained) {
  const Result& result = explained.result;
  const Explanation& explanation = explained.explanation;
  std::vector<std::string> lines;
  if (const auto& check = result.verification; check && !result.failure) {
    lines.push_back(fmt::format("{}: {} {}",
                                check->verdict == Verdict::Passed ? "Checked" : "Not verified",
                                check->summary(), check->caveat));
  }
  if (result.timing && !result.counters)
    lines.push_back("No counters: " + result.counters.whyAbsent);
  const bool otherCode = result.gpu && std::ranges::any_of(result.code, [&](const Code& code) {
                           return code.arch != result.gpu->arch;
                         });
  if (!result.gpu && result.code.size() > 1 && explanation.traffic) {
    lines.push_back(fmt::format("The traffic is that of {}.", result.code.front().arch.name()));
  }
  if (result.timing && otherCode) {
    lines.push_back(
        fmt::format("The time belongs to the GPU's own {} code.", result.gpu->arch.name()));
  }
  if (result.source == Source::Modelled && explanation.prediction) {
    const Prediction& prediction = *explanation.prediction;
    if (!prediction.time) lines.push_back("No time: " + prediction.time.whyAbsent);
    lines.insert(lines.end(), prediction.caveats.begin(), prediction.caveats.end());
  }
  std::string text = lines.empty() ? "" : "\n";
  for (const std::string& line : lines) text += wrappedText(trimmed(line), 2);
  return text;
}

// A recorded time of the remedy says more than a modelled one.
std::string commandFor(const Experiment& remedy, Source source, const std::string& modelledGpu) {
  if (source == Source::Measured) return "run";
  if (source == Source::Recorded) {
    for (const std::string& name : Recording::shippedNames()) {
      if (Recording::shipped(name).find(remedy)) return "run --recorded " + name;
    }
  }
  return modelledGpu.empty() ? "predict" : "predict --gpu " + modelledGpu;
}

// The id of the listed GPU that a result is modelled for, unless `predict` takes that one anyway.
std::string modelledGpuOf(const Measurement& explained) {
  if (explained.result.source != Source::Modelled) return {};
  const auto listed = std::ranges::find(listedGpus(), explained.origin().gpu,
                                        [](const ListedGpu& each) { return each.gpu.name; });
  return listed == listedGpus().end() || listed->id == kReferenceGpu ? "" : listed->id;
}

}  // namespace

std::string findingsText(std::span<const Finding> findings, Source source,
                         const std::string& modelledGpu) {
  std::string text;
  for (const Finding& finding : findings) {
    text += fmt::format("  {} [{}]\n{}", finding.title, finding.id, wrappedText(finding.text, 4));
    std::vector<std::string> evidence;
    for (const Evidence& each : finding.evidence) {
      evidence.push_back(each.source ? fmt::format("{} ({})", each.label, sourceName(*each.source))
                                     : each.label);
    }
    if (!evidence.empty()) text += wrappedText("Evidence: " + join(evidence, "; "), 4);
    if (!finding.resource.empty()) text += wrappedText("Limited by: " + finding.resource, 4);
    if (const auto& remedy = finding.remedy) {
      text += fmt::format("    {}: atomlens-cli {} {}\n", remedy->label,
                          commandFor(remedy->experiment, source, modelledGpu),
                          shellLine(flagsOf(remedy->experiment)));
    }
  }
  return text;
}

std::string reportText(const Measurement& explained) {
  const Result& result = explained.result;
  const Explanation& explanation = explained.explanation;
  std::string text = heading(result);
  if (result.failure) return text + "\n" + wrappedText("Failed: " + result.failure->message, 2);
  Rows rows;
  addTime(explained, rows);
  if (const TimeEstimate* model = explained.modelledTime())
    addEstimate(*model, !result.timing, rows);
  if (explanation.traffic) addTraffic(*explanation.traffic, rows);
  if (!rows.empty()) text += "\n" + textTable(rows, 2);
  text += codeText(explained) + remarks(explained);
  return explanation.findings.empty()
             ? text
             : text + "\nFindings\n" +
                   findingsText(explanation.findings, result.source, modelledGpuOf(explained));
}

std::string countersText(const Result& result) {
  if (!result.counters) return {};
  Rows rows;
  for (const CounterInfo& info : counterInfos()) {
    const std::optional<double> value = (*result.counters)[info.id];
    rows.push_back({std::string(info.label), value ? formatNumber(*value) : "not on this GPU",
                    std::string(info.metric)});
  }
  return fmt::format("\nCounters ({})\n{}", sourceName(result.source), textTable(rows, 2));
}

}  // namespace atomlens
