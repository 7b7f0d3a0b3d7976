// A user's own keys, kernel and GPU, in the window.
#include <QDialog>

#include "app/window_fixture.h"
#include "base/files.h"
#include "base/process.h"
#include "experiment/describe.h"
#include "experiment/keys/key_files.h"
#include "pages/analyze/source_editor.h"
#include "report/report.h"
#include "shell/export/exports.h"
#include "shell/remote/remote_gpus.h"
#include "widgets/warp/warp_canvas.h"
#include "widgets/warp/warp_view.h"

namespace atomlens::window_tests {
namespace {

class OwnWorkTest : public WindowTest {
 protected:
  void press(const QString& dialog, const QString& text) const {
    for (QPushButton* button : named<QWidget>(dialog).findChildren<QPushButton*>()) {
      if (button->text() == text) return QTest::mouseClick(button, Qt::LeftButton);
    }
    throw std::runtime_error("no button says " + text.toStdString());
  }

  void addGpuThrough(const std::string& launcher) const {
    named<QAction>("addGpu").trigger();
    named<QLineEdit>("launcher").setText(QString::fromStdString(launcher));
    press("launcherDialog", "Connect");
  }

  std::string inFolder(const std::string& name) const { return folder.path() / name; }

  // Its keys are made for this test and leave with the folder.
  std::string launcherThroughSshd() const {
    for (const char* key : {"host", "user"}) {
      runProgram({"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", inFolder(key)},
                 std::chrono::seconds(30));
    }
    writeFile(inFolder("sshd.conf"), "HostKey " + inFolder("host") + "\nAuthorizedKeysFile " +
                                         inFolder("user.pub") + "\nStrictModes no\nPidFile none\n");
    writeFile(inFolder("known"), "gpubox " + readFile(inFolder("host.pub")));
    // In inetd mode the server talks over the client's pipes, so no port is opened. The #
    // keeps the closing word from the fake worker.
    return shellLine({"ssh", "-F", "none", "-i", inFolder("user"), "-o", "BatchMode=yes", "-o",
                      "UserKnownHostsFile=" + inFolder("known"), "-o",
                      "ProxyCommand=/usr/sbin/sshd -i -f " + inFolder("sshd.conf"), "gpubox",
                      shellLine(remote.command()) + " #", "serve"});
  }

