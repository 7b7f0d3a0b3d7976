#include <QClipboard>
#include <QFileDialog>
#include <QListWidget>
#include <QMessageBox>
#include <QMimeData>
#include <QPainter>
#include <QPlainTextEdit>
#include <QSvgRenderer>

#include "app/window_fixture.h"
#include "common/expect_error.h"
#include "common/full_disk.h"
#include "export/exports.h"
#include "export/page_figures.h"
#include "export/pictures.h"
#include "shell/launch_options.h"
#include "state/pins.h"
#include "study/document.h"
#include "study/studies.h"

namespace atomlens::window_tests {
namespace {

using testing::HasSubstr;

class StudyTest : public WindowTest {
 protected:
  StudyTest() {
    qputenv("XDG_STATE_HOME", folder.filePath("state").toUtf8());
    QFile::copy(ATOMLENS_FIXTURES "/studies/version1.atomlens", saved);
    // Dialogs block, so a timer plays the user.
    QObject::connect(&answering, &QTimer::timeout, [this] { answerDialog(); });
    answering.start(5);
  }

  ~StudyTest() override { shell.reset(); }  // before its folder goes

  void answerDialog() {
    QWidget* dialog = QApplication::activeModalWidget();
    if (auto* box = qobject_cast<QMessageBox*>(dialog)) {
      said += box->text() + '\n';
      QAbstractButton* button = box->button(answer);
      (button ? button : box->buttons().front())->click();
    } else if (qobject_cast<QFileDialog*>(dialog)) {
      dialog->findChild<QLineEdit*>("fileNameEdit")->setText(fileName);
      static_cast<QDialog*>(dialog)->accept();
    }
  }

  // The first entry of that name in any menu, or in one.
  void choose(const QString& entry, const QString& file = {}, QMenu* menu = nullptr) {
    fileName = folder.filePath(file);
    for (QMenu* each : menu ? QList{menu} : shell->findChildren<QMenu*>()) {
      emit each->aboutToShow();
      for (QAction* action : each->actions()) {
        if (!action->text().remove('&').startsWith(entry) || !action->isEnabled()) continue;
        action->trigger();
        return waitFor(
            [] { return !qobject_cast<QMessageBox*>(QApplication::activeModalWidget()); });
      }
    }
    ADD_FAILURE() << "no menu entry " << entry.toStdString();
  }

  void showPanel() {
    shell->resize(1600, 900);
    QApplication::processEvents();
    if (!named<QWidget>("studyPanel").isVisible()) clickButton(*shell, "Study");
  }

  void clickResult(int row) {
    showPanel();
    clickRow(named<QListView>("studyResults"), row);
  }

  void writeNotes(const QString& text) {
    showPanel();
    QTest::keyClicks(&named<QPlainTextEdit>("studyNotes"), text);
  }

  void clickRow(QAbstractItemView& list, int row) {
    QApplication::processEvents();
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                      list.visualRect(list.model()->index(row, 0)).center());
    settle();
  }

  StudyDocument& study() const { return studyOf(*shell); }
  std::string content(const QString& name) const {
    return readFile(folder.filePath(name).toStdString());
  }
  Study studyIn(const QString& name) const { return parseStudy(content(name)); }
  QStringList unsavedCopies() const {
    return QDir(folder.filePath("state/atomlens/unsaved")).entryList({"*.atomlens"});
  }

