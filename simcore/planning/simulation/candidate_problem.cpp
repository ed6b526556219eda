#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/simulation/candidate_simulation.hpp"

namespace rackcast {
namespace {

constexpr int kWeightPerGpu = 8;  // fine enough for slices, and coarse enough that loads recur

/// Returns the resources of each node that jobs may use. A service takes cores and memory in proportion to its GPUs.
std::vector<Resources> nodes_of(const Cluster& cluster, const std::vector<int>& free_gpus) {
  std::vector<Resources> nodes;
  for (const NodeGroup& group : cluster.groups) {
    for (int count = 0; count < group.spec.count; ++count) {
      const int gpus = free_gpus[nodes.size()];
      const double share = static_cast<double>(gpus) / group.spec.gpus_per_node;
      nodes.push_back(Resources::of(gpus, share * group.cpus, share * (group.memory / kMebibyte)));
    }
  }
  return nodes;
}

/// Returns the storage bandwidth that one GPU needs at full speed. Writes count as the reads that they displace.
BytesPerSecond storage_draw(const JobClass& job_class, double slowdown, const Cluster& cluster) {
  BytesPerSecond reads(job_class.read_mbs * 1e6 / slowdown);
  if (const Storage* cache = cluster.cache(); cache != nullptr) {
    // After its first pass, a job reads the cached part of its dataset from local drives, up to their bandwidth.
    const double held = std::min(1.0, cache->spec.tb / cluster.nodes() / std::max(job_class.dataset_tb, 1e-9));
    reads -= std::min(reads * held * (1 - 1 / job_class.dataset_passes), cache->throughput / cluster.gpus());
  }
  const StorageTier& tier = *cluster.working_storage().tier;
  const BytesPerSecond writes(job_class.checkpoint_gb * kGigabyte.value() / job_class.checkpoint_interval().value());
  return reads + writes * (tier.read_gbs.value() / tier.write_gbs.value());
}

std::vector<bool> permitted_jobs(const BurstRule& rule, const Trace& trace) {
  std::vector<bool> jobs;
  if (rule.accounts.empty()) return jobs;
  std::vector<bool> accounts(trace.labels.size());
  for (Label label = 0; label < accounts.size(); ++label)
    accounts[label] = std::ranges::count(rule.accounts, trace.labels[label]) > 0;
  jobs.reserve(trace.jobs.size());
  for (const Job& job : trace.jobs) jobs.push_back(accounts[job.account]);
  return jobs;
}

/// Maps each kind of job onto a candidate's node groups: its GPUs, nodes, speed and traffic on each.
class JobMapper {
 public:
  JobMapper(const Trial& trial, const std::vector<int>& free_gpus, Flows& flows)
      : trial_(trial),
        groups_(trial.cluster.groups),
        flows_(flows),
        model_(trial.catalog, *trial.demand.classes),
        builder_(nodes_of(trial.cluster, free_gpus), trial.scheduler.config) {
    std::size_t node = 0;
    for (const NodeGroup& group : groups_) {
      NodeSet& nodes = nodes_.emplace_back(static_cast<std::size_t>(trial.cluster.nodes()));
      for (int count = 0; count < group.spec.count; ++count) nodes.put(node++, true);
    }
  }

  std::size_t count_stranded() && {
    std::size_t jobs = 0;
    for (std::size_t kind = 0; kind < trial_.demand.kinds.size(); ++kind) {
      if (shape_of(trial_.demand.kinds[kind], trial_.demand.baselines[kind]).ways.empty())
        jobs += trial_.demand.kinds[kind].jobs;
    }
    return jobs;
  }

  Problem build() && {
    const Demand& demand = trial_.demand;
    for (std::size_t kind = 0; kind < demand.kinds.size(); ++kind)
      builder_.add_shape(shape_of(demand.kinds[kind], demand.baselines[kind]));
    Problem problem = std::move(builder_).finish(*demand.trace, demand.kind_of_job);
    if (const auto& rule = trial_.candidate.burst)
      problem.burst = {rule->after_wait_hours * kHour, rule->monthly_cap, permitted_jobs(*rule, *demand.trace)};
    for (std::size_t group = 0, first_leaf = 0; group < groups_.size(); ++group) {
      const Tier& tier = flows_.network(group).nodes;
      for (int node = 0; node < tier.members; ++node)
        problem.leaf_of_node.push_back(static_cast<std::uint32_t>(first_leaf) +
                                       static_cast<std::uint32_t>(node / tier.block));
      first_leaf = problem.leaf_of_node.back() + 1;
    }
    ignore_light_traffic(problem);
    if (const auto& failures = trial_.failures) {
      const double rate =
          failures->per_1000_node_days.value_or(trial_.catalog.rules.failures_per_1000_node_days.value());
      problem.failures = {rate / 1000 / kDay.value(), failures->restart_minutes * kMinute,
                          static_cast<std::uint64_t>(failures->seed)};
    }
    return problem;
  }

