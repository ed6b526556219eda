#pragma once

#include <QWidget>

#include "simcore/planning/results/finished_year.hpp"

class QScrollArea;

namespace rackcast::ui {

/// Shows the years that a running comparison has finished. It has no costs, ranks or recommendation.
class YearsSoFar : public QWidget {
  Q_OBJECT

 public:
  YearsSoFar();

  /// Forgets all years. A brief view has only one row for each year, to leave room for earlier results.
  void restart(bool is_brief);
  void add(FinishedYear year);
  [[nodiscard]] const std::vector<FinishedYear>& years() const { return years_; }

 private:
  void build();

  QScrollArea* area_;
  std::function<void()> update_;
  std::vector<FinishedYear> years_;
  bool is_brief_ = false;
};

}  // namespace rackcast::ui
