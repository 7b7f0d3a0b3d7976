#include "widgets/form/sidebar.h"

#include <algorithm>

#include "base/units.h"
#include "experiment/describe.h"
#include "state/context.h"
#include "widgets/form/axis_field.h"
#include "widgets/theme/controls.h"
#include "widgets/theme/text.h"

namespace atomlens {
namespace {

constexpr int kFieldSpacing = 9;

// Any other axis, and so any new one, goes under More.
bool isMainAxis(AxisId id) {
  using enum AxisId;
  constexpr std::array kMain = {Pattern, Index,  Stride, Addresses,   Group, Skew,
                                Targets, Width,  Space,  ClusterSize, Op,    FloatMinMax,
                                Type,    Result, Opaque, Count};
  return std::ranges::count(kMain, id) > 0;
}

QFrame* makeRule() {
  auto* rule = new QFrame;
  rule->setObjectName("rule");
  return rule;
}

}  // namespace

Sidebar::Sidebar(Context& context)
    : context_(context),
      arch_(new Select),
      across_(new Select),
      moreButton_(makeButton({}, ButtonRole::Quiet)),
      more_(new QWidget),
      gpuName_(makeParagraph({}, TextRole::Label)),
      gpuFacts_(makeParagraph({}, TextRole::Caption)) {
  setObjectName("sidebar");
  QScrollArea* scroll = makeScrollArea(makeForm());
  scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setLayout(makeColumn({scroll}, 0, {0, 0, 1, 0}));

  connect(arch_, &Select::chosen, this,
          [this](const QString& name) { context_.chooseArch(parseArch(name.toStdString())); });
  connect(across_, &Select::chosen, this, [this](const QString& name) {
    if (name.isEmpty()) return;
    Selection next = context_.selection();
    next.acrossArchs = name == kAcrossArchs;
    if (!next.acrossArchs) next.across = axisNamed(name.toStdString()).id;
    next.lineup.clear();
    context_.select(next);
  });
  connect(moreButton_, &QPushButton::clicked, this, [this] {
    more_->setVisible(more_->isHidden());
    showMore();
  });
  connect(&context, &Context::selectionChanged, this, &Sidebar::refresh);
  connect(&context, &Context::gpuChanged, this, &Sidebar::refresh);
  followTheme(this, [this] { setFixedWidth(theme().px(216)); });
  refresh();
}

QWidget* Sidebar::makeForm() {
  auto* form = new QWidget;
  form->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* main = new QVBoxLayout(form);
  setScaledSpacing(main, {14, 12, 14, 12}, kFieldSpacing);
  auto* more = new QVBoxLayout(more_);
  setScaledSpacing(more, {}, kFieldSpacing);
  addFields(*main, *more);

  arch_->setObjectName("arch");
  across_->setObjectName("across");
  main->addWidget(makeRule());
  main->addWidget(labelled("Architecture",
                           "The GPU generation that the code and the figures belong to. Without a "
                           "GPU of it, one card stands for it; the list beside Run has the others.",
                           arch_));
  main->addWidget(
      labelled("Compare across", "The setting that differs between the bars.", across_));
  main->addWidget(makeRule());
  moreButton_->setObjectName("more");
  main->addWidget(moreButton_);
  main->addWidget(more_);
  more_->hide();
  main->addStretch();

  main->addLayout(makeColumn({gpuName_, gpuFacts_}, 2));
  return form;
}

void Sidebar::addFields(QBoxLayout& main, QBoxLayout& more) {
  QBoxLayout* operationAndType = makeRow({}, 8);
  for (const Axis& each : axes()) {
    auto* field = new AxisField(context_, each);
    fields_.push_back(field);
    if (each.id == AxisId::Op) main.addLayout(operationAndType);
    if (each.id == AxisId::Op || each.id == AxisId::Type) {
      operationAndType->addWidget(field, 1);
    } else {
      (isMainAxis(each.id) ? main : more).addWidget(field);
    }
  }
}

void Sidebar::refresh() {
  for (AxisField* field : fields_) field->refresh();
  if (context_.experiment().workload != Workload::Scatter) more_->show();
  showArchitectures();
  showComparisons();
  showMore();
  showGpu();
}

void Sidebar::showArchitectures() {
  std::vector<Select::Option> options;
  std::vector<Select::Option> withoutCard;
  for (const Arch arch : context_.gpus().archs()) {
    const GpuChoice gpu = context_.gpus().forArch(arch);
    const bool modelled = gpu.source == Source::Modelled;
    (isStandIn(gpu.gpu) ? withoutCard : options)
        .push_back({.value = qs(arch.name()),
                    .label = qs(arch.name()) + " · " + qs(arch.family()),
                    .help = qs(nameWithSource(gpu)) + (modelled ? ": " + qs(basisOf(gpu)) : ""),
                    .refusal = arch == context_.mainArch() ? "" : qs(context_.whyNotOn(gpu.gpu)),
                    .note = qs(nameWithSource(gpu))});
  }
  options.insert(options.end(), withoutCard.begin(), withoutCard.end());
  arch_->setOptions(options, qs(context_.mainArch().name()));
}

void Sidebar::showComparisons() {
  const bool ownLineup = !context_.selection().lineup.empty();
  std::vector<Select::Option> options;
  if (ownLineup) options.push_back({"", "A chosen set"});
  options.push_back({kAcrossArchs, "Architecture",
                     "This experiment on a GPU of each, from Kepler to Blackwell."});
  for (const Axis& each : axes()) {
    if (!canCompareAcross(each, context_.experiment())) continue;
    options.push_back({qs(each.name), qs(each.label), qs(each.help)});
  }
  const QString chosen =
      context_.comparesArchs() ? kAcrossArchs : qs(axis(comparedAxis(context_.selection())).name);
  across_->setOptions(options, ownLineup ? "" : chosen);
}

void Sidebar::showMore() {
  const auto changed =
      std::ranges::count_if(differences(context_.experiment(), {}), std::not_fn(isMainAxis));
  const bool open = !more_->isHidden();
  moreButton_->setIcon(
      QIcon(open ? ":/theme/icons/chevron.svg" : ":/theme/icons/chevron-right.svg"));
  moreButton_->setIconSize(QSize(1, 1) * theme().px(12));
  moreButton_->setText(changed == 0 ? "More" : QString("More · %1 changed").arg(changed));
}

void Sidebar::showGpu() {
  const Gpu& gpu = context_.gpu().gpu;
  const bool known = gpu.l2Bytes > 0;
  gpuName_->setText(known ? qs(gpu.name) : "");
  QStringList facts = {QString("%1 · %2 SMs · %3 L2")
                           .arg(qs(gpu.arch.family()))
                           .arg(gpu.smCount)
                           .arg(qs(formatBytes(gpu.l2Bytes))),
                       QString("%1 · %2 shared")
                           .arg(qs(formatScaled(gpu.peakDramBytesPerSecond, "B/s")),
                                qs(formatBytes(gpu.maxSharedBytes)))};
  if (context_.gpu().source != Source::Modelled) facts << "Driver " + qs(gpu.driver);
  facts << "Model: " + qs(basisOf(context_.gpu()));
  gpuFacts_->setText(known ? facts.join('\n') : "");
}

}  // namespace atomlens
