#pragma once

#include <QWidget>

#include "simcore/planning/results/replay_result.hpp"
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
  /// Replays the trace, and compares the waits with the recorded ones if `backtest` is set.
  void run(bool backtest, const QStringList& more_arguments = {});
  /// Starts a backtest, unless the last replay was of the plan as it stands.
  void run_unless_current();
  [[nodiscard]] bool is_current() const { return asked_ == as_recorded(document_.plan()); }
  /// Returns the last replay, or nothing while it runs or if it failed.
  [[nodiscard]] const std::optional<ReplayResult>& result() const { return replay_; }
  [[nodiscard]] const QString& failure() const { return failure_; }

 Q_SIGNALS:
  void state_changed();

 private:
  void build_form();
  void take_result(const std::string& json);
  void show_result(const ReplayResult& result);
  void show_nothing();

  PlanDocument& document_;
  CommandRunner runner_;
  std::optional<Plan> asked_;
  std::optional<ReplayResult> replay_;
  QString failure_;
  int repeats_ = 1;
  QScrollArea* form_;
  QScrollArea* result_;
  QLabel* stale_;
  std::function<void()> show_replay_;
};

}  // namespace rackcast::ui
