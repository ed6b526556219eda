#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/shell/command_runner.hpp"
#include "ui/widgets/forms/field_form.hpp"
#include "workloads/audit.hpp"

class QScrollArea;
class QVBoxLayout;

namespace rackcast::ui {

/// Shows the workload's form beside its audit, which is rerun in the background after each edit.
class WorkloadPage : public QWidget {
  Q_OBJECT

 public:
  explicit WorkloadPage(PlanDocument& document);

  /// Returns the audit, or nothing while the jobs are being read or if they cannot be read.
  [[nodiscard]] const std::optional<Audit>& audit() const { return audit_; }
  /// Returns why the jobs cannot be read, or an empty string.
  [[nodiscard]] const QString& failure() const { return failure_; }

 Q_SIGNALS:
  void comparison_wanted();
  void audit_changed();

 private:
  void inspect(const QStringList& more_arguments);
  void build_form();
  void show_findings();
  void add_audit(QVBoxLayout* column, const Audit& audit);

  PlanDocument& document_;
  CommandRunner runner_;
  QTimer typing_delay_, findings_delay_;
  std::optional<WorkloadSpec> inspected_;
  std::optional<Audit> audit_;
  QString failure_;
  OpenRows open_{[this] { build_form(); }};
  std::function<void()> update_findings_;
  QScrollArea* form_;
  QScrollArea* findings_;
};

}  // namespace rackcast::ui
