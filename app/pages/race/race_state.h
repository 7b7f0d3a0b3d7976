#pragma once

#include <QObject>
#include <functional>
#include <optional>

#include "jobs/race/race_record.h"
#include "state/latest_job.h"

namespace atomlens {

class Context;

// The race of the context's experiment: the model's ranking at once, and on a live GPU the
// measured one as it comes. It gives way to the window's other runs, and then begins again.
class RaceState : public QObject {
 public:
  RaceState(Context& context, std::function<void()> onChange);

  // Nothing new starts while nobody watches.
  void setWatched(bool watched);

  const std::optional<race::Standings>& standings() const { return standings_; }
  const std::string& problem() const { return problem_; }  // why there are none, or no more
  bool isBusy() const { return modelling_ || isMeasuring(); }
  bool isMeasuring() const { return phase_ != Phase::Idle; }
  bool canMeasure() const;
  QString progress() const { return progress_; }

  // Raced in place of the context's experiment, which the other pages go on showing, until that
  // changes.
  void setExample(const std::optional<Experiment>& example);
  void show(const std::shared_ptr<const RaceRecord>& race);  // as an example, whatever the GPU
  bool isFromStudy() const { return fromStudy_ != nullptr; }
  const std::optional<Experiment>& example() const { return example_; }

  // What a winner must do. Choosing that puts the race in the study, with it.
  struct Demand {
    std::optional<double> tolerance;
    bool deterministic = false;
  };
  const Demand& demand() const { return demand_; }
  void setDemand(const Demand& demand);
  race::Standings demanded(race::Standings standings) const;

  // Into the caller's table, which makes it another race.
  bool accumulates() const { return accumulates_; }
  void setAccumulates(bool accumulates);

  void measureAgain();
  void cancel();

 private:
  enum class Phase { Idle, Waiting, Racing };

  void follow();
  void adopt(const std::optional<Experiment>& experiment, const std::string& problem);
  bool recall();
  void startModel();
  void startRace();
  void stopJob();
  KeptPtr keep(race::Standings standings);

  Context& context_;
  std::function<void()> onChange_;
  bool watched_ = false;
  std::optional<Experiment> example_;
  Experiment besideExample_;  // the context's
  std::optional<Experiment> experiment_;
  std::string gpuId_;
  std::optional<race::Standings> standings_;
  KeptPtr fromStudy_;
  KeptRecords measured_;
  Demand demand_;
  bool accumulates_ = false;
  std::string problem_;
  QString progress_;
  bool modelling_ = false;
  Phase phase_ = Phase::Idle;
  LatestJob job_;
};

}  // namespace atomlens
