#pragma once

#include <span>
#include <string>
#include <string_view>

#include "experiment/experiment.h"

namespace atomlens {

// Where a user's keys are. What is not given is empty. docs/own-work.md has the formats.
struct KeyFiles {
  std::string keys;
  std::string column;
  std::string keyType;
  std::string values;  // by default the keys' file, if there is a value column
  std::string valueColumn;
  std::string valueType;
};

struct KeyFlag {
  std::string_view name;  // without its dashes
  std::string_view label;
  std::string_view help;
  std::string KeyFiles::*member;
};
std::span<const KeyFlag> keyFlags();

// Throws BadInput, naming the file and the position of a bad key.
Keys loadKeys(const KeyFiles& files);

// `experiment` on these keys, and on their values if they have any. Its count and table size go
// back to their defaults, which follow from the keys.
Experiment withKeys(Experiment experiment, const Keys& keys);

// The default experiment, on the keys if `files` names any. Throws BadInput.
Experiment experimentOn(const KeyFiles& files);

}  // namespace atomlens
