#pragma once

// The numbers of every kind of record, each with what it is and where it came from.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/result.h"

namespace atomlens {

// What a figure is counted in, and so how it is printed.
enum class Unit {
  Number,
  Count,     // large, so rounded: "1.05 M"
  Whole,     // every digit matters
  Time,      // in microseconds
  Rate,      // operations a second
  Bytes,     // "128 MiB"
  ByteRate,  // bytes a second
  Percent,   // 0 to 100
  Cycles,
  Factor,  // "1.5×"
  Error,   // relative: "1.2e-07"
  Truth,   // 0 or 1
  Text,    // these two are words, which only a lesson's formulas have
  Code,
};
std::string numberText(double value, Unit unit);          // "132 µs"
std::string counterText(double value, CounterUnit unit);  // a count has every digit

// Each has a row in figure.cpp.
enum class Tag {
  // Of a measurement; Time is also a strategy's. A sweep charts those up to DramBytes.
  Time,
  Throughput,
  UsefulBytes,
  Latency,
  PerRequest,
  L2Requests,
  IssuedPerNeeded,
  HottestSlice,
  DramBytes,
  LaunchTime,
  ModelTime,
  DramShare,
  // Of a strategy in a race.
  TimesFloor,
  RoundingError,
  WorstTime,
  // Of an inspected kernel.
  Sites,
  LoopSites,
  PlainStores,
  // Of a traced kernel and its sites, which also have Time and PerRequest.
  Launches,
  KernelShare,
  Requests,
  ActiveLanes,
  AddressesPerRequest,
  MostOnOne,
  HottestShare,
  Attempts,
};

struct FigureInfo {
  Tag tag;
  std::string_view name;  // as typed: "per-request"
  std::string_view label;
  Unit unit;
  std::string_view help;

  std::string text(double value) const { return numberText(value, unit); }
};
std::span<const FigureInfo> figureInfos();
const FigureInfo& figureInfo(Tag tag);

// A value, or the reason that there is none: Figure{{132.0}, Tag::Time, Source::Measured}.
struct Figure : Maybe<double> {
  Tag tag = Tag::Time;
  Source source = Source::Modelled;
  // The count that ran, where a time limit reduced it and this total is scaled up; so Modelled.
  std::optional<std::uint32_t> scaledFrom;

  static Figure absent(Tag tag, const std::string& reason) { return {{{}, reason}, tag}; }
  const FigureInfo& info() const { return figureInfo(tag); }
  // "133 µs", or "≈ 3.2 ms · from 2^20"; empty without a value.
  std::string text() const;
  // For where no source is shown: any modelled value starts with "≈".
  std::string markedText() const;
  bool operator==(const Figure&) const = default;
};

// In the order in which they are shown, and no tag twice.
struct Figures : std::vector<Figure> {
  using vector::vector;

  // An absent one, without a reason, for a tag that is not among them.
  const Figure& operator[](Tag tag) const;
};

}  // namespace atomlens
