#include "experiment/source/scatter_source.h"

#include <fmt/core.h>

#include "base/text.h"
#include "experiment/axes.h"
#include "experiment/indices.h"
#include "experiment/numbers.h"
#include "experiment/source/spelling.h"
#include "experiment/source/template.h"
#include "experiment/source/update.h"
#include "experiment/types.h"

namespace atomlens {
namespace {

constexpr std::uint32_t kMaxStaticSharedBytes = 48 * 1024;

// On lines of their own where they would make the kernel's first line too long to read.
std::string parameterList(const std::vector<std::string>& declarations) {
  constexpr std::size_t kRoom = 44;
  if (std::string oneLine = join(declarations, ", "); oneLine.size() <= kRoom) return oneLine;
  std::string text;
  for (std::size_t k = 0; k < declarations.size(); ++k) {
    text += (k == 0 ? "" : ",") + std::string(k % 3 == 0 ? "\n    " : " ") + declarations[k];
  }
  return text;
}

class ScatterWriter {
 public:
  ScatterWriter(const Experiment& experiment, Arch arch)
      : e_(experiment),
        type_(typeInfo(experiment.type).cuda),
        update_(updateSource(experiment, arch)),
        chained_(experiment.measure == Measure::Latency),
        loaded_(experiment.operand.kind == Operand::Kind::Loaded),
        manual_(experiment.aggregation == Aggregation::Manual),
        operation_(hasRows(experiment) ? "j" : "i") {}

  KernelSource write() const {
    KernelSource source{.name = "scatter"};
    std::vector<std::string> declarations;
    const auto pass = [&](bool needed, Parameter parameter, const std::string& declaration) {
      if (!needed) return;
      source.parameters.push_back(parameter);
      declarations.push_back(declaration);
    };
    const bool global = e_.space == Space::Global;
    pass(true, Parameter::Table, type_ + (global ? "* table" : "* tables"));
    pass(e_.keys != nullptr, Parameter::Keys, "const unsigned* keys");
    pass(loaded_, Parameter::Input, "const " + type_ + "* input");
    pass(usesResult(e_), Parameter::Seen, type_ + "* seen");
    pass(chained_, Parameter::Cycles, "long long* cycles");
    pass(true, Parameter::Count, "unsigned count");
    pass(e_.opaque || chained_, Parameter::Zero, "unsigned zero");
    pass(!global, Parameter::Initial, type_ + " initial");

    const std::uint32_t sharedBytes = targetsPerBlock(e_) * typeInfo(e_.type).bytes;
    if (sharedBytes > kMaxStaticSharedBytes) source.dynamicSharedBytes = sharedBytes;
    const std::string table =
        source.dynamicSharedBytes
            ? fmt::format("extern __shared__ {} table[];  // launch with {} bytes", type_,
                          sharedBytes)
            : fmt::format("__shared__ {} table[{}];", type_,
                          e_.space == Space::Cluster ? "slice" : "targets");
    source.cuda = fillKernel(fmt::format("scatter_{}.cu", axis(AxisId::Space).get(e_)),
                             {{"preamble", preamble()},
                              {"parameters", parameterList(declarations)},
                              {"table", table},
                              {"loop", loop()},
                              {"slice", std::to_string(targetsPerBlock(e_))},
                              {"blocks", std::to_string(e_.clusterSize)}});
    return source;
  }

 private:
  std::string preamble() const {
    std::string text;
    const bool groups = manual_ || e_.space == Space::Cluster;
    if (const std::string_view header = typeInfo(e_.type).header; !header.empty()) {
      text += fmt::format("#include <{}>\n", header);
    }
    if (e_.api == Api::AtomicRef) text += "#include <cuda/atomic>\n";
    if (groups) text += "#include <cooperative_groups.h>\n";
    if (manual_) text += "#include <cooperative_groups/reduce.h>\n";
    if (groups) text += "namespace cg = cooperative_groups;\n";
    if (!text.empty()) text += "\n";
    if (!formulaOf(e_) && !e_.keys) text += fillKernel("mix.cuh") + "\n";
    if (e_.pattern == Pattern::Skewed) text += fillKernel("zipf.cuh") + "\n";
    if (!update_.helper.empty()) text += update_.helper + "\n";
    text += tableConstants();
    if (loaded_ && !loadsInOrder(e_))
      text += fmt::format("constexpr unsigned inputs = {};\n", countOf(e_));
    if (e_.space == Space::Cluster) text.pop_back();  // its template adds one more constant
    return text;
  }

