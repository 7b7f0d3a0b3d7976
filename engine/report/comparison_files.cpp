#include <fmt/core.h>

#include "experiment/text.h"
#include "io/json_fields.h"
#include "io/recordings.h"
#include "io/study.h"
#include "report/comparison_report.h"
#include "report/results_report.h"
#include "support/files.h"

namespace atomlens {
namespace {

sass::Lowering loweringFromJson(const Json& site) {
  using enum sass::Lowering;
  return enumFromJson<sass::Lowering>(site.at("lowering"),
                                      std::array{loweringName(None), loweringName(Native),
                                                 loweringName(CasLoop), loweringName(LockLoop)});
}

ComparedCode inspectedCodeFromJson(const Json& json) {
  ComparedCode code{.sites = vectorFromJson(json.at("sites"), loweringFromJson),
                    .aggregated = json.at("aggregated")};
  if (const Json* arch = member(json, "arch")) code.arch = parseArch(arch->get<std::string>());
  return code;
}

Comparand inspectedKernelFromJson(const Json& json) {
  return {.name = json.at("name"),
          .key = "kernel " + json.at("symbol").get<std::string>(),
          .time = Maybe<ComparedTime>::absent("Inspection runs nothing."),
          .code = vectorFromJson(json.at("code"), inspectedCodeFromJson)};
}

bool isInspectionReport(const Json& json) {
  return json.is_object() && json.contains("notices") && json.value("format", "") == kFormatName &&
         json.value("version", 0) <= kFormatVersion;
}

// As the report gave it, since the constants that made it need not be here; else by today's model.
std::optional<double> modelledTimeOf(const Result& result, const Json& file, std::size_t position) {
  if (result.source != Source::Modelled || result.failure) return std::nullopt;
  const Json* time = file.is_object() ? member(file.at("results").at(position), "time") : nullptr;
  if (time) return numberAt<double>(*time, "median_us", 1e-3);
  const Maybe<Prediction> model = explained(result).explanation.prediction;
  return model && model->time ? std::optional(model->time->timeUs) : std::nullopt;
}

std::vector<Comparand> comparandsOfResults(const std::vector<Result>& results, const Json& file) {
  std::vector<Comparand> entries;
  entries.reserve(results.size());
  for (const Result& result : results) {
    entries.push_back(comparandOf(result, modelledTimeOf(result, file, entries.size())));
  }
  return entries;
}

Json comparedSideJson(const Comparand& side) {
  Json json = {{"name", side.name}, {"gpu", side.gpu ? Json(side.gpu->name) : Json()}};
  putMaybe(json, "time", side.time, [](const ComparedTime& time) {
    return Json{{"source", sourceName(time.source)},
                {"median_us", time.medianUs},
                {"count", time.count},
                {"samples", time.samplesUs.size()}};
  });
  if (side.experiment) json["experiment"] = toJson(*side.experiment);
  if (side.failure) json["failure"] = toJson(*side.failure);
  return json;
}

Json timeComparisonJson(const TimeComparison& time) {
  return {{"ratio", time.ratio},
          {"interval",
           time.interval ? Json::array({time.interval->lower, time.interval->upper}) : Json()},
          {"margin", time.margin},
          {"per_operation", time.perOperation},
          {"verdict", time.verdict ? Json(timeVerdictName(*time.verdict)) : Json()},
          {"basis", time.basis}};
}

Json comparedCodeJson(const ComparedCode& code) {
  return {{"arch", code.arch ? Json(code.arch->name()) : Json()},
          {"lowering", sass::loweringName(code.lowering())},
          {"aggregated", code.aggregated}};
}

Json pairJson(const Comparand& a, const Comparand& b, const Comparison& comparison) {
  const auto settingJson = [](const SettingChange& change) {
    return Json{{"name", change.name}, {"a", change.a}, {"b", change.b}};
  };
  const auto codeJson = [&](const CodeChange& change) {
    return Json{{"a", comparedCodeJson(a.code[change.a])},
                {"b", comparedCodeJson(b.code[change.b])},
                {"became_loop", change.becameLoop},
                {"changed_instructions", orNull(change.changedInstructions)}};
  };
  Json json = {{"a", comparedSideJson(a)},
               {"b", comparedSideJson(b)},
               {"settings", jsonArray(comparison.settings, settingJson)},
               {"code", jsonArray(comparison.code, codeJson)},
               {"regressions", jsonArray(comparison.regressions, regressionName)}};
  putMaybe(json, "time", comparison.time, timeComparisonJson);
  return json;
}

}  // namespace

std::vector<Comparand> loadComparands(const std::string& file) {
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored) &&
      std::ranges::count(Recording::shippedNames(), lowerCase(file)) > 0) {
    return comparandsOfResults(Recording::shipped(file).results(), {});
  }
  // What is not JSON is left to loadStudy(), which unpacks it or says what is wrong with it.
  const Json json = Json::parse(readFile(file), nullptr, false);
  try {
    if (!isInspectionReport(json)) return comparandsOfResults(loadStudy(file).results, json);
    return inContext(file,
                     [&] { return vectorFromJson(json.at("results"), inspectedKernelFromJson); });
  } catch (const Json::exception& error) {
    throw Error(
        ErrorKind::BadInput,
        fmt::format("{}: this report is damaged ({:.200}); make it again", file, error.what()));
  }
}

