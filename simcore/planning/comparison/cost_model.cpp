#include "simcore/planning/comparison/cost_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/fleet_power.hpp"
#include "simcore/planning/comparison/purchase_figures.hpp"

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
    describe_purchase(model_, purchase_, result_);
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
    describe_power(model_, purchase_, periods_, result_);
    split_costs();
    const double saturated_load = rules_.saturated_load.value() * model_.plan.scheduler.config.availability;
    find_critical_years(fleet_.first_year_in_service(), saturated_load, result_);
    measure_estimated_shares(model_, result_);
  }

 private:
  [[nodiscard]] const CandidateYear& in(int year) const { return years_.at(static_cast<std::size_t>(year - 1)); }
  [[nodiscard]] double owning_cost(CostKind kind) const { return amount_of(result_.cost_items, kind).amount(); }
  [[nodiscard]] YearResult& figures_of(int year) { return result_.by_year.at(static_cast<std::size_t>(year - 1)); }

  VariableCosts price_owning() {
    CashFlow flow(horizon_);
    const FinanceSpec& finance = model_.plan.finance;
    const double resalable =
        pay_for_purchases(purchase_.bill, horizon_, flow) + pay_for_purchases(purchase_.later, horizon_, flow);
    pay_for_running(operations_of(periods_, rules_), fleet_.acquisitions(), model_.site, finance, rules_, flow);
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
