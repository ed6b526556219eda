#include "ui/charts/timeline/timeline_painter.hpp"

#include <QFontMetricsF>
#include <QLocale>
#include <cmath>

#include "ui/charts/chart_parts.hpp"
#include "ui/widgets/drawing.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

enum class Stage : std::uint8_t { kOnOrder, kUnderWarranty, kOutOfWarranty };

QFont heavier(QFont font) {
  font.setWeight(QFont::DemiBold);
  return font;
}

/// Mixes a colour with the background. Unlike transparency, that hides the grid lines and prints the same everywhere.
QColor tinted(const QColor& colour, float strength) {
  const QColor base = colours().base;
  return QColor::fromRgbF(std::lerp(base.redF(), colour.redF(), strength),
                          std::lerp(base.greenF(), colour.greenF(), strength),
                          std::lerp(base.blueF(), colour.blueF(), strength));
}

void paint_stage(QPainter& painter, const QRectF& box, const QColor& colour, Stage stage) {
  if (box.width() < 0.5) return;
  painter.setPen(QPen(colour, 1, stage == Stage::kOnOrder ? Qt::DashLine : Qt::SolidLine));
  painter.setBrush(stage == Stage::kOnOrder ? colours().base
                                            : tinted(colour, stage == Stage::kUnderWarranty ? 0.55F : 0.18F));
  painter.drawRect(box);
  painter.setBrush(Qt::NoBrush);
}

void paint_retirement(QPainter& painter, double x, const QRectF& bar) {
  painter.fillRect(QRectF(x - 1.5, bar.top() - 2, 3, bar.height() + 4), colours().text);
}

}  // namespace

TimelinePainter::TimelinePainter(const TimelineContent& content, const QFont& font, double width)
    : content_(content), font_(font), row_(std::ceil(QFontMetricsF(font).height()) + 7), right_(width - kMargin) {
  constexpr double kChartRows = 6.5;
  const QFontMetricsF metrics(font);
  double widest = 11 * row_;  // room for the chart's legend and its axis
  for (const TimelineBar& bar : content.bars) widest = std::max(widest, metrics.horizontalAdvance(bar.name));
  for (const TimelineRow& row : content.rows) widest = std::max(widest, metrics.horizontalAdvance(row.label));
  left_ = std::ceil(std::min(widest + 2 * kMargin + 2, 0.4 * width));
  bars_top_ = 2 * row_ + 8;
  legend_top_ = bars_top_ + row_ * static_cast<double>(content.bars.size()) + 2;
  chart_top_ = legend_top_ + row_ + 4;
  rows_top_ = chart_top_ + std::round(kChartRows * row_) + 6;
  bottom_ = rows_top_ + row_ * static_cast<double>(content.rows.size());
}

double TimelinePainter::x_of(double time) const {
  const auto years = static_cast<double>(std::max<std::size_t>(1, content_.years.size()));
  return std::round(std::lerp(left_, right_, std::clamp(time / years, 0.0, 1.0))) + 0.5;
}

QRectF TimelinePainter::year_area(std::size_t year, double top, double bottom) const {
  const auto start = static_cast<double>(year);
  return {QPointF(x_of(start), top), QPointF(x_of(start + 1), bottom)};
}

QRectF TimelinePainter::item_area(std::size_t item) const {
  if (item >= content_.bars.size()) return year_area(item - content_.bars.size(), chart_top_, bottom_);
  return {kMargin / 2, bars_top_ + row_ * static_cast<double>(item), right_, row_};
}

void TimelinePainter::paint(QPainter& painter) const {
  painter.setRenderHint(QPainter::Antialiasing);
  const QRectF whole(0.5, 0.5, right_ + kMargin - 1, height() - 1);
  painter.fillRect(whole, colours().base);
  painter.setPen(colours().line);
  painter.drawRect(whole);
  painter.setPen(colours().text);
  painter.setFont(heavier(font_));
  put_text(painter, QRectF(kMargin, 4, right_ - 3 * row_, row_), content_.title);
  painter.setFont(font_);
  paint_years(painter);
  for (std::size_t index = 0; index < content_.bars.size(); ++index)
    paint_bar(painter, content_.bars[index], item_area(index).top());
  paint_bar_legend(painter);
  paint_capacity(painter);
  paint_rows(painter);
}

