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
class VerdictDetails;
class WhatIfPanel;

/// The decision on one screen: the verdict, key figures, two charts and the options, beside what-ifs and findings.
class VerdictView : public QWidget {
  Q_OBJECT

 public:
  VerdictView(PlanDocument& document, LiveResult& result);

 Q_SIGNALS:
  void candidate_chosen(std::size_t candidate);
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
  VerdictDetails* details_;
  WhatIfPanel* what_ifs_;
  FindingsPane* findings_;
  std::function<void()> refresh_when_shown_;
  QString verdict_reason_;
  // The option that the user chose, and the one that the tiles describe. Only their identities are used.
  std::optional<OptionSummary> picked_, described_;
};

}  // namespace rackcast::ui
