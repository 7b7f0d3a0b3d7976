#include "jobs/race/race_record.h"

#include <fmt/core.h>

#include "base/embedded.h"
#include "base/json_fields.h"
#include "base/text.h"
#include "experiment/describe.h"
#include "experiment/legality.h"
#include "jobs/race/commentary.h"
#include "jobs/race/header.h"
#include "jobs/race/race_json.h"
#include "records/portable.h"
#include "records/study.h"

namespace atomlens {

KeptPtr RaceRecord::read(const Json& json) {
  auto standings = fromJson<race::Standings>(json);
  requireLegal(standings.experiment);
  standings.experiment = standings.job().experiment();
  return std::make_shared<RaceRecord>(std::move(standings));
}

RaceRecord::RaceRecord(race::Standings standings) : standings_(std::move(standings)) {
  if (auto& failure = standings_.failure) failure->message = withoutLocalDetail(failure->message);
  for (race::Entry& entry : standings_.entries) {
    entry.timeUs.whyAbsent = withoutLocalDetail(entry.timeUs.whyAbsent);
  }
}

std::string RaceRecord::jobOf(const Experiment& experiment, const Gpu& gpu, bool accumulates) {
  // Equal keys make another race where they are stored more narrowly.
  return fmt::format("{}\n{}\n{}\n{}", gpu.name, keyOf(experiment),
                     experiment.keys ? experiment.keys->storedBytes : 0, accumulates);
}

std::string RaceRecord::title() const { return race::titleOf(standings_); }

Origin RaceRecord::origin() const {
  Origin found{standings_.source, standings_.gpu.name, standings_.gpu.driver};
  if (found.source == Source::Modelled) found.basis = standings_.basis;
  return found;
}

std::vector<FigureRow> RaceRecord::rows() const {
  std::vector<FigureRow> rows;
  for (const race::Entry* entry : standings_.listed()) {
    std::string status = entry->timeUs || entry->failed ? statusOf(standings_, *entry) : "";
    if (entry->timeUs && addsInFixedOrder(entry->strategy)) status += ", deterministic";
    if (entry == standings_.winner()) status.insert(0, "winner, ");
    rows.push_back(
        {std::string(infoOf(entry->strategy).name), status, standings_.figuresOf(*entry)});
  }
  return rows;
}

std::vector<std::string> RaceRecord::notes() const {
  std::vector<std::string> notes = {methodOf(standings_)};
  const race::Entry* winner = standings_.winner();
  if (!winner) return {notes[0], whyNoWinner(standings_)};
  const race::Commentary commentary = commentaryOn(standings_, *winner);
  notes.push_back(fmt::format("{}, {} {}", infoOf(winner->strategy).label, commentary.headline,
                              commentary.why));
  if (!commentary.changes.empty()) notes.push_back(join(commentary.changes, " "));
  return notes;
}

std::vector<RecordListing> RaceRecord::listings() const {
  const race::Entry* winner = standings_.winner();
  if (!winner) return {};
  return {{"CUDA header of the winner", headerFor(standings_, *winner, "atomlens_update")}};
}

Json RaceRecord::stored() const { return toJson(withKeyShares(standings_)); }

const race::Standings& race::onlyRaceIn(const KeptRecords& records) {
  std::vector<const Standings*> races;
  for (const KeptPtr& record : records) {
    if (const auto* race = dynamic_cast<const RaceRecord*>(record.get()))
      races.push_back(&race->standings());
  }
  if (races.empty()) refuse("only a race has kernels to export, and there is none");
  if (races.size() > 1) refuse("choose one of the races with show --result");
  return *races.front();
}

std::optional<race::Standings> race::recorded(std::string_view recording, const Job& job,
                                              const Options& options) {
  const std::string path = fmt::format("resources/recordings/{}.races.zst", lowerCase(recording));
  for (const EmbeddedFile& file : embeddedUnder(path)) {
    for (const KeptPtr& record : parseCompressedStudy(file.bytes).records) {
      Standings standings = dynamic_cast<const RaceRecord&>(*record).standings();
      if (keyOf(standings.experiment) != keyOf(job.experiment()) ||
          standings.accumulates != options.accumulates)
        continue;
      std::erase_if(standings.entries,
                    [&](const Entry& entry) { return !options.includes(entry.strategy); });
      for (Entry& entry : standings.entries) {
        const std::string why(whyNotAdmitted(entry.strategy, job, options));
        if (entry.timeUs && !why.empty()) entry = {entry.strategy, Maybe<double>::absent(why)};
      }
      standings.deterministic = options.deterministic;
      standings.planned = standings.entries.size();
      standings.source = Source::Recorded;
      return standings;
    }
  }
  return {};
}

}  // namespace atomlens