void TimelinePainter::paint_years(QPainter& painter) const {
  const bool has_room = x_of(1) - x_of(0) > 2.6 * row_;
  for (std::size_t index = 0; index < content_.years.size(); ++index) {
    const QRectF heading = year_area(index, bars_top_ - row_ - 2, bars_top_ - 2);
    const QRectF chart = year_area(index, chart_top_, rows_top_);
    painter.fillRect(heading, colours().panel);
    if (content_.years[index].overloaded) {
      painter.fillRect(chart, colours().error);
      painter.setPen(colours().error_text);
      if (has_room)
        put_text(painter, year_area(index, chart_top_, chart_top_ + row_), QObject::tr("Overloaded"), Qt::AlignHCenter);
    }
    painter.setPen(colours().line);
    for (const double x : {chart.left(), chart.right()}) {
      painter.drawLine(QLineF(x, heading.top(), x, legend_top_));
      painter.drawLine(QLineF(x, chart_top_, x, bottom_));
    }
    painter.setPen(colours().text);
    put_text(painter, heading, (has_room ? QObject::tr("Year %1") : "%1").arg(index + 1), Qt::AlignHCenter);
  }
}

void TimelinePainter::paint_bar(QPainter& painter, const TimelineBar& bar, double top) const {
  const FleetEntry& entry = bar.entry;
  const double end = entry.out_of_service.value_or(content_.length);
  const double delivered = std::min(entry.in_service, end);
  const double warranty = std::clamp(entry.warranty_end.value_or(0), delivered, end);
  const auto stretch = [&](double from, double to) {
    return QRectF(QPointF(x_of(from), top + 2.5), QPointF(x_of(to), top + row_ - 2.5));
  };
  const QColor colour = entry.owned ? baseline_colour() : content_.colour;
  if (!entry.owned) paint_stage(painter, stretch(entry.buy_year - 1, delivered), colour, Stage::kOnOrder);
  paint_stage(painter, stretch(warranty, end), colour, Stage::kOutOfWarranty);
  paint_stage(painter, stretch(delivered, warranty), colour, Stage::kUnderWarranty);
  painter.setPen(colours().text);
  put_text(painter, label_area(top), bar.name);
  if (const QRectF inside = stretch(delivered, end).adjusted(6, 0, -3, 0);
      painter.fontMetrics().horizontalAdvance(bar.note) < inside.width())
    put_text(painter, inside, bar.note);
  if (!entry.retire_year) return;
  const QRectF after = stretch(end, content_.length);
  paint_retirement(painter, after.left(), after);
  painter.setPen(colours().quiet);
  put_text(painter, after.adjusted(7, 0, 0, 0),
           entry.retired_early ? QObject::tr("retired early") : QObject::tr("retired"));
}

void TimelinePainter::paint_bar_legend(QPainter& painter) const {
  struct Key {
    QString name;
    QColor colour;
    Stage stage;
  };
  const auto any = [&](auto holds) { return std::ranges::any_of(content_.bars, holds, &TimelineBar::entry); };
  const bool buys = any([](const FleetEntry& entry) { return !entry.owned; });
  std::vector<Key> keys;
  if (any([](const FleetEntry& entry) { return entry.owned; }))
    keys.push_back({QObject::tr("Owned"), baseline_colour(), Stage::kUnderWarranty});
  if (any([](const FleetEntry& entry) { return !entry.owned && entry.in_service > entry.buy_year - 1; }))
    keys.push_back({QObject::tr("On order"), content_.colour, Stage::kOnOrder});
  if (buys) keys.push_back({QObject::tr("Bought"), content_.colour, Stage::kUnderWarranty});
  keys.push_back(
      {QObject::tr("Faint: out of warranty"), buys ? content_.colour : baseline_colour(), Stage::kOutOfWarranty});
  double x = left_ + 0.5;
  for (const Key& key : keys) {
    paint_stage(painter, QRectF(x, legend_top_ + std::round(row_ / 2) - 4.5, 14, 10), key.colour, key.stage);
    painter.setPen(colours().quiet);
    put_text(painter, QRectF(x + 19, legend_top_, right_ - x, row_), key.name);
    x += painter.fontMetrics().horizontalAdvance(key.name) + 32;
  }
  put_text(painter, label_area(legend_top_), content_.left_out);
}

