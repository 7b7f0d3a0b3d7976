#include "jobs/race/job_source.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>

#include "experiment/check/arithmetic.h"
#include "experiment/source/spelling.h"
#include "experiment/source/template.h"
#include "experiment/source/update.h"
#include "jobs/race/plan.h"

namespace atomlens::race {
namespace {

std::string identityText(const Job& job) {
  const Type type = job.totalType();
  const Arithmetic arithmetic(type);
  if (job.op() == Op::And) return "~Part(0)";
  if (job.op() != Op::Min && job.op() != Op::Max) return spellLiteral(type, 0);
  const bool min = job.op() == Op::Min;
  if (typeInfo(type).isFloat()) return fmt::format("{}__int_as_float(0x7f800000)", min ? "" : "-");
  return spellLiteral(type, arithmetic.decode(min ? arithmetic.highest() : arithmetic.lowest()));
}

std::string combineText(const Job& job, Type type) {
  const bool isFloat = job.ordersFloats();
  switch (job.op()) {
    case Op::Min: return isFloat ? "rankOf(b) < rankOf(a) ? b : a" : "min(a, b)";
    case Op::Max: return isFloat ? "rankOf(b) > rankOf(a) ? b : a" : "max(a, b)";
    case Op::And: return "a & b";
    case Op::Or: return "a | b";
    case Op::Xor: return "a ^ b";
    default: break;
  }
  if (typeInfo(type).kind == NumberKind::Signed) {
    return fmt::format("({1})(({0})a + ({0})b)", spellBitsType(type),
                       cudaName(type));  // wraps, as atomics do
  }
  const std::string sums = perComponent(type, "a{0} + b{0}", ", ");
  return typeInfo(type).components == 1 ? sums : "{" + sums + "}";
}

// `expression` as a job's wideType(), and back.
std::string widenedText(Type type, const std::string& expression) {
  switch (type) {
    case Type::F16: return "__half2float(" + expression + ")";
    case Type::Bf16: return "__bfloat162float(" + expression + ")";
    case Type::F16x2: return "__half22float2(" + expression + ")";
    case Type::Bf16x2: return "__bfloat1622float2(" + expression + ")";
    default: return expression;
  }
}

std::string roundedText(Type type, const std::string& expression) {
  switch (type) {
    case Type::F16: return "__float2half(" + expression + ")";
    case Type::Bf16: return "__float2bfloat16(" + expression + ")";
    case Type::F16x2: return "__float22half2_rn(" + expression + ")";
    case Type::Bf16x2: return "__float22bfloat162_rn(" + expression + ")";
    default: return expression;
  }
}

// `part`, before it is rounded to the table's type.
std::string wideText(const Job& job) {
  if (!job.counts()) return "part";
  const TypeInfo& type = typeInfo(job.type());
  if (job.literal() == 1) return spellConverted(job.wideType(), "part");
  const std::string factor =
      type.isFloat() ? spellLiteral(job.type() == Type::F64 ? Type::F64 : Type::F32, job.literal())
                     : spellLiteral(type.bytes == 8 ? Type::U64 : Type::U32,
                                    Arithmetic(job.type()).encode(job.literal()));
  // No key times a negative number would be -0.0, where a sum that starts at 0.0 is 0.0.
  const bool signsZero = type.isFloat() && std::signbit(job.literal());
  return spellConverted(job.wideType(), "(part * " + factor + (signsZero ? " + 0)" : ")"));
}

std::string joinedText(const Job& job) {
  const Type wide = job.wideType();
  return fmt::format("const {0} a = {1}, b = {2}, both = {3}; return {4};", cudaName(wide),
                     widenedText(job.type(), "old"), wideText(job), combineText(job, wide),
                     roundedText(job.type(), "both"));
}

bool isOfFloats(Type type) {
  return typeInfo(type).isFloat() && typeInfo(type).componentBytes() == 4;
}

std::string floatOrderText(const Job& job) {
  const bool wide = job.type() == Type::F64;
  const bool min = job.op() == Op::Min;
  const std::string magnitude = wide ? "0x7fffffffffffffffll" : "0x7fffffff";
  return fillKernel("race/float_order.cuh",
                    {{"where", min ? "first" : "last"},
                     {"nan", spellFromBits(job.type(), min ? (wide ? "-1" : "~0u") : magnitude)},
                     {"Signed", wide ? "long long" : "int"},
                     {"bits", spellToBits(job.type(), "settled(value)")},
                     {"magnitude", magnitude}});
}

// A statement that combines `value` into `*target`, both of `type`, and what that calls.
UpdateSource atomicText(const Job& job, Type type, Arch arch) {
  Experiment plain = job.experiment();
  plain.type = type;
  plain.floatMinMax = FloatMinMax::IntegerOrder;
  UpdateSource update = updateSource(plain, arch);
  if (constexpr std::string_view kDevice = "__device__ "; !update.helper.empty()) {
    update.helper.insert(update.helper.find(kDevice) + kDevice.size(), "inline ");
  }
  update.call += ";";
  if (job.ordersFloats()) {
    update.helper += "\n" + floatOrderText(job);
    update.call.insert(0, "value = settled(value); ");
  } else if (isOfFloats(type)) {
    update = {.helper = fillKernel("race/float_add.cuh"), .call = "addFloats(target, value);"};
  }
  return update;
}

}  // namespace

std::string cudaName(Type type) { return std::string(typeInfo(type).cuda); }

std::string pairName(const Job& job) {
  return cudaName(job.type() == Type::F16 ? Type::F16x2 : Type::Bf16x2);
}

std::string integerCudaName(unsigned bytes, bool isSigned) {
  constexpr std::array kByWidth = {"char", "short", "int", "long long"};
  return fmt::format("{} {}", isSigned ? "signed" : "unsigned",
                     kByWidth.at(std::countr_zero(bytes)));
}

std::string jobText(const Job& job, bool inScratch, Arch arch) {
  const UpdateSource update = atomicText(job, inScratch ? job.totalType() : job.type(), arch);
  const auto truth = [](bool value) { return value ? "true" : "false"; };
  return fillKernel(
      "race/job.cuh",
      {{"Value", cudaName(job.type())},
       {"Part", cudaName(job.totalType())},
       {"partNote", job.counts() ? "a partial result: how often a key came" : "a partial result"},
       {"Cell", inScratch ? "Part" : "Value"},
       {"cellNote", inScratch ? "global atomics go to scratch" : "global atomics go to the table"},
       {"width", std::to_string(job.width())},
       {"hasKeys", truth(job.hasKeys())},
       {"hasValues", truth(job.hasValues())},
       {"inScratch", truth(inScratch)},
       {"regions", std::to_string(kRegions)},
       {"key", job.hasKeys() ? "narrowed(call.keys[i])" : "0"},
       {"value", job.hasValues() ? "call.values[i]" : spellLiteral(job.type(), job.literal())},
       {"identity", identityText(job)},
       {"isIdentity", perComponent(job.totalType(), "a{0} == noPart(){0}", " && ")},
       {"combine", combineText(job, job.totalType())},
       {"toPart", job.counts() ? "1" : widenedText(job.type(), "value")},
       {"toValue", roundedText(job.type(), wideText(job))},
       {"joined", joinedText(job)},
       {"toCell", inScratch ? "part" : "toValue(part)"},
       {"cells", inScratch ? "static_cast<Cell*>(call.scratch[0])" : "call.table"},
       {"settle", job.ordersFloats() ? "\nelse cell = settled(cell);" : ""},
       {"helper", update.helper.empty() ? "" : "\n" + update.helper},
       {"update", update.call}});
}

std::string packsText(const Job& job, bool inScratch, std::uint32_t pack) {
  const Type cell = inScratch ? job.totalType() : job.type();
  std::string vector = "Cell";
  std::string add = "atomicUpdate";
  if (pack > 1 && job.rounds() && cell == Type::F32) {
    vector = pack == 2 ? "float2" : "float4";
    add = "addFloats";
  } else if (pack > 1 && job.rounds() && typeInfo(cell).bytes == 2) {
    vector = pairName(job);
    add = "atomicAdd";
  }
  return fillKernel(
      "race/packs.cuh",
      {{"pack", std::to_string(pack)},
       {"Word", pack * typeInfo(job.type()).bytes < 4 ? "unsigned short" : "unsigned"},
       {"Vector", vector},
       {"addVector", add}});
}

std::string foldText(const Job& job, Folding folding) {
  const Type total = job.totalType();
  std::string fold = "atomicUpdate(target, part);";
  if (job.counts()) {
    fold = "atomicAdd(target, part);";
  } else if (job.rounds() && isOfFloats(total)) {
    constexpr std::array kAdds = {"atomicAdd", "addByExchange", "addFloats"};
    const std::string add = kAdds.at(static_cast<std::size_t>(folding));
    fold = perComponent(total, add + "(&(*target){0}, part{0});", " ");
  }
  return fillKernel("race/fold.cuh", {{"fold", fold}, {"counts", job.counts() ? "true" : "false"}});
}

}  // namespace atomlens::race
