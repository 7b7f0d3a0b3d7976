#include "widgets/plots/replay.h"

#include <qcustomplot.h>

#include <QPicture>

#include "widgets/theme/theme.h"

namespace atomlens {

std::unique_ptr<QCustomPlot> makeBarePlot() {
  auto plot = std::make_unique<QCustomPlot>();
  plot->setBackground(Qt::NoBrush);
  plot->axisRect()->setAutoMargins(QCP::msNone);
  plot->axisRect()->setMinimumSize(1, 1);
  return plot;
}

void styleAxis(QCPAxis& axis, const PlotScale& scale, const std::vector<PlotTick>& ticks) {
  auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  for (const PlotTick& tick : ticks) ticker->addTick(tick.value, tick.text);
  axis.setScaleType(QCPAxis::stLinear);
  axis.setRange(QCPRange(scale.lower, scale.upper));
  axis.setRangeReversed(scale.lower > scale.upper);
  if (scale.logarithmic) axis.setScaleType(QCPAxis::stLogarithmic);
  axis.setTicker(ticker);
  axis.setTickLabelFont(theme().font(TextRole::Caption));
  axis.setTickLabelColor(theme().colours().muted);
  axis.setTickLabelPadding(theme().px(5));
  axis.setSubTicks(false);
  axis.setBasePen(Qt::NoPen);
  axis.setTickPen(Qt::NoPen);
  axis.grid()->setPen(QPen(theme().colours().grid, 1));
  axis.grid()->setZeroLinePen(Qt::NoPen);
}

void replayPlot(QCustomPlot& plot, QPainter& painter, const QRect& area) {
  // QCustomPlot draws only with a painter of its own.
  const auto drawOn = [&](QPaintDevice& device) {
    QCPPainter own(&device);
    own.setModes(QCPPainter::pmVectorized | QCPPainter::pmNonCosmetic);
    plot.toPainter(&own, area.width(), area.height());
  };
  // Recording strokes takes three times as long as drawing them, so pixels are copied instead.
  if (painter.paintEngine()->type() == QPaintEngine::Raster &&
      painter.deviceTransform().m11() == 1) {
    QImage image(area.size(), QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    drawOn(image);
    return painter.drawImage(area.topLeft(), image);
  }
  QPicture picture;
  drawOn(picture);
  painter.save();
  painter.translate(area.topLeft());
  // Replaying scales by the ratio of the two devices' resolutions.
  painter.scale(1.0 * picture.logicalDpiX() / painter.device()->logicalDpiX(),
                1.0 * picture.logicalDpiY() / painter.device()->logicalDpiY());
  picture.play(&painter);
  painter.restore();
}

}  // namespace atomlens
