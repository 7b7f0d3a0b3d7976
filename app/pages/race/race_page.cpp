#include "pages/race/race_page.h"

#include <QFileDialog>
#include <QGridLayout>
#include <QMenu>

#include "base/files.h"
#include "base/process.h"
#include "experiment/settings.h"
#include "jobs/race/commentary.h"
#include "jobs/race/header.h"
#include "pages/race/race_chart.h"
#include "pages/race/race_notes.h"
#include "pages/race/race_state.h"
#include "report/files.h"
#include "report/race_report.h"
#include "state/context.h"
#include "state/kept_work.h"
#include "widgets/code/listing_card.h"
#include "widgets/code/listing_view.h"
#include "widgets/code/source_listings.h"
#include "widgets/frame/frame.h"
#include "widgets/frame/paper_charts.h"
#include "widgets/frame/toast.h"
#include "widgets/theme/badge.h"
#include "widgets/theme/controls.h"
#include "widgets/theme/elided_label.h"
#include "widgets/theme/select.h"
#include "widgets/theme/text.h"

namespace atomlens {
namespace {

constexpr const char* kRaceHeaderFile = "update.cuh";

// resources/recordings has their races.
struct RaceExample {
  const char* title;
  const char* flags;
};
constexpr auto kRaceExamples = std::to_array<RaceExample>({
    {"Histogram, 256 bins", "--count 2^27 --pattern skewed --targets 256 --operand 1"},
    {"Histogram, 65,536 bins", "--count 2^27 --pattern random --targets 65536 --operand 1"},
    {"Histogram, 2^22 bins", "--count 2^27 --pattern random --targets 2^22 --operand 1"},
    {"Sum of floats", "--count 2^27 --targets 1 --type f32 --operand loaded"},
    {"Rows of 64, as in index_add_",
     "--count 2^22 --pattern skewed --targets 2^17 --width 64 --type f32"},
    {"Skewed scatter-add, f32",
     "--count 2^27 --pattern skewed --targets 2^20 --type f32 --operand loaded"},
    {"Skewed scatter-add, f16",
     "--count 2^27 --pattern skewed --targets 2^20 --type f16 --operand loaded"},
});

constexpr const char* kSameBits = "same";

QString optionOf(const RaceState::Demand& demand) {
  if (demand.deterministic) return kSameBits;
  return demand.tolerance ? QString::number(*demand.tolerance) : "";
}

RaceState::Demand demandOf(const QString& option) {
  if (option.isEmpty() || option == kSameBits) return {.deterministic = !option.isEmpty()};
  return {option.toDouble()};
}

std::vector<Select::Option> raceDemands(const QString& chosen) {
  const QString help = "The fastest strategy whose error is within this wins, however it rounds.";
  std::vector<Select::Option> options = {
      {"", "Round once", "The winner sums in f32 or better, and rounds to the table's type once."},
      {kSameBits, "Same bits", "The winner is deterministic: every run gives the same bits."}};
  QStringList errors = {"0.001", "0.01", "0.1"};
  if (demandOf(chosen).tolerance && !errors.contains(chosen)) errors << chosen;
  for (const QString& error : errors) options.push_back({error, "Error to " + error, help});
  return options;
}

std::vector<Select::Option> raceModes() {
  return {{"overwrite", "Overwrite", "The table starts empty, and clearing it is in the time."},
          {"accumulate", "Accumulate", "The values join what the table holds, as in index_add_."}};
}

QLabel* addNotesTo(Card& card, const QString& name) {
  QLabel* label = card.addTextBody(name, TextRole::Prose);
  label->setTextFormat(Qt::RichText);
  return label;
}

class RacePage : public QWidget {
 public:
  explicit RacePage(Frame& frame) : frame_(frame), state_(frame.context(), [this] { refresh(); }) {
    title_->setObjectName("raceTitle");
    source_->setObjectName("raceSource");
    verdict_->setObjectName("raceVerdict");
    code_->setObjectName("raceCode");
    ranking_->setNote("time, log scale");
    ranking_->setHelp(
        "The same update done in different ways. Click a bar for its story and code.");
    tolerances_->setObjectName("raceTolerance");
    tolerances_->setAccessibleName("Accuracy of the winner");
    tolerances_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    modes_->setObjectName("raceMode");
    modes_->setAccessibleName("What happens to the table");
    modes_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    ranking_->addHeaderWidget(modes_);
    ranking_->addHeaderWidget(source_);
    ranking_->addBody(chart_);
    story_->addHeaderWidget(verdict_);
    story_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);  // whatever its title
    code_->addHeaderWidget(export_);
    layOut();
    connect(tolerances_, &Select::chosen, this, [this](const QString& value) {
      chosen_.reset();
      state_.setDemand(demandOf(value));
    });
    connect(modes_, &Select::chosen, this,
            [this](const QString& value) { state_.setAccumulates(value == "accumulate"); });
    connect(&frame.context().keptWork(), &KeptWork::recordChosen, this, &RacePage::showRecord);
    connect(&theme(), &Theme::changed, this, [this] { refresh(); });
    offer(this, [this](Offers& offers) {
      offers.texts["json"] = [this](const std::string& file) {
        return raceJson(standingsToExport(), file);
      };
      offers.texts["csv"] = [this](const std::string& /*file*/) {
        return raceCsv(standingsToExport());
      };
    });
    offer(ranking_, [this](Offers& offers) {
      offers.pictures.push_back(widgetPicture(*ranking_, "race", "Race ranking"));
      offers.pictures.back().stamp = title_->text() + ". " + caption_->text();
      if (!chart_->bars().empty()) offers.pictures.back().onPaper = onPaper(chart_->asChart());
    });
    busyWhile(this, [this] { return isVisible() && state_.isBusy(); });
  }

