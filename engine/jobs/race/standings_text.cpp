// What commentary.h says of a race as a whole.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "jobs/race/commentary.h"
#include "jobs/race/feed.h"

namespace atomlens::race {

std::string titleOf(const Standings& standings) {
  return "Race: " + standings.job().description() + (standings.accumulates ? ", accumulating" : "");
}

std::string methodOf(const Standings& standings) {
  return standings.source == Source::Modelled
             ? fmt::format("Modelled for {} ({}): nothing ran, and nothing was tuned or verified.",
                           standings.gpu.name, standings.basis.text())
             : fmt::format("{} on {}, end to end: {} included.",
                           standings.source == Source::Recorded ? "Recorded" : "Measured",
                           standings.gpu.name,
                           standings.accumulates ? "merging is" : "clearing and merging are");
}

std::string errorMeaningOf(const Standings& standings) {
  const auto hasError = [](const Entry& entry) { return entry.roundingError.has_value(); };
  if (std::ranges::none_of(standings.entries, hasError)) return {};
  const Job job = standings.job();
  std::string_view values = "measured on these keys";
  if (standings.source == Source::Modelled) {
    values = "modelled for these keys";
  } else if (hasPositiveValues(job)) {
    values = "measured on made-up positive real numbers";
  } else if (job.hasValues()) {
    values = "measured on these values and on made-up positive real numbers";
  }
  return fmt::format(
      "The error is how far the worst sum is off, over the sum of its values' magnitudes; it is "
      "{}.",
      values);
}

std::vector<Absence> absencesOf(const Standings& standings) {
  constexpr int kMany = 6;
  std::vector<Absence> absences;
  for (const Entry& entry : standings.entries) {
    if (entry.timeUs) continue;
    const std::string& why = entry.timeUs.whyAbsent;
    const auto alike = std::ranges::count(standings.entries, entry.timeUs, &Entry::timeUs);
    const auto earlier = std::ranges::find(absences, why, &Absence::why);
    if (alike >= kMany && earlier != absences.end()) {
      earlier->strategies.push_back(entry.strategy);
    } else {
      absences.push_back({{entry.strategy}, why, entry.failed});
    }
  }
  return absences;
}

std::string whyNoWinner(const Standings& standings) {
  const auto lessAccurate = [&](const Entry* entry) { return !standings.isAccurate(*entry); };
  if (standings.deterministic && standings.job().rounds()) {
    return "No strategy has won: none that was verified gives the same bits on every run.";
  }
  if (std::ranges::none_of(standings.ranked(), lessAccurate)) {
    return "No strategy has won: none was verified on all the keys.";
  }
  if (!standings.tolerance) {
    return "No strategy has won: none that was verified sums in f32 or better and rounds once.";
  }
  return fmt::format("No strategy has won: none that was verified has an error within {}.",
                     *standings.tolerance);
}

std::string statusOf(const Standings& standings, const Entry& entry) {
  if (entry.failed) return "failed";
  std::vector<std::string> words;
  if (standings.source == Source::Modelled) {
    words.emplace_back("modelled");
  } else if (entry.timedCount) {
    words.push_back(fmt::format("scaled from {} keys", formatCount(*entry.timedCount)));
  }
  if (!standings.isAccurate(entry)) words.emplace_back("less accurate");
  if (!words.empty()) return join(words, ", ");
  if (!entry.verification) return std::string(sourceName(standings.source));
  return entry.verification->verdict == Verdict::Passed ? "verified" : "not verified";
}

}  // namespace atomlens::race
