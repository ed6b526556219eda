#pragma once

#include <QWidget>

#include "ui/plan_document.hpp"

class QScrollArea;

namespace rackcast::ui {

/// All that the candidates share: money, the room, the cloud and the scheduler.
class SitePage : public QWidget {
  Q_OBJECT

 public:
  explicit SitePage(PlanDocument& document);

 private:
  void build_site();
  void build_cloud_and_scheduler();

  PlanDocument& document_;
  QScrollArea* left_;
  QScrollArea* right_;
};

}  // namespace rackcast::ui
