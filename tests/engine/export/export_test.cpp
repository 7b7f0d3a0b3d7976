#include <gmock/gmock.h>

#include <map>

#include "base/files.h"
#include "base/text.h"
#include "common/csv_row.h"
#include "common/experiments.h"
#include "common/run_cli.h"
#include "cuda/toolchain/toolkits.h"
#include "experiment/source/kernel_source.h"
#include "report/cuda_program.h"
#include "report/files.h"
#include "report/tables.h"

namespace atomlens {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kSavedStudy = ATOMLENS_FIXTURES "/studies/version1.atomlens";

TEST(Csv, TextStaysTextAndInItsCell) {
  TableWriter csv;
  csv.text("=1+1").text(" @x").text("-i").text("-2.5").text("a;=b").text("say \"x\",\r\ny");
  csv.number(std::nullopt).number(0).number(0.1).number(std::nan("")).endRow();
  EXPECT_EQ(csv.str(), "'=1+1,' @x,'-i,-2.5,\"a;=b\",\"say \"\"x\"\",\r\ny\",,0,0.1,\n");
}

TEST(Csv, AsJsonLinesTextAndNumbersStayApart) {
  TableWriter rows(TableFormat::JsonLines);
  rows.text("-i").text("13.0").text("a\n\"b\"").text("").number(13).number(std::nan("")).endRow();
  EXPECT_EQ(rows.str(), R"(["-i","13.0","a\n\"b\"",null,13,null])"
                        "\n");
}

TEST(Csv, HasEveryAxisAndCounterAndLeavesAbsentFiguresEmpty) {
  const Result ran = loadStudy(kSavedStudy).results[0];
  const Study study{
      .results = {ran,
                  {.source = Source::Modelled, .gpu = ran.gpu, .launch = ran.launch},
                  {.gpu = ran.gpu, .launch = ran.launch, .failure = Failure{.message = "=bad"}}}};
  const std::string csv = resultsTable(reportOf(study, {}).results);
  const auto recorded = csvRow(csv, 1);
  for (const Axis& each : axes()) EXPECT_TRUE(recorded.contains(std::string(each.name)));
  for (const CounterInfo& info : counterInfos()) EXPECT_NE(recorded.at(std::string(info.key)), "");
  EXPECT_EQ(std::stod(recorded.at("median_us")), ran.timing->medianUs());
  EXPECT_EQ(recorded.at("count"), "33554432");
  EXPECT_EQ(recorded.at("grid"), "1056");
  EXPECT_EQ(recorded.at("stride"), "");
  EXPECT_EQ(recorded.at("wavefronts_per_request"), "");
  EXPECT_EQ(recorded.at("lowering"), "native");

  const auto modelled = csvRow(csv, 2);
  EXPECT_EQ(modelled.at("time_source"), "modelled");
  EXPECT_EQ(modelled.at("median_us"), modelled.at("model_us"));
  EXPECT_EQ(modelled.at("red_sectors"), "");

  const auto failed = csvRow(csv, 3);
  for (const char* key : {"median_us", "model_us", "sectors_per_request"})
    EXPECT_EQ(failed.at(key), "");
  EXPECT_EQ(failed.at("failure"), "'=bad");
}

TEST(Html, HoldsTheStudyAndNothingFromOutside) {
  const std::string html = reportHtml(reportOf(loadStudy(kSavedStudy), "Counters"));
  EXPECT_THAT(html, AllOf(HasSubstr("<h1>Counters</h1>"), HasSubstr("One counter for every lane"),
                          HasSubstr("Recorded on NVIDIA H100 80GB HBM3 · driver 580"),
                          HasSubstr("Measured on NVIDIA H200"), HasSubstr("class=\"bar shared\""),
                          HasSubstr("CAS retry loop"), HasSubstr("LDSLK"), HasSubstr("32 sectors"),
                          HasSubstr("id=\"result-3\" open"), HasSubstr("id=\"result-1\"><")));
  for (const char* outside : {"http:", "https:", "<script", "<link", "nan%", "inf%"}) {
    EXPECT_THAT(html, Not(HasSubstr(outside)));
  }
  EXPECT_THAT(reportHtml({}), HasSubstr("</html>"));
}

TEST(Html, DrawsAReducedCountAtTheFullOne) {
  Result whole = loadStudy(kSavedStudy).results[0];
  whole.experiment.count = whole.launch.count = 1 << 25;
  whole.timing = {Timing{{800}}};
  Result cut = whole;
  cut.launch.count = 1 << 20;
  cut.timing = {Timing{{100}}};
  const std::string html = reportHtml(reportOf(Study{.results = {whole, cut}}, {}));
  EXPECT_THAT(html, AllOf(HasSubstr("modelled\" style=\"width:100.00%\"></i><span class=\"value\" "
                                    "style=\"left:100.00%\">≈ 3.2 ms · from 2^20<"),
                          HasSubstr("left:25.00%\">800 µs<"), HasSubstr("scaled from 100 µs")));
}

TEST(Html, DrawsARacesTimesAsBars) {
  const TemporaryFolder folder;
  const std::string page = folder.path() / "race.html";
  const auto pageOf = [&](const std::string& source) {
    runCli("race --pattern skewed --targets 256 --operand 1 --count 2^27 " + source + " -o " +
           shellLine({page}));
    return readFile(page);
  };
  const auto hatched = HasSubstr(R"(modelled" style="width:)");
  EXPECT_THAT(pageOf("--recorded h100"),
              AllOf(HasSubstr("<th>direct</th>"), HasSubstr("width:100.00%"), Not(hatched)));
  EXPECT_THAT(pageOf("--gpu t4"), AllOf(hatched, Not(HasSubstr("<th>cub</th>"))));
}

