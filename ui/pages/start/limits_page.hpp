#pragma once

#include <QWidget>

#include "ui/widgets/forms/field_form.hpp"

class QScrollArea;

namespace rackcast::ui {

class SuggestionCard;
class WorkloadPage;

/// Asks for the limits that every candidate must keep, which are money, the room and queue waits, and then suggests
/// candidates within them.
class LimitsPage : public QWidget {
  Q_OBJECT

 public:
  /// The audit of `jobs` gives today's wait.
  LimitsPage(PlanDocument& document, const WorkloadPage& jobs);

  [[nodiscard]] SuggestionCard& suggestions() { return *suggestions_; }

 private:
  void build_form();
  void add_room(QVBoxLayout* column);
  void add_wait(QVBoxLayout* column);
  void add_first_target(PlanForm& form, const WaitTarget& shown);
  void add_outlook(QVBoxLayout* column);
  void take_audit(const WorkloadPage& jobs);

  PlanDocument& document_;
  QScrollArea* form_;
  SuggestionCard* suggestions_;
  double default_hours_;
  QString default_text_;
  OpenRows open_{[this] { build_form(); }};
};

/// Adds the single budget, or the budgets by year, with a button that changes to the other without losing an amount.
void add_budget_form(PlanForm& form);
/// Adds the wait targets. Given `open`, they take few columns, and keep their other keys behind a button.
void add_target_form(PlanForm& form, OpenRows* open = nullptr);

}  // namespace rackcast::ui
