#include "pages/race/race_chart.h"

#include <QKeyEvent>
#include <algorithm>
#include <cmath>

#include "base/units.h"
#include "jobs/race/commentary.h"
#include "widgets/plots/marks.h"
#include "widgets/theme/controls.h"
#include "widgets/theme/painting.h"
#include "widgets/theme/text.h"

namespace atomlens {
namespace {

constexpr double kLegendBand = 22;
constexpr double kTickBand = 18;
constexpr double kTallestRaceRow = 40;
constexpr double kRaceColumn = 58;  // each of those at the right: of floor, and error

std::optional<Space> spaceOf(race::Strategy strategy) { return infoOf(strategy).space; }

QString raceValueText(const Figure& time) {
  return (time.source == Source::Modelled ? "≈ " : "") + qs(time.text());
}

QString raceLabelOf(const race::Entry& entry) {
  return qs(infoOf(entry.strategy).label) + (addsInFixedOrder(entry.strategy) ? ", same bits" : "");
}

// Empty but for a finalist.
QString worstCaseText(const Figures& figures) {
  return figures[Tag::WorstTime] ? "worst " + raceValueText(figures[Tag::WorstTime]) : "";
}

// Columns count from the right.
void paintInColumn(QPainter& painter, const QRectF& strip, int column, const QString& text) {
  painter.drawText(strip.adjusted(0, 0, -theme().px(8 + column * kRaceColumn), 0),
                   Qt::AlignVCenter | Qt::AlignRight, text);
}

}  // namespace

struct RaceChart::Scale {
  double left;
  double right;
  double leastUs;
  double mostUs;

  double xOf(double us) const {
    return left + (right - left) * std::log(us / leastUs) / std::log(mostUs / leastUs);
  }
};

RaceChart::RaceChart(std::function<void(race::Strategy)> onChoice)
    : onChoice_(std::move(onChoice)) {
  setObjectName("raceChart");
  setAccessibleName("Ranking");
  setFocusPolicy(Qt::StrongFocus);
  setTipAt(this, [this](QPoint point) {
    if (withErrors_ && point.x() > width() - theme().px(8 + 2 * kRaceColumn)) {
      return plainTip(qs(errorMeaningOf(standings_)) +
                      " A faded bar is not accurate enough to win.");
    }
    const race::Entry* bar = barAt(point);
    if (!bar) return QString();
    QString tip = qs(infoOf(bar->strategy).how) + " (" + qs(statusOf(standings_, *bar)) + ")";
    if (const Figure worst = standings_.figuresOf(*bar)[Tag::WorstTime])
      tip += "\nWorst case: " + raceValueText(worst) + ". " + qs(worst.info().help);
    return plainTip(tip);
  });
}

void RaceChart::present(const std::optional<race::Standings>& standings,
                        std::optional<race::Strategy> chosen, const QString& message) {
  standings_ = standings.value_or(race::Standings());
  bars_ = standings_.ranked();
  withErrors_ = std::ranges::any_of(
      bars_, [](const race::Entry* bar) { return bar->roundingError.has_value(); });
  chosen_ = chosen;
  message_ = message;
  QStringList spoken;
  for (const race::Entry* bar : bars_) {
    spoken << raceLabelOf(*bar) + " " + raceValueText(standings_.figuresOf(*bar)[Tag::Time]) +
                  (standings_.isAccurate(*bar) ? "" : " (less accurate)");
    if (bar->worstCase()) spoken << worstCaseText(standings_.figuresOf(*bar));
  }
  setAccessibleDescription(bars_.empty() ? message : spoken.join(", "));
  updateGeometry();
  update();
}

Chart RaceChart::asChart() const {
  Chart chart{.title = "Time", .tickText = [](double us) { return qs(formatTime(us)); }};
  for (const race::Entry* entry : bars_) {
    const Figures figures = standings_.figuresOf(*entry);
    const Figure& time = figures[Tag::Time];
    const QString error = " · error " + qs(figures[Tag::RoundingError].text());
    chart.bars.push_back(
        {.row = raceLabelOf(*entry),
         .experiment = {.space = spaceOf(entry->strategy).value_or(Space::Global)},
         .value = time.value,
         .source = time.source,
         .label = raceValueText(time) +
                  (standings_.isAccurate(*entry) || !figures[Tag::RoundingError] ? "" : error),
         .ofLibrary = !spaceOf(entry->strategy)});
  }
  if (const auto floor = standings_.timeOf(race::Strategy::Floor))
    chart.ceiling = {*floor, "reading the input, " + chart.tickText(*floor)};
  return chart;
}

QSize RaceChart::minimumSizeHint() const {
  return {theme().px(380), theme().px(kLegendBand + kTickBand + 19.0 * bars_.size())};
}

QRectF RaceChart::rowRect(int row) const {
  const double room = height() - theme().px(kLegendBand + kTickBand);
  const double tall = std::min(room / bars_.size(), kTallestRaceRow * theme().scale());
  return {0, theme().px(kLegendBand) + row * tall, static_cast<double>(width()), tall};
}

RaceChart::Scale RaceChart::scale() const {
  const QFontMetricsF metrics(theme().font(TextRole::Strong));
  double widest = 0;
  for (const race::Entry* bar : bars_) {
    widest = std::max(widest, metrics.horizontalAdvance(raceLabelOf(*bar)));
  }
  const double fastest = *bars_.front()->timeUs;
  const double least =
      std::min(standings_.timeOf(race::Strategy::Floor).value_or(fastest), fastest);
  return {widest + theme().px(20),
          static_cast<double>(width() - theme().px(70 + kRaceColumn * (withErrors_ ? 2 : 1))),
          least / 2, std::max(*bars_.back()->timeUs, 5 * least)};
}

void RaceChart::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  if (bars_.empty())
    return paintMessage(painter, rect().marginsRemoved(QMargins() + theme().px(24)), message_);
  const Scale axis = scale();
  for (int row = 0; row < std::ssize(bars_); ++row) {
    if (bars_[row]->strategy != chosen_) continue;
    paintBox(painter, rowRect(row).adjusted(1, 1, -1, -1), theme().px(5),
             theme().colours().selection, hasFocus() ? QPen(theme().colours().accent) : Qt::NoPen);
  }
  paintAxis(painter, axis);
  for (int row = 0; row < std::ssize(bars_); ++row) paintRow(painter, axis, row);
  paintFloor(painter, axis);
  paintLegend(painter);
}

