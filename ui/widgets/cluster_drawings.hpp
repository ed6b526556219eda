#pragma once

#include "simcore/planning/comparison/purchase.hpp"
#include "ui/widgets/drawing.hpp"

// Drawings of a cluster. Each widget copies the data that it draws, so its arguments may be destroyed first.
namespace rackcast::ui {

/// Creates a front view of each distinct rack layout, to scale and with a legend.
[[nodiscard]] QWidget* rack_elevation(const Cluster& cluster, const std::vector<Rack>& racks, double rack_units);
/// Creates that view for the period in which a fleet needs the most racks.
[[nodiscard]] QWidget* rack_elevation(const Purchase& purchase, double rack_units);
/// Creates a schematic of one of the cluster's `fabrics`, with up to six boxes per switch tier.
[[nodiscard]] QWidget* network_diagram(const Cluster& cluster, std::size_t index);

}  // namespace rackcast::ui
