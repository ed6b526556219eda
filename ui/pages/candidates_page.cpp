#include "ui/pages/candidates_page.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QScrollArea>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/compare.hpp"
#include "ui/pages/workload_form.hpp"
#include "ui/theme.hpp"
#include "ui/widgets/plan_form.hpp"

namespace rackcast::ui {

Candidate first_candidate() {
  return {"32 H100, InfiniBand", {{{"H100-SXM", 8, 4}}, kDefaultFabric, {}, {}, {{"nfs-nvme", 200}}}};
}

CandidatesPage::CandidatesPage(PlanDocument& document)
    : document_(document),
      list_(new QListWidget),
      form_(make_scroll_area()),
      purchase_(make_label({}, Tone::kCard)),
      limits_(make_label({}, Tone::kWarning)) {
  list_->setAccessibleName(tr("Candidates"));
  list_->setFixedWidth(262);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setStyleSheet("QListWidget::item { padding: 6px 4px; }");
  purchase_->setObjectName("purchase");
  auto* left = new QVBoxLayout;
  left->setContentsMargins(14, 10, 0, 10);
  left->addWidget(make_label(tr("Candidates"), Tone::kHeading));
  left->addWidget(list_, 1);
  const auto duplicate = [this] {
    if (const auto index = chosen()) add(document_.plan().candidates[*index]);
  };
  left->addWidget(button_row({{tr("Add"), [this] { add(first_candidate()); }},
                              {tr("Duplicate"), duplicate},
                              {tr("Remove"), [this] { remove(); }}}));
  auto* right = new QVBoxLayout;
  right->setContentsMargins(8, 10, 14, 0);
  right->addWidget(purchase_);
  right->addWidget(limits_);
  right->addWidget(form_, 1);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->addLayout(left);
  layout->addLayout(right, 1);

  connect(list_, &QListWidget::currentRowChanged, this, &CandidatesPage::build_form);
  connect(&document, &PlanDocument::changed, this, &CandidatesPage::update_list);
  connect(&document, &PlanDocument::restructured, this, &CandidatesPage::build_form);
}

std::optional<std::size_t> CandidatesPage::chosen() const {
  return list_->currentRow() < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(list_->currentRow()));
}

void CandidatesPage::add(Candidate candidate) {
  const std::string stem = candidate.name;
  for (int copy = 2; std::ranges::count(document_.plan().candidates, candidate.name, &Candidate::name) > 0; ++copy) {
    candidate.name = stem + " (" + std::to_string(copy) + ')';
  }
  document_.restructure([&](Plan& plan) { plan.candidates.push_back(candidate); });
  list_->setCurrentRow(list_->count() - 1);
}

void CandidatesPage::remove() {
  if (chosen())
    document_.restructure([this](Plan& plan) { plan.candidates.erase(plan.candidates.begin() + list_->currentRow()); });
}

void CandidatesPage::update_list() {
  const QSignalBlocker quiet(list_);
  const int row = std::max(0, list_->currentRow());
  list_->clear();
  for (const Candidate& candidate : document_.plan().candidates) {
    QPixmap swatch(12, 12);
    swatch.fill(series_colour(static_cast<std::size_t>(list_->count())));
    QIcon icon(swatch);
    icon.addPixmap(swatch, QIcon::Selected);
    list_->addItem(new QListWidgetItem(icon, qt(candidate.name)));
  }
  list_->setCurrentRow(std::min(row, list_->count() - 1));
  update_purchase();
}

void CandidatesPage::update_purchase() {
  QString summary;
  std::vector<std::string> limits;
  const Plan& plan = document_.plan();
  try {
    if (const auto index = chosen()) {
      const Purchase purchase = price_purchase(plan, plan.candidates[*index], document_.catalog());
      const auto count = [](int number, const char* noun) {
        return qt(counted(static_cast<std::size_t>(number), noun));
      };
      summary = tr("%1 to buy  ·  %2 in %3 and %4  ·  %5 kW at nameplate")
                    .arg(qt(in_words(total(purchase.bill), plan.currency.value_or(kDefaultCurrency))),
                         count(purchase.cluster.gpus(), "GPU"), count(purchase.cluster.nodes(), "node"),
                         count(count_racks(purchase.racks), "rack"), qt(grouped(purchase.nameplate / kKilowatt, 1)));
      limits = purchase.violations;
      limits.insert(limits.end(), purchase.cluster.warnings.begin(), purchase.cluster.warnings.end());
    }
  } catch (const InputError&) {
    summary = tr("This candidate cannot be built as it stands.");  // the window's banner says why
  }
  show_text(purchase_, summary);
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
  update_purchase();
  QVBoxLayout* column = refill(form_);
  column->setContentsMargins(0, 0, 8, 10);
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
