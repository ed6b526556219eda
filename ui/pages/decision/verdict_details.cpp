#include "ui/pages/decision/verdict_details.hpp"

#include <QLabel>
#include <QScrollArea>
#include <QVBoxLayout>

#include "simcore/reports/decision/what_if_text.hpp"
#include "simcore/reports/fleet_report.hpp"
#include "ui/pages/tools/explanation_view.hpp"
#include "ui/widgets/forms/plan_form.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

VerdictDetails::VerdictDetails(PlanDocument& document, const LiveResult& result, QWidget* overview)
    : document_(document),
      result_(result),
      explanation_(new ExplanationView(document)),
      differences_(make_scroll_area()) {
  addWidget(overview);
  addWidget(explanation_);
  addWidget(differences_);
  connect(explanation_, &ExplanationView::closed, this, [this] { setCurrentIndex(0); });
  connect(explanation_, &ExplanationView::field_wanted, this, &VerdictDetails::field_wanted);
  connect(&result, &LiveResult::shown_changed, this, &VerdictDetails::follow_result);
}

bool VerdictDetails::is_explaining() const { return currentWidget() == explanation_; }

void VerdictDetails::follow_result() {
  const LiveResult::Result* shown = result_.shown();
  if (shown == nullptr) return setCurrentIndex(0);
  if (currentWidget() == differences_) show_differences();
  if (is_explaining() && result_.is_fresh()) explanation_->update_comparison(with_baseline_first(shown->comparison));
}

void VerdictDetails::explain(std::optional<std::size_t> candidate, const std::string& figure, const QString& label) {
  const LiveResult::Result* shown = result_.shown();
  if (shown == nullptr) return;
  setCurrentWidget(explanation_);
  const std::size_t first = shown->comparison.baseline ? 1 : 0;
  explanation_->show_figure(with_baseline_first(shown->comparison), candidate ? first + *candidate : 0, figure, label);
}

void VerdictDetails::show_differences() {
  const auto& pinned = result_.pinned();
  const LiveResult::Result* shown = result_.shown();
  if (!pinned || shown == nullptr) return setCurrentIndex(0);
  QVBoxLayout* column = refill(differences_);
  column->setContentsMargins({});
  auto* heading = new QHBoxLayout;
  heading->addWidget(make_label(tr("Differences from the pinned result"), Tone::kHeading), 1);
  heading->addWidget(button_row({{tr("Close"), [this] { setCurrentIndex(0); }}}));
  column->addLayout(heading);
  auto* table = new TextTableView(
      difference_table(pinned->comparison, pinned->plan, shown->comparison, shown->plan, document_.base()));
  table->setObjectName("differences");
  column->addWidget(table);
  column->addStretch();
  setCurrentWidget(differences_);
}

}  // namespace rackcast::ui
