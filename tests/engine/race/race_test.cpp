#include <gmock/gmock.h>

#include "base/lists.h"
#include "base/parallel.h"
#include "common/expect_error.h"
#include "cuda/toolchain/compiler.h"
#include "engine/race/races.h"
#include "jobs/race/commentary.h"
#include "jobs/race/header.h"
#include "jobs/race/plan.h"
#include "jobs/race/source.h"
#include "jobs/race/variants.h"
#include "model/prediction.h"
#include "service/protocol.h"
#include "service/worker_client.h"

namespace atomlens::race {
namespace {

using testing::HasSubstr;

TEST(RaceJob, RefusesWhatCannotBeRegroupedAndDropsWhatItDecides) {
  EXPECT_THAT([] { jobOf("--op exch"); }, throwsError(ErrorKind::BadInput, "--op"));
  EXPECT_THAT([] { jobOf("--targets 2^29"); }, throwsError(ErrorKind::BadInput, "--targets"));
  EXPECT_THAT([] { jobOf("--targets 2^20 --width 512"); },
              throwsError(ErrorKind::BadInput, "elements"));
  EXPECT_THAT([] { jobOf("--width 4 --type f32x4"); }, throwsError(ErrorKind::BadInput, "--type"));
  EXPECT_THAT([] { jobOf("--width 4 --operand 1"); },
              throwsError(ErrorKind::BadInput, "--operand"));
  EXPECT_EQ(jobOf("--width 3 --type f16 --count 10").inputBytes(), 100U);
  EXPECT_EQ(jobOf("--space shared --block 64 --result used").experiment(),
            jobOf("--targets 256").experiment());
  EXPECT_EQ(jobOf("--targets 1 --type f64 --operand loaded --count 10").inputBytes(), 80U);
  EXPECT_EQ(jobOf("--type f16 --operand loaded --count 10").inputBytes(), 60U);
}

TEST(RaceTally, FindsOneWrongElement) {
  for (const std::string flags : {"--operand -3", "--type i64 --op xor --operand index",
                                  "--type f32 --operand loaded", "--type f64 --operand 0.1"}) {
    const Job job = jobOf("--pattern skewed --targets 50 --count 9999 " + flags);
    const Tally tally = feed(job, job.count(), valuesOf(job));
    std::vector<Bits> table = replayed(job, valuesOf(job));
    EXPECT_EQ(tally.check(table, Summing::Wide).verification.verdict, Verdict::Passed) << flags;
    table[49] = Arithmetic(job.type()).apply(Op::Add, table[49], Arithmetic(job.type()).encode(1));
    const Verification wrong = tally.check(table, Summing::Wide).verification;
    EXPECT_EQ(wrong.verdict, Verdict::Failed) << flags;
    EXPECT_THAT(wrong.detail, HasSubstr("Element 49"));
  }
}

TEST(RaceTally, ASumThatStallsIsSettledBySparseValues) {
  const Job job = jobOf("--targets 1 --type bf16 --operand loaded --count 50000");
  const Tally real = feed(job, job.count(), valuesOf(job));
  const Check stalled = real.check(replayed(job, valuesOf(job)), Summing::SixteenBits);
  EXPECT_EQ(stalled.verification.verdict, Verdict::CannotTell);
  EXPECT_GT(stalled.roundingError.value_or(0), 0.9);

  const ValueSource sparse = exactValuesFor(job, real);
  const Tally exact = feed(job, job.count(), sparse);
  EXPECT_TRUE(exact.isExact());
  EXPECT_EQ(exact.check(replayed(job, sparse), Summing::SixteenBits).verification.verdict,
            Verdict::Passed);
  EXPECT_EQ(exact.check(std::vector<Bits>{0}, Summing::SixteenBits).verification.verdict,
            Verdict::Failed);
}

TEST(RaceRanking, OnlyWhatWasVerifiedInFullWins) {
  const Verification passed{Verdict::Passed};
  Standings standings{jobOf("--targets 16").experiment()};
  standings.entries = {
      {.strategy = Strategy::Floor, .timeUs = {1}},
      {.strategy = Strategy::Direct, .timeUs = {50}, .verification = passed},
      {.strategy = Strategy::Cub, .timeUs = {2}, .verification = passed},
      {.strategy = Strategy::Warp, .timeUs = {3}, .verification = Verification{}},
      {.strategy = Strategy::Runs, .timeUs = {4}, .timedCount = 9, .verification = passed},
      {.strategy = Strategy::Shared, .timeUs = {5}, .verification = passed},
      {.strategy = Strategy::Packed, .failed = true}};
  ASSERT_EQ(standings.ranked().size(), 5U);
  EXPECT_EQ(standings.ranked().front()->strategy, Strategy::Cub);
  EXPECT_EQ(standings.winner()->strategy, Strategy::Shared);
  EXPECT_EQ(standings.figuresOf(*standings.find(Strategy::Runs))[Tag::Time].source,
            Source::Modelled);
  EXPECT_EQ(commentaryOn(standings, *standings.winner()).headline,
            "5 µs: 5× the floor, 10× faster than direct atomics, 2.5× slower than CUB.");
}

// These won on an H100.
TEST(RaceRanking, TheModelPicksTheMeasuredWinners) {
  const auto winnerOf = [](const std::string& flags) {
    return std::string(infoOf(modelled("--count 2^27 " + flags).winner()->strategy).name);
  };
  EXPECT_THAT(winnerOf("--pattern skewed --targets 256 --operand 1"),
              testing::StartsWith("shared"));
  EXPECT_EQ(winnerOf("--pattern random --targets 65536 --operand 1"), "passes");
  EXPECT_EQ(winnerOf("--pattern random --targets 2^24 --operand 1"), "partition");
  EXPECT_EQ(winnerOf("--pattern random --targets 2^20 --type f32 --operand loaded"), "partition");
  EXPECT_EQ(winnerOf("--pattern skewed --targets 2^20 --type f32 --operand loaded"), "hot-keys");
  EXPECT_EQ(winnerOf("--targets 1 --type f32 --operand loaded"), "reduction");
  const auto ofRows = [](const std::string& flags) { return modelled(flags).winner()->strategy; };
  for (const std::string keys : {"--pattern random ", "--pattern skewed "}) {
    EXPECT_EQ(ofRows(keys + "--count 2^24 --width 4 --targets 2^20 --type f32"), Strategy::HotKeys);
    EXPECT_EQ(ofRows(keys + "--count 2^22 --width 64 --targets 2^17 --type f32"), Strategy::Sort);
    EXPECT_EQ(ofRows(keys + "--count 2^18 --width 768 --targets 50257 --type bf16"),
              Strategy::Sort);
  }
}

TEST(RaceRanking, ANearTieGoesToTheStrategyThatHoldsUpOnOtherKeys) {
  const auto entry = [](Strategy strategy, double us, double skewedUs) {
    return Entry{.strategy = strategy,
                 .timeUs = {us},
                 .verification = Verification{Verdict::Passed},
                 .otherTimes = {{OtherKeys::Uniform, us}, {OtherKeys::Skewed, skewedUs}}};
  };
  Standings standings{jobOf("--pattern random --targets 2^20").experiment()};
  standings.entries = {entry(Strategy::Direct, 100, 1700), entry(Strategy::HotKeys, 104, 90)};
  EXPECT_EQ(standings.winner()->strategy, Strategy::HotKeys);
  EXPECT_EQ(standings.figuresOf(standings.entries[0])[Tag::WorstTime].value, 1700);
  EXPECT_THAT(
      commentaryOn(standings, *standings.winner()).why,
      testing::AllOf(HasSubstr("(direct atomics) leads by 3.8%"), HasSubstr("skewed 90 µs")));
  standings.entries[1] = entry(Strategy::HotKeys, 110, 90);
  EXPECT_EQ(standings.winner()->strategy, Strategy::Direct);
  standings.entries[1] = entry(Strategy::HotKeys, 104, 1600);
  EXPECT_EQ(standings.winner()->strategy, Strategy::Direct);
}

TEST(RaceRanking, DeterministicAdmitsOnlyWhatGivesTheSameBits) {
  const auto admitted = [](const std::string& flags) {
    const Standings standings =
        estimate(jobOf(flags), shippedCalibration("h100"), {.deterministic = true});
    return mapped(standings.ranked(), [](const Entry* entry) { return entry->strategy; });
  };
  EXPECT_THAT(admitted("--pattern random --targets 99 --type f32 --operand loaded"),
              testing::ElementsAre(Strategy::Sort));
  EXPECT_THAT(admitted("--pattern random --targets 99 --type f16 --operand 0.1"),
              testing::ElementsAre(Strategy::Sort));
  EXPECT_THAT(admitted("--targets 1 --type f64 --operand loaded"),
              testing::ElementsAre(Strategy::Tree));
  for (const std::string exact : {"--operand loaded", "--type f32 --op max --operand loaded"}) {
    EXPECT_THAT(admitted("--pattern random --targets 99 " + exact),
                testing::IsSupersetOf({Strategy::Shared, Strategy::Direct}));
  }
}

TEST(RaceTally, KeepsTheColumnsOfRowsApart) {
  const Job job = jobOf("--index i/2 --count 4 --targets 2 --width 3 --operand index");
  const Tally tally = feed(job, job.count(), valuesOf(job));
  const auto verdictOn = [&](const std::vector<Bits>& table) {
    return tally.check(table, Summing::Wide).verification.verdict;
  };
  EXPECT_EQ(verdictOn({0 + 3, 1 + 4, 2 + 5, 6 + 9, 7 + 10, 8 + 11}), Verdict::Passed);
  EXPECT_EQ(verdictOn({1 + 4, 0 + 3, 2 + 5, 6 + 9, 7 + 10, 8 + 11}), Verdict::Failed);
}

// So large that threads share one tally.
TEST(RaceTally, LosesNothingOfALargeTable) {
  const Job job = jobOf("--pattern skewed --targets 9000000 --count 5000001 --operand 1");
  std::vector<std::uint32_t> keys(job.count());
  Indices(job.experiment()).elements(0, keys);
  std::vector<Bits> table(job.targets());
  for (const std::uint32_t key : keys) ++table[key];
  EXPECT_EQ(feed(job, job.count(), valuesOf(job)).check(table, Summing::Wide).verification.verdict,
            Verdict::Passed);
}

TEST(RaceRanking, WhatHasNoTimeHasAReason) {
  for (const std::string flags :
       {"", "--count 1", "--targets 1", "--type f32x4 --operand loaded --targets 9",
        "--type u64 --op max --targets 40000 --operand index"}) {
    const Standings standings = modelled(flags);
    ASSERT_NE(standings.winner(), nullptr) << flags;
    for (const Entry& entry : standings.entries) {
      EXPECT_TRUE(entry.timeUs ? *entry.timeUs > 0 : !entry.timeUs.whyAbsent.empty()) << flags;
    }
  }
}

TEST(RaceSource, ASpreadOfJobsCompiles) {
  const Compiler compiler;
  if (compiler.archs().empty()) GTEST_SKIP() << compiler.whyNoArchs();
  const Gpu gpu = shippedCalibration("h100").gpu;
  std::vector<std::string> programs;
  for (const std::string flags :
       {"--targets 100 --operand -3", "--targets 70001 --type f32 --operand loaded",
        "--targets 1 --type f64 --op min --operand index",
        "--targets 2^28 --type bf16 --operand loaded", "--targets 2^28 --type f32x4",
        "--targets 2^17 --type u64", "--targets 1 --type f32 --operand 0.5",
        "--count 999 --targets 99999 --width 8 --type bf16",
        "--count 999 --targets 9 --width 769 --type f32"}) {
    const Job job = jobOf(flags);
    for (const StrategyInfo& info : strategies()) {
      const auto variants = variantsOf(info.id, job, gpu);
      if (!variants || info.id == Strategy::Cub) continue;
      EXPECT_LE(planOf(info.id, job, variants->back()).sharedBytes(), gpu.maxSharedBytes);
      programs.push_back(programFor(info.id, job, variants->back(), gpu.arch));
    }
  }
  parallelFor(programs.size(), [&](std::size_t k) {
    EXPECT_THAT(compiler.compile(programs[k], gpu.arch).ptx, HasSubstr(".entry update("));
  });
}

TEST(RaceSource, EveryTypeCompilesWithValuesAndWithALiteral) {
  const Compiler compiler;
  if (compiler.archs().empty()) GTEST_SKIP() << compiler.whyNoArchs();
  for (const AxisValue& type : axis(AxisId::Type).values) {
    for (const std::string operand : {"loaded", "3"}) {
      const Job job = jobOf("--targets 9 --type " + type.name + " --operand " + operand);
      EXPECT_THAT(compiler.compile(programFor(Strategy::Replicated, job, {}, {90}), {90}).ptx,
                  HasSubstr(".entry merge("));
    }
  }
}

TEST(RaceSource, WhatIsRankedForAnOlderGpuFitsItAndCompilesForIt) {
  const Compiler compiler;
  for (const auto& [name, threadsPerSm] : {std::pair{"gtx780", 2048U}, {"t4", 1024U}}) {
    const Calibration calibration = calibrationNamed(name);
    const Gpu& gpu = calibration.gpu;
    std::vector<std::string> programs;
    for (const std::string flags :
         {"--targets 100 --type f64 --operand loaded",
          "--targets 20000 --type u64 --op max --operand index",
          "--targets 1 --type f32 --operand loaded", "--targets 9999 --type f32 --width 4"}) {
      const Job job = jobOf(flags + " --count 2^16");
      const Standings standings = estimate(job, calibration);
      for (const Entry* entry : standings.ranked()) {
        EXPECT_LE(planOf(entry->strategy, job, entry->tuning).sharedBytes(), gpu.maxSharedBytes);
        EXPECT_LE(entry->tuning.block * entry->tuning.blocksPerSm, threadsPerSm);
        programs.push_back(programFor(entry->strategy, job, entry->tuning, gpu.arch));
      }
    }
    if (std::ranges::count(compiler.archs(), gpu.arch) == 0)
      GTEST_SKIP() << "No toolkit here compiles for " << gpu.arch.name();
    parallelFor(programs.size(), [&](std::size_t k) {
      EXPECT_THAT(compiler.compile(programs[k], gpu.arch).ptx, HasSubstr(".entry update("));
    });
  }
}

TEST(RaceSource, AHeaderIsNamedAfterItsFileAndKeepsTextInComments) {
  Standings standings = modelled("--pattern skewed --targets 4096 --type f32 --operand loaded");
  standings.gpu.name = "A GPU\\\n#error";
  const Entry& winner = *standings.winner();
  const std::string header = headerFor(standings, winner, namespaceFor("a/3 my-sum.cuh"));
  EXPECT_THAT(header, testing::AllOf(HasSubstr("namespace atomlens_3_my_sum {"),
                                     HasSubstr("Modelled"), testing::Not(HasSubstr("\n#error"))));
  EXPECT_THAT([&] { headerFor(standings, *standings.find(Strategy::Cluster), "x"); },
              throwsError(ErrorKind::BadInput, "fits one block"));
}

TEST(RaceProtocol, CarriesStandingsAndKeepsThemWhenTheWorkerDies) {
  Standings sent = modelled("--pattern random --targets 999");
  sent.source = Source::Measured;
  sent.accumulates = true;
  sent.entries = {
      {Strategy::Direct,
       {12.5},
       {.block = 512, .exchange = true},
       0.01,
       7,
       4096,
       Verification{Verdict::Passed, "detail", "caveat"},
       0.25},
      {.strategy = Strategy::Sort,
       .timeUs = {9},
       .tuning = {.pack = 4, .chunk = 64},
       .otherTimes = {{OtherKeys::Changing, 20, true}}},
      {.strategy = Strategy::Cub, .timeUs = Maybe<double>::absent("Why."), .failed = true}};
  const protocol::Race request{sent.experiment, {1, 2, 3, {Strategy::Cub}}};
  EXPECT_EQ(
      std::get<protocol::Race>(protocol::decodeRequest(protocol::encode(request))).options.only,
      request.options.only);

  std::vector<Standings> seen;
  const Standings last =
      WorkerClient({"sh", "-c", "read -r request; printf %s \"$1\"", "sh",
                    protocol::encode(protocol::Hello{}) + protocol::encode(sent)})
          .race(sent.experiment, {},
                [&](const Standings& standings) { seen.push_back(standings); });
  EXPECT_EQ(seen, std::vector{sent});
  EXPECT_EQ(last.entries, sent.entries);
  EXPECT_THAT(last.failure.value_or(Failure{}).message, HasSubstr("ended"));
}

TEST(RaceModel, CountsTheAtomicThatEachThreadSendsAtItsEnd) {
  const Standings same = modelled("--pattern same --targets 256");
  const double lastRuns =
      predict(experimentOf("--pattern same --opaque --count 270336"), shippedCalibration("h100"))
          .time->timeUs;
  EXPECT_THAT(same.timeOf(Strategy::Runs).value_or(0),
              testing::AllOf(testing::Ge(lastRuns), testing::Le(1.5 * lastRuns)));
  EXPECT_EQ(infoOf(same.winner()->strategy).space, Space::Shared);
  const Standings sum = modelled("--targets 1 --type f32 --operand loaded");
  EXPECT_GT(sum.timeOf(Strategy::Runs).value_or(0),
            5 * sum.timeOf(Strategy::Reduction).value_or(0));
}

TEST(RaceModel, FindsDirectAtomicsFastestWhereNothingCanBeCombined) {
  const Standings standings =
      estimate(jobOf("--pattern coalesced"), shippedCalibration("h100"), {.accumulates = true});
  EXPECT_EQ(standings.ranked().front()->strategy, Strategy::Direct);
}

}  // namespace
}  // namespace atomlens::race
