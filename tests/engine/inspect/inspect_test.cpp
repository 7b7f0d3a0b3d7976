#include "inspect/inspect.h"

#include <gmock/gmock.h>

#include "common/expect_error.h"
#include "engine/sass/fixtures.h"
#include "support/process.h"
#include "toolchain/toolkits.h"

namespace atomlens {
namespace {

using testing::Contains;
using testing::ElementsAre;

const std::filesystem::path kSamples = ATOMLENS_FIXTURES "/sass";
const std::string kLargest = "largest(float*, float const*)";
const std::string kHistogram = "void stats::histogram<float>(int const*, float*)";

// "name: sm_35 lock-loop, sm_50 cas-loop"
std::vector<std::string> summary(const Inspection& inspection) {
  std::vector<std::string> lines;
  for (const InspectedKernel& kernel : inspection.kernels) {
    std::string line = kernel.name + ":";
    for (const InspectedCode& code : kernel.code) {
      line += (code.kernel.arch ? " " + code.kernel.arch->name() + " " : " ");
      line += loweringName(code.classification.lowering);
    }
    lines.push_back(line);
  }
  return lines;
}

class Inspect : public testing::Test {
 protected:
  std::filesystem::path saved(const std::string& name, std::string_view bytes) const {
    writeFile(folder_.path() / name, bytes);
    return folder_.path() / name;
  }

  static void expectRefusal(const std::filesystem::path& file, const std::string& reason,
                            const InspectOptions& options = {}) {
    EXPECT_THAT([&] { inspect(file, options); }, throwsError(ErrorKind::BadInput, reason));
  }

