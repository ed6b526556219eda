#include <QCategoryAxis>
#include <cmath>

#include "ui/charts/chart_parts.hpp"
#include "ui/charts/charts.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// Adds a logarithmic axis of sizes, labelled at powers of ten. `lowest` and `highest` are base-10 logarithms.
void add_size_axis(QChart* chart, const QString& title, double lowest, double highest) {
  auto* axis = add_axis<QCategoryAxis>(chart, Qt::AlignBottom, title);
  axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
  axis->setProperty(kLogarithmic, title);
  axis->setStartValue(lowest - 1);
  axis->setRange(lowest, highest);
  const int step = highest - lowest > 7 ? 3 : 1;
  for (int power = step * static_cast<int>(std::ceil(lowest / step)); power <= highest; power += step) {
    const int thousands = std::clamp(power / 3, 0, 5);
    axis->append(
        QString::number(std::pow(10, power - 3 * thousands)) + QStringList{"", "k", "M", "G", "T", "P"}[thousands],
        power);
  }
}

}  // namespace

QChart* curve_chart(const Curve& curve) {
  const bool of_bytes = curve.unit == "bytes";
  const double unit = of_bytes ? 1e9 : 1e12;
  const auto [smallest, largest] = std::ranges::minmax(curve.fit.points, {}, &CurvePoint::size);
  const double lowest = std::log10(smallest.size) - 0.2;
  const double highest = std::log10(largest.size) + 0.2;
  double fastest = std::max(curve.fit.rate.value, curve.peak.value_or(0));
  QList<QPointF> kept;
  QList<QPointF> outliers;
  for (const CurvePoint& point : curve.fit.points) {
    (point.outlier ? outliers : kept).append({std::log10(point.size), point.size / point.seconds / unit});
    fastest = std::max(fastest, point.size / point.seconds);
  }
  constexpr int kSteps = 80;
  QList<QPointF> fitted;
  for (int step = 0; step <= kSteps; ++step) {
    const double size = std::pow(10, lowest + (highest - lowest) * step / kSteps);
    fitted.append({std::log10(size), size / curve.fit.seconds(size) / unit});
  }

  QChart* chart = new_chart(escaped(curve.name));
  chart->legend()->setAlignment(Qt::AlignBottom);
  add_size_axis(chart, of_bytes ? QObject::tr("Bytes") : QObject::tr("Operations"), lowest, highest);
  add_value_axis(chart, Qt::AlignLeft, of_bytes ? "GB/s" : "TFLOPS", 1.03 * fastest / unit);
  if (curve.peak)
    add_line(chart, QObject::tr("datasheet"), {{lowest, *curve.peak / unit}, {highest, *curve.peak / unit}},
             QPen(QColor("#7d8590"), 1.5, Qt::DashLine));
  add_line(chart, QObject::tr("fit"), fitted, QPen(series_colour(0), 2));
  add_marks(chart, QObject::tr("measured"), kept, series_colour(1))->setMarkerSize(8);
  if (!outliers.empty()) {
    QScatterSeries* marks = add_marks(chart, QObject::tr("outlier"), outliers, QColor("#7d8590"));
    marks->setMarkerShape(QScatterSeries::MarkerShapeTriangle);
    marks->setMarkerSize(9);
  }
  return chart;
}

}  // namespace rackcast::ui
