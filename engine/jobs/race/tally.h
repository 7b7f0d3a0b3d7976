#pragma once

#include <optional>
#include <span>
#include <vector>

#include "experiment/check/arithmetic.h"
#include "experiment/result.h"
#include "jobs/race/strategies.h"

namespace atomlens::race {

struct Check {
  Verification verification;
  std::optional<double> roundingError;  // see Entry
};

Bits identityBits(Op op, const Arithmetic& arithmetic);

// The same bits, or both NaN.
bool isSame(const Arithmetic& arithmetic, Bits a, Bits b);

Verification mismatch(std::size_t key, const std::string& found, const std::string& expected);

// The host's own account of a job: a plain loop that shares nothing with the kernels.
class Tally {
 public:
  explicit Tally(const Job& job);

  // A value is one component; every component of an element gets the same. Threads may add at
  // once, each to elements of its own.
  void add(std::span<const std::uint32_t> keys, std::span<const Bits> values);
  void merge(const Tally& other);

  // True when every order of the updates must give the same bits.
  bool isExact() const;

  // Of a job that rounds.
  std::uint32_t updatesOf(std::uint32_t key) const { return sums_[key].updates; }

  // `table` has every component. A float sum may be off by what its additions can round away.
  Check check(std::span<const Bits> table, Summing summing) const;

 private:
  struct Sum {
    long double value = 0;  // 11 more bits than an f64 sum on the GPU
    double magnitude = 0;   // of the absolute values
    std::uint32_t updates = 0;
  };

  // What a stretch of the table comes to.
  struct Survey {
    std::optional<std::size_t> firstWrong;
    std::size_t touched = 0;
    std::size_t undecided = 0;
    std::size_t beyond = 0;  // sums too large for the type
    double worst = 0;
  };

  double decode(Bits bits) const;
  bool isExact(const Sum& sum) const;
  double toleranceOf(const Sum& sum, Summing summing) const;
  Survey surveyBits(std::span<const Bits> table, std::size_t begin, std::size_t end) const;
  Survey surveySums(std::span<const Bits> table, std::size_t begin, std::size_t end,
                    Summing summing) const;

  Op op_;
  Arithmetic arithmetic_;
  std::vector<double> halves_;  // every 16-bit float, decoded
  std::vector<Bits> bits_;      // one of these two has an entry for each element
  std::vector<Sum> sums_;
  bool wholeNumbers_ = true;
};

}  // namespace atomlens::race
