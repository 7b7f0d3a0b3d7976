#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace atomlens::model {

// How often each key occurs in a sample drawn without replacement from `population` operations,
// and what that says of them all.
class Census {
 public:
  struct Entry {
    std::uint32_t key = 0;
    std::uint32_t count = 0;
  };

  Census(std::span<const std::uint32_t> keys, double population);

  const std::vector<Entry>& entries() const { return entries_; }
  const Entry& commonest() const;
  double population() const { return population_; }

  // The commonest key's share of the population, less what chance adds to the largest of many.
  double largestShare() const;

  // The other operations that have the same key as a typical one.
  double company() const;

  // The keys that are commoner than chance explains, and the company() of the rest.
  struct Split {
    std::vector<Entry> hot;
    double companyOfOthers = 0;
  };
  Split split() const;

  // The operations that so many of the sample stand for.
  double estimate(double count) const { return count * population_ / size_; }

  // Distinct keys in the population, by Chao's estimator. That is noisy where few keys repeat in
  // the sample, so `bound`, a count known not to be exceeded, stands unless the sample refutes it.
  double distinct(double bound) const;

 private:
  double size_;
  double population_;
  std::vector<Entry> entries_;
};

}  // namespace atomlens::model