TEST(Html, ShowsMarkupInAnyTextAsText) {
  const std::string markup = "<blink>\"&";
  Study study = loadStudy(kSavedStudy);
  study.notes = markup + "\xff";
  for (Result& result : study.results) {
    result.gpu->name = result.gpu->driver = result.toolkit = result.date = markup;
    result.verification->detail = result.verification->caveat = markup;
    for (Code& code : result.code) code.cuda = code.toolkit = markup;
  }
  study.results[0].code[0].sass = Maybe<std::string>::absent(markup);
  study.results[0].counters = Maybe<Counters>::absent(markup);
  study.results[1].timing = {};
  study.results[1].failure = {.message = markup};
  Report report = reportOf(study, markup);
  report.pictures.push_back({markup, markup, markup});
  EXPECT_THAT(reportHtml(report), AllOf(Not(HasSubstr("<blink")), Not(HasSubstr("\xff")),
                                        HasSubstr("&lt;blink&gt;&quot;&amp;")));
}

TEST(CudaProgram, HasTheVeryKernelAndTheCountThatRan) {
  Result result = loadStudy(kSavedStudy).results[1];
  result.launch.count = 4096;
  result.code[0].cuda = "planted();";
  result.gpu->name = "GPU */ planted(); /*";
  const std::string program = cudaProgram(result, "my test.cu");
  EXPECT_THAT(program, AllOf(HasSubstr(kernelSource(result.experiment, {90}).cuda),
                             HasSubstr("kCount = 4096;"), HasSubstr("reduced"),
                             HasSubstr("-arch=sm_90 -o './my test' './my test.cu'"),
                             HasSubstr("ncu --kernel-name scatter")));
  EXPECT_EQ(program.find("planted", program.find("*/")), std::string::npos);
}

TEST(CudaProgram, ResetsInTheOrderOfTheCacheSetting) {
  const std::string warm = cudaProgram({}, "a.cu");
  const std::string cold = cudaProgram({.experiment = {.cache = Cache::Cold}}, "a.cu");
  EXPECT_LT(warm.find("zero(flush"), warm.find("zero(table"));
  EXPECT_GT(cold.find("zero(flush"), cold.find("zero(table"));
}

class CudaProgramBuilds : public testing::TestWithParam<const char*> {};

TEST_P(CudaProgramBuilds, WithNvccAndNoWarning) {
  const auto nvcc = Toolkits().newest(Piece::Nvcc);
  if (!nvcc) GTEST_SKIP() << "nvcc is not installed";
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "program.cu";
  saveAs(file, {.results = {{.experiment = experimentOf(GetParam()), .source = Source::Modelled}}});
  const ProgramOutput built =
      runProgram({nvcc->path, "-std=c++17", "-arch=sm_90", "-Werror=all-warnings", "-c", "-o",
                  folder.path() / "program.o", file},
                 std::chrono::seconds(600));
  EXPECT_EQ(built.status, 0) << built.errors;
}

INSTANTIATE_TEST_SUITE_P(
    Varied, CudaProgramBuilds,
    testing::Values(
        "--pattern skewed --space shared --targets 2^15 --operand loaded --measure latency",
        "--space cluster --type f16 --result used --opaque", "--workload reduce-tuned",
        "--width 3 --pattern random --operand loaded"));

TEST(ShowCommand, PrintsAStudyWithoutGpuOrToolkit) {
  const std::string show = "show " + shellLine({kSavedStudy});
  const ProgramOutput table = runCli(show, "ATOMLENS_TOOLKITS=none");
  EXPECT_EQ(table.status, 0) << table.errors;
  EXPECT_THAT(table.output, AllOf(HasSubstr("2 pinned"), HasSubstr("CAS loop"),
                                  HasSubstr("NVIDIA H200"), HasSubstr("Notes\n  One counter")));
  EXPECT_THAT(runCli(show + " --result 3 --print sass", "ATOMLENS_TOOLKITS=none").output,
              AllOf(HasSubstr("Findings"), HasSubstr("LDSLK")));
  EXPECT_EQ(cliResult(show)["traffic"]["sectors_per_request"], 4);
  EXPECT_THAT(runCli(show + " --csv").output, testing::StartsWith("name,gpu,"));
  for (const char* bad :
       {" --result 0", " --result 5", " --result 1x", " --csv --json", " -o a.png", ".missing"}) {
    const ProgramOutput refused = runCli(show + bad);
    EXPECT_EQ(refused.status, 2) << bad;
    EXPECT_EQ(refused.output, "") << bad;
  }
}

TEST(ShowCommand, AndRunWriteEachKindOfFileBySuffix) {
  const TemporaryFolder folder;
  const std::map<std::string, std::string> contents = {{"a.CSV", "median_us"},
                                                       {"a.html", "<!DOCTYPE html>"},
                                                       {"a.json", "\"findings\""},
                                                       {"a.cu", "__shared__ float"},
                                                       {"a.atomlens", "\"samples_us\""}};
  for (std::string command : {"show " + shellLine({kSavedStudy}),
                              std::string("run --recorded h100 --space shared --type f32")}) {
    for (const auto& [name, part] : contents) command += " -o " + shellLine({folder.path() / name});
    const ProgramOutput ran = runCli(command, "ATOMLENS_TOOLKITS=none");
    ASSERT_EQ(ran.status, 0) << ran.errors;
    for (const auto& [name, part] : contents) {
      EXPECT_THAT(readFile(folder.path() / name), HasSubstr(part));
      std::filesystem::remove(folder.path() / name);
    }
  }
}

}  // namespace
}  // namespace atomlens
