#include "simcore/planning/comparison/cost_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

constexpr double kHours = kYear / kHour;

/// The variable parts of the cost of owning or of renting, with inflation and tax, for finding break-even points.
struct VariableCosts {
  double with_load = 0;  ///< proportional to the offered load
  double instances = 0;  ///< proportional to the prices of cloud instances
};

class CandidatePricer {
 public:
  CandidatePricer(const CostModel& model, const Purchase& purchase, const std::vector<CandidateYear>& years,
                  CandidateResult& result)
      : model_(model),
        horizon_(model.horizon),
        rules_(model.catalog.rules),
        purchase_(purchase),
        years_(years),
        result_(result),
        delivery_(purchase.cluster.is_owned() ? 0 : model.plan.finance.lead_months / 12) {}

  void price() {
    describe_purchase();
    const VariableCosts own = price_owning();
    VariableCosts rent;
    result_.cloud_items = price_renting(model_.clouds.front(), rent);
    result_.cloud_cost = total(result_.cloud_items);
    for (const CloudStudy& other : std::span(model_.clouds).subspan(1)) {
      VariableCosts unused;
      const auto items = price_renting(other, unused);
      result_.other_clouds.push_back({other.market.provider, total(items), yearly_totals(items), CostKind::kOther});
    }
    compare_owning_with_renting(own, rent);
    describe_years();
    measure_estimated_shares();
  }

 private:
  [[nodiscard]] const CandidateYear& in(int year) const { return years_.at(static_cast<std::size_t>(year - 1)); }
  [[nodiscard]] double owning_cost(CostKind kind) const { return amount_of(result_.cost_items, kind).amount(); }
  /// Returns the fraction of `year` in which the cluster has been delivered.
  [[nodiscard]] double in_service(int year) const { return horizon_.after(delivery_, year); }

  /// Returns the power that jobs add to the idle power. Work that exceeds capacity runs in the cloud, and adds none.
  [[nodiscard]] Watts job_power(int year) const {
    return in(year).simulated.busy_it_kw * kKilowatt * (1 - in(year).simulated.excess_share);
  }
  [[nodiscard]] Watts standing_power(int year) const {
    Watts power = idle_power(in(year).cluster, rules_);
    for (const ServiceResult& served : in(year).simulated.services) power += served.busy_it_kw * kKilowatt;
    return power;
  }

  void describe_purchase() {
    const Cluster& cluster = purchase_.cluster;
    result_.nodes = cluster.nodes();
    result_.rack_layout = purchase_.racks;
    result_.racks = count_racks(purchase_.racks);
    result_.max_it_kw = purchase_.nameplate / kKilowatt;
    result_.bill_of_materials = purchase_.bill;
    result_.capex = total(purchase_.bill);
    result_.capex_low = total(purchase_.bill, &BillLine::low);
    result_.capex_high = total(purchase_.bill, &BillLine::high);
    result_.findings = purchase_.findings;
    result_.assumptions = cluster.assumptions;
    set_topic(result_.assumptions, "hardware");
    for (const NodeGroup& group : cluster.groups) {
      const Gpu& gpu = *group.gpu;
      const auto note = [&](const char* name, const Fact& rate, const char* unit) {
        if (!rate.provenance.is_measured())  // measured values are listed among the plan's assumptions
          assume(result_.assumptions, {gpu.id + name, grouped(rate.value()) + unit, rate.provenance, "speed"});
      };
      note(": 16-bit tensor throughput", gpu.measured_tensor_tflops.value_or(gpu.tensor_tflops), " TFLOPS");
      note(": memory bandwidth", gpu.measured_stream_gbs.value_or(gpu.memory_gbs), " GB/s");
    }
    result_.embodied_tco2e = embodied_kg(years_.back().cluster, rules_) / 1000;
  }

