#include "report/race_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json_fields.h"
#include "base/text.h"
#include "base/text_table.h"
#include "jobs/race/commentary.h"
#include "records/portable.h"
#include "records/study.h"
#include "report/tables.h"

namespace atomlens {
namespace {

// A column that is empty throughout is left out.
std::string rankingTable(const race::Standings& standings) {
  const race::Job job = standings.job();
  std::vector<std::vector<std::string>> rows = {
      {"strategy", "time", "of floor", "worst", "error", "bits", "", "tuning"}};
  for (const race::Entry* entry : standings.listed()) {
    if (!entry->timeUs) continue;
    const Figures figures = standings.figuresOf(*entry);
    const Figure& worst = figures[Tag::WorstTime];
    const bool marked = job.rounds() && !isYardstick(entry->strategy);
    rows.push_back({std::string(infoOf(entry->strategy).name), figures[Tag::Time].text(),
                    figures[Tag::TimesFloor].text(),
                    standings.source == Source::Modelled ? worst.text() : worst.markedText(),
                    figures[Tag::RoundingError].text(),
                    !marked                                 ? ""
                    : isDeterministic(entry->strategy, job) ? "same"
                                                            : "vary",
                    statusOf(standings, *entry), tuningText(entry->strategy, entry->tuning)});
  }
  for (std::size_t column = rows.front().size(); column-- > 1;) {
    const auto isEmpty = [&](const auto& row) { return row[column].empty(); };
    if (!std::ranges::all_of(std::span(rows).subspan(1), isEmpty)) continue;
    for (auto& row : rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
  }
  return textTable(rows, 2);
}

std::string winnerText(const race::Standings& standings, const race::Entry& winner) {
  const race::Commentary commentary = commentaryOn(standings, winner);
  std::string text = wrappedText(
      fmt::format("{}: {}. {}", standings.source == Source::Modelled ? "Likely winner" : "Winner",
                  infoOf(winner.strategy).label, commentary.headline));
  text += wrappedText(commentary.why, 2);
  if (!commentary.changes.empty()) text += "\nWhat it changes\n";
  for (const std::string& change : commentary.changes) text += wrappedText(change, 2);
  return text;
}

}  // namespace

std::string raceText(const race::Standings& standings) {
  const race::Job job = standings.job();
  std::string text = wrappedText(titleOf(standings)) + wrappedText(methodOf(standings)) + "\n" +
                     rankingTable(standings);
  if (job.hasKeys() && standings.timeOf(race::Strategy::Cub)) {
    text += "  CUB also scales each key, which the others do not.\n";
  }
  if (std::ranges::any_of(standings.entries, &race::Entry::worstCase)) {
    text += "  The worst time is over these keys and uniform, skewed, sorted and changing ones.\n";
  }
  if (!job.rounds())
    text += "  Nothing rounds, so every strategy gives the same bits on every run.\n";
  if (const std::string meaning = errorMeaningOf(standings); !meaning.empty()) {
    text += wrappedText(meaning, 2);
  }
  const auto lessAccurate = [&](const race::Entry* entry) { return !standings.isAccurate(*entry); };
  if (!standings.tolerance && std::ranges::any_of(standings.ranked(), lessAccurate)) {
    text += "  A less accurate strategy wins only if its error is within --tolerance.\n";
  }
  if (const race::Entry* winner = standings.winner()) {
    text += "\n" + winnerText(standings, *winner);
  } else if (standings.isComplete()) {
    text += "\n" + wrappedText(whyNoWinner(standings));
  }
  std::string absent;
  for (const race::Absence& absence : absencesOf(standings)) {
    const std::string names =
        join(absence.strategies, ", ", [](race::Strategy each) { return infoOf(each).name; });
    absent += wrappedText(
        fmt::format("{}{}: {}", names, absence.failed ? " FAILED" : "", absence.why), 2);
  }
  return absent.empty() ? text : text + "\nNot ranked\n" + absent;
}

std::string raceCsv(const race::Standings& standings) {
  TableWriter csv;
  for (const char* column :
       {"job", "gpu", "strategy", "time_source", "median_us", "status", "tuning", "rounding_error",
        "time_absent", "worst_us", "deterministic"}) {
    csv.text(column);
  }
  csv.endRow();
  const std::string job = standings.job().description();
  for (const race::Entry* entry : standings.listed()) {
    const Figures figures = standings.figuresOf(*entry);
    const Figure& time = figures[Tag::Time];
    csv.text(job).text(standings.gpu.name).text(infoOf(entry->strategy).name);
    csv.text(time ? sourceName(time.source) : "").number(time.value);
    csv.text(time || entry->failed ? statusOf(standings, *entry) : "");
    csv.text(time ? tuningText(entry->strategy, entry->tuning) : "");
    csv.number(figures[Tag::RoundingError].value).text(withoutLocalDetail(time.whyAbsent));
    const bool marked = time && !isYardstick(entry->strategy);
    csv.number(figures[Tag::WorstTime].value);
    csv.text(!marked                                             ? ""
             : isDeterministic(entry->strategy, standings.job()) ? "yes"
                                                                 : "no")
        .endRow();
  }
  return csv.str();
}

std::string raceJson(const race::Standings& standings, const std::filesystem::path& file) {
  const auto nameOf = [](const race::Entry* entry) { return infoOf(entry->strategy).name; };
  Json json = RaceRecord(standings).stored();
  json["experiment"] = toJson(portable(standings.experiment, folderOf(file)));
  json["method"] = methodOf(standings);
  if (const std::string meaning = errorMeaningOf(standings); !meaning.empty()) {
    json["rounding_error_meaning"] = meaning;
  }
  json["complete"] = standings.isComplete();
  json["ranking"] = jsonArray(standings.ranked(), nameOf);
  json["winner"] = nullptr;
  if (const race::Entry* winner = standings.winner()) {
    const race::Commentary commentary = commentaryOn(standings, *winner);
    json["winner"] = {{"strategy", nameOf(winner)},
                      {"summary", commentary.headline},
                      {"why", commentary.why},
                      {"changes", commentary.changes}};
  }
  return jsonText({{"format", kFormatName}, {"version", kFormatVersion}, {"race", json}}, 2) + "\n";
}

}  // namespace atomlens
