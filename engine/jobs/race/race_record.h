#pragma once

#include "jobs/race/standings.h"
#include "records/kept_record.h"

namespace atomlens {

// Error texts lose their folders. Its rows are in the order of Standings::listed().
class RaceRecord final : public KeptRecord {
 public:
  static constexpr std::string_view kKind = "race";
  static KeptPtr read(const Json& json);

  explicit RaceRecord(race::Standings standings);
  const race::Standings& standings() const { return standings_; }

  // The job() of a race of this Job's experiment.
  static std::string jobOf(const Experiment& experiment, const Gpu& gpu, bool accumulates);

  std::string_view kind() const override { return kKind; }
  std::string title() const override;
  Origin origin() const override;
  std::vector<FigureRow> rows() const override;
  std::vector<std::string> notes() const override;
  std::vector<RecordListing> listings() const override;
  Json stored() const override;
  Effort effort() const override { return Effort::Measuring; }
  std::vector<const Experiment*> experiments() const override { return {&standings_.experiment}; }
  std::string job() const override {
    return jobOf(standings_.experiment, standings_.gpu, standings_.accumulates);
  }

 private:
  race::Standings standings_;
};

namespace race {

// Throws BadInput for none, or several.
const Standings& onlyRaceIn(const KeptRecords& records);

// What AtomLens measured of this job on the GPU of a shipped recording, such as "h100", marked as
// recorded. Nothing for another job.
std::optional<Standings> recorded(std::string_view recording, const Job& job,
                                  const Options& options = {});

}  // namespace race
}  // namespace atomlens