 protected:
  void showEvent(QShowEvent* /*event*/) override { state_.setWatched(true); }
  void hideEvent(QHideEvent* /*event*/) override { state_.setWatched(false); }

 private:
  void showRecord(const KeptPtr& record) {
    const auto race = std::dynamic_pointer_cast<const RaceRecord>(record);
    if (!race) return;
    state_.show(race);
    frame_.bringForward(this);
  }

  void layOut() {
    auto* heading = new QGridLayout;
    heading->setContentsMargins(3, 0, 0, 0);
    heading->setVerticalSpacing(1);
    heading->setColumnStretch(0, 1);
    heading->addWidget(title_, 0, 0);
    heading->addWidget(caption_, 1, 0);
    heading->addWidget(tolerances_, 0, 1, 2, 1);
    heading->addWidget(makeExamplesButton(), 0, 2, 2, 1);
    heading->addWidget(measure_, 0, 3, 2, 1);
    auto* cards = new QGridLayout;
    cards->setSpacing(8);
    cards->addWidget(ranking_, 0, 0);
    cards->addWidget(story_, 0, 1);
    cards->addWidget(code_, 1, 0);
    cards->addWidget(absent_, 1, 1);
    cards->setColumnStretch(0, 64);
    cards->setColumnStretch(1, 36);
    cards->setRowStretch(0, 53);
    cards->setRowStretch(1, 47);
    setLayout(makeColumn({heading, exampleBar_, {cards, 1}}, 7));
  }

  QPushButton* makeExamplesButton() {
    QPushButton* button = makeButton("Examples", ButtonRole::Framed,
                                     "Races a common job. Your own experiment stays as it is.");
    button->setObjectName("raceExamples");
    button->setMenu(new QMenu(button));
    for (const RaceExample& example : kRaceExamples) {
      button->menu()->addAction(example.title, this, [this, example] {
        state_.setExample(withSettings({}, parseSettings(shellWords(example.flags))));
      });
    }
    return button;
  }

  QWidget* makeExampleBar() {
    QPushButton* adopt = makeButton("Put it in the form", ButtonRole::Link,
                                    "Makes the example the experiment of every page.", [this] {
                                      frame_.context().setExperiment(Experiment(*state_.example()));
                                      state_.setExample({});
                                    });
    QPushButton* leave =
        makeButton("Back to mine", ButtonRole::Link, {}, [this] { state_.setExample({}); });
    QWidget* bar =
        widgetOf(makeRow({{exampleNote_, 1}, adopt, leave}, kStyleSpacing, {3, 0, 0, 0}));
    bar->hide();
    return bar;
  }

  const race::Standings& standingsToExport() const {
    if (!standings_) throw Error(ErrorKind::Missing, "There is no race to export.");
    return *standings_;
  }

  // The one that the user chose, else the winner.
  const race::Entry* shown() const {
    if (!standings_) return nullptr;
    const race::Entry* entry = chosen_ ? standings_->find(*chosen_) : nullptr;
    return entry && entry->timeUs ? entry : standings_->winner();
  }

  void refresh() {
    standings_ = state_.standings();
    if (standings_) standings_ = state_.demanded(*standings_);
    const QString demand = optionOf(state_.demand());
    tolerances_->setOptions(raceDemands(demand), demand);
    modes_->setOptions(raceModes(), state_.accumulates() ? "accumulate" : "overwrite");
    const auto& standings = standings_;
    exampleBar_->setVisible(state_.example().has_value());
    exampleNote_->setText(QString("This is %1. The form still holds your own experiment.")
                              .arg(state_.isFromStudy() ? "from the study" : "an example"));
    tolerances_->setVisible(standings && standings->job().rounds());
    if (!standings) chosen_.reset();
    const race::Entry* entry = shown();
    title_->setText(standings ? qs(titleOf(*standings)) : QString("Race"));
    caption_->setText(captionText());
    measure_->setVisible(state_.canMeasure());
    measure_->setText(state_.isMeasuring() ? "Cancel" : "Race again");
    source_->setVisible(standings.has_value());
    if (standings) source_->setSource(standings->source);
    chart_->present(standings, entry ? std::optional(entry->strategy) : std::nullopt,
                    withoutFlag(qs(state_.problem())));
    absences_->setText(standings ? raceAbsenceNotes(*standings) : "");
    showStory(entry);
    showCode(entry);
  }