  VariableCosts price_owning() {
    std::vector<OwnedYear> owned;
    for (int year = 1; year <= horizon_.count(); ++year) {
      const auto later = bill_for_slots(in(year).cluster, year, model_.site, model_.catalog);
      result_.later_purchases.insert(result_.later_purchases.end(), later.begin(), later.end());
      owned.push_back({&in(year).cluster, year == 1 ? purchase_.bill : later, standing_power(year) + job_power(year)});
    }
    CashFlow flow(horizon_);
    pay_for_owning(owned, model_.site, model_.plan.finance, rules_, horizon_, flow);

    VariableCosts parts;
    const CloudStudy& cloud = model_.clouds.front();
    for (int year = 1; year <= horizon_.count(); ++year) {
      const Simulated& replay = in(year).simulated;
      const double spans = in(year).spans;
      const double waiting = horizon_.length(year) - in_service(year);
      const double burst = replay.burst_rent_for_trace * spans * in_service(year);
      const double burst_data = replay.burst_data_for_trace * spans * in_service(year);
      const double excess =
          (replay.rent_for_trace - replay.burst_rent_for_trace) * replay.excess_share * spans * in_service(year);
      const double until_delivery = replay.rent_for_trace * spans * waiting;
      double services = 0;
      for (const RentedService& rented : cloud.services) services += rented.per_hour * kHours * waiting;
      flow.pay(CostKind::kCloudBursting, year, burst + burst_data);
      flow.pay(CostKind::kCloudUntilDelivery, year, until_delivery + services);
      flow.pay(CostKind::kCloudBeyondCapacity, year, excess);
      const double energy = job_power(year) * (in_service(year) * kYear) / kKilowattHour * model_.site.pue *
                            model_.site.electricity_per_kwh.value();
      parts.with_load += (energy + burst + burst_data + excess + until_delivery) * horizon_.outlay(year);
      parts.instances += (burst + excess + until_delivery + services) * horizon_.outlay(year);
    }
    result_.cost_items = flow.items();
    result_.tco = total(result_.cost_items);
    result_.burst_cost = amount_of(result_.cost_items, CostKind::kCloudBursting);
    return parts;
  }

  /// Prices renting for the jobs that this candidate can run, with as much storage as it has unless the plan sets that.
  std::vector<CostItem> price_renting(const CloudStudy& cloud, VariableCosts& parts) const {
    const CloudMarket& market = cloud.market;
    double storage_per_month = model_.plan.cloud.storage_tb.value_or(0) * market.storage_per_tb_month.value();
    for (const Storage& storage : purchase_.cluster.storage) {
      const bool archive = storage.tier->role == StorageTier::Role::kArchive;
      if (!archive && model_.plan.cloud.storage_tb) continue;
      storage_per_month +=
          storage.spec.tb * (archive ? market.archive_per_tb_month : market.storage_per_tb_month).value();
    }
    const std::vector<RentYear>& rents = cloud.job_rents;
    const double staff = model_.plan.cloud.staff_fte.value_or(
        rules_.cloud_staff_share.value() * staff_for(purchase_.cluster.gpus(), model_.plan.finance, rules_));
    CashFlow flow(horizon_);
    for (int year = 1; year <= horizon_.count(); ++year) {
      const auto index = static_cast<std::size_t>(year - 1);
      const double length = horizon_.length(year);
      const Simulated& replay = in(year).simulated;
      const double all_jobs = model_.clouds.front().years[index].on_demand;
      const double share =
          replay.jobs_unrunnable == 0 || all_jobs == 0 ? 1 : replay.rent_for_trace * in(year).spans / all_jobs;
      const double egress = share * cloud.years[index].gpu_hours * length * market.egress_gb_per_gpu_hour / 1000 *
                            market.egress_per_tb.value();
      double services = 0;
      for (const RentedService& rented : cloud.services) services += rented.by_year[index];
      flow.pay(CostKind::kOnDemand, year, share * rents[index].on_demand);
      flow.pay(CostKind::kSpot, year, share * rents[index].spot);
      flow.pay(CostKind::kCommitments, year, share * rents[index].committed);
      flow.pay(CostKind::kServices, year, services);
      flow.pay(CostKind::kStorage, year, storage_per_month * 12 * length);
      flow.pay(CostKind::kEgress, year, egress);
      flow.pay(CostKind::kStaff, year, staff * model_.site.staff_per_year.value() * length, false);
      parts.with_load += (share * rents[index].total() + egress) * horizon_.outlay(year);
      parts.instances += (share * rents[index].total() + services) * horizon_.outlay(year);
    }
    return flow.items();
  }

