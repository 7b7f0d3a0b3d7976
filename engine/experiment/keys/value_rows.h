#pragma once

#include <cstdint>
#include <optional>

#include "experiment/keys/request.h"

namespace atomlens::keys {

// How many of the values each key brings: what their array's shape says, else the width given, else
// 1. Throws BadInput where they do not go into such rows.
std::uint32_t valueWidthOf(std::uint64_t keys, std::uint64_t values, const Shape& shape,
                           std::optional<std::uint32_t> given);

}  // namespace atomlens::keys
