#pragma once

#include <QTabWidget>

namespace rackcast::ui {

class PlanDocument;

/// Estimates whether a model fits in GPU memory and how fast it runs. The last tab shows how accurate the estimates
/// are.
class EstimatorPage : public QTabWidget {
  Q_OBJECT

 public:
  /// The estimates use the open plan's calibration profiles, and nothing else from that plan.
  explicit EstimatorPage(const PlanDocument& document);
};

}  // namespace rackcast::ui
