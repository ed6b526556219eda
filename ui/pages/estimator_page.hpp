#pragma once

#include <QTabWidget>

namespace rackcast::ui {

/// Will a model fit, and how fast? It stands apart from the plan. A last tab shows how accurate the answers are.
class EstimatorPage : public QTabWidget {
  Q_OBJECT

 public:
  EstimatorPage();
};

}  // namespace rackcast::ui
