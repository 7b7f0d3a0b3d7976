#pragma once

#include <span>
#include <vector>

#include "jobs/race/tally.h"

namespace atomlens::race {

// NaN, infinities, signed zeros and subnormal numbers for a float job's first keys, dealt so that
// every order of the updates gives the same table.
class EdgeCases {
 public:
  // For at most `count` keys.
  EdgeCases(const Job& job, std::uint32_t count);

  // One launch. Few targets need several, since an element can show only one case at a time.
  struct Round {
    std::vector<Bits> values;    // a row for each key
    std::vector<Bits> expected;  // one for each of elements()
  };
  const std::vector<Round>& rounds() const { return rounds_; }

  // Those that the keys reach, in order.
  std::span<const std::uint64_t> elements() const { return elements_; }

  // `found` has every component of elements().
  Verification check(const Round& round, std::span<const Bits> found) const;

 private:
  Arithmetic arithmetic_;
  std::vector<std::uint64_t> elements_;
  std::vector<Round> rounds_;
};

}  // namespace atomlens::race
