#include "simcore/planning/backtest/replay_problem.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/backtest/estate_nodes.hpp"
#include "simcore/planning/backtest/replay_codes.hpp"
#include "simcore/planning/site/site_conditions.hpp"
#include "workloads/job_key.hpp"
#include "workloads/readers/slurm/slurm_values.hpp"

namespace rackcast {
namespace {

/// Queues the trace's jobs. Jobs with equal keys share one shape, which is made from the first of them.
template <typename Key, typename Make>
Problem queue_jobs(const Trace& trace, ProblemBuilder& builder, Key key_of, Make make_shape) {
  std::map<decltype(key_of(trace.jobs.front())), std::uint32_t> known;
  const auto shapes = index_jobs(trace, [&](const Job& job) {
    const auto [entry, added] = known.try_emplace(key_of(job));
    if (added) entry->second = builder.add_shape(make_shape(job));
    return entry->second;
  });
  return std::move(builder).finish(trace, shapes);
}

Shape shape_in(ProblemBuilder& builder, const Resources& total, std::optional<int> nodes, std::uint32_t pool) {
  if (const auto placement = builder.request(total, nodes, pool)) return {{*placement}, pool};
  return {{}, pool, builder.obstacle(total, nodes, pool)};
}

bool any_job(const Trace& trace, std::optional<float> Job::* resource) {
  return std::ranges::any_of(trace.jobs, [&](const Job& job) { return job.*resource > 0; });
}

void add_input_warning(const std::string& message, ReplayResult& result) {
  result.findings.push_back({.code = code::replay::kInputWarning, .arguments{{"message", message}}});
}

/// Records each distinct finding once, and at most ten with one code.
void warn_once(const Finding& finding, std::vector<Finding>& findings) {
  if (std::ranges::count(findings, finding.code, &Finding::code) < 10 && std::ranges::count(findings, finding) == 0)
    findings.push_back(finding);
}

enum class SizeUnit : std::uint8_t { kGpu, kCpu, kNode };

/// Sets the unit in which job sizes and utilisation are counted, and the machine's capacity in that unit.
void measure_in(SizeUnit unit, double capacity, const Trace& trace, ReplayProblem& built) {
  built.result.unit = unit == SizeUnit::kGpu ? "gpu" : unit == SizeUnit::kCpu ? "cpu" : "node";
  built.result.capacity = capacity;
  built.sizes.reserve(trace.jobs.size());
  for (const Job& job : trace.jobs) {
    built.sizes.push_back(
        static_cast<float>(unit == SizeUnit::kNode ? job.nodes.value_or(1) : size_of(job, unit == SizeUnit::kGpu)));
  }
  if (unit == SizeUnit::kNode) return;
  if (const auto warning = exceeds_machine(trace, unit == SizeUnit::kGpu, capacity))
    add_input_warning(*warning, built.result);
}

void build_on_uniform_machine(const Trace& trace, const UniformMachine& machine, const SchedulerSpec& scheduler,
                              ReplayProblem& built) {
  const SchedulerConfig& config = scheduler.config;
  const auto is_limited = [&](bool given, std::optional<float> Job::* resource, const char* name) {
    const bool stated = given && any_job(trace, resource);
    if (given && !stated)
      built.result.findings.push_back({.code = code::replay::kResourceNotRequested, .arguments{{"resource", name}}});
    return stated;
  };
  const bool by_gpus = is_limited(machine.gpus_per_node.has_value(), &Job::gpus, "gpus");
  const bool by_cpus = is_limited(machine.cpus_per_node.has_value(), &Job::cpus, "cpus");
  const bool by_memory = is_limited(machine.memory_gb_per_node.has_value(), &Job::memory_mib, "memory");
  const bool counts_nodes = std::ranges::any_of(trace.jobs, [](const Job& job) { return job.nodes.has_value(); });
  const bool whole_nodes = !by_gpus && !by_cpus && !by_memory;
  if (whole_nodes && !counts_nodes) {
    throw InputError(
        trace.name,
        fmt::format("its jobs have no node counts, so the number of nodes alone cannot limit them. Give {}.",
                    any_job(trace, &Job::gpus) ? "--gpus-per-node" : "--cpus-per-node"));
  }
  if (whole_nodes) built.result.findings.push_back({code::replay::kWholeNodes});
  const auto limited_resources = [&](double gpus, double cpus, double mib, int nodes) {
    return whole_nodes ? Resources::of(0, nodes, 0)
                       : Resources::of(by_gpus ? gpus : 0, by_cpus ? cpus : 0, by_memory ? mib : 0);
  };
  const Resources node = limited_resources(machine.gpus_per_node.value_or(0), machine.cpus_per_node.value_or(0),
                                           machine.memory_gb_per_node.value_or(0) * 1024, 1);

  // If jobs may run on any nodes and request whole units of a single resource, only the total that is free matters.
  // One large node then gives the same schedule faster. That fails for Slurm's backfill, which reserves whole nodes,
  // and for outages.
  const auto is_whole = [&](const Job& job) { return size_of(job, by_gpus) == std::floor(size_of(job, by_gpus)); };
  const bool pooled = !counts_nodes && by_gpus != by_cpus && !by_memory && config.policy != PolicyKind::kBackfill &&
                      !scheduler.has_outages() && std::ranges::all_of(trace.jobs, is_whole);
  const std::size_t nodes = pooled ? 1 : static_cast<std::size_t>(machine.nodes);
  ProblemBuilder builder(std::vector(nodes, pooled ? node * machine.nodes : node), config);
  const std::uint32_t pool = builder.pool(NodeSet(nodes, true));
  const auto need = [&](const Job& job) {
    return std::pair(
        limited_resources(size_of(job, true), size_of(job, false), job.memory_mib.value_or(0), job.nodes.value_or(1)),
        job.nodes);
  };
  built.problem = queue_jobs(trace, builder, need,
                             [&](const Job& job) { return shape_in(builder, need(job).first, job.nodes, pool); });
  built.result.nodes = machine.nodes;
  const Resources all = node * machine.nodes;
  if (by_gpus || by_cpus) {
    measure_in(by_gpus ? SizeUnit::kGpu : SizeUnit::kCpu, by_gpus ? all.gpus() : all.cores(), trace, built);
  } else {
    measure_in(SizeUnit::kNode, machine.nodes, trace, built);
  }
}

/// Slurm's nodes as the scheduler sees them. A node with several types of GPU becomes one node for each type.
class SlurmMachine {
 public:
  SlurmMachine(const SlurmSite& site, const Trace& trace, std::vector<Finding>& findings)
      : site_(site), labels_(trace.labels), findings_(findings) {
    for (std::size_t index = 0; index < site.nodes.size(); ++index) {
      SlurmNode node = site.nodes[index];
      node.cpus = std::max(1.0, node.cpus - node.system_cpus);
      node.memory_mib = std::max(1.0, node.memory_mib - node.system_memory_mib);
      double all_gpus = 0;
      for (const auto& [type, count] : node.gpus) all_gpus += count * gpu_share_of(type);
      if (all_gpus == 0) add(index, "", Resources::of(0, node.cpus, node.memory_mib));
      for (const auto& [type, count] : node.gpus) {
        const double gpus = count * gpu_share_of(type);
        if (gpus > 0)
          add(index, type, Resources::of(gpus, node.cpus * gpus / all_gpus, node.memory_mib * gpus / all_gpus));
      }
    }
    if (nodes_.size() > site.nodes.size()) findings.push_back({code::replay::kMixedNodeSplit});
  }

