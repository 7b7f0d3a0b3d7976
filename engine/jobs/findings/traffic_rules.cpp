// What one warp's request costs.
#include <fmt/core.h>

#include <array>

#include "base/units.h"
#include "experiment/indices.h"
#include "experiment/types.h"
#include "jobs/findings/remedies.h"
#include "jobs/findings/rules.h"
#include "jobs/findings/wording.h"
#include "model/warp_request.h"

namespace atomlens::findings {
namespace {

// Multiples of the ideal.
constexpr double kNearIdeal = 1.1;
constexpr double kWasteful = 1.7;
constexpr double kVeryWasteful = 4;

Severity severityOfWaste(double multiple) {
  return multiple >= kVeryWasteful ? Severity::Problem : Severity::Warning;
}

bool retries(const Subject& subject) {
  return subject.site(
      [](const sass::Site& site) { return site.lowering > sass::Lowering::Native; });
}

// A request's sectors or wavefronts.
struct Cost {
  double actual = 0;
  double ideal = 0;
  double collisions = 1;  // the factor that lanes on one element account for
  bool global = false;

  double fromScatter() const { return actual / collisions / ideal; }
};

std::optional<Cost> costOf(const Subject& subject) {
  const Run& run = *subject.run;
  if (!run.traffic || !run.isScatter()) return std::nullopt;
  const auto actual = run.traffic->perRequest();
  const auto ideal = run.traffic->idealPerRequest();
  if (!actual || !ideal || *ideal <= 0) return std::nullopt;
  const bool global = run.traffic->sectorsPerRequest.has_value();
  // A chain waits for the round trip to L2, which hides its sectors.
  if (global && run.experiment.measure == Measure::Latency) return std::nullopt;
  // A shared CAS carries two values, and so takes two passes however its lanes lie.
  const double passes = !global && run.experiment.op == Op::Cas ? 2 : 1;
  const bool merged = subject.merges() || run.experiment.op == Op::Plain;
  return Cost{*actual, *ideal * passes, merged ? 1 : run.collisionDepth(), global};
}

std::string busyResource(const Run& run, const Cost& cost) {
  return resourceIf(run, cost.global ? Resource::L2Slices : Resource::SharedPipe);
}

std::optional<Remedy> againstCollisions(const Subject& subject) {
  return subject.run->combiningPays() && !subject.merges()
             ? firstRemedy(subject, {kAggregateByHand, useConsecutiveElements})
             : firstRemedy(subject, {useConsecutiveElements});
}

Outcome sameAddress(const Subject& subject) {
  const Run& run = *subject.run;
  const auto cost = costOf(subject);
  if (!cost || cost->collisions < 2 || retries(subject)) return {};
  const std::string lanes =
      cost->collisions >= kWarpSize
          ? "All 32 lanes of a warp update one element"
          : fmt::format("On average {} lanes of a warp update its most wanted element",
                        formatNumber(cost->collisions));
  // Few elements, each sent several times, can come to no more than a full warp's.
  const bool wastes = cost->actual > kNearIdeal * cost->ideal;
  const std::string against = wastes ? fmt::format(" where {} would do", formatNumber(cost->ideal))
                                     : ", though that is no more than 32 different elements take";
  return Finding{
      .text = stated(run.traffic->source,
                     fmt::format("{}, and unlike loads, atomics on one word are not merged: a "
                                 "request takes {} {}{}.",
                                 lanes, formatNumber(cost->actual),
                                 cost->global ? "sectors" : "passes through the banks", against)),
      .severity = wastes ? severityOfWaste(cost->collisions) : Severity::Note,
      .evidence = ratioEvidence(run) +
                  std::vector{figureEvidence(FigureEvidence::Topic::Traffic, Source::Modelled,
                                             "Lanes on one element", cost->collisions)},
      .resource = busyResource(run, *cost),
      .remedy = againstCollisions(subject)};
}

std::string coalescingAdvice(const Experiment& e) {
  if (!hasRows(e)) {
    return "When this ratio is high, fix the pattern: give neighbouring lanes neighbouring "
           "elements.";
  }
  const std::uint32_t bytes = e.width * typeInfo(e.type).bytes;
  if (bytes % kSectorBytes == 0) return "The rows fill their sectors, but lanes share words.";
  return fmt::format(
      "Lanes have neighbouring elements only within a row, and rows of {} bytes leave parts of "
      "their sectors unused. A multiple of 32 bytes fills them.",
      bytes);
}

Outcome uncoalesced(const Subject& subject) {
  const Run& run = *subject.run;
  const auto cost = costOf(subject);
  if (!cost || !cost->global || cost->fromScatter() < kWasteful) return {};
  const auto transactions = run.traffic->transactionsPerRequest;
  const auto ideal = run.traffic->idealTransactions;
  const std::string inLines = transactions && ideal
                                  ? fmt::format(" (in 128-byte transactions, {} against {})",
                                                formatNumber(*transactions), formatNumber(*ideal))
                                  : "";
  return Finding{
      .text = stated(run.traffic->source,
                     fmt::format("A request sends {} sectors of 32 bytes where consecutive "
                                 "elements need {}{}. {}",
                                 formatNumber(cost->actual), formatNumber(cost->ideal), inLines,
                                 coalescingAdvice(run.experiment))),
      .severity = severityOfWaste(cost->fromScatter()),
      .evidence = ratioEvidence(run),
      .resource = busyResource(run, *cost),
      .remedy = firstRemedy(subject, {useConsecutiveElements})};
}

Outcome bankConflicts(const Subject& subject) {
  const Run& run = *subject.run;
  const auto cost = costOf(subject);
  if (!cost || cost->global || retries(subject) || cost->fromScatter() < kWasteful) return {};
  return Finding{
      .text = stated(run.traffic->source,
                     fmt::format("Lanes want different words of one bank, so a request takes {} "
                                 "passes through shared memory where {} would do. Words that are "
                                 "a multiple of 32 apart share a bank.",
                                 formatNumber(cost->actual), formatNumber(cost->ideal))),
      .severity = severityOfWaste(cost->fromScatter()),
      .evidence = ratioEvidence(run) + counterEvidence(run, {Counter::SharedAtomicConflicts}),
      .resource = busyResource(run, *cost),
      .remedy = firstRemedy(subject, {padStride, useConsecutiveElements})};
}

// Null too where its requests are not known.
const sass::Site* countedCasLoop(const Subject& subject) {
  const Traffic* traffic = subject.run->traffic;
  if (!traffic || traffic->requestsNeeded <= 0) return nullptr;
  return subject.site(
      [](const sass::Site& site) { return site.lowering == sass::Lowering::CasLoop; });
}

std::vector<Evidence> attemptsEvidence(const Run& run) {
  return std::vector{figureEvidence(FigureEvidence::Topic::Traffic, run.traffic->source,
                                    "Requests issued per request needed",
                                    run.traffic->issuedPerNeeded())} +
         counterEvidence(run, {Counter::AtomRequests, Counter::SharedAtomicInstructions});
}

Outcome casRetries(const Subject& subject) {
  const Run& run = *subject.run;
  const sass::Site* loop = countedCasLoop(subject);
  if (!loop) return {};
  const Traffic& traffic = *run.traffic;
  const double attempts = traffic.issuedPerNeeded();
  if (attempts < kWasteful) return {};
  const bool global = loop->space == Space::Global;
  return Finding{
      .text = stated(
          traffic.source,
          fmt::format("The loop issued {} requests where {} were needed, {} times as many. Of the "
                      "threads that want one {}, one succeeds and the others go round again, which "
                      "the ratio per request does not show.",
                      formatScaled(traffic.requestsIssued, ""),
                      formatScaled(traffic.requestsNeeded, ""), formatNumber(attempts),
                      global ? "word" : "word or bank")),
      .severity = severityOfWaste(attempts),
      .evidence = attemptsEvidence(run),
      .resource = resourceIf(run, Resource::SharedPipe),
      .remedy = againstCollisions(subject)};
}

Outcome skippedUpdates(const Subject& subject) {
  constexpr double kFew = 0.5;  // of the requests needed
  const Run& run = *subject.run;
  const bool compares = run.experiment.op == Op::Min || run.experiment.op == Op::Max;
  if (!countedCasLoop(subject) || !compares || !run.isScatter() || subject.merges() ||
      run.traffic->issuedPerNeeded() >= kFew) {
    return {};
  }
  const Traffic& traffic = *run.traffic;
  return Finding{
      .text = stated(
          traffic.source,
          fmt::format("The loop reads the element first, and stops where the operand would "
                      "not change it: {} of {} requests reach the CAS. So this is the time "
                      "of loads and comparisons, and updates that change the table cost more.",
                      formatScaled(traffic.requestsIssued, ""),
                      formatScaled(traffic.requestsNeeded, ""))),
      .severity = Severity::Warning,
      .evidence = attemptsEvidence(run)};
}

bool hasOneAddress(const Experiment& experiment) {
  const auto formula = formulaOf(experiment);
  return targetsOf(experiment) == 1 || (formula && formula->isConstant());
}

Outcome notAggregated(const Subject& subject) {
  const Run& run = *subject.run;
  const Experiment& e = run.experiment;
  if (!run.isScatter() || subject.sites.empty() || subject.merges() ||
      run.collisionDepth() < kWarpSize) {
    return {};
  }
  // A chain makes each address from the result before it.
  const bool hidden = e.opaque || e.measure == Measure::Latency || !hasOneAddress(e);
  const bool isFloat = typeInfo(e.type).isFloat();
  const bool combines =
      !isFloat && e.op != Op::Exch && e.op != Op::Cas && e.op != Op::Inc && e.op != Op::Dec;
  if (hidden && !combines) return {};
  const std::string_view reason = hidden    ? "it cannot prove that they share an address"
                                  : isFloat ? "it does that only for integers"
                                            : "it does not do that for this operation and type";
  return Finding{
      .text = statedOfCode(subject, fmt::format("the compiler lets all 32 lanes issue the update "
                                                "instead of combining them into one: {}.",
                                                reason)),
      .severity = Severity::Warning,
      .evidence = instructionEvidence(subject, subject.sites.front().instruction),
      .remedy = hidden && hasOneAddress(e) ? firstRemedy(subject, {kRevealIndex}) : std::nullopt};
}

Outcome idealRequests(const Subject& subject) {
  const Run& run = *subject.run;
  const auto cost = costOf(subject);
  if (!cost || cost->actual > kNearIdeal * cost->ideal || subject.merges() || retries(subject) ||
      cost->collisions >= 2) {
    return {};
  }
  const bool hot = run.limitedBy(Resource::HotSlice) || run.limitedBy(Resource::HotWord);
  return Finding{
      .text = stated(
          run.traffic->source,
          fmt::format("A request takes {} {}{}, as few as its lanes can for this update.{}",
                      formatNumber(cost->actual), cost->global ? "sector" : "wavefront",
                      formatNumber(cost->actual) == "1" ? "" : "s",
                      hot ? " The ratio cannot show that all warps want the same lines." : "")),
      .severity = Severity::Good,
      .evidence = ratioEvidence(run),
      .resource = cost->global ? "" : busyResource(run, *cost)};
}

constexpr std::array kTrafficRules = {
    Rule{"same-address", "Lanes on one word take turns", sameAddress},
    Rule{"uncoalesced-sectors", "Scattered sectors", uncoalesced},
    Rule{"bank-conflicts", "Bank conflicts", bankConflicts},
    Rule{"cas-retries", "Retries", casRetries},
    Rule{"skipped-updates", "Few updates reach the atomic", skippedUpdates},
    Rule{"not-aggregated", "No warp aggregation", notAggregated},
    Rule{"ideal-requests", "Each request is ideal", idealRequests, Rank::IfRoom},
};

}  // namespace

std::span<const Rule> trafficRules() { return kTrafficRules; }

}  // namespace atomlens::findings
