#include <QApplication>
#include <QScreen>
#include <clocale>
#include <cstdio>

#include "base/cleanup.h"
#include "shell/export/exports.h"
#include "shell/export/handout.h"
#include "shell/features.h"
#include "shell/gpu/first_gpu.h"
#include "shell/launch_options.h"
#include "shell/remembered_layout.h"
#include "shell/screenshot.h"
#include "shell/standard_actions.h"
#include "shell/study/studies.h"
#include "shell/welcome.h"
#include "shell/window/settling.h"
#include "shell/window/shell.h"
#include "state/context.h"
#include "state/study/showing.h"
#include "widgets/theme/text.h"

namespace atomlens {
namespace {

// Without a display Qt would abort, and a screenshot should not depend on one.
void choosePlatform(const LaunchOptions& options) {
  if (!qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) return;
  if (options.isBatch()) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // It has no windows to manage and no desktop, and would say so.
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& text) {
      if (type != QtWarningMsg) std::fprintf(stderr, "%s\n", qUtf8Printable(text));
    });
  } else if (qEnvironmentVariableIsEmpty("DISPLAY") &&
             qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) {
    throw Error(
        ErrorKind::Missing,
        "there is no display to open the window on; use --screenshot FILE.png, or atomlens-cli");
  }
}

// Qt aborts where none of its platform plugins reaches the display.
std::unique_ptr<QApplication> startApplication(char** argv) {
  static int onlyTheName = 1;  // Qt would take some of the flags for its own
  static QtMessageHandler usual = nullptr;
  usual = qInstallMessageHandler(
      [](QtMsgType type, const QMessageLogContext& where, const QString& text) {
        if (type != QtFatalMsg) return usual(type, where, text);
        std::fputs(
            "atomlens: the display cannot be reached. Check DISPLAY or WAYLAND_DISPLAY; Wayland "
            "needs Qt's plugin for it, qt6-wayland. --screenshot FILE.png needs no display.\n",
            stderr);
        exitCleanly(static_cast<int>(ErrorKind::Missing));
      });
  auto application = std::make_unique<QApplication>(onlyTheName, argv);
  qInstallMessageHandler(usual);
  return application;
}

QSize firstSize(const LaunchOptions& options) {
  if (options.size) return *options.size;
  if (options.isBatch()) return {1600, 1000};
  const QSize room = QApplication::primaryScreen()->availableSize();
  return (room * 0.88).expandedTo({1440, 900}).boundedTo(room);
}

// Larger type where there are many pixels that the desktop does not scale itself.
double scaleFor(const QSize& size) {
  const double roominess = std::min(size.width() / 1920.0, size.height() / 1080.0);
  return std::clamp(std::floor(roominess * 4) / 4, 1.0, kMostScale);
}

int runWindow(const LaunchOptions& options) {
  Context context({}, options.selection);
  theme().setScale(options.scale.value_or(scaleFor(firstSize(options))));
  std::optional<Shell> built;
  LessonsPage* lessons = nullptr;
  theme().whileUnstyled([&] { lessons = &addFeatures(built.emplace(context)); });
  Shell& shell = *built;
  LessonsPage& lessonsPage = *lessons;
  shell.resize(firstSize(options));
  if (!options.isBatch()) {
    rememberLayout(shell);
    rememberStudies(shell);
  }
  if (options.size) shell.resize(*options.size);
  if (options.theme) theme().setMode(*options.theme);
  if (options.scale) theme().setScale(*options.scale);
  if (!options.file.isEmpty()) shell.openFile(options.file);
  if (!options.over.isEmpty()) showSweep(context, options.over);
  lessonsPage.launch(options.lesson);
  if (!options.page.isEmpty()) shell.showPage(options.page);
  startOnGpu(context, options.gpu.toStdString(), options.archs);
  if (!options.isBatch()) welcomeOnce(shell, lessonsPage);
  // A window as large as the screen would lose its bottom edge to its own title bar. But Wayland
  // disconnects one that is maximised and cannot shrink to fit.
  const QSize room = shell.screen()->availableSize();
  const QSize least = shell.minimumSizeHint() + QSize(8, 72);  // with its frame, and a panel
  const bool fillsScreen = !options.isBatch() && !options.size && shell.height() >= room.height() &&
                           least.boundedTo(room) == least;
  fillsScreen ? shell.showMaximized() : shell.show();
  if (!options.isBatch()) {
    keepTypeWithinScreen(shell);
    return QApplication::exec();
  }

  waitUntilSettled(shell);
  options.outputs.write([&](const Output& output) {
    const QString path = qs(output.path.string());
    if (path == options.screenshot) return saveScreenshot(shell, path);
    if (path == options.handout) return exportHandout(shell, path);
    exportPage(shell, path, options.figure, options.exportScale, options.exportWidth);
  });
  const MeasurementPtr outcome = context.outcome();
  if (outcome && outcome->result.failure && outcome->refused.empty() &&
      options.lesson.lesson.isEmpty()) {
    throw Error(outcome->result.failure->kind, outcome->result.failure->message);
  }
  return 0;
}

}  // namespace
}  // namespace atomlens

int main(int argc, char** argv) {
  using namespace atomlens;
  cleanUpOnSignals();
  try {
    const LaunchOptions options = parseLaunchOptions(QStringList(argv, argv + argc));
    if (!options.answer.isEmpty()) return std::fputs(qUtf8Printable(options.answer), stdout) < 0;
    choosePlatform(options);
    const auto application = startApplication(argv);
    std::setlocale(LC_NUMERIC, "C");  // Qt adopts the user's, which changes how C reads "0.5"
    QApplication::setOrganizationName("atomlens");
    QApplication::setApplicationName("atomlens");
    QApplication::setDesktopFileName("atomlens");
    return runWindow(options);
  } catch (const Error& error) {
    std::fprintf(stderr, "atomlens: %s\n", error.what());
    return static_cast<int>(error.kind());
  }
}
