#pragma once

#include <QColor>
#include <QList>
#include <QPointF>
#include <QRectF>
#include <QStringList>
#include <optional>

class QAbstractAxis;
class QBarCategoryAxis;
class QChart;
class QXYSeries;

// Reads the values of a chart, for its tooltips and its CSV file.
namespace rackcast::ui {

/// Returns a chart's label as plain text.
[[nodiscard]] QString plain_label(const QString& html);
[[nodiscard]] QAbstractAxis* axis_of(const QChart* chart, Qt::Orientation side);
[[nodiscard]] QString title_of(const QAbstractAxis* axis);
/// Returns the value that a position on an axis stands for. They differ on a logarithmic axis.
[[nodiscard]] double value_on(const QAbstractAxis* axis, double plotted);
/// Returns a bar chart's category axis and value axis. The first is null for other charts.
[[nodiscard]] std::pair<QBarCategoryAxis*, QAbstractAxis*> bar_axes(const QChart* chart);
[[nodiscard]] QString category_name(const QBarCategoryAxis& axis, int index);
[[nodiscard]] QString point_name(const QXYSeries& series, qsizetype point);
/// Returns the true vertical value of a point, which may be drawn at the edge of the axis.
[[nodiscard]] double height_of(const QXYSeries& series, qsizetype point, const QAbstractAxis* axis, double plotted);

/// What a chart shows at one position. Positions are in the chart's own pixels.
struct ChartReading {
  struct Row {
    QString name, value;
    QColor colour;               ///< invalid for a row that belongs to no series
    std::optional<QPointF> dot;  ///< where its line meets the crosshair
  };

  QStringList headings;
  QList<Row> rows;
  QRectF guide;  ///< the crosshair, which has no width, or the band of a group of bars; null if there is neither

  [[nodiscard]] QString text() const;
  [[nodiscard]] QString html() const;
};

/// Reads one point of a series.
[[nodiscard]] ChartReading read_point(const QChart* chart, const QXYSeries& series, qsizetype point);
/// Reads every line at the horizontal position of `at`, or every bar of the group there.
[[nodiscard]] ChartReading read_across(QChart* chart, const QPointF& at);

}  // namespace rackcast::ui
