#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <random>

#include "common/experiments.h"
#include "experiment/check/checked_kernel.h"
#include "experiment/describe.h"
#include "experiment/indices.h"
#include "experiment/keys/key_files.h"
#include "experiment/numbers.h"
#include "jobs/measure/experiment_list.h"

namespace atomlens {
namespace {

enum class Flaw {
  None,
  Empty,
  NotAtomic,
  SkipsTheLast,
  ReturnsTheNewValue,
  StrayWrite,
  RoundsValues,
  ReversesRows
};

// Does a scatter's operations on the host, warps in a shuffled order, with a flaw of choice.
class SimulatedKernel final : public CheckedKernel {
 public:
  SimulatedKernel(Experiment experiment, Flaw flaw)
      : experiment_(std::move(experiment)), flaw_(flaw), arithmetic_(experiment_.type) {}

  Observation observe(const Launch& launch, Bits initial,
                      std::span<const std::uint64_t> slots) override {
    const std::vector<std::uint32_t> indices = skewedIndices(launch.count);
    std::vector<std::uint32_t> order(launch.count - (flaw_ == Flaw::SkipsTheLast ? 1 : 0));
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937(1));
    if (flaw_ == Flaw::Empty) order.clear();
    std::map<std::uint64_t, Bits> table;
    std::map<std::uint64_t, Bits> stale;
    std::vector<Bits> seen(launch.threads());
    for (std::size_t step = 0; step < order.size(); ++step) {
      const std::uint32_t i = order[step];
      const std::uint64_t first =
          i / launch.block % launch.grid / blocksPerTable(experiment_, launch);
      const std::uint32_t width = experiment_.width;
      const std::uint32_t index = indices[i / width];
      const std::uint64_t row = first * targetsOf(experiment_) + index % targetsOf(experiment_);
      const std::uint64_t slot =
          row * width + (flaw_ == Flaw::ReversesRows ? width - 1 - i % width : i % width);
      Bits& element = table.try_emplace(slot, initial).first->second;
      if (flaw_ != Flaw::NotAtomic || step % kWarpSize == 0) stale.clear();
      const Bits old = stale.try_emplace(slot, element).first->second;
      element = arithmetic_.apply(experiment_.op, old, operand(i, index));
      seen[i % launch.threads()] = flaw_ == Flaw::ReturnsTheNewValue ? element : old;
    }
    Observation observed{.changed = flaw_ == Flaw::StrayWrite ? 1U : 0U};
    const unsigned components = arithmetic_.info().components;
    for (const auto& [slot, value] : table) observed.changed += value != initial;
    for (const std::uint64_t slot : slots) {
      observed.elements.insert(observed.elements.end(), components,
                               table.try_emplace(slot, initial).first->second);
    }
    for (const Bits value : seen) observed.seen.insert(observed.seen.end(), components, value);
    return observed;
  }

  std::vector<std::uint32_t> skewedIndices(std::uint32_t count) override {
    std::vector<std::uint32_t> indices(count);
    Indices(experiment_).raw(0, indices);
    return indices;
  }

 private:
  Bits operand(std::uint32_t i, std::uint32_t index) const {
    if (usesOwnValues(experiment_)) {
      const long double value = experiment_.keys->value(i);
      return arithmetic_.encode(flaw_ == Flaw::RoundsValues ? static_cast<double>(value) : value);
    }
    switch (experiment_.operand.kind) {
      case Operand::Kind::Index: return arithmetic_.encode(i);
      case Operand::Kind::Loaded:
        return arithmetic_.encode(
            loadedOperand(experiment_.width > 1 ? i : index % countOf(experiment_)));
      default: return arithmetic_.encode(parseLiteral(experiment_.operand.literal));
    }
  }

