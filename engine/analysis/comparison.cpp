#include "analysis/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "experiment/describe.h"
#include "sass/diff.h"

namespace atomlens {
namespace {

bool isLoopLowering(sass::Lowering lowering) { return lowering > sass::Lowering::Native; }

// Unrolling changes how many sites there are, but moves none from one kind to the other.
bool nativeBecameLoop(const ComparedCode& a, const ComparedCode& b) {
  const auto natives = [](const ComparedCode& code) {
    return std::ranges::count(code.sites, sass::Lowering::Native);
  };
  const auto loops = [](const ComparedCode& code) {
    return std::ranges::count_if(code.sites, isLoopLowering);
  };
  if (natives(a) > 0 && loops(a) == 0 && loops(b) > 0) return true;
  return natives(b) < natives(a) && loops(b) > loops(a);
}

CodeChange codeChangeOf(const Comparand& a, std::size_t inA, const Comparand& b, std::size_t inB) {
  const ComparedCode& before = a.code[inA];
  const ComparedCode& after = b.code[inB];
  CodeChange change{.a = inA, .b = inB, .becameLoop = nativeBecameLoop(before, after)};
  if (before.kernel && after.kernel) {
    change.changedInstructions = std::ranges::count_if(
        sass::diff(*before.kernel, *after.kernel),
        [](const sass::DiffRow& row) { return row.kind != sass::DiffRow::Kind::Same; });
  }
  return change;
}

// Whether its first listing speaks for it: the code of its GPU, or the only one it has.
bool hasMainCode(const Comparand& side) {
  return !side.code.empty() &&
         (side.gpu ? side.code[0].arch == side.gpu->arch : side.code.size() == 1);
}

std::vector<CodeChange> codeChanges(const Comparand& a, const Comparand& b) {
  std::vector<CodeChange> changes;
  const bool mainPair = hasMainCode(a) && hasMainCode(b);
  if (mainPair) changes.push_back(codeChangeOf(a, 0, b, 0));
  for (std::size_t inA = 0; inA < a.code.size(); ++inA) {
    const auto match = std::ranges::find(b.code, a.code[inA].arch, &ComparedCode::arch);
    const std::size_t inB = match - b.code.begin();
    if (match == b.code.end() || (mainPair && inA == 0 && inB == 0)) continue;
    changes.push_back(codeChangeOf(a, inA, b, inB));
  }
  return changes;
}

std::string settingText(const Experiment& experiment, const Axis& each) {
  if (!each.applies(experiment)) return "n/a";
  return each.kind == AxisKind::Number ? valueLabel(experiment, each.id) : each.get(experiment);
}

std::string keysText(const Experiment& experiment) {
  return experiment.keys ? experiment.keys->name : "n/a";
}

std::vector<SettingChange> settingChanges(const Comparand& a, const Comparand& b,
                                          const std::vector<CodeChange>& code) {
  std::vector<SettingChange> changes;
  const auto add = [&](std::string_view name, std::string_view label, const std::string& before,
                       const std::string& after) {
    if (before == after || before.empty() || after.empty()) return;
    changes.push_back({std::string(name), std::string(label), before, after});
  };
  if (a.experiment && b.experiment) {
    if (a.experiment->keys != b.experiment->keys) {
      const std::string before = keysText(*a.experiment);
      const std::string after = keysText(*b.experiment);
      add("keys", "Keys", before, after == before ? after + ", changed" : after);
    }
    for (const Axis& each : axes()) {
      // Two workloads differ in all that only one of them has; the workload says so once.
      const bool shared = each.applies(*a.experiment) && each.applies(*b.experiment);
      if (!shared &&
          (a.experiment->workload != b.experiment->workload || each.id == AxisId::Workload))
        continue;
      add(each.name, each.label, settingText(*a.experiment, each),
          settingText(*b.experiment, each));
    }
  }
  if (a.gpu && b.gpu) {
    add("gpu", "GPU", a.gpu->name, b.gpu->name);
    const auto ran = [](const Comparand& side) {
      return !side.time || side.time->source != Source::Modelled;
    };
    if (ran(a) && ran(b)) add("driver", "Driver", a.gpu->driver, b.gpu->driver);
  }
  const bool bothRan = !a.toolkit.empty() && !b.toolkit.empty();
  if (bothRan || !code.empty()) {
    add("toolkit", "CUDA toolkit", bothRan ? a.toolkit : a.code[code[0].a].toolkit,
        bothRan ? b.toolkit : b.code[code[0].b].toolkit);
  }
  return changes;
}

Maybe<TimeComparison> timeChange(const Comparand& a, const Comparand& b, double threshold) {
  using Answer = Maybe<TimeComparison>;
  if (!a.time) return Answer::absent("A has no time. " + a.time.whyAbsent);
  if (!b.time) return Answer::absent("B has no time. " + b.time.whyAbsent);
  if (a.experiment && b.experiment &&
      canonical(*a.experiment).measure != canonical(*b.experiment).measure) {
    return Answer::absent(
        "One measures latency and the other throughput, so their times differ "
        "in kind.");
  }
  return {compareTimes(*a.time, *b.time, threshold)};
}

}  // namespace

std::string_view regressionName(Regression regression) {
  constexpr std::array kNames = {"slower", "became-loop", "now-fails", "lost-aggregation",
                                 "new-loop"};
  return kNames.at(static_cast<std::size_t>(regression));
}

Comparison compare(const Comparand& a, const Comparand& b, double threshold) {
  Comparison comparison{.time = timeChange(a, b, threshold), .code = codeChanges(a, b)};
  comparison.settings = settingChanges(a, b, comparison.code);
  if (comparison.time && comparison.time->verdict == TimeVerdict::Slower) {
    comparison.regressions.push_back(Regression::Slower);
  }
  if (std::ranges::any_of(comparison.code, &CodeChange::becameLoop)) {
    comparison.regressions.push_back(Regression::BecameLoop);
  }
  if (!a.failure && b.failure && b.failure->kind == ErrorKind::Failed) {
    comparison.regressions.push_back(Regression::NowFails);
  }
  return comparison;
}

void judgeStrictly(const Comparand& a, const Comparand& b, Comparison& comparison) {
  bool lostAggregation = false;
  bool newLoop = false;
  for (const CodeChange& change : comparison.code) {
    const ComparedCode& before = a.code[change.a];
    const ComparedCode& after = b.code[change.b];
    lostAggregation |= before.aggregated && !after.aggregated && !after.sites.empty();
    newLoop |= before.sites.empty() && isLoopLowering(after.lowering());
  }
  if (lostAggregation) comparison.regressions.push_back(Regression::LostAggregation);
  if (newLoop) comparison.regressions.push_back(Regression::NewLoop);
}

std::string loweringText(const ComparedCode& code) {
  std::string text(sass::loweringLabel(code.lowering()));
  const auto natives = std::ranges::count(code.sites, sass::Lowering::Native);
  if (natives > 0 && isLoopLowering(code.lowering())) {
    text += fmt::format(" ({} of {} sites)", std::ssize(code.sites) - natives, code.sites.size());
  }
  return code.aggregated ? text + ", aggregated" : text;
}

}  // namespace atomlens
