#include "report/cuda_program.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/process.h"
#include "base/refuse.h"
#include "base/text.h"
#include "base/text_table.h"
#include "base/units.h"
#include "base/version.h"
#include "experiment/check/checked_kernel.h"
#include "experiment/describe.h"
#include "experiment/source/kernel_source.h"
#include "experiment/source/spelling.h"
#include "experiment/source/template.h"
#include "jobs/measure/measurement.h"

namespace atomlens {
namespace {

// Text from a study or a user must not end the comment that it stands in, nor its line.
std::string commentSafe(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const char last = safe.empty() ? ' ' : safe.back();
    if ((last == '*' && c == '/') || (last == '/' && c == '*')) safe += ' ';
    safe += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  if (safe.ends_with('\\')) safe += '.';
  return safe;
}

std::string paragraph(std::string_view text) {
  std::string plain(text);
  std::ranges::replace(plain, '\\', '/');  // at the end of a line it would join the next one
  return wrappedText(commentSafe(plain), 2) + "\n";
}

std::vector<std::string> metricsOf(const Experiment& experiment) {
  using enum Counter;
  std::vector<Counter> counters = {SharedAtomicInstructions, SharedAtomicWavefronts,
                                   SharedAtomicConflicts, SharedLoadWavefronts,
                                   SharedStoreWavefronts};
  if (experiment.workload != Workload::Scatter) {
    counters.push_back(RedRequests);
  } else if (experiment.space == Space::Global && experiment.op == Op::Plain) {
    counters = {LoadRequests, LoadSectors, StoreRequests, StoreSectors};
  } else if (experiment.space == Space::Global) {
    counters = {RedRequests, RedSectors,     RedL2Requests,      AtomRequests,
                AtomSectors, AtomL2Requests, L2AtomicLoadHottest};
  }
  counters.push_back(DramBytes);
  return mapped<std::string>(counters, [](Counter each) { return counterInfo(each).metric; });
}

class ProgramWriter {
 public:
  explicit ProgramWriter(const Result& result)
      : result_(result),
        experiment_(result.experiment),
        arch_(result.gpu ? result.gpu->arch : Arch{}),
        kernel_(kernelSource(experiment_, arch_)),
        type_(elementType(experiment_)) {}

  std::string write(std::string_view fileName) const {
    const auto arguments =
        mapped(kernel_.parameters, [&](Parameter each) { return argument(each); });
    return fillKernel("standalone.cu", {{"header", header(fileName)},
                                        {"kernel", std::string(trimmed(kernel_.cuda))},
                                        {"type", std::string(typeInfo(type_).cuda)},
                                        {"count", std::to_string(count())},
                                        {"block", std::to_string(blockOf(experiment_))},
                                        {"shared", std::to_string(kernel_.dynamicSharedBytes)},
                                        {"helpers", helpers()},
                                        {"grid", grid()},
                                        {"elements", elements()},
                                        {"buffers", buffers()},
                                        {"reset", reset()},
                                        {"name", kernel_.name},
                                        {"arguments", join(arguments, ", ")},
                                        {"epilogue", epilogue()}});
  }

 private:
  bool takes(Parameter parameter) const {
    return std::ranges::count(kernel_.parameters, parameter) > 0;
  }

  std::uint32_t count() const {
    return result_.timing ? std::min(result_.launch.count, operationsOf(experiment_))
                          : operationsOf(experiment_);
  }

  std::string header(std::string_view fileName) const {
    std::string text = paragraph(describe(experiment_));
    if (result_.timing) {
      text += paragraph(fmt::format(
          "{} for {} operations{}, launch latency included. {}.",
          formatTime(result_.timing->medianUs()), formatCount(count()),
          result_.countWasReduced() ? " (reduced to fit the time limit)" : "", stampOf(result_)));
    }
    const std::filesystem::path file = fileName;
    const std::string source = commentSafe(shellLine({"./" + file.string()}));
    const std::string program = commentSafe(shellLine({"./" + file.stem().string()}));
    return text + fmt::format(
                      "  Build and time it (for another GPU, change -arch):\n"
                      "    nvcc -std=c++17 -O2 -lineinfo -arch={0} -o {1} {2}\n"
                      "    {1}\n\n"
                      "  Read its counters:\n"
                      "    ncu --kernel-name {3} --replay-mode application \\\n"
                      "      --cache-control none --clock-control none --metrics \\\n"
                      "{4} \\\n"
                      "      {1} --once\n\n"
                      "  The same, with its result verified and explained:\n"
                      "    {5}\n\n"
                      "  Written by AtomLens {6}. MIT licence.",
                      arch_.name(), program, source, kernel_.name,
                      join(metricsOf(experiment_), ",\\\n"), commentSafe(commandLine(experiment_)),
                      programVersion());
  }