  QString captionText() const {
    const auto& standings = standings_;
    if (state_.isMeasuring()) {
      const QString progress = state_.progress();
      return progress.isEmpty() ? "Getting ready to measure…" : "Racing: " + progress + "…";
    }
    if (!standings) return {};
    if (!state_.problem().empty()) return "The race stopped. " + qs(state_.problem());
    return (standings->isComplete() ? "" : "Cancelled before the end. ") + qs(methodOf(*standings));
  }

  void showStory(const race::Entry* entry) {
    story_->setTitle(entry ? qs(infoOf(entry->strategy).label) : "Winner");
    notes_->setText(entry ? raceEntryNotes(*standings_, *entry)
                    : standings_ && standings_->isComplete()
                        ? qs(whyNoWinner(*standings_)).toHtmlEscaped()
                        : "");
    verdict_->setVisible(entry != nullptr);
    if (!entry) return;
    const race::Standings& standings = *standings_;
    const bool modelled = standings.source == Source::Modelled;
    const bool wins = entry == standings.winner() && standings.isComplete();
    const QString status = qs(statusOf(standings, *entry));
    const Tone tone = status == "modelled"   ? Tone::Neutral
                      : status == "verified" ? Tone::Good
                                             : Tone::Caution;
    verdict_->setText(!wins      ? status
                      : modelled ? "likely winner"
                                 : "winner, " + status,
                      tone,
                      qs(entry->verification ? entry->verification->detail : methodOf(standings)));
  }

  void showCode(const race::Entry* entry) {
    const bool exportable = entry && !isYardstick(entry->strategy);
    export_->setEnabled(exportable);
    if (!exportable) {
      return code_->setContent({.whyAbsent = entry ? "CUB comes with the CUDA toolkit." : ""});
    }
    const std::string header = headerFor(*standings_, *entry, race::namespaceFor(kRaceHeaderFile));
    const std::string_view above = std::string_view(header).substr(0, header.find(" update(Call"));
    constexpr int kLinesIntoKernel = 5;  // the view centres on this line
    const int line = static_cast<int>(std::ranges::count(above, '\n')) + kLinesIntoKernel;
    code_->setContent({.listing = std::make_shared<Listing>(cudaListing(header, line)),
                       .origin = qs(infoOf(entry->strategy).label)});
  }

  void askWhereToExport() {
    if (!shown()) return;
    auto* dialog =
        new QFileDialog(this, "Export header", kRaceHeaderFile, "CUDA headers (*.cuh *.h)");
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("cuh");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    // Copies: the race may go on behind the dialog.
    connect(dialog, &QFileDialog::fileSelected, this,
            [this, standings = *standings_, strategy = shown()->strategy](const QString& file) {
              const std::filesystem::path path = file.toStdString();
              frame_.attempt([&] {
                frame_.requireNoInput(file);
                writeFile(path, sealedHeader(path, standings, *standings.find(strategy)));
                tellOfSaving(frame_, file);
              });
            });
    dialog->open();
  }

  Frame& frame_;
  std::optional<race::Strategy> chosen_;
  std::optional<race::Standings> standings_;  // the state's, under its demand
  Select* modes_ = new Select;
  Select* tolerances_ = new Select;
  ElidedLabel* exampleNote_ = new ElidedLabel(TextRole::Body);
  QWidget* exampleBar_ = makeExampleBar();
  ElidedLabel* title_ = new ElidedLabel(TextRole::Headline);
  ElidedLabel* caption_ = new ElidedLabel(TextRole::Caption);
  QPushButton* measure_ = makeButton("Race again", ButtonRole::Framed, {}, [this] {
    state_.isMeasuring() ? state_.cancel() : state_.measureAgain();
  });
  QPushButton* export_ = makeButton("Export header…", ButtonRole::Primary,
                                    "Saves these kernels with a launch function. Needs only CUDA.",
                                    [this] { askWhereToExport(); });
  Badge* source_ = new Badge;
  Badge* verdict_ = new Badge;
  Card* ranking_ = new Card("Ranking");
  Card* story_ = new Card("Winner");
  Card* absent_ = new Card("Not ranked");
  ListingCard* code_ = new ListingCard("Header");
  QLabel* notes_ = addNotesTo(*story_, "raceNotes");
  QLabel* absences_ = addNotesTo(*absent_, "raceAbsences");
  RaceChart* chart_ = new RaceChart([this](race::Strategy strategy) {
    chosen_ = strategy;
    refresh();
  });
  RaceState state_;
};

}  // namespace

QWidget* makeRacePage(Frame& frame) { return new RacePage(frame); }

}  // namespace atomlens