  TemporaryFolder folder;
  FakeWorker remote;
};

TEST_F(OwnWorkTest, AStudyOfKeysOpensWithoutThemAndOffersToLoadThem) {
  worker.set("no-gpu");
  openSettled(shippedGpus());
  writeFile(inFolder("edges.csv"), "key,value\n1,0.5\n1,0.25\n7,2\n");
  context->setExperiment(experimentOn({.keys = inFolder("edges.csv"), .valueColumn = "value"}));
  settle();
  named<QAction>("pinAction").trigger();
  const QString study = QString::fromStdString(inFolder("edges.atomlens"));
  exportPage(*shell, study, {}, 1);
  EXPECT_NO_THROW(reportHtml(reportOf(loadStudy(study.toStdString()), {})));

  openSettled(shippedGpus());
  shell->openFile(study);
  settle();
  EXPECT_TRUE(chart("time").chosenBar()->value);
  EXPECT_FALSE(context->outcome()->explanation.findings.empty());
  const auto pinSays = [this](const QString& text) {
    return std::ranges::any_of(named<QWidget>("run1").findChildren<QLabel*>(),
                               [&](const QLabel* label) { return label->text().contains(text); });
  };
  shell->showPage("compare");
  EXPECT_TRUE(pinSays("µs"));
  clickButton(*shell, "Load these keys");
  settle();
  EXPECT_TRUE(chart("time").chosenBar()->value);
  EXPECT_TRUE(pinSays("µs"));
  clickButton(named<QWidget>("run1"), "Open");
  EXPECT_TRUE(context->experiment().keys->isLoaded());
}

TEST_F(OwnWorkTest, AWidthPickedInTheFormReachesTheWarpView) {
  worker.set("no-gpu");
  openSettled(shippedGpus());
  pick("pattern", "strided");
  pick("width", "4");
  settle();
  EXPECT_EQ(countOf(context->experiment()), 1 << 23);
  const auto views = shell->findChildren<WarpView*>();
  const auto inSight = std::ranges::find_if(views, &QWidget::isVisible);
  ASSERT_NE(inSight, views.end());
  WarpCanvas& canvas = (*inSight)->canvas();
  EXPECT_THAT(canvas.caption(), Says("the rows are spread out: 8 sectors instead of 4"));
  for (const WarpPart& part : std::vector(canvas.partLayout().parts)) {
    if (part.kind == WarpPart::Kind::Lane && part.number == 5)
      view_tests::pointAt(canvas, part.rect.center());
  }
  EXPECT_THAT(canvas.caption(), Says("Lane 5: i = 1, value 1 → element 9, in row 2, sector 1"));
  type("count", "2^30");
  EXPECT_THAT(named<QLabel>("countProblem").text(), Says("2^30 rows of width 4"));
}

TEST_F(OwnWorkTest, AFlatFileOfValuesAsksForItsWidthWhichLeavesWithIt) {
  worker.set("no-gpu");
  openSettled(shippedGpus());
  writeFile(inFolder("keys.txt"), "2\n0\n");
  writeFile(inFolder("values.txt"), "1 2 3 4 5 6\n");
  named<QDialog>("keysDialog").open();
  named<QLineEdit>("keys-keys").setText(QString::fromStdString(inFolder("keys.txt")));
  named<QLineEdit>("keys-values").setText(QString::fromStdString(inFolder("values.txt")));
  press("keysDialog", "Use these keys");
  settle();
  EXPECT_THAT(named<QLabel>("keysStatus").text(), Says("“Row width” 3 if they are rows"));
  QTest::keyClicks(&named<QLineEdit>("keys-width"), "3");
  press("keysDialog", "Use these keys");
  settle();
  EXPECT_THAT(named<QLabel>("keysSummary").text(), Says("2 rows of 3 values"));
  EXPECT_EQ(named<QComboBox>("width").currentText(), "3");
  clickButton(*shell, "Back to patterns");
  EXPECT_EQ(keyOf(context->experiment()), keyOf({}));
}

TEST_F(OwnWorkTest, AKeyFileThatHasChangedIsNotTakenForTheStudys) {
  worker.set("no-gpu");
  openSettled(shippedGpus());
  writeFile(inFolder("edges.csv"), "key,value\n1,2\n7,2\n");
  context->setExperiment(experimentOn({.keys = inFolder("edges.csv"), .valueColumn = "value"}));
  settle();
  const QString study = QString::fromStdString(inFolder("edges.atomlens"));
  exportPage(*shell, study, {}, 1);

  writeFile(inFolder("edges.csv"), "key,value\n1,2\n9,2\n");
  openSettled(shippedGpus());
  shell->openFile(study);
  settle();
  clickButton(*shell, "Load these keys");
  settle();
  EXPECT_THAT(named<QLabel>("keysStatus").text(), Says("has changed since"));
  EXPECT_FALSE(context->experiment().keys->isLoaded());
  press("keysDialog", "Use these keys");
  settle();
  EXPECT_EQ(targetsOf(context->experiment()), 10);
  clickButton(*shell, "Back to patterns");
  EXPECT_EQ(keyOf(context->experiment()), keyOf({}));
}

TEST_F(OwnWorkTest, DroppedKeysAskForTheirColumnAndAreModelled) {
  worker.set("no-gpu");
  openSettled(shippedGpus());
  writeFile(inFolder("edges.csv"), "src,dst\n1,40\n2,40\n3,7\n");
  shell->openFile(QString::fromStdString(inFolder("edges.csv")));
  settle();
  EXPECT_TRUE(named<QLabel>("keysStatus").text().contains("“Key column”: 'src', 'dst'"));
  auto& columns = dynamic_cast<QComboBox&>(*named<QLineEdit>("keys-column").parent());
  EXPECT_EQ(columns.count(), 2);
  QTest::keyClick(&columns, Qt::Key_Down);
  QTest::keyClick(&columns, Qt::Key_Down);
  EXPECT_EQ(columns.currentText(), "dst");
  settle();
  const char* const account = "3 keys, 7 to 40, from column 2 ('dst')";
  EXPECT_THAT(named<QLabel>("keysStatus").text(), Says(account));
  press("keysDialog", "Use these keys");
  settle();
  EXPECT_FALSE(named<QDialog>("keysDialog").isVisible());
  EXPECT_THAT(named<QLabel>("keysSummary").text(), Says(account));
  EXPECT_EQ(targetsOf(context->experiment()), 41);
  EXPECT_EQ(status(), "modelled");
  EXPECT_EQ(context->outcome()->explanation.traffic->sectorsPerRequest, 3);
  context->undo();
  EXPECT_FALSE(context->experiment().keys);
}

TEST_F(OwnWorkTest, ACopyIsMeasuredBesideTheOriginal) {
  openSettled();
  QTest::mouseClick(&named<QPushButton>("editCopy"), Qt::LeftButton);
  EXPECT_TRUE(named<QDialog>("kernelEditor")
                  .findChild<QPlainTextEdit*>()
                  ->toPlainText()
                  .contains("atomicAdd"));
  press("kernelEditor", "Run");
  waitFor([this] { return !named<Badge>("copyStatus").text().isEmpty(); });
  EXPECT_EQ(named<Badge>("copyStatus").text(), "measured, verified");
  EXPECT_TRUE(
      named<QLabel>("copyOutcome").text().startsWith("Original: 100 µs\nYour copy: 100 µs"));
}

TEST(CompileErrors, GoToTheirLines) {
  const auto errors = errorsByLine(
      "kernel.cu(3): warning #177-D: unused\nkernel.cu(9): error: identifier \"vale\" is "
      "undefined\n"
      "kernel.cu(9): error: another\nother.h(2): error: elsewhere\n");
  EXPECT_EQ(errors, (std::map<int, QString>{{9, "identifier \"vale\" is undefined"}}));
}

TEST_F(OwnWorkTest, ALauncherThatFailsSaysWhy) {
  EXPECT_THAT(workerCommandBehind("srun --gres=gpu:1"),
              testing::ElementsAre("srun", "--gres=gpu:1", "atomlens-cli", "serve"));
  openSettled();
  addGpuThrough("sh -c 'echo Permission denied >&2; exit 255'");
  waitFor([this] {
    return named<QLabel>("launcherStatus").text().contains("It said: Permission denied");
  });
  EXPECT_EQ(context->gpus().all().size(), 1);
}

TEST_F(OwnWorkTest, AGpuBehindSshWorksAsALocalOneAndSurvivesALostConnection) {
  if (!std::filesystem::exists("/usr/sbin/sshd")) GTEST_SKIP() << "sshd is not installed";
  std::error_code unprivileged;
  std::filesystem::create_directory("/run/sshd", unprivileged);  // sshd wants it when run by root
  worker.set("no-gpu");
  const Experiment held{.pattern = Pattern::Same};
  remote.set("hold", held);
  openSettled();
  addGpuThrough(launcherThroughSshd());
  waitFor([this] { return remote.holdingPid() != 0; });
  runProgram({"sh", "-c", "kill -9 " + std::to_string(remote.holdingPid())},
             std::chrono::seconds(30));
  settle();
  EXPECT_EQ(status(), "measured, verified");
  EXPECT_TRUE(context->runner().find(context->gpu(), held)->failure);
  EXPECT_TRUE(context->runner().find(context->gpu(), {.pattern = Pattern::Skewed})->timing);
}

}  // namespace
}  // namespace atomlens::window_tests
