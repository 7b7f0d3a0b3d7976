#include "experiment/legality.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

#include "base/error.h"
#include "base/units.h"
#include "experiment/indices.h"
#include "experiment/numbers.h"
#include "experiment/types.h"

namespace atomlens {
namespace {

using Ruling = std::optional<Refusal>;

template <class... Arguments>
Ruling refuse(AxisId axis, fmt::format_string<Arguments...> reason, Arguments&&... arguments) {
  return Refusal{axis, fmt::format(reason, std::forward<Arguments>(arguments)...)};
}

std::string nameOn(const Experiment& e, AxisId id) { return axis(id).get(e); }
bool isBitwise(Op op) { return op == Op::And || op == Op::Or || op == Op::Xor; }
bool isCounting(Op op) { return op == Op::Inc || op == Op::Dec; }

Ruling checkOperation(const Experiment& e) {
  const TypeInfo& type = typeInfo(e.type);
  const std::string op = nameOn(e, AxisId::Op);
  const std::string typeName = nameOn(e, AxisId::Type);
  if (isCounting(e.op) && (type.isFloat() || type.bytes != 4)) {
    return refuse(AxisId::Op, "{} exists only for 32-bit integers, not for {}. Use u32, or add.",
                  op, typeName);
  }
  if (isBitwise(e.op) && type.isFloat()) {
    return refuse(AxisId::Op, "{} is bitwise and does not exist for {}. Use an integer type.", op,
                  typeName);
  }
  if (!type.isWord() && e.op == Op::Plain) {
    return refuse(AxisId::Op, "AtomLens has no plain += for {}. Use f32.", typeName);
  }
  if (!type.isWord() && e.op != Op::Add && e.op != Op::Sub) {
    return refuse(AxisId::Op, "AtomLens has no atomic {} for {}, only add and sub. Use f32.", op,
                  typeName);
  }
  if (type.components > 1 && type.bytes > 4 && e.space != Space::Global) {
    return refuse(AxisId::Space, "{} atomics exist only in global memory. Use f32 there.",
                  typeName);
  }
  return {};
}

// For these, CUDA 13.0 updates another block's shared memory with a plain LD and ST. On an H100 the
// results are wrong.
Ruling checkCluster(const Experiment& e) {
  const TypeInfo& type = typeInfo(e.type);
  const bool byLoop =
      type.isFloat() && (e.api == Api::AtomicRef || e.floatMinMax == FloatMinMax::CasLoop);
  const bool orders = (e.op == Op::Min || e.op == Op::Max) && !byLoop;
  const bool miscompiled = type.components > 1 || (type.bytes == 8 && (orders || isBitwise(e.op)));
  if (e.space != Space::Cluster || !miscompiled) return {};
  return refuse(AxisId::Space,
                "On another block's shared memory the compiler makes {} {} a plain load and store, "
                "which gives wrong results. Use another type, or shared memory.",
                nameOn(e, AxisId::Type), nameOn(e, AxisId::Op));
}

bool holds(const TypeInfo& type, long double value) {
  if (type.isFloat()) {
    // Subnormals are left out: a global f32 add flushes them and a shared one does not.
    const int bias = (1 << (type.exponentBits() - 1)) - 1;
    const long double largest = std::ldexp(2 - std::ldexp(1.0L, 1 - type.precision), bias);
    return value == 0 ||
           (std::abs(value) >= std::ldexp(1.0L, 1 - bias) && std::abs(value) <= largest);
  }
  const long double span = std::ldexp(1.0L, 8 * type.bytes);
  const long double least = type.kind == NumberKind::Signed ? -span / 2 : 0;
  return value == std::floor(value) && value >= least && value < least + span;
}

bool holdsAll(const TypeInfo& type, const ValueRange& values) {
  if (type.isFloat()) return holds(type, std::max({-values.least, values.most, 1.0L}));
  return values.whole && holds(type, values.least) && holds(type, values.most);
}

Ruling checkOperand(const Experiment& e) {
  const TypeInfo& type = typeInfo(e.type);
  if (e.operand.kind == Operand::Kind::Index && type.componentBytes() == 2) {
    return refuse(AxisId::Operand, "A 16-bit float cannot hold i. Use a literal or loaded.");
  }
  if (e.operand.kind == Operand::Kind::Literal && !holds(type, parseLiteral(e.operand.literal))) {
    return refuse(AxisId::Operand, "{} is not a value of {}. Change the operand or the type.",
                  e.operand.literal, nameOn(e, AxisId::Type));
  }
  return {};
}

Ruling checkInterface(const Experiment& e) {
  const TypeInfo& type = typeInfo(e.type);
  if (e.api == Api::AtomicRef && (!type.isWord() || isCounting(e.op) || e.op == Op::Plain)) {
    return refuse(AxisId::Api, "cuda::atomic_ref has no {} {}. Use the intrinsic.",
                  nameOn(e, AxisId::Type), nameOn(e, AxisId::Op));
  }
  if (e.api == Api::Intrinsic && e.order != Order::Relaxed) {
    return refuse(AxisId::Order, "Intrinsics are always relaxed. Use --api atomic_ref.");
  }
  if (e.scope != Scope::Device && (type.componentBytes() == 2 || e.op == Op::Plain)) {
    return refuse(AxisId::Scope, "{} {} has no choice of scope. Use device.",
                  nameOn(e, AxisId::Type), nameOn(e, AxisId::Op));
  }
  if (e.scope == Scope::Block && e.space == Space::Cluster) {
    return refuse(AxisId::Scope, "A cluster's table is shared by several blocks. Use device.");
  }
  return {};
}

Ruling checkAggregation(const Experiment& e) {
  if (e.aggregation != Aggregation::Manual) return {};
  const bool combines = e.op == Op::Add || e.op == Op::Sub || e.op == Op::Min || e.op == Op::Max;
  if (!typeInfo(e.type).isWord() || !(combines || isBitwise(e.op))) {
    return refuse(AxisId::Aggregation,
                  "Lanes combine only add, sub, min, max, and, or and xor on 32- and 64-bit "
                  "numbers. Leave it to the compiler.");
  }
  if (usesResult(e)) {
    return refuse(AxisId::Aggregation,
                  "After aggregation by hand only one lane gets an old value. Leave the result "
                  "unused, and measure throughput.");
  }
  return {};
}

Ruling checkRows(const Experiment& e) {
  if (e.keys && e.keys->valueRange && e.keys->valueWidth != e.width) {
    return refuse(AxisId::Width, "{} comes with {} for each key, not {}. Use a width of {}.",
                  e.keys->name, counted(e.keys->valueWidth, "value"), e.width, e.keys->valueWidth);
  }
  if (!hasRows(e)) return {};
  if (hasIdleLanes(e)) {
    return refuse(AxisId::Width,
                  "{} has idle lanes, and a row is more than a lane. Use a width of 1, or leave "
                  "those keys out.",
                  e.keys->name);
  }
  if (operationsOf(e) > kMaxCount) {
    return refuse(AxisId::Count,
                  "{} rows of width {} are more than {} operations. Use a count of at most {}.",
                  formatCount(countOf(e)), e.width, formatCount(kMaxCount), kMaxCount / e.width);
  }
  if (tableSizeOf(e) > kMaxTargets) {
    return refuse(
        AxisId::Targets, "{} rows of width {} are more than {} elements. Use at most {} rows.",
        formatCount(targetsOf(e)), e.width, formatCount(kMaxTargets), kMaxTargets / e.width);
  }
  return {};
}

Ruling checkSizes(const Experiment& e) {
  if (blockOf(e) > kMaxBlock) {
    return refuse(AxisId::Block, "No GPU runs more than {} threads in a block.", kMaxBlock);
  }
  const unsigned elementBytes = typeInfo(e.type).bytes;
  const std::uint64_t sharedBytes = std::uint64_t{targetsPerBlock(e)} * elementBytes;
  if (sharedBytes > kMaxSharedBytes) {
    const std::uint32_t most = kMaxSharedBytes / elementBytes * blocksPerTable(e, {});
    if (e.width > most) {
      return refuse(AxisId::Width,
                    "No GPU's shared memory holds even one such row. Use a width of at most {}, or "
                    "global memory.",
                    most);
    }
    return refuse(AxisId::Targets,
                  "The table needs {} of shared memory in each block, and no GPU has more than "
                  "{}. Use at most {} {}s, or global memory.",
                  formatBytes(sharedBytes), formatBytes(kMaxSharedBytes), most / e.width,
                  targetNoun(e));
  }
  if (e.space == Space::Cluster && e.grid && *e.grid % e.clusterSize != 0) {
    return refuse(AxisId::Grid, "The grid must be a multiple of the cluster size, {}.",
                  e.clusterSize);
  }
  return {};
}

Ruling checkKeys(const Experiment& e) {
  if (!e.keys) return {};
  const KeySet& keys = *e.keys;
  if (countOf(e) > keys.count) {
    return refuse(AxisId::Count, "{} has only {} keys. Lower the count.", keys.name, keys.count);
  }
  if (keys.largest >= targetsOf(e)) {
    return refuse(AxisId::Targets,
                  "The key {} at position {} (from 0) of {} is out of range. Use at least {} {}s.",
                  keys.largest, keys.largestAt, keys.name, keys.largest + 1, targetNoun(e));
  }
  if (!usesOwnValues(e) || holdsAll(typeInfo(e.type), *keys.valueRange)) return {};
  const ValueRange& values = *keys.valueRange;
  return refuse(AxisId::Type, "{} cannot hold the values, which run from {} to {}{}. Use {}.",
                nameOn(e, AxisId::Type), literalText(values.least), literalText(values.most),
                values.whole ? "" : " and are not all whole",
                nameOn({.type = typeHolding(values)}, AxisId::Type));
}

Ruling checkIndex(const Experiment& e) {
  if (e.pattern != Pattern::Expression) return {};
  try {
    IndexExpression::parse(e.index).requireDefined(countOf(e));
  } catch (const Error& error) {
    return refuse(AxisId::Index, "{}.", error.what());
  }
  return {};
}

Ruling checkArch(const Experiment& e, Arch arch) {
  struct Need {
    bool needed;
    AxisId axis;
    Arch oldest;
  };
  for (const Need& need : {Need{true, AxisId::Type, typeInfo(e.type).oldestArch},
                           {e.space == Space::Cluster, AxisId::Space, {90}},
                           {e.aggregation == Aggregation::Manual, AxisId::Aggregation, {70}},
                           {e.api == Api::AtomicRef, AxisId::Api, {60}},
                           {e.scope != Scope::Device, AxisId::Scope, {60}}}) {
    if (need.needed && arch < need.oldest) {
      return refuse(need.axis, "{} needs {} or later, not {}. Choose a newer architecture.",
                    nameOn(e, need.axis), need.oldest.name(), arch.name());
    }
  }
  return {};
}

// A block that is too large is left to the driver, so that a lesson can show a launch that fails.
Ruling checkFixedWorkload(const Experiment& e) {
  if (std::has_single_bit(blockOf(e)) && blockOf(e) >= 2 * kWarpSize) return {};
  return refuse(AxisId::Block, "This workload needs a power of two from 64 to {}.", kMaxBlock);
}

}  // namespace

std::string_view targetNoun(const Experiment& experiment) {
  return hasRows(experiment) ? "row" : "element";
}

std::optional<Refusal> refusal(const Experiment& experiment, std::optional<Arch> arch) {
  if (experiment.workload != Workload::Scatter) return checkFixedWorkload(experiment);
  for (const auto check : {checkOperation, checkCluster, checkOperand, checkInterface,
                           checkAggregation, checkKeys, checkRows, checkSizes, checkIndex}) {
    if (Ruling ruling = check(experiment)) return ruling;
  }
  return arch ? checkArch(experiment, *arch) : std::nullopt;
}

Type typeHolding(const ValueRange& values, Type preferred) {
  if (holdsAll(typeInfo(preferred), values)) return preferred;
  for (const Type type : {Type::I32, Type::I64, Type::U64}) {
    if (holdsAll(typeInfo(type), values)) return type;
  }
  return holds(typeInfo(Type::F32), std::max(-values.least, values.most)) ? Type::F32 : Type::F64;
}

void requireLegal(const Experiment& experiment, std::optional<Arch> arch) {
  if (const auto refused = refusal(experiment, arch)) {
    throw Error(ErrorKind::BadInput,
                fmt::format("--{}: {}", axis(refused->axis).name, refused->reason));
  }
}

}  // namespace atomlens
