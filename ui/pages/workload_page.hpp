#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/command_runner.hpp"
#include "ui/plan_document.hpp"

class QScrollArea;

namespace rackcast::ui {

/// The workload's form beside its audit, which follows each edit in the background.
class WorkloadPage : public QWidget {
  Q_OBJECT

 public:
  explicit WorkloadPage(PlanDocument& document);

 private:
  void inspect(const QStringList& more_arguments);
  void show_audit(const std::string& json);

  PlanDocument& document_;
  CommandRunner runner_;
  QTimer pause_;
  std::optional<WorkloadSpec> inspected_;
  QScrollArea* form_;
  QScrollArea* audit_;
};

}  // namespace rackcast::ui
