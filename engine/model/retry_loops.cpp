#include "model/retry_loops.h"

#include <algorithm>
#include <map>
#include <random>
#include <vector>

#include "model/stalls.h"

namespace atomlens::model {
namespace {

// A spinning warp reloads its word about half way between two of its attempts, so half of the
// other warps' attempts can spoil it. An ordinary loop keeps the value from its last attempt.
constexpr double kSpinExposure = 0.5;
constexpr double kWideSpinExposure = 0.6;  // 64-bit arithmetic takes longer
constexpr double kMostExposure = 11;       // attempts: the queue to the banks holds no more

// A 64-bit attempt goes half a warp at a time. With one half left it is shorter, and now and then
// another warp's store lands between the two halves. Both figures are fitted to counters.
constexpr double kOneHalfExposure = 0.94;
constexpr double kSplitChance = 0.02;

// In global memory a lane that has won idles until its warp's last one wins, so warps that wait in
// many unrelated queues leave each of them shorter. It is fitted to times and counters.
constexpr double kThinning = 0.12;

constexpr std::uint64_t kTripsApart = 16;

double chance(std::uint32_t& seed) { return mixBits(++seed) / 4294967296.0; }

// The warps of one block, each making one attempt in turn.
class BlockPlay {
 public:
  BlockPlay(const RequestRules& rules, const Sampler& sampler, std::uint32_t words, bool changing)
      : rules_(rules), sampler_(sampler), changing_(changing), writtenAt_(words, INT32_MIN) {}

  const Tally& total() const { return total_; }
  int requests() const { return requests_; }
  int attempts() const { return now_; }

  // Counts each warp's first few requests. It then goes on uncounted, to keep up the pressure.
  void play(std::uint64_t blockTrip) {
    std::vector<Warp> warps = load(blockTrip);
    const double others = static_cast<double>(warps.size()) - 1;
    const double spin = isWide() ? kWideSpinExposure : kSpinExposure;
    const double exposed = std::min(others * (rules_.code().spins ? spin : 1), kMostExposure);
    const auto counting = [](const Warp& warp) { return warp.done < warp.requests.size(); };
    now_ += static_cast<int>(warps.size());
    while (std::ranges::any_of(warps, counting)) {
      for (Warp& warp : warps) {
        if (!counting(warp) && warp.done >= warp.tripsLeft) continue;
        Tally uncounted;
        const double exposure = exposed * (hasOneHalfLeft(warp) ? kOneHalfExposure : 1);
        step(warp, static_cast<int>(exposure + chance(seed_)), counting(warp) ? total_ : uncounted);
      }
      std::swap(warps.front(), warps[mixBits(++seed_) % warps.size()]);  // or one warp starves
    }
  }

 private:
  struct Warp {
    std::vector<Lanes> requests;
    std::uint64_t tripsLeft = 0;
    std::size_t done = 0;
    LaneMask waiting = 0;
    LaneMask stragglers = 0;  // the lanes of its last request's last attempt
    int triedAt = INT32_MIN / 2;
  };

  bool isWide() const { return rules_.layout().wordsPerElement() > 1; }

  bool hasOneHalfLeft(const Warp& warp) const {
    const auto [lower, upper] = phasesOf(warp.waiting, rules_.layout());
    return isWide() && (lower == 0) != (upper == 0);
  }

  std::vector<Warp> load(std::uint64_t blockTrip) {
    const Launch& launch = sampler_.launch();
    const std::uint32_t width = warpsPerBlock(launch);
    const std::uint64_t perTrip = std::uint64_t{width} * launch.grid;
    const std::uint64_t end = requestCount(launch);
    std::vector<Warp> warps;
    for (std::uint64_t first = blockTrip * width; first < std::min((blockTrip + 1) * width, end);
         ++first) {
      const std::uint64_t tripsLeft = (end - 1 - first) / perTrip + 1;
      std::vector<std::uint64_t> numbers(std::min<std::uint64_t>(tripsLeft, width > 8 ? 2 : 4));
      // Warps that hold each other up soon fall out of step.
      const std::uint64_t ahead =
          mixBits(++seed_) % std::min<std::uint64_t>(tripsLeft, kTripsApart);
      for (std::size_t k = 0; k < numbers.size(); ++k) {
        numbers[k] = first + (ahead + k) % tripsLeft * perTrip;
      }
      requests_ += static_cast<int>(numbers.size());
      warps.push_back({sampler_.requests(numbers), tripsLeft});
    }
    return warps;
  }

