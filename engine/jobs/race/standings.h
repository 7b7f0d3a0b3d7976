#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "jobs/race/strategies.h"
#include "model/basis.h"
#include "records/figure.h"

namespace atomlens::race {

struct Options {
  int device = 0;
  double tuneSeconds = 0.25;   // for each strategy
  double launchSeconds = 0.3;  // one that needs longer is timed on the first keys only
  std::vector<Strategy> only;  // empty: all
  bool accumulates = false;    // into the caller's table, which is then not cleared
  bool deterministic = false;

  bool includes(Strategy strategy) const;
};

// Keys that the winner may meet later. Changing ones are skewed, with a hot set that moves.
enum class OtherKeys { Uniform, Skewed, Sorted, Changing };
inline constexpr std::array<std::string_view, 4> kOtherKeysNames = {"uniform", "skewed", "sorted",
                                                                    "changing"};

struct OtherTime {
  OtherKeys keys = OtherKeys::Uniform;
  double timeUs = 0;
  bool scaled = false;  // up from the first keys

  std::string_view name() const { return kOtherKeysNames.at(static_cast<std::size_t>(keys)); }
  bool operator==(const OtherTime&) const = default;
};

// How one strategy did.
struct Entry {
  Strategy strategy = Strategy::Direct;
  Maybe<double> timeUs;  // the median, end to end; absent where it does not apply or failed
  Tuning tuning;
  double spread = 0;
  int tried = 0;  // tunings
  // Set where it was too slow for all the keys: it was timed and checked on this many, and
  // `timeUs` is scaled up from that.
  std::optional<std::uint32_t> timedCount;
  std::optional<Verification> verification;
  // Of a float sum: the largest, over the elements, of |result - exact sum| / sum of |values|.
  std::optional<double> roundingError;
  bool failed = false;
  std::optional<double> keyShare;     // see withKeyShares()
  std::vector<OtherTime> otherTimes;  // of a finalist

  const OtherTime* worstCase() const;
  bool passedOnAllKeys() const {
    return verification && verification->verdict == Verdict::Passed && !timedCount;
  }
  bool operator==(const Entry&) const = default;
};

struct Standings {
  Experiment experiment;  // a Job's
  Source source = Source::Measured;
  Gpu gpu;
  std::vector<Entry> entries;  // in the order that they ran
  std::size_t planned = 0;     // entries, once the race is over
  std::optional<Failure> failure;
  std::optional<double> tolerance;  // the roundingError that the user accepts in a winner
  Basis basis;                      // of a modelled race
  bool accumulates = false;
  bool deterministic = false;  // only such a strategy wins

  Job job() const { return Job(experiment, Job::OwnKeys::Described); }
  bool isComplete() const { return planned > 0 && entries.size() == planned; }
  const Entry* find(Strategy strategy) const;
  std::optional<double> timeOf(Strategy strategy) const;

  // Those with a time, but for the floor, fastest first.
  std::vector<const Entry*> ranked() const;

  // All of them: the floor, the ranking, then those without a time.
  std::vector<const Entry*> listed() const;

  // By default: it sums in f32 or better, rounds once, and has not begun to stall where another
  // has not. With a tolerance: its error is within that.
  bool isAccurate(const Entry& entry) const;

  // Those that may win, fastest first: accurate, and verified on all the keys or else modelled.
  std::vector<const Entry*> eligible() const;

  // Those worth timing on other keys.
  std::vector<Strategy> finalists() const;

  // The fastest of those, unless a near tie is much faster on other keys.
  const Entry* winner() const;

  // Its time, that over the floor's, its rounding error and its worst case, as far as it has them.
  // A time scaled up from the first keys counts as modelled.
  Figures figuresOf(const Entry& entry) const;

  bool operator==(const Standings&) const = default;
};

// The standings before any strategy has run.
Standings lineUp(const Job& job, const Options& options, Source source, const Gpu& gpu);

// Why the options keep a strategy that applies from running; empty where they do not.
std::string_view whyNotAdmitted(Strategy strategy, const Job& job, const Options& options);

// Called with the standings so far: before the first strategy, and after each.
using ProgressHandler = std::function<void(const Standings&)>;

}  // namespace atomlens::race
