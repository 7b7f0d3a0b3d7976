#include "pages/sweep/sweep_charts.h"

#include <algorithm>

#include "base/units.h"
#include "widgets/plots/charts.h"
#include "widgets/theme/text.h"

namespace atomlens {
namespace {

constexpr std::size_t kMostCurves = 7;

ChartPoint chartPointOf(const SweepPoint* point, Tag metric) {
  using enum ChartPoint::Gap;
  if (!point) return {};
  if (point->status == PointStatus::Impossible) return {.gap = Impossible};
  if (point->status != PointStatus::Done) return {.gap = Failed};
  const Figure& figure = point->figures[metric];
  if (!figure) return {.gap = NoFigure};
  return {.value = figure.value, .source = figure.source, .reduced = figure.scaledFrom.has_value()};
}

QStringList labelsOf(const SweepAxis& swept) {
  QStringList labels;
  for (std::size_t k = 0; k < swept.values.size(); ++k) labels << qs(swept.label(k));
  return labels;
}

// "table size", but "L2 cache".
QString inSentence(std::string_view label) {
  QString text = qs(label);
  if (text.size() > 1 && text[1].isLower()) text[0] = text[0].toLower();
  return text;
}

QString sweepCaption(const Sweep& sweep, Tag metric, int smCount) {
  const auto span = [&](const auto& sizeOf) {
    std::vector<std::uint32_t> sizes;
    for (const Experiment& point : sweep.points()) sizes.push_back(sizeOf(point));
    return formatCountRange(sizes);
  };
  const auto gridOf = [smCount](const Experiment& point) { return launchOf(point, smCount).grid; };
  QStringList parts = {qs(sweep.subject()),
                       qs(span(operationsOf)) + countNounOf(sweep.points().front())};
  if (sweep.points().front().workload == Workload::Scatter)
    parts << "table of " + qs(span(targetsOf)) +
                 (std::ranges::any_of(sweep.points(), hasRows) ? " rows" : "");
  parts << qs(launchText(span(gridOf), span(blockOf)));
  if (metric == Tag::PerRequest) parts << "sectors in global memory, wavefronts in shared memory";
  if (metric == Tag::Time) parts << "time includes the launch, not the reset";
  return parts.join(" · ");
}

// Values that are evenly spaced are best shown so.
bool spreadsOverPowers(std::vector<double> positions) {
  std::ranges::sort(positions);
  const std::size_t count = positions.size();
  return count > 2 && positions.back() > 8 * positions.front() &&
         positions[count / 2] - positions.front() < 0.3 * (positions.back() - positions.front());
}

}  // namespace

SweepChart sweepChart(const SweepProgress& progress, Tag metric, int smCount) {
  const Sweep& sweep = progress.sweep().value();
  const FigureInfo& info = figureInfo(metric);
  const SweepAxis& first = sweep.over().front();
  SweepChart chart{.title = qs(info.label) + " by " + inSentence(axis(first.id).label),
                   .caption = sweepCaption(sweep, metric, smCount),
                   .columnTitle = qs(axis(first.id).label),
                   .valueTitle = qs(info.label),
                   .columns = labelsOf(first),
                   .rows = {QString()},
                   .positions = first.numbers(),
                   .valueText = [info](double value) { return qs(info.text(value)); },
                   .logBase = info.unit == Unit::Number || info.unit == Unit::Bytes ? 2.0 : 10.0};
  if (sweep.over().size() == 2) {
    const SweepAxis& second = sweep.over().back();
    chart.title += " and " + inSentence(axis(second.id).label);
    chart.rowTitle = qs(axis(second.id).label);
    chart.rows = labelsOf(second);
    chart.rowsAreOrdered = axis(second.id).kind == AxisKind::Number;
  }
  const bool bySpace = sweep.over().size() == 2 && sweep.over().back().id == AxisId::Space;
  const bool inOneSpace = sweep.rows() == 1 && first.id != AxisId::Space;
  for (std::size_t row = 0; row < sweep.rows() && (bySpace || inOneSpace); ++row) {
    chart.rowSpaces.push_back(sweep.points()[row * sweep.columns()].space);
  }
  for (std::size_t k = 0; k < sweep.points().size(); ++k) {
    chart.points.push_back(chartPointOf(progress.point(k), metric));
  }
  const bool crowded = sweep.rows() > (chart.positions.empty() ? 3 : kMostCurves);
  chart.kind = crowded ? SweepChart::Kind::HeatMap : SweepChart::Kind::Curves;
  chart.logColumns = allowsLogColumns(chart) && spreadsOverPowers(chart.positions);
  chart.logValues = allowsLogValues(chart) && metric != Tag::HottestSlice;
  return chart;
}

bool allowsLogColumns(const SweepChart& chart) {
  return chart.positions.size() > 1 && std::ranges::min(chart.positions) > 0;
}

bool allowsLogValues(const SweepChart& chart) {
  return std::ranges::all_of(chart.points,
                             [](const ChartPoint& each) { return each.value.value_or(1) > 0; });
}

QString pointHelp(const SweepProgress& progress, std::size_t position, Tag metric) {
  const SweepPoint* point = progress.point(position);
  if (!point) return {};
  QStringList lines = {capitalised(qs(progress.sweep().value().label(position)))};
  const Figure& time = point->figures[Tag::Time];
  if (point->status != PointStatus::Done) {
    lines << (point->status == PointStatus::Impossible ? "Not possible: " : "Failed: ") +
                 qs(time.whyAbsent);
    return lines.join('\n');
  }
  for (const Tag each : {metric, Tag::Time, Tag::Throughput, Tag::PerRequest}) {
    const FigureInfo& info = figureInfo(each);
    const Figure& figure = point->figures[each];
    if (!figure && each != metric) continue;
    lines << qs(info.label) + ": " +
                 (figure ? qs(info.text(*figure)) + ", " + qs(sourceName(figure.source))
                         : qs(figure.whyAbsent));
  }
  lines.removeDuplicates();
  if (time.scaledFrom) {
    lines << "The count was reduced to " + qs(formatCount(*time.scaledFrom)) +
                 "; totals are scaled up from that.";
  }
  if (!point->finding.empty()) lines << qs(point->finding);
  return lines.join('\n');
}

QString sourceTally(const SweepChart& chart) {
  QStringList parts;
  const auto add = [&](const QString& what, const auto& test) {
    const auto count = std::ranges::count_if(chart.points, test);
    if (count > 0) parts << QString("%1 %2").arg(count).arg(what);
  };
  for (const Source source : {Source::Measured, Source::Recorded, Source::Modelled}) {
    add(qs(sourceName(source)),
        [=](const ChartPoint& each) { return each.value && each.source == source; });
  }
  using enum ChartPoint::Gap;
  for (const auto& gap : {std::pair{Failed, "failed"},
                          {Impossible, "not possible"},
                          {NoFigure, "without this figure"}}) {
    add(gap.second, [&](const ChartPoint& each) { return !each.value && each.gap == gap.first; });
  }
  return parts.join(" · ");
}

}  // namespace atomlens
