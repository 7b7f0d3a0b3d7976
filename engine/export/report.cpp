#include "export/report.h"

#include <algorithm>

#include "experiment/describe.h"
#include "export/summary.h"
#include "io/json_fields.h"
#include "report/json_report.h"
#include "support/parallel.h"

namespace atomlens {

std::optional<std::size_t> Report::chosen() const {
  if (results.size() == 1) return 0;
  if (!selection) return {};
  const std::string key = keyOf(selection->experiment);
  std::optional<std::size_t> found;
  for (std::size_t k = 0; k < results.size(); ++k) {
    const Result& result = results[k].result;
    if (keyOf(result.experiment) != key || (result.gpu && result.gpu->name != selection->gpu))
      continue;
    // The latest, except that a run comes before the model.
    if (!found || result.timing || !results[*found].result.timing) found = k;
  }
  return found;
}

bool Report::isPinned(std::size_t position) const { return std::ranges::count(pins, position) > 0; }

std::string Report::stamp() const { return stampOf(results); }

Study Report::studyWithoutResults() const {
  return {.pins = pins, .notes = notes, .selection = selection, .over = over};
}

Report reportOf(Study study, std::string title) {
  Report report{.title = std::move(title),
                .results = std::vector<ExplainedResult>(study.results.size()),
                .pins = std::move(study.pins),
                .notes = std::move(study.notes),
                .selection = std::move(study.selection),
                .over = std::move(study.over)};
  parallelFor(report.results.size(),
              [&](std::size_t k) { report.results[k] = explained(std::move(study.results[k])); });
  return report;
}

std::string reportJson(const Report& report) {
  Json json = toJson(report.studyWithoutResults());
  json["results"] = jsonArray(report.results);
  return jsonText(json, 1) + "\n";
}

}  // namespace atomlens
