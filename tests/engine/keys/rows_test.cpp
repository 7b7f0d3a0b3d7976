#include <cmath>
#include <numeric>

#include "base/json_fields.h"
#include "common/key_file.h"
#include "common/run_cli.h"
#include "experiment/json.h"
#include "experiment/legality.h"
#include "service/key_transfer.h"

namespace atomlens {
namespace {

class ValueRows : public KeyFile {
 protected:
  // For the keys 2, 0, 2.
  Keys withValues(const std::string& values, KeyFiles files = {}) const {
    files.values = saved(values, "values.npy");
    return loaded("2\n0\n2\n", files);
  }

  static std::vector<long double> allOf(const Keys& keys) {
    std::vector<long double> values;
    for (std::uint32_t j = 0; j < keys->valueCount(); ++j) values.push_back(keys->value(j));
    return values;
  }

  const std::string six = bytesOf<float>({1, 2, 3, 4, 5, 6.5});
};

TEST_F(ValueRows, AnArraysShapeSetsTheWidth) {
  for (const std::string& file :
       {npy("<f4", "3, 2", six), npy("<f4", "3, 2", bytesOf<float>({1, 3, 5, 2, 4, 6.5}), true),
        npy("<f4", "3, 1, 2", six), std::string("[[1, 2], [3, 4], [5, 6.5]]")}) {
    const Keys keys = withValues(file);
    EXPECT_THAT(allOf(keys), testing::ElementsAre(1, 2, 3, 4, 5, 6.5));
    EXPECT_EQ(withKeys({}, keys).width, 2);
    EXPECT_EQ(countOf(withKeys({}, keys)), 3);
  }
  EXPECT_THAT(withValues(npy("<f4", "3, 2", six))->account,
              testing::EndsWith("3 rows of 2 values, 1 to 6.5, from a 3 x 2 array of f32"));
}

TEST_F(ValueRows, ALargeFortranArrayOfThreeSidesComesRowByRow) {
  constexpr int kKeys = 3, kA = 70, kB = 90;
  std::vector<std::int64_t> stored;
  for (int b = 0; b < kB; ++b) {
    for (int a = 0; a < kA; ++a) {
      for (int key = 0; key < kKeys; ++key) stored.push_back((key * kA + a) * kB + b);
    }
  }
  const Keys keys = withValues(npy("<i8", "3, 70, 90", bytesOf(stored), true));
  std::vector<long double> counting(stored.size());
  std::iota(counting.begin(), counting.end(), 0);
  EXPECT_EQ(keys->valueWidth, kA * kB);
  EXPECT_EQ(allOf(keys), counting);
  EXPECT_EQ(keys->valueRange->most, stored.size() - 1);
}

TEST_F(ValueRows, AFlatFileNeedsItsWidthAndAPartIsStillOneValueForEachKey) {
  const Keys flat = withValues(npy("<f4", "6,", six), {.width = "2"});
  EXPECT_EQ(flat, withValues(six, {.valueType = "f32", .width = "2"}));
  EXPECT_EQ(flat, withValues(npy("<f4", "3, 2", six), {.width = "2"}));
  const Keys column = withValues(npy("<f4", "3, 2", six), {.valueColumn = "2"});
  EXPECT_THAT(allOf(column), testing::ElementsAre(2, 4, 6.5));
  EXPECT_EQ(column->valueWidth, 1);
}

TEST_F(ValueRows, WhatDoesNotFitIsRefusedWithItsCause) {
  const auto expectSaid = [&](const std::string& shape, const std::string& width,
                              const char* said) {
    EXPECT_THAT([&] { withValues(npy("<f4", shape, six), {.width = width}); },
                throwsError(ErrorKind::BadInput, said));
  };
  expectSaid("3, 2", "4", "its rows have 2 values, but --width is 4");
  expectSaid("3, 2", "1", "but --width is 1");
  expectSaid("2, 3", "", "2 rows for 3 keys; transpose it");
  expectSaid("2, 3", "2", "transpose it");
  expectSaid("6,", "", "6 values for 3 keys; give one for each, or --width 2");
  expectSaid("6,", "4", "--width 4 needs 12");

  Experiment other = withKeys({}, withValues(npy("<f4", "3, 2", six)));
  other.width = 3;
  EXPECT_THAT([&] { requireLegal(other); }, throwsError(ErrorKind::BadInput, "Use a width of 2"));
}

TEST_F(ValueRows, IdleKeysAreRefusedUntilTheyAreLeftOutWithTheirRows) {
  const Numbers keys = {1, kIdleKey, 0};
  const std::vector<int> values = {1, 2, 3, 4, 5, 6};
  const Experiment experiment = withKeys(
      {}, keysInMemory(numbersOf(std::span(keys)), numbersOf(std::span(values)), "memory", 2));
  EXPECT_THAT([&] { requireLegal(experiment); }, throwsError(ErrorKind::BadInput, "idle lanes"));
  EXPECT_THAT(allOf(withoutIdleLanes(experiment).keys), testing::ElementsAre(1, 2, 5, 6));
}

TEST_F(ValueRows, ReachAWorkerWholeAndLoadAgainFromTheirDescription) {
  const Keys keys = withValues(npy("<f4", "6,", six), {.width = "2"});
  std::istringstream pipe(protocol::encodeKeys(*keys));
  EXPECT_EQ(allOf(protocol::receiveKeys(pipe)), allOf(keys));
  EXPECT_EQ(loadKeys(keyFilesOf(fromJson<KeySet>(toJson(*keys)))), keys);
}

TEST_F(ValueRows, ComeFromAnArchiveOnStandardInput) {
  const std::string predict = shellLine({ATOMLENS_CLI}) +
                              " predict --json --keys - --values - --column keys --value-column "
                              "values < " +
                              shellLine({ATOMLENS_FIXTURES "/keys/rows.npz"});
  const ProgramOutput ran = runProgram({"sh", "-c", predict}, std::chrono::seconds(60));
  ASSERT_EQ(ran.status, 0) << ran.errors;
  EXPECT_THAT(ran.errors, testing::HasSubstr("3 rows of 4 values, 0 to 5.5, from 'values'"));
  EXPECT_EQ(Json::parse(ran.output)["results"][0]["experiment"]["width"], "4");
}

}  // namespace
}  // namespace atomlens
