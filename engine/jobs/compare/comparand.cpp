#include "jobs/compare/comparand.h"

#include <algorithm>

#include "experiment/describe.h"
#include "jobs/measure/measurement.h"
#include "records/result_figures.h"

namespace atomlens {
namespace {

Maybe<ComparedTime> comparedTimeOf(const Result& result) {
  // The model takes milliseconds, and has no say in the time of a run.
  const bool modelled = result.source == Source::Modelled && !result.failure;
  const Figure time = (modelled ? explained(result).figures : figuresOf(result))[Tag::LaunchTime];
  if (!time) return Maybe<ComparedTime>::absent(time.whyAbsent);
  if (!result.timing) return {ComparedTime{time.source, *time, operationsOf(result.experiment)}};
  return {ComparedTime{time.source, *time, result.launch.count, result.timing->samplesUs}};
}

RunCheck runCheckOf(const Result& result) {
  const auto& verification = result.verification;
  if (!verification) return result.timing ? RunCheck::Unverified : RunCheck::NotRun;
  if (verification->losesUpdates() || verification->verdict == Verdict::Failed)
    return RunCheck::Wrong;
  return verification->verdict == Verdict::Passed ? RunCheck::Verified : RunCheck::Unverified;
}

}  // namespace

sass::Lowering ComparedCode::lowering() const {
  sass::Lowering costliest = sass::Lowering::None;
  for (const PlacedSite& each : sites) costliest = std::max(costliest, each.site.lowering);
  return costliest;
}

bool ComparedCode::aggregated() const {
  return std::ranges::any_of(
      sites, [](const PlacedSite& each) { return each.site.aggregator != sass::Aggregator::None; });
}

std::string ComparedCode::targetName() const {
  return target ? target->name() : "unknown architecture";
}

Comparand comparandOf(const Result& result) {
  Comparand side{.name = describe(result.experiment),
                 .key = keyOf(result.experiment),
                 .experiment = result.experiment,
                 .gpu = result.gpu,
                 .toolkit = result.toolkit,
                 .date = result.date,
                 .time = comparedTimeOf(result),
                 .failure = result.failure,
                 .check = runCheckOf(result)};
  for (const Code& code : result.code) {
    const Maybe<CodeReading> reading = readCode(code, result.experiment);
    if (!reading) continue;
    const auto& [kernel, classification] = *reading;
    ComparedCode compared{.target = CodeTarget{code.arch},
                          .toolkit = code.toolkit,
                          .sites = placeSites(kernel, classification.sites, code.cuda),
                          .atomics = classification.atomics,
                          .findings = codeFindings(kernel, classification),
                          .plainStores = countPlainStores(kernel),
                          .kernel = kernel};
    const bool own = result.gpu && result.gpu->arch == code.arch;
    side.code.insert(own ? side.code.begin() : side.code.end(), std::move(compared));
  }
  return side;
}

}  // namespace atomlens
