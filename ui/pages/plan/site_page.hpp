#pragma once

#include <QWidget>

#include "ui/shell/plan_document.hpp"

class QScrollArea;

namespace rackcast::ui {

/// Edits the settings that all candidates share: the machine room, its running costs and node failures.
class SitePage : public QWidget {
  Q_OBJECT

 public:
  explicit SitePage(PlanDocument& document);

 private:
  void build_room();
  void build_costs();

  PlanDocument& document_;
  QScrollArea* left_;
  QScrollArea* right_;
};

}  // namespace rackcast::ui
