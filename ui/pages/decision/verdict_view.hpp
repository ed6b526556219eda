#pragma once

#include <QWidget>
#include <array>

#include "simcore/reports/decision/decision_summary.hpp"
#include "ui/pages/decision/live_result.hpp"

class QHBoxLayout;
class QLabel;
class QPushButton;

namespace rackcast::ui {

class FigureTile;
class FindingsPane;
class OptionsView;
class WhatIfPanel;

/// The decision on one screen: the verdict, key figures, two charts and the options, beside what-ifs and findings.
class VerdictView : public QWidget {
  Q_OBJECT

 public:
  VerdictView(PlanDocument& document, LiveResult& result);

 Q_SIGNALS:
  /// `candidate` is an index into the plan's candidates, and is absent for the existing estate or for renting.
  void explanation_wanted(std::optional<std::size_t> candidate, const std::string& figure, const QString& label);
  void candidate_chosen(std::size_t candidate);
  void differences_wanted();
  void field_wanted(const std::string& path);
  void search_wanted();

 protected:
  void changeEvent(QEvent* event) override;

 private:
  [[nodiscard]] QWidget* build_main_column();
  void refresh();
  void choose(std::size_t row);
  void show_charts(const Comparison& comparison, const std::vector<OptionSummary>& options,
                   const OptionSummary& chosen);
  void show_reason();

  LiveResult& result_;
  QLabel* headline_;
  QLabel* reason_;
  QLabel* steps_;
  QPushButton* search_;
  std::array<FigureTile*, 4> tiles_{};
  QHBoxLayout* charts_;
  OptionsView* options_;
  WhatIfPanel* what_ifs_;
  FindingsPane* findings_;
  std::function<void()> refresh_when_shown_;
  QString verdict_reason_;
  std::optional<OptionSummary> picked_;  // the option that the user chose; only its identity is used
  std::optional<std::size_t> shown_candidate_;
};

}  // namespace rackcast::ui