  [[nodiscard]] const std::vector<Resources>& nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<std::size_t>& origins() const { return origins_; }

  Shape shape_of(const Job& job, ProblemBuilder& builder) {
    const SlurmPartition* partition = partition_of(job);
    const std::string& type = labels_[job.gpu_type];
    const bool known_type = !type.empty() && std::ranges::count(types_, type) > 0;
    if (!type.empty() && !known_type) warn({.code = code::replay::kUnknownGpuType, .arguments{{"gpu_type", type}}});

    NodeSet in_partition(nodes_.size());
    NodeSet usable(nodes_.size());
    Resources smallest{INT64_MAX, INT64_MAX, INT64_MAX};
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      if (partition != nullptr && !std::ranges::binary_search(partition->nodes, origins_[node])) continue;
      in_partition.put(node, true);
      const bool has_slices = gpu_share_of(types_[node]) < 1;
      if (known_type ? types_[node] != type : has_slices && size_of(job, true) >= 1) continue;
      usable.put(node, true);
      smallest = {0, std::min(smallest.cpu, nodes_[node].cpu), 0};
    }
    // A node with no RealMemory has 1 MB, which no site would enforce.
    const bool counts_memory =
        site_.counts_memory && std::ranges::any_of(nodes_, [](const Resources& r) { return r.memory_mib > 1; });
    Resources total =
        Resources::of(size_of(job, true), size_of(job, false), counts_memory ? job.memory_mib.value_or(0) : 0);
    if ((site_.whole_nodes || (partition != nullptr && partition->exclusive)) && job.nodes && !usable.empty()) {
      total.cpu = std::max(total.cpu, smallest.cpu * *job.nodes);
    }
    Shape shape = shape_in(builder, total, job.nodes, builder.pool(usable));
    shape.blocks = builder.pool(in_partition);
    return shape;
  }

