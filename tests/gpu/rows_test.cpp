#include <gmock/gmock.h>

#include "experiment/describe.h"
#include "experiment/indices.h"
#include "experiment/keys/key_files.h"
#include "experiment/legality.h"
#include "gpu/on_gpu.h"
#include "jobs/measure/experiment_list.h"
#include "service/worker_client.h"

namespace atomlens {
namespace {

class RowsOnGpu : public OnGpu {
 protected:
  void expectVerified(const Experiment& experiment) {
    if (refusal(experiment, lab().device().gpu().arch)) return;  // clusters, on an older GPU
    SCOPED_TRACE(describe(experiment));
    const Result result = worker_.runOne(experiment, {.counters = false, .listing = false});
    ASSERT_FALSE(result.failure) << result.failure.value_or(Failure{}).message;
    EXPECT_EQ(result.verification.value().verdict, Verdict::Passed);
    EXPECT_EQ(result.launch.count, countOf(experiment) * experiment.width);
  }

 private:
  WorkerClient worker_{workerCommand()};
};

TEST_F(RowsOnGpu, EachWidthIsVerifiedInEachSpace) {
  for (const ListedExperiment& listed : parseExperimentList(R"(
      --width 3,4,64,100 --space * --count 30001 --targets 201 --pattern random --operand loaded
      --width 3,100 --space * --count 3001 --pattern skewed --type f32 --operand loaded --result used
      --width 4 --count 3001 --pattern warp --aggregation manual --operand index --opaque
      --width 3 --count 301 --pattern random --type f16,f32x4
      --width 64 --measure latency
      --width 64 --pattern random)")) {
    expectVerified(listed.experiment);
  }
}

TEST_F(RowsOnGpu, OwnRowsAreVerifiedInEachSpace) {
  std::vector<std::uint32_t> keys(5003);
  for (std::uint32_t i = 0; i < keys.size(); ++i) keys[i] = mixBits(i) % 101;
  for (const std::uint32_t width : {3, 4, 64, 100}) {
    std::vector<int> values(keys.size() * width);
    for (std::uint32_t j = 0; j < values.size(); ++j)
      values[j] = static_cast<int>(mixBits(j) % 2001) - 1000;
    const Experiment own = withKeys(
        {}, keysInMemory(numbersOf<std::uint32_t>(keys), numbersOf<int>(values), "rows", width));
    ASSERT_FALSE(refusal(own));
    for (const char* space : {"global", "shared", "cluster"})
      expectVerified(with(own, AxisId::Space, space));
    expectVerified(with(own, AxisId::Type, "f32"));
  }
}

TEST_F(RowsOnGpu, AKernelThatMixesUpARowsValuesIsCaught) {
  const Experiment experiment =
      experimentOf("--width 4 --count 9001 --pattern random --operand loaded");
  KernelSource source = sourceOf(experiment);
  source.cuda.replace(source.cuda.find("j % width"), 1, "(j + 1)");
  EXPECT_EQ(measured(*trialOf(experiment, source)).verification.value().verdict, Verdict::Failed);
}

TEST_F(RowsOnGpu, ATimeLimitLeavesWholeRows) {
  const Experiment experiment = experimentOf("--width 3 --pattern same --count 2^28 --targets 1");
  const Result result =
      measured(*trialOf(experiment, sourceOf(experiment)), {.timeLimitSeconds = 0.5});
  EXPECT_TRUE(result.countWasReduced());
  EXPECT_EQ(result.launch.count % 3, 0);
}

}  // namespace
}  // namespace atomlens
