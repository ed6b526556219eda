#include "simcore/planning/comparison/cost_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/fleet_years.hpp"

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
        fleet_(*purchase.fleet),
        years_(years),
        result_(result) {
    for (int year = 1; year <= horizon_.count(); ++year) {
      std::ranges::copy(replayed_periods(fleet_, year, in(year)), std::back_inserter(periods_));
      result_.by_year.push_back(summarise_year(model.plan, model.site, fleet_, year, in(year)));
    }
  }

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
    describe_power();
    split_costs();
    find_worst_year(fleet_.first_year_in_service(), result_);
    measure_estimated_shares();
  }

 private:
  [[nodiscard]] const CandidateYear& in(int year) const { return years_.at(static_cast<std::size_t>(year - 1)); }
  [[nodiscard]] double owning_cost(CostKind kind) const { return amount_of(result_.cost_items, kind).amount(); }
  [[nodiscard]] YearResult& figures_of(int year) { return result_.by_year.at(static_cast<std::size_t>(year - 1)); }

  /// Returns the power that jobs add to the idle power. Work that exceeds capacity runs in the cloud, and adds none.
  [[nodiscard]] static Watts job_power(const ReplayedPeriod& period) {
    return period.replay == nullptr ? Watts{}
                                    : period.replay->busy_it_kw * kKilowatt * (1 - period.replay->excess_share);
  }
  [[nodiscard]] Watts standing_power(const Cluster& cluster, const Simulated* replay) const {
    Watts power = has_nodes(cluster) ? idle_power(cluster, rules_) : Watts{};
    if (replay == nullptr) return power;
    for (const ServiceResult& served : replay->services) power += served.busy_it_kw * kKilowatt;
    return power;
  }
  [[nodiscard]] Watts mean_power(const ReplayedPeriod& period) const {
    return standing_power(*period.when->cluster, period.replay) + job_power(period);
  }
  [[nodiscard]] static bool has_nodes(const Cluster& cluster) { return cluster.nodes() + cluster.cpu_nodes() > 0; }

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
    result_.later_purchases = purchase_.later;
    result_.fleet = fleet_entries(fleet_, horizon_.years, model_.catalog);
    const Cluster* noted = nullptr;
    for (const FleetPeriod& period : fleet_.periods()) {
      if (period.precedes_first_delivery || !period.has_gpus()) continue;
      if (std::exchange(noted, period.cluster.get()) != period.cluster.get()) note_hardware(*period.cluster);
    }
    const double life = model_.plan.finance.service_life_years.value_or(rules_.service_life_years.value());
    for (const Acquisition& item : fleet_.acquisitions()) {
      result_.embodied_tco2e += item.embodied_kg / 1000;
      const double left =
          item.retired < horizon_.years ? 0 : std::clamp(1 - (horizon_.years - item.delivered) / life, 0.0, 1.0);
      result_.remaining_value += total(item.bill) * (left * horizon_.index(item.year));
    }
  }

  void note_hardware(const Cluster& cluster) {
    for (const Assumption& assumption : cluster.assumptions) assume(result_.assumptions, assumption);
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
  }

  [[nodiscard]] std::vector<Operation> operations() const {
    std::vector<Operation> all;
    for (auto period = periods_.begin(); period != periods_.end(); ++period) {
      const FleetPeriod& when = *period->when;
      // Staff who prepare for the first GPUs are paid from the day of the order.
      const auto staffed = std::find_if(period, periods_.end(), [](const ReplayedPeriod& later) {
        return later.when->has_gpus() || !later.when->awaits_delivery;
      });
      all.push_back({when.year, when.start, when.end, has_nodes(*when.cluster) ? when.cluster.get() : nullptr,
                     mean_power(*period), staffed == periods_.end() ? 0 : staffed->when->cluster->gpus()});
    }
    return all;
  }

  VariableCosts price_owning() {
    CashFlow flow(horizon_);
    const FinanceSpec& finance = model_.plan.finance;
    const double resalable =
        pay_for_purchases(purchase_.bill, horizon_, flow) + pay_for_purchases(purchase_.later, horizon_, flow);
    pay_for_running(operations(), fleet_.acquisitions(), model_.site, finance, rules_, flow);
    flow.book(CostKind::kResidualValue, horizon_.count(), -Money(resalable * finance.residual_share));
    VariableCosts parts;
    for (const ReplayedPeriod& period : periods_) pay_for_cloud(period, flow, parts);
    result_.cost_items = flow.items();
    result_.tco = total(result_.cost_items);
    result_.burst_cost = amount_of(result_.cost_items, CostKind::kCloudBursting);
    return parts;
  }

  /// Pays for the work that the fleet does not do in one period, at on-demand prices.
  void pay_for_cloud(const ReplayedPeriod& period, CashFlow& flow, VariableCosts& parts) {
    const auto& [when, replay] = period;
    const int year = when->year;
    const CloudStudy& cloud = model_.clouds.front();
    const Simulated& year_end = in(year).simulated;
    const double spans = in(year).spans * when->length();
    const double all_work = std::max(year_end.rent_for_trace, replay == nullptr ? 0 : replay->rent_for_trace) * spans;
    double burst = 0;
    double data = 0;
    double rest = all_work;
    if (replay != nullptr) {
      burst = replay->burst_rent_for_trace * spans;
      data = replay->burst_data_for_trace * spans;
      // Jobs that only the awaited hardware can run are rented too.
      const double runnable = replay->rent_for_trace * spans;
      rest = (runnable - burst) * replay->excess_share + (all_work - runnable);
    }
    double services = 0;
    for (std::size_t index = 0; index < cloud.services.size(); ++index) {
      const bool is_unplaced =
          replay != nullptr && index < replay->services.size() && replay->services[index].gpus == 0;
      if (replay == nullptr || (is_unplaced && when->awaits_delivery))
        services += cloud.services[index].per_hour * kHours * when->length();
    }
    CostKind kind = when->awaits_delivery ? CostKind::kCloudUntilDelivery : CostKind::kCloudBeyondCapacity;
    if (replay == nullptr && !when->awaits_delivery) {
      // With no GPUs and none on order, the site is a renter, and pays what a renter does besides instances.
      if (!year_end.overloaded) kind = CostKind::kCloudBursting;
      flow.pay(kind, year, (storage_rent(cloud) + egress(cloud, year)) * when->length());
      flow.pay(CostKind::kStaff, year, renting_staff_cost() * when->length(), false);
    }
    flow.pay(CostKind::kCloudBursting, year, burst + data);
    flow.pay(kind, year, rest + services);
    const double energy = job_power(period) * (when->length() * kYear) / kKilowattHour * model_.site.pue *
                          model_.site.electricity_per_kwh.value();
    parts.with_load += (energy + burst + data + rest) * horizon_.outlay(year);
    parts.instances += (burst + rest + services) * horizon_.outlay(year);
    if (all_work > 0)
      figures_of(year).cloud_share += (burst + rest) / all_work * when->length() / horizon_.length(year);
  }

  /// Returns the yearly rent for as much storage as this candidate has, unless the plan sets the size.
  [[nodiscard]] double storage_rent(const CloudStudy& cloud) const {
    const CloudMarket& market = cloud.market;
    double per_month = model_.plan.cloud.storage_tb.value_or(0) * market.storage_per_tb_month.value();
    for (const Storage& storage : purchase_.cluster.storage) {
      const bool archive = storage.tier->role == StorageTier::Role::kArchive;
      if (!archive && model_.plan.cloud.storage_tb) continue;
      per_month += storage.spec.tb * (archive ? market.archive_per_tb_month : market.storage_per_tb_month).value();
    }
    return 12 * per_month;
  }

  /// Returns the egress fees for all the work of a full year.
  [[nodiscard]] static double egress(const CloudStudy& cloud, int year) {
    return cloud.years.at(static_cast<std::size_t>(year - 1)).gpu_hours * cloud.market.egress_gb_per_gpu_hour / 1000 *
           cloud.market.egress_per_tb.value();
  }

  [[nodiscard]] double renting_staff_cost() const {
    const double owning = staff_for(purchase_.cluster.gpus(), model_.plan.finance, rules_);
    return model_.plan.cloud.staff_fte.value_or(rules_.cloud_staff_share.value() * owning) *
           model_.site.staff_per_year.value();
  }

  /// Prices renting for the jobs that this candidate can run.
  std::vector<CostItem> price_renting(const CloudStudy& cloud, VariableCosts& parts) const {
    const std::vector<RentYear>& rents = cloud.job_rents;
    CashFlow flow(horizon_);
    for (int year = 1; year <= horizon_.count(); ++year) {
      const auto index = static_cast<std::size_t>(year - 1);
      const double length = horizon_.length(year);
      const Simulated& replay = in(year).simulated;
      const double all_jobs = model_.clouds.front().years[index].on_demand;
      const double share = result_.by_year[index].jobs_unrunnable == 0 || all_jobs == 0
                               ? 1
                               : replay.rent_for_trace * in(year).spans / all_jobs;
      const double fees = share * egress(cloud, year) * length;
      double services = 0;
      for (const RentedService& rented : cloud.services) services += rented.by_year[index];
      flow.pay(CostKind::kOnDemand, year, share * rents[index].on_demand);
      flow.pay(CostKind::kSpot, year, share * rents[index].spot);
      flow.pay(CostKind::kCommitments, year, share * rents[index].committed);
      flow.pay(CostKind::kServices, year, services);
      flow.pay(CostKind::kStorage, year, storage_rent(cloud) * length);
      flow.pay(CostKind::kEgress, year, fees);
      flow.pay(CostKind::kStaff, year, renting_staff_cost() * length, false);
      parts.with_load += (share * rents[index].total() + fees) * horizon_.outlay(year);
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
    double years_in_service = 0;
    for (const auto& [when, replay] : periods_) {
      if (replay == nullptr) continue;
      years_in_service += when->length();
      available += when->cluster->gpus() * kHours * when->length() * model_.plan.scheduler.config.availability;
      used += replay->busy_gpu_hours * (1 - replay->excess_share) * in(when->year).spans * when->length();
      for (const ServiceResult& served : replay->services) used += served.gpus * kHours * when->length();
    }
    for (int year = 1; year <= horizon_.count(); ++year) {
      recorded += model_.clouds.front().years[static_cast<std::size_t>(year - 1)].gpu_hours * horizon_.length(year);
      job_rents += rents[static_cast<std::size_t>(year - 1)].total();
    }
    if (available > 0) result_.cost_per_available_gpu_hour = own_cost / available;
    if (used > 0) result_.cost_per_used_gpu_hour = own_cost / used;
    result_.cloud_price = recorded > 0 ? job_rents / recorded : 0;
    if (const auto factor = result_.break_even_cloud_factor)
      result_.break_even_cloud_price = *factor * result_.cloud_price;
    for (ServiceResult& served : result_.services)
      price_service(served, Money(own_cost * served.hardware_share), years_in_service);
  }

  void describe_power() {
    double years_in_service = 0;
    for (const ReplayedPeriod& period : periods_) {
      const auto& [when, replay] = period;
      const double kwh = mean_power(period) * (when->length() * kYear) / kKilowattHour * model_.site.pue;
      figures_of(when->year).energy_kwh += kwh;
      result_.energy_kwh += kwh;
      years_in_service += has_nodes(*when->cluster) ? when->length() : 0;
      if (replay == nullptr) continue;
      Watts serving;
      for (const ServiceResult& served : replay->services)
        serving += served.gpus > 0 ? served.busy_it_kw * kKilowatt / served.mean_load : Watts{};
      result_.peak_it_kw = std::max(
          result_.peak_it_kw, (idle_power(*when->cluster, rules_) + serving) / kKilowatt + replay->peak_busy_it_kw);
    }
    result_.standing_it_kw = standing_power(purchase_.cluster, &result_) / kKilowatt;
    if (years_in_service > 0) result_.mean_it_kw = result_.energy_kwh / model_.site.pue / (years_in_service * kHours);
    result_.operating_tco2e = result_.energy_kwh * model_.site.grid_g_per_kwh / 1e6;
    const double saturated = rules_.saturated_load.value() * model_.plan.scheduler.config.availability;
    for (const YearResult& year : result_.by_year) {
      const bool is_full = year.offered_load >= saturated && year.year >= fleet_.first_year_in_service();
      if (!result_.saturation_year && (year.overloaded || is_full)) result_.saturation_year = year.year;
    }
  }

  /// Divides each year's costs, and the TCO, into purchases, running costs and cloud costs.
  void split_costs() {
    const auto own = yearly_totals(result_.cost_items);
    const auto rent = yearly_totals(result_.cloud_items);
    for (YearResult& year : result_.by_year) {
      const auto index = static_cast<std::size_t>(year.year);
      const auto paid = [&](const std::vector<Money>& flow) {
        return flow.empty() ? Money{} : flow[index] + (index == 1 ? flow[0] : Money{});
      };
      const auto paid_for = [&](std::initializer_list<CostKind> kinds) {
        Money sum;
        for (const CostItem& item : result_.cost_items)
          sum += std::ranges::count(kinds, item.kind) > 0 ? paid(item.by_year) : Money{};
        return sum * (1 + horizon_.tax_rate);
      };
      using enum CostKind;
      year.cost = own.empty() ? Money{} : own[index];
      year.cloud_cost = rent.empty() ? Money{} : rent[index];
      year.purchase_cost = paid_for({kServers, kNetwork, kStorage, kRacksAndCooling, kLaterGpus});
      year.cloud_spend = paid_for({kCloudBursting, kCloudUntilDelivery, kCloudBeyondCapacity});
      year.running_cost = paid(own) - year.purchase_cost - year.cloud_spend;
      result_.purchase_cost += year.purchase_cost;
      result_.running_cost += year.running_cost;
      result_.cloud_spend += year.cloud_spend;
    }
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
  const Fleet& fleet_;
  const std::vector<CandidateYear>& years_;
  CandidateResult& result_;
  std::vector<ReplayedPeriod> periods_;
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
