// What the launch as a whole waits for.
#include <fmt/core.h>

#include <array>

#include "base/units.h"
#include "experiment/indices.h"
#include "experiment/types.h"
#include "jobs/findings/remedies.h"
#include "jobs/findings/rules.h"
#include "jobs/findings/wording.h"
#include "model/table_spread.h"

namespace atomlens::findings {
namespace {

constexpr double kLineBytes = 128;
constexpr double kFewLines = 8;  // far fewer than any GPU has L2 slices
constexpr std::uint32_t kLongLaunch = 1 << 16;

bool countersShow(const Run& run, Resource resource) {
  return run.limit && run.limit->resource == resource && run.limit->source != Source::Modelled;
}

// "2.57 ms of the 2.58 ms"
std::string modelledShare(const Run& run, const ResourceLoad& load) {
  return fmt::format("{} of the {}", formatTime(load.timeUs), formatTime(run.estimate->timeUs));
}

// Without counters or constants, the indices still show a table too small to spread over L2.
std::optional<double> fewElementsTouched(const Run& run) {
  const Experiment& e = run.experiment;
  if (run.limit || run.estimate || run.counter(Counter::L2AtomicLoadHottest) || !run.isScatter() ||
      e.space != Space::Global || e.op == Op::Plain || run.launch.count < kLongLaunch ||
      !whyNoIndices(e).empty()) {
    return std::nullopt;
  }
  const double touched = tableSpread(e, run.launch, 1).elementsTouched;
  if (touched * typeInfo(e.type).bytes > kFewLines * kLineBytes) return std::nullopt;
  return touched;
}

Outcome hotSlice(const Subject& subject) {
  using enum Counter;
  const Run& run = *subject.run;
  if (isLatencyChain(run.experiment)) return {};
  const ResourceLoad* load = run.estimate ? &run.estimate->limit() : nullptr;
  const bool hotWord = run.limitedBy(Resource::HotWord) && run.experiment.space == Space::Global;
  Finding finding{.severity = Severity::Problem, .resource = resourceName(Resource::HotSlice)};
  if (countersShow(run, Resource::HotSlice)) {
    finding.text = fmt::format(
        "The busiest L2 slice's atomic unit worked {} of the time, the average slice's {}. Each "
        "line belongs to one slice, so updates to a few lines queue there while the others idle.",
        percent(run.counter(L2AtomicLoadHottest).value_or(0) / 100),
        percent(run.counter(L2AtomicLoadMean).value_or(0) / 100));
    finding.evidence = counterEvidence(run, {L2AtomicLoadHottest, L2AtomicLoadMean});
  } else if (load && (run.limitedBy(Resource::HotSlice) || hotWord)) {
    finding.text = fmt::format(
        "Modelled: {} {} queue at one {}, which takes {}. Each line belongs to one slice, so "
        "the others cannot help.",
        formatScaled(load->demand, ""), resourceInfo(load->resource).unit,
        hotWord ? "word of an L2 slice" : "L2 slice", modelledShare(run, *load));
    finding.evidence = loadEvidence(run, load->resource);
    finding.resource = resourceName(load->resource);
  } else if (const auto touched = fewElementsTouched(run)) {
    finding.text = fmt::format(
        "Modelled: all {} operations go to {} element{}. Each line belongs to one L2 slice, so "
        "they "
        "queue at a few slices while the others idle.",
        formatCount(run.launch.count), formatNumber(*touched), *touched > 1 ? "s" : "");
    finding.evidence = {figureEvidence(FigureEvidence::Topic::Traffic, Source::Modelled,
                                       "Elements touched", *touched)};
  } else {
    return {};
  }
  const bool lanesCollide = run.collisionDepth() >= 2 && !subject.merges();
  finding.remedy = lanesCollide ? firstRemedy(subject, {useSharedTable, kAggregateByHand})
                                : firstRemedy(subject, {useSharedTable});
  return finding;
}

Outcome dramBound(const Subject& subject) {
  const Run& run = *subject.run;
  if (!run.limitedBy(Resource::Dram) || isLatencyChain(run.experiment)) return {};
  const Experiment& e = run.experiment;
  const bool ofTable = run.isScatter() && e.space == Space::Global;
  const double tableBytes = static_cast<double>(tableSizeOf(e)) * typeInfo(e.type).bytes;
  const bool tooLarge = ofTable && run.gpu && tableBytes > run.gpu->l2Bytes / 2.0;
  const std::string cause =
      tooLarge ? fmt::format(
                     "The table ({}) does not stay in L2 ({}), so lines are fetched and "
                     "written back around their updates.",
                     formatBytes(tableBytes), formatBytes(run.gpu->l2Bytes))
               : "Getting the data sets the time, more than the atomics do.";
  const auto shrink = [&](const Experiment& tried) { return shrinkTable(tried, *run.gpu); };
  Finding finding{.severity = tooLarge ? Severity::Warning : Severity::Note,
                  .resource = resourceName(Resource::Dram),
                  .remedy = tooLarge ? firstRemedy(subject, {shrink}) : std::nullopt};
  if (countersShow(run, Resource::Dram)) {
    finding.text = fmt::format("DRAM moved {}, at {} of its peak rate. {}",
                               formatBytes(run.counter(Counter::DramBytes).value_or(0)),
                               percent(run.figures[Tag::DramShare].value.value_or(0) / 100), cause);
    finding.evidence = counterEvidence(run, {Counter::DramBytes});
  } else {
    finding.text = fmt::format("Modelled: DRAM traffic takes {}. {}",
                               modelledShare(run, run.estimate->limit()), cause);
    finding.evidence = loadEvidence(run, Resource::Dram);
  }
  return finding;
}

Outcome allSlicesBusy(const Subject& subject) {
  using enum Counter;
  const Run& run = *subject.run;
  if (!countersShow(run, Resource::L2Slices)) return {};
  return Finding{.text = fmt::format(
                     "The updates are spread over L2, whose atomic units worked {} of the "
                     "time (the busiest {}). What is left to gain is in sending fewer sectors.",
                     percent(run.counter(L2AtomicLoadMean).value_or(0) / 100),
                     percent(run.counter(L2AtomicLoadHottest).value_or(0) / 100)),
                 .evidence = counterEvidence(run, {L2AtomicLoadMean, L2AtomicLoadHottest}),
                 .resource = resourceName(Resource::L2Slices)};
}

Outcome latencyChain(const Subject& subject) {
  const Run& run = *subject.run;
  const Figure& cycles = run.figures[Tag::Latency];
  if (!isLatencyChain(run.experiment) || !cycles) return {};
  const Source source = cycles.source;
  return Finding{
      .text = stated(source, fmt::format("Each update waits for the result of the one before, and "
                                         "a step takes {} cycles. With many warps in flight these "
                                         "waits overlap, so throughput is far higher.",
                                         formatNumber(*cycles))),
      .evidence = {figureEvidence(FigureEvidence::Topic::Time, source, "Cycles per step", *cycles)},
      .resource = resourceName(Resource::Latency),
      .remedy = firstRemedy(subject, {kMeasureThroughput})};
}

Outcome modelledLimit(const Subject& subject) {
  using enum Resource;
  const Run& run = *subject.run;
  if (!run.limit || run.limit->source != Source::Modelled || isLatencyChain(run.experiment))
    return {};
  const ResourceLoad& load = run.estimate->limit();
  const bool hot = load.resource == HotSlice ||
                   (load.resource == HotWord && run.experiment.space == Space::Global);
  if (hot || load.resource == Dram || load.resource == Launch) return {};  // each has its own rule
  const ResourceInfo& info = resourceInfo(load.resource);
  return Finding{
      .text = fmt::format("Modelled: {} take {}. {}", demandText(load), modelledShare(run, load),
                          info.help),
      .evidence = loadEvidence(run, load.resource),
      .resource = resourceName(load.resource),
      .remedy = load.resource == Latency ? firstRemedy(subject, {useDefaultLaunch}) : std::nullopt};
}

constexpr std::array kLimitRules = {
    Rule{"hot-l2-slice", "One hot L2 slice", hotSlice},
    Rule{"dram-bound", "Bound by DRAM", dramBound},
    Rule{"l2-bound", "Spread over all of L2", allSlicesBusy},
    Rule{"latency", "A dependent chain", latencyChain},
    Rule{"busiest-resource", "The busiest resource", modelledLimit, Rank::IfRoom},
};

}  // namespace

std::span<const Rule> limitRules() { return kLimitRules; }

}  // namespace atomlens::findings
