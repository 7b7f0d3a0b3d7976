#include "records/figure.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/units.h"

namespace atomlens {
namespace {

// In the order of Tag.
constexpr auto kFigureInfos = std::to_array<FigureInfo>({
    {Tag::Time, "time", "Time", Unit::Time, "The median time of a launch."},
    {Tag::Throughput, "throughput", "Throughput", Unit::Rate, "Operations a second."},
    {Tag::UsefulBytes, "useful-bytes", "Useful bytes/s", Unit::ByteRate,
     "One element's bytes for each operation, a second."},
    {Tag::Latency, "latency", "Latency", Unit::Cycles,
     "Cycles for each step of a dependent chain."},
    {Tag::PerRequest, "per-request", "Sectors or wavefronts per request", Unit::Number,
     "Sectors in global memory and wavefronts in shared memory, for each warp-wide request."},
    {Tag::L2Requests, "l2-requests", "L2 requests per request", Unit::Number,
     "Packets that each warp-wide request sends to L2."},
    {Tag::IssuedPerNeeded, "issued", "Issued ÷ needed", Unit::Number,
     "Requests issued for each one needed. Retries raise it."},
    {Tag::HottestSlice, "hottest-slice", "Hottest L2 slice", Unit::Percent,
     "How busy the busiest of L2's atomic units was. Needs counters."},
    {Tag::DramBytes, "dram-bytes", "DRAM traffic", Unit::Bytes,
     "Bytes read from and written to DRAM in a launch. Needs counters."},
    {Tag::LaunchTime, "launch-time", "Time as launched", Unit::Time,
     "The median time of the count that ran, which a time limit may have reduced."},
    {Tag::ModelTime, "model-time", "Modelled time", Unit::Time,
     "What the model expects of the count that ran."},
    {Tag::DramShare, "dram-share", "Of DRAM's peak", Unit::Percent,
     "DRAM traffic a second, as a share of the GPU's nominal peak."},
    {Tag::TimesFloor, "of-floor", "Of floor", Unit::Factor,
     "The time, over that of only reading the input."},
    {Tag::RoundingError, "rounding-error", "Error", Unit::Error,
     "The largest distance from an element's exact sum, over the sum of its values' sizes."},
    {Tag::WorstTime, "worst-time", "Worst case", Unit::Time,
     "The longest time on these keys and on uniform, skewed, sorted and changing ones."},
    {Tag::Sites, "sites", "Atomic sites", Unit::Whole, "Places in the SASS that do an atomic."},
    {Tag::LoopSites, "loop-sites", "Retry loops", Unit::Whole,
     "Sites that are a loop around a compare-and-swap or a lock."},
    {Tag::PlainStores, "plain-stores", "Plain stores", Unit::Whole, "Stores that are not atomic."},
    {Tag::Launches, "launches", "Launches", Unit::Whole, "Of the kernel, in the whole program."},
    {Tag::KernelShare, "kernel-share", "Of kernel", Unit::Percent,
     "The site's time alone, over its kernel's. Sites overlap in time, so these do not add up."},
    {Tag::Requests, "requests", "Requests", Unit::Whole,
     "Warp-wide atomic instructions in the traced launch, retries included."},
    {Tag::ActiveLanes, "lanes", "Lanes", Unit::Number, "Of a request's 32, those that take part."},
    {Tag::AddressesPerRequest, "addresses", "Addresses", Unit::Number,
     "Distinct ones in a request. Where there are fewer than lanes, lanes collide."},
    {Tag::MostOnOne, "most-on-one", "Most on one", Unit::Number,
     "Lanes on a request's commonest address, which are served one after the other."},
    {Tag::HottestShare, "hottest-share", "Hottest", Unit::Percent,
     "The share of the site's updates that go to its commonest address."},
    {Tag::Attempts, "attempts", "Attempts", Unit::Number,
     "For each update of a loop, while it was traced. Tracing changes timing, and so retries."},
});

}  // namespace

std::string numberText(double value, Unit unit) {
  switch (unit) {
    case Unit::Count: return value < 1e5 ? formatWhole(value) : formatScaled(value, "");
    case Unit::Whole: return formatWhole(value);
    case Unit::Time: return formatTime(value);
    case Unit::Rate: return formatScaled(value, "op/s");
    case Unit::Bytes: return formatBytes(value);
    case Unit::ByteRate: return formatScaled(value, "B/s");
    // 99.99% of the updates are not all of them.
    case Unit::Percent:
      if (value > 0 && value < 0.001) return "under 0.001%";
      return value >= 99.9 && value < 100 ? "over 99.9%" : formatNumber(value) + "%";
    case Unit::Cycles: return formatNumber(value) + " cycles";
    case Unit::Factor: return formatNumber(value) + "×";
    case Unit::Error: return value == 0 ? "0" : fmt::format("{:#.2g}", value);
    case Unit::Truth: return value != 0 ? "yes" : "no";
    default: return formatNumber(value);
  }
}

std::string counterText(double value, CounterUnit unit) {
  if (unit == CounterUnit::Bytes) return formatBytes(value);
  return formatNumber(value) + (unit == CounterUnit::Percent ? "%" : "");
}

std::span<const FigureInfo> figureInfos() { return kFigureInfos; }

const FigureInfo& figureInfo(Tag tag) { return kFigureInfos.at(static_cast<std::size_t>(tag)); }

std::string Figure::text() const {
  if (!value) return {};
  const std::string number = info().text(*value);
  return scaledFrom ? fmt::format("≈ {} · from {}", number, formatCount(*scaledFrom)) : number;
}

std::string Figure::markedText() const {
  return (value && source == Source::Modelled && !scaledFrom ? "≈ " : "") + text();
}

const Figure& Figures::operator[](Tag tag) const {
  static const Figure kNone;
  const auto found = std::ranges::find(*this, tag, &Figure::tag);
  return found == end() ? kNone : *found;
}

}  // namespace atomlens
