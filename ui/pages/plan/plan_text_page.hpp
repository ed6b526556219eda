#pragma once

#include <QWidget>

#include "ui/shell/plan_document.hpp"

class QLabel;
class QPlainTextEdit;

namespace rackcast::ui {

/// Edits the plan as JSON, for keys that have no form. The text takes effect whenever it is a valid plan.
class PlanTextPage : public QWidget {
  Q_OBJECT

 public:
  explicit PlanTextPage(PlanDocument& document);

  /// Returns whether the editor holds text that is not a valid plan, and so is not in the document.
  [[nodiscard]] bool has_draft() const;

 private:
  void show_plan();
  void take_text();

  PlanDocument& document_;
  QPlainTextEdit* editor_;
  QLabel* error_;
  bool taking_ = false;
};

}  // namespace rackcast::ui
