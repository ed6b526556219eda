#pragma once

#include <QString>

#include "simcore/estimating/constant_fit.hpp"
#include "simcore/planning/studies/hybrid.hpp"

class QChart;

namespace rackcast::ui {

// Each returns a new chart, which its view then owns.

/// The share of jobs that start within each wait.
[[nodiscard]] QChart* wait_chart(const Comparison& comparison);
[[nodiscard]] QChart* utilization_chart(const Comparison& comparison);
[[nodiscard]] QChart* queue_chart(const Comparison& comparison);
[[nodiscard]] QChart* power_chart(const Comparison& comparison);
[[nodiscard]] QChart* wait_bars(const Comparison& comparison, const QString& title,
                                std::vector<SizeWaits> Simulated::* list);
[[nodiscard]] QChart* yearly_chart(const Comparison& comparison, std::size_t candidate);
[[nodiscard]] QChart* usage_chart(const QString& title, const std::vector<Usage>& usage, const std::string& unit);
[[nodiscard]] QChart* cost_chart(const Comparison& comparison);
[[nodiscard]] QChart* gpu_time_chart(const Comparison& comparison);
/// Both costs against the load, with the break-even and this workload marked.
[[nodiscard]] QChart* own_or_rent_chart(const Comparison& comparison, std::size_t candidate);
/// The cost, or else the wait, against the owned nodes, with the cheapest point marked.
[[nodiscard]] QChart* hybrid_chart(const HybridCurve& curve, bool of_cost);
[[nodiscard]] QChart* offered_load_chart(const Audit& audit);
/// Replayed and recorded mean waits, side by side.
[[nodiscard]] QChart* backtest_chart(const std::vector<BacktestRow>& rows, const std::string& title);

/// The waits, or else the throughput, of the designs that a search found, against their cost.
[[nodiscard]] QChart* front_chart(const Comparison& front, bool of_waits);
[[nodiscard]] QChart* tornado_chart(const Uncertainty& uncertainty, const std::string& currency);

/// Predicted against measured, by source.
[[nodiscard]] QChart* accuracy_chart(const SeriesFit& fit);

/// The rate at each size: as measured, as fitted, and on the datasheet.
[[nodiscard]] QChart* curve_chart(const Curve& curve);

}  // namespace rackcast::ui
