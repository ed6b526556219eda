#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/shell/command_runner.hpp"
#include "ui/shell/plan_document.hpp"
#include "workloads/audit.hpp"

class QScrollArea;
class QVBoxLayout;

namespace rackcast::ui {

/// The workload's form beside its audit, which follows each edit in the background.
class WorkloadPage : public QWidget {
  Q_OBJECT

 public:
  explicit WorkloadPage(PlanDocument& document);

  /// Absent while the jobs are being read, and where they cannot be.
  [[nodiscard]] const std::optional<Audit>& audit() const { return audit_; }

 Q_SIGNALS:
  void comparison_wanted();

 private:
  void inspect(const QStringList& more_arguments);
  void show_findings();
  void add_audit(QVBoxLayout* column, const Audit& audit);

  PlanDocument& document_;
  CommandRunner runner_;
  QTimer pause_, own_turn_;
  std::optional<WorkloadSpec> inspected_;
  std::optional<Audit> audit_;
  QString failure_;
  std::function<void()> update_findings_;
  QScrollArea* form_;
  QScrollArea* findings_;
};

}  // namespace rackcast::ui
