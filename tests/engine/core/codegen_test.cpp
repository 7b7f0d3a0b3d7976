#include <gmock/gmock.h>

#include "base/parallel.h"
#include "common/experiments.h"
#include "cuda/toolchain/compiler.h"
#include "experiment/describe.h"
#include "experiment/legality.h"
#include "experiment/source/kernel_source.h"
#include "jobs/measure/experiment_list.h"

namespace atomlens {
namespace {

using testing::HasSubstr;

// Every legal combination of the choices that shape the source.
const std::vector<ListedExperiment>& everyCombination() {
  static const std::vector<ListedExperiment> kAll = parseExperimentList(R"(
      --pattern * --space * --op * --type * --result * --operand 6,index,loaded --opaque=*
      --space * --op * --type * --float-minmax * --result * --aggregation * --scope * --measure *
      --api atomic_ref --space * --op * --type * --result * --order * --scope *
      --width 3,64 --pattern * --space * --type * --operand 6,index,loaded --opaque=* --measure *
      --workload * --block 64,1024)");
  return kAll;
}

TEST(CodeGeneration, GivesEveryLegalCombinationAShortKernel) {
  ASSERT_GT(everyCombination().size(), 20000);
  for (const ListedExperiment& listed : everyCombination()) {
    const KernelSource source = kernelSource(listed.experiment, {90});
    const std::size_t open = source.cuda.find(source.name + "(");
    const auto list =
        std::string_view(source.cuda).substr(open, source.cuda.find(')', open) - open);
    ASSERT_EQ(std::ranges::count(list, ',') + 1, source.parameters.size()) << source.cuda;
    ASSERT_EQ(source.cuda.find('$'), std::string::npos) << source.cuda;
    ASSERT_LE(std::ranges::count(source.cuda, '\n'), 75) << source.cuda;
  }
}

TEST(CodeGeneration, ASpreadOfThemCompiles) {
  const Compiler compiler;
  if (compiler.archs().empty()) GTEST_SKIP() << compiler.whyNoArchs();
  std::vector<std::pair<Experiment, Arch>> spread;
  const std::vector<ListedExperiment>& all = everyCombination();
  for (std::size_t k = 0; k < all.size();
       k += all[k].experiment.workload == Workload::Scatter ? 613 : 1) {
    const Arch arch = compiler.archs()[spread.size() % compiler.archs().size()];
    spread.emplace_back(all[k].experiment, refusal(all[k].experiment, arch) ? Arch{90} : arch);
  }
  for (const ListedExperiment& listed : parseExperimentList("--workload *")) {
    spread.emplace_back(listed.experiment, compiler.archs().front());
  }
  parallelFor(spread.size(), [&](std::size_t k) {
    const auto& [experiment, arch] = spread[k];
    try {
      EXPECT_THAT(compiler.compile(kernelSource(experiment, arch).cuda, arch).ptx,
                  HasSubstr(".entry"));
    } catch (const Error& error) {
      ADD_FAILURE() << describe(experiment) << " on " << arch.name() << ": " << error.what();
    }
  });
  EXPECT_THAT(compiler.compile(supportSource(), {90}).ptx, HasSubstr(".entry countChanged"));
}

TEST(CodeGeneration, SpellsAwkwardValuesAndOldArchitectures) {
  const auto cuda = [](const std::string& flags, int arch = 90) {
    return kernelSource(experimentOf(flags), {arch}).cuda;
  };
  EXPECT_THAT(cuda("--operand -2147483648"), HasSubstr("(-2147483647 - 1)"));
  EXPECT_THAT(cuda("--type f32 --operand -0.0"), HasSubstr("= -0.0f;"));
  EXPECT_THAT(cuda("--type i32 --operand -0.0"), HasSubstr("value = 0;"));
  EXPECT_THAT(cuda("--type u64 --operand 9007199254740993.0"), HasSubstr("9007199254740993ull"));
  EXPECT_THAT(cuda("--type f32 --operand 1e30"), HasSubstr("1e+30f"));
  EXPECT_THAT(cuda("--type f64", 35), HasSubstr("atomicCAS"));
  EXPECT_THAT(cuda("--type f64", 60), HasSubstr("atomicAdd(target, value)"));
  EXPECT_EQ(kernelSource(experimentOf("--space shared --targets 2^15"), {90}).dynamicSharedBytes,
            1 << 17);
}

}  // namespace
}  // namespace atomlens
