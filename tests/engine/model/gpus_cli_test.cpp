#include <gmock/gmock.h>

#include "base/files.h"
#include "common/run_cli.h"

namespace atomlens::model_test {
namespace {

using testing::HasSubstr;

TEST(GpusCommand, ListsNamesThatPredictTakes) {
  const auto listed = nlohmann::json::parse(runCli("gpus --json").output).at("gpus");
  const std::string table = runCli("gpus").output;
  std::vector<std::string> ids;
  for (const auto& each : listed) {
    ids.push_back(each.at("id"));
    const auto time = cliResult("predict --count 2^16 --gpu " + ids.back()).at("time");
    EXPECT_EQ(time.at("gpu"), each.at("gpu").at("name"));
    EXPECT_EQ(time.at("basis"), each.at("basis"));
    EXPECT_THAT(table, HasSubstr(each.at("basis").at("text").get<std::string>()));
  }
  EXPECT_THAT(ids, testing::IsSupersetOf({"gtx780", "gtx1080", "v100", "t4", "rtx2070s", "rtx3060",
                                          "rtx3070", "a100", "l4", "rtx4090", "h100", "h200",
                                          "b200", "rtx5090"}));
}

TEST(GpuFlag, EveryOutputSaysWhatTheConstantsRestOn) {
  const TemporaryFolder folder;
  const std::string study = shellLine({folder.path() / "race.atomlens"});
  const std::string page = folder.path() / "t4.html";
  const char* basis = "from its specification alone";
  for (const std::string& command : std::vector<std::string>{
           "predict --gpu T4 -o " + shellLine({page}), "sweep --over stride=1,2 --gpu t4",
           "sweep --over stride=1,2 --model t4 --csv", "race --targets 64 --model t4 --json",
           "race --targets 64 --gpu t4 -o " + study, "show " + study}) {
    EXPECT_THAT(runCli(command).output, HasSubstr(basis)) << command;
  }
  EXPECT_THAT(readFile(page), HasSubstr(basis));
}

TEST(ArchFlag, ChoosesTheGpuToModelUnlessOneIsNamed) {
  const auto timeOf = [](const std::string& flags) {
    return cliResult("predict --count 2^16 " + flags).at("time");
  };
  EXPECT_EQ(timeOf("--arch sm_86"), timeOf("--gpu rtx3060"));
  EXPECT_EQ(timeOf("--arch 90,35"), timeOf(""));
  EXPECT_EQ(timeOf("--arch sm_52").at("gpu"), "GTX 1080 as if sm_52");
  EXPECT_EQ(timeOf("--gpu sm_52").at("basis").at("kind"), "specification");
  EXPECT_THAT(runCli("race --targets 64 --arch sm_35").output, HasSubstr("GTX 780"));
  for (const char* command : {"predict --gpu h100", "run --recorded h100"}) {
    EXPECT_THAT(runCli(command + std::string(" --arch sm_75")).errors,
                HasSubstr("those of NVIDIA H100 80GB HBM3 (sm_90)"));
  }
}

TEST(GpuFlag, RemediesStayOnThatGpu) {
  EXPECT_THAT(runCli("predict --gpu t4 --pattern same --opaque").output,
              HasSubstr(": atomlens-cli predict --gpu t4 --pattern same"));
}

TEST(GpuFlag, RefusesWhatTheGpuCannotDo) {
  for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
           {"predict --gpu rtx3060 --space cluster", "sm_90"},
           {"predict --gpu t4 --space shared --targets 20000", "at most 16384 targets"},
           {"predict --gpu gtx780 --targets 2^30", "3 GiB"},
           {"race --gpu gtx780 --targets 64 --type f16", "sm_35"},
           {"race --gpu gtx780 --pattern random --targets 64 --count 2^30", "need 4 GiB"},
           {"predict --gpu gtx780 --targets 64 --count 2^30 --operand loaded", "need 4 GiB"},
           {"predict --gpu rtx9999", "rtx5090"}}) {
    const ProgramOutput ran = runCli(command);
    EXPECT_EQ(ran.status, 2) << command;
    EXPECT_THAT(ran.errors, HasSubstr(cause));
  }
  const std::string swept = runCli("sweep --gpu t4 --space shared --over targets=64,20000").output;
  EXPECT_THAT(swept, HasSubstr("impossible"));
}

TEST(GpuFlag, ARaceFitsTheGpusSharedMemory) {
  const std::string race = "race --pattern random --targets 20000 --gpu ";
  const auto tooLarge = HasSubstr("shared: The table needs 78.1 KiB");
  EXPECT_THAT(runCli(race + "t4").output, tooLarge);
  EXPECT_THAT(runCli(race + "rtx3060").output,
              testing::AllOf(testing::Not(tooLarge), HasSubstr("A block takes up to 78.1 KiB")));
}

}  // namespace
}  // namespace atomlens::model_test
