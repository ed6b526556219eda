#include "simcore/planning/comparison/cloud/cloud_work.hpp"

#include <algorithm>

#include "simcore/economics/staffing.hpp"

namespace rackcast {
namespace {

/// Prices the rented work of a fleet at one provider.
class WorkPricer {
 public:
  WorkPricer(const CostModel& model, const CloudStudy& cloud, const std::vector<RentedWork>& work)
      : model_(model),
        cloud_(cloud),
        work_(work),
        settled_(cloud.years.size()),
        settled_time_(settled_),
        rented_(settled_) {
    for (const RentedWork& period : work) {
      const auto index = static_cast<std::size_t>(period.year - 1);
      rented_[index] += period.share() * period.length;
      if (period.awaits_delivery) continue;
      settled_[index] += period.share() * period.length;
      settled_time_[index] += period.length;
    }
    for (std::size_t index = 0; index < settled_.size(); ++index)
      settled_[index] /= std::max(settled_time_[index], 1e-9);
    mix_ = cloud.rent_for(settled_, model.horizon);
  }

  [[nodiscard]] CloudWork price() const {
    CloudWork priced{&cloud_};
    Credits credits(model_, cloud_.market);
    for (const RentedWork& period : work_) {
      WorkCost& cost = priced.costs.emplace_back(cost_of(period));
      const double outlay = model_.horizon.outlay(period.year);
      priced.job_instances += cost.instances * outlay;
      priced.instances += (cost.instances + cost.services) * outlay;
      const double bill = cost.burst + cost.rest + cost.services;
      const double paid = bill > 0 ? 1 - credits.spend(period.year, bill) / bill : 1;
      for (double* part : {&cost.burst, &cost.rest, &cost.services, &cost.instances}) *part *= paid;
      priced.total += paid * bill * outlay + cost.staff * model_.horizon.index(period.year);
    }
    return priced;
  }

 private:
  [[nodiscard]] double instances_of(const RentedWork& period) const {
    const auto index = static_cast<std::size_t>(period.year - 1);
    if (period.share() == 0) return 0;
    if (!period.awaits_delivery) return mix_[index].total() * period.length * period.share() / settled_[index];
    // Until a delivery, the owner pays what a site that rents this much for good pays in the same months.
    if (period.share() > 1 - 1e-6) return cloud_.job_rents[index].total() * period.length;
    return cloud_.rent_for(std::vector(settled_.size(), period.share()), model_.horizon)[index].total() * period.length;
  }

  /// A fleet's own staff also look after what it rents, unless a site that only rented that much would need more.
  [[nodiscard]] double further_staff(const RentedWork& period) const {
    const double gpus = period.share() * rented_gpus(cloud_, period.year);
    if (gpus == 0) return 0;
    const double own =
        staff_for(period.staffed_gpus, model_.plan.finance, model_.catalog.rules) * model_.site.staff_per_year.value();
    return std::max(0.0, renting_staff_cost(model_, gpus) - own) * model_.horizon.length(period.year);
  }

  [[nodiscard]] WorkCost cost_of(const RentedWork& period) const {
    const auto index = static_cast<std::size_t>(period.year - 1);
    const RentLines lines = rent_lines(model_, cloud_, period.year);
    WorkCost cost;
    for (const std::size_t service : period.services)
      cost.services += cloud_.services[service].by_year[index] * period.length;
    if (!period.awaits_delivery) cost.staff = (period.has_gpus ? further_staff(period) : lines.staff) * period.length;
    const double storage = lines.storage * period.length;
    if (period.share() == 0) return cost;
    const double paid = std::max(0.0, 1 - lines.free_share / rented_[index]);
    cost.instances = paid * instances_of(period);
    const double per_share = cost.instances / period.share() + paid * lines.egress * period.length;
    const double datasets = period.burst_tb_months * cloud_.market.price_of(cloud_.storage_class).value();
    cost.burst =
        period.burst * per_share + std::max(period.burst * storage, std::min(datasets, (1 - period.rest) * storage));
    cost.rest = period.rest * (per_share + storage);
    return cost;
  }

