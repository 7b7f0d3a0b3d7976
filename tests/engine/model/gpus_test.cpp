#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "common/random_experiment.h"
#include "experiment/describe.h"
#include "lessons/lesson.h"
#include "measurements.h"
#include "model/calibrations.h"
#include "model/kept_model.h"
#include "model/listed_gpus.h"
#include "model/prediction.h"
#include "model/probes.h"
#include "records/study.h"

namespace atomlens::model_test {
namespace {

double modelledUs(const Experiment& experiment, const Calibration& calibration) {
  return predict(experiment, calibration).time->timeUs;
}

TEST(ListedGpus, AreFoundAgainFromTheirDescriptions) {
  for (const ListedGpu& listed : listedGpus()) {
    SCOPED_TRACE(listed.id);
    const Calibration named = calibrationNamed(listed.id);
    EXPECT_TRUE(named.describes(listed.gpu));
    EXPECT_EQ(named.basis, listed.basis);
    EXPECT_EQ(calibrationFor(named.gpu).value, named);
    EXPECT_THAT(listed.sources, testing::Not(testing::IsEmpty()));
  }
}

TEST(ListedGpus, HaveATimeForWhateverTheyCanRun) {
  std::mt19937 random(1);
  for (const ListedGpu& listed : listedGpus()) {
    const Calibration calibration = calibrationNamed(listed.id);
    for (int k = 0; k < 10; ++k) {
      const Experiment experiment = randomExperiment(random, listed.gpu.arch);
      if (experiment.scope == Scope::System) continue;
      SCOPED_TRACE(testing::Message() << listed.id << " " << keyOf(experiment));
      const Maybe<TimeEstimate> time = predict(experiment, calibration).time;
      ASSERT_EQ(!time, refusalOn(listed.gpu, experiment).has_value()) << time.whyAbsent;
      EXPECT_TRUE(!time || (std::isfinite(time->timeUs) && time->timeUs > 0));
    }
  }
}

// The calibration stands for the probes' measured times: it was solved to give each its own.
TEST(Derivation, PredictsTheH200sProbesFromItsDescription) {
  const Calibration measured = shippedCalibration("h200");
  const Calibration derived = *derivedCalibration(measured.gpu);
  EXPECT_EQ(derived.basis.kind, Basis::Kind::Specification);
  std::vector<double> errors;
  for (const Probe& probe : probesFor(measured.gpu)) {
    errors.push_back(std::abs(
        modelledUs(probe.experiment, derived) / modelledUs(probe.experiment, measured) - 1));
  }
  EXPECT_LE(quantile(errors, 0.5), 0.05);
  EXPECT_LE(quantile(errors, 0.9), 0.15);

  const Result run = loadStudy(ATOMLENS_FIXTURES "/studies/version1.atomlens").results.at(3);
  ASSERT_TRUE(measured.describes(*run.gpu));
  const double ratio = modelledUs(asLaunched(run), derived) / run.timing->medianUs();
  EXPECT_NEAR(ratio, 1, 0.15);
}

TEST(Derivation, PredictsTheH200FromItsDescription) {
  const Calibration derived = *derivedCalibration(shippedCalibration("h200").gpu);
  EXPECT_EQ(derived.basis.kind, Basis::Kind::Specification);
  for (const auto& [set, rows, mostMedian, mostOfNine] :
       {std::tuple("mixed", heldOutRows("h200", "mixed"), 0.1, 0.3),
        std::tuple("global-cas", fittedRows("h200", "global-cas"), 0.15, 0.4)}) {
    std::vector<double> errors;
    for (const TimedKernel& row : rows)
      errors.push_back(std::abs(modelledUs(experimentOf(row.flags), derived) / row.medianUs - 1));
    fmt::print("{}: median {:.3f}, 9 in 10 {:.3f}\n", set, quantile(errors, 0.5),
               quantile(errors, 0.9));
    EXPECT_LE(quantile(errors, 0.5), mostMedian);
    EXPECT_LE(quantile(errors, 0.9), mostOfNine);
  }
}

TEST(Derivation, GivesAnUnlistedGpuTimesThatFollowItsReport) {
  Gpu gpu = calibrationNamed("rtx3070").gpu;
  gpu.name = "NVIDIA RTX A4000";
  const Calibration usual = *calibrationFor(gpu);
  EXPECT_EQ(predict({}, usual).time->basis.kind, Basis::Kind::Driver);
  EXPECT_THAT(predict({}, usual).caveats, testing::Contains(testing::HasSubstr("derived")));
  const auto slowdown = [&](const std::string& flags) {
    return modelledUs(experimentOf(flags), *calibrationFor(gpu)) /
           modelledUs(experimentOf(flags), usual);
  };
  gpu.peakDramBytesPerSecond /= 2;
  EXPECT_NEAR(slowdown("--pattern coalesced"), 2, 0.02);
  EXPECT_NEAR(slowdown("--pattern restricted"), 1, 0.02);
  gpu.clockKhz /= 2;
  EXPECT_NEAR(slowdown("--pattern restricted"), 2, 0.02);
  gpu.clockKhz = 0;
  EXPECT_THAT(calibrationFor(gpu).whyAbsent, testing::HasSubstr("calibrate"));
}

TEST(Derivation, DoesNotDisplaceAKeptCalibratedTime) {
  const Calibration derived = calibrationNamed("t4");
  Calibration own = derived;
  own.basis = {};
  own[Constant::Launch] *= 100;
  const Result kept = withKeptModel({.gpu = own.gpu}, {predict({}, own)});
  EXPECT_EQ(predictionOf(kept, own.gpu, {derived}).time->timeUs, modelledUs({}, own));
}

// Their compiler did not aggregate, so one address is hidden from ours.
TEST(Derivation, OrdersTheEightKernelsOfAGtx780AsPublished) {
  const lessons::Lesson lesson = lessons::openLesson("eight-kernels");
  std::vector<std::pair<double, double>> times;
  for (const auto& run : lesson.runs) {
    if (!run.publishedUs) continue;
    Experiment experiment = run.experiment;
    experiment.opaque = experiment.pattern == Pattern::Same;
    times.emplace_back(*run.publishedUs, modelledUs(experiment, calibrationNamed("gtx780")));
  }
  ASSERT_EQ(times.size(), 8U);
  for (const auto& [published, modelled] : times) {
    EXPECT_NEAR(modelled / published, 1, 0.15) << published;
    for (const auto& [slowerPublished, slowerModelled] : times) {
      EXPECT_TRUE(slowerPublished <= 1.2 * published || slowerModelled > modelled) << published;
    }
  }
}

}  // namespace
}  // namespace atomlens::model_test
