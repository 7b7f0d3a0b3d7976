#include "jobs/race/job.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "base/refuse.h"
#include "base/units.h"
#include "experiment/check/arithmetic.h"
#include "experiment/describe.h"
#include "experiment/indices.h"
#include "experiment/keys/key_files.h"
#include "experiment/legality.h"
#include "experiment/numbers.h"

namespace atomlens::race {
namespace {

constexpr std::array kDecidedAxes = {
    AxisId::Space,       AxisId::ClusterSize, AxisId::FloatMinMax, AxisId::Result, AxisId::Opaque,
    AxisId::Aggregation, AxisId::Api,         AxisId::Scope,       AxisId::Order,  AxisId::Measure,
    AxisId::Cache,       AxisId::Block,       AxisId::Grid};

bool canBeRegrouped(Op op) {
  return op == Op::Add || op == Op::Min || op == Op::Max || op == Op::And || op == Op::Or ||
         op == Op::Xor;
}

void requireRows(Experiment& experiment) {
  if (typeInfo(experiment.type).components > 1) {
    refuse("--type: a race's rows are of single numbers. Use the component's type, in wider rows.");
  }
  if (experiment.operand == Operand{}) experiment.operand.kind = Operand::Kind::Loaded;
  if (experiment.operand.kind == Operand::Kind::Literal) {
    refuse("--operand: rows of one number are all alike. Race one column, with --width 1.");
  }
}

}  // namespace

double roundoffOf(const TypeInfo& type) { return std::ldexp(1, -static_cast<int>(type.precision)); }

std::string integerName(unsigned bytes, bool isSigned) {
  return fmt::format("{}{}", isSigned ? 'i' : 'u', 8 * bytes);
}

Job::Job(const Experiment& experiment, OwnKeys needed) : experiment_(withoutIdleLanes(experiment)) {
  if (experiment.workload != Workload::Scatter) {
    refuse(
        "--workload: a race needs keys, and this workload is a fixed program. To race a sum, use "
        "--targets 1 --operand loaded.");
  }
  if (op() == Op::Sub) refuse("--op: a race has no sub. Use add, with the operand negated.");
  if (!canBeRegrouped(op())) {
    refuse(
        "--op: a race regroups the updates, which {} does not allow. Use add, "
        "min, max, and, or or xor.",
        axis(AxisId::Op).get(experiment));
  }
  if (needed == OwnKeys::Loaded && experiment.keys && !experiment.keys->isLoaded())
    throw Error(ErrorKind::Missing, std::string(kKeysNotLoaded));
  experiment_.count = countOf(experiment_);
  experiment_.targets = targetsOf(experiment);
  if (const std::uint64_t size = std::uint64_t{targets()} * width(); size > kMostElements) {
    refuse("--targets: a race takes at most {} elements, not {}.", formatCount(kMostElements),
           formatCount(size));
  }
  if (hasRows()) requireRows(experiment_);
  for (const AxisId id : kDecidedAxes) axis(id).set(experiment_, axis(id).get({}));
  experiment_ = canonical(experiment_);
}

bool Job::decides(AxisId axis) { return std::ranges::count(kDecidedAxes, axis) != 0; }

Experiment Job::keysAlone() const {
  Experiment alone = experiment_;
  alone.count = count();
  alone.targets = targets();
  alone.width = 1;
  return alone;
}

std::uint64_t Job::inputBytes() const {
  return std::uint64_t{count()} * ((hasKeys() ? keyBytes() : 0) + width() * valueBytes());
}

std::uint64_t Job::tableBytes() const { return std::uint64_t{elements()} * typeInfo(type()).bytes; }

std::string Job::keyTypeName() const { return integerName(keyBytes(), hasSignedKeys()); }

long double Job::literal() const {
  const Arithmetic arithmetic(type());
  return arithmetic.decode(arithmetic.encode(parseLiteral(experiment_.operand.literal)));
}

bool Job::rounds() const { return op() == Op::Add && typeInfo(type()).isFloat(); }
bool Job::ordersFloats() const { return op() != Op::Add && typeInfo(type()).isFloat(); }
bool Job::isHalf() const { return typeInfo(type()).componentBytes() == 2; }
bool Job::isLoneHalf() const { return typeInfo(type()).bytes == 2; }
bool Job::isOfIntegers32() const { return type() == Type::I32 || type() == Type::U32; }

Type Job::wideType() const {
  if (!isHalf()) return type();
  return isLoneHalf() ? Type::F32 : Type::F32x2;
}

Type Job::totalType() const { return counts() ? Type::U32 : wideType(); }

std::uint32_t Job::totalBytes() const { return typeInfo(totalType()).bytes; }

std::string Job::description() const {
  const std::string typeName = axis(AxisId::Type).get(experiment_);
  const std::string opName = axis(AxisId::Op).get(experiment_);
  const std::string stored = hasOwnValues() ? experiment_.keys->storedValues : "";
  const std::string converted =
      stored.empty() || stored == typeName ? "" : fmt::format(" (converted from {})", stored);
  if (!hasKeys()) {
    return fmt::format("{} of {} {} values{}", op() == Op::Add ? "sum" : opName,
                       formatCount(count()), typeName, converted);
  }
  const std::string each =
      hasRows() ? fmt::format("a row of {} per key", width()) : "a value per key";
  return fmt::format(
      "{} {} of {} into {} targets, {} {} keys ({})", typeName, opName,
      hasValues() ? each + converted : experiment_.operand.literal, formatCount(targets()),
      formatCount(count()), keyTypeName(),
      experiment_.keys ? experiment_.keys->name : axis(AxisId::Pattern).get(experiment_));
}

}  // namespace atomlens::race