 private:
  /// Drops the flows of a node group whose uplinks cannot saturate even under its heaviest flows. That saves engine
  /// time.
  void ignore_light_traffic(Problem& problem) const {
    const auto each_pace = [&](auto visit) {
      for (Shape& shape : problem.shapes) {
        for (Request& way : shape.ways) {
          for (Pace& pace : way.paces) visit(way.group, pace);
        }
      }
    };
    std::vector<BytesPerSecond> heaviest(groups_.size());
    each_pace(
        [&](std::uint32_t group, const Pace& pace) { heaviest[group] = std::max(heaviest[group], pace.per_flow); });
    each_pace([&](std::uint32_t group, Pace& pace) {
      const Tier& tier = flows_.network(group).nodes;
      if (tier.block * heaviest[group] <= tier.uplink_rate) pace.per_flow = {};
    });
  }

  [[nodiscard]] bool may_use(const JobKind& kind, const NodeGroup& group) const {
    const Labels& labels = trial_.demand.trace->labels;
    const auto& partitions = trial_.scheduler.config.partitions;
    const auto partition = std::ranges::find(partitions, labels[kind.partition], &Partition::name);
    if (partition != partitions.end() && !partition->gpus.empty() &&
        std::ranges::count(partition->gpus, group.gpu->id) == 0) {
      return false;
    }
    // Sites name their types freely ("a100", "tesla_v100s", "h100_80"), but around the model's first word.
    const auto has_type = [&](const NodeGroup& g) {
      const std::string type = lowercase(labels[kind.gpu_type]);
      const std::string model = lowercase(split_once(g.gpu->id, '-').first);
      const std::size_t at = type.find(model);
      return at != std::string::npos && (at + model.size() == type.size() || !is_digit(type[at + model.size()]));
    };
    return !trial_.scheduler.keep_gpu_types || has_type(group) || std::ranges::none_of(groups_, has_type);
  }

  /// Returns a job's GPUs: whole ones, or the fewest slices that give a small job its memory and its requested share.
  [[nodiscard]] double gpus_on(const JobKind& kind, const Gpu& gpu, double spread) const {
    const auto& sharing = trial_.candidate.gpu_sharing;
    if (!sharing || spread > 1 || kind.gpus == 0 || kind.gpus > 1) return std::round(std::ceil(kind.gpus) * spread);
    if (kind.gpus == 1 && std::ranges::count(sharing->classes, kind.job_class->id) == 0) return 1;
    const double share = std::max(kind.vram_gb / gpu.vram_gb.value(), kind.gpus < 1 ? kind.gpus : 0);
    return std::ceil(share * sharing->slices - 1e-3) / sharing->slices;
  }

  /// Returns a job's node count. It keeps its recorded count on nodes of the recorded size, and otherwise takes the
  /// fewest nodes that hold it.
  [[nodiscard]] int nodes_on(const JobKind& kind, const NodeGroup& group, double gpus, double host_share) const {
    const double fewest = std::ceil(std::max({gpus / group.spec.gpus_per_node, host_share * kind.cpus / group.cpus,
                                              host_share * kind.memory_mib * kMebibyte / group.memory}));
    const bool alike = host_share == 1 && group.spec.gpus_per_node == trial_.demand.recorded_network.gpus.members &&
                       kind.nodes <= group.spec.count;
    const int nodes = std::max(static_cast<int>(std::min(fewest, 1e9)), alike && gpus > 0 ? kind.nodes : 1);
    // One process cannot span nodes, so more cores or memory are no reason to give a job more nodes than GPUs.
    return std::min(nodes, std::max(host_share == 1 ? kind.nodes : 1, static_cast<int>(std::ceil(gpus))));
  }

  /// Returns the job's speed and traffic for each possible number of its flows that cross between leaf switches.
  [[nodiscard]] std::vector<Pace> paces_of(const JobClass& job_class, const Baseline& baseline, Layout layout) const {
    const Tier& tier = flows_.network(layout.network).nodes;
    std::vector<Pace> paces;
    if (layout.nodes == 1 || job_class.all_reduce_gb == 0 || !tier.is_oversubscribed()) return paces;
    const int most = std::min({layout.nodes / 2, tier.block, tier.members - tier.block});
    for (int crossing = 0; crossing <= most; ++crossing) {
      layout.crossing = std::max(crossing, layout.nodes > tier.block ? 1 : 0);
      const StepTime step = model_.step(job_class, layout, flows_);
      const BytesPerSecond sending = std::min(tier.rate, tier.uplink_rate / std::max(1, crossing));
      const Seconds busy = std::min(step.traffic, 2 * job_class.all_reduce() / sending);
      paces.push_back({step.total / baseline.recorded_step, sending * (busy / step.total)});
    }
    return paces;
  }

