#pragma once

#include <cstdint>
#include <string>

#include "experiment/axes.h"
#include "experiment/types.h"

namespace atomlens::race {

inline constexpr std::uint32_t kMostElements = 1U << 28;  // the host keeps a tally of each

// The most that one rounding to a float type changes a number, as a share of it.
double roundoffOf(const TypeInfo& type);

std::string integerName(unsigned bytes, bool isSigned);  // "i64"

// What every strategy must do: combine value i, or row i, into the table at key i. The keys are an
// experiment's elements.
class Job {
 public:
  // What is said of a race that is over needs only the description of a user's keys.
  enum class OwnKeys { Loaded, Described };

  // Throws BadInput for an experiment that cannot be raced, and Missing for its keys.
  explicit Job(const Experiment& experiment, OwnKeys needed = OwnKeys::Loaded);

  // True for a setting that a race chooses for itself, such as the space and the launch shape.
  static bool decides(AxisId axis);

  // With those settings at their defaults.
  const Experiment& experiment() const { return experiment_; }
  Type type() const { return experiment_.type; }
  Op op() const { return experiment_.op; }
  std::uint32_t count() const { return countOf(experiment_); }
  std::uint32_t targets() const { return targetsOf(experiment_); }
  std::uint32_t width() const { return experiment_.width; }
  bool hasRows() const { return width() > 1; }
  std::uint32_t elements() const { return targets() * width(); }

  // The same keys with single values: its elements are the table's rows.
  Experiment keysAlone() const;

  bool hasValues() const { return experiment_.operand.kind != Operand::Kind::Literal; }
  bool hasOwnValues() const { return usesOwnValues(experiment_); }
  bool hasKeys() const { return elements() > 1 || !hasValues(); }
  std::uint32_t valueBytes() const { return hasValues() ? typeInfo(type()).bytes : 0; }
  std::uint64_t inputBytes() const;
  std::uint64_t tableBytes() const;

  // A user's own keys are read as their file stores them; any others as u32.
  unsigned keyBytes() const { return experiment_.keys ? experiment_.keys->storedBytes : 4; }
  bool hasSignedKeys() const { return experiment_.keys && experiment_.keys->storedSigned; }
  std::string keyTypeName() const;

  long double literal() const;  // as the type holds it

  // Adding a literal: partial results are counts, multiplied when they reach the table.
  bool counts() const { return op() == Op::Add && !hasValues(); }
  bool rounds() const;        // the order of the updates shows in the result
  bool ordersFloats() const;  // min or max, which need a rule for NaN and -0.0
  bool isHalf() const;        // of 16-bit floats, alone or in pairs
  bool isLoneHalf() const;    // f16 or bf16, whose own atomic is a CAS loop
  bool isOfIntegers32() const;

  Type wideType() const;  // its own, or f32 for 16-bit floats

  // What partial results are kept in.
  Type totalType() const;
  std::uint32_t totalBytes() const;

  // "2^27 skewed keys into 256 i32 targets, add of 1"
  std::string description() const;

 private:
  Experiment experiment_;
};

}  // namespace atomlens::race
