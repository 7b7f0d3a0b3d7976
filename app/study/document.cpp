#include "study/document.h"

#include <QFileInfo>
#include <algorithm>

#include "shell/shell.h"
#include "shell/waiting.h"
#include "state/context.h"
#include "state/pins.h"
#include "study/showing.h"
#include "sweep/sweep_page.h"
#include "theme/text.h"

namespace atomlens {

StudyDocument::StudyDocument(Shell& shell)
    : QObject(&shell), shell_(shell), context_(shell.context()) {
  collecting_.setSingleShot(true);
  collecting_.setInterval(200);
  connect(&collecting_, &QTimer::timeout, this, &StudyDocument::collectMeasured);
  connect(&context_.runner(), &Runner::arrived, this, [this](const ResultPtr& result) {
    arrivals_.push_back(result);
    if (!collecting_.isActive()) collecting_.start();
  });
  connect(&pinsOf(context_), &Pins::changed, this, &StudyDocument::collectPins);
}

QString StudyDocument::name() const {
  if (path_.isEmpty()) return "Untitled";
  const QFileInfo bare(QFileInfo(path_).completeBaseName());
  return bare.suffix() == "atomlens" ? bare.completeBaseName() : bare.filePath();
}

void StudyDocument::replace(SharedStudy study, const QString& path) {
  context_.runner().cancel();
  runs_ = std::move(study.runs);
  path_ = path;
  written_ = QFileInfo(path).lastModified();
  notes_ = qs(study.rest.notes);
  otherKeys_ = study.rest.otherKeys;
  removed_.clear();
  arrivals_.clear();

  std::vector<Result> pins;
  pins.reserve(study.rest.pins.size());
  for (const std::size_t pin : study.rest.pins) pins.push_back(asRecorded(*results()[pin]));
  pinsOf(context_).replaceAll(pins);
  modified_ = edited_ = false;
  showStudy(*this, study.rest.selection);
  emit resultsChanged();
  emit changed();
}

void StudyDocument::touch() {
  modified_ = true;
  ++changes_;
  emit changed();
}

void StudyDocument::markEdited() {
  edited_ = true;
  touch();
}

void StudyDocument::setNotes(const QString& notes) {
  if (std::exchange(notes_, notes) != notes) markEdited();
}

void StudyDocument::add(const std::vector<ResultPtr>& results) {
  StudyRuns runs = runs_;
  std::unordered_set<std::string> removed = removed_;
  // What is measured meanwhile must reach the copy too.
  std::vector<ResultPtr> meanwhile = arrivals_;
  const QObject listener;
  connect(&context_.runner(), &Runner::arrived, &listener,
          [&](const ResultPtr& result) { meanwhile.push_back(result); });
  whileWaiting("Adding the results…", [&] {
    for (const ResultPtr& result : results) {
      if (!removed.empty()) removed.erase(runKey(*result));
      runs.put(result);
    }
  });
  runs_ = std::move(runs);
  removed_ = std::move(removed);
  arrivals_ = std::move(meanwhile);
  collectMeasured();
  emit resultsChanged();
  markEdited();
}

void StudyDocument::remove(const std::vector<ResultPtr>& results) {
  for (const ResultPtr& result : results) {
    setPinned(*result, false);
    removed_.insert(runKey(*result));
  }
  runs_.remove(results);
  emit resultsChanged();
  markEdited();
}

bool StudyDocument::isPinned(const Result& result) const {
  return pinsOf(context_).find(result) != nullptr;
}

void StudyDocument::setPinned(const Result& result, bool pinned) {
  Pins& pins = pinsOf(context_);
  if (!pinned) return pins.remove(pins.find(result));
  pins.add(measuredHere(context_, result) ? result : asRecorded(result));
}

void StudyDocument::collectPins() {
  collectMeasured();  // first, so that a run is held as it was measured
  for (const Pins::Pin& pin : pinsOf(context_).all()) runs_.put(pin);
  emit resultsChanged();
  markEdited();
}

void StudyDocument::collectMeasured() {
  std::vector<ResultPtr> fresh = std::exchange(arrivals_, {});
  std::erase_if(fresh, [this](const ResultPtr& each) { return !each->gpu || wasRemoved(*each); });
  if (fresh.empty()) return;
  for (const ResultPtr& result : fresh) runs_.put(result);
  emit resultsChanged();
  touch();
}

bool StudyDocument::wasRemoved(const Result& result) const {
  return !removed_.empty() && removed_.contains(runKey(result));
}

// The bars and points that ran, and the chosen experiment with its listings even if it is only
// modelled.
std::vector<ResultPtr> StudyDocument::onShow() const {
  std::vector<ResultPtr> results;
  const auto take = [&](const ResultPtr& result) {
    if (result && result->gpu && !wasRemoved(*result)) results.push_back(result);
  };
  for (const Neighbour& each : context_.neighbours()) {
    const ResultPtr result = context_.runner().find(context_.gpu(), each.experiment);
    if (result && result->timing) take(result);
  }
  for (const ResultPtr& run : shownSweepRuns(shell_)) take(run);
  if (const OutcomePtr outcome = context_.outcome(); outcome && outcome->refused.empty()) {
    auto chosen = std::make_shared<Result>(outcome->result);
    if (!chosen->gpu && !chosen->failure) chosen->gpu = context_.gpu().gpu;
    take(chosen);
  }
  return results;
}

SharedStudy StudyDocument::snapshot() {
  collectMeasured();
  SharedStudy study{{.notes = notes_.toStdString(),
                     .selection = savedSelection(context_),
                     .otherKeys = otherKeys_,
                     .over = shownSweepAxes(shell_)},
                    runs_};
  for (const ResultPtr& result : onShow()) study.runs.put(result);
  for (const Pins::Pin& pin : pinsOf(context_).all())
    study.rest.pins.push_back(study.runs.put(pin));
  return study;
}

bool StudyDocument::fileHasChanged() const {
  const QFileInfo file(path_);
  return file.exists() && file.lastModified() != written_;
}

void StudyDocument::save(const QString& path) {
  // Saving replaces the file by another, which its own permissions would not prevent.
  if (const QFileInfo file(path); file.exists() && !file.isWritable()) {
    throw Error(ErrorKind::BadInput, path.toStdString() + ": is read-only.");
  }
  const SharedStudy study = snapshot();
  const std::vector<ResultPtr> shown = onShow();
  const std::uint64_t changesSaved = changes_;
  whileWaiting("Saving the study…", [&] { study.save(path); });
  for (const ResultPtr& result : shown) runs_.put(result);
  path_ = QFileInfo(path).absoluteFilePath();
  written_ = QFileInfo(path).lastModified();
  modified_ = changes_ != changesSaved;
  edited_ = false;
  emit resultsChanged();
  emit changed();
}

}  // namespace atomlens
