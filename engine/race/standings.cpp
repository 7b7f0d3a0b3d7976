#include "race/standings.h"

#include <algorithm>

namespace atomlens::race {

bool Options::includes(Strategy strategy) const {
  return only.empty() || strategy == Strategy::Floor || std::ranges::count(only, strategy) != 0;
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

const Entry* Standings::winner() const {
  for (const Entry* entry : ranked()) {
    const bool verified = entry->verification && entry->verification->verdict == Verdict::Passed &&
                          !entry->timedCount;
    if (!isYardstick(entry->strategy) && (verified || source == Source::Modelled)) return entry;
  }
  return nullptr;
}

}  // namespace atomlens::race
