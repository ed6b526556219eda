#include "ui/pages/results/years_so_far.hpp"

#include <QLabel>
#include <QScrollArea>
#include <QVBoxLayout>

#include "simcore/reports/studies/progress_text.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

YearsSoFar::YearsSoFar() : area_(make_scroll_area()), update_(when_shown(this, [this] { build(); })) {
  setObjectName("years_so_far");
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(area_);
}

void YearsSoFar::restart(bool is_brief) {
  years_.clear();
  is_brief_ = is_brief;
}

void YearsSoFar::add(FinishedYear year) {
  years_.push_back(std::move(year));
  update_();
}

void YearsSoFar::build() {
  QVBoxLayout* column = refill(area_);
  if (years_.empty()) return;
  const std::vector<CandidateInYear>& candidates = years_.front().candidates;
  const auto show = [&](const TextTable& table, const QString& title) {
    column->addWidget(make_label(title.arg(qt(table.title)), Tone::kHeading));
    auto* view = new TextTableView(table, !candidates.empty() && candidates.front().is_baseline);
    view->setAccessibleName(qt(table.title));
    column->addWidget(view);
  };
  if (!is_brief_) show(finished_year_table(years_.front()), "%1");
  if (is_brief_ || years_.front().years > 1)
    show(years_so_far_table(years_), is_brief_ ? tr("%1, for the changed plan") : QString("%1"));
  column->addStretch();
}

}  // namespace rackcast::ui
