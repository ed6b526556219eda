#include "ui/charts/chart_parts.hpp"

#include <QGraphicsLayout>
#include <QLineSeries>
#include <QLocale>
#include <cmath>

#include "hardware_db/support/units.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

QString escaped(const std::string& text) { return qt(text).toHtmlEscaped(); }

QChart* new_chart(const QString& title) {
  auto* chart = new QChart;
  QFont bold;
  bold.setWeight(QFont::DemiBold);
  chart->setTitle(title);
  chart->setTitleFont(bold);
  chart->setBackgroundRoundness(0);
  chart->setLocalizeNumbers(true);
  chart->setLocale(QLocale());
  chart->setMargins({6, 2, 14, 0});
  chart->layout()->setContentsMargins(0, 0, 0, 0);
  chart->legend()->setAlignment(Qt::AlignRight);
  chart->legend()->setShowToolTips(true);
  chart->legend()->setContentsMargins(0, 0, 0, 0);
  return chart;
}

QColor candidate_colour(const Comparison& comparison, std::size_t candidate) {
  return candidate_colour(candidate, comparison.candidates.front().is_baseline);
}

double round_step(double highest) {
  const double magnitude = std::pow(10, std::floor(std::log10(highest / 5)));
  double step = magnitude;
  for (const double factor : {2, 5, 10}) step = highest / step > 6 ? factor * magnitude : step;
  return step;
}

void set_round_range(QValueAxis* axis, double highest) {
  highest = highest > 0 ? highest : 1;
  const double step = round_step(highest);
  axis->setRange(0, std::ceil(highest / step - 1e-9) * step);
  axis->setTickCount(static_cast<int>(std::lround(axis->max() / step)) + 1);
}

Scale time_scale(double longest_s) {
  if (longest_s > 3 * kDay.value()) return {kDay.value(), QObject::tr("days")};
  if (longest_s > 3 * kHour.value()) return {kHour.value(), QObject::tr("hours")};
  return {kMinute.value(), QObject::tr("minutes")};
}

Scale money_scale(double highest, const std::string& currency) {
  if (highest >= 1e9) return {1e9, QObject::tr("%1 billion").arg(qt(currency))};
  if (highest >= 1e6) return {1e6, QObject::tr("%1 million").arg(qt(currency))};
  return {1e3, QObject::tr("%1 thousand").arg(qt(currency))};
}

QValueAxis* add_value_axis(QChart* chart, Qt::Alignment side, const QString& title, double highest) {
  auto* axis = add_axis<QValueAxis>(chart, side, title);
  set_round_range(axis, highest);
  axis->setLabelFormat("%.9g");
  return axis;
}

void attach(QChart* chart, QAbstractSeries* series) {
  chart->addSeries(series);
  for (QAbstractAxis* axis : chart->axes()) series->attachAxis(axis);
}

void add_line(QChart* chart, const QString& name, const QList<QPointF>& points, const QPen& pen) {
  auto* line = new QLineSeries;
  line->setName(name);
  line->replace(points);
  line->setPen(pen);
  line->setProperty(kInk, pen.color() == Qt::black);
  attach(chart, line);
}

QScatterSeries* add_marks(QChart* chart, const QString& name, const QList<QPointF>& points, const QColor& colour) {
  auto* marks = new QScatterSeries;
  marks->setName(name);
  marks->replace(points);
  marks->setColor(colour);
  marks->setProperty(kInk, colour == Qt::black);
  marks->setMarkerSize(11);
  attach(chart, marks);
  chart->legend()->setMarkerShape(QLegend::MarkerShapeFromSeries);
  return marks;
}

}  // namespace rackcast::ui
