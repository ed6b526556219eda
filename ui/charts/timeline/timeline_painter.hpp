#pragma once

#include <QFont>
#include <QRectF>

#include "ui/charts/timeline/timeline_content.hpp"

class QPainter;

namespace rackcast::ui {

/// Lays out and draws a timeline: a bar for each part of the fleet, then capacity against demand, then rows of figures,
/// all on one axis of years. `content` must outlive it.
class TimelinePainter {
 public:
  TimelinePainter(const TimelineContent& content, const QFont& font, double width);

  /// Returns the height, which does not depend on the width.
  [[nodiscard]] double height() const { return bottom_ + kMargin; }
  /// Returns the area of a bar with its label, or of a year's chart and figures. The years follow the bars.
  [[nodiscard]] QRectF item_area(std::size_t item) const;
  void paint(QPainter& painter) const;

 private:
  static constexpr double kMargin = 10;

  [[nodiscard]] double x_of(double time) const;
  [[nodiscard]] QRectF year_area(std::size_t year, double top, double bottom) const;
  [[nodiscard]] QRectF label_area(double top) const { return {kMargin, top, left_ - 2 * kMargin, row_}; }
  void paint_years(QPainter& painter) const;
  void paint_bar(QPainter& painter, const TimelineBar& bar, double top) const;
  void paint_bar_legend(QPainter& painter) const;
  void paint_capacity(QPainter& painter) const;
  void paint_capacity_legend(QPainter& painter, double unit) const;
  void paint_rows(QPainter& painter) const;

  const TimelineContent& content_;
  QFont font_;
  double row_;           ///< the height of a bar's row, and of a row of figures
  double left_, right_;  ///< the ends of the axis of years
  double bars_top_, legend_top_, chart_top_, rows_top_, bottom_;
};

}  // namespace rackcast::ui
