
#include "base/files.h"
#include "base/json_fields.h"
#include "base/refuse.h"
#include "base/text.h"
#include "jobs/inspect/inspection_record.h"
#include "records/recordings.h"
#include "records/study.h"
#include "report/comparison_report.h"
#include "report/inspection_json.h"
#include "report/trace_report.h"

namespace atomlens {
namespace {

std::vector<Comparand> comparandsOfResults(const std::vector<Result>& results, const Json& file) {
  std::vector<Comparand> entries;
  entries.reserve(results.size());
  for (const Result& result : results) {
    Comparand& side = entries.emplace_back(comparandOf(result));
    if (result.source != Source::Modelled || result.failure || !file.is_object()) continue;
    // As the report gave it, since the constants that made it need not be here.
    if (const Json* time = member(file.at("results").at(entries.size() - 1), "time")) {
      side.time = {ComparedTime{Source::Modelled, numberAt<double>(*time, "median_us", 1e-3),
                                operationsOf(result.experiment)}};
    }
  }
  return entries;
}

bool hasSamples(const Comparand& side) { return side.time && !side.time->samplesUs.empty(); }

std::vector<FileComparison::NewKernel> failingNewKernels(const FileComparison& compared) {
  // A coarse report may have left the kernel out, and its reader have missed the problem.
  const bool coarse = std::ranges::any_of(compared.a.entries, [](const Comparand& side) {
    return !side.code.empty() && side.code[0].detail == ComparedCode::Detail::Coarse;
  });
  const ComparedCode nothing{.detail = coarse ? ComparedCode::Detail::Unread
                                              : ComparedCode::Detail::Full};
  const auto wasRenamed = [&](const ComparedCode& code) {
    return std::ranges::any_of(compared.pairing.onlyInA, [&](std::size_t entry) {
      return std::ranges::any_of(compared.a.entries[entry].code, [&](const ComparedCode& old) {
        return old.atomics == code.atomics && compareCode(old, code).regressions.empty();
      });
    });
  };
  std::vector<FileComparison::NewKernel> failing;
  for (const std::size_t entry : compared.pairing.onlyInB) {
    const Comparand& kernel = compared.b.entries[entry];
    for (std::size_t k = 0; k < kernel.code.size() && !kernel.experiment; ++k) {
      if (wasRenamed(kernel.code[k])) continue;
      CodeChange change = compareCode(nothing, kernel.code[k]);
      change.b = k;
      if (!change.regressions.empty()) failing.push_back({entry, std::move(change)});
    }
  }
  return failing;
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
    if (isInspectionReport(json)) return inContext(file, [&] { return reportedComparands(json); });
    const Study study = loadStudy(file);
    std::vector<Comparand> entries = comparandsOfResults(study.results, json);
    for (const KeptPtr& record : study.records) {
      if (const auto* kept = dynamic_cast<const InspectionRecord*>(record.get()))
        std::ranges::move(inspectedComparands(kept->inspection()), std::back_inserter(entries));
      if (const auto* trace = dynamic_cast<const TraceRecord*>(record.get()))
        std::ranges::move(tracedComparands(*trace), std::back_inserter(entries));
    }
    return entries;
  } catch (const Json::exception& error) {
    refuse("{}: this report is damaged ({:.200}); make it again", file, error.what());
  }
}

std::size_t FileComparison::regressed() const {
  return std::ranges::count_if(comparisons,
                               [](const Comparison& each) { return !each.regressions.empty(); });
}

std::size_t FileComparison::timesLackedByB() const {
  std::size_t lacked = 0;
  for (std::size_t pair = 0; pair < comparisons.size(); ++pair) {
    lacked += hasSamples(inA(pair)) && !hasSamples(inB(pair)) && !inB(pair).failed() ? 1 : 0;
  }
  return lacked;
}

bool FileComparison::passes() const {
  if (regressed() > 0 || !newKernels.empty()) return false;
  if (!strict) return true;
  for (std::size_t pair = 0; pair < comparisons.size(); ++pair) {
    // A run has listings for whichever architectures were looked at.
    if (!inA(pair).gpu && !comparisons[pair].archsOnlyInA.empty()) return false;
  }
  return pairing.onlyInA.empty() && timesLackedByB() == 0;
}

FileComparison compareFiles(const std::string& a, const std::string& b, double threshold) {
  FileComparison compared{{a, loadComparands(a)}, {b, loadComparands(b)}, threshold};
  for (FileComparison::Side* side : {&compared.a, &compared.b}) {
    side->olderRuns = keepNewestRuns(side->entries);
  }
  compared.pairing = pairUp(compared.a.entries, compared.b.entries);
  compared.newKernels = failingNewKernels(compared);
  // Two reports whose kernels are all without atomics have no pair to show.
  const auto isEmpty = [](const FileComparison::Side& side) {
    return !side.entries.empty() && std::ranges::all_of(side.entries, &Comparand::leftOut);
  };
  if (compared.pairing.pairs.empty()) {
    if (isEmpty(compared.a) && isEmpty(compared.b)) return compared;
    if (compared.a.entries.empty() || compared.b.entries.empty()) {
      refuse("{} holds no result, trace or inspection; races are not compared",
             compared.a.entries.empty() ? a : b);
    }
    refuse(
        "{} and {} have no experiment or kernel in common (they hold {} and "
        "{}); compare files of the same ones, or of one each",
        a, b, compared.a.entries.size(), compared.b.entries.size());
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
  refuse(
      "{} and {} have neither times nor listings of one architecture to "
      "compare; make both with the same command. {}",
      a, b, compared.comparisons[0].time.whyAbsent);
}

}  // namespace atomlens
