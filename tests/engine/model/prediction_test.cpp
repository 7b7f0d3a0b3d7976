#include "model/prediction.h"

#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <random>

#include "common/random_experiment.h"
#include "experiment/describe.h"
#include "experiment/legality.h"
#include "jobs/findings/explanation.h"
#include "measurements.h"
#include "model/calibrations.h"
#include "records/recordings.h"

namespace atomlens::model_test {
namespace {

using testing::HasSubstr;

const Calibration& h100() {
  static const Calibration calibration = shippedCalibration("h100");
  return calibration;
}

Prediction predicted(const std::string& flags) { return predict(experimentOf(flags), h100()); }

struct Errors {
  std::vector<double> time;
  std::vector<double> traffic;  // the worst of a row's ratios
  std::vector<double> nativeTraffic;
};

Errors errorsOn(const std::vector<TimedKernel>& rows) {
  Errors errors;
  for (const TimedKernel& row : rows) {
    const Prediction prediction = predicted(row.flags);
    errors.time.push_back(std::abs(prediction.time->timeUs / row.medianUs - 1));
    if (!row.sectors && !row.wavefronts) continue;
    const auto error = [](std::optional<double> modelled, std::optional<double> counted) {
      return counted ? std::abs(modelled.value_or(0) / *counted - 1) : 0;
    };
    const Traffic& traffic = *prediction.traffic;
    errors.traffic.push_back(std::max({error(traffic.sectorsPerRequest, row.sectors),
                                       error(traffic.l2RequestsPerRequest, row.l2Requests),
                                       error(traffic.wavefrontsPerRequest, row.wavefronts)}));
    if (prediction.code.mechanism == Mechanism::Native &&
        prediction.code.merging != Merging::Compiler) {
      errors.nativeTraffic.push_back(errors.traffic.back());
    }
  }
  return errors;
}

// `misses`: the kernels beyond 5% in traffic, which docs/model.md lists.
void expectAccurate(const std::vector<TimedKernel>& rows, int misses) {
  ASSERT_GT(rows.size(), 100U);
  const Errors errors = errorsOn(rows);
  EXPECT_LE(quantile(errors.time, 0.5), 0.15);
  EXPECT_LE(quantile(errors.time, 0.9), 0.35);
  EXPECT_LE(quantile(errors.traffic, 0.9), 0.02);
  EXPECT_LE(quantile(errors.nativeTraffic, 1), 0.05);
  EXPECT_LE(std::ranges::count_if(errors.traffic, [](double error) { return error > 0.05; }),
            misses);
}

TEST(Accuracy, OnTheReferenceRows) { expectAccurate(referenceRows(), 0); }
TEST(Accuracy, OnHeldOutRows) { expectAccurate(heldOutRows("h100", "core"), 3); }

double shareWithin30Percent(const std::vector<TimedKernel>& rows, const Calibration& calibration) {
  const auto isWithin = [&](const TimedKernel& row) {
    const Prediction prediction = predict(experimentOf(row.flags), calibration);
    return std::abs(prediction.time->timeUs / row.medianUs - 1) <= 0.3;
  };
  return static_cast<double>(std::ranges::count_if(rows, isWithin)) /
         static_cast<double>(rows.size());
}

TEST(Accuracy, OnHeldOutFloats) {
  EXPECT_GE(shareWithin30Percent(heldOutRows("h100", "floats"), h100()), 0.9);
}

TEST(Accuracy, OnTheFloatsThatTheLoopsAreFittedTo) {
  EXPECT_GE(shareWithin30Percent(fittedRows("h100", "global-cas"), h100()), 0.85);
  EXPECT_GE(shareWithin30Percent(fittedRows("h200", "global-cas"), shippedCalibration("h200")),
            0.85);
  EXPECT_GE(shareWithin30Percent(fittedRows("h100", "other-floats"), h100()), 0.93);
}

// The hottest word of this table takes one update in 750.
TEST(Prediction, WarpsPileUpOnAWordThatIsOnlyALittleHot) {
  const std::string table = " --type f16 --targets 400000 --count 2^22";
  EXPECT_GT(predicted("--pattern skewed --skew 0.5" + table).time->timeUs,
            10 * predicted("--pattern random" + table).time->timeUs);
}

TEST(Accuracy, OnTheRecordedWorkloads) {
  int checked = 0;
  for (const Result& result : Recording::shipped("h100").results()) {
    if (result.experiment.workload == Workload::Scatter || !result.timing) continue;
    SCOPED_TRACE(describe(result.experiment));
    const Prediction prediction = predict(result.experiment, h100());
    EXPECT_NEAR(prediction.time->timeUs / result.timing->medianUs(), 1, 0.3);
    const Maybe<Traffic> counted = countedTraffic(result);
    ASSERT_EQ(prediction.traffic.value.has_value(), counted.value.has_value());
    if (counted) {
      EXPECT_NEAR(prediction.traffic->requestsIssued / counted->requestsIssued, 1, 0.1);
    }
    ++checked;
  }
  EXPECT_GT(checked, 15);
}

TEST(Accuracy, OnTheRecordedLoopsThatRetryInGlobalMemory) {
  std::vector<double> errors;
  for (const Result& result : Recording::shipped("h100").results()) {
    const Maybe<Traffic> counted = countedTraffic(result);
    if (!counted || !counted->sectorsPerRequest || counted->issuedPerNeeded() < 2.2) continue;
    errors.push_back(
        std::abs(predict(asLaunched(result), h100()).time->timeUs / result.timing->medianUs() - 1));
  }
  ASSERT_GT(errors.size(), 20U);
  EXPECT_LE(quantile(errors, 0.5), 0.15);
  EXPECT_LE(quantile(errors, 0.8), 0.3);
}

TEST(Prediction, ABlockThatCannotLaunchHasNoTimeButMayBeTried) {
  const std::string flags = "--workload reduce-tree --block 2048";
  EXPECT_THAT(predicted(flags).time.whyAbsent, HasSubstr("1024 threads"));
  EXPECT_FALSE(refusalOn(h100().gpu, experimentOf(flags)));
}

TEST(Prediction, NamesTheLimit) {
  using enum Resource;
  const std::map<std::string, Resource> limits = {
      {"", Dram},
      {"--pattern random --targets 2^20", L2Slices},
      {"--pattern restricted", HotSlice},
      {"--pattern warp", SliceQueues},
      {"--pattern same --type f32", HotWord},
      {"--pattern warp --space shared", SharedPipe},
      {"--space shared", Issue},
      {"--grid 1 --block 1024 --pattern random --targets 2^20", Crossbar},
      {"--measure latency", Latency},
      {"--count 32", Launch},
      {"--grid 2^21 --count 32", Blocks},
      {"--space shared --targets 12000 --count 2^18", TableCopy}};
  for (const auto& [flags, resource] : limits) {
    EXPECT_EQ(resourceInfo(predicted(flags).time->limit().resource).name,
              resourceInfo(resource).name)
        << flags;
  }
}

TEST(Prediction, NeverUsesAnotherGpusConstants) {
  Gpu slice = h100().gpu;
  slice.smCount = 16;
  const Prediction prediction = predict({}, slice, {h100()});
  EXPECT_THAT(prediction.time.whyAbsent, HasSubstr("calibrate"));
  EXPECT_EQ(prediction.traffic->sectorsPerRequest, 4);
  EXPECT_EQ(predict({}, slice, Maybe<Calibration>::absent("None.")).time.whyAbsent, "None.");
}

TEST(Prediction, SaysWhereItIsNotValidated) {
  EXPECT_THAT(predicted("--pattern random").caveats, testing::IsEmpty());
  EXPECT_THAT(predicted("--space cluster").caveats, testing::Contains(HasSubstr("Cluster")));

  EXPECT_THAT(predicted("--api atomic_ref --order seq_cst --scope system").time.whyAbsent,
              HasSubstr("system scope"));

  Calibration turing = h100();
  turing.gpu.arch = {75};
  turing.gpu.maxSharedBytes = 64 * 1024;
  EXPECT_THAT(predict({}, turing).caveats, testing::Contains(HasSubstr("Turing")));
  EXPECT_THAT(predict(experimentOf("--type f32x4"), turing).time.whyAbsent, HasSubstr("sm_90"));
  EXPECT_THAT(predict(experimentOf("--space shared --targets 2^15"), turing).time.whyAbsent,
              HasSubstr("64 KiB"));
}

// A time that is written into a rule, or a constant that is used as a rate, would not follow.
TEST(Prediction, TakesTwiceAsLongOnAGpuOfHalfTheSpeed) {
  Calibration slow = h100();
  for (double& constant : slow.constants) constant *= 2;
  slow[Constant::SliceCount] = h100()[Constant::SliceCount];
  std::mt19937 random(1);
  for (int legal = 0; legal < 300;) {
    const Experiment experiment = randomExperiment(random, h100().gpu.arch);
    if (experiment.scope == Scope::System) continue;
    ++legal;
    SCOPED_TRACE(keyOf(experiment));
    const Prediction prediction = predict(experiment, h100());
    ASSERT_TRUE(prediction.traffic && prediction.time);
    EXPECT_GE(prediction.traffic->issuedPerNeeded(), prediction.code.checksFirst ? 0 : 0.999);
    EXPECT_GE(prediction.traffic->perRequest().value_or(1), 0.999);
    for (const ResourceLoad& load : prediction.time->loads) {
      ASSERT_TRUE(std::isfinite(load.timeUs) && load.timeUs > 0);
    }
    const Maybe<TimeEstimate> slowed = predict(experiment, slow).time;
    ASSERT_TRUE(slowed);
    EXPECT_NEAR(slowed->timeUs / prediction.time->timeUs, 2, 1e-6);
    EXPECT_EQ(slowed->limit().resource, prediction.time->limit().resource);
    EXPECT_GE(prediction.time->timeUs, prediction.time->limit().timeUs);
  }
}

TEST(ExpectedCode, SeesAnIndexThatIsConstantAfterTheModulo) {
  const auto merging = [](const std::string& flags) {
    return expectedCode(experimentOf(flags), {90}).merging;
  };
  EXPECT_EQ(merging("--index 'i * 512 + 7' --targets 256"), Merging::Compiler);
  EXPECT_EQ(merging("--pattern random --targets 1"), Merging::Compiler);
  EXPECT_EQ(merging("--targets 1 --opaque"), Merging::None);
  EXPECT_EQ(merging("--index 'i >> 25'"), Merging::None);
  EXPECT_EQ(merging("--index 'i == 123456'"), Merging::None);
  EXPECT_EQ(merging("--index 'i * 100' --targets 100"), Merging::None);
}

TEST(ExpectedCode, AgreesWithEveryRecordedListing) {
  int checked = 0;
  for (const Result& result : Recording::shipped("h100").results()) {
    if (result.experiment.workload != Workload::Scatter) continue;
    for (const Code& code : result.code) {
      SCOPED_TRACE(keyOf(result.experiment) + " on " + code.arch.name());
      const sass::Classification found = readCode(code, result.experiment)->classification;
      const ExpectedCode expected = expectedCode(result.experiment, code.arch);
      constexpr std::array kLowerings = {sass::Lowering::Native, sass::Lowering::CasLoop,
                                         sass::Lowering::LockLoop, sass::Lowering::None};
      EXPECT_EQ(kLowerings.at(static_cast<std::size_t>(expected.mechanism)), found.lowering);
      EXPECT_EQ(expected.merging == Merging::Compiler || expected.merging == Merging::Manual,
                found.aggregated);
      ++checked;
      const sass::Site* site = found.costliest();
      if (!site) continue;
      EXPECT_EQ(expected.merging == Merging::Hardware, site->mergesLanes);
      if (site->space == Space::Global) {
        EXPECT_EQ(expected.returnsValue, site->returnsValue);
      }
    }
  }
  EXPECT_GT(checked, 500);
}

}  // namespace
}  // namespace atomlens::model_test
