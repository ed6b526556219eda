#pragma once

#include <QTabWidget>

namespace rackcast::ui {

class PlanDocument;

/// Will a model fit, and how fast? It stands apart from the plan. A last tab shows how accurate the answers are.
class EstimatorPage : public QTabWidget {
  Q_OBJECT

 public:
  /// It takes the open plan's profiles, and nothing else from it.
  explicit EstimatorPage(const PlanDocument& document);
};

}  // namespace rackcast::ui
