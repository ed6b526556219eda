#pragma once

#include <QChartView>
#include <functional>
#include <optional>

class QGridLayout;
class QToolButton;

namespace rackcast::ui {

// Properties of a chart's parts.
inline constexpr const char* kLogarithmic =
    "logarithmic";  ///< of an axis that plots powers of ten; it holds its title for data
inline constexpr const char* kZoomable = "zoomable";  ///< of a chart, along its horizontal axis
inline constexpr const char* kInk = "ink";            ///< of a series that takes the colour of text

/// A chart with tooltips, export, and zoom, which follows the theme.
class ChartView : public QChartView {
  Q_OBJECT

 public:
  explicit ChartView(QChart* chart);

  /// As PNG, SVG or CSV, by the name's ending. Throws InputError.
  void save(const QString& path);
  /// What the tooltip says at this point of the view. Empty where no line or mark is near.
  [[nodiscard]] QString describe(const QPoint& point) const;

  /// A graphics view asks for as much room as its scene had last, and so would only ever grow.
  [[nodiscard]] QSize sizeHint() const override { return minimumSize(); }

 protected:
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  void restyle();
  void build_menu();
  /// `shift` is in widths of what is shown.
  void zoom(double factor, double shift = 0);
  [[nodiscard]] std::string csv() const;

  QToolButton* menu_;
  std::optional<std::pair<double, double>> whole_;  // the horizontal range of a chart that zooms
};

/// Takes the next place in a grid, and builds the chart in a later turn of the event loop, so that a
/// page of many charts never holds the window up.
void add_chart_soon(QGridLayout* grid, const std::function<QChart*()>& build, int height, int columns = 2);

}  // namespace rackcast::ui