  void compare_owning_with_renting(const VariableCosts& own, const VariableCosts& rent) {
    const double tco = result_.tco.amount();
    const double cloud = result_.cloud_cost.amount();
    const double load = result_.offered_load;
    result_.own_line = {tco - own.with_load, load > 0 ? own.with_load / load : 0};
    result_.rent_line = {cloud - rent.with_load, load > 0 ? rent.with_load / load : 0};
    result_.break_even_utilization = break_even(result_.own_line, result_.rent_line);
    if (rent.instances > own.instances)
      result_.break_even_cloud_factor =
          std::max(0.0, ((tco - own.instances) - (cloud - rent.instances)) / (rent.instances - own.instances));

    result_.npv = net_present_value(yearly_totals(result_.cost_items), horizon_);
    result_.cloud_npv = net_present_value(yearly_totals(result_.cloud_items), horizon_);
    std::vector<CostItem> paid = result_.cost_items;  // without the residual value, which arrives only at the end
    std::erase_if(paid, [](const CostItem& item) { return item.amount < Money{}; });
    result_.payback_months = payback_months(yearly_totals(paid), yearly_totals(result_.cloud_items), horizon_);
    if (!result_.payback_months && tco <= cloud) result_.payback_months = 12 * horizon_.years;

    double own_cost = tco;
    for (const CostKind item :
         {CostKind::kCloudBursting, CostKind::kCloudUntilDelivery, CostKind::kCloudBeyondCapacity})
      own_cost -= owning_cost(item) * (1 + horizon_.tax_rate);
    double available = 0;
    double used = 0;
    double recorded = 0;
    double job_rents = 0;
    const std::vector<RentYear>& rents = model_.clouds.front().job_rents;
    for (int year = 1; year <= horizon_.count(); ++year) {
      const Simulated& replay = in(year).simulated;
      available += in(year).cluster.gpus() * kHours * in_service(year) * model_.plan.scheduler.config.availability;
      used += replay.busy_gpu_hours * (1 - replay.excess_share) * in(year).spans * in_service(year);
      for (const ServiceResult& served : replay.services) used += served.gpus * kHours * in_service(year);
      recorded += model_.clouds.front().years[static_cast<std::size_t>(year - 1)].gpu_hours * horizon_.length(year);
      job_rents += rents[static_cast<std::size_t>(year - 1)].total();
    }
    if (available > 0) result_.cost_per_available_gpu_hour = own_cost / available;
    if (used > 0) result_.cost_per_used_gpu_hour = own_cost / used;
    result_.cloud_price = recorded > 0 ? job_rents / recorded : 0;
    if (const auto factor = result_.break_even_cloud_factor)
      result_.break_even_cloud_price = *factor * result_.cloud_price;
    for (ServiceResult& served : result_.services)
      price_service(served, Money(own_cost * served.hardware_share), horizon_.years - delivery_);
  }

