#pragma once

#include <QChartView>
#include <functional>
#include <optional>

#include "ui/widgets/chart_readings.hpp"

class QGridLayout;
class QToolButton;
class QXYSeries;

namespace rackcast::ui {

// Names of the dynamic Qt properties through which chart builders configure a ChartView.

/// Set on an axis that plots base-10 logarithms. Its value is the axis title for tooltips and CSV export.
inline constexpr const char* kLogarithmic = "logarithmic";
inline constexpr const char* kZoomable = "zoomable";  ///< set on a chart whose horizontal axis can be zoomed
inline constexpr const char* kInk = "ink";            ///< set on a series that is drawn in the theme's text colour

inline constexpr const char* kPointNames = "point_names";      ///< on a series: the name of each point
inline constexpr const char* kPointIndices = "point_indices";  ///< on a series: what `mark_chosen` emits per point
/// On a series: the true vertical value of each point, where some are drawn at the edge of the axis instead.
inline constexpr const char* kPointReadings = "point_readings";
/// On stacked bars: the residual value of each bar, which is not drawn but counts in its total.
inline constexpr const char* kResidualValues = "residual_values";

/// Shows a chart in the current theme, with tooltips, zoom and export.
class ChartView : public QChartView {
  Q_OBJECT

 public:
  explicit ChartView(QChart* chart);

  /// Saves the chart as PNG, SVG or CSV, according to the file's extension. Throws InputError.
  void save(const QString& path);
  /// Returns the tooltip text for a position in the view, which may be empty. It has the marker near that
  /// position, or else every line or bar at it.
  [[nodiscard]] QString describe(const QPoint& point) const;

  /// Returns the minimum size. QGraphicsView's default is its scene's last size, so the view could never shrink.
  [[nodiscard]] QSize sizeHint() const override { return minimumSize(); }

 Q_SIGNALS:
  void mark_chosen(std::size_t index);

 protected:
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void drawForeground(QPainter* painter, const QRectF& exposed) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  struct Mark {
    const QXYSeries* series = nullptr;
    qsizetype index = 0;
  };

  [[nodiscard]] Mark mark_near(const QPoint& point) const;
  [[nodiscard]] ChartReading reading_at(const QPoint& point) const;
  void show_reading(ChartReading reading);
  void restyle();
  void build_menu();
  /// Zooms in by `factor`, and pans by `shift` times the visible width.
  void zoom(double factor, double shift = 0);
  [[nodiscard]] std::string csv() const;

  QToolButton* menu_ = nullptr;
  ChartReading hovered_;
  std::optional<std::pair<double, double>> full_range_;  // the full horizontal range, if zoomable
};

/// Reserves the next cell of a grid, and builds its chart later from the event loop, so that a page with many charts
/// does not freeze the window.
void add_chart_soon(QGridLayout* grid, const std::function<QChart*()>& build, int height, int columns = 2);

}  // namespace rackcast::ui
