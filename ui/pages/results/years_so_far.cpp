#include "ui/pages/results/years_so_far.hpp"

#include <QLabel>
#include <QScrollArea>
#include <QVBoxLayout>

#include "simcore/reports/studies/progress_text.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

YearsSoFar::YearsSoFar(const LiveResult& result) : result_(result), area_(make_scroll_area()) {
  setObjectName("years_so_far");
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(area_);
  connect(&result, &LiveResult::year_finished, this, when_shown(this, [this] { build(); }));
}

void YearsSoFar::build() {
  QVBoxLayout* column = refill(area_);
  const std::vector<FinishedYear>& years = result_.years();
  if (years.empty()) return;
  const bool is_brief = result_.shown() != nullptr;  // to leave room for the earlier result
  const std::vector<CandidateInYear>& candidates = years.front().candidates;
  const auto show = [&](const TextTable& table, const QString& title) {
    column->addWidget(make_label(title.arg(qt(table.title)), Tone::kHeading));
    auto* view = new TextTableView(table, !candidates.empty() && candidates.front().is_baseline);
    view->setAccessibleName(qt(table.title));
    column->addWidget(view);
  };
  if (!is_brief) show(finished_year_table(years.front()), "%1");
  if (is_brief || years.front().years > 1)
    show(years_so_far_table(years), is_brief ? tr("%1, for the changed plan") : QString("%1"));
  column->addStretch();
}

}  // namespace rackcast::ui
