#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "experiment/check/checked_kernel.h"

namespace atomlens {

// A launch's updates, replayed on the host element by element.
class Replay {
 public:
  // `indices` holds index(i) for at least each row that the launch reaches.
  Replay(const Experiment& experiment, const Launch& launch, Bits initial,
         std::span<const std::uint32_t> indices);

  // The launch given, with its count cut where a float sum would stall or begin to depend on order.
  const Launch& launch() const { return launch_; }
  Bits initial() const { return initial_; }
  const std::vector<std::uint64_t>& slots() const { return slots_; }

  // False when a kernel that did nothing would pass tableMismatch().
  bool changesTable() const;

  // Each gives the first thing that no order of the updates explains.
  std::optional<std::string> tableMismatch(const Observation& observed) const;
  // Only for a launch in which no thread does more than one operation.
  std::optional<std::string> returnedMismatch(const Observation& observed) const;

  // For Op::Plain; nothing unless each element's operands are equal.
  std::optional<LostUpdates> lostUpdates(const Observation& observed) const;

 private:
  struct Update {
    std::uint64_t slot;
    std::uint32_t i;
    Bits operand;
  };
  using Updates = std::span<const Update>;  // of one element, in the order of i

  void groupBySlot();
  Updates updatesOf(std::size_t touched) const;
  std::uint32_t soundCount(Updates updates) const;
  Bits inOrder(Updates updates) const;
  std::optional<std::size_t> survivors(Updates updates, Bits found) const;
  bool explains(Updates updates, Bits found) const;
  std::string nameOf(std::uint64_t slot) const;

  const Experiment& experiment_;
  Arithmetic arithmetic_;
  Launch launch_;
  Bits initial_;
  std::vector<Update> updates_;  // by slot
  std::vector<std::uint64_t> slots_;
  std::vector<std::size_t> starts_;  // of each slot's updates, and then their end
};

}  // namespace atomlens