  void describe_years() {
    const auto own = yearly_totals(result_.cost_items);
    const auto rent = yearly_totals(result_.cloud_items);
    const auto cost_in = [](const std::vector<Money>& flow, int year) {
      return flow.empty() ? Money{} : flow[static_cast<std::size_t>(year)];
    };
    double years_in_service = 0;
    for (int year = 1; year <= horizon_.count(); ++year) {
      const Simulated& replay = in(year).simulated;
      const Watts power = standing_power(year) + job_power(year);
      const double kwh = power * (in_service(year) * kYear) / kKilowattHour * model_.site.pue;
      result_.by_year.push_back({year, in(year).demand_factor, in(year).cluster.gpus(), replay.offered_load,
                                 replay.overloaded, replay.wait_s, kwh, cost_in(own, year), cost_in(rent, year)});
      result_.energy_kwh += kwh;
      years_in_service += in_service(year);
      Watts serving;
      for (const ServiceResult& served : replay.services)
        serving += served.gpus > 0 ? served.busy_it_kw * kKilowatt / served.mean_load : Watts{};
      result_.peak_it_kw = std::max(
          result_.peak_it_kw, (idle_power(in(year).cluster, rules_) + serving) / kKilowatt + replay.peak_busy_it_kw);
      const bool full =
          replay.offered_load >= rules_.saturated_load.value() * model_.plan.scheduler.config.availability;
      if (!result_.saturation_year && (replay.overloaded || full)) result_.saturation_year = year;
    }
    result_.standing_it_kw = standing_power(1) / kKilowatt;
    result_.mean_it_kw = result_.energy_kwh / model_.site.pue / (years_in_service * kHours);
    result_.operating_tco2e = result_.energy_kwh * model_.site.grid_g_per_kwh / 1e6;
  }

  void measure_estimated_shares() {
    double estimated = 0;
    double stale = 0;
    for (const BillLine& line : purchase_.bill) {
      if (line.provenance.is_estimate()) estimated += line.amount.amount();
      if (model_.plan.as_of && is_stale(line.provenance, *model_.plan.as_of)) stale += line.amount.amount();
    }
    if (const double capex = result_.capex.amount(); capex > 0) {
      result_.estimated_share = estimated / capex;
      if (stale >= 0.05 * capex)
        result_.findings.push_back({code::kStalePurchase,
                                    Severity::kWarning,
                                    candidate_path(model_.plan, result_.name),
                                    {{"share", stale / capex}}});
    }
    for (const BillLine& line : result_.later_purchases)
      estimated += line.provenance.is_estimate() ? line.amount.amount() : 0;
    const FinanceSpec& finance = model_.plan.finance;
    const auto add = [&](CostKind item, bool is_estimate) { estimated += is_estimate ? owning_cost(item) : 0; };
    add(CostKind::kEnergy, model_.site.electricity_per_kwh.provenance.is_estimate());
    add(CostKind::kSpace, model_.site.space_per_kw_month.provenance.is_estimate());
    add(CostKind::kSupport, !finance.support_share && !rules_.support_share.provenance.is_users());
    add(CostKind::kStaff, !finance.staff_fte || model_.site.staff_per_year.provenance.is_estimate());
    const double all = result_.tco.amount() - owning_cost(CostKind::kResidualValue) - owning_cost(CostKind::kTax);
    result_.tco_estimated_share = all > 0 ? estimated / all : 0;
  }

  const CostModel& model_;
  const Horizon& horizon_;
  const Rules& rules_;
  const Purchase& purchase_;
  const std::vector<CandidateYear>& years_;
  CandidateResult& result_;
  double delivery_;  // in years from the order
};

}  // namespace

void CostModel::price(const Purchase& purchase, const std::vector<CandidateYear>& years,
                      CandidateResult& result) const {
  CandidatePricer(*this, purchase, years, result).price();
}

Horizon horizon_of(const Plan& plan, const Catalog& catalog) {
  return {plan.years.value_or(kDefaultYears), plan.finance.discount_rate.value_or(catalog.rules.discount_rate.value()),
          plan.finance.inflation, plan.finance.tax_rate};
}

bool is_stale(const Provenance& provenance, const std::string& today) {
  const std::string_view date = split(provenance.as_of, '/').back();
  if (date.empty()) return false;  // the user's own price
  const std::string year_ago =
      fmt::format("{:.0f}{}", to_number(today.substr(0, 4)).value_or(0) - 1, today.substr(4, 3));
  return date == "undated" || date.substr(0, 7) < std::string_view(year_ago).substr(0, date.size());
}

}  // namespace rackcast
