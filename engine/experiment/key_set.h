#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace atomlens {

inline constexpr std::uint32_t kMaxKeys = 1U << 30;

// Among keys that are stored as u32, this one stands for a lane that does nothing.
inline constexpr std::uint32_t kIdleKey = UINT32_MAX;

struct ValueRange {
  long double least = 0;  // of the finite ones
  long double most = 0;
  bool whole = true;  // none has a fraction, and all are finite
};

// Values are doubles, unless that would round a 64-bit integer among them.
enum class ValueForm { F64, I64, U64 };

// A user's own indices, and optionally a row of operands for each. A study keeps only their
// description.
struct KeySet {
  std::string name;                // of the file, without its folder
  std::vector<std::string> flags;  // of atomlens-cli, that load it
  std::string digest;              // equal for equal keys and values
  std::uint32_t count = 0;
  std::uint32_t idle = 0;  // of those; never all
  std::uint32_t largest = 0;
  std::uint32_t largestAt = 0;
  std::optional<ValueRange> valueRange;  // empty without values
  std::uint32_t valueWidth = 1;          // values for each key
  std::string account;  // what was read: "4 keys, 0 to 3, from column 1; 2 lines skipped"
  bool traced = false;  // their file is not the user's: see records/traced_keys.h

  // The keys' integer type in a binary file; u32 for text and floats. No part of the digest.
  unsigned storedBytes = 4;
  bool storedSigned = false;
  std::string storedValues;  // their type in a binary file, as in "f64"; else empty

  unsigned keyBytes = 4;  // no wider than in the file: 1, 2 or 4
  std::string packed;
  ValueForm valueForm = ValueForm::F64;
  std::vector<std::uint64_t> valueBits;

  bool isLoaded() const { return !packed.empty(); }
  std::uint32_t valueCount() const { return valueRange ? count * valueWidth : 0; }

  // Wraps past the end, where a partial warp's idle lanes may ask.
  std::uint32_t key(std::uint32_t i) const {
    std::uint32_t value = 0;
    std::memcpy(&value, &packed[std::size_t{i < count ? i : i % count} * keyBytes], keyBytes);
    return value;
  }

  // Value c of key i has j = i * valueWidth + c. A long double holds every i64, u64 and f64.
  long double value(std::uint32_t j) const {
    if (valueForm == ValueForm::F64) return std::bit_cast<double>(valueBits[j]);
    if (valueForm == ValueForm::I64) return static_cast<std::int64_t>(valueBits[j]);
    return valueBits[j];
  }
};

// A KeySet, or none, that compares by content and is cheap to copy.
struct Keys : std::shared_ptr<const KeySet> {
  bool operator==(const Keys& other) const {
    return get() == other.get() || (get() && other.get() && get()->digest == other->digest);
  }
};

}  // namespace atomlens