std::size_t FileComparison::regressed() const {
  return std::ranges::count_if(comparisons,
                               [](const Comparison& each) { return !each.regressions.empty(); });
}

void FileComparison::makeStrict() {
  if (std::exchange(strict, true)) return;
  for (std::size_t pair = 0; pair < comparisons.size(); ++pair) {
    judgeStrictly(inA(pair), inB(pair), comparisons[pair]);
  }
}

FileComparison compareFiles(const std::string& a, const std::string& b, double threshold) {
  FileComparison compared{{a, loadComparands(a)}, {b, loadComparands(b)}, threshold};
  compared.pairing = pairUp(compared.a.entries, compared.b.entries);
  if (compared.pairing.pairs.empty()) {
    throw Error(ErrorKind::BadInput,
                fmt::format("{} and {} have no experiment or kernel in common (they hold {} and "
                            "{}); compare files of the same ones, or of one each",
                            a, b, compared.a.entries.size(), compared.b.entries.size()));
  }
  for (std::size_t pair = 0; pair < compared.pairing.pairs.size(); ++pair) {
    compared.comparisons.push_back(compare(compared.inA(pair), compared.inB(pair), threshold));
  }
  const auto judged = [&](std::size_t pair) {
    const bool mended = compared.inA(pair).failure && compared.inB(pair).time;
    return mended || compared.comparisons[pair].comparedAnything();
  };
  for (std::size_t pair = 0; pair < compared.comparisons.size(); ++pair) {
    if (judged(pair)) return compared;
  }
  throw Error(ErrorKind::BadInput,
              fmt::format("{} and {} have neither times nor listings of one architecture to "
                          "compare; make both with the same command. {}",
                          a, b, compared.comparisons[0].time.whyAbsent));
}

std::string comparisonJson(const FileComparison& compared) {
  const auto names = [](const FileComparison::Side& side, const std::vector<std::size_t>& places) {
    return jsonArray(places, [&](std::size_t place) { return side.entries[place].name; });
  };
  Json pairs = Json::array();
  for (std::size_t pair = 0; pair < compared.comparisons.size(); ++pair) {
    pairs.push_back(pairJson(compared.inA(pair), compared.inB(pair), compared.comparisons[pair]));
  }
  return jsonText({{"format", kFormatName},
                   {"version", kFormatVersion},
                   {"a", compared.a.file},
                   {"b", compared.b.file},
                   {"threshold", compared.threshold},
                   {"regressed", compared.regressed()},
                   {"passed", compared.passes()},
                   {"results", pairs},
                   {"only_in_a", names(compared.a, compared.pairing.onlyInA)},
                   {"only_in_b", names(compared.b, compared.pairing.onlyInB)}},
                  1) +
         "\n";
}

}  // namespace atomlens
