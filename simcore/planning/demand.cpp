#include "simcore/planning/demand.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

int whole_gpus(const JobKind& kind) { return static_cast<int>(std::ceil(kind.gpus)); }

void describe_recorded_hardware(const RecordedOn& on, const Catalog& catalog, Demand& demand) {
  const Gpu& gpu = catalog.gpus.at(on.gpu.value_or(kDefaultRecordedGpu));
  const Fabric& fabric = catalog.fabrics.at(on.fabric.value_or(kDefaultFabric));
  const int per_node = on.gpus_per_node.value_or(8);
  // The NICs are those that a candidate of the same description gets, so that it gives the recorded times back.
  const ClusterSpec twin{{{gpu.id, std::min(per_node, 8), 2}}, fabric.id};
  const int usual_nics =
      per_node > 8 && fabric.nic_per_gpu ? per_node : resolve_cluster(twin, catalog).groups.front().nics;
  const int nics = on.nics_per_node.value_or(usual_nics);
  demand.recorded_gpu = &gpu;
  demand.recorded_network = open_network(gpu, per_node, fabric, nics, 1, catalog.rules);

  const auto note = [&](bool given, const char* name, const std::string& value) {
    if (!given) demand.assumptions.push_back({name, value, Provenance::rule()});
  };
  note(on.gpu.has_value(), "Recorded on: GPU", gpu.id);
  note(on.gpus_per_node.has_value(), "Recorded on: GPUs in a node", std::to_string(per_node));
  note(on.fabric.has_value(), "Recorded on: fabric", fabric.name);
  note(on.nics_per_node.has_value(), "Recorded on: NICs in a node", std::to_string(nics));
  if (!on.gpu) {
    demand.warnings.push_back(
        fmt::format("The plan does not say which GPU the trace was recorded on, so {} is assumed. Every "
                    "run time depends on it: set workload.recorded_on.gpu.",
                    gpu.id));
  }
}

void sort_into_kinds(const JobClass& fallback, Demand& demand) {
  const Trace& trace = *demand.trace;
  std::map<std::tuple<float, float, float, int, Label, Label, Label>, std::uint32_t> index;
  demand.kind_of_job.reserve(trace.jobs.size());
  for (const Job& job : trace.jobs) {
    const auto [entry, added] =
        index.try_emplace({job.gpus.value_or(0), job.cpus.value_or(0), job.memory_mib.value_or(0),
                           job.nodes.value_or(0), job.job_class, job.partition, job.gpu_type},
                          static_cast<std::uint32_t>(index.size()));
    if (added) {
      const JobClass* named = JobClasses::built_in().find(lowercase(trace.labels[job.job_class]));
      JobKind kind{named != nullptr ? named : &fallback, size_of(job, true), size_of(job, false),
                   job.memory_mib.value_or(0)};
      kind.nodes =
          std::max({1, job.nodes.value_or(1), groups_of(whole_gpus(kind), demand.recorded_network.gpus_per_node)});
      kind.partition = job.partition;
      kind.gpu_type = job.gpu_type;
      kind.vram_gb = vram_needed_gb(*kind.job_class, *demand.recorded_gpu, kind.gpus);
      demand.kinds.push_back(kind);
    }
    ++demand.kinds[entry->second].jobs;
    demand.kinds[entry->second].runtime += job.runtime;
    demand.kind_of_job.push_back(entry->second);
  }

  std::set<std::string> strangers;
  std::size_t jobs = 0;
  for (const auto& [key, kind] : index) {
    const std::string& name = trace.labels[std::get<4>(key)];
    if (name.empty() || JobClasses::built_in().find(lowercase(name)) != nullptr) continue;
    jobs += demand.kinds[kind].jobs;
    if (strangers.size() < 5) strangers.insert(in_quotes(name));
  }
  if (jobs == 0) return;
  demand.warnings.push_back(fmt::format("The class of {} is none that Rackcast knows (such as {}), so they run as {}.",
                                        counted(jobs, "job"), listed({strangers.begin(), strangers.end()}, "and"),
                                        fallback.id));
}

void describe_classes(Demand& demand) {
  std::size_t without_gpus = 0;
  for (const JobKind& kind : demand.kinds) {
    if (kind.gpus == 0) {
      without_gpus += kind.jobs;
      continue;
    }
    const JobClass& c = *kind.job_class;
    assume(
        demand.assumptions,
        {"Job class " + c.id,
         fmt::format(
             "bound {} by tensor cores, {} by FP32, {} by FP64 and {} by memory; {} GB of VRAM; all-reduces {:.3g} GB "
             "every {} s; reads {:.0f} MB/s a GPU",
             percent(c.tensor_share), percent(c.fp32_share), percent(c.fp64_share), percent(c.memory_share), c.vram_gb,
             c.all_reduce / kGigabyte, c.step.value(), c.storage.value() / 1e6),
         c.provenance});
  }
  if (without_gpus == 0) return;
  demand.warnings.push_back(
      fmt::format("{} without GPUs take cores on the GPU nodes, at their recorded speed. If they will run "
                  "elsewhere, set workload.gpu_jobs_only.",
                  counted(without_gpus, "job")));
}

