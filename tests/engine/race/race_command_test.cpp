#include <fmt/core.h>
#include <gmock/gmock.h>

#include <sstream>

#include "base/files.h"
#include "base/parallel.h"
#include "common/run_cli.h"
#include "cuda/toolchain/toolkits.h"
#include "service/worker_client.h"

namespace atomlens {
namespace {

using testing::HasSubstr;

constexpr std::chrono::seconds kRaceLimit{300};

struct HeaderCase {
  std::string flags;
  std::string define = "-DVALUES";
  std::string extent = "all";
  bool sanitized = false;
};

// Builds a program of tests/fixtures/race around `folder`/raced.cuh.
std::filesystem::path built(const std::string& program, const std::string& define,
                            const std::filesystem::path& folder) {
  const ProgramOutput compiled = runProgram(
      {Toolkits().require(Piece::Nvcc), "-std=c++17", "-O2", "-arch=sm_90", define, "-I", folder,
       std::string(ATOMLENS_FIXTURES) + "/race/" + program, "-o", folder / "program"},
      kRaceLimit);
  EXPECT_EQ(compiled.status, 0);
  EXPECT_EQ(compiled.errors, "");
  return folder / "program";
}

std::filesystem::path builtAround(const HeaderCase& header, const std::filesystem::path& folder) {
  SCOPED_TRACE(header.flags);
  const ProgramOutput exported =
      runCli("race --model h100 --pattern random --count 2^15 " + header.flags + " " +
             shellLine({"-o", folder / "raced.cuh"}));
  EXPECT_EQ(exported.status, 0) << exported.errors;
  return built("use_header.cu", header.define, folder);
}

// Unlike runCli(), this leaves the GPU in sight.
nlohmann::json measuredRace(const std::string& flags) {
  const ProgramOutput ran = runProgram(
      shellWords(shellLine({ATOMLENS_CLI}) + " race --tune-time 0.02 --json " + flags), kRaceLimit);
  EXPECT_EQ(ran.status, 0) << flags << ": " << ran.errors;
  return nlohmann::json::parse(ran.output)["race"];
}

TEST(RaceCommand, RanksByTheModelWithoutAGpuAndSaysSo) {
  const std::string flags = "race --pattern skewed --targets 256 --operand 1";
  const ProgramOutput text = runCli(flags);
  EXPECT_EQ(text.status, 0);
  EXPECT_THAT(text.errors, HasSubstr("ranking by the model"));
  EXPECT_THAT(text.output,
              testing::AllOf(HasSubstr("nothing ran"), HasSubstr("Likely winner: Shared"),
                             HasSubstr("cluster: The table fits one block.")));
  const auto race =
      nlohmann::json::parse(runCli(flags + " --only direct,Shared --json").output)["race"];
  EXPECT_EQ(race["ranking"], nlohmann::json({"shared", "direct"}));
  EXPECT_EQ(race["entries"][1]["time"]["source"], "modelled");
  EXPECT_TRUE(race["entries"][1]["verified"].is_null());
}

TEST(RaceCommand, NamesTheFlagAtFault) {
  for (const std::string flags : {"--only fastest", "--op cas", "--export shared", "--gpu a99",
                                  "--tune-time soon", "--tolerance 2", "--tolerance nan"}) {
    const ProgramOutput ran = runCli("race " + flags);
    EXPECT_EQ(ran.status, 2) << flags;
    EXPECT_THAT(ran.errors, HasSubstr(flags.substr(0, flags.find(' '))));
  }
  EXPECT_EQ(runCli("race --device 0").status, 3);
}

TEST(RaceCommand, ListsLessAccurateStrategiesAndLetsThemWinOnlyOnRequest) {
  const std::string flags = "race --model h100 --type bf16 --operand loaded --count 2^17";
  const auto winnerWith = [&](const std::string& more) {
    return nlohmann::json::parse(
        runCli(flags + " --json " + more).output)["race"]["winner"]["strategy"];
  };
  EXPECT_THAT(runCli(flags).output,
              testing::AllOf(testing::ContainsRegex("packed .* 0.0039 .*less accurate"),
                             HasSubstr("how far the worst sum is off")));
  EXPECT_THAT(winnerWith("--only packed,global-replicated"), "global-replicated");
  EXPECT_THAT(winnerWith("--only packed,global-replicated --tolerance 1%"), "packed");

  const TemporaryFolder folder;
  const ProgramOutput none =
      runCli(flags + " --only direct " + shellLine({"-o", folder.path() / "a.cuh"}));
  EXPECT_EQ(none.status, 1);
  EXPECT_THAT(none.errors, HasSubstr("rounds once"));
  EXPECT_TRUE(is_empty(folder.path()));
}

TEST(RaceCommand, ReadsKeysAsTheyAreStored) {
  const TemporaryFolder folder;
  writeFile(folder.path() / "pixels", std::string(1U << 25, '\7'));
  const std::string flags = "race --model h100 --only shared --operand 1 --targets 256 ";
  const auto floorUs = [&](const std::string& keys) {
    return nlohmann::json::parse(
               runCli(flags + keys + " --json").output)["race"]["entries"][0]["time"]["median_us"]
        .get<double>();
  };
  const std::string pixels = shellLine({"--keys", folder.path() / "pixels", "--key-type", "u8"});
  EXPECT_THAT(runCli(flags + pixels).output, HasSubstr("2^25 u8 keys"));
  const std::string values =
      shellLine({"--values", folder.path() / "pixels", "--value-type", "u8"});
  EXPECT_THAT(runCli("race --model h100 --only direct --count 99 " + pixels + " " + values).output,
              HasSubstr("i32 add of a value per key (converted from u8)"));
  EXPECT_LT(floorUs(pixels), 0.4 * floorUs("--pattern same"));
}

TEST(RaceCommand, MarksWhatIsDeterministicAndWhatTheWorstCaseIs) {
  const std::string flags =
      "race --gpu h100 --pattern random --count 2^20 --targets 2^16 --width 4 --type f32";
  EXPECT_THAT(runCli(flags).output, testing::AllOf(testing::ContainsRegex("sort .* same "),
                                                   testing::ContainsRegex("direct .* vary "),
                                                   HasSubstr("Sort and gather gives the same ones"),
                                                   HasSubstr("On other keys: uniform")));
  const auto race =
      nlohmann::json::parse(runCli(flags + " --deterministic --accumulate --json").output)["race"];
  EXPECT_EQ(race["ranking"], nlohmann::json({"sort"}));
  EXPECT_EQ(race["accumulates"], true);
  EXPECT_THAT(runCli(flags + " --deterministic --only direct").output,
              HasSubstr("gives the same bits on every run"));
}

TEST(RaceCommand, CompilesASavedWinnerForAnotherTypeOfKey) {
  if (!Toolkits().newest(Piece::Nvrtc)) GTEST_SKIP() << whyMissing(Piece::Nvrtc);
  const TemporaryFolder folder;
  const std::string study = shellLine({folder.path() / "race.atomlens"});
  runCli("race --gpu h100 --pattern random --targets 256 --operand 1 --only shared -o " + study);
  const auto compiled = [&](const std::string& more) {
    return nlohmann::json::parse(runCli("compile " + study + more).output);
  };
  const auto plan = compiled(" --key-type i64");
  EXPECT_EQ(plan["most_targets"], 256);
  EXPECT_EQ(plan["stages"][1]["shared_bytes"], 1024);
  EXPECT_THAT(plan["cubin"].get<std::string>(), testing::StartsWith("f0VMR"));  // an ELF file
  EXPECT_NE(plan["cubin"], compiled("")["cubin"]);
  for (const std::string wrong : {" --key-type f32", " --strategy sort", " --strategy floor"}) {
    EXPECT_EQ(runCli(fmt::format("compile {}{}", study, wrong)).status, 2) << wrong;
  }
}

TEST(RaceCommand, AHeaderBuildsWithoutWarnings) {
  if (!Toolkits().newest(Piece::Nvcc)) GTEST_SKIP() << whyMissing(Piece::Nvcc);
  const TemporaryFolder folder;
  EXPECT_TRUE(
      exists(builtAround({"--targets 100 --type f16 --width 3 --export sort"}, folder.path())));
}

class RaceOnGpu : public testing::Test {
 protected:
  void SetUp() override {
    const Capabilities found = WorkerClient({ATOMLENS_CLI, "serve"}).capabilities();
    if (found.gpus.empty()) GTEST_SKIP() << found.whyNoGpu;
    arch = found.gpus.front().arch;
  }

