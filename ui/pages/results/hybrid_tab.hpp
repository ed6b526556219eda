#pragma once

#include <QWidget>

#include "ui/shell/command_runner.hpp"
#include "ui/shell/plan_document.hpp"

class QComboBox;
class QLabel;
class QScrollArea;

namespace rackcast::ui {

/// Cost and wait against the number of owned nodes.
class HybridTab : public QWidget {
  Q_OBJECT

 public:
  /// `cache` is the folder that keeps replays, or empty.
  HybridTab(PlanDocument& document, const QString& cache);

  [[nodiscard]] CommandRunner& runner() { return runner_; }

 private:
  void follow_plan();
  void show_curve(const std::string& json);

  PlanDocument& document_;
  CommandRunner runner_;
  std::optional<Plan> asked_;
  QComboBox* candidates_;
  QLabel* stale_;
  QScrollArea* area_;
};

}  // namespace rackcast::ui