void measure_span(Demand& demand) {
  const Trace& trace = *demand.trace;
  demand.span = trace.span();
  if (demand.span == Seconds{}) {
    demand.span = std::max(kSecond, std::ranges::max_element(trace.jobs, {}, &Job::runtime)->runtime);
    demand.warnings.emplace_back(
        "All jobs were submitted at once, so the longest run time stands in for the trace's span.");
  }
  if (demand.span >= 90 * kDay) return;
  demand.warnings.push_back(
      fmt::format("The trace spans only {}, and its demand is scaled to years as if that were typical. "
                  "Use at least 90 days.",
                  in_words(demand.span)));
}

Layout layout_on(const JobKind& kind, const CloudOffer& offer, const Gpu& gpu, std::size_t network) {
  const int spread = spread_on(kind, gpu);
  const int gpus = whole_gpus(kind) * spread;
  return {&gpu, network, static_cast<double>(gpus), groups_of(gpus, offer.gpus_per_node), spread};
}

/// Network 0 is the recorded one, and each offer's follows.
Baseline find_baseline(const JobKind& kind, const Demand& demand, const CloudMarket& market, const Catalog& catalog,
                       Collectives& collectives) {
  if (kind.gpus == 0) return {.rent_per_hour = std::max(1.0, kind.cpus) * market.core_hour.value()};
  const SpeedModel model(catalog, JobClasses::built_in());
  const int nodes = std::min(kind.nodes, whole_gpus(kind));
  Baseline best{model.step(*kind.job_class, {demand.recorded_gpu, 0, kind.gpus, nodes}, collectives).total};
  for (std::uint32_t index = 0; index < market.offers.size(); ++index) {
    const CloudOffer& offer = market.offers[index];
    const Layout layout = layout_on(kind, offer, catalog.gpus.at(offer.gpu), index + 1);
    const double instances = std::ceil(layout.gpus / offer.gpus);
    const double price = instances * offer.per_hour.value();
    const Seconds compute = kind.job_class->step * model.slowdown(*kind.job_class, *layout.gpu) / layout.spread;
    if (best.offer && price * (compute / best.recorded_step) >= best.rent_per_hour)
      continue;  // even with a perfect network
    const double scale = model.step(*kind.job_class, layout, collectives).total / best.recorded_step;
    if (!best.offer || price * scale < best.rent_per_hour)
      best = {best.recorded_step, index, instances, price * scale, scale};
  }
  return best;
}

}  // namespace

int spread_on(const JobKind& kind, const Gpu& gpu) {
  return std::max(1, static_cast<int>(std::ceil(kind.vram_gb / gpu.vram_gb.value())));
}

Demand describe_demand(const Trace& trace, const WorkloadSpec& workload, const Catalog& catalog) {
  if (!trace.knows_gpus()) {
    throw InputError(trace.name,
                     "the GPU use of its jobs is unknown, so GPU clusters cannot be compared on it. Export it with "
                     "sacct -P and AllocTRES, or say what counts GPUs in workload.map, as in {\"gpus\": \"nodes\"}.");
  }
  if (!trace.is_gpu_work())
    throw InputError(trace.name, "no job uses a GPU. Use a log from a GPU cluster, or correct workload.map.");
  Demand demand{.trace = &trace};
  describe_recorded_hardware(workload.recorded_on, catalog, demand);
  const JobClass& fallback = JobClasses::built_in().at(workload.job_class.value_or(kDefaultClass));
  sort_into_kinds(fallback, demand);
  if (!workload.job_class && !workload.generate)
    demand.assumptions.push_back({"Class of jobs that name none", fallback.id, Provenance::rule()});
  describe_classes(demand);
  measure_span(demand);
  return demand;
}

std::vector<Baseline> find_baselines(const Demand& demand, const CloudMarket& market, const Catalog& catalog,
                                     Simulator& simulator) {
  Platform platform{{demand.recorded_network}};
  Network& recorded = platform.networks.front();
  for (const JobKind& kind : demand.kinds)
    recorded.nodes = std::max(recorded.nodes, std::min(kind.nodes, whole_gpus(kind)));
  recorded.nodes_per_leaf = recorded.nodes;
  for (const CloudOffer& offer : market.offers) {
    const Gpu& gpu = catalog.gpus.at(offer.gpu);
    int nodes = 1;
    for (const JobKind& kind : demand.kinds) nodes = std::max(nodes, layout_on(kind, offer, gpu, 0).nodes);
    platform.networks.push_back(open_network(gpu, offer.gpus_per_node, catalog.fabrics.at(offer.fabric),
                                             offer.nics_per_node, nodes, catalog.rules));
  }
  return from_bytes<Baseline>(simulator.run_one({platform, [&](Engine& engine, const Progress&) {
                                                   std::vector<Baseline> baselines;
                                                   baselines.reserve(demand.kinds.size());
                                                   for (const JobKind& kind : demand.kinds)
                                                     baselines.push_back(
                                                         find_baseline(kind, demand, market, catalog, engine));
                                                   return to_bytes(baselines);
                                                 }}));
}

}  // namespace rackcast
