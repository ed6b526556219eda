#pragma once

#include <QWidget>

#include "ui/shell/command_runner.hpp"
#include "ui/shell/plan_document.hpp"

class QComboBox;
class QLabel;
class QScrollArea;

namespace rackcast::ui {

/// Charts the TCO and the queue wait against the number of owned nodes, with cloud bursting for the rest of the work.
class HybridTab : public QWidget {
  Q_OBJECT

 public:
  explicit HybridTab(PlanDocument& document);

  [[nodiscard]] CommandRunner& runner() { return runner_; }

 private:
  void follow_plan();
  void show_curve(const std::string& json);

  PlanDocument& document_;
  CommandRunner runner_;
  std::optional<Plan> plan_of_curve_;
  QComboBox* candidates_;
  QLabel* stale_notice_;
  QScrollArea* area_;
};

}  // namespace rackcast::ui
