#pragma once

#include <QWidget>

#include "simcore/planning/comparison/purchase.hpp"

// Drawings of a cluster. Each widget copies the data that it draws, so its arguments may be destroyed first.
namespace rackcast::ui {

/// Creates a front view of each distinct rack layout, to scale and with a legend.
[[nodiscard]] QWidget* rack_elevation(const Purchase& purchase, double rack_units);
/// Creates a schematic of the compute fabric, with up to six boxes per switch tier.
[[nodiscard]] QWidget* network_diagram(const Cluster& cluster);

/// Paints a rack elevation or network diagram with any painter, such as one for a document.
void paint_drawing(const QWidget& drawing, QPainter& painter);

}  // namespace rackcast::ui
