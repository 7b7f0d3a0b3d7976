// Whether the result is right, and how far its figures can be relied on.
#include <fmt/core.h>

#include <array>

#include "base/units.h"
#include "jobs/findings/remedies.h"
#include "jobs/findings/rules.h"
#include "jobs/findings/wording.h"

namespace atomlens::findings {
namespace {

using Topic = FigureEvidence::Topic;

constexpr double kNoisySpread = 0.1;
constexpr double kLaunchShare = 0.25;
constexpr double kShortLaunchUs = 15;  // where this GPU's launch latency is not known

Evidence medianEvidence(const Run& run, double median) {
  return figureEvidence(Topic::Time, run.result.source, "Median time", median, formatTime(median));
}

Outcome wrongResult(const Subject& subject) {
  const auto& check = subject.run->result.verification;
  if (!check || check->verdict != Verdict::Failed) return {};
  return Finding{
      .text = "The kernel did not compute what it should, so it has no time. " + check->detail,
      .severity = Severity::Problem};
}

Outcome lostUpdates(const Subject& subject) {
  const Run& run = *subject.run;
  if (!run.isScatter() || run.experiment.op != Op::Plain) return {};
  Finding finding{.text =
                      "A plain += is a load and a later store, so of two threads that update one "
                      "element at once, one update is lost. No run has counted how many here.",
                  .severity = Severity::Warning,
                  .remedy = firstRemedy(subject, {kUseAtomicAdd})};
  const auto counted = run.result.verification.value_or(Verification()).lostUpdates;
  if (!counted || counted->of == 0) return finding;
  const auto lost = static_cast<double>(counted->lost);
  finding.evidence = {figureEvidence(Topic::Verification, run.result.source, "Updates lost", lost)};
  finding.severity = counted->lost > 0 ? Severity::Problem : Severity::Note;
  finding.text =
      counted->lost > 0
          ? fmt::format(
                "A plain += lost {} of {} updates ({}) in the checked launch: threads loaded "
                "the same old value and overwrote each other's sums.",
                formatNumber(lost), formatNumber(counted->of), percent(lost / counted->of))
          : fmt::format(
                "A plain += lost none of {} updates in the checked launch. That is certain "
                "only while no two threads share an element.",
                formatNumber(counted->of));
  return finding;
}

Outcome reducedCount(const Subject& subject) {
  const Run& run = *subject.run;
  if (!run.result.countWasReduced() || !run.result.timing) return {};
  return Finding{
      .text = fmt::format("To keep each launch within its time limit, {} operations ran instead of "
                          "{}. At their rate, all would take {}.",
                          formatCount(run.launch.count), formatCount(operationsOf(run.experiment)),
                          formatTime(*run.figures[Tag::Time])),
      .severity = Severity::Warning,
      .evidence = {figureEvidence(Topic::Time, run.result.source, "Operations", run.launch.count,
                                  formatCount(run.launch.count))}};
}

Outcome noisySamples(const Subject& subject) {
  const Result& result = subject.run->result;
  if (!result.timing || result.timing->spread() < kNoisySpread) return {};
  const Timing& timing = *result.timing;
  return Finding{
      .text = fmt::format("The middle half of the {} samples runs from {} to {}, {} of the median. "
                          "A difference smaller than that shows nothing.",
                          timing.samplesUs.size(), formatTime(timing.quantileUs(0.25)),
                          formatTime(timing.quantileUs(0.75)), percent(timing.spread())),
      .severity = Severity::Warning,
      .evidence = {figureEvidence(Topic::Time, result.source, "Spread", timing.spread(),
                                  percent(timing.spread()))}};
}

Outcome launchBound(const Subject& subject) {
  const Run& run = *subject.run;
  const Figure& figure = run.figures[Tag::LaunchTime];
  if (!figure) return {};
  const double time = *figure;
  const ResourceLoad* launch = run.modelledLoad(Resource::Launch);
  if (launch ? launch->timeUs < kLaunchShare * time : time > kShortLaunchUs) return {};
  const std::string cost = launch ? "about " + formatTime(std::min(launch->timeUs, time))
                                  : std::string("a few microseconds");
  const bool dominates = launch && launch->timeUs >= time / 2;
  Finding finding{
      .text = stated(figure.source,
                     fmt::format("Starting any kernel takes {} of these {}, so the throughput is "
                                 "understated and faster variants will look alike.",
                                 cost, formatTime(time))),
      .severity = dominates ? Severity::Warning : Severity::Note,
      .evidence = loadEvidence(run, Resource::Launch),
      .resource = dominates ? resourceName(Resource::Launch) : "",
      .remedy = firstRemedy(subject, {raiseCount})};
  if (run.result.timing) finding.evidence.push_back(medianEvidence(run, time));
  return finding;
}

Outcome modelDisagrees(const Subject& subject) {
  const Run& run = *subject.run;
  const auto time = run.timeUs();
  if (!time || modelAgrees(run)) return {};
  const double modelled = run.estimate->timeUs;
  return Finding{
      .text = fmt::format("The model gives {} where the GPU took {}, so it misses something here, "
                          "and its limiting resource is not reported.",
                          formatTime(modelled), formatTime(*time)),
      .evidence = {medianEvidence(run, *time),
                   figureEvidence(Topic::Time, Source::Modelled, "Modelled time", modelled,
                                  formatTime(modelled))}};
}

constexpr std::array kTrustRules = {
    Rule{"wrong-result", "Wrong result", wrongResult},
    Rule{"lost-updates", "Not atomic", lostUpdates},
    Rule{"reduced-count", "Fewer operations than asked for", reducedCount},
    Rule{"noisy-samples", "Noisy samples", noisySamples},
    Rule{"launch-latency", "Launch latency is much of the time", launchBound},
    Rule{"model-disagrees", "The model is far off", modelDisagrees, Rank::IfRoom},
};

}  // namespace

std::span<const Rule> trustRules() { return kTrustRules; }

}  // namespace atomlens::findings
