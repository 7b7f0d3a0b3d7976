#include "compare/compare_page.h"
#include "edit/kernel_editor.h"
#include "explore/explore_pages.h"
#include "export/exports.h"
#include "lessons/lesson_feature.h"
#include "manual/manual.h"
#include "own_keys/own_keys.h"
#include "panels/pages.h"
#include "race/race_page.h"
#include "remote/remote_gpus.h"
#include "shell/shell.h"
#include "shell/standard_actions.h"
#include "study/studies.h"
#include "sweep/sweep_page.h"

namespace atomlens {

void addFeatures(Shell& shell) {
  addAnalyzePage(shell);
  addDetailsPage(shell);
  addSweepPage(shell);
  addComparePage(shell);
  addRacePage(shell);
  addLoweringPage(shell);
  addInspectPage(shell);
  addLessons(shell);
  addStudies(shell);
  addExports(shell);
  addOwnKeys(shell);
  addKernelEditor(shell);
  addRemoteGpus(shell);
  addManual(shell);
  addStandardActions(shell);
}

}  // namespace atomlens
