#include "simcore/planning/studies/search/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace rackcast {

Sketcher::Sketcher(const Evaluation& evaluation)
    : evaluation_(evaluation),
      kinds_only_(evaluation.demand()),
      yearly_gpu_hours_(evaluation.workload().gpu_hours.value_or(0) * (kYear / kinds_only_.span)) {
  kinds_only_.kind_of_job = {};
  for (std::size_t kind = 0; kind < kinds_only_.kinds.size(); ++kind)
    rent_ += kinds_only_.baselines[kind].rent_per_hour * (kinds_only_.kinds[kind].runtime / kHour);
}

Sketch Sketcher::measure(const Candidate& candidate) const {
  const Plan& plan = evaluation_.plan();
  try {
    const Purchase purchase = evaluate_purchase(plan, candidate, evaluation_.hardware());
    Sketch sketch{.nodes = purchase.cluster.nodes(),
                  .gpus = purchase.cluster.gpus(),
                  .racks = count_racks(purchase.racks),
                  .due = (total(purchase.bill) * (1 + plan.finance.tax_rate)).amount(),
                  .kw = purchase.nameplate / kKilowatt,
                  .least_vram_gb = kNever.value()};
    for (const NodeGroup& group : purchase.cluster.groups) {
      if (!group.spec.owned) sketch.least_vram_gb = std::min(sketch.least_vram_gb, group.gpu->vram_gb.value());
    }
    // The search applies these three limits itself, because it may lift them to find out which one to relax.
    sketch.buildable = std::ranges::all_of(purchase.findings, [](const Finding& finding) {
      return finding.severity != Severity::kViolation || finding.code == code::kOverBudget ||
             finding.code == code::kRoomPower || finding.code == code::kRackCount;
    });
    return sketch;
  } catch (const InputError&) {
    return {};
  }
}

Sketch Sketcher::sketch(const Candidate& candidate) const {
  Sketch sketch = measure(candidate);
  if (!sketch.buildable) return sketch;
  const Cluster cluster = resolve_cluster(candidate.cluster, evaluation_.hardware());
  Candidate alone = candidate;
  alone.burst.reset();
  const Trial trial = evaluation_.trial(alone, cluster, kinds_only_);
  FormulaFlows flows(platform_of(trial).networks);
  const auto stranded = [&](const std::vector<int>& free) {
    return cluster.groups.size() == 1 ? 0 : stranded_jobs(trial, free, flows);
  };
  const PlacedServices placed = place_services(trial.services, cluster, trial.catalog, flows, stranded);
  const Problem problem = problem_of(trial, placed.free_gpus, flows);
  sketch.fits_work = std::ranges::none_of(problem.shapes, [](const Shape& shape) { return shape.ways.empty(); }) &&
                     std::ranges::count(placed.services, 0, &ServiceResult::gpus) == 0;
  sketch.capacity = capacity_in_recorded_gpu_hours(trial, problem);
  sketch.load = yearly_gpu_hours_ / std::max(sketch.capacity, 1e-9);
  if (!sketch.fits_work) return sketch;

  const double burst = burst_share(candidate, sketch.capacity, 1);
  Simulated first{.offered_load = sketch.load * (1 - burst) * problem.config.availability,
                  .services = placed.services,
                  .capacity_reference_gpu_hours = sketch.capacity,
                  .rent_for_trace = rent_,
                  .burst_rent_for_trace = burst * rent_};
  for (const NodeGroup& group : cluster.groups) {
    const double busy = first.offered_load * group.gpus() * problem.capacity().gpus() / cluster.gpus();
    first.busy_it_kw += power_per_busy_gpu(group, trial.catalog.rules) * busy / kKilowatt;
  }
  sketch.tco = evaluation_.price(extend({candidate, {{cluster, first, 1, kYear / kinds_only_.span}}})).tco.amount();
  return sketch;
}

std::vector<Sketch> Sketcher::sketch(const std::vector<Candidate>& candidates) const {
  const std::size_t batch = std::max<std::size_t>(100, candidates.size() / 64);
  std::vector<ParallelTask> tasks;
  for (std::size_t first = 0; first < candidates.size(); first += batch) {
    tasks.emplace_back(
        [this, some = std::span(candidates).subspan(first, std::min(batch, candidates.size() - first))](Simulator&) {
          std::vector<Sketch> sketches(some.size());
          std::ranges::transform(some, sketches.begin(), [this](const Candidate& one) { return sketch(one); });
          return to_bytes(sketches);
        });
  }
  std::string bytes;
  for (const TaskResult& result : evaluation_.simulator().run_parallel(tasks, {})) {
    if (result.error) throw std::runtime_error(*result.error);
    bytes += result.bytes;
  }
  return from_bytes<Sketch>(bytes);
}

double Sketcher::burst_share(const Candidate& candidate, double capacity, double factor) const {
  if (!candidate.burst) return 0;
  const Audit& audit = evaluation_.workload();
  const double gpus = capacity / (kYear / kHour);
  const double most = gpus * candidate.burst->after_wait_hours * kHour.value();
  double backlog = 0;
  double sent = 0;
  for (const double load : audit.offered_load) {
    backlog = std::max(0.0, backlog + (load * factor - gpus) * audit.load_step_s);
    sent += backlog - std::min(backlog, most);
    backlog = std::min(backlog, most);
  }
  return std::min(1.0, sent / (factor * std::max(1e-9, audit.gpu_hours.value_or(0)) * kHour.value()));
}

CandidateForecast Sketcher::extend(CandidateForecast forecast) const {
  const Plan& plan = evaluation_.plan();
  const double availability = plan.scheduler.config.availability;
  while (!forecast.error && std::ssize(forecast.years) < evaluation_.years()) {
    CandidateYear next = forecast.years.front();
    Simulated& guess = next.simulated;
    const double factor = next.demand_factor = std::pow(1 + plan.workload.growth, std::ssize(forecast.years));
    const auto fluid = [&](double times) {
      return burst_share(forecast.candidate, guess.capacity_reference_gpu_hours, times);
    };
    const double before = guess.rent_for_trace > 0 ? guess.burst_rent_for_trace / guess.rent_for_trace : 0;
    // The replay bursts more than the fluid model, because some jobs find no gap. That excess grows with the load.
    const double burst = std::clamp(fluid(factor) + (before - fluid(1)) * factor, 0.0, 1.0);
    const double on_premises = before < 1 ? factor * (1 - burst) / (1 - before) : 0;
    const double first_gpus = next.cluster.gpus();
    if (std::ranges::any_of(forecast.candidate.cluster.nodes,
                            [](const NodeGroupSpec& nodes) { return nodes.fill_year.has_value(); }))
      next.cluster = resolve_cluster(forecast.candidate.cluster, evaluation_.hardware(),
                                     static_cast<int>(forecast.years.size()) + 1);
    guess.rent_for_trace *= factor;
    guess.burst_rent_for_trace = burst * guess.rent_for_trace;
    guess.burst_data_for_trace *= factor;
    guess.offered_load *= on_premises * first_gpus / next.cluster.gpus();
    guess.busy_it_kw *= on_premises;
    guess.excess_share = guess.offered_load > availability ? 1 - availability / guess.offered_load : 0;
    forecast.years.push_back(std::move(next));
  }
  return forecast;
}

}  // namespace rackcast
