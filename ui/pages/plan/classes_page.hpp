#pragma once

#include <QWidget>

#include "ui/shell/plan_document.hpp"

class QScrollArea;

namespace rackcast::ui {

class ClassAdvice;

/// Edits the assumptions of each job class, and the rules that assign classes to jobs.
class ClassesPage : public QWidget {
  Q_OBJECT

 public:
  explicit ClassesPage(PlanDocument& document);

 private:
  void build_class();
  void build_rules();
  void derive_class();

  PlanDocument& document_;
  ClassAdvice* advice_;
  QScrollArea* class_;
  QScrollArea* rules_;
  std::string chosen_;  // empty until the page is first shown with this plan
};

}  // namespace rackcast::ui
