#include "shell/own_keys/own_keys.h"

#include <QFile>

#include "base/units.h"
#include "cuda/sass/listing.h"
#include "shell/own_keys/keys_dialog.h"
#include "shell/window/shell.h"
#include "state/context.h"
#include "widgets/frame/offers.h"
#include "widgets/theme/controls.h"
#include "widgets/theme/text.h"

namespace atomlens {
namespace {

// Keeps as much of the present experiment as the keys allow.
void selectKeys(Context& context, const Keys& keys) {
  Experiment next = context.experiment();
  if (keys && next.keys == keys && !next.keys->isLoaded()) {
    next.keys = keys;
    return context.setExperiment(next);
  }
  // The old keys' values go with them.
  if (next.keys && next.keys->valueRange && next.operand.kind == Operand::Kind::Loaded)
    next.operand = {};
  if (next.keys && next.keys->valueRange) next.width = 1;
  next = withKeys(next, keys);
  if (refusal(next)) next.space = Space::Global;
  if (refusal(next)) next = withKeys({}, keys);
  context.setExperiment(next);
}

QString keysSummary(const Context& context) {
  const KeySet& keys = *context.experiment().keys;
  QString text = qs(keys.name + ": " + keys.account);
  const MeasurementPtr outcome = context.outcome();
  if (!outcome || !outcome->explanation.traffic || !outcome->explanation.traffic->collisions)
    return text;
  return text +
         QString(" · %1 of a warp's lanes repeat a key (modelled)")
             .arg(qs(formatNumber(outcome->explanation.traffic->collisions->lanesPerRequest)));
}

QWidget* makeKeysBanner(Shell& shell, KeysDialog& dialog) {
  Context& context = shell.context();
  QLabel* summary = makeParagraph({}, TextRole::Body);
  summary->setObjectName("keysSummary");
  QPushButton* change = makeButton("Other keys…", ButtonRole::Link, {}, [&context, &dialog] {
    const Keys keys = context.experiment().keys;
    keys && !keys->isLoaded() ? dialog.reload(keys) : dialog.open();
  });
  QPushButton* leave =
      makeButton("Back to patterns", ButtonRole::Link, {}, [&context] { selectKeys(context, {}); });
  QWidget* banner = widgetOf(makeRow({{summary, 1}, change, leave}, kStyleSpacing, {3, 0, 3, 4}));
  const auto refresh = [=, &shell, &context] {
    banner->setVisible(context.experiment().keys && shell.pageInSight().showsExperiment());
    if (!context.experiment().keys) return;
    summary->setText(keysSummary(context));
    change->setText(context.experiment().keys->isLoaded() ? "Other keys…" : "Load these keys");
  };
  QObject::connect(&context, &Context::resultsChanged, banner, refresh);
  QObject::connect(&shell, &Frame::pageChanged, banner, refresh);
  banner->hide();
  return banner;
}

// A saved SASS listing is text too, and goes to the inspect page.
bool holdsNoListing(const QString& path) {
  QFile file(path);
  return !path.endsWith(".txt", Qt::CaseInsensitive) || !file.open(QFile::ReadOnly) ||
         sass::parseListing(file.read(1 << 16).toStdString()).empty();
}

}  // namespace

void addOwnKeys(Shell& shell) {
  auto* dialog = new KeysDialog(&shell);
  QObject::connect(dialog, &KeysDialog::loaded, &shell, [&shell](const Keys& keys) {
    selectKeys(shell.context(), keys);
    if (!shell.pageInSight().withForm) shell.showExperiment();
  });
  busyWhile(&shell, [dialog] { return dialog->isBusy(); });
  shell.addMenuAction(Shell::Menu::File, "Use your own &keys…", {"Ctrl+K"},
                      [dialog] { dialog->open(); });
  shell.addFileOpener({"Keys",
                       {"npy", "npz", "csv", "tsv", "txt", "mtx", "jsonl", "dat", "raw", "gz",
                        "zst", "xz", "bz2", "zip"},
                       [dialog](const QString& path) {
                         dialog->loadAs({"--keys", path.toStdString()});
                       },
                       holdsNoListing});
  shell.addBanner(makeKeysBanner(shell, *dialog));
}

}  // namespace atomlens
