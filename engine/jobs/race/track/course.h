#pragma once

#include <deque>
#include <optional>
#include <stop_token>

#include "cuda/device/bench.h"
#include "jobs/race/edge_cases.h"
#include "jobs/race/feed.h"
#include "jobs/race/plan.h"
#include "jobs/race/standings.h"

namespace atomlens::race {

// A job's input and table in device memory, and what the table must become.
class Course {
 public:
  // Throws Failed when the GPU has no room. After `stop` it is of no use.
  Course(const Job& job, bool accumulates, Bench& bench, const std::stop_token& stop);

  const Job& job() const { return job_; }
  Bench& bench() const { return bench_; }
  DeviceCall call(std::uint32_t count) const;  // as it is timed, without its scratch
  void clearTable();
  Buffer& scratch() { return scratch_; }

  // From now on call() has made-up keys, and nothing can be checked.
  void useOtherKeys(OtherKeys kind);

  // Runs `launch`, which is `strategy`'s, over a table of junk and compares: with the job's own
  // values and, for floats, with those that show its rounding, a lost update, and its edge cases.
  // It also accumulates onto half of the job, and repeats what should give the same bits.
  using Launcher = std::function<void(const DeviceCall&)>;
  Check check(Strategy strategy, std::uint32_t count, const Launcher& launch);

 private:
  // Values for the job's keys.
  struct Probe {
    std::string_view about;
    ValueSource source;
    Buffer values;
    std::optional<Tally> tally;
  };

  const Tally& addProbe(std::string_view about, const ValueSource& source,
                        const std::stop_token& stop);
  DeviceCall overwriting(const Buffer& values, std::uint32_t count) const;
  void launchOverJunk(const Launcher& launch, const Buffer& values, std::uint32_t count);
  void downloadTable(std::vector<std::byte>& bytes);
  Check checkTable(const Probe& probe, Strategy strategy, std::uint32_t count, Summing summing);
  Check checkProbe(const Probe& probe, Strategy strategy, std::uint32_t count,
                   const Launcher& launch);
  Verification checkAccumulating(Strategy strategy, std::uint32_t count, const Launcher& launch);
  Verification checkRepeats(std::uint32_t count, const Launcher& launch);
  Verification checkEdges(std::uint32_t count, const Launcher& launch);

  Job job_;
  bool accumulates_;
  Bench& bench_;
  Buffer keys_;
  Buffer table_;
  Buffer scratch_;
  std::deque<Probe> probes_;           // the job's own first, and any that cannot round last
  std::optional<EdgeCases> edges_;     // for all of the keys
  std::vector<std::byte> tableBytes_;  // these two are kept, since fresh pages are slow
  std::vector<Bits> tableBits_;
};

}  // namespace atomlens::race
