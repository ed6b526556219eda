#pragma once

#include <QTimer>
#include <QWidget>
#include <optional>

#include "ui/pages/results/result_tabs.hpp"
#include "ui/shell/command_runner.hpp"
#include "ui/shell/plan_document.hpp"

class QComboBox;
class QLabel;
class QScrollArea;
class QTabWidget;

namespace rackcast::ui {

class HybridTab;
class YearsSoFar;

/// Runs the comparison and shows its results. It runs the comparison again after each edit of the plan.
class ResultsPage : public QWidget {
  Q_OBJECT

 public:
  explicit ResultsPage(PlanDocument& document);

  void run();
  /// Stops the running comparison, and any that is scheduled. The next edit schedules a new one.
  void cancel();
  void set_follows_edits(bool on);
  [[nodiscard]] CommandRunner& runner() { return runner_; }
  [[nodiscard]] CommandRunner& hybrid_runner();
  [[nodiscard]] CommandRunner& draws_runner() { return draws_runner_; }
  [[nodiscard]] const std::optional<Comparison>& comparison() const { return comparison_; }
  /// Returns whether the results match the current plan.
  [[nodiscard]] bool is_fresh() const { return comparison_ && shown_plan_ == document_.plan(); }

 Q_SIGNALS:
  void compared();

 private:
  /// Returns the index of the tab.
  int add_tab(const QString& title, const ResultTab& build);
  void follow_document();
  void add_draws_tab();
  void show_result(const std::string& json, const Plan& plan);
  [[nodiscard]] QString running_status() const;
  void update_status();
  void show_explanation(std::size_t candidate, const std::string& figure, const QString& label);

  PlanDocument& document_;
  CommandRunner runner_, draws_runner_;
  QTimer pause_;
  bool follows_edits_ = true;
  bool was_run_ = false;
  std::optional<Comparison> comparison_;
  Comparison with_baseline_;  // what the tabs show: `comparison_` with its baseline as the first candidate
  Plan running_plan_, shown_plan_, drawn_plan_;
  int draws_;
  std::optional<KeptPrices> prices_before_;  // the plan's kept prices, before the next save changes them
  std::vector<std::function<void()>> update_tabs_;
  std::vector<int> job_tabs_;  // the tabs that a plan with only services does not have
  QLabel* status_;
  QLabel* error_;
  YearsSoFar* so_far_;
  QTabWidget* tabs_;
  QComboBox* chosen_;
  QScrollArea* explanation_;
  HybridTab* hybrid_;
};

}  // namespace rackcast::ui
