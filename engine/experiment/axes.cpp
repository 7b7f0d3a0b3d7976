#include "experiment/axes.h"

#include <fmt/core.h>

#include "base/lists.h"
#include "experiment/axis_builders.h"
#include "experiment/index_expression.h"
#include "experiment/legality.h"
#include "experiment/types.h"

namespace atomlens {
namespace {

bool always(const Experiment&) { return true; }
bool scatters(const Experiment& e) { return e.workload == Workload::Scatter; }

bool withoutKeys(const Experiment& e) { return !e.keys; }
bool patterned(const Experiment& e) { return scatters(e) && !e.keys; }

template <Pattern... patterns>
bool hasPattern(const Experiment& e) {
  return patterned(e) && ((e.pattern == patterns) || ...);
}

bool inCluster(const Experiment& e) { return scatters(e) && e.space == Space::Cluster; }
bool forThroughput(const Experiment& e) { return scatters(e) && e.measure == Measure::Throughput; }
bool isFloatMinMax(const Experiment& e) {
  return scatters(e) && typeInfo(e.type).isFloat() && (e.op == Op::Min || e.op == Op::Max) &&
         e.api == Api::Intrinsic;
}

Axis workloadAxis() {
  return choiceAxis(
      {AxisId::Workload, "workload", "Workload", "What the kernel does.", withoutKeys},
      &Experiment::workload,
      {{"scatter", "Scatter", "One atomic per operation, on the element that the pattern picks."},
       {"reduce-tuned", "Tuned tree",
        "A sum: many elements per thread, then a shared tree with an unrolled last warp."},
       {"reduce-tree", "Textbook tree", "A sum: a shared tree with a barrier after every step."},
       {"reduce-last-warp", "Atomic last warp", "The tuned sum, with atomics in its last warp."},
       {"reduce-atomic-tree", "Atomic tree", "The tuned sum, with atomics in the whole tree."},
       {"reduce-atomic-load", "Atomic loads",
        "The tuned sum, with atomics in the tree and in the loading loop."},
       {"reduce-shuffle", "Shuffle + atomic", "A sum: warp shuffles, then one atomic per block."},
       {"critical-section", "Critical section",
        "Threads take turns, which a shared atomic counter passes from warp to warp."}});
}

Axis indexAxis() {
  return makeAxis(
      {AxisId::Index, "index", "Index",
       "Instead of a pattern: C operators over i, with every subexpression a u32.",
       hasPattern<Pattern::Expression>},
      AxisKind::Text, {}, [](const Experiment& e) { return e.index; },
      [](Experiment& e, std::string_view text) {
        IndexExpression::parse(text);
        e.index = trimmed(text);
        e.pattern = Pattern::Expression;
      });
}

Axis skewAxis() {
  std::vector<AxisValue> values;
  for (const char* skew : {"0", "0.5", "0.8", "1", "1.2", "1.5", "2"})
    values.push_back({skew, skew});
  return makeAxis(
      {AxisId::Skew, "skew", "Skew",
       "Zipf's exponent: element k is drawn with weight 1 / (k + 1)^skew. 0 is uniform.",
       hasPattern<Pattern::Skewed>},
      AxisKind::Number, values, [](const Experiment& e) { return fmt::format("{}", e.skew); },
      [](Experiment& e, std::string_view text) { e.skew = parseReal(text, 0, kMaxSkew); });
}

void addAddressAxes(std::vector<Axis>& table) {
  table.push_back(choiceAxis(
      {AxisId::Pattern, "pattern", "Pattern", "Which element operation i updates.", patterned},
      &Experiment::pattern,
      {{"coalesced", "Coalesced", "Element i: neighbouring lanes update neighbouring elements."},
       {"strided", "Strided", "Element i × stride: lanes skip elements."},
       {"restricted", "Restricted", "Element i mod 32: every warp updates the same few elements."},
       {"warp", "Per warp", "Element i / 32: all lanes of a warp update one element."},
       {"same", "Same", "Element 0: every thread updates one element."},
       {"random", "Random", "A hash of i: every element is equally likely."},
       {"skewed", "Skewed", "A Zipf draw: a few elements get most of the updates."},
       {"expression", "Expression", "Your own formula over i."}}));
  table.push_back(indexAxis());
  table.push_back(countAxis({AxisId::Stride, "stride", "Stride",
                             "Elements between neighbouring lanes.", hasPattern<Pattern::Strided>},
                            &Experiment::stride, {1, kMaxTargets},
                            {1, 2, 3, 4, 8, 16, 32, 33, 64, 128}));
  table.push_back(
      countAxis({AxisId::Addresses, "addresses", "Addresses",
                 "How many elements the restricted pattern uses.", hasPattern<Pattern::Restricted>},
                &Experiment::addresses, {1, kMaxTargets}, {2, 4, 8, 16, 32, 64, 256, 1024}));
  table.push_back(countAxis({AxisId::Group, "group", "Group",
                             "Consecutive operations that share an element in the warp pattern.",
                             hasPattern<Pattern::Warp>},
                            &Experiment::group, {1, kMaxCount}, {2, 4, 8, 16, 32, 64, 256}));
  table.push_back(skewAxis());
  table.push_back(countAxis({AxisId::Seed, "seed", "Seed", "Picks another random sequence.",
                             hasPattern<Pattern::Random, Pattern::Skewed>},
                            &Experiment::seed, {0, UINT32_MAX}, {0, 1, 2, 3}));
  table.push_back(countAxis(
      {AxisId::Targets, "targets", "Table size",
       "Elements in the table, or rows; an index wraps around it. By default the count, or "
       "256 in shared and cluster memory, and fewer there for wide rows.",
       scatters},
      &Experiment::targets, {1, kMaxTargets},
      {1, 32, 256, 1024, 4096, 1U << 16, 1U << 20, 1U << 22, 1U << 25}));
  table.push_back(countAxis({AxisId::Width, "width", "Row width",
                             "Values that each key brings: a row, as in index_add_. The count and "
                             "the table size are then in rows.",
                             scatters},
                            &Experiment::width, {1, kMaxWidth}, {1, 3, 4, 16, 64, 768}));
  table.push_back(choiceAxis(
      {AxisId::Space, "space", "Memory space", "Where the table lives.", scatters},
      &Experiment::space,
      {{"global", "Global", "One table in device memory; L2 performs the atomics."},
       {"shared", "Shared", "A table per block in the SM's shared memory, written out at the end."},
       {"cluster", "Cluster", "A table spread over the shared memory of a cluster of blocks."}}));
  table.push_back(countAxis({AxisId::ClusterSize, "cluster-size", "Cluster size",
                             "Blocks that share one table.", inCluster},
                            &Experiment::clusterSize, {2, kMaxClusterSize}, {2, 4, 8}));
}

Axis operandAxis() {
  return makeAxis(
      {AxisId::Operand, "operand", "Operand",
       "The value that each operation applies: a literal, index (i), or loaded (read from global "
       "memory at the pattern's index; rows are read in order).",
       scatters},
      AxisKind::Text,
      {{"6", "6", "A literal, which the compiler sees."},
       {"1", "1", "Adding a literal 1 to shared memory has an instruction of its own."},
       {"index", "Index", "The number of the operation, i."},
       {"loaded", "Loaded", "A value from 1 to 7, read from global memory."}},
      [](const Experiment& e) -> std::string {
        if (e.operand.kind == Operand::Kind::Literal) return e.operand.literal;
        return e.operand.kind == Operand::Kind::Index ? "index" : "loaded";
      },
      [](Experiment& e, std::string_view text) {
        const std::string word = lowerCase(trimmed(text));
        if (word == "index" || word == "loaded") {
          e.operand = {word == "index" ? Operand::Kind::Index : Operand::Kind::Loaded};
        } else {
          e.operand = {Operand::Kind::Literal, literalText(parseLiteral(text))};
        }
      });
}

void addUpdateAxes(std::vector<Axis>& table) {
  table.push_back(choiceAxis(
      {AxisId::Op, "op", "Operation", "What each thread does to its element.", scatters},
      &Experiment::op,
      {{"add", "add", "Adds the operand."},
       {"sub", "sub", "Subtracts the operand; the hardware adds its negative."},
       {"exch", "exch", "Replaces the element with the operand."},
       {"min", "min", "Keeps the smaller of element and operand."},
       {"max", "max", "Keeps the larger of element and operand."},
       {"inc", "inc", "Counts up, as unsigned, and wraps to 0 after the operand."},
       {"dec", "dec", "Counts down, as unsigned, and wraps from 0 to the operand."},
       {"and", "and", "Bitwise and."},
       {"or", "or", "Bitwise or."},
       {"xor", "xor", "Bitwise exclusive or."},
       {"cas", "cas", "Compare and swap: stores the operand if the element is 0."},
       {"plain", "plain", "A load, an add and a store. Not atomic: it can lose updates."}}));
  table.push_back(choiceAxis(
      {AxisId::FloatMinMax, "float-minmax", "Float min and max",
       "How to do what the hardware has no instruction for.", isFloatMinMax},
      &Experiment::floatMinMax,
      {{"cas-loop", "CAS loop", "Compare and swap until no other thread has come between."},
       {"integer-order", "Integer order",
        "An integer min or max on the float's bits, which sort alike. Ignores NaN."}}));
  table.push_back(choiceAxis({AxisId::Type, "type", "Type", "The table's element type.", scatters},
                             &Experiment::type,
                             {{"i32", "i32", "int"},
                              {"u32", "u32", "unsigned"},
                              {"i64", "i64", "long long"},
                              {"u64", "u64", "unsigned long long"},
                              {"f32", "f32", "float"},
                              {"f64", "f64", "double"},
                              {"f16", "f16", "__half"},
                              {"f16x2", "f16x2", "__half2: two halves in one word"},
                              {"bf16", "bf16", "__nv_bfloat16"},
                              {"bf16x2", "bf16x2", "__nv_bfloat162: two bfloats in one word"},
                              {"f32x2", "f32x2", "float2: two floats in one instruction"},
                              {"f32x4", "f32x4", "float4: four floats in one instruction"}}));
  table.push_back(choiceAxis(
      {AxisId::Result, "result", "Result", "Whether the kernel reads the old value.",
       forThroughput},
      &Experiment::result,
      {{"unused", "Unused", "Nothing need come back, so a global atomic can become RED."},
       {"used", "Used", "Each thread sums the old values and stores the sum."}}));
  table.push_back(operandAxis());
}

void addSpellingAxes(std::vector<Axis>& table) {
  table.push_back(
      choiceAxis({AxisId::Opaque, "opaque", "Opaque index",
                  "Hide the index from the compiler, which stops its warp aggregation.", scatters},
                 &Experiment::opaque,
                 {{"false", "Visible", "The compiler sees the index's formula."},
                  {"true", "Opaque", "The compiler cannot tell that lanes share an address."}}));
  table.push_back(choiceAxis(
      {AxisId::Aggregation, "aggregation", "Aggregation",
       "Who combines the lanes of a warp that update one element.", scatters},
      &Experiment::aggregation,
      {{"compiler", "Compiler", "Only where the compiler sees one address for the whole warp."},
       {"manual", "By hand",
        "Lanes find their peers and reduce; one of them issues the atomic."}}));
  table.push_back(
      choiceAxis({AxisId::Api, "api", "Interface", "How the source spells the atomic.", scatters},
                 &Experiment::api,
                 {{"intrinsic", "Intrinsic", "atomicAdd and its kin, which are always relaxed."},
                  {"atomic_ref", "atomic_ref",
                   "cuda::atomic_ref. Its own defaults are system scope and seq_cst order."}}));
  table.push_back(choiceAxis(
      {AxisId::Scope, "scope", "Scope", "The threads among which the update is atomic.", scatters},
      &Experiment::scope,
      {{"device", "Device", "All threads of this GPU."},
       {"block", "Block", "The threads of one block."},
       {"system", "System", "All GPUs and the host."}}));
  table.push_back(choiceAxis(
      {AxisId::Order, "order", "Memory order", "How the atomic orders other accesses.", scatters},
      &Experiment::order,
      {{"relaxed", "relaxed", "Atomic, and nothing more."},
       {"acquire", "acquire", "Later accesses stay after it."},
       {"release", "release", "Earlier accesses stay before it."},
       {"acq_rel", "acq_rel", "Both acquire and release."},
       {"seq_cst", "seq_cst", "Both, and all such operations fall into one total order."}}));
}

void addLaunchAxes(std::vector<Axis>& table) {
  table.push_back(choiceAxis(
      {AxisId::Measure, "measure", "Measure", "What the launch is built to show.", scatters},
      &Experiment::measure,
      {{"throughput", "Throughput", "Independent operations, as many at once as the GPU takes."},
       {"latency", "Latency", "A chain in which each address waits for the last result."}}));
  table.push_back(choiceAxis(
      {AxisId::Cache, "cache", "L2 cache", "What L2 holds when the kernel starts.", always},
      &Experiment::cache,
      {{"warm", "Warm", "Flush L2, reset the table, launch: as much of it as fits is in L2."},
       {"cold", "Cold", "Reset the table, flush L2, launch: it comes from DRAM."}}));
  table.push_back(countAxis(
      {AxisId::Count, "count", "Count",
       "Operations in a launch, or rows. By default 2^25 operations, or 2^15 for latency.", always},
      &Experiment::count, {1, kMaxCount}, {1U << 13, 1U << 16, 1U << 19, 1U << 22, 1U << 25}));
  table.push_back(countAxis({AxisId::Block, "block", "Block",
                             "Threads in a block. By default 256, or 32 for latency.", always},
                            &Experiment::block, {1, 2 * kMaxBlock}, {32, 64, 128, 256, 512, 1024}));
  table.push_back(countAxis({AxisId::Grid, "grid", "Grid",
                             "Blocks in the grid. By default 8 per SM, or 1 for latency.", always},
                            &Experiment::grid, {1, kMaxGrid}, {8, 32, 128, 512, 2048, 8192}));
}

}  // namespace

// In the order of AxisId.
const std::vector<Axis>& axes() {
  static const std::vector<Axis> kAxes = [] {
    std::vector<Axis> table = {workloadAxis()};
    addAddressAxes(table);
    addUpdateAxes(table);
    addSpellingAxes(table);
    addLaunchAxes(table);
    return table;
  }();
  return kAxes;
}

const Axis& axis(AxisId id) { return axes().at(static_cast<std::size_t>(id)); }

const Axis& axisNamed(std::string_view name) {
  static const std::vector<AxisValue> kNames =
      mapped(axes(), [](const Axis& each) { return AxisValue{std::string(each.name)}; });
  return axes()[choicePosition(kNames, name)];
}

Experiment with(Experiment experiment, AxisId id, std::string_view value) {
  axis(id).set(experiment, value);
  return experiment;
}

std::string valueLabel(const Experiment& experiment, AxisId id) {
  if (id == AxisId::Pattern && experiment.keys) return experiment.keys->name;
  if (id == AxisId::Targets) return formatCount(targetsOf(experiment));
  if (id == AxisId::Count) return formatCount(countOf(experiment));
  if (id == AxisId::Block) return formatCount(blockOf(experiment));
  std::string text = axis(id).get(experiment);
  for (const AxisValue& value : axis(id).values) {
    if (value.name == text) return value.label;
  }
  return text;
}

}  // namespace atomlens
