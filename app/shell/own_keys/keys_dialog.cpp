#include "shell/own_keys/keys_dialog.h"

#include <QFileDialog>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>

#include "records/traced_keys.h"
#include "widgets/theme/controls.h"
#include "widgets/theme/select.h"
#include "widgets/theme/text.h"

namespace atomlens {
namespace {

const std::vector<KeyFlag>& dialogFields() {
  static const std::vector<KeyFlag> kFields = [] {
    std::vector<KeyFlag> fields(keyFlags().begin(), keyFlags().end());
    fields.push_back(
        {"width", "Row width", "Values for each key, where their file is flat.", &KeyFiles::width});
    return fields;
  }();
  return kFields;
}

Maybe<Keys> tryLoading(const KeyFiles& files, const Keys& expected) {
  if (expected && expected->traced) return tried([&] { return loadTracedKeys(expected); });
  Maybe<Keys> keys = tried([&] { return loadKeys(files); });
  if (keys && !(*keys)->valueRange && !files.width.empty())
    return {.whyAbsent = "--width describes a file of values. Name one, or leave it empty."};
  if (!keys || !expected || *keys == expected) return keys;
  if (const Keys raced = withoutIdleLanes({.keys = *keys}).keys; raced == expected) return {raced};
  return {.whyAbsent = files.keys +
                       " has changed since the study was saved, so the study's results are of "
                       "other keys. Choose the original file, or use these keys as new ones."};
}

// Only such a file is read unasked: a large one takes long, and a pipe can be read once.
bool isSmallFile(const std::string& path) {
  const QFileInfo file(qs(path));
  return file.isFile() && file.size() <= 32 << 20;
}

void listColumnsOf(const std::string& path, Select& list) {
  std::vector<Select::Option> options;
  for (const std::string& column : numberColumnsOf(path))
    options.push_back({qs(column), qs(column)});
  const QString typed = list.currentText();
  list.setOptions(options, typed);
  list.setEditText(typed);
}

}  // namespace

KeysDialog::KeysDialog(QWidget* parent)
    : QDialog(parent),
      keyColumn_(new Select),
      valueColumn_(new Select),
      status_(makeParagraph({}, TextRole::Body)) {
  setObjectName("keysDialog");
  setWindowTitle("Your own keys");
  auto* form = new QFormLayout(this);
  form->setSizeConstraint(QLayout::SetFixedSize);
  for (const KeyFlag& flag : dialogFields()) form->addRow(qs(flag.label), makeField(flag));
  status_->setObjectName("keysStatus");
  form->addRow(status_);
  QPushButton* cancel = makeButton("Cancel", ButtonRole::Framed, {}, [this] { reject(); });
  QPushButton* use = makeButton("Use these keys", ButtonRole::Primary, {}, [this] { load(); });
  use->setDefault(true);
  form->addRow(makeRow({Room{}, cancel, use}));
  connect(this, &QDialog::rejected, this, [this] {
    previewDelay_.stop();
    job_.cancel();
  });
  previewDelay_.setSingleShot(true);
  previewDelay_.setInterval(300);
  connect(&previewDelay_, &QTimer::timeout, this, &KeysDialog::preview);
}

void KeysDialog::loadAs(const std::vector<std::string>& flags) {
  fill(keyFilesIn(flags));
  open();
  load();
}

void KeysDialog::reload(const Keys& described) {
  fill(keyFilesOf(*described));
  open();
  load(described);
}

void KeysDialog::fill(const KeyFiles& named) {
  for (std::size_t k = 0; k < fields_.size(); ++k)
    fields_[k]->setText(qs(named.*dialogFields()[k].member));
}

QLayout* KeysDialog::makeField(const KeyFlag& flag) {
  Select* list = flag.member == &KeyFiles::column        ? keyColumn_
                 : flag.member == &KeyFiles::valueColumn ? valueColumn_
                                                         : nullptr;
  if (list) list->allowTyping();
  QLineEdit* field = fields_.emplace_back(list ? list->lineEdit() : new QLineEdit);
  QWidget* control = list ? static_cast<QWidget*>(list) : field;
  field->setObjectName("keys-" + qs(flag.name));
  field->setPlaceholderText(qs(flag.help));
  control->setAccessibleName(qs(flag.label));
  control->setMinimumWidth(theme().px(440));
  connect(field, &QLineEdit::textChanged, &previewDelay_, qOverload<>(&QTimer::start));
  if (flag.member != &KeyFiles::keys && flag.member != &KeyFiles::values) return makeRow({control});
  connect(field, &QLineEdit::textChanged, this, &KeysDialog::offerColumns);
  QPushButton* browse = makeButton("Browse…", ButtonRole::Framed, {}, [this, field] {
    if (const QString path = QFileDialog::getOpenFileName(this); !path.isEmpty())
      field->setText(path);
  });
  browse->setAutoDefault(false);
  return makeRow({control, browse});
}

KeyFiles KeysDialog::files() const {
  KeyFiles files;
  for (std::size_t k = 0; k < fields_.size(); ++k)
    files.*dialogFields()[k].member = fields_[k]->text().toStdString();
  return files;
}

void KeysDialog::offerColumns() {
  const KeyFiles named = files();
  listColumnsOf(named.keys, *keyColumn_);
  listColumnsOf(named.valuesPath(), *valueColumn_);
}

void KeysDialog::load(const Keys& expected) {
  offerColumns();  // the file may have changed since it was named
  previewDelay_.stop();
  setProblem(status_, false);
  status_->setText("Reading…");
  job_.start(
      [named = files(), expected](const std::stop_token&) { return tryLoading(named, expected); },
      [this](const Maybe<Keys>& keys) {
        if (QLineEdit* atIssue = showOutcome(keys)) atIssue->setFocus();
        if (!keys) return;
        emit loaded(*keys);
        accept();
      });
}

void KeysDialog::preview() {
  const KeyFiles named = files();
  job_.cancel();
  status_->clear();
  if (!isSmallFile(named.keys) || !isSmallFile(named.valuesPath())) return;
  job_.start([named](const std::stop_token&) { return tryLoading(named, {}); },
             [this](const Maybe<Keys>& keys) { showOutcome(keys); });
}

// The engine names flags. Here they are fields; returns the first one that is named.
QLineEdit* KeysDialog::showOutcome(const Maybe<Keys>& keys) {
  QString text = qs(keys ? (*keys)->account : keys.whyAbsent);
  QLineEdit* atIssue = nullptr;
  for (std::size_t k = fields_.size(); k-- > 0;) {
    const QString flag = "--" + qs(dialogFields()[k].name);
    if (!text.contains(flag)) continue;
    text.replace(flag, "“" + qs(dialogFields()[k].label) + "”");
    atIssue = fields_[k];
  }
  setProblem(status_, !keys);
  status_->setText(text);
  return atIssue;
}

}  // namespace atomlens
