#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/candidate_simulation.hpp"

namespace rackcast {
namespace {

constexpr int kWeightPerGpu = 8;  // fine enough for slices, and coarse enough that loads recur

std::vector<Resources> nodes_of(const Cluster& cluster) {
  std::vector<Resources> nodes;
  for (const NodeGroup& group : cluster.groups) {
    nodes.resize(nodes.size() + static_cast<std::size_t>(group.spec.count),
                 Resources::of(group.spec.gpus_per_node, group.cpus, group.memory / kMebibyte));
  }
  return nodes;
}

class Reshaper {
 public:
  Reshaper(const Trial& trial, Collectives& collectives)
      : trial_(trial),
        groups_(trial.cluster.groups),
        collectives_(collectives),
        model_(trial.catalog, JobClasses::built_in()),
        builder_(nodes_of(trial.cluster), trial.scheduler.config) {
    std::size_t node = 0;
    for (const NodeGroup& group : groups_) {
      NodeSet& nodes = nodes_.emplace_back(static_cast<std::size_t>(trial.cluster.nodes()));
      for (int count = 0; count < group.spec.count; ++count) nodes.put(node++, true);
    }
  }

  Problem build() && {
    const Demand& demand = trial_.demand;
    for (std::size_t kind = 0; kind < demand.kinds.size(); ++kind)
      builder_.add_shape(shape_of(demand.kinds[kind], demand.baselines[kind]));
    Problem problem = std::move(builder_).finish(*demand.trace, demand.kind_of_job);
    if (const auto hours = trial_.candidate.burst_after_hours) problem.burst_after = *hours * kHour;
    return problem;
  }

 private:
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

  /// Whole GPUs, or the fewest slices that give a small job its memory and the share that it asked for.
  [[nodiscard]] double gpus_on(const JobKind& kind, const Gpu& gpu) const {
    const int spread = spread_on(kind, gpu);
    const auto& sharing = trial_.candidate.gpu_sharing;
    if (!sharing || spread > 1 || kind.gpus == 0 || kind.gpus > 1) return std::ceil(kind.gpus) * spread;
    if (kind.gpus == 1 && std::ranges::count(sharing->classes, kind.job_class->id) == 0) return 1;
    const double share = std::max(kind.vram_gb / gpu.vram_gb.value(), kind.gpus < 1 ? kind.gpus : 0);
    return std::ceil(share * sharing->slices - 1e-3) / sharing->slices;
  }

  /// On nodes like the recorded ones a job keeps its layout. On others it takes as few as hold it.
  [[nodiscard]] int nodes_on(const JobKind& kind, const NodeGroup& group, double gpus) const {
    const double fewest = std::ceil(std::max(
        {gpus / group.spec.gpus_per_node, kind.cpus / group.cpus, kind.memory_mib * kMebibyte / group.memory}));
    const bool alike =
        group.spec.gpus_per_node == trial_.demand.recorded_network.gpus_per_node && kind.nodes <= group.spec.count;
    const int nodes = std::max(static_cast<int>(std::min(fewest, 1e9)), alike && gpus > 0 ? kind.nodes : 1);
    // One process cannot span nodes, so more cores or memory are no reason to give a job more nodes than GPUs.
    return std::min(nodes, std::max(kind.nodes, static_cast<int>(std::ceil(gpus))));
  }

  void set_speed(const JobKind& kind, const Baseline& baseline, Request& way, Layout layout) const {
    const JobClass& job_class = *kind.job_class;
    layout.nodes = std::min(layout.nodes, static_cast<int>(std::ceil(layout.gpus)));
    const StepTime step = model_.step(job_class, layout, collectives_);
    way.time_scale = step.total / baseline.recorded_step;
    // The job reads as much as this many whole GPUs that never wait for the network.
    const double readers = std::max(1.0, layout.gpus) *
                           (job_class.step * model_.slowdown(job_class, *layout.gpu) / layout.spread / step.total);
    const auto& classes = JobClasses::built_in().records;
    way.storage = {
        static_cast<std::uint32_t>(way.group * classes.size() + static_cast<std::size_t>(&job_class - classes.data())),
        std::max(1, static_cast<int>(std::lround(readers * kWeightPerGpu)))};
  }

  Shape shape_of(const JobKind& kind, const Baseline& baseline) {
    Shape shape{.obstacle = "is in a partition that has none of these GPUs", .may_burst = true};
    NodeSet used(static_cast<std::size_t>(trial_.cluster.nodes()));
    for (std::uint32_t index = 0; index < groups_.size(); ++index) {
      const NodeGroup& group = groups_[index];
      if (!may_use(kind, group)) continue;
      const double gpus = gpus_on(kind, *group.gpu);
      const int nodes = nodes_on(kind, group, gpus);
      Resources total = Resources::of(gpus, kind.cpus, kind.memory_mib);
      total.gpu = static_cast<std::int64_t>(gpus * Resources::kGpu + 1e-6);  // rounded down, so that all slices fit
      const std::uint32_t pool = builder_.pool(nodes_[index]);
      std::optional<Request> way = builder_.request(total, nodes, pool);
      const int spread = spread_on(kind, *group.gpu);
      if (!way) {
        shape.obstacle = builder_.obstacle(total, nodes, pool);
        if (spread > 1 && gpus > group.gpus()) shape.obstacle = "needs more GPU memory than it can have";
        continue;
      }
      way->group = index;
      if (gpus > 0) set_speed(kind, baseline, *way, {group.gpu, index, gpus, nodes, spread});
      shape.ways.push_back(*way);
      used.add(nodes_[index]);
    }
    std::ranges::stable_sort(shape.ways, {}, &Request::time_scale);
    shape.blocks = builder_.pool(used);
    return shape;
  }

  const Trial& trial_;
  const std::vector<NodeGroup>& groups_;
  Collectives& collectives_;
  SpeedModel model_;
  ProblemBuilder builder_;
  std::vector<NodeSet> nodes_;  // by group
};

}  // namespace

Platform platform_of(const Trial& trial) {
  const SpeedModel model(trial.catalog, JobClasses::built_in());
  Platform platform{.storage{trial.cluster.working_storage().throughput}};
  for (const NodeGroup& group : trial.cluster.groups) {
    platform.networks.push_back(network_of(trial.cluster, group, trial.catalog.rules));
    for (const JobClass& job_class : JobClasses::built_in().records) {
      platform.storage.streams.push_back(job_class.storage / model.slowdown(job_class, *group.gpu) / kWeightPerGpu);
    }
  }
  return platform;
}

Problem problem_of(const Trial& trial, Collectives& collectives) { return Reshaper(trial, collectives).build(); }

}  // namespace rackcast
