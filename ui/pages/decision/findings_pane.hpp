#pragma once

#include <QFrame>
#include <set>

#include "simcore/reports/findings/ranked_findings.hpp"
#include "ui/pages/decision/live_result.hpp"

class QLabel;
class QScrollArea;

namespace rackcast::ui {

/// Lists the findings of the shown result by the money at stake, each with a button that fixes it or goes to its field.
class FindingsPane : public QFrame {
  Q_OBJECT

 public:
  FindingsPane(PlanDocument& document, LiveResult& result);

  void refresh();

 Q_SIGNALS:
  void field_wanted(const std::string& path);

 private:
  [[nodiscard]] QWidget* entry_of(const RankedFinding& finding, const std::string& currency);

  PlanDocument& document_;
  LiveResult& result_;
  QLabel* unit_;
  QScrollArea* list_;
  std::set<std::string> open_;  // the titles of the findings whose texts show
};

}  // namespace rackcast::ui
