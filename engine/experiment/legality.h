#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "experiment/arch.h"
#include "experiment/axes.h"

namespace atomlens {

inline constexpr std::uint32_t kMaxCount = 1U << 31;  // so that a u32 loop index cannot wrap
inline constexpr std::uint32_t kMaxTargets = 1U << 31;
inline constexpr std::uint32_t kMaxWidth = 1U << 16;
inline constexpr std::uint32_t kMaxBlock = 1024;
inline constexpr std::uint32_t kMaxGrid = 1U << 21;
inline constexpr std::uint32_t kMaxSharedBytes = 227 * 1024;  // the most that any GPU gives a block
inline constexpr std::uint32_t kMaxClusterSize = 8;           // the largest that is portable
inline constexpr double kMaxSkew = 4;

struct Refusal {
  AxisId axis;         // the setting to change
  std::string reason;  // a sentence with the cause and the cure
};

// "element", or "row": what the table size counts.
std::string_view targetNoun(const Experiment& experiment);

// Why no GPU can run this experiment, or why `arch` cannot; nothing when it is legal.
std::optional<Refusal> refusal(const Experiment& experiment, std::optional<Arch> arch = {});

// `preferred` if it holds these values; else the first of i32, i64, u64, f32 and f64 that does.
Type typeHolding(const ValueRange& values, Type preferred = Type::I32);

// Throws the refusal as BadInput, led by its flag.
void requireLegal(const Experiment& experiment, std::optional<Arch> arch = {});

}  // namespace atomlens
