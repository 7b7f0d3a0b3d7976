#include "pages/race/race_state.h"

#include "experiment/legality.h"
#include "model/prediction.h"
#include "state/context.h"
#include "state/kept_work.h"

namespace atomlens {

namespace {

const race::Standings& standingsOf(const KeptPtr& race) {
  return static_cast<const RaceRecord&>(*race).standings();
}

bool lacksKeys(const Experiment& experiment) {
  return experiment.keys && !experiment.keys->isLoaded();
}

}  // namespace

RaceState::RaceState(Context& context, std::function<void()> onChange)
    : context_(context), onChange_(std::move(onChange)) {
  for (const auto signal :
       {&Context::selectionChanged, &Context::gpuChanged, &Context::resultsChanged}) {
    connect(&context, signal, this, &RaceState::follow);
  }
  connect(&context.keptWork(), &KeptWork::replaced, this, [this] {
    example_.reset();
    fromStudy_.reset();
    demand_ = {};
    accumulates_ = false;
    adopt({}, {});
  });
}

void RaceState::setWatched(bool watched) {
  watched_ = watched;
  follow();
}

void RaceState::setExample(const std::optional<Experiment>& example) {
  if (std::exchange(fromStudy_, {})) experiment_.reset();
  example_ = example;
  besideExample_ = context_.experiment();
  follow();
  onChange_();
}

void RaceState::show(const std::shared_ptr<const RaceRecord>& race) {
  fromStudy_ = race;
  accumulates_ = race->standings().accumulates;
  example_ = race->standings().experiment;
  besideExample_ = context_.experiment();
  adopt(example_, {});
}

bool RaceState::canMeasure() const {
  return experiment_ && !lacksKeys(*experiment_) && context_.gpu().isLive();
}

void RaceState::setAccumulates(bool accumulates) {
  accumulates_ = accumulates;
  fromStudy_.reset();
  if (experiment_) adopt(Experiment(*experiment_), {});
  follow();
}

void RaceState::setDemand(const Demand& demand) {
  demand_ = demand;
  if (standings_) {
    // The study's race stays the one that it was, though the model's may be on show.
    const KeptPtr kept = context_.keptWork().find(
        RaceRecord::kKind, RaceRecord::jobOf(*experiment_, standings_->gpu, accumulates_));
    if (kept || (standings_->isComplete() && !isMeasuring())) {
      const KeptPtr record = keep(kept ? standingsOf(kept) : *standings_);
      std::ranges::replace(measured_, kept, record);
      if (fromStudy_) fromStudy_ = record;
    }
  }
  onChange_();
}

race::Standings RaceState::demanded(race::Standings standings) const {
  standings.tolerance = demand_.tolerance;
  standings.deterministic = demand_.deterministic;
  return standings;
}

KeptPtr RaceState::keep(race::Standings standings) {
  KeptPtr record = std::make_shared<RaceRecord>(demanded(std::move(standings)));
  context_.keptWork().add(record);
  return record;
}

void RaceState::measureAgain() {
  if (!canMeasure() || isMeasuring()) return;
  phase_ = Phase::Waiting;
  fromStudy_.reset();
  problem_.clear();
  follow();
  onChange_();
}

void RaceState::cancel() {
  if (phase_ == Phase::Racing) stopJob();
  phase_ = Phase::Idle;
  onChange_();
}

void RaceState::follow() {
  if (example_ && context_.experiment() != besideExample_) return setExample({});
  if (!watched_) return;
  try {
    const race::Job job(example_.value_or(context_.experiment()), race::Job::OwnKeys::Described);
    if (job.experiment() != experiment_ || lacksKeys(job.experiment()) != lacksKeys(*experiment_) ||
        context_.gpu().id != gpuId_)
      adopt(job.experiment(), {});
  } catch (const Error& error) {
    if (experiment_ || problem_ != error.what()) adopt({}, error.what());
  }
  if (phase_ == Phase::Waiting && !modelling_) startRace();
}

void RaceState::adopt(const std::optional<Experiment>& experiment, const std::string& problem) {
  stopJob();
  experiment_ = experiment;
  gpuId_ = context_.gpu().id;
  problem_ = problem;
  standings_.reset();
  modelling_ = false;
  const bool raced = experiment_ && recall();
  phase_ = canMeasure() && !raced ? Phase::Waiting : Phase::Idle;
  if (experiment_ && !raced) startModel();
  onChange_();
}

// The one that was asked for, one that this window measured on this GPU, or a recorded one: the
// study's on a study's GPU, else a shipped one.
bool RaceState::recall() {
  const GpuChoice& gpu = context_.gpu();
  const KeptPtr kept =
      fromStudy_ ? fromStudy_
                 : context_.keptWork().find(RaceRecord::kKind,
                                            RaceRecord::jobOf(*experiment_, gpu.gpu, accumulates_));
  const bool isFresh = std::ranges::count(measured_, kept) > 0 && gpu.isLive();
  if (kept) demand_ = {standingsOf(kept).tolerance, standingsOf(kept).deterministic};
  if (kept && (fromStudy_ || isFresh || !gpu.file.empty())) {
    standings_ = standingsOf(kept);
    if (!isFresh && standings_->source == Source::Measured) standings_->source = Source::Recorded;
  } else {
    standings_ = race::recorded(gpu.id, race::Job(*experiment_, race::Job::OwnKeys::Described),
                                {.accumulates = accumulates_});
  }
  return standings_.has_value();
}

void RaceState::startModel() {
  const GpuChoice& gpu = context_.gpu();
  if (!gpu.calibration) {
    if (!gpu.isLive()) problem_ = gpu.calibration.whyAbsent;
    return;
  }
  modelling_ = true;
  job_.start(
      [&service = context_.service(), experiment = *experiment_, accumulates = accumulates_,
       model = modelledGpu(*gpu.calibration)](const std::stop_token&) {
        return tried([&] {
          requireLegalOn(model.gpu, experiment);
          return service.race(model, experiment, {.accumulates = accumulates});
        });
      },
      [this](const Maybe<race::Standings>& modelled) {
        standings_ = modelled.value;
        problem_ = modelled.whyAbsent;
        modelling_ = false;
        follow();
        onChange_();
      });
}

void RaceState::startRace() {
  phase_ = Phase::Racing;
  job_.start(
      [this, &service = context_.service(), experiment = *experiment_, accumulates = accumulates_,
       gpu = context_.gpu()](const std::stop_token& stop) {
        const auto onProgress = [&](const race::Standings& sofar) {
          job_.deliver(stop, [this, sofar] {
            progress_ = QString("%1 of %2").arg(sofar.entries.size()).arg(sofar.planned);
            if (!sofar.ranked().empty()) standings_ = sofar;
            onChange_();
          });
        };
        return service.race(gpu, experiment, {.accumulates = accumulates}, onProgress,
                            {stop, Priority::Background});
      },
      [this](const race::Standings& last) {
        if (last.failure) problem_ = last.failure->message;
        if (last.isComplete()) measured_.push_back(keep(last));
        progress_.clear();
        phase_ = Phase::Idle;
        onChange_();
      });
}

void RaceState::stopJob() {
  job_.cancel();
  progress_.clear();
}

}  // namespace atomlens
