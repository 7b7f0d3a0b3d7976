#include "jobs/race/standings.h"

#include <algorithm>

namespace atomlens::race {
namespace {

constexpr double kStalling = 1e-3;  // an f32 sum this far off is dropping most of each value's bits
constexpr double kNearTie = 1.05;
constexpr double kMoreRobust = 1.25;

double onOtherKeysUs(const Entry& entry) {
  double sum = 0;
  for (const OtherTime& other : entry.otherTimes) sum += other.timeUs;
  return sum;
}

bool isContender(const Standings& standings, const Entry& entry) {
  return entry.timeUs && !isYardstick(entry.strategy) &&
         (entry.passedOnAllKeys() || standings.source == Source::Modelled);
}

}  // namespace

bool Options::includes(Strategy strategy) const {
  return only.empty() || strategy == Strategy::Floor || std::ranges::count(only, strategy) != 0;
}

Standings lineUp(const Job& job, const Options& options, Source source, const Gpu& gpu) {
  Standings standings{job.experiment(), source, gpu};
  standings.accumulates = options.accumulates;
  standings.deterministic = options.deterministic;
  for (const StrategyInfo& info : strategies()) standings.planned += options.includes(info.id);
  return standings;
}

std::string_view whyNotAdmitted(Strategy strategy, const Job& job, const Options& options) {
  if (strategy == Strategy::Cub && options.accumulates) return "It only overwrites.";
  if (!options.deterministic || isYardstick(strategy) || isDeterministic(strategy, job)) return {};
  return "Its atomics round in the order in which they arrive, so its bits vary.";
}

const OtherTime* Entry::worstCase() const {
  return otherTimes.empty() ? nullptr
                            : &*std::ranges::max_element(otherTimes, {}, &OtherTime::timeUs);
}

const Entry* Standings::find(Strategy strategy) const {
  const auto found = std::ranges::find(entries, strategy, &Entry::strategy);
  return found == entries.end() ? nullptr : &*found;
}

std::optional<double> Standings::timeOf(Strategy strategy) const {
  const Entry* entry = find(strategy);
  return entry ? entry->timeUs.value : std::nullopt;
}

std::vector<const Entry*> Standings::ranked() const {
  std::vector<const Entry*> timed;
  for (const Entry& entry : entries) {
    if (entry.timeUs && entry.strategy != Strategy::Floor) timed.push_back(&entry);
  }
  // The model can tie exactly, and then the code that needs no change comes first.
  std::ranges::stable_sort(timed, {}, [](const Entry* entry) {
    return std::pair(*entry->timeUs, entry->strategy != Strategy::Direct);
  });
  return timed;
}

std::vector<const Entry*> Standings::listed() const {
  std::vector<const Entry*> all = ranked();
  for (const Entry& entry : entries) {
    if (entry.strategy == Strategy::Floor) {
      all.insert(all.begin(), &entry);
    } else if (!entry.timeUs) {
      all.push_back(&entry);
    }
  }
  return all;
}

Figures Standings::figuresOf(const Entry& entry) const {
  const Source ofTime = entry.timedCount ? Source::Modelled : source;
  Figures figures = {{entry.timeUs, Tag::Time, ofTime}};
  if (const auto floor = timeOf(Strategy::Floor); floor && entry.timeUs)
    figures.push_back({{*entry.timeUs / *floor}, Tag::TimesFloor, ofTime});
  if (entry.roundingError) figures.push_back({{entry.roundingError}, Tag::RoundingError, source});
  if (const OtherTime* worst = entry.worstCase()) {
    const bool own = *entry.timeUs > worst->timeUs;
    figures.push_back({{own ? *entry.timeUs : worst->timeUs},
                       Tag::WorstTime,
                       worst->scaled && !own ? Source::Modelled : ofTime});
  }
  return figures;
}

bool Standings::isAccurate(const Entry& entry) const {
  const auto isWide = [this](const Entry& each) {
    return summingOf(each.strategy, experiment.type) == Summing::Wide;
  };
  if (!entry.roundingError) return isWide(entry);
  // The type itself allows no less than one unit in the last place.
  const double lastPlace = 2 * roundoffOf(typeInfo(experiment.type));
  if (tolerance) return *entry.roundingError <= std::max(*tolerance, lastPlace);
  const auto isCloser = [&](const Entry& other) {
    return isWide(other) && isContender(*this, other) && other.roundingError &&
           *other.roundingError < *entry.roundingError / 2;
  };
  const bool stalls = *entry.roundingError > std::max(kStalling, lastPlace);
  return isWide(entry) && !(stalls && std::ranges::any_of(entries, isCloser));
}

std::vector<const Entry*> Standings::eligible() const {
  std::vector<const Entry*> all = ranked();
  const std::optional<Job> ofBits = deterministic ? std::optional(job()) : std::nullopt;
  std::erase_if(all, [&](const Entry* entry) {
    return !isContender(*this, *entry) || !isAccurate(*entry) ||
           (ofBits && !isDeterministic(entry->strategy, *ofBits));
  });
  return all;
}

std::vector<Strategy> Standings::finalists() const {
  constexpr std::size_t kFinalists = 3;
  std::vector<Strategy> chosen;
  if (job().targets() == 1) return chosen;
  const std::vector<const Entry*> all = eligible();
  for (const Entry* entry : all) {
    if (chosen.size() < kFinalists || *entry->timeUs < kNearTie * *all.front()->timeUs ||
        addsInFixedOrder(entry->strategy)) {
      chosen.push_back(entry->strategy);
    }
  }
  return chosen;
}

const Entry* Standings::winner() const {
  const std::vector<const Entry*> all = eligible();
  if (all.empty()) return nullptr;
  const Entry* best = all.front();
  for (const Entry* entry : all) {
    if (*entry->timeUs > kNearTie * *all.front()->timeUs) break;
    if (entry->worstCase() && kMoreRobust * onOtherKeysUs(*entry) < onOtherKeysUs(*best))
      best = entry;
  }
  return best;
}

}  // namespace atomlens::race
