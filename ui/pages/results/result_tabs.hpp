#pragma once

#include <QString>
#include <functional>

#include "simcore/reports/report.hpp"

class QChart;
class QVBoxLayout;

// The contents of the Roadmap and Details tabs of the Decision step.
namespace rackcast::ui {

/// The comparison to show, and the layout of the tab that shows it.
struct ResultView {
  const Comparison& comparison;       ///< with its baseline, if it has one, as the first candidate
  std::optional<std::size_t> chosen;  ///< the candidate to show in detail; none if every simulation failed
  QVBoxLayout* column;
  std::function<void(std::size_t candidate, const std::string& figure, const QString& label)> explain;

  /// Appends a table, with its title if `titled` is set. Choosing a number in it calls `explain`.
  void add(const TextTable& table, bool titled = true) const;
  /// Appends a row of charts.
  void add(const std::vector<QChart*>& charts) const;
};

using ResultTab = std::function<void(const ResultView&)>;

/// `result` is the comparison without the baseline among its candidates.
void summary_tab(const ResultView& view, const Comparison& result);
void timeline_tab(const ResultView& view);
void uncertainty_tab(const ResultView& view);
void waits_tab(const ResultView& view);
void utilization_tab(const ResultView& view);
void costs_tab(const ResultView& view);
void years_tab(const ResultView& view);
void own_or_rent_tab(const ResultView& view);
void facility_tab(const ResultView& view);
void assumptions_tab(const ResultView& view);

}  // namespace rackcast::ui
