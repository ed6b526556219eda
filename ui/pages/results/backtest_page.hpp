#pragma once

#include <QWidget>

#include "ui/shell/command_runner.hpp"
#include "ui/shell/plan_document.hpp"

class QLabel;
class QScrollArea;

namespace rackcast::ui {

/// Replays the trace on the current cluster, and compares the queue waits with the recorded ones.
class BacktestPage : public QWidget {
  Q_OBJECT

 public:
  explicit BacktestPage(PlanDocument& document);

  [[nodiscard]] CommandRunner& runner() { return runner_; }

 private:
  void build_form();
  void run(bool backtest, const QStringList& more_arguments = {});
  void show_result(const std::string& json);
  void show_nothing();

  PlanDocument& document_;
  CommandRunner runner_;
  std::optional<Plan> asked_;
  int repeats_ = 1;
  QScrollArea* form_;
  QScrollArea* result_;
  QLabel* stale_;
};

}  // namespace rackcast::ui
