#include <fmt/core.h>

#include <algorithm>

#include "experiment/text.h"
#include "experiment/units.h"
#include "report/comparison_report.h"
#include "report/text_table.h"
#include "sass/diff.h"

namespace atomlens {
namespace {

constexpr std::size_t kUnpairedNamed = 10;

std::string comparedTimeText(const Comparand& side) {
  if (!side.time) return side.failure && side.failure->kind == ErrorKind::Failed ? "failed" : "-";
  return fmt::format("{} {}", formatTime(side.time->medianUs), sourceName(side.time->source));
}

std::string changeText(const Maybe<TimeComparison>& time) {
  if (!time) return "-";
  std::string figure = time->headline() + (time->perOperation ? " per operation" : "");
  if (time->verdict == TimeVerdict::Faster || time->verdict == TimeVerdict::Slower) return figure;
  return fmt::format("{} ({})", time->verdict ? timeVerdictName(*time->verdict) : "no verdict",
                     figure);
}

std::string beforeAndAfter(const std::string& a, const std::string& b) {
  return a == b ? a : a + " -> " + b;
}

std::string listedArchName(const ComparedCode& code) {
  return code.arch ? code.arch->name() : "unknown architecture";
}

// Of the listing that matters most: one that became a loop, else the first.
std::string loweringChangeText(const Comparand& a, const Comparand& b, const Comparison& found) {
  if (found.code.empty()) return "-";
  const auto worse = std::ranges::find_if(found.code, &CodeChange::becameLoop);
  const CodeChange& change = worse == found.code.end() ? found.code.front() : *worse;
  const ComparedCode& before = a.code[change.a];
  const ComparedCode& after = b.code[change.b];
  std::string text = beforeAndAfter(loweringText(before), loweringText(after));
  if (before.arch == after.arch) return text;
  return fmt::format("{} ({} -> {})", text, listedArchName(before), listedArchName(after));
}

std::string pairsTable(const FileComparison& compared) {
  const bool timed = std::ranges::any_of(
      compared.a.entries, [](const Comparand& side) { return side.time || side.failure; });
  std::vector<std::vector<std::string>> rows = {{"", "A", "B", "B against A", "Lowering"}};
  for (std::size_t pair = 0; pair < compared.comparisons.size(); ++pair) {
    const Comparand& a = compared.inA(pair);
    const Comparand& b = compared.inB(pair);
    const Comparison& found = compared.comparisons[pair];
    rows.push_back({(found.regressions.empty() ? "  " : "! ") + a.name, comparedTimeText(a),
                    comparedTimeText(b), changeText(found.time), loweringChangeText(a, b, found)});
  }
  for (auto& row : rows) {
    if (!timed) row.erase(row.begin() + 1, row.end() - 1);
  }
  return textTable(rows);
}

std::string sassDiffText(const sass::Kernel& a, const sass::Kernel& b) {
  const auto line = [](const sass::Kernel& kernel, std::optional<std::size_t> position) {
    return position ? kernel.instructions[*position].text() : "";
  };
  std::vector<std::vector<std::string>> rows;
  for (const sass::DiffRow& row : sass::diff(a, b)) {
    const char mark = std::string_view(" ~-+").at(static_cast<std::size_t>(row.kind));
    rows.push_back({line(a, row.left), std::string(1, mark), line(b, row.right)});
  }
  return textTable(rows, 4);
}

std::string pairDetails(const Comparand& a, const Comparand& b, const Comparison& found,
                        bool withDiff) {
  std::vector<std::vector<std::string>> rows;
  if (a.time || b.time || b.failure) {
    rows.push_back({"Time", comparedTimeText(a) + " -> " + comparedTimeText(b)});
    if (found.time) rows.push_back({"B against A", changeText(found.time)});
    rows.push_back({"", found.time ? found.time->basis : found.time.whyAbsent});
  }
  for (const SettingChange& change : found.settings) {
    rows.push_back({change.label, beforeAndAfter(change.a, change.b)});
  }
  std::string diffs;
  for (const CodeChange& change : found.code) {
    const ComparedCode& before = a.code[change.a];
    const ComparedCode& after = b.code[change.b];
    const std::string archs = beforeAndAfter(listedArchName(before), listedArchName(after));
    std::string text = beforeAndAfter(loweringText(before), loweringText(after));
    if (const auto changed = change.changedInstructions) {
      text += *changed > 0 ? fmt::format("; instructions that differ: {}", *changed)
                           : "; the same instructions";
      if (withDiff && *changed > 0) {
        diffs += fmt::format("\n  SASS {}\n{}", archs, sassDiffText(*before.kernel, *after.kernel));
      }
    }
    rows.push_back({"Code, " + archs, text});
  }
  return fmt::format("{}\n{}{}", beforeAndAfter(a.name, b.name), textTable(rows, 2), diffs);
}

std::string unpairedText(const FileComparison::Side& side, const std::vector<std::size_t>& places) {
  if (places.empty()) return {};
  std::string text = fmt::format("\nOnly in {}, so not compared:\n", side.file);
  for (std::size_t k = 0; k < std::min(places.size(), kUnpairedNamed); ++k) {
    text += "  " + side.entries[places[k]].name + "\n";
  }
  if (places.size() <= kUnpairedNamed) return text;
  return text + fmt::format("  and {} more, which --json lists\n", places.size() - kUnpairedNamed);
}

std::string comparisonTally(const FileComparison& compared) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view what, const auto& holds) {
    const auto count = std::ranges::count_if(compared.comparisons, holds);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, what));
  };
  for (const TimeVerdict verdict :
       {TimeVerdict::Slower, TimeVerdict::Faster, TimeVerdict::Same, TimeVerdict::Inconclusive}) {
    add(timeVerdictName(verdict),
        [=](const Comparison& each) { return each.time && each.time->verdict == verdict; });
  }
  for (const auto& worse :
       {std::pair{Regression::BecameLoop, "where a native atomic became a loop"},
        {Regression::NowFails, "now failing"},
        {Regression::LostAggregation, "no longer aggregated"},
        {Regression::NewLoop, "with a new loop"}}) {
    add(worse.second, [&](const Comparison& each) {
      return std::ranges::count(each.regressions, worse.first) > 0;
    });
  }
  const auto hasVerdict = [](const Comparison& each) { return each.time && each.time->verdict; };
  if (std::ranges::any_of(compared.comparisons, hasVerdict)) {
    add("by their code alone", [&](const Comparison& each) {
      return !hasVerdict(each) && each.comparedAnything() && each.regressions.empty();
    });
  }
  add("with nothing to compare", [](const Comparison& each) { return !each.comparedAnything(); });
  const std::size_t pairs = compared.comparisons.size();
  return fmt::format("\n{} {}{}{}. {}\n", pairs, pairs == 1 ? "pair" : "pairs",
                     parts.empty() ? "" : ": ", join(parts, ", "),
                     compared.passes() ? "No regression." : "B has regressed.");
}

}  // namespace

std::string comparisonText(const FileComparison& compared, bool everyDetail) {
  const bool single = compared.comparisons.size() == 1;
  std::string text = fmt::format("A  {}\nB  {}\n", compared.a.file, compared.b.file);
  if (!single) text += "\n" + pairsTable(compared);
  for (std::size_t pair = 0; pair < compared.comparisons.size(); ++pair) {
    const Comparison& found = compared.comparisons[pair];
    if (!single && !everyDetail && found.regressions.empty()) continue;
    text += "\n" + pairDetails(compared.inA(pair), compared.inB(pair), found, everyDetail);
  }
  return text + unpairedText(compared.a, compared.pairing.onlyInA) +
         unpairedText(compared.b, compared.pairing.onlyInB) + comparisonTally(compared);
}

}  // namespace atomlens
