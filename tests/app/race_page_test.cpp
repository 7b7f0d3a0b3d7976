#include <QFileDialog>
#include <QMenu>

#include "app/window_fixture.h"
#include "common/experiments.h"
#include "pages/race/race_chart.h"
#include "shell/export/exports.h"
#include "widgets/code/listing_card.h"
#include "widgets/code/listing_view.h"
#include "widgets/theme/elided_label.h"
#include "widgets/theme/select.h"

namespace atomlens::window_tests {
namespace {

class RacePageTest : public WindowTest {
 protected:
  void showRaceOf(const Experiment& experiment) {
    openSettled(shippedGpus());
    context->setExperiment(experiment);
    settle();
    shell->showPage("race");
  }

  RaceChart& ranking() const { return named<RaceChart>("raceChart"); }
  QString verdict() const { return named<Badge>("raceVerdict").text(); }
  QString code() const { return named<ListingCard>("raceCode").view().listing().text(); }

  const Experiment histogram = experimentOf("--pattern random --targets 65536 --operand 1");
};

TEST_F(RacePageTest, WithoutAGpuItRanksByTheModelAndExportsTheChosenBar) {
  worker.set("no-gpu");
  showRaceOf(histogram);
  settle();
  ASSERT_GE(ranking().bars().size(), 6U);
  EXPECT_EQ(ranking().bars().front()->strategy, race::Strategy::Passes);
  EXPECT_EQ(verdict(), "likely winner");
  EXPECT_THAT(code(), Says("constexpr unsigned parts = 2;"));
  EXPECT_THAT(named<QLabel>("raceAbsences").text(), Says("256 KiB of shared memory"));

  QTest::mouseClick(&ranking(), Qt::LeftButton, {}, ranking().rowRect(2).center().toPoint());
  QTest::keyClick(&ranking(), Qt::Key_Up);
  const std::string label(infoOf(ranking().bars()[1]->strategy).label);
  EXPECT_EQ(verdict(), "modelled");
  EXPECT_THAT(code(), Says(label.c_str()));

  const TemporaryFolder folder;
  const std::filesystem::path path = folder.path() / "bins.cuh";
  clickButton(*shell, "Export header…");
  auto* dialog = shell->findChild<QFileDialog*>();
  ASSERT_NE(dialog, nullptr);
  dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path.c_str());
  static_cast<QDialog*>(dialog)->accept();
  EXPECT_THAT(readFile(path), testing::AllOf(testing::HasSubstr(label),
                                             testing::HasSubstr("namespace atomlens_bins")));

  const QString table = (folder.path() / "race.csv").c_str();
  exportPage(*shell, table, {}, 1);
  EXPECT_THAT(readFile(table.toStdString()),
              testing::ContainsRegex(",floor,modelled,[^\n]*\n[^\n]*,passes,modelled,[0-9.]+,"));
  EXPECT_THROW(exportPage(*shell, table + ".html", {}, 1), Error);

  context->setExperiment(experimentOf("--op exch"));
  settle();
  EXPECT_THAT(ranking().accessibleDescription(),
              testing::AllOf(Says("exch does not allow"), testing::Not(Says("--op"))));
}

TEST_F(RacePageTest, AnExampleLeavesTheFormAloneUntilAskedTo) {
  worker.set("no-gpu");
  showRaceOf(histogram);
  const auto title = [this] {
    settle();
    return named<ElidedLabel>("raceTitle").text();
  };
  const QList<QAction*> examples = named<QPushButton>("raceExamples").menu()->actions();
  examples.last()->trigger();
  EXPECT_THAT(title(), Says("f16 add"));
  EXPECT_EQ(context->experiment(), histogram);
  clickButton(*shell, "Back to mine");
  EXPECT_THAT(title(), Says("i32 add"));

  examples.last()->trigger();
  context->setExperiment(experimentOf("--type u64"));
  EXPECT_THAT(title(), Says("u64 add"));
  examples.last()->trigger();
  clickButton(*shell, "Put it in the form");
  EXPECT_EQ(context->experiment().type, Type::F16);
}

TEST_F(RacePageTest, EveryExampleIsRecordedOnTheH100) {
  worker.set("no-gpu");
  showRaceOf(histogram);
  for (QAction* example : named<QPushButton>("raceExamples").menu()->actions()) {
    example->trigger();
    settle();
    EXPECT_THAT(named<Badge>("raceSource").text().toLower(), Says("recorded"));
    EXPECT_EQ(verdict(), "winner, verified");
  }
}

TEST_F(RacePageTest, ALessAccurateBarWinsOnlyWithinTheChosenError) {
  worker.set("no-gpu");
  showRaceOf(experimentOf("--type bf16 --operand loaded --count 2^17"));
  settle();
  EXPECT_THAT(ranking().accessibleDescription(), Says("(less accurate)"));
  EXPECT_THAT(code(), Says("using Cell = Part;"));
  named<Select>("raceTolerance").setFocus();
  QTest::keyClick(&named<Select>("raceTolerance"), Qt::Key_End);
  EXPECT_EQ(verdict(), "likely winner");
  EXPECT_THAT(code(), testing::Not(Says("using Cell = Part;")));
}

TEST_F(RacePageTest, SameBitsAndAccumulatingChangeTheWinnerAndTheJob) {
  worker.set("no-gpu");
  showRaceOf(experimentOf("--pattern random --count 2^20 --targets 2^16 --width 4 --type f32"));
  settle();
  EXPECT_THAT(ranking().accessibleDescription(), testing::AllOf(Says("same bits"), Says("worst")));
  EXPECT_THAT(code(), testing::Not(Says("Sort and gather, written by")));
  QTest::keyClick(&named<Select>("raceTolerance"), Qt::Key_Down);
  EXPECT_THAT(code(), Says("Sort and gather, written by"));

  QTest::keyClick(&named<Select>("raceMode"), Qt::Key_Down);
  settle();
  EXPECT_THAT(named<ElidedLabel>("raceTitle").text(), Says(", accumulating"));
  EXPECT_THAT(code(), Says("Sort and gather, written by"));
}

TEST_F(RacePageTest, OnAGpuItMeasuresAndCanBeCancelled) {
  showRaceOf(histogram);
  settle();
  EXPECT_EQ(verdict(), "winner, verified");

  worker.set("hold", race::Job(histogram).experiment());
  clickButton(*shell, "Race again");
  waitFor([this] { return worker.holdingPid() != 0; });
  EXPECT_FALSE(shell->isSettled());
  clickButton(*shell, "Cancel");
  settle();
  EXPECT_EQ(verdict(), "winner, verified");
}

}  // namespace
}  // namespace atomlens::window_tests
