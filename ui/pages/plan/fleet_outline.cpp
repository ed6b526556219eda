#include "ui/pages/plan/fleet_outline.hpp"

#include <QLabel>
#include <QStackedWidget>
#include <QVBoxLayout>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/cost_model.hpp"
#include "ui/widgets/cluster_drawings.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

QWidget* drawings_of(const Cluster& cluster, const std::vector<Rack>& racks, const Site& site, int year) {
  auto* drawings = new QWidget;
  auto* column = new QVBoxLayout(drawings);
  column->setContentsMargins({});
  column->addWidget(make_label(QObject::tr("The fleet at the end of year %1").arg(year), Tone::kHeading));
  if (cluster.nodes() + cluster.cpu_nodes() == 0) {
    column->addWidget(make_label(QObject::tr("No node is in service."), Tone::kQuiet));
  } else {
    column->addWidget(rack_elevation(cluster, racks, site.rack_units));
    for (std::size_t fabric = 0; fabric < cluster.fabrics.size(); ++fabric)
      column->addWidget(network_diagram(cluster, fabric));
  }
  column->addStretch();
  return drawings;
}

}  // namespace

void add_fleet_outline(QVBoxLayout* column, const Purchase& purchase, const Plan& plan, const Catalog& catalog,
                       std::size_t& drawn_year) {
  const Site site = resolve_site(plan.site, plan.currency.value_or(kDefaultCurrency), catalog);
  const Horizon horizon = horizon_of(plan, catalog);
  const Fleet& fleet = *purchase.fleet;
  const bool buys = std::ranges::any_of(fleet.acquisitions(), [](const Acquisition& part) { return part.year > 0; });
  TextTable table{QObject::tr("Fleet by year").toStdString(), {"Year", "GPUs", "kW", "Racks"}, "lr"};
  if (buys) table.header.push_back(site.currency);
  auto* drawings = new QStackedWidget;
  for (int year = 1; year <= horizon.count(); ++year) {
    const Cluster& cluster = *fleet.periods_in(year).back().cluster;
    const std::vector<Rack> racks = pack_racks(cluster, site);
    const auto is_over_budget = [year](const Finding& finding) {
      return finding.code == code::kOverBudget && finding.number("year") == year;
    };
    if (std::ranges::any_of(purchase.findings, is_over_budget) || !check_site_limits(cluster, site).empty())
      table.roles[table.rows.size()] = RowRole::kFailure;
    table.rows.push_back({std::to_string(year), grouped(cluster.gpus()), grouped(cluster.nameplate() / kKilowatt, 1),
                          grouped(count_racks(racks))});
    if (buys) table.rows.back().push_back(grouped((total(fleet.bill(year)) * horizon.outlay(year)).amount()));
    drawings->addWidget(drawings_of(cluster, racks, site, year));
  }
  drawings->setCurrentIndex(std::min(static_cast<int>(drawn_year), drawings->count() - 1));
  auto* years = new TextTableView(table);
  QObject::connect(years, &TextTableView::cell_chosen, drawings, [drawings, &drawn_year](std::size_t row) {
    drawings->setCurrentIndex(static_cast<int>(drawn_year = row));
  });
  column->addWidget(years);
  column->addWidget(make_label(buys ? QObject::tr("Purchases include tax and inflation. Choose a year to draw it.")
                                    : QObject::tr("Choose a year to draw it."),
                               Tone::kQuiet));
  column->addWidget(drawings);
}

}  // namespace rackcast::ui