 private:
  void add(std::size_t origin, const std::string& type, const Resources& resources) {
    origins_.push_back(origin);
    types_.push_back(type);
    nodes_.push_back(resources);
  }

  void warn(const Finding& finding) { warn_once(finding, findings_); }

  /// Returns the job's partition, or null if it may use every node.
  const SlurmPartition* partition_of(const Job& job) {
    const std::string name(split_once(labels_.original(job.partition), ',').first);
    const auto found = site_.partitions.find(name.empty() ? site_.default_partition : name);
    if (found != site_.partitions.end()) return &found->second;
    if (!name.empty())
      warn({.code = code::replay::kUnknownPartition, .arguments{{"partition", labels_[job.partition]}}});
    return nullptr;
  }

  const SlurmSite& site_;
  const Labels& labels_;
  std::vector<Finding>& findings_;
  std::vector<Resources> nodes_;
  std::vector<std::size_t> origins_;
  std::vector<std::string> types_;
};

/// Queues the trace on nodes that differ, where a job's shape also depends on its partition and GPU type.
template <typename Make>
void build_on_mixed_nodes(const Trace& trace, ProblemBuilder& builder, Make make_shape, ReplayProblem& built) {
  const auto request_of = [](const Job& job) {
    return std::tuple(job.gpus, job.cpus, job.memory_mib, job.nodes, job.partition, job.gpu_type);
  };
  built.problem = queue_jobs(trace, builder, request_of, make_shape);
  const Resources all = built.problem.capacity();
  const bool in_gpus = all.gpu > 0 && any_job(trace, &Job::gpus);
  measure_in(in_gpus ? SizeUnit::kGpu : SizeUnit::kCpu, in_gpus ? all.gpus() : all.cores(), trace, built);
}

/// Returns each of the problem's nodes as an index into the site's.
std::vector<std::size_t> build_on_slurm_site(const Trace& trace, const SlurmSite& site, ReplayProblem& built) {
  built.result.nodes = static_cast<int>(site.nodes.size());
  SlurmMachine machine(site, trace, built.result.findings);
  ProblemBuilder builder(machine.nodes(), site.config);
  build_on_mixed_nodes(trace, builder, [&](const Job& job) { return machine.shape_of(job, builder); }, built);
  return machine.origins();
}

void build_on_estate(const Trace& trace, const EstateNodes& estate, const SchedulerConfig& config,
                     ReplayProblem& built) {
  const std::vector<Resources> nodes = estate.resources();
  if (nodes.empty()) throw InputError("existing.nodes", "the estate has no nodes to replay on. Add its node groups.");
  built.result.nodes = static_cast<int>(nodes.size());
  ProblemBuilder builder(nodes, config);
  const auto make_shape = [&](const Job& job) {
    const EstateNodes::Choice choice = estate.nodes_for(job, trace.labels, config);
    for (const Finding& finding : choice.findings) warn_once(finding, built.result.findings);
    const Resources total = Resources::of(size_of(job, true), size_of(job, false), job.memory_mib.value_or(0));
    Shape shape = shape_in(builder, total, job.nodes, builder.pool(choice.usable));
    if (shape.ways.empty() && job.gpus == 0) return shape_in(builder, total, job.nodes, builder.pool(choice.partition));
    if (job.gpus != 0) shape.blocks = builder.pool(choice.partition);
    return shape;
  };
  build_on_mixed_nodes(trace, builder, make_shape, built);
}

}  // namespace

