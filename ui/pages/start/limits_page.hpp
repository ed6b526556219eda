#pragma once

#include <QWidget>

#include "ui/widgets/forms/field_form.hpp"

class QScrollArea;

namespace rackcast::ui {

/// Edits the limits that every candidate and every design of a search must keep: money, queue waits and the room.
class LimitsPage : public QWidget {
  Q_OBJECT

 public:
  explicit LimitsPage(PlanDocument& document);

 private:
  void build_form();

  PlanDocument& document_;
  QScrollArea* left_;
  QScrollArea* right_;
};

/// Adds the single budget, or the budgets by year, with a button that changes to the other without losing an amount.
void add_budget_form(PlanForm& form);
/// Adds the wait targets. Given `open`, they take few columns, and keep their other keys behind a button.
void add_target_form(PlanForm& form, OpenRows* open = nullptr);

}  // namespace rackcast::ui