  // A lane wins if its word was not changed in the last `exposure` attempts, this one included.
  void step(Warp& warp, int exposure, Tally& tally) {
    const Lanes& lanes = warp.requests[warp.done % warp.requests.size()];
    const Layout& layout = rules_.layout();
    const bool fresh = warp.waiting == 0;
    if (fresh) warp.waiting = rules_.issuing(lanes, tally);
    if (fresh || rules_.code().spins) {
      tally.loadWavefronts += bankPasses(lanes, warp.waiting, layout, SameWord::Broadcast).count;
    }
    if (fresh && rules_.code().triesGeneric) tally.wavefronts += 1;
    if (rules_.code().checksFirst && !changing_) {
      warp.waiting = 0;
      ++warp.done;
      return;
    }
    const LaneMask trying =
        rules_.code().spins ? firstOfEachBank(lanes, warp.waiting) : warp.waiting;
    rules_.serve(lanes, trying, tally);
    if (rules_.code().mechanism == Mechanism::LockLoop) tally.loadWavefronts += lockStalls(trying);
    ++now_;
    const bool split = isWide() && rules_.code().spins && chance(seed_) < kSplitChance;
    const auto [lower, upper] = phasesOf(trying, layout);
    const auto readAt = [&](int ago) { return std::max(now_ - ago, warp.triedAt + 1); };
    warp.waiting &= ~swapIn(lanes, lower, readAt(exposure));
    warp.waiting &= ~swapIn(lanes, upper, readAt(exposure + (split ? 1 : 0)));
    warp.triedAt = now_;
    if (warp.waiting != 0) return;
    if (!fresh && canStall()) {
      tally.wavefronts += stragglerStalls(trying, warp.stragglers) * rules_.wavefrontsPerPass();
    }
    warp.stragglers = trying;
    ++warp.done;
  }

  // Returns the lanes that won.
  LaneMask swapIn(const Lanes& lanes, LaneMask trying, int readAt) {
    LaneMask winners = 0;
    forEachLane(trying, [&](unsigned lane) {
      int& writtenAt = writtenAt_[rules_.layout().casUnit(lanes.element[lane])];
      if (writtenAt >= readAt) return;
      if (changing_) writtenAt = now_;
      winners |= laneBit(lane);
    });
    return winners;
  }

  // A merged request's stalls are counted once, for the merging.
  bool canStall() const {
    return rules_.compares() && rules_.code().merging == Merging::None &&
           sampler_.launch().threads() > kWarpSize;
  }

  LaneMask firstOfEachBank(const Lanes& lanes, LaneMask waiting) const {
    LaneMask first = 0;
    for (const LaneMask phase : phasesOf(waiting, rules_.layout())) {
      std::uint32_t taken = 0;
      forEachLane(phase, [&](unsigned lane) {
        const std::uint32_t bank = 1U << (rules_.layout().word(lanes.element[lane]) % kBankCount);
        if ((taken & bank) == 0) first |= laneBit(lane);
        taken |= bank;
      });
    }
    return first;
  }

  const RequestRules& rules_;
  const Sampler& sampler_;
  bool changing_;
  std::vector<int> writtenAt_;
  int now_ = 0;  // counts attempts
  int requests_ = 0;
  std::uint32_t seed_ = 0;
  Tally total_;
};

Tally playBlocks(const RequestRules& rules, const Sampler& sampler, bool changing) {
  constexpr int kEnoughAttempts = 8000;
  const Launch& launch = sampler.launch();
  const std::uint64_t blockTrips = (launch.count - 1) / launch.block + 1;
  const auto enoughRequests = static_cast<int>(sampler.affordable(2048));
  BlockPlay play(rules, sampler, rules.layout().targets(), changing);
  for (const std::uint64_t blockTrip : evenPicks(blockTrips, 64, 0)) {
    play.play(blockTrip);
    if (play.requests() >= enoughRequests || play.attempts() >= kEnoughAttempts) break;
  }
  return play.total().times(1.0 / play.requests());
}

}  // namespace

Tally sharedLoopCost(const RequestRules& rules, const Sampler& sampler, double changingShare) {
  Tally cost;
  if (changingShare > 0) cost.add(playBlocks(rules, sampler, true), changingShare);
  if (changingShare < 1) cost.add(playBlocks(rules, sampler, false), 1 - changingShare);
  return cost;
}

std::vector<Retries> globalRetries(const Layout& layout, const Lanes& lanes, LaneMask issuing,
                                   const WordQueues& queues, double progress, std::uint32_t seed) {
  Lanes words{.active = issuing};
  forEachLane(issuing,
              [&](unsigned lane) { words.element[lane] = layout.casUnit(lanes.element[lane]); });
  const auto peers = peersOf(words);
  const LaneMask leaders = leadersOf(issuing, peers);
  std::array<WordQueues::Queue, kWarpSize> queueOf;
  double total = 0;
  double longest = 0;
  forEachLane(leaders, [&](unsigned leader) {
    queueOf[leader] = queues.at(words.element[leader], std::popcount(peers[leader]), progress);
    total += queueOf[leader].rounds;
    longest = std::max(longest, queueOf[leader].rounds);
  });
  const double thinning =
      longest > 0 ? 1 + kThinning * queues.unrelatedShare() * std::log(total / longest) : 1;
  std::minstd_rand random(mixBits(seed));
  std::map<int, LaneMask> doneAfter;
  forEachLane(leaders, [&](unsigned leader) {
    const LaneMask own = peers[leader];
    const WordQueues::Queue& queue = queueOf[leader];
    // The warp waits for its rivals, and then its own lanes win one by one.
    const int wait =
        queue.rounds > 0 ? std::poisson_distribution(queue.rounds / thinning)(random) : 0;
    int turns = 0;
    forEachLane(own, [&](unsigned lane) {
      doneAfter[wait + turns] |= laneBit(lane);
      if (turns < queue.changesLeft) ++turns;
    });
  });
  std::vector<Retries> retries;
  LaneMask waiting = issuing;
  int made = 0;
  for (const auto& [count, done] : doneAfter) {
    if (count > made) retries.push_back({waiting, 1.0 * (count - made)});
    made = count;
    waiting &= ~done;
  }
  return retries;
}

}  // namespace atomlens::model
