#pragma once

#include <QStringList>

#include "state/runner.h"

namespace atomlens {

class Shell;

void addSweepPage(Shell& shell);

// Opens the page on these axes, written as --over takes them. Throws BadInput.
void showSweep(Shell& shell, const QStringList& over);

struct ShownSweep {
  QStringList over;             // empty unless the page is in sight
  std::vector<ResultPtr> runs;  // of the points that have one
};
ShownSweep shownSweep(const Shell& shell);

}  // namespace atomlens
