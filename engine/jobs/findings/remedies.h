#pragma once

#include <functional>
#include <initializer_list>
#include <optional>

#include "jobs/findings/subject.h"

// Experiments worth trying next. Each is nothing where it does not fit the experiment.
namespace atomlens::findings {

using Proposal = std::function<std::optional<Remedy>(Experiment)>;

// One that only changes a setting.
template <class Value>
struct Change {
  Value Experiment::*member;
  Value value;
  const char* label;

  Remedy operator()(Experiment e) const {
    e.*member = value;
    return {label, std::move(e)};
  }
};

// The first that is legal on the run's architecture and changes something; nothing without a run.
std::optional<Remedy> firstRemedy(const Subject& subject,
                                  std::initializer_list<Proposal> proposals);

std::optional<Remedy> useSharedTable(Experiment e);
std::optional<Remedy> useConsecutiveElements(Experiment e);
std::optional<Remedy> padStride(Experiment e);
std::optional<Remedy> shrinkTable(Experiment e, const Gpu& gpu);
std::optional<Remedy> useIntegerOrder(Experiment e);
std::optional<Remedy> usePackedHalves(Experiment e);
std::optional<Remedy> useIntrinsic(Experiment e);
std::optional<Remedy> useDefaultLaunch(Experiment e);
std::optional<Remedy> raiseCount(Experiment e);

inline constexpr Change<Aggregation> kAggregateByHand{&Experiment::aggregation, Aggregation::Manual,
                                                      "Combine lanes by hand"};
inline constexpr Change<Aggregation> kLeaveLanesApart{
    &Experiment::aggregation, Aggregation::Compiler, "Try it without combining lanes"};
inline constexpr Change<bool> kRevealIndex{&Experiment::opaque, false,
                                           "Let the compiler see the index"};
inline constexpr Change<bool> kHideIndex{&Experiment::opaque, true, "See it without aggregation"};
inline constexpr Change<ResultUse> kDropResult{&Experiment::result, ResultUse::Unused,
                                               "Leave the result unused"};
inline constexpr Change<ResultUse> kReadResult{&Experiment::result, ResultUse::Used,
                                               "See it with the result used"};
inline constexpr Change<Type> kUseInt32{&Experiment::type, Type::I32, "Try 32-bit integers"};
inline constexpr Change<Type> kUseFloat32{&Experiment::type, Type::F32, "Accumulate in f32"};
inline constexpr Change<Order> kUseRelaxedOrder{&Experiment::order, Order::Relaxed,
                                                "Try relaxed order"};
inline constexpr Change<Op> kUseAtomicAdd{&Experiment::op, Op::Add, "Try an atomic add"};
inline constexpr Change<Measure> kMeasureThroughput{&Experiment::measure, Measure::Throughput,
                                                    "Measure throughput"};

}  // namespace atomlens::findings
