#include "sweep/sweep_page.h"

#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>

#include "code/code_view.h"
#include "experiment/describe.h"
#include "panels/findings_panel.h"
#include "panels/splitter.h"
#include "shell/shell.h"
#include "state/context.h"
#include "sweep/sweep_card.h"
#include "sweep/sweep_form.h"
#include "theme/elided_label.h"
#include "theme/text.h"

namespace atomlens {
namespace {

struct SweepExample {
  QString title;
  QStringList over;
  Experiment base;
};

// The page opens on the first. All but the last are in the shipped recording.
std::vector<SweepExample> sweepExamples() {
  return {{"Contention and cache: table size", {"targets", "pattern=coalesced, random, skewed"}},
          {"Sectors and bank conflicts: stride",
           {"stride", "space=global, shared"},
           {.pattern = Pattern::Strided}},
          {"Hot keys: skew", {"skew", "space=global, shared"}, {.pattern = Pattern::Skewed}},
          {"Filling the GPU: block size", {"block", "space=global, shared"}},
          {"Native or a loop: types and operations", {"type", "op"}, {.space = Space::Shared}},
          {"Falling out of L2: table size and stride",
           {"targets=2^14..2^28", "stride=1..128:x2"},
           {.pattern = Pattern::Strided}}};
}

QString problemText(const Error& error) { return withoutFlag(qs(error.what())) + "."; }

class SweepPage : public QWidget {
 public:
  explicit SweepPage(Shell& shell)
      : context_(shell.context()),
        progress_(context_),
        title_(new ElidedLabel(TextRole::Headline)),
        caption_(new ElidedLabel(TextRole::Caption)),
        form_(new SweepForm),
        card_(new SweepCard(context_, progress_)),
        chosen_(new ElidedLabel(TextRole::Strong)),
        code_(new CodeView) {
    setObjectName("sweepPage");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(8);
    column->addLayout(makeHeading());
    column->addWidget(form_);
    column->addWidget(
        makeSplitter("sweepRows", Qt::Vertical, {{card_, 63}, {makeChosenPart(shell), 37}}), 1);
    form_->setOver(sweepExamples().front().over);

    connect(form_, &SweepForm::changed, this, &SweepPage::follow);
    connect(&context_, &Context::selectionChanged, this, &SweepPage::follow);
    connect(&context_, &Context::gpuChanged, this, &SweepPage::follow);
    connect(&context_, &Context::resultsChanged, this, &SweepPage::showCode);
    connect(&context_, &Context::evidenceChosen, this, [this](const Evidence& evidence) {
      const auto* instruction = std::get_if<InstructionEvidence>(&evidence.what);
      if (instruction && isVisible()) code_->reveal(*instruction);
    });
    connect(card_, &SweepCard::chartChanged, this, [this] {
      title_->setText(card_->chart().title);
      caption_->setText(card_->chart().caption);
    });
    shell.addBusyCheck([this] { return progress_.isBusy() || code_->isBusy(); });
  }

  void setOver(const QStringList& over) {
    std::vector<SweepAxis> parsed;
    parsed.reserve(over.size());
    for (const QString& text : over) parsed.push_back(parseSweepAxis(text.toStdString()));
    static_cast<void>(Sweep(context_.experiment(), parsed));  // throws what the form only shows
    form_->setOver(over);
  }

  std::vector<std::string> shownAxes() const {
    return isVisible() ? accepted_ : std::vector<std::string>();
  }
  std::vector<ResultPtr> shownRuns() const {
    return isVisible() ? progress_.runs() : std::vector<ResultPtr>();
  }

 protected:
  void showEvent(QShowEvent* /*event*/) override {
    follow();
    showCode();
  }

 private:
  QLayout* makeHeading() {
    auto* examples = new QPushButton("Examples  ");
    examples->setObjectName("sweepExamples");
    examples->setToolTip(plainTip("Sweeps that show something worth knowing."));
    examples->setMenu(new QMenu(examples));
    for (const SweepExample& example : sweepExamples()) {
      examples->menu()->addAction(example.title, this, [this, example] {
        const QSignalBlocker once(form_);
        form_->setOver(example.over);
        context_.setExperiment(example.base);
        follow();
      });
    }
    title_->setObjectName("sweepTitle");
    auto* texts = new QVBoxLayout;
    texts->setSpacing(1);
    texts->addWidget(title_);
    texts->addWidget(caption_);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(3, 0, 0, 0);
    row->addLayout(texts, 1);
    row->addWidget(examples, 0, Qt::AlignVCenter);
    return row;
  }

