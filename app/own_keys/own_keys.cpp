#include "own_keys/own_keys.h"

#include <QBoxLayout>
#include <QDialog>
#include <QFile>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "code/latest_job.h"
#include "experiment/units.h"
#include "keys/key_files.h"
#include "shell/shell.h"
#include "state/context.h"
#include "theme/elided_label.h"
#include "theme/text.h"
#include "theme/theme.h"

namespace atomlens {
namespace {

Maybe<Keys> tryLoading(const KeyFiles& files) {
  try {
    return {loadKeys(files)};
  } catch (const std::exception& error) {
    return {.whyAbsent = error.what()};
  }
}

// Keeps as much of the present experiment as the keys allow.
void selectKeys(Context& context, const Keys& keys) {
  Experiment next = context.experiment();
  if (keys && next.keys == keys && !next.keys->isLoaded()) {
    next.keys = keys;
    return context.setExperiment(next);
  }
  next = withKeys(next, keys);
  if (refusal(next)) next.space = Space::Global;
  if (refusal(next)) next = withKeys({}, keys);
  if (refusal(next)) next.type = Type::F64;
  context.setExperiment(next);
}

class KeysDialog : public QDialog {
 public:
  explicit KeysDialog(Shell& shell) : QDialog(&shell), shell_(shell) {
    setObjectName("keysDialog");
    setWindowTitle("Your own keys");
    auto* form = new QFormLayout(this);
    form->setSizeConstraint(QLayout::SetFixedSize);
    for (const KeyFlag& flag : keyFlags()) form->addRow(qs(flag.label), makeField(flag));
    status_->setObjectName("keysStatus");
    status_->setWordWrap(true);
    form->addRow(status_);
    auto* cancel = new QPushButton("Cancel");
    auto* use = new QPushButton("Use these keys");
    use->setDefault(true);
    setButtonRole(use, ButtonRole::Primary);
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(cancel);
    buttons->addWidget(use);
    form->addRow(buttons);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(use, &QPushButton::clicked, this, &KeysDialog::load);
    connect(this, &QDialog::rejected, this, [this] { job_.cancel(); });
    shell.addBusyCheck([this] { return job_.isRunning(); });
  }

  // Stays in sight only if the file needs more to be said.
  void loadAs(const std::vector<std::string>& flags) {
    for (std::size_t k = 0; k < fields_.size(); ++k) {
      const auto flag = std::ranges::find(flags, "--" + std::string(keyFlags()[k].name));
      fields_[k]->setText(flags.end() - flag > 1 ? qs(flag[1]) : QString());
    }
    open();
    load();
  }

 private:
  QLayout* makeField(const KeyFlag& flag) {
    auto* field = fields_.emplace_back(new QLineEdit);
    field->setObjectName("keys-" + qs(flag.name));
    field->setAccessibleName(qs(flag.label));
    field->setPlaceholderText(qs(flag.help));
    field->setMinimumWidth(theme().px(440));
    auto* row = new QHBoxLayout;
    row->addWidget(field);
    if (flag.member != &KeyFiles::keys && flag.member != &KeyFiles::values) return row;
    auto* browse = new QPushButton("Browse…");
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this, field] {
      if (const QString path = QFileDialog::getOpenFileName(this); !path.isEmpty())
        field->setText(path);
    });
    row->addWidget(browse);
    return row;
  }

  void load() {
    KeyFiles files;
    for (std::size_t k = 0; k < fields_.size(); ++k)
      files.*keyFlags()[k].member = fields_[k]->text().toStdString();
    setProblem(status_, false);
    status_->setText("Reading…");
    job_.start([files](const std::stop_token&) { return tryLoading(files); },
               [this](const Maybe<Keys>& keys) {
                 setProblem(status_, !keys);
                 showStatus(qs(keys.whyAbsent));
                 if (!keys) return;
                 selectKeys(shell_.context(), *keys);
                 if (!shell_.currentPageHasForm()) shell_.showPage("analyze");
                 accept();
               });
  }

  // The engine names flags. Here they are fields, and the one at issue gets the focus.
  void showStatus(QString text) {
    for (std::size_t k = fields_.size(); k-- > 0;) {
      const QString flag = "--" + qs(keyFlags()[k].name);
      if (!text.contains(flag)) continue;
      text.replace(flag, "“" + qs(keyFlags()[k].label) + "”");
      fields_[k]->setFocus();
    }
    status_->setText(text);
  }

  Shell& shell_;
  std::vector<QLineEdit*> fields_;
  QLabel* status_ = makeLabel({}, TextRole::Body);
  LatestJob job_;
};

QString keysSummary(const Context& context) {
  const KeySet& keys = *context.experiment().keys;
  QString text = QString("%1 keys from 0 to %2%3, from %4")
                     .arg(qs(formatCount(keys.count)), qs(formatNumber(keys.largest)),
                          keys.valueRange ? " with their values" : "", qs(keys.name));
  const OutcomePtr outcome = context.outcome();
  if (!outcome || !outcome->explanation.traffic || !outcome->explanation.traffic->collisions)
    return text;
  return text +
         QString(" · %1 of a warp's lanes repeat a key (modelled)")
             .arg(qs(formatNumber(outcome->explanation.traffic->collisions->lanesPerRequest)));
}

QWidget* makeKeysBanner(Context& context, KeysDialog& dialog) {
  auto* banner = new QWidget;
  auto* summary = new ElidedLabel(TextRole::Body);
  summary->setObjectName("keysSummary");
  auto* change = new QPushButton("Other keys…");
  auto* leave = new QPushButton("Back to patterns");
  auto* row = new QHBoxLayout(banner);
  row->setContentsMargins(3, 0, 3, 4);
  row->addWidget(summary, 1);
  for (QPushButton* button : {change, leave}) {
    setButtonRole(button, ButtonRole::Link);
    row->addWidget(button);
  }
  QObject::connect(change, &QPushButton::clicked, &dialog, [&context, &dialog] {
    const Keys keys = context.experiment().keys;
    keys && !keys->isLoaded() ? dialog.loadAs(keys->flags) : dialog.open();
  });
  QObject::connect(leave, &QPushButton::clicked, &context, [&context] { selectKeys(context, {}); });
  QObject::connect(&context, &Context::resultsChanged, banner, [=, &context] {
    banner->setVisible(context.experiment().keys != nullptr);
    if (!context.experiment().keys) return;
    summary->setText(keysSummary(context));
    change->setText(context.experiment().keys->isLoaded() ? "Other keys…" : "Load these keys");
  });
  banner->hide();
  return banner;
}

// A saved SASS listing is text too, and goes to the inspect page.
bool holdsNoListing(const QString& path) {
  QFile file(path);
  return !path.endsWith(".txt", Qt::CaseInsensitive) || !file.open(QFile::ReadOnly) ||
         !file.read(1 << 16).contains("/*0");
}

}  // namespace

void addOwnKeys(Shell& shell) {
  auto* dialog = new KeysDialog(shell);
  shell.addMenuAction(Shell::Menu::File, "Use your own &keys…", {"Ctrl+K"},
                      [dialog] { dialog->open(); });
  shell.addFileOpener({"Keys",
                       {"npy", "csv", "tsv", "txt", "dat", "raw"},
                       [dialog](const QString& path) {
                         dialog->loadAs({"--keys", path.toStdString()});
                       },
                       holdsNoListing});
  shell.addBanner(makeKeysBanner(shell.context(), *dialog));
}

}  // namespace atomlens
