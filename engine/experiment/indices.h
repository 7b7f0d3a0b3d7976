#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "experiment/experiment.h"
#include "experiment/index_expression.h"
#include "experiment/zipf.h"

namespace atomlens {

// The host's twin of kernels/mix.cuh.
constexpr std::uint32_t mixBits(std::uint32_t x) {
  x = (x ^ (x >> 16)) * 0x85ebca6bU;
  x = (x ^ (x >> 13)) * 0xc2b2ae35U;
  return x ^ (x >> 16);
}

// What the random and skewed patterns add to i before mixing it.
constexpr std::uint32_t seedOffset(std::uint32_t seed) { return seed * 0x9e3779b9U; }

// Element k of the input that loaded operands and the fixed workloads read: 1 to 7.
constexpr std::uint32_t loadedOperand(std::uint32_t k) { return 1 + mixBits(k) % 7; }

inline constexpr std::string_view kKeysNotLoaded =
    "A study describes its keys but does not hold them. Open their file to model or run them.";

// Why there can be no Indices for this experiment; empty when there can.
std::string_view whyNoIndices(const Experiment& experiment);

// The index of a pattern that is a plain formula; nothing for random, skewed and keys.
std::optional<IndexExpression> formulaOf(const Experiment& experiment);

// Where each operation of an experiment goes, computed on the host. Exact, except that a skewed
// draw can differ from the GPU's by a rounding error (see ZipfCurve). An idle lane's index and
// element are kIdleKey.
class Indices {
 public:
  // Throws Missing for keys that are only described.
  explicit Indices(const Experiment& experiment);

  // out[k] = index(first + k), one for each row. Spans of a few hundred are much faster than single
  // values.
  void raw(std::uint32_t first, std::span<std::uint32_t> out) const;

  // out[k] = the element of operation j = first + k: index(j / width) % targets * width + j %
  // width.
  void elements(std::uint32_t first, std::span<std::uint32_t> out) const;

  // Replaces each operation, in any order, by its element.
  void elementsAt(std::span<std::uint32_t> values) const;

 private:
  void rawAt(std::span<std::uint32_t> values) const;
  void targetsAt(std::span<std::uint32_t> values) const;

  std::optional<IndexExpression> formula_;
  std::optional<ZipfCurve> zipf_;
  std::uint32_t offset_;
  std::uint32_t targets_;
  std::uint32_t width_;
  Keys keys_;
};

}  // namespace atomlens