  std::string tableConstants() const {
    if (!hasRows(e_)) return fmt::format("constexpr unsigned targets = {};\n", targetsOf(e_));
    return fmt::format(
        "constexpr unsigned rows = {};\nconstexpr unsigned width = {};\n{}", targetsOf(e_),
        e_.width, e_.space == Space::Shared ? "constexpr unsigned targets = rows * width;\n" : "");
  }

  std::string index() const {
    if (e_.keys) return "keys[i]";
    if (const auto formula = formulaOf(e_)) return formula->cuda();
    std::string bits = e_.seed ? fmt::format("mix(i + {:#x}u)", seedOffset(e_.seed)) : "mix(i)";
    if (e_.pattern == Pattern::Random) return bits;
    const ZipfCurve curve = ZipfCurve::over(targetsOf(e_), e_.skew);
    return fmt::format("zipf({}, {}, {}, {})", bits, spellLiteral(Type::F32, curve.slope),
                       spellLiteral(Type::F32, curve.base), spellLiteral(Type::F32, curve.power));
  }

  std::string operand() const {
    if (loaded_) return loadsInOrder(e_) ? "input[" + operation_ + "]" : "input[index % inputs]";
    if (e_.operand.kind == Operand::Kind::Index) return spellConverted(e_.type, operation_);
    return spellLiteral(e_.type, parseLiteral(e_.operand.literal));
  }

  std::string combiner() const {
    switch (e_.op) {
      case Op::Min: return "less";
      case Op::Max: return "greater";
      case Op::And: return "bit_and";
      case Op::Or: return "bit_or";
      case Op::Xor: return "bit_xor";
      default: return "plus";
    }
  }

  void addAddress(std::vector<std::string>& lines) const {
    if (hasRows(e_)) lines.emplace_back("unsigned i = j / width;  // a thread for each value");
    lines.push_back(fmt::format("unsigned index = {};", index()));
    if (hasIdleLanes(e_)) lines.emplace_back("if (index == ~0u) continue;  // an idle lane");
    lines.emplace_back(hasRows(e_) ? "unsigned element = index % rows * width + j % width;"
                                   : "unsigned element = index % targets;");
    if (e_.opaque) {
      lines.push_back(fmt::format(
          "element ^= {} & zero;  // adds nothing, but the compiler cannot tell", operation_));
    }
    if (chained_) {
      lines.push_back(fmt::format("element ^= {} & zero;  // waits for the last update",
                                  spellDependent(e_.type, "old")));
    }
    lines.push_back(fmt::format("{} value = {};", type_, operand()));
    lines.push_back(type_ + "* target = " +
                    (e_.space == Space::Cluster
                         ? "cluster.map_shared_rank(&table[element % slice], element / slice);"
                         : "&table[element];"));
  }

  void addUpdate(std::vector<std::string>& lines) const {
    if (manual_) {
      lines.emplace_back("auto peers = cg::labeled_partition(cg::coalesced_threads(), element);");
      lines.push_back(
          fmt::format("value = cg::reduce(peers, value, cg::{}<{}>());", combiner(), type_));
    }
    if (!update_.setUp.empty()) {
      for (const std::string_view line : split(update_.setUp, '\n')) lines.emplace_back(line);
    }
    if (!usesResult(e_) || update_.callFirst) {
      lines.push_back((manual_ ? "if (peers.thread_rank() == 0) " : "") + update_.call + ";");
    }
    if (!usesResult(e_)) return;
    lines.push_back(fmt::format("{}old = {};", chained_ ? "" : type_ + " ", update_.oldValue));
    lines.push_back(spellAccumulation(e_.type, "sum", "old"));
  }

  std::string loop() const {
    std::vector<std::string> body;
    addAddress(body);
    addUpdate(body);
    const std::string zero = spellLiteral(e_.type, 0);
    std::string text =
        "unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;\n"
        "unsigned threads = gridDim.x * blockDim.x;\n";
    if (usesResult(e_)) text += fmt::format("{} sum = {};\n", type_, zero);
    if (chained_) text += fmt::format("{} old = {};\nlong long start = clock64();\n", type_, zero);
    text += fmt::format("for (unsigned {0} = thread; {0} < count; {0} += threads) {{\n  {1}\n}}",
                        operation_, join(body, "\n  "));
    if (usesResult(e_)) text += "\nseen[thread] = sum;";
    if (chained_) text += "\nif (thread == 0) *cycles = clock64() - start;";
    return text;
  }

  const Experiment& e_;
  std::string type_;
  UpdateSource update_;
  bool chained_;
  bool loaded_;
  bool manual_;
  std::string operation_;  // the loop's variable; an index is always a formula over i
};

}  // namespace

KernelSource scatterSource(const Experiment& experiment, Arch arch) {
  return ScatterWriter(experiment, arch).write();
}

}  // namespace atomlens
