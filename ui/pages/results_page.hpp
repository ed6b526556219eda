#pragma once

#include <QWidget>
#include <optional>

#include "simcore/planning/result.hpp"
#include "ui/command_runner.hpp"
#include "ui/plan_document.hpp"

class QLabel;
class QScrollArea;
class QTabWidget;

namespace rackcast::ui {

class HybridTab;

/// Runs the comparison, and shows it.
class ResultsPage : public QWidget {
  Q_OBJECT

 public:
  explicit ResultsPage(PlanDocument& document);

  void run();
  [[nodiscard]] CommandRunner& runner() { return runner_; }
  [[nodiscard]] CommandRunner& hybrid_runner();
  [[nodiscard]] const std::optional<Comparison>& comparison() const { return comparison_; }

 private:
  void update_status();
  void show_summary(const Comparison& comparison);
  void show_charts(const Comparison& comparison);
  void show_details(const Comparison& comparison);

  PlanDocument& document_;
  CommandRunner runner_;
  std::optional<Comparison> comparison_;
  Plan running_plan_, shown_plan_;
  std::optional<KeptPrices> prices_before_;  // the next save
  QLabel* status_;
  QLabel* error_;
  QTabWidget* tabs_;
  QScrollArea *summary_, *charts_, *costs_, *years_, *facility_, *assumptions_;
  HybridTab* hybrid_;
};

}  // namespace rackcast::ui