  const CostModel& model_;
  const CloudStudy& cloud_;
  const std::vector<RentedWork>& work_;
  // By year: the mean rented share and the length of the periods that await no delivery, and the share of all periods.
  std::vector<double> settled_, settled_time_, rented_;
  std::vector<RentYear> mix_;
};

/// Returns a cost that the rented work exceeds at a provider, since peaks cost no less per hour than all the work does.
double least_cost_at(const CostModel& model, const CloudStudy& cloud, const std::vector<RentedWork>& work) {
  if (cloud.market.credits > 0 || model.plan.cloud.allocation_gpu_hours > 0) return 0;
  double cost = 0;
  for (const RentedWork& period : work) {
    // The last year is left out, because it may bear the rest of a commitment.
    if (period.year < model.horizon.count())
      cost += period.share() * period.length * cloud.job_rents[static_cast<std::size_t>(period.year - 1)].total() *
              model.horizon.outlay(period.year);
  }
  return cost;
}

}  // namespace

std::vector<RentedWork> rented_work(const CostModel& model, const std::vector<ReplayedPeriod>& periods,
                                    const std::vector<CandidateYear>& years) {
  std::vector<RentedWork> all;
  all.reserve(periods.size());
  for (const auto& [when, replay] : periods) {
    const auto index = static_cast<std::size_t>(when->year - 1);
    const CandidateYear& year = years.at(index);
    RentedWork& work = all.emplace_back(RentedWork{.year = when->year,
                                                   .length = when->length() / model.horizon.length(when->year),
                                                   .has_gpus = replay != nullptr,
                                                   .awaits_delivery = when->awaits_delivery,
                                                   .staffed_gpus = staffed_gpus_of(*when->cluster)});
    if (when->awaits_delivery) {
      work.kind = CostKind::kCloudUntilDelivery;
    } else if (replay == nullptr && !year.simulated.overloaded) {
      work.kind = CostKind::kCloudBursting;
    }
    for (std::size_t service = 0; service < model.cheapest().services.size(); ++service) {
      if (replay == nullptr || (service < replay->services.size() && replay->services[service].gpus == 0))
        work.services.push_back(service);
    }
    // Jobs that can never run are left out, but those that only the awaited hardware can run are rented.
    const double runnable = std::max(year.simulated.rent_for_trace, replay == nullptr ? 0 : replay->rent_for_trace);
    const double all_jobs = year.simulated.jobs_unrunnable == 0
                                ? runnable
                                : std::max(runnable, model.cheapest().years.at(index).on_demand / year.spans);
    if (all_jobs == 0) continue;
    work.rest = runnable / all_jobs;
    if (replay == nullptr) continue;
    work.burst = replay->burst_rent_for_trace / all_jobs;
    work.rest = ((replay->rent_for_trace - replay->burst_rent_for_trace) * replay->excess_share +
                 (runnable - replay->rent_for_trace)) /
                all_jobs;
    work.burst_tb_months = replay->burst_tb_months * year.spans * when->length();
    work.load = replay->offered_load;
  }
  return all;
}

CloudWork price_cloud_work(const CostModel& model, const CloudStudy& cloud, const std::vector<RentedWork>& work) {
  return WorkPricer(model, cloud, work).price();
}

CloudWork cheapest_cloud_work(const CostModel& model, const std::vector<RentedWork>& work) {
  CloudWork best = price_cloud_work(model, model.cheapest(), work);
  for (const CloudStudy& cloud : model.clouds) {
    if (&cloud == &model.cheapest() || least_cost_at(model, cloud, work) >= best.total) continue;
    if (CloudWork other = price_cloud_work(model, cloud, work); other.total < best.total) best = std::move(other);
  }
  return best;
}

void pay_for_cloud_work(const std::vector<RentedWork>& work, const CloudWork& priced, CashFlow& flow) {
  for (std::size_t index = 0; index < work.size(); ++index) {
    const WorkCost& cost = priced.costs[index];
    flow.pay(CostKind::kStaff, work[index].year, cost.staff, false);
    flow.pay(CostKind::kCloudBursting, work[index].year, cost.burst);
    flow.pay(work[index].kind, work[index].year, cost.rest + cost.services);
  }
}

}  // namespace rackcast
