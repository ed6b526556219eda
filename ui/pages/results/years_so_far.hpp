#pragma once

#include <QWidget>

#include "ui/pages/decision/live_result.hpp"

class QScrollArea;

namespace rackcast::ui {

/// Shows the years that a running comparison has finished. It has no costs, ranks or recommendation.
class YearsSoFar : public QWidget {
  Q_OBJECT

 public:
  explicit YearsSoFar(const LiveResult& result);

 private:
  void build();

  const LiveResult& result_;
  QScrollArea* area_;
};

}  // namespace rackcast::ui
