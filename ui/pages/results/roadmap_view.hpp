#pragma once

#include "simcore/planning/results/result.hpp"

class QVBoxLayout;

namespace rackcast::ui {

/// Adds a candidate's timeline, its roadmap in sentences, its costs by kind, and the limits that it breaks.
void add_roadmap(QVBoxLayout* column, const Comparison& comparison, std::size_t candidate);

}  // namespace rackcast::ui
