#include "jobs/race/track/course.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/parallel.h"
#include "experiment/zipf.h"

namespace atomlens::race {

Course::Course(const Job& job, bool accumulates, Bench& bench, const std::stop_token& stop)
    : job_(job), accumulates_(accumulates), bench_(bench) {
  table_.reserve(job.tableBytes());
  if (job.hasKeys()) keys_.reserve(std::uint64_t{job.count()} * job.keyBytes());
  const Tally& own = addProbe({}, valuesOf(job), stop);
  if (!job.hasValues() || !typeInfo(job.type()).isFloat()) return;
  edges_.emplace(job, job.count());
  if (!job.rounds()) return;
  bool exact = own.isExact();
  if (!hasPositiveValues(job)) {
    exact = addProbe("made-up positive values", positiveValuesFor(job), stop).isExact() && exact;
  }
  if (!exact) addProbe("values too sparse to round", exactValuesFor(job, own), stop);
}

const Tally& Course::addProbe(std::string_view about, const ValueSource& source,
                              const std::stop_token& stop) {
  const bool withKeys = probes_.empty() && job_.hasKeys();
  const std::uint64_t rowBytes = std::uint64_t{job_.valueBytes()} * job_.width();
  Probe& probe = probes_.emplace_back();
  probe.about = about;
  probe.source = source;
  if (job_.hasValues()) probe.values.reserve(job_.count() * rowBytes);
  const auto upload = [&](std::uint64_t first, std::span<const std::byte> keys,
                          std::span<const std::byte> values) {
    Device& device = bench_.device();
    if (withKeys) device.upload(keys_.address() + first * job_.keyBytes(), keys);
    if (!values.empty()) device.upload(probe.values.address() + first * rowBytes, values);
  };
  return probe.tally.emplace(feed(job_, job_.count(), source, upload, stop));
}

DeviceCall Course::overwriting(const Buffer& values, std::uint32_t count) const {
  return {keys_.address(), values.address(), table_.address(), {}, count, job_.targets()};
}

DeviceCall Course::call(std::uint32_t count) const {
  DeviceCall timed = overwriting(probes_.front().values, count);
  timed.accumulates = accumulates_;
  return timed;
}

void Course::clearTable() { bench_.fill(table_.address(), table_.bytes(), {}); }

void Course::useOtherKeys(OtherKeys kind) {
  const unsigned bits = std::min(8 * job_.keyBytes() - job_.hasSignedKeys(), 31U);
  const std::uint32_t targets = std::min(job_.targets(), 1U << bits);
  const ZipfCurve curve = ZipfCurve::over(targets, 1);
  bench_.device().launch(bench_.support().kernel("otherKeys"),
                         {8U * bench_.device().gpu().smCount, 256}, keys_.address(),
                         job_.keyBytes(), job_.count(), targets, kind, curve.slope, curve.base);
}

void Course::launchOverJunk(const Launcher& launch, const Buffer& values, std::uint32_t count) {
  const ElementBytes junk(Type::U32, 0x5a5b5c5d);
  bench_.fill(table_.address(), table_.bytes(), junk);
  if (scratch_.bytes() > 0) bench_.fill(scratch_.address(), scratch_.bytes(), junk);
  launch(overwriting(values, count));
}

void Course::downloadTable(std::vector<std::byte>& bytes) {
  bytes.resize(job_.tableBytes());
  bench_.device().download(bytes, table_.address());
}

Check Course::checkTable(const Probe& probe, Strategy strategy, std::uint32_t count,
                         Summing summing) {
  constexpr std::size_t kStretch = 1U << 16;
  const Arithmetic arithmetic(job_.type());
  const std::size_t size = arithmetic.info().componentBytes();
  // CUB only counts.
  const Bits factor =
      strategy == Strategy::Cub && job_.counts() ? arithmetic.encode(job_.literal()) : 1;
  const Bits mask = arithmetic.allOnes();
  downloadTable(tableBytes_);
  tableBits_.resize(tableBytes_.size() / size);
  parallelFor(dividedUp(tableBits_.size(), kStretch), [&](std::size_t stretch) {
    const std::size_t end = std::min((stretch + 1) * kStretch, tableBits_.size());
    for (std::size_t k = stretch * kStretch; k < end; ++k) {
      Bits bits = 0;
      std::memcpy(&bits, &tableBytes_[k * size], size);
      tableBits_[k] = bits * factor & mask;
    }
  });
  return count == job_.count() ? probe.tally->check(tableBits_, summing)
                               : feed(job_, count, probe.source).check(tableBits_, summing);
}

Check Course::checkProbe(const Probe& probe, Strategy strategy, std::uint32_t count,
                         const Launcher& launch) {
  launchOverJunk(launch, probe.values, count);
  return checkTable(probe, strategy, count, summingOf(strategy, job_.type()));
}

// The table is rounded between the halves, which the probe that cannot round does not show.
Verification Course::checkAccumulating(Strategy strategy, std::uint32_t count,
                                       const Launcher& launch) {
  const Probe& probe = probes_.back();
  const std::uint64_t half = std::min(count / 2 | 1, count);
  launchOverJunk(launch, probe.values, half);
  DeviceCall rest = overwriting(probe.values, count - half);
  if (job_.hasKeys()) rest.keys += half * job_.keyBytes();
  rest.values += half * job_.width() * job_.valueBytes();
  rest.accumulates = 1;
  launch(rest);
  return checkTable(probe, strategy, count, Summing::SixteenBits).verification;
}

Verification Course::checkRepeats(std::uint32_t count, const Launcher& launch) {
  constexpr int kLaunches = 8;
  // Of the probes, the last that rounds.
  const Probe& probe = probes_[probes_.size() > 2 ? 1 : 0];
  std::vector<std::byte> first;
  for (int k = 0; k < kLaunches; ++k) {
    launchOverJunk(launch, probe.values, count);
    downloadTable(k == 0 ? first : tableBytes_);
    if (k > 0 && first != tableBytes_) return {Verdict::Failed, "Two of them gave different bits."};
  }
  return {Verdict::Passed, fmt::format("All {} gave the same bits.", kLaunches)};
}

Verification Course::checkEdges(std::uint32_t count, const Launcher& launch) {
  std::optional<EdgeCases> fewer;
  const EdgeCases& edges = count == job_.count() ? *edges_ : fewer.emplace(job_, count);
  Buffer values;
  Verification verification;
  for (const EdgeCases::Round& round : edges.rounds()) {
    const std::vector<std::byte> bytes = elementBytes(job_.type(), round.values);
    bench_.device().upload(values.reserve(bytes.size()), bytes);
    launchOverJunk(launch, values, round.values.size() / job_.width());
    verification =
        edges.check(round, bench_.gather(table_.address(), job_.type(), edges.elements()));
    if (verification.verdict == Verdict::Failed) break;
  }
  return verification;
}

Check Course::check(Strategy strategy, std::uint32_t count, const Launcher& launch) {
  Check check = checkProbe(probes_.front(), strategy, count, launch);
  Verification& verification = check.verification;
  if (verification.verdict == Verdict::Failed) return check;
  const auto passes = [&](std::string_view about, const Verification& next) {
    const std::string detail = fmt::format("With {}: {}", about, next.detail);
    if (next.verdict == Verdict::Failed) {
      verification = {Verdict::Failed, detail};
      return false;
    }
    verification.detail += " " + detail;
    return true;
  };
  for (std::size_t k = 1; k < probes_.size(); ++k) {
    const Check next = checkProbe(probes_[k], strategy, count, launch);
    if (!passes(probes_[k].about, next.verification)) return check;
    verification.verdict = next.verification.verdict;
    check.roundingError = std::max(check.roundingError, next.roundingError);
  }
  // CUB only overwrites, states no rule for NaN and -0.0, and cannot win.
  if (strategy == Strategy::Cub) return check;
  if (!passes("half of the keys accumulated later", checkAccumulating(strategy, count, launch)))
    return check;
  if (edges_ && !passes("NaN, infinities, -0.0 and subnormal numbers", checkEdges(count, launch)))
    return check;
  if (addsInFixedOrder(strategy)) passes("repeated launches", checkRepeats(count, launch));
  return check;
}

}  // namespace atomlens::race