  QWidget* makeChosenPart(Shell& shell) {
    auto* open = new QPushButton("Open in Analyze");
    open->setObjectName("sweepOpen");
    setButtonRole(open, ButtonRole::Link);
    connect(open, &QPushButton::clicked, this, [&shell] { shell.showPage("analyze"); });
    chosen_->setObjectName("sweepChosen");
    code_->setObjectName("sweepCode");
    auto* row = new QHBoxLayout;
    row->setContentsMargins(3, 0, 0, 0);
    row->addWidget(chosen_, 1);
    row->addWidget(open);
    auto* part = new QWidget;
    auto* column = new QVBoxLayout(part);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addLayout(row);
    column->addWidget(
        makeSplitter("sweepWhy", Qt::Horizontal, {{code_, 66}, {new FindingsPanel(context_), 34}}),
        1);
    return part;
  }

  // A sweep begins only in sight. Out of sight it goes on for as long as it is the one asked for.
  void follow() {
    if (!isVisible() && !progress_.sweep()) return;
    makeRoomForKeys();
    try {
      const Sweep wanted(context_.experiment(), form_->over());
      form_->showProblem({});
      accepted_ = form_->typed();
      if (!isVisible()) {
        if (!progress_.has(wanted)) progress_.clear();
        return;
      }
      if (std::exchange(shownOver_, wanted.over()) != wanted.over()) card_->resetView();
      progress_.start(wanted);
    } catch (const Error& error) {
      form_->showProblem(problemText(error));
      accepted_.clear();
      // The last good sweep stays on show, but not with another GPU's figures.
      if (const std::optional<Sweep> last = progress_.sweep(); last && !progress_.has(*last)) {
        progress_.clear();
        if (isVisible()) progress_.start(*last);
      }
    }
    card_->findChosen();
    const QString name = capitalised(qs(describe(context_.experiment())));
    chosen_->setText(card_->chart().chosen ? name : name + " (not in the chart: click a point)");
  }

  // Keys take the place of the pattern, so a sweep that was chosen before them may be impossible.
  void makeRoomForKeys() {
    const bool hasKeys = context_.experiment().keys != nullptr;
    if (std::exchange(hadKeys_, hasKeys) || !hasKeys) return;
    try {
      static_cast<void>(Sweep(context_.experiment(), form_->over()));
    } catch (const Error&) {
      const QSignalBlocker once(form_);
      form_->setOver({"block", "space=global, shared"});
    }
  }

  void showCode() {
    if (!isVisible()) return;
    const Arch arch = context_.mainArch();
    code_->setCode({context_.experiment(), arch, context_.listing(arch)});
  }

  Context& context_;
  SweepProgress progress_;
  std::vector<SweepAxis> shownOver_;
  std::vector<std::string>
      accepted_;  // the form may hold half-typed values, which must not be saved
  bool hadKeys_ = false;
  ElidedLabel* title_;
  ElidedLabel* caption_;
  SweepForm* form_;
  SweepCard* card_;
  ElidedLabel* chosen_;
  CodeView* code_;
};

SweepPage& sweepPageOf(const Shell& shell) {
  return *static_cast<SweepPage*>(shell.findChild<QWidget*>("sweepPage"));
}

}  // namespace

void addSweepPage(Shell& shell) {
  shell.addPage({"sweep", "Sweep", "Vary one or two settings, as curves or a heat map.",
                 new SweepPage(shell), true});
}

void showSweep(Shell& shell, const QStringList& over) {
  inContext("--over", [&] { sweepPageOf(shell).setOver(over); });
  shell.showPage("sweep");
}

void showSavedSweep(Shell& shell, const std::vector<std::string>& over) {
  QStringList texts;
  for (const std::string& axis : over) texts << qs(axis);
  if (!texts.isEmpty()) showSweep(shell, texts);
}

std::vector<std::string> shownSweepAxes(const Shell& shell) {
  return sweepPageOf(shell).shownAxes();
}

std::vector<ResultPtr> shownSweepRuns(const Shell& shell) { return sweepPageOf(shell).shownRuns(); }

}  // namespace atomlens
