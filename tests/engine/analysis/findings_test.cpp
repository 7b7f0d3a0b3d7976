#include <gmock/gmock.h>

#include <random>
#include <set>

#include "engine/sass/fixtures.h"
#include "experiment/describe.h"
#include "experiment/legality.h"
#include "jobs/findings/explanation.h"
#include "jobs/findings/remedies.h"
#include "jobs/findings/rules.h"

namespace atomlens {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::StartsWith;
using enum Counter;

constexpr double kRequests = 1 << 20;

std::vector<std::string> idsOf(const std::vector<Finding>& found) {
  std::vector<std::string> ids;
  ids.reserve(found.size());
  for (const Finding& finding : found) ids.push_back(finding.id);
  return ids;
}

std::vector<Finding> findingsOf(const Result& result) { return explain(result, {}).findings; }
std::vector<std::string> idsOf(const Result& result) { return idsOf(findingsOf(result)); }
std::vector<std::string> modelledIds(const Experiment& e) { return idsOf(Result{.experiment = e}); }

Finding findingOf(const Result& result, const std::string& id) {
  const std::vector<Finding> all = findingsOf(result);
  const auto finding = std::ranges::find(all, id, &Finding::id);
  if (finding != all.end()) return *finding;
  ADD_FAILURE() << id << " is not among " << testing::PrintToString(idsOf(all));
  return {};
}

Experiment remedyOf(const Finding& finding) { return finding.remedy.value_or(Remedy()).experiment; }

// The figures passed to this are rows of fixtures/h100_reference.tsv.
Result measured(const Experiment& experiment, double microseconds,
                std::initializer_list<std::pair<Counter, double>> values) {
  Counters counters;
  for (const CounterInfo& info : counterInfos()) counters[info.id] = 0;
  for (const auto& [counter, value] : values) counters[counter] = value;
  const Gpu h100{.name = "H100",
                 .smCount = 132,
                 .clockKhz = 1'980'000,
                 .l2Bytes = 50 << 20,
                 .peakDramBytesPerSecond = 3.35e12};
  return {.experiment = experiment,
          .gpu = h100,
          .launch = launchOf(experiment, h100.smCount),
          .timing = {Timing{{microseconds}}},
          .counters = {counters}};
}

Code listing(int arch, const std::string& kernel) {
  const std::string text = sass::fixtureText("emits.sm_" + std::to_string(arch) + ".sass");
  const std::size_t start = text.find(".section .text." + kernel + ",");
  return {.arch = {arch}, .sass = {text.substr(start, text.find(".section", start + 1) - start)}};
}

TEST(Findings, TheSameRatioCanHideDramOrOneHotSlice) {
  const Result coalesced = measured({}, 131.9,
                                    {{RedRequests, kRequests},
                                     {RedSectors, 4 * kRequests},
                                     {L2AtomicLoadMean, 16.8},
                                     {L2AtomicLoadHottest, 16.9},
                                     {DramBytes, 262073344}});
  EXPECT_THAT(idsOf(coalesced), ElementsAre("dram-bound", "ideal-requests", "reduction"));
  EXPECT_THAT(findingOf(coalesced, "dram-bound").text, HasSubstr("250 MiB, at 59% of its peak"));

  const Result restricted = measured({.pattern = Pattern::Restricted}, 2579,
                                     {{RedRequests, kRequests},
                                      {RedSectors, 4 * kRequests},
                                      {L2AtomicLoadMean, 1.13},
                                      {L2AtomicLoadHottest, 90.5}});
  const Finding hot = findingsOf(restricted).at(0);
  EXPECT_EQ(hot.id, "hot-l2-slice");
  EXPECT_THAT(hot.text, AllOf(HasSubstr("1.1%"), Not(HasSubstr("Modelled"))));
  EXPECT_EQ(hot.resource, resourceInfo(Resource::HotSlice).label);
  EXPECT_EQ(std::get<CounterEvidence>(hot.evidence.at(0).what).counter, L2AtomicLoadHottest);
  EXPECT_EQ(remedyOf(hot), (Experiment{.pattern = Pattern::Restricted, .space = Space::Shared}));
}

TEST(Findings, AnIdealRatioCanHideRetries) {
  const Experiment floats{.pattern = Pattern::Same, .space = Space::Shared, .type = Type::F32};
  const Result result = measured(
      floats, 1572, {{SharedAtomicInstructions, 133692890}, {SharedAtomicWavefronts, 267449113}});
  EXPECT_EQ(idsOf(result).at(0), "cas-retries");
  EXPECT_THAT(findingOf(result, "cas-retries").text, HasSubstr("134 M requests where 1.05 M"));
  EXPECT_EQ(remedyOf(findingOf(result, "cas-loop")).type, Type::I32);
  EXPECT_THAT(idsOf(result), Not(Contains("ideal-requests")));
}

TEST(Findings, CollisionsDifferFromScatterAndFromBankConflicts) {
  EXPECT_THAT(modelledIds({.pattern = Pattern::Warp}),
              AllOf(Contains("same-address"), Not(Contains("uncoalesced-sectors"))));
  EXPECT_THAT(modelledIds({.pattern = Pattern::Strided, .stride = 8}),
              AllOf(Contains("uncoalesced-sectors"), Not(Contains("same-address"))));
  const Result banks{
      .experiment = {
          .pattern = Pattern::Strided, .stride = 32, .targets = 2048, .space = Space::Shared}};
  const Experiment padded = remedyOf(findingOf(banks, "bank-conflicts"));
  EXPECT_EQ(padded.stride, 33);
  EXPECT_THAT(modelledIds(padded),
              AllOf(Contains("ideal-requests"), Not(Contains("bank-conflicts"))));
  EXPECT_THAT(modelledIds({.space = Space::Shared, .op = Op::Cas}),
              Not(Contains("bank-conflicts")));
}

TEST(Findings, AggregationAndItsAbsence) {
  const Result visible{.experiment = {.pattern = Pattern::Same}};
  EXPECT_THAT(idsOf(visible), Not(Contains("same-address")));
  const Result hidden{.experiment = remedyOf(findingOf(visible, "compiler-aggregation"))};
  EXPECT_THAT(idsOf(hidden), IsSupersetOf({"hot-l2-slice", "same-address", "not-aggregated"}));
  EXPECT_EQ(remedyOf(findingOf(hidden, "not-aggregated")), visible.experiment);
  EXPECT_THAT(
      modelledIds({.pattern = Pattern::Warp, .space = Space::Shared, .operand = {.literal = "1"}}),
      AllOf(Contains("popc-inc"), Not(Contains("same-address"))));
}

TEST(Findings, WhatTheInstructionIs) {
  EXPECT_THAT(modelledIds({.result = ResultUse::Used}), Contains("result-used"));
  EXPECT_THAT(modelledIds({.op = Op::Exch}), Contains("no-reduction-form"));
  EXPECT_THAT(modelledIds({.type = Type::F16}),
              AllOf(Contains("scalar-half"), Not(Contains("cas-loop"))));
  EXPECT_THAT(modelledIds({.api = Api::AtomicRef, .order = Order::SeqCst}),
              IsSupersetOf({"fences", "generic-atom"}));
  EXPECT_THAT(modelledIds({.targets = 4096, .type = Type::F32}), Contains("float-order"));
  EXPECT_THAT(modelledIds({.type = Type::F32}), Not(Contains("float-order")));
}

TEST(Findings, AListingReplacesTheModelsGuessAndIsPointedAt) {
  Result result = measured({.space = Space::Shared}, 122, {});
  EXPECT_THAT(findingOf(result, "native-shared").text, StartsWith("Modelled: on sm_90"));
  result.code = {
      listing(35, "shared_add"), listing(90, "shared_add"), {.sass = {{}, "No nvdisasm."}}};
  EXPECT_THAT(findingOf(result, "native-shared").text, StartsWith("On sm_90"));

  const Explanation explanation = explain(result, {});
  EXPECT_EQ(explanation.code.at(2).whyAbsent, "No nvdisasm.");
  const auto lock =
      std::get<InstructionEvidence>(findingOf(result, "lock-loop").evidence.at(0).what);
  EXPECT_EQ(lock.arch, Arch{35});
  EXPECT_EQ(explanation.code.at(0)->kernel.instructions.at(lock.instruction).opcode, "LDSLK");
}

TEST(Findings, HowFarTheFiguresHold) {
  Result result = measured({}, 8, {});
  EXPECT_EQ(remedyOf(findingOf(result, "launch-latency")).count, 1U << 28);
  result.launch.count = 1 << 20;
  result.timing = {Timing{{100, 100, 130, 160, 160}}};
  EXPECT_THAT(findingOf(result, "reduced-count").text,
              HasSubstr("2^20 operations ran instead of 2^25"));
  EXPECT_THAT(findingOf(result, "noisy-samples").text, HasSubstr("from 100 µs to 160 µs"));
  result.verification = {.verdict = Verdict::Failed, .detail = "Element 3 is 0."};
  EXPECT_EQ(idsOf(result).at(0), "wrong-result");
}

TEST(Findings, LostUpdatesAndLatencyQuoteTheRun) {
  Result plain = measured({.pattern = Pattern::Same, .op = Op::Plain}, 100, {});
  plain.verification = {.lostUpdates = LostUpdates{750, 1000}};
  EXPECT_THAT(findingsOf(plain).at(0).text, HasSubstr("lost 750 of 1,000 updates (75%)"));
  Result chain = measured({.measure = Measure::Latency}, 100, {});
  chain.latencyCycles = 280;
  EXPECT_THAT(findingOf(chain, "latency").text, HasSubstr("280 cycles"));
}

TEST(Findings, WithoutARunAllAreModelledAndEveryRemedyIsLegal) {
  std::mt19937 random(3);
  for (int round = 0; round < 150;) {
    Experiment e{.count = 1 << 17};
    for (const Axis& each : axes()) {
      if (each.kind == AxisKind::Number || each.id == AxisId::Workload || each.values.empty())
        continue;
      if (random() % 3 == 0) each.set(e, each.values[random() % each.values.size()].name);
    }
    if (round % 3 == 0) e.width = 2 + round;
    e = canonical(e);
    if (refusal(e, Arch{90})) continue;
    ++round;
    SCOPED_TRACE(describe(e));
    const std::vector<Finding> found = findingsOf({.experiment = e});
    EXPECT_THAT(found, Not(IsEmpty()));
    EXPECT_TRUE(std::ranges::is_sorted(found, {}, &Finding::severity));
    for (const Finding& finding : found) {
      if (finding.remedy) {
        EXPECT_FALSE(refusal(remedyOf(finding), Arch{90})) << finding.id;
        EXPECT_NE(remedyOf(finding), e) << finding.id;
      }
      for (const Evidence& evidence : finding.evidence) {
        EXPECT_EQ(evidence.source, Source::Modelled) << finding.id;
        EXPECT_THAT(finding.text, HasSubstr("Modelled")) << finding.id;
      }
    }
  }
}

TEST(Findings, AdviceOnRowsCountsRows) {
  const Finding narrow =
      findingOf({.experiment = {.pattern = Pattern::Random, .width = 3}}, "uncoalesced-sectors");
  EXPECT_THAT(narrow.text, HasSubstr("rows of 12 bytes"));
  EXPECT_EQ(narrow.remedy.value_or(Remedy()).label, "Try consecutive rows");

  const Experiment wide{.pattern = Pattern::Random, .targets = 1000, .width = 64, .count = 100};
  EXPECT_FALSE(findings::useSharedTable(wide));
  EXPECT_EQ(findings::raiseCount(wide).value().experiment.count, 1 << 16);
  EXPECT_EQ(findings::shrinkTable({.width = 64}, {}).value().experiment.targets, 4096);
  const Experiment pairs =
      findings::usePackedHalves({.width = 64, .type = Type::F16}).value().experiment;
  EXPECT_EQ(pairs.width, 32);
  EXPECT_EQ(countOf(pairs), 1 << 19);
  EXPECT_FALSE(findings::usePackedHalves({.width = 3, .type = Type::F16}));
}

TEST(Findings, OfAUsersCode) {
  const auto ids = [](const std::string& source, const std::string& name) {
    const sass::Kernel& kernel = sass::fixtureKernel(source, 90, name);
    return idsOf(codeFindings(kernel, classify(kernel)));
  };
  EXPECT_THAT(ids("emits", "global_f16"), ElementsAre("scalar-half"));
  EXPECT_THAT(ids("emits", "shared_f16x2"), ElementsAre("cas-loop", "float-order"));
  EXPECT_THAT(ids("emits", "global_f16x2"), Contains("generic-fallback"));
  EXPECT_THAT(ids("emits", "barrier_count"), IsEmpty());
  EXPECT_EQ(ids("by_hand", "lock_cas").at(0), "spin-lock");
  EXPECT_THAT(ids("by_hand", "lock_polling"), Contains("polling"));
  EXPECT_THAT(ids("by_hand", "match_add"), Contains("hand-aggregation"));
}

TEST(Findings, EachIdIsUniqueAndInTheManual) {
  const std::string manual = readFile(ATOMLENS_FIXTURES "/../../docs/findings.md");
  std::set<std::string_view> ids;
  for (const findings::Rule& rule : findings::allRules()) {
    EXPECT_TRUE(ids.insert(rule.id).second) << rule.id;
    EXPECT_THAT(manual, HasSubstr("| `" + std::string(rule.id) + "` |"));
  }
}

TEST(Findings, CollisionsThatCostNoSectorsAreOnlyANote) {
  const Finding finding =
      findingOf({.experiment = {.pattern = Pattern::Warp, .group = 4}}, "same-address");
  EXPECT_EQ(finding.severity, Severity::Note);
  EXPECT_THAT(finding.text, AllOf(HasSubstr("takes 4 sectors"), Not(HasSubstr("would do"))));
}

TEST(Findings, AChainHidesItsAddressFromTheCompiler) {
  const Finding finding = findingOf(
      {.experiment = {.pattern = Pattern::Same, .measure = Measure::Latency}}, "not-aggregated");
  EXPECT_THAT(finding.text, HasSubstr("cannot prove"));
}

TEST(Findings, PackedPairsAreOfferedOnlyWhereTheyHaveAnInstruction) {
  const auto offered = [](Arch arch) {
    return remedyOf(findingOf({.experiment = {.type = Type::Bf16},
                               .gpu = Gpu{.arch = arch, .smCount = 108}},
                              "scalar-half"))
        .type;
  };
  EXPECT_EQ(offered({80}), Type::F32);
  EXPECT_EQ(offered({90}), Type::Bf16x2);
}

}  // namespace
}  // namespace atomlens
