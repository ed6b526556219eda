#pragma once

#include <QWidget>

#include "ui/pages/decision/live_result.hpp"
#include "ui/pages/results/result_tabs.hpp"

class QComboBox;
class QLabel;
class QListWidget;
class QScrollArea;
class QTabWidget;

namespace rackcast::ui {

class ExplanationView;
class HybridTab;
class VerdictView;
class YearsSoFar;

/// The Decision step: the verdict on one screen, a candidate's roadmap, and the tables and charts behind them.
class DecisionPage : public QWidget {
  Q_OBJECT

 public:
  DecisionPage(PlanDocument& document, LiveResult& result);

  [[nodiscard]] CommandRunner& hybrid_runner();

 Q_SIGNALS:
  void field_wanted(const std::string& path);
  void search_wanted();

 private:
  /// Returns an area that `build` fills from the last comparison, whenever that changes.
  [[nodiscard]] QScrollArea* area_of(const ResultTab& build);
  [[nodiscard]] QWidget* build_details();
  void add_ranges_form(const ResultView& view);
  void connect_verdict();
  void show_result();
  void update_areas();
  [[nodiscard]] QString status() const;
  void update_status();
  void show_explanation(std::size_t candidate, const std::string& figure, const QString& label);

  PlanDocument& document_;
  LiveResult& result_;
  Comparison with_baseline_;  // the last comparison, with its baseline as the first candidate
  int draws_;
  std::vector<std::function<void()>> update_areas_;
  std::vector<int> job_sections_;  // those that a plan with only services does not have
  QLabel* status_;
  QLabel* error_;
  YearsSoFar* so_far_;
  QTabWidget* tabs_;
  VerdictView* verdict_;
  QListWidget* sections_;
  QComboBox* chosen_;
  ExplanationView* explanation_;
  HybridTab* hybrid_;
};

}  // namespace rackcast::ui
