#pragma once

#include <QStringList>

#include "state/runner.h"

namespace atomlens {

class Shell;

void addSweepPage(Shell& shell);

// Opens the page on these axes, written as --over takes them. Throws BadInput.
void showSweep(Shell& shell, const QStringList& over);

// The same for Study::over, which may be empty.
void showSavedSweep(Shell& shell, const std::vector<std::string>& over);

// Both are empty unless the page is in sight.
std::vector<std::string> shownSweepAxes(const Shell& shell);
std::vector<ResultPtr> shownSweepRuns(const Shell& shell);

}  // namespace atomlens
