#pragma once

#include <QWidget>

#include "simcore/planning/results/result.hpp"
#include "ui/shell/command_runner.hpp"
#include "ui/shell/plan_document.hpp"

class QLabel;

namespace rackcast::ui {

/// Runs the design search. Clicking a result adds it to the plan as a candidate.
class SearchPage : public QWidget {
  Q_OBJECT

 public:
  /// `cache` is the folder of cached replays, or empty for none.
  SearchPage(PlanDocument& document, QString cache);

  [[nodiscard]] CommandRunner& runner() { return runner_; }

 private:
  void build_form();
  void run();
  void show_introduction();
  void show_front();
  void adopt_design(std::size_t index);

  PlanDocument& document_;
  QString cache_;
  CommandRunner runner_;
  std::optional<Plan> asked_;
  Comparison front_;
  QScrollArea* form_;
  QScrollArea* result_;
  QLabel* stale_;
  QLabel* added_;
};

}  // namespace rackcast::ui
