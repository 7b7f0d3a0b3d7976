#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "experiment/experiment.h"
#include "experiment/types.h"

namespace atomlens {

// Where a user's keys are. What is not given is empty. docs/own-work.md has the formats.
struct KeyFiles {
  std::string keys;
  std::string column;
  std::string keyType;
  std::string values;
  std::string valueColumn;
  std::string valueType;
  std::string row;
  std::string valueRow;
  std::string decimal;
  std::string width;  // the axis's text, which tells the rows of a flat file of values
  std::string stdinName = "stdin";  // what messages and titles call "-"

  const std::string& valuesPath() const { return values.empty() ? keys : values; }
};

struct KeyFlag {
  std::string_view name;  // without its dashes
  std::string_view label;
  std::string_view help;
  std::string KeyFiles::*member;
};
std::span<const KeyFlag> keyFlags();

// From KeySet::flags.
KeyFiles keyFilesIn(const std::vector<std::string>& flags);

// What loads these keys again.
KeyFiles keyFilesOf(const KeySet& keys);

// Reads each file once, so it may be a pipe; "-" is standard input. Throws BadInput, naming the
// file, the place and the cure.
Keys loadKeys(const KeyFiles& files);

// An array in memory, of the machine's byte order.
struct NumberArray {
  std::span<const std::byte> bytes;
  NumberKind kind = NumberKind::Unsigned;
  unsigned width = 4;  // of one, in bytes; a float of 2 is an f16
};

template <class Number>
NumberArray numbersOf(std::span<const Number> numbers) {
  const NumberKind whole = std::is_signed_v<Number> ? NumberKind::Signed : NumberKind::Unsigned;
  return {std::as_bytes(numbers), std::is_integral_v<Number> ? whole : NumberKind::Float,
          sizeof(Number)};
}

// A copy, checked as a file's numbers are; `values` has `width` for each key. Throws BadInput,
// starting with `name`.
Keys keysInMemory(const NumberArray& keys, const std::optional<NumberArray>& values = {},
                  const std::string& name = "memory", std::uint32_t width = 1);

// What `column` or `valueColumn` may be, going by the start of the file. Empty for one that is no
// table or archive, or cannot be read.
std::vector<std::string> numberColumnsOf(const std::string& path);

// `experiment` on these keys, and on their values if they have any. Its count and table size go
// back to their defaults, which follow from the keys, and values set its width.
Experiment withKeys(Experiment experiment, const Keys& keys);

// The same updates, with each lane that is idle given the next key.
Experiment withoutIdleLanes(Experiment experiment);

// The default experiment, on the keys if `files` names any. Throws BadInput.
Experiment experimentOn(const KeyFiles& files);

}  // namespace atomlens