  Arch arch;
};

TEST_F(RaceOnGpu, EveryStrategyIsVerified) {
  for (const std::string flags :
       {"--pattern skewed --targets 100", "--targets 1 --type f32 --operand loaded",
        "--pattern skewed --targets 70001 --type f16 --operand loaded",
        "--pattern skewed --targets 70001 --type f32 --operand index",
        "--pattern skewed --targets 70001 --type f32 --op min --operand loaded",
        "--pattern skewed --targets 1001 --type bf16 --operand loaded",
        "--pattern skewed --targets 40000 --type bf16x2 --operand loaded",
        "--pattern skewed --targets 20000 --type f32x4 --operand loaded",
        "--pattern random --targets 900001 --type f16 --operand -0.5",
        "--pattern skewed --targets 1001 --type f64 --operand loaded",
        "--pattern skewed --targets 1001 --type f32 --op max --operand loaded",
        "--targets 1 --type f64 --op min --operand loaded",
        "--pattern skewed --targets 40000 --type f64 --op max --operand index",
        "--pattern skewed --targets 70001 --type i64 --operand 3",
        "--pattern same --targets 70001 --operand 1 --accumulate",
        "--pattern skewed --targets 5001 --width 12 --type f32 --accumulate",
        "--pattern skewed --targets 1001 --width 40 --type bf16",
        "--pattern warp --targets 99 --width 33 --type f64 --op max"}) {
    const auto race = measuredRace("--count 300003 " + flags);
    EXPECT_EQ(race["source"], "measured");
    EXPECT_GE(race["ranking"].size(), 5U) << flags;
    for (const auto& entry : race["entries"]) {
      if (entry["time"].is_null() || entry["strategy"] == "floor") continue;
      EXPECT_EQ(entry.at("verification").at("verdict"), "passed") << flags << entry;
    }
  }
}

TEST_F(RaceOnGpu, HeadersAreRightForAnyCountAlignmentAndTableSize) {
  if (!Toolkits().newest(Piece::Nvcc)) GTEST_SKIP() << whyMissing(Piece::Nvcc);
  if (arch != Arch{90}) GTEST_SKIP() << "These headers are sized for an H100's shared memory.";
  const std::vector<HeaderCase> cases = {
      {"--export shared-replicated --targets 100 --operand 3", "-DLITERAL=3"},
      {"--export shared-padded --targets 4097 --type i64 --operand loaded"},
      {"--export passes --targets 65537 --operand 1", "-DLITERAL=1"},
      {"--export reduction --targets 1 --type f32 --operand loaded"},
      {"--export hot-keys --targets 100001 --type f16 --operand loaded"},
      {"--export packed --targets 1001 --type f32 --operand loaded"},
      {"--export run-length --targets 1001 --type f16 --operand loaded"},
      {"--export cluster --targets 70001 --operand loaded"},
      {"--export global-replicated --targets 1001 --type f32 --op max --operand loaded",
       "-DMAXIMUM"},
      {"--export warp-aggregated --targets 1001 --type f64 --operand loaded"},
      {"--export tree --targets 1 --type f32 --operand loaded"},
      {"--export narrow --targets 120001 --operand 1", "-DLITERAL=1", "all", true},
      {"--export partition --targets 300001 --operand 3", "-DLITERAL=3", "all", true},
      {"--export partition --targets 70001 --type f16 --operand loaded"},
      {"--export partition --targets 70001 --type f32 --op max --operand loaded", "-DMAXIMUM",
       "all", true},
      {"--export sort --targets 300001 --type f32 --operand loaded", "-DVALUES", "all", true},
      {"--export sort --targets 1001 --type f16 --width 3"},
      {"--export sort --targets 1001 --type bf16 --width 100", "-DVALUES", "all", true},
      {"--export sort --targets 601 --type f32 --width 769", "-DVALUES", "huge", true},
      {"--export direct --targets 1001 --type f32 --width 3"},
      {"--export shared --targets 101 --type i32 --width 3"},
      {"--export hot-keys --targets 1001 --type f32 --width 100", "-DVALUES", "all", true},
      {"--export run-length --targets 101 --type f16 --width 769"},
      {"--export packed --targets 1001 --type f32 --width 100", "-DVALUES", "huge"},
      {"--export bulk --targets 1001 --type f32 --width 100", "-DVALUES", "huge", true}};
  const std::filesystem::path sanitizer =
      Toolkits().require(Piece::Nvcc).parent_path() / "compute-sanitizer";
  parallelFor(cases.size(), [&](std::size_t k) {
    const TemporaryFolder folder;
    const std::string program = builtAround(cases[k], folder.path());
    EXPECT_EQ(runProgram({program, cases[k].extent}, kRaceLimit).output, "108 cases right\n")
        << cases[k].flags;
    for (const char* tool : {"memcheck", "racecheck"}) {
      if (!cases[k].sanitized || !exists(sanitizer)) continue;
      const ProgramOutput ran = runProgram(
          {sanitizer, "--tool", tool, "--error-exitcode", "9", program, "few"}, kRaceLimit);
      EXPECT_EQ(ran.status, 0) << cases[k].flags << ran.output.substr(0, 2000);
      EXPECT_THAT(ran.output, HasSubstr("6 cases right")) << cases[k].flags;
    }
  });
  if (!exists(sanitizer))
    GTEST_SKIP() << "The headers are right, but there is no compute-sanitizer beside nvcc.";
}

TEST_F(RaceOnGpu, TheWinnerIsAsAccurateAsSummingWideAndRoundingOnce) {
  if (!Toolkits().newest(Piece::Nvcc)) GTEST_SKIP() << whyMissing(Piece::Nvcc);
  if (arch != Arch{90}) GTEST_SKIP() << "The program around the header is built for sm_90.";
  const std::vector<std::string> types = {"f16", "bf16", "f32", "f64"};
  const std::array<TemporaryFolder, 4> folders;
  for (std::size_t k = 0; k < types.size(); ++k) {
    measuredRace("--pattern skewed --targets 2^20 --operand loaded --type " + types[k] + " " +
                 shellLine({"-o", folders.at(k).path() / "raced.cuh"}));
  }
  parallelFor(types.size(), [&](std::size_t k) {
    const ProgramOutput ran =
        runProgram({built("real_sums.cu", "-DVALUES", folders.at(k).path())}, kRaceLimit);
    EXPECT_EQ(ran.status, 0) << types[k];
    std::istringstream lines(ran.output);
    std::string data;
    int sets = 0;
    for (double ours = 0, loop = 0; lines >> data >> ours >> loop; ++sets) {
      // Two orders of adding round differently; 16-bit types hide that behind their last rounding.
      EXPECT_LE(ours, (k < 2 ? 1.02 : 2) * loop) << types[k] << " " << data;
      RecordProperty(types[k] + " " + data, fmt::format("{} against {}", ours, loop));
    }
    EXPECT_EQ(sets, 4) << types[k] << ": " << ran.output;
  });
}

}  // namespace
}  // namespace atomlens
