#include "model/contention.h"

#include <algorithm>
#include <cmath>

#include "experiment/numbers.h"
#include "experiment/types.h"
#include "model/census.h"
#include "model/footprint.h"

namespace atomlens::model {
namespace {

constexpr std::uint32_t kContentionSample = 4096;
constexpr double kRecordsAmongOperands = 2.6;  // of the seven loaded ones, in random order

// In shared memory, a sum that stops growing causes the retries of this many times its changes. It
// is fitted to times.
constexpr double kSharedSumOverrun = 1.4;

// A word that takes one update in a few thousand can hold up the whole launch.
constexpr std::uint32_t kHotWordSample = 65536;

// These five are fitted to times and counters; see changesInRound().
constexpr double kLongQueue = 40;
constexpr double kChangesInLongRound = 1.55;
constexpr double kDrainGain = 1.1;
constexpr double kHalfDrained = 0.1;
constexpr double kLastTripGain = 0.65;

// How many updates can change one element of a zeroed table.
double changesPerElement(const Experiment& e) {
  const TypeInfo& type = typeInfo(e.type);
  if (e.operand.kind == Operand::Kind::Literal && parseLiteral(e.operand.literal) == 0) return 0;
  switch (e.op) {
    case Op::Min:
    case Op::And: return 0;
    case Op::Or: return 1;
    case Op::Max:
      if (e.operand.kind == Operand::Kind::Index) return INFINITY;
      return e.operand.kind == Operand::Kind::Loaded ? kRecordsAmongOperands : 1;
    default: break;
  }
  if (!type.isFloat()) return INFINITY;
  return std::ldexp(1, static_cast<int>(type.precision));
}

// One lane from each of some requests, so that any two that meet belong to different warps.
// `requestAt` numbers the `requests` to choose from; elements count in groups of `groupSize`.
template <class RequestAt>
Census censusOf(std::uint32_t groupSize, const Sampler& sampler, std::uint64_t requests,
                RequestAt requestAt) {
  std::vector<std::uint32_t> operations = sampler.scattered(0, requests, kContentionSample);
  double lanes = 0;
  for (std::uint32_t& k : operations) {
    const RequestPlace place = placeOf(sampler.launch(), requestAt(k));
    k = place.firstOperation + mixBits(k) % place.laneCount;
    lanes += place.laneCount;
  }
  lanes *= sampler.activeShare() / static_cast<double>(operations.size());
  return {groupsOf(sampler.elementsOf(std::move(operations)), groupSize),
          static_cast<double>(requests) * lanes};
}

std::uint32_t elementsPerWord(const Experiment& e) { return typeInfo(e.type).bytes == 2 ? 2 : 1; }

// Of the warps that are resident in the middle of the launch.
Census censusOfMoment(std::uint32_t groupSize, const Sampler& sampler, double residentThreads) {
  const Launch& launch = sampler.launch();
  const std::uint64_t total = requestCount(launch);
  const auto warps = std::min(
      total, static_cast<std::uint64_t>(residentThreads / launch.block) * warpsPerBlock(launch));
  return censusOf(groupSize, sampler, warps,
                  [=](std::uint64_t k) { return (total - warps) / 2 + k; });
}

// Of the blocks that update one table.
Census censusOfTable(std::uint32_t groupSize, const Experiment& e, const Sampler& sampler) {
  const Launch& launch = sampler.launch();
  const std::uint64_t total = requestCount(launch);
  const std::uint64_t perTrip = std::uint64_t{launch.grid} * warpsPerBlock(launch);
  const std::uint64_t width = std::uint64_t{blocksPerTable(e, launch)} * warpsPerBlock(launch);
  return censusOf(groupSize, sampler, total / perTrip * width + std::min(total % perTrip, width),
                  [=](std::uint64_t k) { return k / width * perTrip + k % width; });
}

// A word changes for longer where both of its halves are in use.
double halvesInUse(const Census& words, const Census& elements) {
  return std::clamp((1 + words.company()) / (1 + elements.company()), 1.0, 2.0);
}

std::vector<Lanes> someRequests(const Sampler& sampler) {
  return sampler.requests(evenPicks(requestCount(sampler.launch()), sampler.affordable(512), 0));
}

// Of the lanes that meet on an element, the share whose partners half a warp away do not meet.
double unrelatedShareOf(const Sampler& sampler) {
  std::vector<std::uint32_t> singles;
  std::vector<std::uint32_t> pairs;
  for (const Lanes& lanes : someRequests(sampler)) {
    forEachLane(lanes.active, [&](unsigned lane) {
      singles.push_back(lanes.element[lane]);
      pairs.push_back(mixBits(lanes.element[lane]) + lanes.element[lane ^ (kWarpSize / 2)]);
    });
  }
  const double count = sampler.launch().count;
  const double related =
      (1 + Census(pairs, count).company()) / (1 + Census(singles, count).company());
  return std::max(1 - related, 0.0);
}

std::vector<Backlog::HotWord> hotWordsOf(const std::unordered_map<std::uint32_t, double>& updates,
                                         const Layout& layout, const Sampler& sampler,
                                         double trips) {
  struct Seen {  // a word that no sampled request has is taken to come alone
    double lanes = 1;
    double requests = 1;
  };
  std::unordered_map<std::uint32_t, Seen> seen;
  for (Lanes& lanes : someRequests(sampler)) {
    for (std::uint32_t& element : lanes.element) element = layout.casUnit(element);
    const auto peers = peersOf(lanes);
    forEachLane(leadersOf(lanes.active, peers), [&](unsigned leader) {
      if (!updates.contains(lanes.element[leader])) return;
      Seen& word = seen[lanes.element[leader]];
      word.lanes += std::popcount(peers[leader]);
      word.requests += 1;
    });
  }
  const auto requests = static_cast<double>(requestCount(sampler.launch()));
  std::vector<Backlog::HotWord> words;
  words.reserve(updates.size());
  for (const auto& [word, count] : updates) {
    words.push_back({count / trips, count * seen[word].requests / seen[word].lanes / requests});
  }
  return words;
}

// How often a word changes while a waiting warp tries once. Behind a short queue that is once. A
// long one backs up to the SMs, and some get through sooner than others: the more so as their warps
// finish, which grows with the `done` share of the word's updates and in the `last` trip (0 to 1).
double changesInRound(double queue, double done, double last) {
  const double unfair = kChangesInLongRound * (1 + kDrainGain * done / (done + kHalfDrained));
  return std::lerp(1, unfair, queue / (queue + kLongQueue)) * (1 + last * kLastTripGain);
}

}  // namespace

double changingShare(const Experiment& experiment, const Sampler& sampler, double lanesPerWord) {
  const std::uint32_t elements = elementsPerWord(experiment);
  const Census words = censusOfTable(elements, experiment, sampler);
  double changes = changesPerElement(experiment);
  if (elements > 1) changes *= halvesInUse(words, censusOfTable(1, experiment, sampler));
  if (changes > kRecordsAmongOperands) changes *= kSharedSumOverrun;
  // Retries come from pairs of updates, so a hot word counts by the square of its updates.
  const Census::Split split = words.split();
  double hotUpdates = 0;
  double pairs = 0;
  double changingPairs = 0;
  const auto add = [&](double all, double onEachWord) {
    pairs += all * onEachWord;
    changingPairs += all * std::min(onEachWord, changes);
  };
  for (const Census::Entry& hot : split.hot) {
    add(words.estimate(hot.count), words.estimate(hot.count));
    hotUpdates += words.estimate(hot.count);
  }
  add(words.population() - hotUpdates, split.companyOfOthers + lanesPerWord);
  return changingPairs / pairs;
}

WordQueues::WordQueues(const Experiment& experiment, const Sampler& sampler, double residentThreads,
                       double lanesPerWord)
    : changes_(changesPerElement(experiment)),
      trips_(std::max(sampler.launch().count / residentThreads, 1.0)),
      seeksRecords_(experiment.op == Op::Max && std::isinf(changes_)),
      unrelatedShare_(unrelatedShareOf(sampler)) {
  const std::uint32_t perWord = elementsPerWord(experiment);
  const std::uint32_t count = sampler.launch().count;
  const bool canPileUp = changes_ > kRecordsAmongOperands && !seeksRecords_;
  const std::vector<std::uint32_t> elements = sampler.elementsOf(
      sampler.scattered(0, count, canPileUp ? kHotWordSample : kContentionSample));
  const double population = count * sampler.activeShare();
  const Census words(groupsOf(elements, perWord), population);
  if (perWord > 1) changes_ *= halvesInUse(words, Census(elements, population));
  const Census::Split split = words.split();
  for (const Census::Entry& hot : split.hot) updatesOfHot_[hot.key] = words.estimate(hot.count);
  updatesOfOthers_ = std::max(split.companyOfOthers + 1, lanesPerWord);
  // Warps that meet on every trip fall in behind each other, which spreads them over their trips.
  const double atOnce = censusOfMoment(perWord, sampler, residentThreads).company();
  const double inOtherWarps = std::max(words.company() + 1 - lanesPerWord, 0.0);
  rivalsPerUpdate_ = std::min(atOnce, inOtherWarps / trips_) / (inOtherWarps + lanesPerWord);
  backlog_ = Backlog(hotWordsOf(updatesOfHot_, Layout(experiment), sampler, trips_), trips_,
                     changes_, updatesOfOthers_ * rivalsPerUpdate_ + 1);
}

WordQueues::Queue WordQueues::at(std::uint32_t word, unsigned lanes, double progress) const {
  const auto hot = updatesOfHot_.find(word);
  const bool isHot = hot != updatesOfHot_.end();
  const double updates = isHot ? hot->second : updatesOfOthers_;
  const double trip = std::floor(progress * trips_);
  const double asked = updates * trip / trips_;
  const double made = isHot && !seeksRecords_ ? std::min(asked, backlog_.madeBefore(trip)) : asked;
  const double rivals = updates * rivalsPerUpdate_ + (asked - made);
  // Few of the warps bring a new maximum, but then each of their rising lanes does.
  const double left =
      seeksRecords_ ? lanes * (1 + std::log1p(rivals / lanes)) : std::max(changes_ - made, 0.0);
  const double queue = std::min(rivals, left);
  if (queue <= 0) return {0, left};
  // In the last trip nobody joins the queue, so a warp waits for half of its rivals.
  const double last = std::clamp(trip + 2 - trips_, 0.0, 1.0);
  const double ahead = queue * (1 - last * queue / rivals / 2);
  return {ahead / changesInRound(queue, (made + queue / 2) / updates, last), left - ahead};
}

double rivalsPerLine(const Experiment& experiment, const Sampler& sampler, double residentThreads,
                     double lanesPerLine) {
  const std::uint32_t perLine = kLineBytes / typeInfo(experiment.type).bytes;
  const double count = sampler.launch().count;
  const Census lines =
      censusOf(perLine, sampler, requestCount(sampler.launch()), [](std::uint64_t k) { return k; });
  return lines.company() * std::min(residentThreads / count, 1.0) / lanesPerLine;
}

}  // namespace atomlens::model
