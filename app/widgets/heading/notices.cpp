#include "widgets/heading/notices.h"

#include "base/units.h"
#include "experiment/indices.h"
#include "experiment/types.h"
#include "state/context.h"
#include "widgets/theme/text.h"

namespace atomlens {
namespace {

// From any bar, so that the notice does not come and go while the chosen one is measured.
std::string whyNoCounters(const Context& context) {
  for (const Neighbour& each : context.neighbours()) {
    const GpuChoice& gpu = context.gpuOf(each);
    const ResultPtr result = context.runner().find(gpu, each.experiment);
    if (!result || !result->timing || !context.runner().isComplete(gpu, each.experiment)) continue;
    if (!result->counters) return result->counters.whyAbsent;
  }
  return {};
}

std::optional<Notice> sourceNotice(const Context& context, const Measurement& outcome) {
  const Result& result = outcome.result;
  const GpuChoice& gpu = context.gpu();
  if (!outcome.refused.empty())
    return Notice{Tone::Caution, "Not possible on this GPU: " + qs(outcome.refused)};
  if (result.failure) return Notice{Tone::Bad, "The run failed: " + qs(result.failure->message)};
  if (result.countWasReduced()) {
    return Notice{Tone::Caution, QString("The count was reduced from %1 to %2 to keep the launch "
                                         "short. The Time chart scales it up.")
                                     .arg(qs(formatCount(operationsOf(result.experiment))),
                                          qs(formatCount(result.launch.count)))};
  }
  if (outcome.ran()) return std::nullopt;
  if (whyNoIndices(result.experiment) == kKeysNotLoaded) return Notice{.text = qs(kKeysNotLoaded)};
  if (gpu.source == Source::Modelled) return std::nullopt;  // the banner says so
  if (!gpu.file.empty()) {
    const bool shipped = std::ranges::any_of(context.gpus().all(), [&](const GpuChoice& each) {
      return each.recording && each.file.empty() && each.recording->find(result.experiment);
    });
    return Notice{
        .text = QString("The study has no run of this experiment, so its figures are modelled.") +
                (shipped ? " The recording in the GPU picker has one." : "")};
  }
  if (gpu.recording)
    return Notice{.text = "This experiment is not in the recording, so its figures are modelled."};
  if (gpu.isLive() && !context.runner().isAwaited(gpu, result.experiment) &&
      !context.runner().find(gpu, result.experiment)) {
    return Notice{.text = "Not measured yet. Run measures it."};
  }
  return std::nullopt;
}

std::optional<Notice> remedyNotice(const Measurement& before, const Measurement& now) {
  // Operations a second, so that runs of different counts compare.
  const Figure& from = before.figures[Tag::Throughput];
  const Figure& to = now.figures[Tag::Throughput];
  if (!from || !to) return std::nullopt;
  // A packed operation does the work of several.
  const double widths = double{1} * typeInfo(now.result.experiment.type).components /
                        typeInfo(before.result.experiment.type).components;
  const double gain = widths * *to / *from;
  const double factor = std::max(gain, 1 / gain);
  const bool level = factor < 1.05;
  const QString verdict =
      level ? "About as fast as"
            : qs(formatNumber(factor)) + (gain > 1 ? "× faster than" : "× slower than");
  return Notice{
      level ? Tone::Neutral : (gain > 1 ? Tone::Good : Tone::Caution),
      QString("%1: from %2 (%3) to %4 (%5). Ctrl+Z goes back.")
          .arg(verdict + (widths == 1 ? " before" : " before for each value"), qs(from.text()),
               qs(sourceName(from.source)), qs(to.text()), qs(sourceName(to.source)))};
}

}  // namespace

std::vector<Notice> noticesOf(const Context& context) {
  std::vector<Notice> notices;
  const MeasurementPtr outcome = context.outcome();
  if (outcome && context.beforeRemedy()) {
    if (const auto notice = remedyNotice(*context.beforeRemedy(), *outcome))
      notices.push_back(*notice);
  }
  if (const auto notice = outcome ? sourceNotice(context, *outcome) : std::nullopt)
    notices.push_back(*notice);
  if (const std::string reason = whyNoCounters(context); !reason.empty()) {
    notices.push_back(
        {Tone::Caution, "Without counters, transactions are modelled. " + capitalised(qs(reason))});
  }
  return notices;
}

}  // namespace atomlens