void RaceChart::paintAxis(QPainter& painter, const Scale& axis) const {
  const double bottom = rowRect(std::ssize(bars_)).top();
  const bool roomy = axis.xOf(2 * axis.leastUs) - axis.left > theme().px(48);
  painter.setFont(theme().font(TextRole::Caption));
  double taken = 0;  // by the labels so far
  const int last = static_cast<int>(std::log10(axis.mostUs));
  for (int power = static_cast<int>(std::floor(std::log10(axis.leastUs))); power <= last; ++power) {
    for (const int step : {1, 2, 5}) {
      const double us = step * std::pow(10.0, power);
      if (us < axis.leastUs || us > axis.mostUs) continue;
      const double x = std::round(axis.xOf(us)) + 0.5;
      painter.setPen(theme().colours().grid);
      painter.drawLine(QLineF(x, rowRect(0).top(), x, bottom));
      const double half = painter.fontMetrics().horizontalAdvance(qs(formatTime(us))) / 2.0;
      if ((step > 1 && !roomy) || x - half < taken) continue;
      taken = x + half + theme().px(6);
      painter.setPen(theme().colours().muted);
      painter.drawText(QRectF(x - theme().px(40), bottom, theme().px(80), theme().px(kTickBand)),
                       Qt::AlignCenter, qs(formatTime(us)));
    }
  }
}

