#include "ui/widgets/chart_readings.hpp"

#include <QAbstractBarSeries>
#include <QAreaSeries>
#include <QBarCategoryAxis>
#include <QBarSet>
#include <QLineSeries>
#include <QLocale>
#include <QRegularExpression>
#include <QTextDocumentFragment>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// An axis title such as "IT power (kW)" or "EUR million", in its two parts. Either may be empty.
struct AxisTerms {
  QString quantity, unit;
};

bool is_money_unit(const QString& unit) {
  static const QRegularExpression scaled(R"(^[A-Z]{3} \w+$)");
  return scaled.match(unit).hasMatch() && !unit.startsWith("GPU");
}

AxisTerms terms_of(const QAbstractAxis* axis) {
  static const QRegularExpression with_unit(R"(^(.*?) \(([^()]+)\))");
  const QString title = title_of(axis);
  if (const auto match = with_unit.match(title); match.hasMatch()) return {match.captured(1), match.captured(2)};
  const bool is_unit = is_money_unit(title) || title.contains('/') || title == title.toUpper() || title.at(0).isLower();
  return is_unit ? AxisTerms{{}, title} : AxisTerms{title, {}};
}

QString short_number(double value) {
  if (std::abs(value) < 1e-3) return QLocale().toString(0);
  return std::abs(value) < 99.95 ? QLocale().toString(value, 'g', 3) : QLocale().toString(value, 'f', 0);
}

/// Writes an amount on an axis such as "EUR million". One below a million is written out, to three significant digits.
QString scaled_money(double value, const QString& currency, const QString& scale) {
  const double size = scale == QObject::tr("thousand") ? 1e3 : scale == QObject::tr("million") ? 1e6 : 0;
  const double amount = QString::number(value * size, 'g', 3).toDouble();
  if (size > 0 && std::abs(amount) < 1e6) return currency + ' ' + QLocale().toString(amount, 'f', 0);
  return currency + ' ' + short_number(value) + ' ' + scale;
}

QString with_unit(double value, const QString& unit) {
  if (std::isinf(value)) return QObject::tr("unbounded");
  for (const auto& [name, length] : {std::pair{QObject::tr("seconds"), kSecond},
                                     {QObject::tr("minutes"), kMinute},
                                     {QObject::tr("hours"), kHour},
                                     {QObject::tr("days"), kDay}}) {
    if (unit == name) return localized(qt(in_words(value * length)));
  }
  if (is_money_unit(unit)) return scaled_money(value, unit.section(' ', 0, 0), unit.section(' ', 1));
  return short_number(value) + (unit.isEmpty() || unit == "%" ? unit : ' ' + unit);
}

QString axis_reading(const QAbstractAxis* axis, double value) {
  const auto [quantity, unit] = terms_of(axis);
  return (quantity.isEmpty() ? "" : quantity + ": ") + with_unit(value, unit);
}

/// A line that has one value at each horizontal position, as upright markers and the bars of a tornado chart do not.
struct DrawnLine {
  QAbstractSeries* shown;
  const QXYSeries* points;
  QColor colour;
};

std::vector<DrawnLine> drawn_lines(const QChart* chart) {
  std::vector<DrawnLine> lines;
  for (QAbstractSeries* series : chart->series()) {
    const auto* area = qobject_cast<QAreaSeries*>(series);
    const auto* line = area != nullptr ? area->upperSeries() : qobject_cast<QLineSeries*>(series);
    if (line == nullptr || line->count() == 0 || !series->isVisible() || series->name().isEmpty() ||
        series->property(kPointNames).isValid())
      continue;
    if (line->count() == 1 || line->at(0).x() < line->at(line->count() - 1).x())
      lines.push_back({series, line, area != nullptr ? area->color() : line->color()});
  }
  return lines;
}

