#include "ui/pages/plan/candidates_page.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QTabBar>
#include <utility>

#include "simcore/compat/compare.hpp"
#include "simcore/planning/comparison/starter.hpp"
#include "simcore/reports/explain.hpp"
#include "ui/pages/plan/workload_form.hpp"
#include "ui/widgets/cluster_drawings.hpp"
#include "ui/widgets/plan_form.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

CandidatesPage::CandidatesPage(PlanDocument& document)
    : document_(document),
      side_by_side_(new QVBoxLayout),
      tabs_(new QTabBar),
      form_(make_scroll_area()),
      drawings_(make_scroll_area()),
      limits_(make_label({}, Tone::kWarning)) {
  tabs_->setAccessibleName(tr("Candidate to edit"));
  tabs_->setExpanding(false);
  tabs_->setDocumentMode(true);
  tabs_->setElideMode(Qt::ElideRight);
  limits_->setObjectName("limits");
  const auto duplicate = [this] {
    if (const auto index = chosen()) add(document_.plan().candidates[*index]);
  };
  const auto add_new = [this] {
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
  drawings_->setFixedWidth(310);
  auto* bottom = new QHBoxLayout;
  bottom->addWidget(form_, 1);
  bottom->addWidget(drawings_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(top);
  layout->addLayout(bottom, 1);

  connect(tabs_, &QTabBar::currentChanged, this, [this] {
    build_form();
    show_chosen();
  });
  connect(&document, &PlanDocument::changed, this, when_shown(this, [this] { show_all(); }));
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_form(); }));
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
    for (const std::string& value : variations(candidate, axis, document_.catalog())) {
      QAction* action = values->addAction(qt(value).replace("&", "&&"));
      try {
        connect(action, &QAction::triggered, this,
                [this, other = varied(candidate, axis, value, document_.catalog())] { add(other); });
      } catch (const InputError&) {
        action->setEnabled(false);  // it could not be built
      }
    }
  }
}

void CandidatesPage::show_all() {
  const std::vector<Candidate>& candidates = document_.plan().candidates;
  const QSignalBlocker quiet(tabs_);
  while (tabs_->count() > std::ssize(candidates)) tabs_->removeTab(tabs_->count() - 1);
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    if (std::cmp_equal(index, tabs_->count())) tabs_->addTab(swatch_of(index), {});
    tabs_->setTabText(static_cast<int>(index), qt(candidates[index].name).replace("&", "&&"));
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
      column->addWidget(
          rack_elevation(purchase, resolve_site(plan.site, kDefaultCurrency, document_.catalog()).rack_units));
      column->addWidget(network_diagram(purchase.cluster));
    }
  } catch (const InputError&) {
    column->addWidget(make_label(tr("This candidate cannot be built as it stands."), Tone::kQuiet));
  }
  column->addStretch();
  show_text(limits_, as_lines(limits));
}

void CandidatesPage::add_sharing(PlanForm& form, std::size_t index) {
  const auto& sharing = document_.plan().candidates[index].gpu_sharing;
  Choices slices;
  for (int count = 2; count <= 8; ++count)
    slices.emplace_back(std::to_string(count), tr("Up to %1 slices of each GPU").arg(count));
  const auto set_slices = [index](Plan& plan, const std::string& value) {
    auto& target = plan.candidates.at(index).gpu_sharing;
    target = value.empty() ? std::nullopt
                           : std::optional(GpuSharing{std::stoi(value), target.value_or(GpuSharing{}).classes});
  };
  form.row(tr("Share GPUs"), form.choice_box(sharing ? std::to_string(sharing->slices) : "", slices,
                                             tr("No, whole GPUs only"), set_slices, true));
  if (!sharing) return;
  form.add(make_label(tr("Jobs that asked for part of a GPU take slices, and so do the one-GPU jobs of these classes:"),
                      Tone::kQuiet));
  for (const auto& [job_class, name] : class_choices(document_.plan().workload)) {
    form.add(form.check_box(std::ranges::count(sharing->classes, job_class) > 0, QString(name).replace("&", "&&"),
                            [index, id = job_class](Plan& plan, bool on) {
                              auto& target = plan.candidates.at(index).gpu_sharing;
                              if (target) on ? target->classes.push_back(id) : void(std::erase(target->classes, id));
                            }));
  }
}

