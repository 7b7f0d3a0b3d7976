#include "records/result_figures.h"

#include <fmt/core.h>

#include "base/units.h"
#include "experiment/describe.h"
#include "experiment/types.h"

namespace atomlens {
namespace {

Figures timeFigures(const Result& result, const Maybe<Prediction>& prediction) {
  const Maybe<TimeEstimate> model =
      prediction ? prediction->time : Maybe<TimeEstimate>::absent(prediction.whyAbsent);
  std::optional<double> timeUs;
  std::optional<double> rate;
  std::optional<double> cycles;
  if (result.timing) {
    timeUs = result.timing->medianUs();
    rate = result.launch.count * activeShareOf(result.experiment) / (*timeUs * 1e-6);
    cycles = result.latencyCycles;
  } else if (model) {
    timeUs = model->timeUs;
    rate = model->operationsPerSecond;
    cycles = model->latencyCycles;
  }
  std::string why = result.source == Source::Modelled ? model.whyAbsent : result.timing.whyAbsent;
  if (timeUs) why = "Only a latency chain has this figure; set measure to latency.";
  const Source source = result.timing ? result.source : Source::Modelled;
  const auto figure = [&](Tag tag, std::optional<double> value) {
    return Figure{{value, value ? "" : why}, tag, source};
  };
  const double bytes = typeInfo(canonical(result.experiment).type).bytes;
  return {atFullCount(result, figure(Tag::Time, timeUs)),
          figure(Tag::Throughput, rate),
          figure(Tag::UsefulBytes, rate ? std::optional(*rate * bytes) : std::nullopt),
          figure(Tag::Latency, cycles),
          figure(Tag::LaunchTime, timeUs),
          {{model ? std::optional(model->timeUs) : std::nullopt, model.whyAbsent}, Tag::ModelTime}};
}

void addTrafficFigures(Figures& figures, const Maybe<Traffic>& maybe) {
  const Traffic traffic = maybe.value.value_or(Traffic());
  const std::string why = maybe ? "This memory space has no such figure." : maybe.whyAbsent;
  const auto add = [&](Tag tag, std::optional<double> value) {
    figures.push_back({{value, value ? "" : why}, tag, traffic.source});
  };
  add(Tag::PerRequest, traffic.perRequest());
  add(Tag::L2Requests, traffic.l2RequestsPerRequest);
  add(Tag::IssuedPerNeeded,
      traffic.requestsNeeded > 0 ? std::optional(traffic.issuedPerNeeded()) : std::nullopt);
}

Figure countedFigure(const Result& result, Tag tag, Counter counter) {
  if (!result.counters) return Figure::absent(tag, result.counters.whyAbsent);
  const std::optional<double> value = (*result.counters)[counter];
  return {{value, value ? "" : "This GPU has no such counter."}, tag, result.source};
}

Figure dramShareFigure(const Result& result, const Figure& bytes) {
  if (!bytes) return Figure::absent(Tag::DramShare, bytes.whyAbsent);
  if (!result.timing || !result.gpu || result.gpu->peakDramBytesPerSecond <= 0) {
    return Figure::absent(Tag::DramShare, "The peak of this GPU's DRAM is not known.");
  }
  const double bytesPerSecond = *bytes / (result.timing->medianUs() * 1e-6);
  return {
      {100 * bytesPerSecond / result.gpu->peakDramBytesPerSecond}, Tag::DramShare, bytes.source};
}

}  // namespace

Figures figuresOf(const Result& result, const Maybe<Prediction>& prediction,
                  const Maybe<Traffic>& traffic) {
  Figures figures = timeFigures(result, prediction);
  addTrafficFigures(figures, traffic);
  figures.push_back(countedFigure(result, Tag::HottestSlice, Counter::L2AtomicLoadHottest));
  const Figure dram = countedFigure(result, Tag::DramBytes, Counter::DramBytes);
  figures.push_back(atFullCount(result, dram));
  figures.push_back(dramShareFigure(result, dram));
  if (result.failure) {
    for (Figure& figure : figures) figure = Figure::absent(figure.tag, result.failure->message);
  }
  return figures;
}

Figure atFullCount(const Result& result, Figure total) {
  const std::uint32_t count = result.launch.count;
  if (!total || !result.timing || !result.countWasReduced() || count == 0) return total;
  return {{*total * operationsOf(result.experiment) / count}, total.tag, Source::Modelled, count};
}

std::string scalingText(const Result& result) {
  return fmt::format("scaled from {}, {} for {}", formatTime(result.timing->medianUs()),
                     sourceName(result.source), formatCount(result.launch.count));
}

}  // namespace atomlens
