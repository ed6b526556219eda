// The plan keys under "workload", apart from its job classes.
#include <algorithm>

#include "simcore/planning/plan/sections.hpp"
#include "workloads/calendar.hpp"
#include "workloads/monitoring/series/join_monitoring.hpp"
#include "workloads/monitoring/unmeasured.hpp"
#include "workloads/readers/slurm/site_archive.hpp"

namespace rackcast::sections {
namespace {

void check_column_map(const JsonField& json, const FieldScope& /*scope*/) {
  const std::vector<std::string> known = mappable_fields();
  for (const auto& [name, column] : json.members()) {
    if (std::ranges::count(known, name) == 0) column.fail(unknown("field", name, known));
  }
}

void check_time_zone(const JsonField& json, const FieldScope& /*scope*/) {
  try {
    [[maybe_unused]] const TimeZone known(json.text());
  } catch (const InputError& error) {
    json.fail(error.what());
  }
}

void check_job_source(const JsonField& json, const FieldScope& scope) {
  const auto& workload = scope.get<WorkloadSpec>();
  if (workload.traces.empty() != workload.generate.has_value())
    json.fail(R"(give either "trace", an accounting file, or "generate", a description of the work.)");
  if (workload.generate && !workload.reading.monitoring.empty())
    json.fail(R"(generated jobs have no measurements. Remove "monitoring", or give a "trace".)");
}

void check_own_classes(const JsonField& json, const FieldScope& scope) {
  JobClasses classes = JobClasses::built_in();
  const std::vector<ClassSpec>& specs = scope.get<WorkloadSpec>().classes;
  auto spec = specs.begin();
  for (const JsonField& entry : json.elements()) {
    if (std::ranges::find(specs, spec->id, &ClassSpec::id) != spec) entry.fail("this class is listed twice. Keep one.");
    try {
      classes.apply(*spec++);
    } catch (const InputError& error) {
      entry.fail(error.what());
    }
  }
}

void check_group_class(const JsonField& json, const FieldScope& scope) {
  if (!scope.get<GroupProfile>().core_hours_per_month) (void)json.at("class");  // fails if the key is missing
}

void check_gpu_groups(const JsonField& json, const FieldScope& scope) {
  const auto is_cpu_only = [](const GroupProfile& group) { return group.core_hours_per_month.has_value(); };
  const auto& groups = scope.get<WorkloadProfile>().groups;
  if (!groups.empty() && std::ranges::all_of(groups, is_cpu_only))
    json.fail("every group is CPU-only, so none has the GPU-hours. Add a group with a job class.");
}

TableOf<ReadOptions> read_option_fields() {
  constexpr const char* kDetected = "detected from the file";
  TableOf<ReadOptions> t;
  t.add("columns", &ReadOptions::columns, "Column names")
      .by_default("from the header")
      .help("The columns of a file that has no header, such as JobID, Submit and Start.");
  t.add("map", &ReadOptions::map, "Column map")
      .check(check_column_map)
      .by_default("matched by name")
      .help("The column, or COLUMN:UNIT, from which each job field is read. For example, submit may be created:ms.");
  t.add("time_zone", &ReadOptions::time_zone, "Time zone")
      .check(check_time_zone)
      .by_default("UTC")
      .help("The time zone of timestamps that name none, such as Europe/Amsterdam.");
  t.add("date_order", &ReadOptions::date_order, "Date order")
      .one_of("date order", {{"dmy", "Day first"}, {"mdy", "Month first"}})
      .by_default(kDetected)
      .help("Whether the day or the month comes first in dates.");
  t.add("decimal_mark", &ReadOptions::decimal_mark, "Decimal mark")
      .one_of("decimal mark", {{"point", "Point"}, {"comma", "Comma"}})
      .by_default(kDetected)
      .help("The decimal separator in the file's numbers.");
  file_list(t.add("monitoring", &ReadOptions::monitoring, "Monitoring files"))
      .reads(monitoring_files)
      .see("monitoring.md")
      .help(
          "Saved Prometheus series and nvidia-smi logs, or folders of them, that measure the GPU use of the trace's "
          "jobs.");
  return t;
}

TableOf<RecordedOn> recorded_on_fields() {
  TableOf<RecordedOn> t;
  gpu_id(t.add("gpu", &RecordedOn::gpu, "GPU that the jobs ran on"))
      .by_default("from the estate or the trace")
      .see("traces.md")
      .help(fmt::format(
          "The GPU model on which jobs ran unless their type or partition says otherwise, and in whose hours demand is "
          "counted. It is {} if neither the existing estate nor the trace names a GPU.",
          kDefaultRecordedGpu));
  gpu_id(t.add("by_type", &RecordedOn::by_type, "GPU by type"))
      .by_default("matched by name")
      .see("traces.md")
      .help("The GPU model behind each GPU type in the trace. For example, v100 may be V100-PCIe-32.");
  gpu_id(t.add("by_partition", &RecordedOn::by_partition, "GPU by partition"))
      .by_default("from the estate")
      .see("traces.md")
      .help("The GPU model of each partition, for jobs whose GPU type is unknown.");
  t.add("gpus_per_node", &RecordedOn::gpus_per_node, "GPUs per node")
      .range(1, kMaxGpusPerNode)
      .by_default("as in the estate, or 8")
      .advanced()
      .help("The number of GPUs in each node on which the jobs ran.");
  fabric_id(t.add("fabric", &RecordedOn::fabric, "Fabric"))
      .by_default(fmt::format("as in the estate, or {}", kDefaultFabric))
      .advanced()
      .help("The network between those nodes.");
  t.add("nics_per_node", &RecordedOn::nics_per_node, "NICs per node")
      .range(1, kMaxGpusPerNode)
      .by_default("typical for the fabric")
      .advanced()
      .help("The number of fabric adapters in each of those nodes.");
  file_list(t.add("profile", &RecordedOn::profiles, "Calibration profiles"))
      .see("calibration.md")
      .help("Files of values measured on that hardware.");
  return t;
}

TableOf<GroupProfile> group_fields() {
  constexpr const char* kCoreHours = "core_hours_per_month";
  constexpr const char* kHasNoGpus = "this group's jobs are CPU-only. Remove either this key or core_hours_per_month.";
  TableOf<GroupProfile> t;
  t.add("name", &GroupProfile::name, "Name")
      .required()
      .help("The group's name, which becomes the account of its jobs.");
  job_class_id(t.add("class", &GroupProfile::job_class, "Job class"))
      .only_without(kCoreHours, kHasNoGpus)
      .by_default("required")
      .help("The class of the group's jobs.");
  t.add("share", &GroupProfile::share, "Share")
      .only_without(kCoreHours, kHasNoGpus)
      .range(0.001, 1e6)
      .always_written()
      .help("The group's share of the GPU-hours, relative to the other groups.");
  t.add("users", &GroupProfile::users, "Users")
      .range(1, 10'000)
      .always_written()
      .help("The number of users in the group.");
  t.add("max_gpus", &GroupProfile::max_gpus, "Max. GPUs")
      .only_without(kCoreHours, kHasNoGpus)
      .range(1, 16'384)
      .always_written()
      .help("Job sizes double from one GPU up to this, and each size is half as common as the one before.");
  t.add("median_hours", &GroupProfile::median_hours, "Median time")
      .unit("h")
      .range(0.01, 1000)
      .always_written()
      .help("The median run time of the group's jobs.");
  t.add("partition", &GroupProfile::partition, "Partition")
      .by_default("none")
      .help("The partition of the group's jobs.");
  t.add("qos", &GroupProfile::qos, "QoS").by_default("none").help("The QoS of the group's jobs.");
  t.add("gpu_type", &GroupProfile::gpu_type, "GPU type")
      .only_without(kCoreHours, kHasNoGpus)
      .by_default("none")
      .help("The GPU type that the group's jobs request and are recorded on, such as v100 or a catalogue id.");
  t.add("gpu_util", &GroupProfile::gpu_util, "GPU utilisation")
      .percentage()
      .only_without(kCoreHours, kHasNoGpus)
      .range(0, 1)
      .by_default("unknown")
      .see("gpu-use.md")
      .help("The mean GPU utilisation of the group's jobs. It varies from job to job, and counts as measured.");
  t.add("gpu_mem_gb", &GroupProfile::gpu_mem_gb, "Peak GPU memory")
      .only_without(kCoreHours, kHasNoGpus)
      .unit("GB")
      .range(0.1, 500)
      .by_default("unknown")
      .help("The median of the jobs' peak memory per GPU. It varies from job to job, and counts as measured.");
  t.add(kCoreHours, &GroupProfile::core_hours_per_month, "Core-hours per month")
      .range(1, 1e10)
      .by_default("its jobs use GPUs")
      .help("Makes the group's jobs CPU-only, and gives their demand. It comes on top of the GPU-hours.");
  t.add("max_cores", &GroupProfile::max_cores, "Max. cores")
      .only_with(kCoreHours, "this group's jobs use GPUs. Add core_hours_per_month to make them CPU-only.")
      .range(1, 10'000)
      .always_written()
      .help("A CPU-only job runs on one node. Sizes double from one core up to this, and all are equally common.");
  t.finish = check_group_class;
  return t;
}

TableOf<Deadline> deadline_fields() {
  TableOf<Deadline> t;
  t.add("day", &Deadline::day, "Deadline day")
      .required()
      .range(1, 3650)
      .narrowed(
          [](const FieldScope& scope) { return FieldRange{1, static_cast<double>(scope.get<WorkloadProfile>().days)}; })
      .help("The day of the deadline, which must be within the generated trace.");
  t.add("days", &Deadline::days, "Build-up")
      .unit("days")
      .range(1, 365)
      .always_written()
      .help("The period before the deadline over which submissions rise.");
  t.add("factor", &Deadline::factor, "Peak factor")
      .range(1, 100)
      .always_written()
      .help("The submission rate at the deadline, as a multiple of the normal rate.");
  return t;
}

TableOf<WorkloadProfile> generator_fields() {
  TableOf<WorkloadProfile> t;
  random_seed(t.add("seed", &WorkloadProfile::seed, "Random seed"))
      .always_written()
      .advanced()
      .help("The same seed always generates the same jobs.");
  t.add("days", &WorkloadProfile::days, "Trace length")
      .unit("days")
      .range(1, 3650)
      .always_written()
      .advanced()
      .help("The period that the generated trace covers.");
  t.add("gpu_hours_per_month", &WorkloadProfile::gpu_hours_per_month, "GPU-hours per month")
      .required()
      .range(1, 1e8)
      .help("The demand, measured on the hardware that the jobs are recorded on.");
  t.add("night_level", &WorkloadProfile::night_level, "Night rate vs afternoon")
      .percentage()
      .range(0, 1)
      .always_written()
      .advanced()
      .help("The submission rate at 04:00, as a share of the rate at 16:00.");
  t.add("weekend_level", &WorkloadProfile::weekend_level, "Weekend rate vs weekday")
      .percentage()
      .range(0, 1)
      .always_written()
      .advanced()
      .help("The submission rate at weekends, as a share of the rate on weekdays.");
  t.add("groups", &WorkloadProfile::groups, "Groups", group_fields())
      .not_empty("the list is empty. Add a group with a name and a class.")
      .check(check_gpu_groups)
      .help("The teams that submit jobs.");
  t.add("deadlines", &WorkloadProfile::deadlines, "Deadlines", deadline_fields())
      .help("Days before which submissions surge.");
  return t;
}

TableOf<FillerSpec> filler_fields() {
  TableOf<FillerSpec> t;
  t.add("qos", &FillerSpec::qos, "Filler QoS")
      .or_single_item()
      .by_default("none")
      .help("The QoS whose jobs are filler.");
  t.add("partitions", &FillerSpec::partitions, "Filler partitions")
      .by_default("none")
      .or_single_item()
      .help("The partitions whose jobs are filler.");
  return t;
}

TableOf<GpuUseSpec> gpu_use_fields() {
  TableOf<GpuUseSpec> t;
  t.add("distribution", &GpuUseSpec::distribution, "Utilisation of unmeasured jobs")
      .one_of("utilisation distribution", choices_by_name<UseDistribution>(use_distributions()))
      .by_default("as busy as their class")
      .help("A published distribution, for jobs that have no measurement and can borrow none.");
  t.add("memory_margin", &GpuUseSpec::memory_margin, "Memory margin")
      .percentage()
      .range(0, 2)
      .advanced()
      .help("What a job needs on top of its measured peak memory.");
  t.add("reserved_memory", &GpuUseSpec::reserved_memory, "Disregard reserved memory")
      .one_of("rule", {{"unless-busy", "Unless the job is busy"}, {"always", "Always"}, {"never", "Never"}})
      .advanced()
      .help("When a peak at a framework's default reservation is disregarded, in favour of the class's memory.");
  t.add("ignore_measurements", &GpuUseSpec::ignore_measurements, "Ignore the measurements of GPU use")
      .help("Treats every job as unmeasured.");
  return t;
}

}  // namespace

TableOf<WorkloadSpec> workload_fields() {
  TableOf<WorkloadSpec> t;
  file_list(t.add("trace", &WorkloadSpec::traces, "Job trace"))
      .reads(trace_input_files)
      .see("traces.md")
      .help("The accounting files to read.");
  t.add("generate", &WorkloadSpec::generate, "Generated jobs", generator_fields())
      .help("Describes jobs to generate, in place of a trace.");
  t.include(&WorkloadSpec::reading, read_option_fields());
  t.add("recorded_on", &WorkloadSpec::recorded_on, "Recorded hardware", recorded_on_fields())
      .help("The hardware on which the run times were measured. Run times on each candidate are scaled from it.");
  job_class_id(t.add("class", &WorkloadSpec::job_class, "Job class"))
      .by_default(kDefaultClass)
      .see("job-classes.md")
      .help("The class of jobs that no rule or trace column classifies.");
  t.add("classes", &WorkloadSpec::classes, "Job classes", class_fields())
      .read_first()
      .check(check_own_classes)
      .see("job-classes.md")
      .help("Changes to the built-in job classes, and classes of your own.");
  t.add("class_rules", &WorkloadSpec::class_rules, "Class rules", class_rule_fields())
      .help(
          "Rules that assign classes to jobs. The first rule that matches a job applies. In a pattern, * matches any "
          "text and ? any character.");
  t.add("gpu_use", &WorkloadSpec::gpu_use, "GPU use", gpu_use_fields())
      .see("gpu-use.md")
      .help("How measured GPU utilisation and memory are used, and what is assumed without them.");
  t.add("fewer_gpus", &WorkloadSpec::fewer_gpus, "Let jobs use fewer GPUs when the GPUs are faster")
      .help("A job takes fewer GPUs of a faster model if it then runs no longer than recorded.");
  t.add("gpu_jobs_only", &WorkloadSpec::gpu_jobs_only, "Leave out jobs that use no GPU")
      .advanced()
      .help("Drops CPU-only jobs from the trace.");
  t.add("anonymise", &WorkloadSpec::anonymise, "Anonymise users, accounts and jobs")
      .help("Replaces the names of users, accounts, jobs, partitions, QoS, reservations and clusters in all output.");
  t.add("filler", &WorkloadSpec::filler, "Filler", filler_fields())
      .see("sites.md")
      .help("Preemptible work that the site need not buy or rent for. It is left out of demand, waits and costs.");
  t.add("demand_factor", &WorkloadSpec::demand_factor, "Demand factor")
      .range(0.01, 100)
      .advanced()
      .help("Today's demand, as a multiple of the demand in the trace.");
  t.add("growth", &WorkloadSpec::growth, "Yearly growth")
      .percentage()
      .range(-0.5, 2)
      .help("The growth of demand from each year to the next.");
  random_seed(t.add("seed", &WorkloadSpec::seed, "Resampling seed"))
      .advanced()
      .help("Seeds the resampling that applies the demand factor and growth.");
  t.finish = check_job_source;
  return t;
}

}  // namespace rackcast::sections
