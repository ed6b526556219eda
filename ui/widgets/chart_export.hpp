#pragma once

#include <QPoint>
#include <QSizeF>
#include <QString>
#include <functional>
#include <string>

class QMenu;
class QPainter;
class QToolButton;
class QWidget;

// What all charts share, whether Qt Charts draws them or not: the menu in the corner, saving, and tooltips.
namespace rackcast::ui {

/// Creates the button for a chart's top right corner, with an empty menu.
[[nodiscard]] QToolButton* chart_menu_button(QWidget* chart, const QString& text);
/// Adds actions that ask for a PNG, SVG or CSV file and pass it to `save`. They show any InputError that it throws.
void add_save_actions(QMenu* menu, QWidget* chart, const std::function<void(const QString& path)>& save);

/// A chart in the forms in which it can be saved.
struct ChartExport {
  QSizeF size;
  std::function<void(QPainter&)> paint;
  std::string csv;
};

/// Saves a chart as PNG, SVG or CSV, according to the file's extension. Throws InputError.
void save_chart(const QWidget& chart, const ChartExport& content, const QString& path);

/// Shows plain text as a tooltip at a position on the screen. Empty text hides the tooltip.
void show_tip(const QString& text, QWidget* over, const QPoint& position);

}  // namespace rackcast::ui
