#include "model/census.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace atomlens::model {

Census::Census(std::span<const std::uint32_t> keys, double population)
    : size_(static_cast<double>(keys.size())), population_(population) {
  const unsigned bits = std::bit_width(keys.size()) + 1;
  std::vector<std::uint32_t> slots(std::size_t{1} << bits);  // 1 + a position in entries_
  entries_.reserve(keys.size());
  for (const std::uint32_t key : keys) {
    std::size_t slot = key * 0x9e3779b97f4a7c15ULL >> (64 - bits);
    while (slots[slot] != 0 && entries_[slots[slot] - 1].key != key) {
      slot = (slot + 1) & (slots.size() - 1);
    }
    if (slots[slot] == 0) {
      entries_.push_back({key, 0});
      slots[slot] = entries_.size();
    }
    ++entries_[slots[slot] - 1].count;
  }
}

const Census::Entry& Census::commonest() const {
  return *std::ranges::max_element(entries_, {}, &Entry::count);
}

double Census::largestShare() const {
  const double most = commonest().count;
  if (size_ >= population_) return most / size_;
  const double typical = (1 + company()) / population_;
  const double expected = typical * size_;
  const bool standsOut = most > expected + 5 * std::sqrt(expected) + 5;
  return standsOut ? most / size_ : typical;
}

double Census::company() const {
  if (size_ < 2) return 0;
  double pairs = 0;
  for (const Entry& entry : entries_) pairs += entry.count * (entry.count - 1.0);
  return pairs / size_ * (population_ - 1) / (size_ - 1);
}

Census::Split Census::split() const {
  const double typical = size_ / static_cast<double>(entries_.size());
  Split found;
  double others = 0;
  double pairs = 0;
  for (const Entry& entry : entries_) {
    if (entry.count > typical + 5 * std::sqrt(typical)) {
      found.hot.push_back(entry);
    } else {
      others += entry.count;
      pairs += entry.count * (entry.count - 1.0);
    }
  }
  if (pairs > 0) found.companyOfOthers = pairs / others * (population_ - 1) / (size_ - 1);
  return found;
}

double Census::distinct(double bound) const {
  const auto seen = static_cast<double>(entries_.size());
  if (size_ >= population_) return seen;
  const auto once = static_cast<double>(std::ranges::count(entries_, 1U, &Entry::count));
  const auto twice = static_cast<double>(std::ranges::count(entries_, 2U, &Entry::count));
  const double odds = size_ / (population_ - size_);
  const auto estimate = [&](double pairs) {
    return once == 0 ? seen : seen + once * once / (2 * pairs + once * odds);
  };
  const double fewestPairs = std::max(twice - 3 * std::sqrt(twice), 0.0);
  return estimate(fewestPairs) >= bound ? std::max(bound, seen) : estimate(twice);
}

}  // namespace atomlens::model