ReplayProblem build_replay_problem(const Trace& trace, const ReplayRequest& request) {
  if (!request.machine && !request.scheduler.slurm && !request.estate) {
    throw InputError(
        "there is no machine to replay on. Give --nodes N or --slurm DIR (\"existing\", \"today\" or "
        "scheduler.slurm in a plan).");
  }
  SchedulerSpec scheduler = request.scheduler;
  std::vector<Finding> findings;
  const SlurmSite site = resolve_site_conditions(scheduler, trace, findings);
  const SchedulerConfig& config = site.config;
  ReplayProblem built{.result{.policy = name_of(config.policy),
                              .repeats = request.repeats,
                              .availability = config.availability,
                              .ignored_settings = site.ignored,
                              .unrelated_settings = site.unrelated,
                              .findings = std::move(findings)},
                      .knows_outages = site.calendar.has_tables || !scheduler.outages.empty()};
  for (const auto* warnings : {&trace.warnings, &site.warnings}) {
    for (const std::string& warning : *warnings) add_input_warning(warning, built.result);
  }
  std::vector<std::size_t> site_nodes;
  if (request.machine) {
    build_on_uniform_machine(trace, *request.machine, scheduler, built);
  } else if (request.estate && site.nodes.empty()) {
    build_on_estate(trace, *request.estate, config, built);
  } else {
    site_nodes = build_on_slurm_site(trace, site, built);
  }
  add_recorded_outages(scheduler, trace, site_nodes, built.problem);
  const auto unlimited =
      static_cast<std::size_t>(std::ranges::count_if(trace.jobs, [](const Job& job) { return !job.time_limit; }));
  if (unlimited > 0 && (config.policy == PolicyKind::kEasy || config.policy == PolicyKind::kBackfill)) {
    built.result.findings.push_back(
        {code::replay::kTimeLimitsAssumed,
         Severity::kWarning,
         "scheduler.limit_multiple",
         {{"jobs", static_cast<double>(unlimited)}, {"limit_multiple", config.limit_multiple}}});
  }
  return built;
}

std::vector<Schedule> run_schedules(const Problem& problem, int repeats, Simulator& simulator,
                                    const Progress& progress) {
  std::vector<Task> tasks;
  tasks.reserve(static_cast<std::size_t>(repeats));
  for (std::uint64_t seed = 0; std::cmp_less(seed, repeats); ++seed) {
    tasks.push_back({{}, [&problem, seed](Engine& engine, const Progress& report) {
                       const Schedule schedule = replay_in_segments(problem, engine, seed, report);
                       return to_bytes(schedule.outcomes) + to_bytes(schedule.segments);
                     }});
  }
  std::vector<Schedule> schedules;
  const std::size_t outcome_bytes = problem.jobs.size() * sizeof(Outcome);
  for (TaskResult& result : simulator.run(tasks, progress)) {
    if (result.error) throw std::runtime_error(*result.error);
    std::vector<Segment> segments = from_bytes<Segment>(result.bytes.substr(outcome_bytes));
    result.bytes.resize(outcome_bytes);
    schedules.push_back({from_bytes<Outcome>(std::exchange(result.bytes, {})), std::move(segments)});
  }
  return schedules;
}

std::vector<std::vector<Outcome>> run_replays(const Problem& problem, int repeats, Simulator& simulator,
                                              const Progress& progress) {
  std::vector<std::vector<Outcome>> outcomes;
  for (Schedule& schedule : run_schedules(problem, repeats, simulator, progress))
    outcomes.push_back(std::move(schedule.outcomes));
  return outcomes;
}

}  // namespace rackcast