  std::string helpers() const {
    if (!takes(Parameter::Input)) return {};
    return fmt::format(
        "\n{}\n"
        "// Operands from 1 to 7.\n"
        "__global__ void fillInput(Element* input, size_t elements) {{\n"
        "  for (size_t k = size_t(blockIdx.x) * blockDim.x + threadIdx.x; k < elements;\n"
        "       k += size_t(gridDim.x) * blockDim.x) {{\n"
        "    const unsigned value = 1 + mix(unsigned(k)) % 7;\n"
        "    input[k] = {};\n"
        "  }}\n"
        "}}\n",
        fillKernel("mix.cuh"), spellConverted(type_, "value"));
  }

  std::string grid() const {
    const std::uint32_t blocks = launchOf(experiment_, 1).grid;
    if (blocks == launchOf(experiment_, 1000).grid) return std::to_string(blocks);
    if (!isScatter() || experiment_.space != Space::Cluster) return "wholeGpu";
    return fmt::format("(wholeGpu + {0} - 1) / {0} * {0}", experiment_.clusterSize);
  }

  std::string elements() const {
    const auto inGridOf = [this](std::uint32_t blocks) {
      return tableElements(experiment_, {operationsOf(experiment_), blockOf(experiment_), blocks});
    };
    return fmt::format("{}{}", inGridOf(1) == inGridOf(2) ? "" : "size_t(grid) * ", inGridOf(1));
  }

  std::string buffers() const {
    std::vector<std::string> lines;
    if (takes(Parameter::Input)) {
      const std::uint32_t inputs = operationsOf(experiment_);
      lines.push_back(fmt::format("Element* input = allocate<Element>({});", inputs));
      lines.push_back(fmt::format("fillInput<<<wholeGpu, 256>>>(input, {});", inputs));
    }
    if (takes(Parameter::Seen))
      lines.emplace_back("Element* seen = allocate<Element>(size_t(grid) * kBlock);");
    if (takes(Parameter::Cycles)) lines.emplace_back("long long* cycles = allocate<long long>(1);");
    if (kernel_.dynamicSharedBytes > 0) {
      lines.push_back(
          fmt::format("CHECK(cudaFuncSetAttribute({}, cudaFuncAttributeMaxDynamicSharedMemorySize, "
                      "kSharedBytes));",
                      kernel_.name));
    }
    lines.emplace_back("CHECK(cudaDeviceSynchronize());");
    return join(lines, "\n");
  }

  std::string reset() const {
    const std::string table = "zero(table, tableElements * sizeof(Element));";
    const std::string flush = "zero(flush, flushBytes);";
    return experiment_.cache == Cache::Warm
               ? flush + "  // first, so that as much of the table as fits stays in L2\n" + table
               : table + "\n" + flush + "  // last, so that none of the table stays in L2";
  }

  std::string argument(Parameter parameter) const {
    switch (parameter) {
      case Parameter::Table: return "table";
      case Parameter::Input: return "input";
      case Parameter::Seen: return "seen";
      case Parameter::Cycles: return "cycles";
      case Parameter::Count: return "count";
      case Parameter::Zero: return "0";
      case Parameter::Initial: return "Element{}";
      case Parameter::Keys: break;
    }
    return {};
  }

  std::string epilogue() const {
    if (!takes(Parameter::Cycles)) return "return 0;";
    return "long long spent = 0;\n"
           "CHECK(cudaMemcpy(&spent, cycles, sizeof spent, cudaMemcpyDeviceToHost));\n"
           "const size_t steps = (count - 1) / (size_t(grid) * kBlock) + 1;\n"
           "printf(\"latency %.1f cycles a step\\n\", double(spent) / steps);\n"
           "return 0;";
  }

  bool isScatter() const { return experiment_.workload == Workload::Scatter; }

  const Result& result_;
  const Experiment& experiment_;
  Arch arch_;
  KernelSource kernel_;
  Type type_;
};

}  // namespace

void requireStandAlone(const Experiment& experiment) {
  if (!experiment.keys || experiment.workload != Workload::Scatter) return;
  refuse("A stand-alone program cannot hold your keys. Export the header of a race instead.");
}

std::string cudaProgram(const Result& result, std::string_view fileName) {
  requireStandAlone(result.experiment);
  return ProgramWriter(result).write(fileName);
}

}  // namespace atomlens