  static bool hasTools() {
    const Toolkits toolkits;
    return toolkits.newest(Piece::Nvcc) && toolkits.newest(Piece::Nvdisasm) &&
           toolkits.newest(Piece::Cuobjdump);
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(Inspect, GroupsAListingsArchitecturesUnderDemangledNames) {
  const std::filesystem::path file = kSamples / "histogram.cuobjdump.sass";
  EXPECT_THAT(summary(inspect(file)),
              testing::UnorderedElementsAre(
                  "f: sm_35 none sm_50 none sm_90 none",
                  kLargest + ": sm_35 cas-loop sm_50 cas-loop sm_90 cas-loop",
                  kHistogram + ": sm_35 lock-loop sm_50 cas-loop sm_90 cas-loop"));
  EXPECT_THAT(summary(inspect(file, {.archs = {{90}, {35}}, .nameFilter = "stats::"})),
              ElementsAre(kHistogram + ": sm_90 cas-loop sm_35 lock-loop"));
  EXPECT_EQ(inspect(file, {.onlyAtomics = true}).kernels.size(), 2);
  expectRefusal(file, "no SASS for sm_80. Choose --arch from sm_35, sm_50, sm_90",
                {.archs = {{80}}});
  expectRefusal(file, "none of its 9 kernels has 'sort'", {.nameFilter = "sort"});
}

TEST_F(Inspect, ReadsAListingHoweverItWasSaved) {
  const std::string clean = sass::fixtureText("histogram.nvdisasm.sass");
  std::string windows = "PS C:\\> nvdisasm -gi a.cubin\r\nEXIT\r\n";
  for (const char c : clean) windows += c == '\n' ? "\r\n" : std::string(1, c);
  std::string utf16 = "\xff\xfe";
  for (const char c : windows) utf16 += {c, '\0'};
  EXPECT_THAT([&] { inspect(saved("wide.txt", utf16)); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("save it as UTF-8")));
  for (const std::string& text : {clean, windows, "\xef\xbb\xbf" + clean, clean + clean}) {
    EXPECT_THAT(summary(inspect(saved("listing.txt", text))),
                ElementsAre(kLargest + ": sm_90 cas-loop", kHistogram + ": sm_90 cas-loop",
                            "f: sm_90 none"));
  }
}

TEST_F(Inspect, AFragmentTakesTheArchitectureThatIsAskedFor) {
  const auto file = saved("paste", "ATOMS.ADD RZ, [R2], R5 ;\n");
  EXPECT_THAT(summary(inspect(file)), ElementsAre("(unnamed): native"));
  EXPECT_THAT(summary(inspect(file, {.archs = {{75}}})), ElementsAre("(unnamed): sm_75 native"));
}

TEST_F(Inspect, SaysWhyAFileHasNothingToShow) {
  expectRefusal(kSamples / "absent.cu", "absent.cu: cannot be read");
  expectRefusal(kSamples, "not a regular file");
  expectRefusal(kSamples / "histogram.ptx", "is PTX");
  expectRefusal(saved("empty.cu", "\n"), "is empty");
  expectRefusal(saved("notes.txt", "ATOMICS ARE SLOW\n"), "has no SASS instructions");
  const auto huge = saved("huge.sass", "");
  resize_file(huge, 1ULL << 30);
  expectRefusal(huge, "past the limit");
}

TEST_F(Inspect, CompilesSourceWithItsHeadersAndMacros) {
  if (!hasTools()) GTEST_SKIP() << "needs nvcc, nvdisasm and cuobjdump";
  const auto file = saved("my $kernel.cu",
                          "#include \"histogram.cu\"\n"
                          "__global__ void own(COUNTER* p) {\n  atomicAdd(p, 2);\n}\n");
  const Inspection found = inspect(
      file, {.includeFolders = {kSamples}, .definitions = {"COUNTER=int"}, .nameFilter = "own"});
  ASSERT_THAT(summary(found), ElementsAre("own(int*): sm_90 native"));
  const InspectedCode& code = found.kernels[0].code[0];
  EXPECT_EQ(code.kernel.instructions[code.classification.sites.at(0).instruction].sourceLine, 3);
  EXPECT_EQ(code.findings.at(0).id, "compiler-aggregation");

  std::stop_source cancel;
  cancel.request_stop();
  EXPECT_THAT([&] { inspect(file, {.stop = cancel.get_token()}); },
              throwsError(ErrorKind::Failed, "Cancelled"));
}

TEST_F(Inspect, NamesATemplateThatWasNotCompiled) {
  if (!hasTools()) GTEST_SKIP() << "needs nvcc, nvdisasm and cuobjdump";
  const auto file = saved("templates.cu", R"(
    // template <class T> __global__ void old(T* p) {}
    /* template <class T> __global__ void older(T* p) {} */
    template <class T> __device__ void step(T* p) { atomicAdd(p, 1); }
    namespace own { template <class T> __global__ void add(T* p) { step(p); } }
    template <int N = sizeof(int)>
    __global__ void __launch_bounds__(256) ad (int* p, void (*f)(int)) { step(p + N); }
    template __global__ void own::add<float>(float*);)");
  EXPECT_THAT(inspect(file).notices, ElementsAre(testing::HasSubstr("template 'ad' was not")));
}

TEST_F(Inspect, FindsTheCubinsInABinary) {
  if (!hasTools()) GTEST_SKIP() << "needs nvcc, nvdisasm and cuobjdump";
  const auto build = [&](const std::string& kind, const std::string& code) {
    auto file = saved(code + kind, "");
    const ProgramOutput reply =
        runProgram({Toolkits().require(Piece::Nvcc), kind, "-arch=compute_80", "-code=" + code,
                    "-o", file, kSamples / "histogram.cu"},
                   std::chrono::seconds(300));
    EXPECT_EQ(reply.status, 0) << reply.errors;
    return file;
  };
  EXPECT_THAT(summary(inspect(build("-c", "sm_80"))), Contains(kLargest + ": sm_80 cas-loop"));
  const auto cubin = build("-cubin", "sm_86");
  EXPECT_THAT(summary(inspect(cubin)), Contains(kHistogram + ": sm_86 cas-loop"));
  expectRefusal(saved("cut.cubin", readFile(cubin).substr(0, 500)), "could not read the cubin");
  expectRefusal(build("-fatbin", "compute_80"), "holds only PTX");
  expectRefusal("/bin/sh", "has no CUDA device code");
}

}  // namespace
}  // namespace atomlens
