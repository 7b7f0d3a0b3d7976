#include "model/survey.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "model/retry_loops.h"

namespace atomlens::model {
namespace {

constexpr std::uint32_t kMostRequests = 8192;
constexpr double kWantedError = 0.004;  // relative, of the mean cost of a request
constexpr std::size_t kMostVisits = 32768;

bool retries(const ExpectedCode& code) {
  return code.mechanism == Mechanism::CasLoop || code.mechanism == Mechanism::LockLoop;
}

// Tells when a mean is known well enough.
class Convergence {
 public:
  void add(double value) {
    ++count_;
    sum_ += value;
    squares_ += value * value;
  }
  bool settled() const {
    const double variance = std::max(squares_ - sum_ * sum_ / count_, 0.0);
    return std::sqrt(variance) <= kWantedError * sum_;
  }

 private:
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

std::vector<Lanes> someRequests(const Sampler& sampler, std::uint32_t wanted) {
  return sampler.requests(evenPicks(requestCount(sampler.launch()), sampler.affordable(wanted), 0));
}

double meanLanesPerWord(const RequestRules& rules, const Sampler& sampler) {
  double sum = 0;
  double laneCount = 0;
  for (Lanes& lanes : someRequests(sampler, 64)) {
    for (std::uint32_t& element : lanes.element) element = rules.layout().casUnit(element);
    for (const LaneMask peers : peersOf(lanes)) sum += std::popcount(peers);
    laneCount += std::popcount(lanes.active);
  }
  return sum / laneCount;
}

class Surveyor {
 public:
  Surveyor(const RequestRules& rules, const Sampler& sampler,
           const std::optional<WordQueues>& queues, Survey& survey)
      : rules_(rules),
        sampler_(sampler),
        queues_(queues),
        survey_(survey),
        total_(requestCount(sampler.launch())) {}

  // In pairs of rounds, so that the two halves of the sample are independent.
  void run() {
    const std::uint32_t size = sampler_.affordable(roundSize());
    survey_.exhaustive = total_ <= 2 * size;
    if (survey_.exhaustive) takeAll(evenPicks(total_, 2 * size, 0), false);
    for (std::uint32_t round = 0; !survey_.exhaustive; round += 2) {
      keepsVisits_ = survey_.visits.size() < kMostVisits / 2;
      takeAll(evenPicks(total_, size, round), false);
      takeAll(evenPicks(total_, size, round + 1), true);
      if (cost_.settled() && packets_.settled()) break;
      if (retries(rules_.code()) || taken_ >= sampler_.affordable(kMostRequests)) break;
    }
    survey_.mean = sum_.times(1 / static_cast<double>(taken_));
  }

 private:
  // Requests of few packets are quick to follow, and it takes many to see how they fill L2.
  std::uint32_t roundSize() const {
    if (!rules_.isGlobal()) return 1024;
    Tally look;
    for (const Lanes& lanes : someRequests(sampler_, 32)) {
      rules_.send(lanes, rules_.issuing(lanes, look), look);
    }
    if (retries(rules_.code())) return look.depth > 4 * look.issued ? 256 : 512;
    return look.packets > 4 * look.issued ? 512 : 2048;
  }

  // How far a request's words have got, and the share of the launch's requests that it stands for.
  struct Moment {
    double progress = 0;
    double weight = 1;
  };

  // A word that stops changing has all its retries early on, so early moments are drawn more often.
  Moment momentOf(std::size_t k, std::size_t count) const {
    const double place = (static_cast<double>(k) + 0.5) / static_cast<double>(count);
    if (survey_.exhaustive) return {place};
    return {std::pow(place, 3), 3 * place * place};
  }

  void takeAll(const std::vector<std::uint64_t>& numbers, bool odd) {
    const std::vector<Lanes> requests = sampler_.requests(numbers);
    for (std::size_t k = 0; k < numbers.size(); ++k)
      take(requests[k], numbers[k], odd, momentOf(k, numbers.size()));
  }

  void send(const Lanes& lanes, const Retries& attempts, LineVisit visit, Tally& tally) {
    Tally once;
    for (const Packet& packet : rules_.send(lanes, attempts.lanes, once)) {
      visit.line = packet.line;
      visit.sectors = packet.sectorMask();
      visit.times = static_cast<float>(attempts.times);
      if (keepsVisits_) survey_.visits.push_back(visit);
    }
    tally.add(once, attempts.times);
  }

  void take(const Lanes& lanes, std::uint64_t number, bool odd, const Moment& moment) {
    Tally one;
    const LaneMask issuing = rules_.issuing(lanes, one);
    const LineVisit visit{.when = static_cast<std::uint8_t>(number * 256 / total_),
                          .oddSample = odd};
    if (rules_.isGlobal()) {
      send(lanes, {issuing, 1}, visit, one);
    } else {
      rules_.serve(lanes, issuing, one);
    }
    cost_.add(one.sectors + one.wavefronts);
    packets_.add(one.packets);
    if (queues_) {
      for (const Packet& packet : mergedPackets(lanes, issuing, rules_.layout())) {
        one.loadSectors += packet.sectors();
        one.loadPackets += 1;
      }
      for (const Retries& each :
           globalRetries(rules_.layout(), lanes, issuing, *queues_, moment.progress, taken_))
        send(lanes, {each.lanes, each.times * moment.weight}, visit, one);
    }
    sum_.add(one);
    ++taken_;
  }

  const RequestRules& rules_;
  const Sampler& sampler_;
  const std::optional<WordQueues>& queues_;
  Survey& survey_;
  std::uint64_t total_;
  std::uint64_t taken_ = 0;
  bool keepsVisits_ = true;
  Tally sum_;
  Convergence cost_;
  Convergence packets_;
};

}  // namespace

Collisions collisionsOf(const RequestRules& rules, const Sampler& sampler) {
  const std::vector<Lanes> requests = someRequests(sampler, 1024);
  Tally sum;
  for (const Lanes& lanes : requests) rules.issuing(lanes, sum);
  const Tally mean = sum.times(1 / static_cast<double>(requests.size()));
  return {mean.collidingLanes, mean.depth};
}

Survey surveyOf(const Experiment& experiment, const RequestRules& rules, const Sampler& sampler,
                double residentThreads) {
  Survey survey{.requests = static_cast<double>(requestCount(sampler.launch()))};
  if (retries(rules.code()) && !rules.isGlobal()) {
    survey.mean = sharedLoopCost(
        rules, sampler, changingShare(experiment, sampler, meanLanesPerWord(rules, sampler)));
  } else {
    std::optional<WordQueues> queues;
    if (retries(rules.code()))
      queues.emplace(experiment, sampler, residentThreads, meanLanesPerWord(rules, sampler));
    Surveyor(rules, sampler, queues, survey).run();
  }
  if (sampler.launch().threads() > kWarpSize) {
    const double issuing = std::min(survey.mean.issued, 1.0);
    survey.mean.wavefronts += issuing * rules.stallsFromMerging() * rules.wavefrontsPerPass();
  }
  return survey;
}

}  // namespace atomlens::model
