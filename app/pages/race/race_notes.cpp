#include "pages/race/race_notes.h"

#include "base/text.h"
#include "jobs/race/commentary.h"
#include "widgets/theme/text.h"
#include "widgets/theme/theme.h"

namespace atomlens {
namespace {

QString inColour(std::string_view text, const QColor& colour, bool strong = false) {
  return QString("<span style='color:%1; font-weight:%2'>%3</span>")
      .arg(colour.name(), strong ? "600" : "400", qs(text).toHtmlEscaped());
}

QString raceParagraph(const QString& markup, int spaceBelow) {
  return QString("<p style='margin:0 0 %1px 0'>").arg(theme().px(spaceBelow)) + markup + "</p>";
}

}  // namespace

QString raceEntryNotes(const race::Standings& standings, const race::Entry& entry) {
  const Colours& colours = theme().colours();
  const race::Commentary commentary = commentaryOn(standings, entry);
  QString notes = raceParagraph(inColour(commentary.headline, colours.text, true), 4) +
                  raceParagraph(inColour(commentary.why, colours.muted), 10);
  if (!commentary.changes.empty()) {
    notes += raceParagraph(inColour("What it changes", colours.text, true), 4);
    for (const std::string& change : commentary.changes) {
      notes += raceParagraph(inColour(change, colours.muted),
                             &change == &commentary.changes.back() ? 10 : 4);
    }
  }
  if (entry.strategy == race::Strategy::Cub) return notes;
  const std::string lead =
      entry.tried > 0 ? "Best of " + std::to_string(entry.tried) + " tunings " : "Assumed shape ";
  return notes +
         raceParagraph(inColour(lead, colours.text, true) + "&nbsp;" +
                           inColour(tuningText(entry.strategy, entry.tuning), colours.muted),
                       0);
}

QString raceAbsenceNotes(const race::Standings& standings) {
  const Colours& colours = theme().colours();
  QString notes;
  for (const race::Absence& absence : absencesOf(standings)) {
    const std::string labels =
        join(absence.strategies, "; ", [](race::Strategy each) { return infoOf(each).label; });
    const QString note = raceParagraph(
        inColour(labels, absence.failed ? colours.bad : colours.text, true) + " &nbsp;" +
            inColour((absence.failed ? "Failed. " : "") + absence.why, colours.muted),
        5);
    notes = absence.failed ? note + notes : notes + note;
  }
  return notes;
}

}  // namespace atomlens
