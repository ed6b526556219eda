#pragma once

#include <QWidget>

#include "ui/shell/plan_document.hpp"

class QScrollArea;

namespace rackcast::ui {

class PlanForm;

/// Edits the inference services that every candidate must run alongside its jobs.
class ServicesPage : public QWidget {
  Q_OBJECT

 public:
  explicit ServicesPage(PlanDocument& document);

 private:
  void build_form();
  void add_service(PlanForm& form, std::size_t index);

  PlanDocument& document_;
  QScrollArea* left_;
  QScrollArea* right_;
};

}  // namespace rackcast::ui