/// Adds each line's value at `x`, between its points if need be.
void add_line_rows(QChart* chart, double x, ChartReading& reading) {
  for (const auto& [shown, line, colour] : drawn_lines(chart)) {
    const QList<QPointF> points = line->points();
    // Of the two points of a step, the later one holds.
    const qsizetype index = std::ranges::upper_bound(points, x, {}, &QPointF::x) - points.begin() - 1;
    if (index < 0 || x > points.back().x()) continue;
    const QPointF& left = points[index];
    const QLineF span(left, points.value(index + 1));
    const double y = left.x() == x ? left.y() : span.pointAt((x - left.x()) / span.dx()).y();
    const auto axes = shown->attachedAxes();
    const auto own_axis = std::ranges::find(axes, Qt::Vertical, &QAbstractAxis::orientation);
    const QAbstractAxis* up = own_axis != axes.end() ? *own_axis : axis_of(chart, Qt::Vertical);
    const double value = left.x() == x ? height_of(*line, index, up, y) : value_on(up, y);
    reading.rows.append(
        {plain_label(shown->name()), with_unit(value, terms_of(up).unit), colour, chart->mapToPosition({x, y}, shown)});
  }
}

ChartReading read_lines(QChart* chart, const QPointF& at) {
  const std::vector<DrawnLine> lines = drawn_lines(chart);
  const QAbstractAxis* across = axis_of(chart, Qt::Horizontal);
  if (lines.empty() || title_of(axis_of(chart, Qt::Vertical)).isEmpty()) return {};
  // The crosshair snaps to the nearest data point. A straight line has only its ends, and is read anywhere.
  const double wanted = chart->mapToValue(at, lines.front().shown).x();
  std::optional<double> nearest;
  for (const DrawnLine& line : lines) {
    if (line.points->count() == 2 && !line.points->pointsVisible()) continue;
    for (const QPointF& point : line.points->points()) {
      if (!nearest || std::abs(point.x() - wanted) < std::abs(*nearest - wanted)) nearest = point.x();
    }
  }
  const double x = nearest.value_or(wanted);
  const QRectF area = chart->plotArea();
  ChartReading reading{{axis_reading(across, value_on(across, x)), terms_of(axis_of(chart, Qt::Vertical)).quantity}};
  reading.guide = {chart->mapToPosition({x, 0}, lines.front().shown).x(), area.top(), 0, area.height()};
  add_line_rows(chart, x, reading);
  return reading.rows.isEmpty() ? ChartReading{} : reading;
}

void add_bar_rows(const QAbstractBarSeries& bars, int index, const QString& unit, ChartReading& reading) {
  const bool is_stacked = bars.type() == QAbstractSeries::SeriesTypeStackedBar ||
                          bars.type() == QAbstractSeries::SeriesTypeHorizontalStackedBar;
  double sum = 0;
  int parts = 0;
  for (QBarSet* set : bars.barSets()) {
    if (index >= set->count() || (is_stacked && set->at(index) == 0)) continue;
    reading.rows.append({plain_label(set->label()), with_unit(set->at(index), unit), set->color()});
    sum += set->at(index);
    ++parts;
  }
  if (const double residual = bars.property(kResidualValues).toList().value(index).toDouble(); residual != 0) {
    reading.rows.append({QObject::tr("Residual value"), with_unit(residual, unit)});
    sum += residual;
    ++parts;
  }
  if (is_stacked && parts > 1) reading.rows.append({QObject::tr("Total"), with_unit(sum, unit)});
}

ChartReading read_bars(QChart* chart, const QBarCategoryAxis& names, const QAbstractAxis* values, const QPointF& at) {
  if (names.count() == 0) return {};
  const QRectF area = chart->plotArea();
  const bool stand_upright = names.orientation() == Qt::Horizontal;
  const double band = (stand_upright ? area.width() : area.height()) / names.count();
  const int index = std::clamp(static_cast<int>((stand_upright ? at.x() - area.left() : area.bottom() - at.y()) / band),
                               0, names.count() - 1);
  const auto [quantity, unit] = terms_of(values);
  ChartReading reading{{category_name(names, index), quantity}};
  reading.guide = stand_upright ? QRectF(area.left() + index * band, area.top(), band, area.height())
                                : QRectF(area.left(), area.bottom() - (index + 1) * band, area.width(), band);
  for (const QAbstractSeries* series : chart->series()) {
    if (const auto* bars = qobject_cast<const QAbstractBarSeries*>(series)) add_bar_rows(*bars, index, unit, reading);
  }
  if (stand_upright) add_line_rows(chart, index, reading);
  return reading;
}

}  // namespace

