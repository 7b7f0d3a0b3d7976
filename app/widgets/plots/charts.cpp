#include "widgets/plots/charts.h"

#include <set>

#include "base/units.h"
#include "experiment/describe.h"
#include "experiment/types.h"
#include "model/warp_request.h"
#include "records/result_figures.h"
#include "state/context.h"
#include "widgets/theme/text.h"

namespace atomlens {
namespace {

// Fills in a bar's figures, or returns why there are none. The detail is for the chosen bar.
using BarFiller = std::function<std::string(Bar& bar, QString& detail, const Measurement& outcome)>;

QString percentText(double fraction) {
  return QString::number(100 * fraction, 'f', fraction < 0.095 ? 1 : 0) + "%";
}

// Returns the detail.
QString fillBar(Bar& bar, const Neighbour& subject, const Context& context, const BarFiller& fill) {
  const MeasurementPtr outcome = context.outcomeOf(subject);
  bar.label = "…";
  bar.possible = outcome != nullptr;
  if (!outcome) return {};
  if (!outcome->refused.empty()) {
    bar.label = "not possible";
    bar.possible = false;
    return qs(outcome->refused);
  }
  if (outcome->result.failure) {
    bar.label = "failed";
    bar.doubtful = true;
    return qs(outcome->result.failure->message);
  }
  QString detail;
  const std::string whyAbsent = fill(bar, detail, *outcome);
  if (bar.value) return detail;
  if (context.runner().isAwaited(context.gpuOf(subject), bar.experiment)) return "Measuring";
  bar.label = "no figure";
  return qs(whyAbsent);
}

// Among so many modelled bars, a hatching alone would not tell the few others apart.
void nameGpu(Bar& bar, const GpuChoice& gpu) {
  bar.briefRow = qs(shortNameOf(gpu.gpu.name)).replace(" SUPER", "S");
  bar.help += QString("\n%1, %2").arg(qs(gpu.gpu.name), qs(gpu.gpu.arch.name()));
  if (!bar.value) return;
  if (bar.source == Source::Modelled) {
    bar.help += ": " + qs(basisOf(gpu));
  } else {
    bar.briefLabel = bar.label;
    bar.label += " · " + qs(sourceName(bar.source));
  }
}

Chart chartOf(const Context& context, const QString& title, const BarFiller& fill) {
  Chart chart{.title = title, .caption = captionOf(context)};
  const std::string chosenKey = keyOf(context.experiment());
  for (const Neighbour& each : context.neighbours()) {
    Bar bar{.row = qs(each.label),
            .experiment = each.experiment,
            .otherGpu = each.otherGpu,
            .chosen = !each.otherGpu && keyOf(each.experiment) == chosenKey};
    const QString detail = fillBar(bar, each, context, fill);
    const QString figure = bar.label.section(" · ", 0, 0);
    bar.help = QString("%1\n%2%3\n%4\n%5")
                   .arg(capitalised(qs(describe(each.experiment))), bar.label,
                        bar.value ? ", " + qs(sourceName(bar.source)) : "", detail, bar.help)
                   .trimmed();
    if (context.comparesArchs()) nameGpu(bar, context.gpuOf(each));
    if (bar.chosen) {
      chart.headline = capitalised(figure);
      chart.detail = detail;
    }
    chart.bars.push_back(std::move(bar));
  }
  return chart;
}

// `modelled` is marked beside a figure that comes from a run. Returns why there is no figure.
std::string setFigure(Bar& bar, const Figure& figure, std::optional<double> modelled) {
  bar.value = figure.value;
  bar.source = figure.source;
  bar.modelled = figure.source == Source::Modelled ? std::nullopt : modelled;
  bar.label = qs(figure.markedText());
  return figure.whyAbsent;
}

QString timeText(double microseconds) { return qs(formatTime(microseconds)); }
QString plainText(double value) { return qs(formatNumber(value)); }

std::string fillTime(Bar& bar, QString& detail, const Measurement& outcome) {
  const Figure& time = outcome.figures[Tag::Time];
  const Figure& model = outcome.figures[Tag::ModelTime];
  QStringList parts;
  if (time.scaledFrom) {
    bar.doubtful = true;
    parts << qs(scalingText(outcome.result));
  } else if (const Maybe<Timing>& timing = outcome.result.timing) {
    bar.spread = {timing->quantileUs(0.25), timing->quantileUs(0.75)};
    parts << QString("± %1").arg(percentText(timing->spread() / 2));
    if (model) parts << "model " + qs(model.text());
    parts << QString("%1 samples").arg(timing->samplesUs.size());
  } else if (model) {
    parts << "limit: " + qs(resourceInfo(outcome.modelledTime()->limit().resource).label);
  }
  detail = parts.join(" · ");
  return setFigure(bar, time, model.value);
}

std::string fillLatency(Bar& bar, QString& detail, const Measurement& outcome) {
  const TimeEstimate* model = outcome.modelledTime();
  std::string whyAbsent =
      setFigure(bar, outcome.figures[Tag::Latency], model ? model->latencyCycles : std::nullopt);
  detail = "for each step of the chain";
  if (bar.modelled) detail += " · model " + plainText(*bar.modelled);
  return whyAbsent;
}

// In bytes a second. Both are the hardware's nominal peaks, not the model's constants.
std::optional<Ceiling> peakOf(const Gpu& gpu, Space space) {
  const Ceiling peak = space == Space::Global
                           ? Ceiling{gpu.peakDramBytesPerSecond, "DRAM peak", space}
                           : Ceiling{1e3 * gpu.clockKhz * gpu.smCount * kBankCount * kWordBytes,
                                     "shared peak", space};
  return peak.value > 0 ? std::optional(peak) : std::nullopt;
}

// Of DRAM's peak, only the share that the findings quote is in sight. The useful bytes' is another.
void addShareOfPeak(Bar& bar, QString& detail, const Measurement& outcome, const Ceiling& peak) {
  const QString useful = percentText(*outcome.figures[Tag::UsefulBytes] / peak.value);
  if (peak.space != Space::Global) {
    detail += QString(" · %1 of %2").arg(useful, peak.label);
    return;
  }
  if (const Figure& share = outcome.figures[Tag::DramShare])
    detail += QString(" · DRAM at %1 of its peak").arg(percentText(*share / 100));
  bar.help =
      QString(
          "The useful bytes alone, one element an operation, come to %1 of DRAM's peak. DRAM "
          "moves only what misses L2, in whole sectors, and both in and out.")
          .arg(useful);
}

struct PerRequest {
  std::optional<double> value;
  std::optional<double> ideal;
  QString unit;
};

PerRequest perRequest(const Traffic& traffic, TrafficUnit unit) {
  if (!traffic.sectorsPerRequest)
    return {traffic.wavefrontsPerRequest, traffic.idealWavefronts, "wavefront"};
  if (unit == TrafficUnit::Sectors)
    return {traffic.sectorsPerRequest, traffic.idealSectors, "sector"};
  if (unit == TrafficUnit::L2Requests)
    return {traffic.l2RequestsPerRequest, traffic.idealTransactions, "L2 request"};
  return {traffic.transactionsPerRequest, traffic.idealTransactions, "transaction"};
}

std::string fillTraffic(Bar& bar, QString& detail, const Measurement& outcome, TrafficUnit unit) {
  const Maybe<Traffic>& traffic = outcome.explanation.traffic;
  if (!traffic) return traffic.whyAbsent;
  const PerRequest figure = perRequest(*traffic, unit);
  if (!figure.value && traffic->requestsIssued == 0) return "No request reaches the atomic.";
  if (!figure.value) return "The counters do not give this unit here.";
  const Maybe<Prediction>& model = outcome.explanation.prediction;
  const bool counted = traffic->source != Source::Modelled;
  const auto modelled =
      model && model->traffic ? perRequest(*model->traffic, unit).value : std::nullopt;
  setFigure(bar, {{figure.value}, Tag::PerRequest, traffic->source}, modelled);
  bar.label += " " + figure.unit + (plainText(*figure.value) == "1" ? "" : "s");
  bar.ideal = figure.ideal;
  // Where it agrees, the model's mark would only hide the end of the bar and the ideal.
  if (bar.modelled && std::abs(*bar.modelled / *figure.value - 1) < 0.03) bar.modelled.reset();
  if (std::abs(traffic->issuedPerNeeded() - 1) > 0.05) {
    bar.label += " · " + qs(formatRatio(traffic->issuedPerNeeded()));
    bar.doubtful = traffic->issuedPerNeeded() >= 2;  // the short bar hides it
  }
  detail = QString("%1 %2 for %3 needed")
               .arg(qs(formatScaled(traffic->requestsIssued, "")),
                    traffic->requestsIssued == 1 ? "request" : "requests",
                    qs(formatScaled(traffic->requestsNeeded, "")));
  if (counted && modelled) bar.help = "The model says " + plainText(*modelled) + ".";
  return {};
}

}  // namespace

QString captionOf(const Context& context, CaptionScope scope) {
  const Experiment& chosen = context.experiment();
  const bool ofAll = scope == CaptionScope::AllBars;
  const std::vector<Neighbour> alone = {{.experiment = chosen}};
  std::vector<std::uint32_t> counts, blocks, grids, widths = {widthOf(chosen)};
  std::map<Space, std::vector<std::uint32_t>> tables;
  bool oneType = true;
  std::map<Space, std::set<bool>> loads;  // whether each of its bars loads the operand
  for (const Neighbour& each : ofAll ? context.neighbours() : alone) {
    const Launch launch = launchOf(each.experiment, context.gpuOf(each).gpu.smCount);
    counts.push_back(launch.count);
    blocks.push_back(launch.block);
    grids.push_back(launch.grid);
    widths.push_back(widthOf(each.experiment));
    oneType &= each.experiment.type == chosen.type;
    if (each.experiment.workload != Workload::Scatter) continue;
    tables[each.experiment.space].push_back(targetsOf(each.experiment));
    loads[each.experiment.space].insert(each.experiment.operand.kind == Operand::Kind::Loaded);
  }
  const bool scatters = chosen.workload == Workload::Scatter;
  const QString type = scatters && oneType ? " on " + qs(axis(AxisId::Type).get(chosen)) : "";
  QStringList parts = {qs(formatCountRange(counts)) +
                       (scatters ? countNounOf(chosen) : " elements") + type};
  if (ofAll && context.comparesArchs())
    parts.prepend("Whole GPUs, which differ in size and clock too");
  const bool inRows = std::ranges::max(widths) > 1;
  if (inRows) parts << "rows of " + qs(formatCountRange(widths));
  for (const auto& [space, sizes] : tables) {
    constexpr std::array kWhere = {"global table of %1", "shared table of %1 per block",
                                   "table of %1 per cluster"};
    if (scatters)
      parts << QString(kWhere.at(static_cast<std::size_t>(space)))
                   .arg(qs(formatCountRange(sizes)) + (inRows ? " rows" : ""));
  }
  if (loads[Space::Shared] == std::set{true} && loads[Space::Global] == std::set{false}) {
    parts << "only the shared bars load their operand";
  }
  parts << qs(launchText(formatCountRange(grids), formatCountRange(blocks)));
  const bool writesOut = scatters && tables.upper_bound(Space::Global) != tables.end();
  parts << QString("time includes the launch%1, not the reset")
               .arg(writesOut ? " and writing shared tables out" : "");
  return parts.join(" · ");
}

Chart timeChart(const Context& context) {
  const bool latency = std::ranges::all_of(context.neighbours(), [](const Neighbour& each) {
    return canonical(each.experiment).measure == Measure::Latency;
  });
  Chart chart =
      latency ? chartOf(context, "Latency", fillLatency) : chartOf(context, "Time", fillTime);
  chart.tickText = latency ? plainText : timeText;
  return chart;
}

Chart throughputChart(const Context& context, RateUnit unit) {
  const bool inBytes = unit == RateUnit::Bytes;
  Chart chart =
      chartOf(context, "Throughput", [&](Bar& bar, QString& detail, const Measurement& outcome) {
        const Figure& rate = outcome.figures[Tag::Throughput];
        const Figure& bytes = outcome.figures[Tag::UsefulBytes];
        if (!rate) return rate.whyAbsent;
        const Figure& shown = inBytes ? bytes : rate;
        const TimeEstimate* model = outcome.modelledTime();
        setFigure(
            bar, shown,
            model ? std::optional(*shown / *rate * model->operationsPerSecond) : std::nullopt);
        detail = qs(inBytes ? rate.text() : bytes.text() + " useful");
        const Gpu& gpu = (bar.otherGpu ? *bar.otherGpu : context.gpu()).gpu;
        if (const auto peak = peakOf(gpu, canonical(bar.experiment).space))
          addShareOfPeak(bar, detail, outcome, *peak);
        return std::string();
      });
  const Experiment chosen = canonical(context.experiment());
  const unsigned width = typeInfo(chosen.type).bytes;
  // Each GPU has a peak of its own, and in operations so has each width.
  if (std::ranges::all_of(chart.bars, [=](const Bar& bar) {
        return !bar.otherGpu && (inBytes || typeInfo(bar.experiment.type).bytes == width);
      })) {
    chart.ceiling = peakOf(context.gpu().gpu, chosen.space);
  }
  if (chart.ceiling && !inBytes) chart.ceiling->value /= width;
  chart.tickText = [](double rate) { return qs(formatScaled(rate, "")); };
  return chart;
}

Chart trafficChart(const Context& context, TrafficUnit unit) {
  Chart chart = chartOf(context, "Transactions per request",
                        [unit](Bar& bar, QString& detail, const Measurement& outcome) {
                          return fillTraffic(bar, detail, outcome, unit);
                        });
  chart.tickText = plainText;
  chart.logBase = 2;
  return chart;
}

QString countNounOf(const Experiment& experiment) {
  if (!hasIdleLanes(experiment)) return " operations";
  return " lanes (" + qs(numberText(100 * activeShareOf(experiment), Unit::Percent)) + " active)";
}

}  // namespace atomlens
