#include <fmt/core.h>

#include <map>
#include <set>

#include "base/text.h"
#include "base/units.h"
#include "experiment/describe.h"
#include "report/html_parts.h"

namespace atomlens::html {
namespace {

// Empty where the setting has no effect, or is one that goes without saying.
std::string settingText(const Experiment& plain, const Axis& each, bool everywhere) {
  using enum AxisId;
  if (!each.applies(plain)) return {};
  const bool named = each.id == Pattern || each.id == Space || each.id == Op || each.id == Type;
  const bool usual = each.get(plain) == each.get({});
  if (each.id == Pattern && axis(Index).applies(plain)) return {};
  if (each.id == Index) return "[" + plain.index + "]";
  if (named || (each.id == Workload && !usual)) return each.get(plain);
  if (each.kind == AxisKind::Switch) return usual ? "" : std::string(each.name);
  if (usual && !everywhere) return {};
  const bool number = each.kind == AxisKind::Number;
  return fmt::format("{} {}", each.name, number ? valueLabel(plain, each.id) : each.get(plain));
}

std::string sizesText(const Report& report) {
  std::vector<std::uint32_t> counts;
  std::map<Space, std::vector<std::uint32_t>> tables;
  bool inRows = false;
  for (const Measurement& each : report.results) {
    const Result& result = each.result;
    counts.push_back(operationsOf(result.experiment));
    if (result.experiment.workload != Workload::Scatter) continue;
    tables[result.experiment.space].push_back(targetsOf(result.experiment));
    inRows |= hasRows(result.experiment);
  }
  std::string text = formatCountRange(counts) + " operations";
  for (const auto& [space, sizes] : tables) {
    text += fmt::format(" · {} table of {}{}", axis(AxisId::Space).get({.space = space}),
                        formatCountRange(sizes), inRows ? " rows" : "");
  }
  return text + " · time includes the launch, not the reset";
}

}  // namespace

Labels labelsOf(const Report& report) {
  if (report.results.empty()) return {};
  std::vector<Experiment> plain;
  std::set<std::string> gpus;
  for (const Measurement& each : report.results) {
    plain.push_back(canonical(each.result.experiment));
    gpus.insert(each.origin().gpu);
  }
  std::vector<std::vector<std::string>> rows(plain.size());
  std::vector<std::string> common;
  for (const Axis& each : axes()) {
    std::set<std::string> values;
    for (const Experiment& experiment : plain) values.insert(settingText(experiment, each, false));
    if (values.size() == 1) {
      if (!values.contains("")) common.push_back(*values.begin());
      continue;
    }
    // Along a swept axis the default is one value among others.
    const bool swept = values.size() > 2 && each.kind == AxisKind::Number;
    for (std::size_t k = 0; k < plain.size(); ++k) {
      const std::string text = settingText(plain[k], each, swept && each.get(plain[k]) != "auto");
      if (!text.empty()) rows[k].push_back(text);
    }
  }
  Labels labels{.common = (common.empty() ? "" : join(common, " ") + " · ") + sizesText(report)};
  for (std::size_t k = 0; k < plain.size(); ++k) {
    const std::string gpu = report.results[k].origin().gpu;
    if (gpus.size() > 1 && !gpu.empty())
      rows[k].push_back(gpu.substr(gpu.starts_with("NVIDIA ") ? 7 : 0));
    labels.rows.push_back(rows[k].empty() ? describe(plain[k]) : join(rows[k], " · "));
  }
  return labels;
}

}  // namespace atomlens::html
