#pragma once

#include <QChartView>
#include <functional>
#include <optional>

class QGridLayout;
class QToolButton;
class QXYSeries;

namespace rackcast::ui {

// Properties of a chart's parts.
inline constexpr const char* kLogarithmic =
    "logarithmic";  ///< of an axis that plots powers of ten; it holds its title for data
inline constexpr const char* kZoomable = "zoomable";  ///< of a chart, along its horizontal axis
inline constexpr const char* kInk = "ink";            ///< of a series that takes the colour of text

inline constexpr const char* kPointNames = "point_names";      ///< of a series whose points each have their own
inline constexpr const char* kPointIndices = "point_indices";  ///< of a series whose points can be chosen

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

 Q_SIGNALS:
  void mark_chosen(std::size_t index);

 protected:
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  struct Mark {
    const QXYSeries* series = nullptr;
    qsizetype index = 0;
    QPointF value;
  };

  [[nodiscard]] Mark mark_near(const QPoint& point) const;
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
