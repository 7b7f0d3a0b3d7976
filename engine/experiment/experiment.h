#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "experiment/key_set.h"

namespace atomlens {

// Each enum's order is that of its choices in axes.cpp; the first value is the default.

// What the kernel does. Scatter is the one that the other axes describe; the rest are fixed
// programs in kernels/, which only take a count and a launch shape.
enum class Workload {
  Scatter,
  ReduceTuned,
  ReduceTree,
  ReduceLastWarp,
  ReduceAtomicTree,
  ReduceAtomicLoad,
  ReduceShuffle,
  CriticalSection,
};
enum class Pattern { Coalesced, Strided, Restricted, Warp, Same, Random, Skewed, Expression };
enum class Space { Global, Shared, Cluster };
enum class Op { Add, Sub, Exch, Min, Max, Inc, Dec, And, Or, Xor, Cas, Plain };
enum class Type { I32, U32, I64, U64, F32, F64, F16, F16x2, Bf16, Bf16x2, F32x2, F32x4 };
enum class ResultUse { Unused, Used };
enum class FloatMinMax { CasLoop, IntegerOrder };
enum class Aggregation { Compiler, Manual };
enum class Api { Intrinsic, AtomicRef };
enum class Scope { Device, Block, System };
enum class Order { Relaxed, Acquire, Release, AcqRel, SeqCst };
enum class Measure { Throughput, Latency };
enum class Cache { Warm, Cold };

struct Operand {
  enum class Kind { Literal, Index, Loaded };
  Kind kind = Kind::Literal;
  std::string literal = "6";  // decimal text: no one number type holds both u64 and f64

  bool operator==(const Operand&) const = default;
};

// What to run, apart from where. Unset sizes take the defaults of launchOf().
struct Experiment {
  Workload workload = Workload::Scatter;
  Pattern pattern = Pattern::Coalesced;
  std::string index = "i";       // Pattern::Expression
  std::uint32_t stride = 2;      // Pattern::Strided, in elements
  std::uint32_t addresses = 32;  // Pattern::Restricted
  std::uint32_t group = 32;      // Pattern::Warp: consecutive operations on one element
  double skew = 1;               // Pattern::Skewed: Zipf's exponent
  std::uint32_t seed = 0;        // Pattern::Random and Pattern::Skewed
  std::optional<std::uint32_t> targets;
  std::uint32_t width = 1;  // values in a row; `count` and `targets` are in rows
  Space space = Space::Global;
  std::uint32_t clusterSize = 2;  // blocks that share one table in Space::Cluster
  Op op = Op::Add;
  FloatMinMax floatMinMax = FloatMinMax::CasLoop;
  Type type = Type::I32;
  ResultUse result = ResultUse::Unused;
  Operand operand;
  bool opaque = false;
  Aggregation aggregation = Aggregation::Compiler;
  Api api = Api::Intrinsic;
  Scope scope = Scope::Device;
  Order order = Order::Relaxed;
  Measure measure = Measure::Throughput;
  Cache cache = Cache::Warm;
  std::optional<std::uint32_t> count;
  std::optional<std::uint32_t> block;
  std::optional<std::uint32_t> grid;
  Keys keys;  // where set, they take the place of the pattern

  bool operator==(const Experiment&) const = default;
};

inline constexpr std::uint32_t kWarpSize = 32;

// Thread t of the grid does operations t, t + threads(), ... below `count`.
struct Launch {
  std::uint32_t count = 0;
  std::uint32_t block = 0;
  std::uint32_t grid = 0;

  std::uint64_t threads() const { return std::uint64_t{block} * grid; }
  bool operator==(const Launch&) const = default;
};

// Keys in a launch, each of which brings a row of widthOf() values; 1 for a fixed workload.
std::uint32_t countOf(const Experiment& experiment);
std::uint32_t widthOf(const Experiment& experiment);
bool hasRows(const Experiment& experiment);  // of more than one value

// Operation j applies value j % width of row j / width. UINT32_MAX where that is too many.
std::uint32_t operationsOf(const Experiment& experiment);

std::uint32_t blockOf(const Experiment& experiment);
Launch launchOf(const Experiment& experiment, int smCount);

// Rows in one table.
std::uint32_t targetsOf(const Experiment& experiment);

// Elements in one table, row after row. UINT32_MAX where that is too many.
std::uint32_t tableSizeOf(const Experiment& experiment);

// Consecutive blocks that share a table: 1 in shared memory, the whole grid in global memory.
std::uint32_t blocksPerTable(const Experiment& experiment, const Launch& launch);

// Elements of a table that one block holds in its shared memory; 0 in global memory. In a cluster,
// element e lives in block e / targetsPerBlock().
std::uint32_t targetsPerBlock(const Experiment& experiment);

// Whether operation i's operand is the i-th of the user's own values.
bool usesOwnValues(const Experiment& experiment);

// Whether a loaded operand is the input's j-th for operation j, rather than the one at its index.
bool loadsInOrder(const Experiment& experiment);

bool isLatencyChain(const Experiment& experiment);

bool hasIdleLanes(const Experiment& experiment);

// The share of its operations that update something: 1 without idle lanes.
double activeShareOf(const Experiment& experiment);

// A latency chain reads the result whatever `result` says.
bool usesResult(const Experiment& experiment);

}  // namespace atomlens
