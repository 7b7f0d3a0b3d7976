#include "experiment/check/replay.h"

#include <fmt/core.h>

#include <algorithm>

#include <cmath>
#include <utility>

#include "experiment/indices.h"
#include "experiment/numbers.h"

namespace atomlens {
namespace {

// The value of the lowest set bit.
double grainOf(double value) {
  if (value == 0) return HUGE_VAL;
  const int shift = 52 - std::ilogb(value);
  const auto significand = static_cast<std::uint64_t>(std::ldexp(std::abs(value), shift));
  return std::ldexp(static_cast<double>(significand & -significand), -shift);
}

std::uint64_t slotsPerTable(const Experiment& experiment, const Launch& launch) {
  return std::uint64_t{targetsPerBlock(experiment)} * blocksPerTable(experiment, launch);
}

template <class Updates>
bool operandsEqual(Updates updates) {
  return std::ranges::all_of(updates,
                             [&](auto& each) { return each.operand == updates[0].operand; });
}

}  // namespace

Replay::Replay(const Experiment& experiment, const Launch& launch, Bits initial,
               std::span<const std::uint32_t> indices)
    : experiment_(experiment), arithmetic_(experiment.type), launch_(launch), initial_(initial) {
  const Operand::Kind kind = experiment.operand.kind;
  const Bits literal = arithmetic_.encode(parseLiteral(experiment.operand.literal));
  const std::uint32_t targets = targetsOf(experiment);
  const std::uint32_t inputs = countOf(experiment);
  const std::uint64_t tableSlots = slotsPerTable(experiment, launch);
  const std::uint32_t blocks = blocksPerTable(experiment, launch);
  const std::uint32_t width = widthOf(experiment);
  const bool streamed = loadsInOrder(experiment);
  updates_.reserve(launch.count);
  for (std::uint32_t i = 0; i < launch.count; ++i) {
    const std::uint32_t index = indices[i / width];
    if (experiment.keys && index == kIdleKey) continue;
    const std::uint32_t table = i / launch.block % launch.grid / blocks;
    Bits operand = literal;
    if (kind == Operand::Kind::Index) operand = arithmetic_.encode(i);
    if (checksOwnValues(experiment)) {
      operand = arithmetic_.encode(experiment.keys->value(i));
    } else if (kind == Operand::Kind::Loaded) {
      operand = arithmetic_.encode(loadedOperand(streamed ? i : index % inputs));
    }
    const std::uint32_t element = index % targets * width + i % width;
    updates_.push_back({table * tableSlots + element, i, operand});
  }
  if (!std::ranges::is_sorted(updates_, {}, &Update::slot)) {
    std::ranges::stable_sort(updates_, {}, &Update::slot);
  }
  groupBySlot();

  const Op op = experiment.op;
  if (!arithmetic_.info().isFloat() || (op != Op::Add && op != Op::Sub && op != Op::Plain)) return;
  for (std::size_t touched = 0; touched < slots_.size(); ++touched) {
    launch_.count = std::min(launch_.count, soundCount(updatesOf(touched)));
  }
  std::erase_if(updates_, [&](const Update& update) { return update.i >= launch_.count; });
  groupBySlot();
}

void Replay::groupBySlot() {
  slots_.clear();
  starts_.clear();
  for (std::size_t k = 0; k < updates_.size(); ++k) {
    if (k > 0 && updates_[k].slot == slots_.back()) continue;
    slots_.push_back(updates_[k].slot);
    starts_.push_back(k);
  }
  starts_.push_back(updates_.size());
}

Replay::Updates Replay::updatesOf(std::size_t touched) const {
  return Updates(updates_).subspan(starts_[touched], starts_[touched + 1] - starts_[touched]);
}

// The count below which this element's float sum shows every update, whatever their order. Equal
// addends round alike in any order, so they are good until the sum stalls. Others must stay exact.
std::uint32_t Replay::soundCount(Updates updates) const {
  const bool anyOrder = experiment_.aggregation == Aggregation::Compiler && operandsEqual(updates);
  Bits sum = initial_;
  auto bound = static_cast<double>(std::abs(arithmetic_.decode(initial_)));
  double grain = grainOf(bound);
  for (const Update& update : updates) {
    bool sound = true;
    if (anyOrder) {
      const Bits before =
          std::exchange(sum, arithmetic_.apply(experiment_.op, sum, update.operand));
      sound = arithmetic_.decode(update.operand) == 0 ||
              (sum != before && std::isfinite(arithmetic_.decode(sum)));
    } else {
      const auto addend = static_cast<double>(arithmetic_.decode(update.operand));
      bound += std::abs(addend);
      grain = std::min(grain, grainOf(addend));
      sound = bound < std::ldexp(grain, static_cast<int>(arithmetic_.info().precision));
    }
    if (!sound && &update != updates.data()) return update.i;
  }
  return launch_.count;
}

Bits Replay::inOrder(Updates updates) const {
  Bits value = initial_;
  for (const Update& update : updates)
    value = arithmetic_.apply(experiment_.op, value, update.operand);
  return value;
}

// The most of these equal plain adds that can have taken effect; nothing when no number fits.
std::optional<std::size_t> Replay::survivors(Updates updates, Bits found) const {
  std::optional<std::size_t> most;
  Bits value = initial_;
  for (std::size_t done = 1; done <= updates.size(); ++done) {
    value = arithmetic_.apply(Op::Plain, value, updates[0].operand);
    if (value == found) most = done;
  }
  return most;
}

bool Replay::explains(Updates updates, Bits found) const {
  if (found == inOrder(updates)) return true;
  const auto any = [&](auto test) { return std::ranges::any_of(updates, test, &Update::operand); };
  const auto equalsFound = [&](Bits operand) { return operand == found; };
  switch (experiment_.op) {
    case Op::Exch: return any(equalsFound);
    case Op::Cas: return initial_ == 0 && found != 0 && any(equalsFound);
    case Op::Inc:
    case Op::Dec:
      return !operandsEqual(updates) && any([&](Bits operand) { return found <= operand; });
    case Op::Plain:
      if (operandsEqual(updates)) return survivors(updates, found).has_value();
      return found != initial_ || any([](Bits operand) { return operand == 0; });
    default: return false;
  }
}

bool Replay::changesTable() const {
  for (std::size_t touched = 0; touched < slots_.size(); ++touched) {
    if (!explains(updatesOf(touched), initial_)) return true;
  }
  return false;
}

std::string Replay::nameOf(std::uint64_t slot) const {
  if (experiment_.space == Space::Global) return fmt::format("element {}", slot);
  const std::uint64_t size = slotsPerTable(experiment_, launch_);
  return fmt::format("element {} of table {}", slot % size, slot / size);
}

std::optional<std::string> Replay::tableMismatch(const Observation& observed) const {
  const unsigned components = arithmetic_.info().components;
  std::uint64_t changed = 0;
  for (std::size_t touched = 0; touched < slots_.size(); ++touched) {
    const Updates updates = updatesOf(touched);
    const auto element = std::span(observed.elements).subspan(touched * components, components);
    for (const Bits found : element) {
      if (explains(updates, found)) continue;
      return fmt::format("After {} update(s) from {}, {} holds {}, where the host gets {}.",
                         updates.size(), arithmetic_.text(initial_), nameOf(slots_[touched]),
                         arithmetic_.text(found), arithmetic_.text(inOrder(updates)));
    }
    changed += std::ranges::any_of(element, [&](Bits found) { return found != initial_; });
  }
  if (observed.changed == changed) return {};
  return fmt::format("{} element(s) that no operation targets have changed.",
                     observed.changed - changed);
}

// Atomic updates form a chain: each one reads what exactly one other wrote, or the initial value,
// and what the last one wrote stays. So the values read and the values written match as multisets.
std::optional<std::string> Replay::returnedMismatch(const Observation& observed) const {
  const unsigned components = arithmetic_.info().components;
  std::vector<Bits> read;
  std::vector<Bits> written;
  for (std::size_t at = 0; at < observed.elements.size(); ++at) {
    read = {observed.elements[at]};
    written = {initial_};
    for (const Update& update : updatesOf(at / components)) {
      read.push_back(observed.seen[std::size_t{update.i} * components + at % components]);
      written.push_back(arithmetic_.apply(experiment_.op, read.back(), update.operand));
    }
    std::ranges::sort(read);
    std::ranges::sort(written);
    if (read == written) continue;
    return fmt::format("The old values that came back from {} fit no order of its {} update(s).",
                       nameOf(slots_[at / components]), read.size() - 1);
  }
  return {};
}

std::optional<LostUpdates> Replay::lostUpdates(const Observation& observed) const {
  LostUpdates tally{updates_.size(), updates_.size()};
  for (std::size_t touched = 0; touched < slots_.size(); ++touched) {
    const Updates updates = updatesOf(touched);
    if (!operandsEqual(updates)) return {};
    tally.lost -= survivors(updates, observed.elements[touched]).value_or(0);
  }
  return tally;
}

}  // namespace atomlens
