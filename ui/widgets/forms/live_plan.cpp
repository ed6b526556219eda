#include "ui/widgets/forms/live_plan.hpp"

#include <QLocale>
#include <QObject>
#include <algorithm>

#include "hardware_db/cluster/racks.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/estate.hpp"
#include "simcore/procurement/funder.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::ui {
namespace {

/// Returns the catalogue's price of one node of a group, without its share of the networks and racks.
double listed_node_price(NodeGroupSpec node, const Site& site, const Catalog& catalog) {
  node.count = 1;
  node.owned = false;
  node.price.reset();
  const Cluster alone = resolve_cluster({.nodes = {node}, .management_nodes = 0, .login_nodes = 0}, catalog);
  std::vector<BillLine> bill = bill_of_materials(alone, site, catalog);
  std::erase_if(bill, [](const BillLine& line) { return line.category != kServersCategory; });
  return total(bill).amount();
}

/// Returns the fewest and the most staff that the candidates need, once all their nodes have arrived.
std::optional<std::pair<double, double>> staff_of_candidates(const Plan& plan, const Catalog& catalog) {
  std::vector<double> staff;
  for (const Candidate& candidate : plan.candidates) {
    int gpus = 0;
    for (const NodeGroupSpec& group : with_estate(plan, candidate).cluster.nodes) {
      if (group.has_gpus() && !group.retire_year) gpus += group.count * group.gpus_per_node;
    }
    if (gpus > 0) staff.push_back(staff_for(gpus, plan.finance, catalog.rules));
  }
  if (staff.empty()) return std::nullopt;
  return std::pair{std::ranges::min(staff), std::ranges::max(staff)};
}

}  // namespace

std::optional<FieldPlace> LivePlan::find(const std::string& path) {
  return find_field(FieldScope().with(context_).with(plan_), path);
}

bool LivePlan::is_set(const std::string& path) {
  const auto place = find(path);
  return place && place->is_set();
}

std::optional<FieldValue> LivePlan::resolved_default(const std::string& path) {
  if (is_set(path)) return std::nullopt;
  if (const std::string section(split_once(path, '.').first); resolved_.insert(section).second) {
    try {
      resolve(section);
    } catch (const InputError&) {
      return std::nullopt;  // the plan is being edited, so the field table's words stand in for the values
    }
  }
  const auto found = defaults_.find(path);
  return found != defaults_.end() ? std::optional(found->second) : std::nullopt;
}

Site LivePlan::site() const { return resolve_site(plan_.site, plan_.currency.value_or(kDefaultCurrency), catalog()); }

void LivePlan::resolve(const std::string& section) {
  if (section == "as_of") put(section, today());
  if (section == "site") resolve_site_keys();
  if (section == "finance" || section == "cloud") resolve_money_keys();
  if (section == "scheduler") resolve_scheduler_keys();
  if (section == "workload") resolve_recorded_hardware();
  if (section == "grant") {
    if (plan_.finance.depreciation_years) put("grant.book_years", *plan_.finance.depreciation_years);
    put("grant.share", load_funder(plan_.grant.funder, catalog()).share);
  }
  if (section == "existing" && plan_.existing)
    resolve_hardware(section, *plan_.existing, with_estate(plan_, baseline_candidate()).cluster);
  for (std::size_t index = 0; index < plan_.candidates.size(); ++index) {
    if (section == item_path("candidates", index))
      resolve_hardware(section, plan_.candidates[index], with_estate(plan_, plan_.candidates[index]).cluster);
  }
}

void LivePlan::resolve_site_keys() {
  const Site room = site();
  put("site.max_rack_kw", room.rack_limit / kKilowatt);
  put("site.pue", room.pue);
  put("site.electricity_per_kwh", room.electricity_per_kwh.value());
  put("site.space_per_kw_month", room.space_per_kw_month.value());
  put("site.staff_per_year", room.staff_per_year.value());
  put("site.grid_g_per_kwh", room.grid_g_per_kwh);
}

void LivePlan::resolve_scheduler_keys() {
  if (plan_.scheduler.slurm) return put("scheduler.policy", name_of(load_scheduler(plan_.scheduler).config.policy));
  const SchedulerConfig& config = plan_.scheduler.config;
  const auto mode = find("scheduler.preemption.mode");
  if (!mode) return;
  const std::string usual_mode = mode->field->values(mode->scope.innermost()).front().text;
  for (std::size_t index = 0; index < config.qos.size(); ++index) {
    put(item_path("scheduler.qos", index) + ".preempt_mode", usual_mode);
    put(item_path("scheduler.qos", index) + ".exempt_minutes", config.preemption.exempt_time / kMinute);
  }
}

