#pragma once

#include <QWidget>

#include "ui/widgets/forms/field_form.hpp"

class QScrollArea;

namespace rackcast::ui {

/// Edits the rules by which jobs are queued: the policy, partitions, QoS, accounts, preemption and downtime.
class SchedulerPage : public QWidget {
  Q_OBJECT

 public:
  explicit SchedulerPage(PlanDocument& document);

 private:
  void build_settings();
  void build_lists();

  PlanDocument& document_;
  QScrollArea* settings_;
  QScrollArea* lists_;
  OpenRows open_{[this] { build_lists(); }};
};

}  // namespace rackcast::ui
