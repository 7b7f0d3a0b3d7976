#include <gmock/gmock.h>

#include "common/expect_error.h"
#include "common/experiments.h"
#include "common/run_cli.h"
#include "experiment/describe.h"
#include "experiment/indices.h"
#include "experiment/legality.h"
#include "experiment/source/kernel_source.h"

namespace atomlens {
namespace {

TEST(Rows, CountAndTargetsAreRowsAndTheLaunchIsTheirValues) {
  const Experiment given = experimentOf("--width 3 --count 10 --targets 7");
  EXPECT_EQ(countOf(given), 10);
  EXPECT_EQ(targetsOf(given), 7);
  EXPECT_EQ(launchOf(given, 1).count, 30);
  EXPECT_EQ(tableSizeOf(given), 21);
  EXPECT_EQ(countOf(experimentOf("--width 64")), 1 << 19);
  EXPECT_EQ(operationsOf(experimentOf("--width 100")), 33'554'400);
  EXPECT_EQ(targetsOf(experimentOf("--width 4 --space shared")), 256);
  EXPECT_EQ(targetsOf(experimentOf("--width 768 --space shared")), 5);
  EXPECT_EQ(describe(experimentOf("--width 4 --count 2^23")),
            "coalesced i32 add in global memory, width 4");
}

TEST(Rows, AFixedWorkloadHasNone) {
  const Experiment sum = experimentOf("--workload reduce-tree --width 4");
  EXPECT_EQ(launchOf(sum, 1).count, 1 << 25);
  EXPECT_EQ(keyOf(sum), keyOf(experimentOf("--workload reduce-tree")));
}

TEST(Rows, EachValueGoesToItsPlaceInItsKeysRow) {
  std::vector<std::uint32_t> elements(9);
  Indices(experimentOf("--width 3 --stride 3 --targets 5")).elements(1, elements);
  EXPECT_THAT(elements, testing::ElementsAre(1, 2, 9, 10, 11, 3, 4, 5, 12));
}

TEST(Rows, TheKernelHasAThreadForEachValue) {
  const KernelSource source =
      kernelSource(experimentOf("--width 100 --targets 200 --space shared --operand loaded"), {90});
  for (const char* line : {"rows = 200;", "width = 100;", "i = j / width;", "value = input[j];",
                           "element = index % rows * width + j % width;"}) {
    EXPECT_THAT(source.cuda, testing::HasSubstr(line));
  }
  EXPECT_EQ(source.dynamicSharedBytes, 80'000);
}

TEST(Rows, SizesPastTheLimitsAreRefusedByName) {
  for (const auto& [flags, said] : std::initializer_list<std::pair<const char*, const char*>>{
           {"--width 4 --count 2^30 --index 'i / (i + 1)'", "--count: 2^30 rows of width 4"},
           {"--width 2^16 --count 2^16", "a count of at most 32768"},
           {"--width 3 --targets 2^30", "--targets: 2^30 rows of width 3"},
           {"--width 64 --targets 1000 --space shared", "at most 908 rows"},
           {"--width 2^16 --space shared", "--width: No GPU's shared memory"}}) {
    const Experiment experiment = experimentOf(flags);
    EXPECT_THAT([&] { requireLegal(experiment); }, throwsError(ErrorKind::BadInput, said));
  }
  EXPECT_FALSE(refusal(experimentOf("--width 2^16 --count 2^15")));
}

TEST(Rows, ThroughputCountsEachValue) {
  const nlohmann::json time =
      cliResult("predict --width 100 --count 5000 --pattern random")["time"];
  EXPECT_NEAR(time["operations_per_second"].get<double>() * time["median_us"].get<double>() * 1e-6,
              500'000, 100);
}

}  // namespace
}  // namespace atomlens
