#include "jobs/findings/remedies.h"

#include <fmt/core.h>

#include <bit>

#include "base/units.h"
#include "experiment/describe.h"
#include "experiment/legality.h"
#include "experiment/types.h"
#include "model/expected_code.h"

namespace atomlens::findings {
namespace {

constexpr std::uint32_t kPortableSharedBytes = 48 << 10;
constexpr std::uint32_t kSmallTableBytes = 1
                                           << 20;  // fits the L2 of every GPU since Kepler's GK110

// Where the pattern itself keeps to the start of a large table.
std::uint32_t targetsInUse(const Experiment& e) {
  if (e.pattern == Pattern::Same) return 1;
  return e.pattern == Pattern::Restricted ? std::min(e.addresses, targetsOf(e)) : targetsOf(e);
}

std::uint32_t rowBytes(const Experiment& e) { return e.width * typeInfo(e.type).bytes; }

}  // namespace

std::optional<Remedy> firstRemedy(const Subject& subject,
                                  std::initializer_list<Proposal> proposals) {
  if (!subject.run) return std::nullopt;
  const Experiment& tried = subject.run->experiment;
  for (const Proposal& propose : proposals) {
    auto remedy = propose(tried);
    if (!remedy) continue;
    remedy->experiment = canonical(remedy->experiment);
    if (remedy->experiment != canonical(tried) && !refusal(remedy->experiment, subject.run->arch)) {
      return remedy;
    }
  }
  return std::nullopt;
}

std::optional<Remedy> useSharedTable(Experiment e) {
  const std::uint32_t fitting = kPortableSharedBytes / rowBytes(e);
  const std::uint32_t needed = targetsInUse(e);
  if (needed > fitting) return std::nullopt;
  const std::uint32_t size = targetsOf(e);
  e.space = Space::Shared;
  e.targets.reset();
  e.targets = size <= fitting ? size : std::max(needed, targetsOf(e));
  return Remedy{"Try a table in shared memory", e};
}

std::optional<Remedy> useConsecutiveElements(Experiment e) {
  // Neighbouring 16-bit floats share a word, and combining by hand takes a round for each element.
  if (e.keys || typeInfo(e.type).bytes == 2 || e.aggregation == Aggregation::Manual)
    return std::nullopt;
  // Operands are loaded at the same index, so this would trade conflicts for DRAM traffic.
  if (e.space != Space::Global && e.operand.kind == Operand::Kind::Loaded && !loadsInOrder(e))
    return std::nullopt;
  e.pattern = Pattern::Coalesced;
  return Remedy{fmt::format("Try consecutive {}s", targetNoun(e)), e};
}

std::optional<Remedy> padStride(Experiment e) {
  if (e.pattern != Pattern::Strided || e.stride % 2 != 0) return std::nullopt;
  if (!std::has_single_bit(e.width)) return std::nullopt;  // other rows do not tile the banks
  // A longer stride also spreads the operands' loads, and the traffic between a cluster's blocks.
  if (e.space != Space::Shared || e.operand.kind == Operand::Kind::Loaded) return std::nullopt;
  const std::uint32_t odd = e.stride + 1;
  e.stride = odd;
  return Remedy{fmt::format("Pad the stride to {}", odd), e};
}

std::optional<Remedy> shrinkTable(Experiment e, const Gpu& gpu) {
  // A loop retries where threads meet, so it needs many more words than there are threads.
  const bool loops = expectedCode(e, gpu.arch).mechanism == Mechanism::CasLoop;
  const auto roomy = static_cast<std::uint32_t>(std::bit_floor(gpu.l2Bytes / 4));
  const std::uint32_t targets = std::max(kSmallTableBytes, loops ? roomy : 0) / rowBytes(e);
  // The model has scattered plain stores slower on a small table than on one in DRAM.
  if (targetsOf(e) <= targets || e.op == Op::Plain) return std::nullopt;
  e.targets = targets;
  return Remedy{"Try a table that fits L2", e};
}

std::optional<Remedy> useIntegerOrder(Experiment e) {
  // In shared memory a 64-bit min or max is a loop for integers too.
  if (e.space != Space::Global && typeInfo(e.type).bytes > 4) return std::nullopt;
  e.api = Api::Intrinsic;
  e.order = Order::Relaxed;
  const bool compares = typeInfo(e.type).isFloat() && (e.op == Op::Min || e.op == Op::Max);
  if (!compares) return std::nullopt;
  e.floatMinMax = FloatMinMax::IntegerOrder;
  return Remedy{"Compare the bits as integers", e};
}

std::optional<Remedy> usePackedHalves(Experiment e) {
  if (e.space == Space::Shared) return std::nullopt;  // a loop there, packed or not
  const Type packed = e.type == Type::Bf16 ? Type::Bf16x2 : Type::F16x2;
  e.type = packed;
  if (hasRows(e)) {  // the same rows, in pairs
    if (e.width % 2 != 0) return std::nullopt;
    e.targets = targetsOf(e);
    e.count = countOf(e);
    e.width /= 2;
  }
  return Remedy{"Update two halves at once", e};
}

std::optional<Remedy> useIntrinsic(Experiment e) {
  e.order = Order::Relaxed;
  e.api = Api::Intrinsic;
  return Remedy{"Try the intrinsic", e};
}

std::optional<Remedy> useDefaultLaunch(Experiment e) {
  e.block.reset();
  e.grid.reset();
  return Remedy{"Fill the GPU with blocks", e};
}

std::optional<Remedy> raiseCount(Experiment e) {
  constexpr std::uint64_t kLeast = 1 << 22;
  constexpr std::uint64_t kMost = 1 << 28;
  const std::uint64_t width = widthOf(e);
  const std::uint64_t count = std::max(kLeast / width, 8 * std::uint64_t{countOf(e)});
  if (count * width > kMost) return std::nullopt;
  e.targets = targetsOf(e);
  e.count = count;
  return Remedy{fmt::format("Try {} {}", formatCount(count), hasRows(e) ? "rows" : "operations"),
                e};
}

}  // namespace atomlens::findings
