#pragma once

#include "simcore/planning/comparison/purchase.hpp"

class QVBoxLayout;

namespace rackcast::ui {

inline constexpr int kOutlineWidth = 356;

/// Adds what is known of a fleet without a replay: a table of its purchases, GPUs, power and racks by year, and
/// drawings of its racks and networks in one year. Choosing a row draws that year, and keeps its index in `drawn_year`,
/// which must outlive the widgets. Throws InputError.
void add_fleet_outline(QVBoxLayout* column, const Purchase& purchase, const Plan& plan, const Catalog& catalog,
                       std::size_t& drawn_year);

}  // namespace rackcast::ui
