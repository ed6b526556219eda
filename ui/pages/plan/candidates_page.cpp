#include "ui/pages/plan/candidates_page.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QTabBar>
#include <utility>

#include "simcore/compat/compare.hpp"
#include "simcore/planning/comparison/starter.hpp"
#include "simcore/reports/explain.hpp"
#include "ui/pages/plan/fleet_outline.hpp"
#include "ui/pages/plan/hardware_form.hpp"
#include "ui/widgets/forms/reveal_field.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// Says so if a candidate differs from another only by its name.
QString note_on_twin(const Plan& plan, std::size_t index) {
  Candidate renamed = plan.candidates[index];
  for (const Candidate& other : plan.candidates) {
    renamed.name = other.name;
    if (&other != &plan.candidates[index] && renamed == other)
      return QObject::tr("This candidate is the same as \"%1\". Change one of them, or remove it.").arg(qt(other.name));
  }
  return {};
}

}  // namespace

CandidatesPage::CandidatesPage(PlanDocument& document)
    : document_(document),
      side_by_side_(new QVBoxLayout),
      tabs_(new QTabBar),
      form_(make_scroll_area()),
      drawings_(make_scroll_area()),
      limits_(make_label({}, Tone::kWarning)) {
  tabs_->setAccessibleName(tr("Candidate to edit"));
  tabs_->setProperty(kListPathProperty, "candidates");
  tabs_->setExpanding(false);
  tabs_->setDocumentMode(true);
  tabs_->setElideMode(Qt::ElideNone);  // tabs that do not fit scroll, because names often begin alike
  limits_->setObjectName("limits");
  const auto duplicate = [this] {
    if (const auto index = chosen()) add(document_.plan().candidates[*index]);
  };
  const auto add_new = [this] {
    if (document_.plan().existing) return add({tr("Addition").toStdString(), {{{"H100-SXM", 8, 1}}}});
    add({"32 H100, InfiniBand", {{{"H100-SXM", 8, 4}}, kDefaultFabric, {}, {}, {{"nfs-nvme", 200}}}});
  };
  QWidget* buttons =
      button_row({{tr("Vary this"), [] {}}, {tr("Duplicate"), duplicate}, {tr("Add"), add_new}, {tr("Remove"), [this] {
                                                                                                   remove();
                                                                                                 }}});
  auto* variations = new QMenu(this);
  buttons->findChild<QPushButton*>()->setMenu(variations);
  connect(variations, &QMenu::aboutToShow, this, [this, variations] { offer_variations(variations); });

  auto* bar = new QHBoxLayout;
  bar->addWidget(tabs_, 1);
  bar->addWidget(buttons);
  auto* top = new QVBoxLayout;
  top->setContentsMargins(14, 10, 14, 0);
  top->setSpacing(8);
  top->addLayout(side_by_side_);
  top->addLayout(bar);
  top->addWidget(limits_);
  drawings_->setFixedWidth(kOutlineWidth);
  auto* bottom = new QHBoxLayout;
  bottom->addWidget(form_, 1);
  bottom->addWidget(drawings_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(top);
  layout->addLayout(bottom, 1);

  connect(tabs_, &QTabBar::currentChanged, this, [this] {
    open_.rows.clear();
    build_form();
    show_chosen();
  });
  connect(&document, &PlanDocument::changed, this, when_shown(this, [this] { show_all(); }));
  rebuild_with_plan(document, this, [this] { build_form(); });
}

std::optional<std::size_t> CandidatesPage::chosen() const {
  const std::size_t count = document_.plan().candidates.size();
  return count == 0 ? std::nullopt
                    : std::optional(std::min(count - 1, static_cast<std::size_t>(std::max(0, tabs_->currentIndex()))));
}

void CandidatesPage::add(Candidate candidate) {
  document_.edit([&](Plan& plan) { add_candidate(plan, std::move(candidate)); });
  tabs_->count() == 1 ? build_form() : tabs_->setCurrentIndex(tabs_->count() - 1);
}

void CandidatesPage::remove() {
  if (const auto index = chosen())
    document_.restructure([at = static_cast<std::ptrdiff_t>(*index)](Plan& plan) {
      plan.candidates.erase(plan.candidates.begin() + at);
    });
}

void CandidatesPage::offer_variations(QMenu* menu) {
  qDeleteAll(menu->findChildren<QMenu*>());
  const auto index = chosen();
  if (!index) return;
  const Candidate& candidate = document_.plan().candidates[*index];
  const QStringList titles{tr("&GPU"), tr("Number of &nodes"), tr("&Fabric"), tr("&Storage")};
  for (const std::string& axis : variation_axes()) {
    QMenu* values = menu->addMenu(titles.at(menu->actions().size()));
    for (const std::string& value : variations_in(document_.plan(), candidate, axis, document_.catalog())) {
      QAction* action = values->addAction(qt(value).replace("&", "&&"));
      try {
        connect(action, &QAction::triggered, this,
                [this, other = varied(candidate, axis, value, document_.catalog())] { add(other); });
      } catch (const InputError&) {
        action->setEnabled(false);  // this variation cannot be built
      }
    }
  }
}

void CandidatesPage::show_all() {
  const std::vector<Candidate>& candidates = document_.plan().candidates;
  const QSignalBlocker quiet(tabs_);
  while (tabs_->count() > std::ssize(candidates)) tabs_->removeTab(tabs_->count() - 1);
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    if (std::cmp_equal(index, tabs_->count())) tabs_->addTab(swatch_of(series_colour(index)), {});
    constexpr int kWidestName = 280;
    const QString name = qt(candidates[index].name);
    tabs_->setTabText(static_cast<int>(index),
                      fontMetrics().elidedText(name, Qt::ElideMiddle, kWidestName).replace("&", "&&"));
    tabs_->setTabToolTip(static_cast<int>(index), plain_tip(name));
  }
  if (table_ != nullptr) {
    table_->hide();
    std::exchange(table_, nullptr)->deleteLater();
  }
  if (!candidates.empty()) {
    table_ = new TextTableView(design_table(document_.plan(), document_.catalog()));
    side_by_side_->addWidget(table_);
    connect(table_, &TextTableView::cell_chosen, this, [this](std::size_t, std::size_t column) {
      if (column > 0) tabs_->setCurrentIndex(static_cast<int>(column) - 1);
    });
  }
  show_chosen();
}

