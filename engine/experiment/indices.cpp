#include "experiment/indices.h"

#include <fmt/core.h>

#include <bit>
#include <numeric>
#include <vector>

#include "base/error.h"

namespace atomlens {
namespace {

std::string formulaText(const Experiment& experiment) {
  const std::uint32_t addresses = experiment.addresses;
  const std::uint32_t group = experiment.group;
  switch (experiment.pattern) {
    case Pattern::Strided: return fmt::format("i * {}", experiment.stride);
    case Pattern::Restricted:
      return std::has_single_bit(addresses) ? fmt::format("i & {}", addresses - 1)
                                            : fmt::format("i % {}", addresses);
    case Pattern::Warp:
      return std::has_single_bit(group) ? fmt::format("i >> {}", std::countr_zero(group))
                                        : fmt::format("i / {}", group);
    case Pattern::Same: return "0";
    case Pattern::Expression: return experiment.index;
    default: return "i";
  }
}

}  // namespace

std::string_view whyNoIndices(const Experiment& experiment) {
  if (experiment.keys && !experiment.keys->isLoaded()) return kKeysNotLoaded;
  if (experiment.workload == Workload::Scatter) return {};
  return "A fixed workload has no pattern of indices.";
}

std::optional<IndexExpression> formulaOf(const Experiment& experiment) {
  if (experiment.keys) return {};
  if (experiment.pattern == Pattern::Random || experiment.pattern == Pattern::Skewed) return {};
  return IndexExpression::parse(formulaText(experiment));
}

Indices::Indices(const Experiment& experiment)
    : formula_(formulaOf(experiment)),
      offset_(seedOffset(experiment.seed)),
      targets_(targetsOf(experiment)),
      width_(widthOf(experiment)),
      keys_(experiment.keys) {
  if (keys_ && !keys_->isLoaded()) throw Error(ErrorKind::Missing, std::string(kKeysNotLoaded));
  if (experiment.pattern == Pattern::Skewed) zipf_ = ZipfCurve::over(targets_, experiment.skew);
}

void Indices::raw(std::uint32_t first, std::span<std::uint32_t> out) const {
  std::iota(out.begin(), out.end(), first);
  rawAt(out);
}

void Indices::elements(std::uint32_t first, std::span<std::uint32_t> out) const {
  std::iota(out.begin(), out.end(), first);
  elementsAt(out);
}

void Indices::elementsAt(std::span<std::uint32_t> values) const {
  if (width_ == 1) return targetsAt(values);
  std::vector<std::uint32_t> rows(values.begin(), values.end());
  for (std::uint32_t& row : rows) row /= width_;
  targetsAt(rows);
  for (std::size_t k = 0; k < values.size(); ++k)
    values[k] = rows[k] == kIdleKey ? kIdleKey : rows[k] * width_ + values[k] % width_;
}

void Indices::targetsAt(std::span<std::uint32_t> values) const {
  rawAt(values);
  if (keys_) {
    for (std::uint32_t& index : values) index = index == kIdleKey ? index : index % targets_;
  } else if (std::has_single_bit(targets_)) {
    for (std::uint32_t& index : values) index &= targets_ - 1;
  } else {
    for (std::uint32_t& index : values) index %= targets_;
  }
}

void Indices::rawAt(std::span<std::uint32_t> values) const {
  if (formula_) return formula_->evaluateAt(values);
  if (keys_) {
    for (std::uint32_t& value : values) value = keys_->key(value);
    return;
  }
  for (std::uint32_t& value : values) {
    const std::uint32_t bits = mixBits(value + offset_);
    value = zipf_ ? zipf_->draw(bits) : bits;
  }
}

}  // namespace atomlens
