#pragma once

#include <QWidget>

#include "ui/shell/plan_document.hpp"

class QScrollArea;

namespace rackcast::ui {

/// Edits the financial and cloud terms on which owning and renting are priced.
class MoneyPage : public QWidget {
  Q_OBJECT

 public:
  explicit MoneyPage(PlanDocument& document);

 private:
  void build_money();
  void build_cloud();

  PlanDocument& document_;
  QScrollArea* left_;
  QScrollArea* right_;
};

}  // namespace rackcast::ui