QString plain_label(const QString& html) {
  return QTextDocumentFragment::fromHtml(html).toPlainText().remove(QChar(0x200b));
}

QAbstractAxis* axis_of(const QChart* chart, Qt::Orientation side) { return chart->axes(side).value(0); }

QString title_of(const QAbstractAxis* axis) {
  if (axis == nullptr) return {};
  const QVariant for_data = axis->property(kLogarithmic);
  return plain_label(for_data.isValid() ? for_data.toString() : axis->titleText());
}

double value_on(const QAbstractAxis* axis, double plotted) {
  return axis->property(kLogarithmic).isValid() ? std::pow(10, plotted) : plotted;
}

std::pair<QBarCategoryAxis*, QAbstractAxis*> bar_axes(const QChart* chart) {
  auto* across = qobject_cast<QBarCategoryAxis*>(axis_of(chart, Qt::Horizontal));
  if (across != nullptr) return {across, axis_of(chart, Qt::Vertical)};
  return {qobject_cast<QBarCategoryAxis*>(axis_of(chart, Qt::Vertical)), axis_of(chart, Qt::Horizontal)};
}

QString category_name(const QBarCategoryAxis& axis, int index) {
  return axis.property("names").toStringList().value(index, plain_label(axis.at(index)));  // a label may be elided
}

QString point_name(const QXYSeries& series, qsizetype point) {
  return series.property(kPointNames).toStringList().value(point, plain_label(series.name()));
}

double height_of(const QXYSeries& series, qsizetype point, const QAbstractAxis* axis, double plotted) {
  return series.property(kPointReadings).toList().value(point, value_on(axis, plotted)).toDouble();
}

QString ChartReading::text() const {
  QStringList lines = headings;
  for (const Row& row : rows) lines << row.name + ": " + row.value;
  lines.removeAll({});
  return lines.join('\n');
}

QString ChartReading::html() const {
  QString table;
  for (const QString& heading : headings) {
    const QString words = table.isEmpty() ? "<b>" + heading.toHtmlEscaped() + "</b>" : heading.toHtmlEscaped();
    if (!heading.isEmpty()) table += "<tr><td colspan='3'>" + words + "</td></tr>";
  }
  for (const Row& row : rows) {
    const QString swatch = row.colour.isValid() ? "<font color='" + row.colour.name() + "'>■&nbsp;</font>" : "";
    table += "<tr><td>" + swatch + "</td><td>" + row.name.toHtmlEscaped() + "</td><td align='right'>&nbsp;&nbsp;<b>" +
             row.value.toHtmlEscaped() + "</b></td></tr>";
  }
  return table.isEmpty() ? table
                         : "<table style='white-space:pre' cellspacing='0' cellpadding='1'>" + table + "</table>";
}

ChartReading read_point(const QChart* chart, const QXYSeries& series, qsizetype point) {
  const QPointF plotted = series.at(static_cast<int>(point));
  const QAbstractAxis* across = axis_of(chart, Qt::Horizontal);
  const QAbstractAxis* up = axis_of(chart, Qt::Vertical);
  ChartReading reading{{point_name(series, point)}};
  if (!title_of(across).isEmpty()) reading.headings << axis_reading(across, value_on(across, plotted.x()));
  if (!title_of(up).isEmpty()) reading.headings << axis_reading(up, height_of(series, point, up, plotted.y()));
  return reading;
}

ChartReading read_across(QChart* chart, const QPointF& at) {
  if (!chart->plotArea().contains(at)) return {};
  const auto [names, values] = bar_axes(chart);
  return names != nullptr ? read_bars(chart, *names, values, at) : read_lines(chart, at);
}

}  // namespace rackcast::ui