  void set_speed(const JobKind& kind, const Baseline& baseline, Request& way, Layout layout) const {
    const JobClass& job_class = *kind.job_class;
    layout.nodes = std::min(layout.nodes, static_cast<int>(std::ceil(layout.gpus)));
    const StepTime step = model_.step(job_class, layout, flows_);
    way.time_scale = step.total / baseline.recorded_step;
    way.network_share = 1 - step.compute / step.total;
    way.paces = paces_of(job_class, baseline, layout);
    way.checkpoint_interval = job_class.checkpoint_interval();
    // The job reads as much as this many whole GPUs that never wait for the network.
    const double readers = std::max(1.0, layout.gpus) *
                           (job_class.step() * model_.slowdown(job_class, *layout.gpu) / layout.spread / step.total);
    const auto& classes = trial_.demand.classes->records;
    if (job_class.read_mbs == 0 && job_class.checkpoint_gb / job_class.checkpoint_interval().value() == 0) return;
    way.storage = {
        static_cast<std::uint32_t>(way.group * classes.size() + static_cast<std::size_t>(&job_class - classes.data())),
        std::max(1, static_cast<int>(std::lround(readers * kWeightPerGpu)))};
  }

  Shape shape_of(const JobKind& kind, const Baseline& baseline) {
    Shape shape{.obstacle = "is in a partition that has none of these GPUs",
                .rent_per_hour = baseline.rent_per_hour,
                .cloud_time_scale = baseline.cloud_time_scale};
    NodeSet used(static_cast<std::size_t>(trial_.cluster.nodes()));
    for (std::uint32_t index = 0; index < groups_.size(); ++index) {
      const NodeGroup& group = groups_[index];
      if (!may_use(kind, group)) continue;
      const auto spread = spread_on(kind, *group.gpu, trial_.demand, model_);
      if (!spread) {
        shape.obstacle = fmt::format("needs {} GB on one GPU, since {} cannot be divided over several", kind.vram_gb,
                                     kind.job_class->id);
        continue;
      }
      const double gpus = gpus_on(kind, *group.gpu, *spread);
      const double host_share = std::min(1.0, *spread);  // cores and memory shrink with the GPU count
      const int nodes = nodes_on(kind, group, gpus, host_share);
      Resources total = Resources::of(gpus, host_share * kind.cpus, host_share * kind.memory_mib);
      total.gpu = static_cast<std::int64_t>(gpus * Resources::kGpu + 1e-6);  // rounded down, so that all slices fit
      const std::uint32_t pool = builder_.pool(nodes_[index]);
      std::optional<Request> way = builder_.request(total, nodes, pool);
      if (!way) {
        shape.obstacle = builder_.obstacle(total, nodes, pool);
        if (*spread > 1 && gpus > group.gpus()) shape.obstacle = "needs more GPU memory than it can have";
        continue;
      }
      way->group = index;
      if (gpus > 0) set_speed(kind, baseline, *way, {group.gpu.get(), index, gpus, nodes, *spread});
      shape.ways.push_back(*way);
      used.add(nodes_[index]);
    }
    std::ranges::stable_sort(shape.ways, {}, &Request::time_scale);
    shape.blocks = builder_.pool(used);
    return shape;
  }

  const Trial& trial_;
  const std::vector<NodeGroup>& groups_;
  Flows& flows_;
  SpeedModel model_;
  ProblemBuilder builder_;
  std::vector<NodeSet> nodes_;  // by group
};

}  // namespace

Platform platform_of(const Trial& trial) {
  const SpeedModel model(trial.catalog, *trial.demand.classes);
  Platform platform{.storage{trial.cluster.working_storage().throughput}};
  for (const NodeGroup& group : trial.cluster.groups) {
    const Tier tier = platform.networks.emplace_back(network_of(trial.cluster, group, trial.catalog)).nodes;
    platform.uplinks.insert(platform.uplinks.end(), static_cast<std::size_t>(groups_of(tier.members, tier.block)),
                            tier.uplink_rate);
    for (const JobClass& job_class : trial.demand.classes->records) {
      platform.storage.streams.push_back(storage_draw(job_class, model.slowdown(job_class, *group.gpu), trial.cluster) /
                                         kWeightPerGpu);
    }
  }
  return platform;
}

std::size_t stranded_jobs(const Trial& trial, const std::vector<int>& free_gpus, Flows& flows) {
  return JobMapper(trial, free_gpus, flows).count_stranded();
}

Problem problem_of(const Trial& trial, const std::vector<int>& free_gpus, Flows& flows) {
  return JobMapper(trial, free_gpus, flows).build();
}

}  // namespace rackcast
