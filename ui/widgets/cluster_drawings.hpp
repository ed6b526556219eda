#pragma once

#include <QWidget>

#include "simcore/planning/comparison/compare.hpp"

// Each copies what it draws, so the purchase need not outlive it.
namespace rackcast::ui {

/// Each kind of rack from the front, to scale, with a key.
[[nodiscard]] QWidget* rack_elevation(const Purchase& purchase, double rack_units);
/// The compute fabric's tiers, with a few boxes standing for each.
[[nodiscard]] QWidget* network_diagram(const Cluster& cluster);

/// Either of those, on any device.
void paint_drawing(const QWidget& drawing, QPainter& painter);

}  // namespace rackcast::ui
