#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/experiment.h"

namespace atomlens {

enum class AxisId {
  Workload,
  Pattern,
  Index,
  Stride,
  Addresses,
  Group,
  Skew,
  Seed,
  Targets,
  Width,
  Space,
  ClusterSize,
  Op,
  FloatMinMax,
  Type,
  Result,
  Operand,
  Opaque,
  Aggregation,
  Api,
  Scope,
  Order,
  Measure,
  Cache,
  Count,
  Block,
  Grid,
};

enum class AxisKind {
  Choice,  // one of `values`
  Switch,  // "false" or "true"; a flag without a value on the command line
  Number,  // "4096", "2^12", "0x1000", "1e6"; "auto" where a default follows from other axes
  Text,
};

struct AxisValue {
  std::string name;   // as typed and saved: "restricted"
  std::string label;  // as shown: "Restricted"
  std::string help;   // a sentence for a tooltip; may be empty
};

// One setting of an Experiment as text. Flags, forms, sweeps and files are all built from these.
struct Axis {
  AxisId id;
  AxisKind kind;
  std::string_view name;  // the flag without its dashes, and the key in files
  std::string_view label;
  std::string_view help;
  // Every value of a Choice or Switch; for the others, the ones worth comparing.
  std::vector<AxisValue> values;
  // False where the setting has no effect, like the stride of a random pattern.
  bool (*applies)(const Experiment&);
  std::function<std::string(const Experiment&)> get;
  // Throws BadInput, naming the flag. Setting the index also selects Pattern::Expression.
  std::function<void(Experiment&, std::string_view)> set;
};

const std::vector<Axis>& axes();
const Axis& axis(AxisId id);

// Throws BadInput, listing the axes.
const Axis& axisNamed(std::string_view name);

// A copy with one setting changed. Throws BadInput.
Experiment with(Experiment experiment, AxisId id, std::string_view value);

// The current value as people read it: "Restricted", "2^20".
std::string valueLabel(const Experiment& experiment, AxisId id);

}  // namespace atomlens