  Experiment experiment_;
  Flaw flaw_;
  Arithmetic arithmetic_;
};

Verification checked(const Experiment& experiment, Flaw flaw) {
  SimulatedKernel kernel(experiment, flaw);
  return verify(experiment, launchOf(experiment, 1), kernel);
}

Verification checked(const std::string& flags, Flaw flaw) {
  return checked(experimentOf("--count 5001 --block 64 " + flags), flaw);
}

TEST(Verifier, PassesAnyOrderAndCatchesAnEmptyKernel) {
  for (const ListedExperiment& listed : parseExperimentList(
           "--count 301 --block 32 --targets 16 --op * --type * --operand 6,index,loaded "
           "--pattern random --space global,cluster --result used")) {
    const Verification right = checked(listed.experiment, Flaw::None);
    EXPECT_EQ(right.verdict, Verdict::Passed)
        << describe(listed.experiment) << ": " << right.detail;
    EXPECT_EQ(checked(listed.experiment, Flaw::Empty).verdict, Verdict::Failed)
        << describe(listed.experiment);
  }
}

TEST(Verifier, ChecksAUsersIntegersToTheLastBit) {
  const Experiment experiment =
      experimentOn({.keys = ATOMLENS_FIXTURES "/keys/wide_values.csv", .valueColumn = "value"});
  EXPECT_EQ(checked(experiment, Flaw::None).verdict, Verdict::Passed);
  EXPECT_EQ(checked(experiment, Flaw::RoundsValues).verdict, Verdict::Failed);
}

TEST(Verifier, FollowsEachValueOfARow) {
  for (const ListedExperiment& listed : parseExperimentList(
           "--width 3,4,100 --count 301 --block 32 --targets 16 --type i32,f32 --operand "
           "index,loaded --pattern random,skewed --space * --result used")) {
    SCOPED_TRACE(describe(listed.experiment));
    EXPECT_EQ(checked(listed.experiment, Flaw::None).verdict, Verdict::Passed);
    EXPECT_EQ(checked(listed.experiment, Flaw::ReversesRows).verdict, Verdict::Failed);
  }
  const Experiment own = experimentOn(
      {.keys = ATOMLENS_FIXTURES "/keys/rows.npz", .column = "keys", .valueColumn = "counts"});
  EXPECT_THAT(checked(own, Flaw::None).detail, testing::HasSubstr("launch of 12 updates"));
  EXPECT_EQ(checked(own, Flaw::ReversesRows).verdict, Verdict::Failed);
}

TEST(Verifier, TellsNegativeZeroFromZero) {
  EXPECT_EQ(Arithmetic(Type::F32).encode(parseLiteral("-0.0")), 0x80000000);
  EXPECT_EQ(checked("--type f32 --op exch --operand -0.0", Flaw::None).verdict, Verdict::Passed);
  Experiment experiment = experimentOf("--count 64 --type f32 --op exch --operand -0.0");
  SimulatedKernel positive(with(experiment, AxisId::Operand, "0"), Flaw::None);
  EXPECT_EQ(verify(experiment, launchOf(experiment, 1), positive).verdict, Verdict::Failed);
}

TEST(Verifier, CatchesANonAtomicKernel) {
  for (const char* flags :
       {"", "--type f32", "--type bf16", "--space shared", "--op exch --result used",
        "--op max --operand index --result used", "--op cas --result used"}) {
    EXPECT_EQ(checked(std::string("--pattern same ") + flags, Flaw::NotAtomic).verdict,
              Verdict::Failed)
        << flags;
  }
}

TEST(Verifier, CatchesSubtleFlaws) {
  EXPECT_EQ(checked("--pattern same --type f16", Flaw::SkipsTheLast).verdict, Verdict::Failed);
  EXPECT_EQ(checked("--pattern skewed --type f32 --operand 0.1", Flaw::SkipsTheLast).verdict,
            Verdict::Failed);
  EXPECT_EQ(checked("--result used", Flaw::ReturnsTheNewValue).verdict, Verdict::Failed);
  EXPECT_THAT(checked("--pattern warp", Flaw::StrayWrite).detail,
              testing::HasSubstr("no operation targets"));
}

TEST(Verifier, SaysWhatItCannotSee) {
  EXPECT_EQ(checked("--operand 0", Flaw::Empty).verdict, Verdict::CannotTell);
  EXPECT_THAT(checked("--op min", Flaw::None).caveat, testing::HasSubstr("no trace"));
  EXPECT_THAT(checked("--pattern same --type f16", Flaw::None).caveat,
              testing::HasSubstr("precision"));
}

TEST(Verifier, CountsWhatAPlainAddLoses) {
  EXPECT_EQ(checked("--op plain --pattern same", Flaw::NotAtomic).lostUpdates,
            (LostUpdates{5001 - 157, 5001}));
  EXPECT_EQ(checked("--op plain", Flaw::NotAtomic).lostUpdates, (LostUpdates{0, 5001}));
}

TEST(HostArithmetic, RoundsSixteenBitFloatsToTheNearestEven) {
  const Arithmetic half(Type::F16);
  EXPECT_EQ(half.encode(1), 0x3c00);
  EXPECT_EQ(half.encode(-6), 0xc600);
  EXPECT_EQ(half.decode(half.encode(2049)), 2048);
  EXPECT_EQ(half.decode(half.encode(2051)), 2052);
  EXPECT_EQ(half.encode(65520), 0x7c00);
  EXPECT_EQ(Arithmetic(Type::Bf16).encode(6), 0x40c0);
  for (Bits bits = 0; bits <= half.highest(); ++bits)
    ASSERT_EQ(half.encode(half.decode(bits)), bits);
}

}  // namespace
}  // namespace atomlens
