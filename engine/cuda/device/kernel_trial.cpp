#include "cuda/device/kernel_trial.h"

#include <algorithm>

#include "base/lists.h"
#include "base/refuse.h"
#include "base/units.h"

namespace atomlens {

KernelTrial::KernelTrial(Bench& bench, const Experiment& experiment, KernelSource source,
                         const std::string& image)
    : bench_(bench),
      experiment_(experiment),
      source_(std::move(source)),
      type_(elementType(experiment)),
      timed_(launchOf(experiment, bench.device().gpu().smCount)),
      module_(image),
      kernel_(module_.kernel(source_.name)) {
  if (source_.dynamicSharedBytes == 0) return;
  const Gpu& gpu = bench.device().gpu();
  if (source_.dynamicSharedBytes > gpu.maxSharedBytes) {
    refuse(
        "--targets: the table needs {} of shared memory in each block, and "
        "the {} has {}. Use fewer elements, or global memory.",
        formatBytes(source_.dynamicSharedBytes), gpu.name, formatBytes(gpu.maxSharedBytes));
  }
  ATOMLENS_CUDA(cuFuncSetAttribute, kernel_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                static_cast<int>(source_.dynamicSharedBytes));
}

bool KernelTrial::takes(Parameter parameter) const {
  return std::ranges::count(source_.parameters, parameter) > 0;
}

std::uint64_t KernelTrial::tableBytes(const Launch& launch) const {
  return tableElements(experiment_, launch) * typeInfo(type_).bytes;
}

void KernelTrial::prepare() {
  bench_.table().reserve(tableBytes(timed_));
  if (takes(Parameter::Seen)) bench_.seen().reserve(timed_.threads() * typeInfo(type_).bytes);
  if (takes(Parameter::Keys)) keys_ = bench_.ownKeys().keys(*experiment_.keys);
  if (takes(Parameter::Input)) {
    input_ = usesOwnValues(experiment_) ? bench_.ownKeys().values(*experiment_.keys, type_)
                                        : bench_.operands(type_, operationsOf(experiment_));
  }
  if (takes(Parameter::Cycles)) cycles_.reserve(sizeof(std::int64_t));
}

void KernelTrial::reset() {
  if (experiment_.cache == Cache::Warm) bench_.flushL2();
  bench_.fill(bench_.table().address(), tableBytes(timed_), {});
  if (experiment_.cache == Cache::Cold) bench_.flushL2();
}

void KernelTrial::launchOn(const Launch& launch, Bits initial) {
  CUdeviceptr table = bench_.table().address();
  CUdeviceptr seen = bench_.seen().address();
  CUdeviceptr cycles = cycles_.address();
  std::uint32_t count = launch.count;
  std::uint32_t zero = 0;
  ElementBytes initialElement(type_, initial);
  // In the order of Parameter.
  const std::array<void*, 8> values = {&table, &input_, &seen,           &cycles,
                                       &count, &zero,   &initialElement, &keys_};
  auto arguments = mapped(source_.parameters, [&](Parameter each) {
    return values.at(static_cast<std::size_t>(each));
  });
  bench_.device().launchWith(kernel_, {launch.grid, launch.block, source_.dynamicSharedBytes},
                             arguments);
}

std::optional<double> KernelTrial::latencyCycles() {
  if (!takes(Parameter::Cycles)) return {};
  const std::uint64_t steps = (timed_.count + timed_.threads() - 1) / timed_.threads();
  return static_cast<double>(bench_.read(cycles_.address(), Type::U64, 1)[0]) / steps;
}

double KernelTrial::firstElement() {
  const Bits bits = bench_.read(bench_.table().address(), type_, 1)[0];
  return static_cast<double>(Arithmetic(type_).decode(bits));
}

Observation KernelTrial::observe(const Launch& launch, Bits initial,
                                 std::span<const std::uint64_t> slots) {
  prepare();
  const CUdeviceptr table = bench_.table().address();
  bench_.fill(table, tableBytes(launch), {type_, initial});
  // What an earlier launch returned must not pass for this one's.
  const std::uint64_t seenBytes = launch.threads() * typeInfo(type_).bytes;
  if (takes(Parameter::Seen))
    bench_.fill(bench_.seen().address(), seenBytes, {Type::U32, 0x5eed5eed});
  const CUdeviceptr timedInput = input_;
  if (usesOwnValues(experiment_) && !checksOwnValues(experiment_)) {
    input_ = bench_.operands(type_, launch.count);
  }
  launchOn(launch, initial);
  input_ = timedInput;
  Observation observed{
      bench_.gather(table, type_, slots),
      bench_.countChanged(table, type_, tableElements(experiment_, launch), initial)};
  if (takes(Parameter::Seen))
    observed.seen = bench_.read(bench_.seen().address(), type_, launch.threads());
  return observed;
}

std::vector<std::uint32_t> KernelTrial::skewedIndices(std::uint32_t count) {
  return bench_.skewedIndices(experiment_, count);
}

}  // namespace atomlens