void CandidatesPage::build_form() {
  QVBoxLayout* column = refill(form_);
  const auto index = chosen();
  if (!index) {
    column->addWidget(make_label(tr("This plan has no candidates. Choose Add to describe a cluster."), Tone::kQuiet), 0,
                      Qt::AlignTop);
    return;
  }
  const Catalog& catalog = document_.catalog();
  const auto candidate = [row = *index](Plan& plan) -> Candidate& { return plan.candidates.at(row); };
  const auto cluster = at(candidate, &Candidate::cluster);
  const QString listed_price = tr("catalogue");
  PlanForm form(document_, column);
  form.row(tr("Name"), form.text(at(candidate, &Candidate::name)));

  form.section(tr("Nodes"));
  form.list(
      at(cluster, &ClusterSpec::nodes),
      {tr("GPU"), tr("GPUs a node"), tr("Nodes"), tr("Server"), tr("Cores"), tr("Memory (GB)"), tr("Price a node")},
      tr("Add a node group"), NodeGroupSpec{"L40S", 4, 2}, 1, [&](auto group) {
        return std::vector{
            form.choice(at(group, &NodeGroupSpec::gpu), plain_choices(catalog.gpus.ids())),
            form.number(at(group, &NodeGroupSpec::gpus_per_node), {1, 72}),
            form.number(at(group, &NodeGroupSpec::count), {1, 20'000}),
            form.choice(at(group, &NodeGroupSpec::server), plain_choices(catalog.servers.ids()), tr("Best match")),
            form.number(at(group, &NodeGroupSpec::cpus), {1, 10'000}, listed_price),
            form.number(at(group, &NodeGroupSpec::memory_gb), {1, 1e6}, listed_price),
            form.number(at(group, &NodeGroupSpec::price), {0, 1e13}, listed_price)};
      });

  form.list(at(cluster, &ClusterSpec::nodes),
            {tr("GPU slots in a node"), tr("Filled in year"), tr("Power cap (W a GPU)"), tr("Owned already")}, {},
            NodeGroupSpec{}, 1, [&](auto group) {
              return std::vector{form.number(at(group, &NodeGroupSpec::gpu_slots), {1, 72}, tr("none to spare")),
                                 form.number(at(group, &NodeGroupSpec::fill_year), {2, 30}, tr("never")),
                                 form.number(at(group, &NodeGroupSpec::power_cap_w), {1, 1e4}, tr("no cap")),
                                 form.flag(at(group, &NodeGroupSpec::owned), {})};
            });
  form.row(tr("Management nodes"),
           form.number(at(cluster, &ClusterSpec::management_nodes), {0, 1000}, tr("usual for the size")));
  form.row(tr("Login nodes"), form.number(at(cluster, &ClusterSpec::login_nodes), {0, 1000}, tr("usual for the size")));

  form.section(tr("Fabric"));
  form.row(tr("Type"), form.choice(at(cluster, &ClusterSpec::fabric), named_choices(catalog.fabrics),
                                   tr("Default (InfiniBand NDR)")));
  form.row(tr("NICs in a node"),
           form.number(at(cluster, &ClusterSpec::nics_per_node), {1, 72}, tr("usual for the type")));
  form.row(tr("Oversubscription"), form.number(at(cluster, &ClusterSpec::oversubscription), {1, 16}, tr("none")));

  form.section(tr("Storage"));
  form.list(at(cluster, &ClusterSpec::storage), {tr("Tier"), tr("Capacity (TB)"), tr("Price a TB"), tr("Owned")},
            tr("Add a storage tier"), StorageSpec{"object", 500}, 0, [&](auto tier) {
              return std::vector{form.choice(at(tier, &StorageSpec::tier), named_choices(catalog.tiers)),
                                 form.number(at(tier, &StorageSpec::tb), {0.1, 1e7}),
                                 form.number(at(tier, &StorageSpec::price_per_tb), {0, 1e9}, listed_price),
                                 form.flag(at(tier, &StorageSpec::owned), {})};
            });
  Choices storage_fabrics = named_choices(catalog.fabrics);
  storage_fabrics.emplace_back(kSharedFabric, tr("The compute fabric"));
  form.row(tr("Storage network"),
           form.choice(at(cluster, &ClusterSpec::storage_fabric), storage_fabrics, tr("Default (its own 100GbE)")));

  form.section(tr("Peaks and small jobs"));
  const bool bursts = document_.plan().candidates[*index].burst.has_value();
  const auto set_burst = [candidate](Plan& plan, const std::string& on) {
    candidate(plan).burst = on.empty() ? std::nullopt : std::optional(BurstRule{});
  };
  form.row(tr("Jobs that wait long"), form.choice_box(bursts ? "burst" : "", {{"burst", tr("Go to the cloud")}},
                                                      tr("Keep waiting"), set_burst, true));
  if (bursts) {
    const auto rule = [candidate](Plan& plan) -> BurstRule& {
      auto& burst = candidate(plan).burst;
      return burst ? *burst : burst.emplace();
    };
    form.row(tr("After waiting (hours)"), form.number(at(rule, &BurstRule::after_wait_hours), {0, 1e5}));
    form.row(tr("Most rent a month"), form.number(at(rule, &BurstRule::monthly_cap), {0, 1e13}, tr("no cap")));
    form.row(tr("Accounts that may"), form.words(at(rule, &BurstRule::accounts), tr("all")));
  }
  add_sharing(form, *index);
  column->addStretch();
}

}  // namespace rackcast::ui