void CandidatesPage::show_chosen() {
  QVBoxLayout* column = refill(drawings_);
  const Plan& plan = document_.plan();
  const auto index = chosen();
  std::vector<std::string> limits;
  try {
    if (index) {
      const Purchase purchase = price_purchase(plan, plan.candidates[*index], document_.catalog());
      limits = purchase.violations;
      limits.insert(limits.end(), purchase.cluster.warnings.begin(), purchase.cluster.warnings.end());
      add_fleet_outline(column, purchase, plan, document_.catalog(), drawn_year_);
    }
  } catch (const InputError&) {
    column->addWidget(
        make_label(tr("This candidate cannot be built. Correct its settings to see the drawings."), Tone::kQuiet));
  }
  column->addStretch();
  show_text(limits_, (as_lines(limits) + '\n' + (index ? note_on_twin(plan, *index) : QString())).trimmed());
}

void CandidatesPage::build_form() {
  QVBoxLayout* column = refill(form_);
  const auto index = chosen();
  if (!index) {
    column->addWidget(
        make_label(document_.plan().existing ? tr("This plan has no candidates. Choose Add to describe an addition to "
                                                  "the existing estate, or let \"Find a design\" search for one.")
                                             : tr("This plan has no candidates. Choose Add to describe a cluster."),
                   Tone::kQuiet),
        0, Qt::AlignTop);
    return;
  }
  PlanForm form(document_, column);
  HardwareForm hardware(form, index, open_);
  hardware.fields().rows({"name"});
  auto* name = column->parentWidget()->findChild<QLineEdit*>();
  connect(&document_, &PlanDocument::changed, name, [this, name, at = *index] {  // the name follows the hardware
    const std::vector<Candidate>& candidates = document_.plan().candidates;
    if (at >= candidates.size() || name->text().trimmed() == qt(candidates[at].name)) return;
    const QSignalBlocker quiet(name);
    name->setText(qt(candidates[at].name));
  });
  hardware.add_node_groups();
  hardware.add_network_and_storage();
  hardware.add_estate_changes();
  hardware.add_other_settings();
  column->addStretch();
}

}  // namespace rackcast::ui
