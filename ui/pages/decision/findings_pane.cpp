#include "ui/pages/decision/findings_pane.hpp"

#include <QScrollArea>
#include <algorithm>

#include "simcore/reports/decision/decision_summary.hpp"
#include "ui/pages/decision/panel_parts.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

FindingsPane::FindingsPane(PlanDocument& document, LiveResult& result)
    : document_(document), result_(result), unit_(make_label({}, Tone::kQuiet)), list_(make_scroll_area()) {
  setObjectName("panel");
  unit_->setWordWrap(false);
  list_->viewport()->setBackgroundRole(QPalette::Base);
  list_->setAccessibleName(tr("Findings"));
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  panel_column(this, tr("Findings"), {unit_})->addWidget(list_, 1);
  // A fix is made for the plan that was compared, and may not suit an edited one.
  connect(&result, &LiveResult::state_changed, this, [this] { list_->setEnabled(result_.is_current()); });
}

void FindingsPane::refresh() {
  const LiveResult::Result* shown = result_.shown();
  if (shown == nullptr) return;
  const std::vector<RankedFinding> findings = ranked_findings(shown->comparison, shown->plan, document_.base());
  const auto has_stake = [](const RankedFinding& finding) { return finding.at_stake.has_value(); };
  show_text(unit_, std::ranges::none_of(findings, has_stake) ? QString()
                                                             : tr("%1 at stake").arg(qt(shown->comparison.currency)));
  QVBoxLayout* column = refill(list_);
  list_->widget()->setBackgroundRole(QPalette::Base);
  column->setContentsMargins(0, 0, 2, 0);
  column->setSpacing(7);
  for (const RankedFinding& finding : findings) column->addWidget(entry_of(finding, shown->comparison.currency));
  if (findings.empty()) column->addWidget(make_label(tr("Nothing needs your attention."), Tone::kQuiet));
  column->addStretch();
}

QWidget* FindingsPane::entry_of(const RankedFinding& finding, const std::string& currency) {
  auto* entry = new QFrame;
  entry->setObjectName("finding");
  entry->setProperty("severity", static_cast<int>(finding.severity));
  entry->setAccessibleName(qt(finding.title));
  // A fix changes the first of the options, so that one is named.
  const QString option = finding.fix && !finding.options.empty() ? ": " + qt(finding.options.front()) : QString();
  QLabel* title = make_label(for_window(qt(finding.title)) + option);
  QLabel* text = make_label(for_window(qt(finding.text)), Tone::kQuiet);
  title->setToolTip(plain_tip(text->text()));
  text->setVisible(false);
  auto* stake = new QLabel(finding.at_stake ? localized(qt(short_amount(finding.at_stake->amount()))) : QString());
  stake->setObjectName("panel_amount");
  stake->setToolTip(tr("The money at stake, in %1").arg(qt(currency)));

  QPushButton* more = text_link(tr("Why?"), [this, text, name = finding.title] {
    text->setVisible(text->isHidden());
    text->isHidden() ? void(open_.erase(name)) : void(open_.insert(name));
  });
  auto* buttons = new QHBoxLayout;
  buttons->setSpacing(10);
  auto* grid = new QGridLayout(entry);
  if (const auto& fix = finding.fix) {
    constexpr qsizetype kLongestBesideOthers = 28;
    QPushButton* button = text_link(for_window(qt(fix->label)), [this, apply = fix->apply] {
      if (!result_.pinned()) result_.pin();
      document_.restructure(apply);
      result_.hurry();
    });
    button->text().size() > kLongestBesideOthers ? grid->addWidget(button, 2, 0, 1, 2, Qt::AlignLeft)
                                                 : buttons->addWidget(button);
  }
  buttons->addWidget(text_link(finding.fix ? tr("Edit") : tr("Go to the field"),
                               [this, path = finding.path] { Q_EMIT field_wanted(path); }));
  buttons->addWidget(more);
  buttons->addStretch();

  grid->setContentsMargins(7, 0, 0, 0);
  grid->setSpacing(2);
  grid->setColumnStretch(0, 1);
  grid->addWidget(title, 0, 0);
  grid->addWidget(stake, 0, 1, Qt::AlignTop);
  grid->addWidget(text, 1, 0, 1, 2);
  grid->addLayout(buttons, 3, 0, 1, 2);
  text->setVisible(open_.contains(finding.title));
  return entry;
}

}  // namespace rackcast::ui