void LivePlan::resolve_recorded_hardware() {
  // An estate or a trace may name other hardware for each job.
  if (plan_.existing) return;
  const WorkloadSpec& workload = plan_.workload;
  put("workload.recorded_on.gpus_per_node", NodeGroupSpec{}.gpus_per_node);
  put("workload.recorded_on.fabric", kDefaultFabric);
  if (workload.generate && workload.recorded_on.by_partition.empty() &&
      std::ranges::all_of(workload.generate->groups,
                          [](const GroupProfile& group) { return group.gpu_type == GroupProfile{}.gpu_type; }))
    put("workload.recorded_on.gpu", kDefaultRecordedGpu);
}

void LivePlan::resolve_money_keys() {
  if (plan_.finance.tax_rate == 0 && site().country->vat_rate) put("finance.vat_reclaimed", 1.0);
  put("cloud.price_trend", plan_.finance.inflation);
  const auto put_staff = [this](const char* path, double least, double most) {
    const QString from = QLocale().toString(least, 'f', 2);
    const QString to = QLocale().toString(most, 'f', 2);
    put(path, (from == to ? from : QObject::tr("%1 to %2, by GPU count").arg(from, to)).toStdString());
  };
  if (const auto staff = staff_of_candidates(plan_, catalog())) {
    const double rented = catalog().rules.cloud_staff_share.value();
    put_staff("finance.staff_fte", staff->first, staff->second);
    put_staff("cloud.staff_fte", rented * staff->first, rented * staff->second);
  }
  // Without a named provider, each one has its own nearest region.
  if (!plan_.cloud.provider) return;
  if (const auto region = open_market(plan_.cloud, site(), catalog()).region) put("cloud.region", *region);
}

void LivePlan::resolve_hardware(const std::string& path, const Candidate& own, const ClusterSpec& whole) {
  const Site room = site();
  for (std::size_t index = 0; index < own.cluster.storage.size(); ++index) {
    const Price& price = catalog().tiers.at(own.cluster.storage[index].tier).price_per_tb;
    put(item_path(path + ".storage", index) + ".price_per_tb", catalog().convert(price, room.currency).value());
  }
  const Cluster cluster = resolve_cluster(undated(whole), catalog());
  put(path + ".fabric", cluster.fabric->id);
  put(path + ".storage_fabric", whole.storage_fabric.value_or(kDefaultStorageFabric));
  put(path + ".oversubscription", cluster.oversubscription);
  put(path + ".management_nodes", cluster.management_nodes);
  put(path + ".login_nodes", cluster.login_nodes);
  std::set<int> nics;
  for (const auto* groups : {&cluster.groups, &cluster.cpu_groups}) {
    for (const NodeGroup& group : *groups) {
      if (group.index >= own.cluster.nodes.size()) continue;  // it belongs to the estate that the candidate extends
      resolve_group(item_path(path + ".nodes", group.index), group, cluster);
      if (group.spec.has_gpus() && !own.cluster.nodes[group.index].nics) nics.insert(group.nics);
    }
  }
  if (nics.size() == 1) put(path + ".nics_per_node", *nics.begin());
  if (path == "existing") resolve_holdings(cluster);
}

void LivePlan::resolve_group(const std::string& path, const NodeGroup& group, const Cluster& cluster) {
  put(path + ".server", group.server->id);
  put(path + ".cpus", group.cpus);
  put(path + ".memory_gb", group.memory / kGibibyte);
  put(path + ".nics_per_node", group.nics);
  put(path + ".fabric", cluster.fabrics.at(group.fabric).fabric->id);
  put(path + ".lead_months", plan_.finance.lead_months);
  put(path + ".warranty_years", plan_.finance.warranty_years.value_or(catalog().rules.warranty_years.value()));
  if (!group.spec.power_cap_w) put(path + ".power_w", group.nameplate.value());
  if (!group.spec.price) put(path + ".price", listed_node_price(group.spec, site(), catalog()));
}

void LivePlan::resolve_holdings(const Cluster& estate) {
  put("existing.racks", count_racks(pack_racks(estate, site())));
  put("existing.it_kw", estate.nameplate() / kKilowatt);
  put("existing.cooling_kw", plan_.site.max_it_kw.value_or(estate.nameplate() / kKilowatt));
}

}  // namespace rackcast::ui
