#pragma once

#include <QDialog>
#include <QTimer>
#include <string>
#include <vector>

#include "experiment/keys/key_files.h"
#include "experiment/result.h"
#include "state/latest_job.h"

class QLabel;
class QLineEdit;

namespace atomlens {

class Select;

// Asks for a user's key files, reads them off the GUI thread, and says what they hold.
class KeysDialog : public QDialog {
  Q_OBJECT

 public:
  explicit KeysDialog(QWidget* parent);

  // Stays in sight only if the file needs more to be said.
  void loadAs(const std::vector<std::string>& flags);

  // The keys that a study describes. Stays in sight too if their file has changed since.
  void reload(const Keys& described);
  bool isBusy() const { return job_.isRunning() || previewDelay_.isActive(); }

 signals:
  void loaded(const Keys& keys);

 private:
  QLayout* makeField(const KeyFlag& flag);
  void fill(const KeyFiles& named);
  KeyFiles files() const;
  void offerColumns();
  void load(const Keys& expected = {});
  void preview();
  QLineEdit* showOutcome(const Maybe<Keys>& keys);

  std::vector<QLineEdit*> fields_;  // in the order of keyFlags()
  Select* keyColumn_;
  Select* valueColumn_;
  QLabel* status_;
  QTimer previewDelay_;
  LatestJob job_;
};

}  // namespace atomlens