void RaceChart::paintRow(QPainter& painter, const Scale& axis, int row) const {
  const race::Entry& entry = *bars_[row];
  const Colours& colours = theme().colours();
  const QRectF strip = rowRect(row);
  const double thickness = std::min(0.58 * strip.height(), 18 * theme().scale());
  const Figures figures = standings_.figuresOf(entry);
  const Figure& time = figures[Tag::Time];
  const double end = axis.xOf(*time);
  const bool accurate = standings_.isAccurate(entry);
  painter.setOpacity(accurate ? 1 : 0.35);
  paintSpaceBar(painter,
                {axis.left, strip.center().y() - thickness / 2, end - axis.left, thickness},
                spaceOf(entry.strategy), time.source == Source::Modelled);
  painter.setOpacity(1);

  setType(painter, &entry == standings_.winner() ? TextRole::Strong : TextRole::Body,
          accurate ? colours.text : colours.muted);
  painter.drawText(strip.adjusted(theme().px(8), 0, 0, 0), Qt::AlignVCenter, raceLabelOf(entry));
  const auto floor = standings_.timeOf(race::Strategy::Floor);
  const double clear = std::max(end, floor ? axis.xOf(*floor) : end);
  painter.drawText(strip.adjusted(clear + theme().px(7), 0, 0, 0), Qt::AlignVCenter,
                   raceValueText(time));
  const double worstAt =
      clear + theme().px(15) + painter.fontMetrics().horizontalAdvance(raceValueText(time));
  setType(painter, TextRole::Caption, colours.muted);
  const double room = strip.width() - theme().px(kRaceColumn * (withErrors_ ? 2 : 1)) - worstAt;
  if (painter.fontMetrics().horizontalAdvance(worstCaseText(figures)) <= room)
    painter.drawText(strip.adjusted(worstAt, 0, 0, 0), Qt::AlignVCenter, worstCaseText(figures));
  paintInColumn(painter, strip, 0, qs(figures[Tag::TimesFloor].text()));
  if (!accurate) painter.setPen(colours.caution);
  paintInColumn(painter, strip, 1, qs(figures[Tag::RoundingError].text()));
}

void RaceChart::paintFloor(QPainter& painter, const Scale& axis) const {
  const auto floor = standings_.timeOf(race::Strategy::Floor);
  if (!floor) return;
  const double x = axis.xOf(*floor);
  painter.setPen(QPen(theme().colours().text, 1.2 * theme().scale(), Qt::DashLine));
  painter.drawLine(QLineF(x, theme().px(4), x, rowRect(std::ssize(bars_)).top()));
  painter.setFont(theme().font(TextRole::Caption));
  const QRectF band(x + theme().px(6), 0, width() - x - theme().px(6), theme().px(kLegendBand));
  const QString time = qs(formatTime(*floor));
  const QString label = "floor: reading the input, " + time;
  const double room = band.width() - theme().px(8 + kRaceColumn * (withErrors_ ? 2 : 1));
  const bool fits = painter.fontMetrics().horizontalAdvance(label) < room;
  painter.drawText(band, Qt::AlignVCenter, fits ? label : "floor: " + time);
  painter.setPen(theme().colours().muted);
  paintInColumn(painter, band, 0, "of floor");
  if (withErrors_) paintInColumn(painter, band, 1, "error");
}

// Under the labels: where each colour's atomics go.
void RaceChart::paintLegend(QPainter& painter) const {
  painter.setFont(theme().font(TextRole::Caption));
  const double side = theme().px(8);
  double x = theme().px(8);
  for (const auto& [space, name] : {std::pair(std::optional(Space::Shared), "shared"),
                                    {Space::Global, "global"},
                                    {Space::Cluster, "cluster"},
                                    {std::nullopt, "other"}}) {
    const auto uses = [wanted = space](const race::Entry* bar) {
      return spaceOf(bar->strategy) == wanted;
    };
    if (std::ranges::none_of(bars_, uses)) continue;
    const QRectF band(x, 0, width(), theme().px(kLegendBand));
    paintSpaceBar(painter, {x, band.center().y() - side / 2, side, side}, space,
                  standings_.source == Source::Modelled);
    painter.setPen(theme().colours().muted);
    painter.drawText(band.adjusted(1.5 * side, 0, 0, 0), Qt::AlignVCenter, name);
    x += 2.7 * side + painter.fontMetrics().horizontalAdvance(name);
  }
}

const race::Entry* RaceChart::barAt(QPointF point) const {
  for (int row = 0; row < std::ssize(bars_); ++row) {
    if (rowRect(row).contains(point)) return bars_[row];
  }
  return nullptr;
}

void RaceChart::mousePressEvent(QMouseEvent* event) {
  if (const race::Entry* bar = barAt(event->position())) onChoice_(bar->strategy);
}

void RaceChart::keyPressEvent(QKeyEvent* event) {
  const bool down = event->key() == Qt::Key_Down;
  if (bars_.empty() || (!down && event->key() != Qt::Key_Up)) return QWidget::keyPressEvent(event);
  const auto at = std::ranges::find_if(
      bars_, [this](const race::Entry* bar) { return bar->strategy == chosen_; });
  const std::ptrdiff_t row = at - bars_.begin() + (down ? 1 : -1);
  onChoice_(bars_[std::clamp<std::ptrdiff_t>(row, 0, std::ssize(bars_) - 1)]->strategy);
}

}  // namespace atomlens
