#include <fmt/core.h>

#include "base/text.h"
#include "base/units.h"
#include "experiment/describe.h"
#include "records/result_figures.h"
#include "report/html_parts.h"

namespace atomlens::html {
namespace {

std::string tile(std::string_view name, Source source, const std::string& figure,
                 const std::string& detail) {
  const std::string_view origin = sourceName(source);
  return tag(
      "div", "tile",
      tag("div", "", std::string(name) + tag("span", fmt::format("pill {}", origin), origin)) +
          tag("b", "", escaped(figure)) + tag("small", "", escaped(detail)));
}

std::string timeDetail(const Measurement& explained) {
  const Maybe<Timing>& timing = explained.result.timing;
  if (!timing) {
    return fmt::format("limit: {}", resourceInfo(explained.modelledTime()->limit().resource).label);
  }
  if (explained.figures[Tag::Time].scaledFrom) return scalingText(explained.result);
  const Figure& model = explained.figures[Tag::ModelTime];
  return fmt::format("median of {} · spread {:.1f}%{}", timing->samplesUs.size(),
                     100 * timing->spread(), model ? " · model " + model.text() : "");
}

std::string tiles(const Measurement& explained) {
  std::string markup;
  const auto add = [&](Tag which, const std::string& detail) {
    if (const Figure& figure = explained.figures[which])
      markup += tile(figure.info().label, figure.source, figure.info().text(*figure), detail);
  };
  if (const Figure& time = explained.figures[Tag::Time]) {
    add(Tag::Time, timeDetail(explained));
    add(Tag::Throughput,
        formatCount(time.scaledFrom.value_or(operationsOf(explained.result.experiment))) +
            " operations" + (time.scaledFrom ? ", reduced to fit the time limit" : ""));
  }
  add(Tag::Latency, "for each step of the chain");
  if (const Figure& figure = explained.figures[Tag::PerRequest]) {
    const Traffic& traffic = *explained.explanation.traffic;
    markup +=
        tile("Per request", figure.source, explained.perRequestText(),
             fmt::format("{} requests for {} needed", formatScaled(traffic.requestsIssued, ""),
                         formatScaled(traffic.requestsNeeded, "")));
  }
  return markup.empty() ? "" : tag("div", "tiles", markup);
}

std::string commandFor(const Experiment& experiment) {
  return tag("code", "", escaped(commandLine(experiment)));
}

std::string findingItem(const Finding& finding) {
  std::string chips;
  for (const Evidence& each : finding.evidence) {
    const bool modelled = each.source == Source::Modelled;
    chips += tag("span", "chip", escaped(each.label) + (modelled ? " (modelled)" : "")) + " ";
  }
  std::string markup = tag("b", "", escaped(finding.title)) + tag("p", "", escaped(finding.text));
  if (!chips.empty()) markup += tag("p", "", chips);
  if (const auto& remedy = finding.remedy) {
    markup += tag("p", "remedy", escaped(remedy->label) + ": " + commandFor(remedy->experiment));
  }
  return tag("li", severityName(finding.severity), markup);
}

std::string countersTable(const Result& result) {
  if (!result.counters) {
    return result.timing ? tag("p", "muted", "No counters: " + escaped(result.counters.whyAbsent))
                         : "";
  }
  std::string rows;
  for (const CounterInfo& info : counterInfos()) {
    const std::optional<double> value = (*result.counters)[info.id];
    if (!value || *value == 0) continue;
    rows += tag("tr", "",
                tag("td", "", info.label) + tag("td", "number", counterText(*value, info.unit)) +
                    tag("td", "muted", tag("code", "", info.metric)));
  }
  return fmt::format("<h3>Counters <small>{}; those at zero are left out</small></h3>",
                     sourceName(result.source)) +
         dataTable(rows);
}

}  // namespace

std::string findingsList(const std::vector<Finding>& findings) {
  std::string items;
  for (const Finding& finding : findings) items += findingItem(finding);
  return items.empty() ? "" : "<h3>Findings</h3>" + tag("ul", "findings", items);
}

std::string resultBody(const Measurement& explained) {
  const Result& result = explained.result;
  const Explanation& explanation = explained.explanation;
  std::string markup = tiles(explained);
  if (result.failure) markup += tag("p", "failure", "Failed: " + escaped(result.failure->message));
  markup += findingsList(explanation.findings);
  if (!result.code.empty()) markup += "<h3>Code</h3>" + listings(explained);
  markup += countersTable(result) + "<h3>Method</h3>";
  markup += tag("p", "muted", escaped(stampOf(result)));
  if (const auto& check = result.verification; check && !result.failure) {
    markup += tag("p", "muted", escaped(check->summary() + " " + check->caveat));
  }
  if (result.source == Source::Modelled && explanation.prediction) {
    markup += tag("p", "muted", escaped(join(explanation.prediction->caveats, " ")));
  }
  return markup + tag("p", "muted", "To measure it: " + commandFor(result.experiment));
}

}  // namespace atomlens::html