  QTemporaryDir folder;
  const QString saved = folder.filePath("saved.atomlens");
  QString fileName;
  QMessageBox::StandardButton answer = QMessageBox::Cancel;
  QString said;
  QTimer answering;
};

TEST_F(StudyTest, WhatWasMeasuredOpensWholeWithoutGpuOrToolkit) {
  openSettled();
  clickBar({.pattern = Pattern::Strided});
  settle();
  EXPECT_FALSE(shell->isWindowModified());
  writeNotes("<b>strides</b>");
  clickResult(0);
  clickButton(named<QWidget>("studyPanel"), "Pin");
  clickBar({.pattern = Pattern::Same});
  settle();
  EXPECT_TRUE(shell->isWindowModified());
  choose("Save", "cuda-13.0");
  EXPECT_FALSE(shell->isWindowModified());
  EXPECT_THAT(shell->windowTitle(), Says("cuda-13.0"));

  worker.set("no-gpu");
  worker.set("no-toolkit");
  openSettled();
  shell->openFile(folder.filePath("cuda-13.0.atomlens"));
  settle();
  EXPECT_EQ(context->experiment().pattern, Pattern::Same);
  EXPECT_EQ(status(), "recorded, verified");
  EXPECT_EQ(bar("time", {.pattern = Pattern::Strided, .space = Space::Shared}).value, 20);
  EXPECT_TRUE(context->listing({90})->sass && context->listing({35})->sass);
  EXPECT_EQ(named<QPlainTextEdit>("studyNotes").toPlainText(), "<b>strides</b>");
  EXPECT_EQ(pinsOf(*context).all().size(), 1);
}

TEST_F(StudyTest, OpeningAsksNothingOfTheWorkerUntilTheUserDoes) {
  Study bare = studyIn("saved.atomlens");
  for (Result& result : bare.results) result.code.clear();
  bare.selection->secondArch = Arch{75};
  saveStudy(saved.toStdString(), bare);
  openSettled();
  const QStringList begun = worker.begun();
  const QStringList compiled = worker.compiled();

  QMimeData dragged;
  dragged.setUrls({QUrl::fromLocalFile(saved)});
  QDragEnterEvent enter({5, 5}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
  QDropEvent drop({5, 5}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
  QApplication::sendEvent(shell.get(), &enter);
  QApplication::sendEvent(shell.get(), &drop);
  settle();
  EXPECT_EQ(context->experiment().type, Type::F32);
  clickResult(3);
  EXPECT_EQ(context->gpu().gpu.name, "NVIDIA H200");
  EXPECT_EQ(context->outcome()->result.timing, bare.results[3].timing);
  EXPECT_EQ(worker.begun(), begun);
  EXPECT_EQ(worker.compiled(), compiled);

  EXPECT_THAT(context->listing({90})->sass.whyAbsent, HasSubstr("F5"));
  context->runAgain();
  settle();
  EXPECT_TRUE(context->listing({90})->sass);
}

TEST_F(StudyTest, SavingAnOpenedStudyLosesNothingOfIt) {
  Study before = studyIn("saved.atomlens");
  before.results.push_back(before.results[0]);
  before.results.push_back({.failure = Failure{.message = "There is no GPU."}});
  before.notes = "Two\r\nlines";
  before.otherKeys["later"] = "[1]";
  saveStudy(saved.toStdString(), before);
  openSettled();
  shell->openFile(saved);
  settle();
  choose("Save");
  EXPECT_TRUE(studyIn("saved.atomlens") == before);

  clickResult(1);
  clickButton(*shell, "Remove");
  choose("Save");
  EXPECT_EQ(studyIn("saved.atomlens").results.size(), before.results.size() - 1);
  EXPECT_THAT(studyIn("saved.atomlens").pins, testing::ElementsAre(2));
}

TEST_F(StudyTest, UnsavedWorkOutlastsABadFileAFailedSaveAndACancelledClose) {
  openSettled();
  shell->openFile(saved);
  settle();
  writeNotes("Mine. ");
  const std::string before = content("saved.atomlens");
  const QString bad = folder.filePath("bad.atomlens");
  writeFile(bad.toStdString(), before.substr(0, 500));
  EXPECT_THAT([&] { shell->openFile(bad); }, throwsError(ErrorKind::BadInput, "damaged"));
  EXPECT_FALSE(shell->close());
  EXPECT_THAT(said, Says("Save the changes"));

  answer = QMessageBox::Save;
  bool closed = true;
  {
    const FullDisk full;
    closed = shell->close();
  }
  EXPECT_FALSE(closed);
  waitFor([this] { return said.contains("Your work is still here"); });
  EXPECT_EQ(content("saved.atomlens"), before);
  EXPECT_TRUE(shell->close());
  EXPECT_THAT(studyIn("saved.atomlens").notes, testing::StartsWith("Mine. "));
}

TEST_F(StudyTest, TheEventLoopGoesOnDuringASaveAndWhatChangesThenIsNotTakenAsSaved) {
  openSettled();
  QTimer::singleShot(0, [this] { study().setNotes("meanwhile"); });
  study().save(saved);
  EXPECT_EQ(study().notes(), "meanwhile");
  EXPECT_EQ(studyIn("saved.atomlens").notes, "");
  EXPECT_TRUE(study().holdsWork());
}

TEST_F(StudyTest, AddsEachRunOfAnotherStudyOnceAndForgetsAClosedOne) {
  worker.set("no-gpu");
  openSettled();
  for (int time = 0; time < 2; ++time) choose("Add results", "saved.atomlens");
  ASSERT_EQ(study().results().size(), 4);
  study().remove({study().results()[1]});
  clickResult(2);
  EXPECT_EQ(context->gpu().gpu.name, "NVIDIA H200");
  EXPECT_EQ(status(), "recorded, verified");
  answer = QMessageBox::Discard;
  choose("New study");
  EXPECT_TRUE(context->gpus().all().empty());
}

TEST_F(StudyTest, ALessonLeavesAStudyThatLacksItsRuns) {
  worker.set("no-gpu");
  openSettled(shippedGpus());
  shell->openFile(saved);
  launchLesson(*shell, {.lesson = "eight-kernels"});
  settle();
  EXPECT_EQ(context->gpu().id, "h100");
}

TEST_F(StudyTest, AsksBeforeWritingOverAnotherWindowsChanges) {
  openSettled();
  shell->openFile(saved);
  QTest::qWait(20);
  saveStudy(saved.toStdString(), {.notes = "theirs"});
  choose("Save");
  EXPECT_THAT(said, Says("changed by another window"));
  EXPECT_EQ(studyIn("saved.atomlens").notes, "theirs");
}

TEST_F(StudyTest, ACrashedWindowsWorkIsOfferedAndALiveOnesIsNot) {
  const auto start = [this] {
    openSettled();
    rememberStudies(*shell, std::chrono::milliseconds(1));
  };
  start();
  shell->openFile(saved);
  writeNotes("Unsaved. ");
  waitFor([this] { return unsavedCopies().size() == 1; });
  auto firstContext = std::move(context);
  auto firstShell = std::move(shell);
  start();
  EXPECT_FALSE(named<QWidget>("recovery").isVisible());
  EXPECT_TRUE(shell->close());
  EXPECT_EQ(unsavedCopies().size(), 1);

  firstShell.reset();  // without closing
  start();
  clickButton(*shell, "Recover");
  EXPECT_THAT(study().notes(), Says("Unsaved. "));
  EXPECT_EQ(study().path(), saved);
  EXPECT_TRUE(shell->isWindowModified());
  EXPECT_FALSE(named<QWidget>("recovery").isVisible());
  choose("Save");
  waitFor([this] { return unsavedCopies().isEmpty(); });

  choose("New study");
  EXPECT_TRUE(study().results().empty());
  choose(saved, {}, &named<QMenu>("recentStudies"));
  EXPECT_THAT(study().notes(), Says("Unsaved. "));
}

class ExportTest : public StudyTest {};

QImage drawnSvg(const QByteArray& svg) {
  QSvgRenderer renderer(svg);
  QImage image(renderer.viewBox().size(), QImage::Format_RGB32);
  QPainter painter(&image);
  renderer.render(&painter);
  return image;
}

TEST_F(ExportTest, TheDialogSavesAndCopiesAFigureInTheChosenLook) {
  openSettled();
  const QSize size = pictureSize(pageFigures(*shell).at(1));
  const auto useDialog = [this](const QStringList& buttons, const QString& file) {
    choose("Figure", file);
    auto& dialog = named<QDialog>("figureDialog");
    clickRow(named<QListWidget>("figures"), 1);
    for (const QString& button : buttons) clickButton(dialog, button);
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  };
  useDialog({"Dark", "PNG", "3×", "&Save…"}, "time");
  const QImage png(folder.filePath("time.png"));
  EXPECT_EQ(png.size(), size * 3);
  EXPECT_EQ(png.pixelColor(0, 0), darkColours().card);
  EXPECT_THAT(png.text("Source"), Says("Measured on NVIDIA H200 · driver"));
  EXPECT_FALSE(theme().isDark());
  useDialog({"1×", "&Copy"}, {});
  EXPECT_EQ(QApplication::clipboard()->image().size(), size);
  useDialog({"SVG", "&Save…"}, "time");
  EXPECT_THAT(content("time.svg"), testing::AllOf(HasSubstr(">100 µs<"), HasSubstr("sans-serif")));
  useDialog({"PDF", "&Save…"}, "time");
  EXPECT_THAT(content("time.pdf"), testing::AllOf(testing::StartsWith("%PDF"), HasSubstr("/Font")));
}

TEST_F(ExportTest, EveryFigureIsAValidStampedSvg) {
  openSettled();
  QStringList ids;
  for (const Figure& figure : pageFigures(*shell)) {
    ids << figure.id;
    const QByteArray svg = pictureFile(figure, "svg");
    EXPECT_EQ(QSvgRenderer(svg).viewBox().size(), pictureSize(figure)) << figure.id.toStdString();
    EXPECT_THAT(figure.stamp, Says("NVIDIA H200"));
  }
  EXPECT_EQ(ids.join(' '), "overview time throughput traffic cuda ptx sass sass-2 warp page");
  EXPECT_THAT([&] { exportPage(*shell, folder.filePath("a.png"), "tiem", 1); },
              throwsError(ErrorKind::BadInput, "overview, time"));
}

TEST_F(ExportTest, AnSvgShowsNothingPastAClip) {
  const Figure figure{"a", "<&>", {200, 100}, [](QPainter& painter, const QRect& area) {
                        painter.setClipRect(area.adjusted(0, 0, -100, 0));
                        painter.fillRect(area, Qt::red);
                        painter.drawText(area, Qt::AlignRight, "hidden");
                      }};
  const QByteArray svg = pictureFile(figure, "svg");
  EXPECT_EQ(drawnSvg(svg).pixelColor(100, 70), QColor(Qt::red));
  EXPECT_EQ(drawnSvg(svg).pixelColor(150, 70), lightColours().card);
  EXPECT_FALSE(svg.contains("hidden"));
}

TEST_F(ExportTest, TheMenuWritesReportsTablesAndPrograms) {
  worker.set("reduce", {});
  openSettled();
  writeNotes("<i>mine");
  QMenu* menu = named<QPushButton>("export").menu();
  choose("Report", "a", menu);
  EXPECT_THAT(content("a.html"),
              testing::AllOf(HasSubstr("&lt;i&gt;mine"), HasSubstr("strided · shared"),
                             HasSubstr("alt=\"One warp\"")));
  choose("Table", "a", menu);
  EXPECT_THAT(content("a.csv"), HasSubstr(",measured,200,"));
  choose("Data", "a", menu);
  EXPECT_EQ(studyIn("a.json").results.size(), context->neighbours().size());
  choose("Stand-alone program", "a", menu);
  EXPECT_THAT(content("a.cu"), HasSubstr("kCount = 1048576;"));

  offerText(&named<QWidget>("timeChart"), "csv", [] { return "the page's own"; });
  choose("Table", "b", menu);
  EXPECT_EQ(content("b.csv"), "the page's own");
  shell->showPage("details");
  choose("Table", "c", menu);
  EXPECT_EQ(content("c.csv"), content("a.csv"));
}

TEST(ExportFlags, AreCheckedBeforeAnyWork) {
  const auto parsing = [](const QString& flags) {
    return [flags] { parseLaunchOptions(("atomlens " + flags).split(' ')); };
  };
  EXPECT_TRUE(parseLaunchOptions({"atomlens", "--export", "a.SVG"}).isBatch());
  EXPECT_THAT(parsing("--export a.jpg"), throwsError(ErrorKind::BadInput, ".png, .svg"));
  EXPECT_THAT(parsing("--export a.png --export-scale 99"),
              throwsError(ErrorKind::BadInput, "--export-scale"));
  EXPECT_THAT(parsing("--figure time"), throwsError(ErrorKind::BadInput, "without --export"));
}

}  // namespace
}  // namespace atomlens::window_tests
