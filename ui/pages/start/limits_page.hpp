#pragma once

#include <QWidget>

#include "ui/widgets/forms/field_form.hpp"

class QScrollArea;

namespace rackcast {
struct DefaultWait;
}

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
  void show_default(const DefaultWait& wait);

  PlanDocument& document_;
  QScrollArea* form_;
  SuggestionCard* suggestions_;
  double default_hours_ = 0;
  QString default_text_;
  OpenRows open_{[this] { build_form(); }};
};

}  // namespace rackcast::ui
