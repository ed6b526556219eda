#pragma once

#include <QStackedWidget>

#include "ui/pages/decision/live_result.hpp"

class QScrollArea;

namespace rackcast::ui {

class ExplanationView;

/// The lower part of the decision screen. It shows an overview, or in its place an explanation or the differences from
/// the pinned result, so that the what-if controls stay at hand.
class VerdictDetails : public QStackedWidget {
  Q_OBJECT

 public:
  VerdictDetails(PlanDocument& document, const LiveResult& result, QWidget* overview);

  /// `candidate` is an index into the plan's candidates, and is absent for the existing estate or for renting.
  void explain(std::optional<std::size_t> candidate, const std::string& figure, const QString& label);
  void show_differences();
  [[nodiscard]] bool is_explaining() const;

 Q_SIGNALS:
  void field_wanted(const std::string& path);

 private:
  void follow_result();

  const PlanDocument& document_;
  const LiveResult& result_;
  ExplanationView* explanation_;
  QScrollArea* differences_;
};

}  // namespace rackcast::ui
