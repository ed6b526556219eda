#pragma once

#include <QString>
#include <functional>

#include "simcore/reports/report.hpp"

class QChart;
class QVBoxLayout;

// What each tab of the results holds.
namespace rackcast::ui {

struct ResultView {
  const Comparison& comparison;
  std::optional<std::size_t> chosen;  ///< to show in detail; none where every simulation failed
  QVBoxLayout* column;
  std::function<void(std::size_t candidate, const std::string& figure, const QString& label)> explain;

  /// Under its title, with each number leading to its explanation.
  void add(const TextTable& table, bool titled = true) const;
  /// Side by side.
  void add(const std::vector<QChart*>& charts) const;
};

using ResultTab = std::function<void(const ResultView&)>;

void summary_tab(const ResultView& view);
void uncertainty_tab(const ResultView& view);
void waits_tab(const ResultView& view);
void use_tab(const ResultView& view);
void costs_tab(const ResultView& view);
void years_tab(const ResultView& view);
void own_or_rent_tab(const ResultView& view);
void facility_tab(const ResultView& view);
void assumptions_tab(const ResultView& view);

}  // namespace rackcast::ui