void TimelinePainter::paint_capacity(QPainter& painter) const {
  double highest = 1;
  for (const TimelineYear& year : content_.years)
    highest = std::max({highest, year.demand, year.capacity, year.baseline_capacity.value_or(0)});
  const double unit = highest >= 3e6 ? 1e6 : highest >= 3e3 ? 1e3 : 1;
  const double floor = rows_top_ - 6;
  const auto y_of = [&](double hours) {
    return std::round(std::lerp(floor, chart_top_ + row_, hours / highest)) + 0.5;
  };
  const double step = round_step(highest);
  for (int tick = 0; tick * step <= highest; ++tick) {
    const double y = y_of(tick * step);
    painter.setPen(tick == 0 ? colours().line : colours().panel);
    painter.drawLine(QLineF(left_, y, right_, y));
    painter.setPen(colours().quiet);
    put_text(painter, QRectF(left_ - 60, y - row_ / 2, 54, row_), QLocale().toString(tick * step / unit),
             Qt::AlignRight);
  }
  QPolygonF demand;
  for (std::size_t index = 0; index < content_.years.size(); ++index) {
    const TimelineYear& year = content_.years[index];
    const QRectF column = year_area(index, chart_top_, floor);
    const double width = std::min(3 * row_, 0.34 * column.width());
    const auto stand = [&](double left, double hours, const QColor& colour) {
      painter.fillRect(QRectF(QPointF(left, y_of(hours)), QPointF(left + width, floor)), colour);
    };
    const double middle = column.center().x();
    if (year.baseline_capacity) stand(middle - width - 1, *year.baseline_capacity, tinted(baseline_colour(), 0.55F));
    stand(year.baseline_capacity ? middle + 1 : middle - width / 2, year.capacity, content_.colour);
    demand << QPointF(column.left(), y_of(year.demand)) << QPointF(column.right(), y_of(year.demand));
  }
  painter.setPen(QPen(colours().text, 2, Qt::SolidLine, Qt::FlatCap));
  painter.drawPolyline(demand);
  paint_capacity_legend(painter, unit);
}

void TimelinePainter::paint_capacity_legend(QPainter& painter, double unit) const {
  QRectF line = label_area(chart_top_).adjusted(0, 0, -row_, 0);
  painter.setFont(heavier(font_));
  painter.setPen(colours().text);
  put_text(painter, line, QObject::tr("Capacity and demand"));
  painter.setFont(font_);
  painter.setPen(colours().quiet);
  line.translate(0, row_ - 5);
  const QString hours = unit == 1     ? QObject::tr("%1 hours")
                        : unit == 1e3 ? QObject::tr("thousand %1 hours")
                                      : QObject::tr("million %1 hours");
  put_text(painter, line, hours.arg(content_.reference_gpu));
  painter.setPen(colours().text);
  line.translate(0, 4);
  const auto key = [&](const QString& name, const QColor& colour, double height) {
    line.translate(0, row_ - 2);
    painter.fillRect(QRectF(line.left(), std::round(line.center().y() - height / 2), 14, height), colour);
    put_text(painter, line.adjusted(20, 0, 0, 0), name);
  };
  key(QObject::tr("Demand"), colours().text, 2);
  key(QObject::tr("Capacity at the year's end"), content_.colour, 10);
  if (!content_.years.empty() && content_.years.front().baseline_capacity)
    key(QObject::tr("Capacity of the baseline"), tinted(baseline_colour(), 0.55F), 10);
}

void TimelinePainter::paint_rows(QPainter& painter) const {
  double top = rows_top_;
  for (const TimelineRow& row : content_.rows) {
    painter.setPen(colours().text);
    put_text(painter, label_area(top), row.label);
    for (std::size_t index = 0; index < row.cells.size(); ++index) {
      const TimelineRow::Cell& cell = row.cells[index];
      const QRectF box = year_area(index, top, top + row_).adjusted(0.5, 0, -0.5, 0);
      if (cell.is_fault) painter.fillRect(box, colours().error);
      painter.setFont(cell.is_fault ? heavier(font_) : font_);
      painter.setPen(cell.is_fault ? colours().error_text : colours().text);
      put_text(painter, box, cell.text, Qt::AlignHCenter);
    }
    painter.setFont(font_);
    painter.setPen(colours().panel);
    painter.drawLine(QLineF(kMargin, top + 0.5, right_, top + 0.5));
    top += row_;
  }
}

}  // namespace rackcast::ui
