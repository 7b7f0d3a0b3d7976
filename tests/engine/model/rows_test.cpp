#include <gmock/gmock.h>

#include <cmath>

#include "measurements.h"
#include "model/calibrations.h"
#include "model/footprint.h"
#include "model/prediction.h"
#include "model/table_spread.h"
#include "model/traffic.h"
#include "model/warp_request.h"

namespace atomlens::model_test {
namespace {

Traffic trafficOfRows(const std::string& flags) {
  const Experiment experiment = experimentOf(flags);
  return *modelledTraffic(experiment, launchFor(experiment), {90});
}

TEST(ModelledRows, SectorsAndLinesFollowFromTheRowsOfAWarp) {
  struct Case {
    const char* flags;
    double sectors;
    double transactions;
  };
  for (const Case& each :
       {Case{"--width 64 --pattern random", 4, 1},  // half a row
        {"--width 8 --stride 4", 4, 4},             // a sector in each line
        {"--width 4 --stride 8", 8, 8},             // half a sector in each
        {"--width 4 --pattern same", 8, 8},         // eight lanes on each word
        {"--width 3", 4, 1},
        // Three warps in turn reach into 11, 12 and 11 rows.
        {"--width 3 --stride 32 --count 96 --targets 4096", 34.0 / 3, 34.0 / 3}}) {
    const Traffic traffic = trafficOfRows(each.flags);
    EXPECT_NEAR(traffic.sectorsPerRequest.value(), each.sectors, 1e-4) << each.flags;
    EXPECT_NEAR(traffic.transactionsPerRequest.value(), each.transactions, 1e-4) << each.flags;
  }
  EXPECT_EQ(trafficOfRows("--width 64 --count 1000").requestsNeeded, 2000);
}

TEST(ModelledRows, RowsThatStartInOneBankConflict) {
  EXPECT_EQ(trafficOfRows("--space shared --width 4 --stride 8").wavefrontsPerRequest, 8);
  EXPECT_EQ(trafficOfRows("--space shared --width 4 --stride 9").wavefrontsPerRequest, 1);
  EXPECT_EQ(trafficOfRows("--space shared --width 64 --pattern random").wavefrontsPerRequest, 1);
}

TEST(ModelledRows, ALaneHasItsValueOfItsRowInTheBlockThatHoldsIt) {
  const Experiment experiment = experimentOf("--space cluster --width 3 --stride 2 --targets 15");
  const WarpRequest request = warpRequest(experiment, launchFor(experiment), {90}, 0);
  // Lane 23 has value 2 of key 7, so of row 14. The second block holds elements 23 to 44.
  EXPECT_EQ(request.lanes.at(23).element, 44);
  EXPECT_EQ(request.lanes.at(23).owner, 1);
  EXPECT_EQ(request.lanes.at(23).word, 21);
  EXPECT_EQ(request.lanes.at(24).element, 3);
}

TEST(ModelledRows, RandomRowsTouchWhatChanceLeavesThem) {
  const double hit = 1 - std::exp(-1.0);  // of as many rows as there are keys
  const Experiment wide = experimentOf("--pattern random --width 100 --count 2^16");
  const TableSpread spread = tableSpread(wide, launchFor(wide), 8);
  EXPECT_EQ(spread.targets, 100 << 16);
  EXPECT_NEAR(spread.elementsTouched / spread.targets, hit, 0.005);

  // Of three sectors, two hold parts of three rows of 3, and one holds parts of four.
  const Experiment narrow = experimentOf("--pattern random --width 3 --count 2^20");
  const model::Stretch all(model::Sampler(narrow, launchFor(narrow)), 0, 3 << 20);
  EXPECT_NEAR(all.distinct(8) / (3 << 17), 1 - (2 * std::exp(-3.0) + std::exp(-4.0)) / 3, 0.005);
}

TEST(ModelledRows, ConsecutiveRowsTakeTheTimeOfTheirElements) {
  const Calibration h100 = shippedCalibration("h100");
  const TimeEstimate rows = *predict(experimentOf("--width 64 --operand loaded"), h100).time;
  const TimeEstimate flat = *predict(experimentOf("--operand loaded"), h100).time;
  EXPECT_NEAR(rows.timeUs / flat.timeUs, 1, 0.02);
  EXPECT_NEAR(rows.operationsPerSecond * rows.timeUs * 1e-6, 1 << 25, 1);
}

TEST(ModelledRows, TheCompilerCannotMergeTheLanesOfARow) {
  EXPECT_EQ(expectedCode(experimentOf("--targets 1 --width 4"), {90}).merging, Merging::None);
}

}  // namespace
}  // namespace atomlens::model_test
