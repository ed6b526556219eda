#pragma once

#include <QWidget>

#include "ui/shell/plan_document.hpp"

class QLabel;
class QPlainTextEdit;

namespace rackcast::ui {

/// The plan as JSON, for the keys that have no form. Text that is a sound plan takes effect as one types.
class PlanTextPage : public QWidget {
  Q_OBJECT

 public:
  explicit PlanTextPage(PlanDocument& document);

  /// Typed text that is no plan yet, and so is not in the document.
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
