#include <gmock/gmock.h>

#include <cmath>

#include "engine/race/races.h"
#include "jobs/race/commentary.h"
#include "jobs/race/edge_cases.h"
#include "jobs/race/header.h"

namespace atomlens::race {
namespace {

using testing::HasSubstr;

Entry verifiedEntry(Strategy strategy, double timeUs, double error) {
  return {.strategy = strategy,
          .timeUs = {timeUs},
          .verification = Verification{Verdict::Passed},
          .roundingError = error};
}

Tally tallyOf(const Job& job, const std::vector<long double>& values) {
  std::vector<Bits> bits;
  bits.reserve(values.size());
  for (const long double value : values) bits.push_back(Arithmetic(job.type()).encode(value));
  Tally tally(job);
  tally.add(std::vector<std::uint32_t>(values.size()), bits);
  return tally;
}

bool accepts(const std::string& flags, const std::vector<long double>& values, long double found) {
  const Job job = jobOf("--targets 1 --operand loaded " + flags);
  const std::vector<Bits> table = {Arithmetic(job.type()).encode(found)};
  return tallyOf(job, values).check(table, Summing::Wide).verification.verdict != Verdict::Failed;
}

TEST(RaceAccuracy, SixteenBitAtomicsWinOnlyWithinATolerance) {
  Standings standings{jobOf("--pattern random --type bf16 --operand loaded").experiment()};
  standings.entries = {verifiedEntry(Strategy::Direct, 10, 0),  // on these keys; not on others
                       verifiedEntry(Strategy::Packed, 5, 0.16),
                       verifiedEntry(Strategy::HotKeys, 20, 0.0039)};
  EXPECT_EQ(standings.winner()->strategy, Strategy::HotKeys);
  EXPECT_EQ(statusOf(standings, standings.entries[1]), "less accurate");
  standings.tolerance = 0.1;
  EXPECT_EQ(standings.winner()->strategy, Strategy::Direct);
  standings.tolerance = 0.2;
  EXPECT_EQ(standings.winner()->strategy, Strategy::Packed);

  standings.tolerance.reset();
  standings.entries.pop_back();
  EXPECT_EQ(standings.winner(), nullptr);
  EXPECT_THAT(whyNoWinner(standings), HasSubstr("rounds once"));
}

TEST(RaceAccuracy, AnF32SumThatStallsGivesWay) {
  Standings standings{jobOf("--pattern skewed --type f32 --operand loaded").experiment()};
  standings.entries = {verifiedEntry(Strategy::Shared, 5, 0.01),
                       verifiedEntry(Strategy::SharedReplicated, 6, 3e-5),
                       verifiedEntry(Strategy::Runs, 7, 1e-7)};
  EXPECT_EQ(standings.winner()->strategy, Strategy::SharedReplicated);
  standings.tolerance = 1e-9;  // less than an f32 can show
  EXPECT_EQ(standings.winner()->strategy, Strategy::Runs);
}

TEST(RaceAccuracy, EveryModelledHalfWinnerSumsWideAndRoundsOnce) {
  for (const std::string flags :
       {"--type bf16 --pattern skewed --targets 2^20 --operand loaded",
        "--type f16 --pattern coalesced --operand loaded", "--type f16 --targets 1 --operand 1",
        "--type f16x2 --pattern random --targets 2^26 --operand loaded"}) {
    const Standings standings = modelled(flags);
    ASSERT_NE(standings.winner(), nullptr) << flags;
    EXPECT_THAT(
        headerFor(standings, *standings.winner(), "x"),
        testing::AllOf(testing::AnyOf(HasSubstr("{merge<Key>"), HasSubstr("{sumChunks<Key>"),
                                      HasSubstr("{finish<Key>")),
                       testing::ContainsRegex("using Part = (float2?|unsigned);")))
        << flags;
    EXPECT_FALSE(standings.isAccurate(*standings.find(Strategy::Direct))) << flags;
  }
}

TEST(RaceAccuracy, MadeUpValuesShowTheErrorThatRealOnesMeet) {
  const Job job = jobOf("--pattern skewed --targets 99 --count 20000 --type bf16 --operand loaded");
  const Tally tally = feed(job, job.count(), valuesOf(job));
  const std::vector<Bits> stalled = replayed(job, valuesOf(job));
  EXPECT_GT(tally.check(stalled, Summing::SixteenBits).roundingError.value_or(0), 0.5);
  EXPECT_EQ(tally.check(stalled, Summing::Wide).verification.verdict, Verdict::Failed);

  const Check once = tally.check(replayed(job, valuesOf(job), Type::F32), Summing::Wide);
  EXPECT_EQ(once.verification.verdict, Verdict::Passed);
  EXPECT_THAT(once.roundingError.value_or(0),
              testing::AllOf(testing::Gt(0.001), testing::Lt(0.004)));

  for (const std::string type : {"f32", "f64"}) {
    const Job wide = jobOf("--targets 3 --count 20000 --operand loaded --type " + type);
    const Check check = feed(wide, wide.count(), valuesOf(wide))
                            .check(replayed(wide, valuesOf(wide)), Summing::Wide);
    EXPECT_GT(check.roundingError.value_or(0), 0) << type;
  }
}

TEST(RaceAccuracy, TheHostKnowsTheRuleForNanInfinitiesAndZeros) {
  const long double nan = std::nanl("");
  EXPECT_TRUE(accepts("--type f32 --op max", {1, nan, 2}, nan));
  EXPECT_FALSE(accepts("--type f32 --op max", {1, nan, 2}, 2));
  EXPECT_FALSE(accepts("--type f32 --op max", {1, -nan, 2}, -HUGE_VALL));
  EXPECT_TRUE(accepts("--type f64 --op min", {0, -0.0L, 0}, -0.0L));
  EXPECT_FALSE(accepts("--type f64 --op min", {0, -0.0L, 0}, 0));
  EXPECT_FALSE(accepts("--type f32 --op max", {-0.0L, 0}, -0.0L));
  EXPECT_TRUE(accepts("--type f16", {HUGE_VALL, 1, -HUGE_VALL}, nan));
  EXPECT_FALSE(accepts("--type f16", {nan, 1}, 1));
  EXPECT_FALSE(accepts("--type f32", {HUGE_VALL, 1}, 1));
  EXPECT_FALSE(accepts("--type f32", {-0.0L, -0.0L}, -0.0L));
  EXPECT_FALSE(accepts("--type f32", {0x1p-140L, 0x1p-140L}, 0));
  EXPECT_FALSE(accepts("--type f16", {60000, 60000, -60000}, HUGE_VALL));
  EXPECT_TRUE(accepts("--type f16", {60000, 60000}, HUGE_VALL));
}

// What a kernel that combines as `combine` does would leave, in the order of the keys or against
// it.
template <class Combine>
bool passesEdgeCases(const Job& job, float start, bool backwards, Combine combine) {
  const EdgeCases edges(job, job.count());
  const Arithmetic arithmetic(job.type());
  const Indices indices(job.experiment());
  return std::ranges::all_of(edges.rounds(), [&](const EdgeCases::Round& round) {
    std::vector<std::uint32_t> keys(round.values.size());
    indices.elements(0, keys);
    std::vector<float> table(job.targets(), start);
    for (std::size_t step = 0; step < keys.size(); ++step) {
      const std::size_t i = backwards ? keys.size() - 1 - step : step;
      table[keys[i]] =
          combine(table[keys[i]], static_cast<float>(arithmetic.decode(round.values[i])));
    }
    std::vector<Bits> found;
    for (const std::uint64_t key : edges.elements()) found.push_back(arithmetic.encode(table[key]));
    return edges.check(round, found).verdict == Verdict::Passed;
  });
}

TEST(RaceAccuracy, EdgeCasesCatchTheUsualMistakesInAnyOrder) {
  const auto flushed = [](float a, float b) {
    return std::isnormal(a + b) || !std::isfinite(a + b) ? a + b : 0;
  };
  const auto blindToZeros = [](float a, float b) { return std::isnan(b) || b > a ? b : a; };
  const auto right = [&](float a, float b) {
    return a == 0 && b == 0 ? a + b : blindToZeros(a, b);
  };
  for (const std::string keys : {"--targets 1", "--targets 4", "--pattern skewed --targets 5000"}) {
    const Job sum = jobOf("--count 3000 --type f32 --operand loaded " + keys);
    const Job max = jobOf("--count 3000 --type f32 --operand loaded --op max " + keys);
    for (const bool backwards : {false, true}) {
      EXPECT_TRUE(passesEdgeCases(sum, 0, backwards, std::plus())) << keys;
      EXPECT_FALSE(passesEdgeCases(sum, 0, backwards, flushed)) << keys;
      EXPECT_TRUE(passesEdgeCases(max, -HUGE_VALF, backwards, right)) << keys;
      EXPECT_FALSE(passesEdgeCases(max, -HUGE_VALF, backwards, fmaxf)) << keys;
      EXPECT_FALSE(passesEdgeCases(max, -HUGE_VALF, backwards, blindToZeros)) << keys;
    }
  }
}

}  // namespace
}  // namespace atomlens::race
