#include "shell/launch_options.h"

#include <QCommandLineParser>
#include <QFileInfo>

#include "base/error.h"
#include "base/text.h"
#include "base/version.h"
#include "experiment/keys/key_files.h"
#include "experiment/settings.h"
#include "shell/export/exports.h"
#include "widgets/theme/text.h"

namespace atomlens {
namespace {

constexpr int kLeastSide = 480;
constexpr int kMostSide = 8192;

QList<QCommandLineOption> windowFlags() {
  return {
      {{"h", "help"}, "Print this help."},
      {"version", "Print the version."},
      {"screenshot", "Wait for the results, save the window and exit. Needs no display.",
       "FILE.png"},
      {"export",
       "Likewise, write a figure (.png, .svg, .pdf), a report (.html), data (.csv, .json), a "
       "program (.cu) or a study (.atomlens). May be repeated.",
       "FILE"},
      {"force",
       "Let them replace a file that is not AtomLens's own, was edited, or holds notes or pins."},
      {"figure", "The figure to export, such as overview, time, sass, warp or page.", "NAME"},
      {"export-scale", "Pixels for each point of an exported PNG, from 0.5 to 8; 2 by default.",
       "N"},
      {"export-width",
       "Lay the figure out for print at this width: millimetres, one-column (85) or two-columns "
       "(178).",
       "MM"},
      {"handout", "Write the lesson as a handout, with its text, and exit.", "FILE.pdf"},
      {"lesson", "A lesson to open: its name or its file.", "NAME"},
      {"step", "Where to open the lesson: question, a step's number, or answer.", "N"},
      {"present", "Start in presenter mode: full screen and large type."},
      {"size", "The window's size in pixels, such as 1920x1080.", "WxH"},
      {"theme", "system, light or dark.", "NAME"},
      {"scale", "The size of type and controls, from 0.75 to 3.", "N"},
      {"page", "The page to open on, such as details.", "NAME"},
      {"gpu", "Where figures come from: gpu0 (live), h100 (recorded), rtx3060 (modelled).", "NAME"},
      {"over", "Open a sweep over this, such as stride=1,2,4; give one or two.", "AXIS"},
      {"across", "The setting that differs between the bars, such as type or arch.", "NAME"},
      {"arch",
       "The architecture to show code and figures for, and a second to list, such as sm_86,sm_35.",
       "LIST"}};
}

QList<QCommandLineOption> experimentFlags() {
  QList<QCommandLineOption> flags;
  for (const Axis& each : axes()) {
    std::vector<std::string> names;
    for (const AxisValue& value : each.values) names.push_back(value.name);
    const QString help =
        qs(each.kind == AxisKind::Choice ? join(names, ", ") : std::string(each.help));
    const char* value = each.kind == AxisKind::Number ? "N" : "VALUE";
    flags.push_back({qs(each.name), help, each.kind == AxisKind::Switch ? "" : value});
  }
  for (const KeyFlag& flag : keyFlags()) flags.push_back({qs(flag.name), qs(flag.help), "VALUE"});
  return flags;
}

QString helpText() {
  QString text =
      "Why CUDA atomics cost what they cost, and what to write instead.\n\n"
      "Usage: atomlens [FILE] [OPTIONS] [EXPERIMENT]\n";
  for (const auto& [title, flags] :
       {std::pair{"Options", windowFlags()}, {"Experiment", experimentFlags()}}) {
    text += QString("\n%1:\n").arg(title);
    for (const QCommandLineOption& flag : flags) {
      text += QString("  --%1 %2\n")
                  .arg(flag.names().last() + " " + flag.valueName(), -20)
                  .arg(flag.description());
    }
  }
  return text +
         "\nExamples:\n  atomlens --pattern same --opaque\n"
         "  atomlens --space shared --across type --screenshot types.png --size 1920x1080\n";
}

[[noreturn]] void refuseFlag(const std::string& flag, const QString& value,
                             const std::string& cure) {
  throw Error(ErrorKind::BadInput,
              "--" + flag + ": " + quotedText(value.toStdString()) + " " + cure);
}

QSize parseSize(const QString& text) {
  const QStringList sides = text.toLower().split('x');
  const QSize size(sides.value(0).toInt(), sides.value(1).toInt());
  if (sides.size() != 2 || std::min(size.width(), size.height()) < kLeastSide ||
      std::max(size.width(), size.height()) > kMostSide) {
    refuseFlag("size", text, "is not a size like 1920x1080, with sides from 480 to 8192");
  }
  return size;
}

std::optional<double> numberFlag(const QCommandLineParser& parser, const char* flag, double least,
                                 double most) {
  if (!parser.isSet(flag)) return std::nullopt;
  const double number = parser.value(flag).toDouble();
  if (number >= least && number <= most) return number;
  refuseFlag(flag, parser.value(flag),
             QString("is not a number from %1 to %2").arg(least).arg(most).toStdString());
}

Selection parseSelection(const QCommandLineParser& parser) {
  std::vector<Setting> settings;
  for (const Axis& each : axes()) {
    if (!parser.isSet(qs(each.name))) continue;
    settings.push_back({each.id, each.kind == AxisKind::Switch
                                     ? "true"
                                     : parser.value(qs(each.name)).toStdString()});
  }
  KeyFiles files;
  for (const KeyFlag& flag : keyFlags())
    files.*flag.member = parser.value(qs(flag.name)).toStdString();
  files.width = parser.value(qs(axis(AxisId::Width).name)).toStdString();
  Selection selection{.experiment = withSettings(experimentOn(files), settings)};
  requireLegal(selection.experiment);
  selection.acrossArchs = parser.value("across").toLower() == kAcrossArchs;
  if (parser.isSet("across") && !selection.acrossArchs) {
    const QString name = parser.value("across");
    std::vector<std::string> names = {kAcrossArchs};
    for (const Axis& each : axes()) {
      if (!canCompareAcross(each, selection.experiment)) continue;
      names.emplace_back(each.name);
      if (qs(each.name) == name.toLower()) selection.across = each.id;
    }
    if (qs(axis(comparedAxis(selection)).name) != name.toLower())
      refuseFlag("across", name, "is not one of " + join(names, ", "));
  }
  return selection;
}

std::vector<Arch> parseArchs(const QString& text, const Experiment& experiment) {
  std::vector<Arch> archs = parseArchList(text.toStdString());
  if (archs.size() > 2) refuseFlag("arch", text, "is more than the window shows; give one or two");
  for (const Arch arch : archs) requireLegal(experiment, arch);
  return archs;
}

void parseLook(const QCommandLineParser& parser, LaunchOptions& options) {
  if (parser.isSet("size")) options.size = parseSize(parser.value("size"));
  if (parser.isSet("theme")) {
    const qsizetype mode = themeModeNames().indexOf(parser.value("theme").toLower());
    if (mode < 0) refuseFlag("theme", parser.value("theme"), "is not one of system, light, dark");
    options.theme = static_cast<ThemeMode>(mode);
  }
  options.scale = numberFlag(parser, "scale", kLeastScale, kMostScale);
}

double parsePrintWidth(const QString& typed) {
  QString text = typed.toLower().trimmed();
  if (text == "one-column") return kOneColumn;
  if (text == "two-columns") return kTwoColumns;
  if (text.endsWith("mm")) text.chop(2);
  const double millimetres = text.replace(',', '.').toDouble();
  if (millimetres >= kLeastPrintWidth && millimetres <= kMostPrintWidth) return millimetres;
  refuseFlag("export-width", typed,
             QString("is not one-column, two-columns, or millimetres from %1 to %2")
                 .arg(kLeastPrintWidth)
                 .arg(kMostPrintWidth)
                 .toStdString());
}

void parseExports(const QCommandLineParser& parser, LaunchOptions& options) {
  options.exports = parser.values("export");
  options.outputs.inputs = {parser.value("keys").toStdString(),
                            parser.value("values").toStdString(),
                            parser.value("lesson").toStdString()};
  options.outputs.study = options.file.toStdString();
  options.outputs.force = parser.isSet("force");
  if (parser.isSet("screenshot"))
    options.outputs.files.push_back({options.screenshot.toStdString(), FileKind::Picture});
  for (const QString& file : options.exports)
    options.outputs.files.push_back({file.toStdString(), exportKindOf(file, options.page)});
  if (parser.isSet("handout")) {
    options.handout = parser.value("handout");
    if (QFileInfo(options.handout).suffix().toLower() != "pdf")
      refuseFlag("handout", options.handout, "does not end in .pdf");
    if (!parser.isSet("lesson") && options.file.isEmpty())
      refuseFlag("handout", options.handout, "needs --lesson NAME, or a lesson's file");
    options.outputs.files.push_back({options.handout.toStdString(), FileKind::Picture});
  }
  options.outputs.check();
  options.figure = parser.value("figure").toLower();
  for (const char* flag : {"figure", "export-scale", "export-width"}) {
    if (parser.isSet(flag) && options.exports.isEmpty())
      refuseFlag(flag, parser.value(flag), "has no effect without --export FILE");
  }
  options.exportScale = numberFlag(parser, "export-scale", 0.5, 8).value_or(options.exportScale);
  if (parser.isSet("export-width"))
    options.exportWidth = parsePrintWidth(parser.value("export-width"));
}

}  // namespace

LaunchOptions parseLaunchOptions(const QStringList& arguments) {
  QCommandLineParser parser;
  parser.addOptions(windowFlags() + experimentFlags());
  if (!parser.parse(arguments)) {
    throw Error(ErrorKind::BadInput, parser.errorText().toStdString() + " See atomlens --help.");
  }
  if (parser.isSet("help")) return {.answer = helpText()};
  if (parser.isSet("version")) return {.answer = "atomlens " + qs(programVersion()) + "\n"};
  if (parser.positionalArguments().size() > 1) {
    throw Error(ErrorKind::BadInput, "there is more than one file to open; give one");
  }
  LaunchOptions options{.file = parser.positionalArguments().value(0),
                        .screenshot = parser.value("screenshot"),
                        .page = parser.value("page").toLower(),
                        .gpu = parser.value("gpu").toLower(),
                        .over = parser.values("over"),
                        .selection = parseSelection(parser)};
  if (parser.isSet("screenshot") && QFileInfo(options.screenshot).suffix().toLower() != "png") {
    refuseFlag("screenshot", options.screenshot, "does not end in .png");
  }
  if (parser.isSet("arch"))
    options.archs = parseArchs(parser.value("arch"), options.selection.experiment);
  parseExports(parser, options);
  options.lesson = {parser.value("lesson"), parser.value("step").toLower(), parser.isSet("present"),
                    !options.isBatch()};
  parseLook(parser, options);
  return options;
}

}  // namespace atomlens
