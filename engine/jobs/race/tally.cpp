#include "jobs/race/tally.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "base/parallel.h"
#include "base/units.h"

namespace atomlens::race {

Bits identityBits(Op op, const Arithmetic& arithmetic) {
  const bool isFloat = arithmetic.info().isFloat();
  switch (op) {
    case Op::Min: return isFloat ? arithmetic.encode(HUGE_VALL) : arithmetic.highest();
    case Op::Max: return isFloat ? arithmetic.encode(-HUGE_VALL) : arithmetic.lowest();
    case Op::And: return arithmetic.allOnes();
    default: return 0;
  }
}

bool isSame(const Arithmetic& arithmetic, Bits a, Bits b) {
  return a == b || (std::isnan(arithmetic.decode(a)) && std::isnan(arithmetic.decode(b)));
}

Verification mismatch(std::size_t key, const std::string& found, const std::string& expected) {
  return {Verdict::Failed,
          fmt::format("Element {} is {}, and should be {}.", key, found, expected)};
}

Tally::Tally(const Job& job) : op_(job.op()), arithmetic_(job.type()) {
  if (job.rounds()) {
    sums_.resize(job.elements());
  } else {
    bits_.assign(job.elements(), identityBits(op_, arithmetic_));
  }
  if (arithmetic_.info().componentBytes() != 2) return;
  for (Bits bits = 0; bits <= arithmetic_.allOnes(); ++bits) {
    halves_.push_back(static_cast<double>(arithmetic_.decode(bits)));
  }
}

double Tally::decode(Bits bits) const {
  if (!halves_.empty()) return halves_[bits];
  if (arithmetic_.info().componentBytes() == 8) return std::bit_cast<double>(bits);
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

void Tally::add(std::span<const std::uint32_t> keys, std::span<const Bits> values) {
  if (!sums_.empty()) {
    bool whole = true;
    for (std::size_t k = 0; k < keys.size(); ++k) {
      const double value = decode(values[k]);
      Sum& sum = sums_[keys[k]];
      sum = {sum.value + value, sum.magnitude + std::abs(value), sum.updates + 1};
      whole = whole && value == std::trunc(value);
    }
    if (!whole) std::atomic_ref(wholeNumbers_).store(false, std::memory_order_relaxed);
  } else if (op_ == Op::Add) {
    for (std::size_t k = 0; k < keys.size(); ++k) bits_[keys[k]] += values[k];
  } else {
    for (std::size_t k = 0; k < keys.size(); ++k) {
      bits_[keys[k]] = arithmetic_.apply(op_, bits_[keys[k]], values[k]);
    }
  }
}

void Tally::merge(const Tally& other) {
  for (std::size_t key = 0; key < bits_.size(); ++key) {
    bits_[key] = arithmetic_.apply(op_, bits_[key], other.bits_[key]);
  }
  for (std::size_t key = 0; key < sums_.size(); ++key) {
    sums_[key].value += other.sums_[key].value;
    sums_[key].magnitude += other.sums_[key].magnitude;
    sums_[key].updates += other.sums_[key].updates;
  }
  wholeNumbers_ = wholeNumbers_ && other.wholeNumbers_;
}

// Whole numbers add without rounding while every partial sum fits the significand.
bool Tally::isExact(const Sum& sum) const {
  const auto limit = static_cast<double>(1ULL << arithmetic_.info().precision);
  return sum.updates <= 1 || (wholeNumbers_ && sum.magnitude < limit);
}

bool Tally::isExact() const {
  return std::ranges::all_of(sums_, [this](const Sum& sum) { return isExact(sum); });
}

// The bound for n additions in any order, and for rounding their result to the type.
double Tally::toleranceOf(const Sum& sum, Summing summing) const {
  if (isExact(sum)) return 0;
  const TypeInfo& type = arithmetic_.info();
  const double unit = roundoffOf(type);
  const double added =
      summing == Summing::Wide ? std::min(unit, roundoffOf(typeInfo(Type::F32))) : unit;
  const double drift = std::expm1((sum.updates + 1.0) * added) * sum.magnitude;
  return drift + unit * (std::abs(static_cast<double>(sum.value)) + drift);
}

Check Tally::check(std::span<const Bits> table, Summing summing) const {
  constexpr std::size_t kStretch = 1U << 16;
  std::vector<Survey> surveys(dividedUp(table.size(), kStretch));
  parallelFor(surveys.size(), [&](std::size_t k) {
    const std::size_t end = std::min((k + 1) * kStretch, table.size());
    surveys[k] = sums_.empty() ? surveyBits(table, k * kStretch, end)
                               : surveySums(table, k * kStretch, end, summing);
  });
  const unsigned components = arithmetic_.info().components;
  Survey all;
  for (const Survey& survey : surveys) {
    if (const auto k = survey.firstWrong) {
      const std::size_t element = *k / components;
      return {mismatch(element, arithmetic_.text(table[*k]),
                       sums_.empty()
                           ? arithmetic_.text(bits_[element] & arithmetic_.allOnes())
                           : fmt::format("{}", static_cast<double>(sums_[element].value)))};
    }
    all = {{},
           all.touched + survey.touched,
           all.undecided + survey.undecided,
           all.beyond + survey.beyond,
           std::max(all.worst, survey.worst)};
  }
  Check check{{Verdict::Passed, all.worst == 0 && all.beyond == 0
                                    ? "Every element equals the host's."
                                    : "Every element is within the rounding bound of the host's."}};
  if (!sums_.empty()) check.roundingError = all.worst;
  if (all.undecided > 0 && all.undecided == all.touched) {
    check.verification = {Verdict::CannotTell, "Every sum rounds too far to be compared."};
  }
  if (all.beyond > 0) {
    check.verification.caveat = fmt::format("{} of the sums are too large for the type.",
                                            formatCount(all.beyond / components));
    if (all.beyond == all.touched && all.worst == 0) check.roundingError.reset();
  }
  return check;
}

Tally::Survey Tally::surveyBits(std::span<const Bits> table, std::size_t begin,
                                std::size_t end) const {
  for (std::size_t k = begin; k < end; ++k) {
    if (!isSame(arithmetic_, table[k], bits_[k] & arithmetic_.allOnes())) return {k};
  }
  return {};
}

Tally::Survey Tally::surveySums(std::span<const Bits> table, std::size_t begin, std::size_t end,
                                Summing summing) const {
  constexpr double kClose = 1e-3;
  const TypeInfo& type = arithmetic_.info();
  const double largest = decode(arithmetic_.highest());
  // f32 holds any sum of f16 values. In the other cases a partial sum may overflow on the way.
  const bool partsFit = summing == Summing::Wide && type.exponentBits() < 8;
  Survey survey;
  for (std::size_t k = begin; k < end; ++k) {
    const Sum& sum = sums_[k / type.components];
    const double found = decode(table[k]);
    survey.touched += sum.updates > 0 ? 1 : 0;
    // A sum starts at 0.0, and so never ends at -0.0.
    if (found == sum.value && std::signbit(found) == std::signbit(sum.value)) continue;
    if (std::isnan(found) && std::isnan(sum.value)) continue;
    const double tolerance = toleranceOf(sum, summing);
    const auto error = static_cast<double>(std::abs(found - sum.value));
    const bool overflowed = !std::isfinite(found) && !std::isnan(sum.value) &&
                            (partsFit ? std::abs(sum.value) : sum.magnitude) + tolerance > largest;
    if (!overflowed && !(error > 0 && std::isfinite(error) && error <= tolerance)) return {k};
    const bool fits = std::abs(sum.value) <= largest;
    survey.beyond += fits ? 0 : 1;
    if (fits || !overflowed)
      survey.worst = std::max(survey.worst, overflowed ? 1 : error / sum.magnitude);
    // So wide a tolerance would let a kernel that does nothing pass.
    if (overflowed || (tolerance > sum.magnitude / 2 && error > kClose * sum.magnitude))
      ++survey.undecided;
  }
  return survey;
}

}  // namespace atomlens::race
