#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/cli/commands/commands.hpp"
#include "app/cli/output_options.hpp"
#include "hardware_db/support/text.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast::cli {
namespace {

constexpr const char* kGroupForm = "NAME:CLASS[:SHARE[:USERS[:MAX_GPUS[:MEDIAN_HOURS]]]]";
constexpr const char* kCpuGroupForm = "NAME:CORE_HOURS[:USERS[:MAX_CORES[:MEDIAN_HOURS]]]";
constexpr const char* kDeadlineForm = "DAY[:DAYS[:FACTOR]]";

struct GenerateOptions {
  WorkloadProfile profile;
  std::vector<std::string> groups, cpu_groups, deadlines;
  std::vector<std::string> partitions, qos, gpu_types;  ///< each as GROUP=VALUE
  OutputFile out;
};

void add_generate_flags(CLI::App& command, GenerateOptions& options) {
  WorkloadProfile& profile = options.profile;
  add_number(command, "--gpu-hours-per-month", "H", profile.gpu_hours_per_month, {1, 1e8}, "Total demand of all groups")
      ->required();
  add_repeatable(command, "--group", kGroupForm, options.groups, "A group of users and the jobs that it runs")
      ->required();
  add_repeatable(command, "--cpu-group", kCpuGroupForm, options.cpu_groups,
                 "A group whose jobs use no GPU, with its core-hours per month");
  add_repeatable(command, "--partition", "GROUP=NAME", options.partitions, "The partition of a group's jobs");
  add_repeatable(command, "--qos", "GROUP=NAME", options.qos, "The QoS of a group's jobs");
  add_repeatable(command, "--gpu-type", "GROUP=TYPE", options.gpu_types,
                 "The GPU type of a group's jobs, such as v100");
  add_repeatable(command, "--deadline", kDeadlineForm, options.deadlines,
                 "Multiply submissions by FACTOR for DAYS days before DAY");
  add_value(command, "--days", "N", profile.days, "Length of the trace, which starts on a Monday")
      ->capture_default_str();
  add_number(command, "--night-level", "SHARE", profile.night_level, {0, 1},
             "Submission rate at night, relative to the afternoon")
      ->capture_default_str();
  add_number(command, "--weekend-level", "SHARE", profile.weekend_level, {0, 1},
             "Submission rate at weekends, relative to weekdays")
      ->capture_default_str();
  add_value(command, "--seed", "N", profile.seed, "Random seed; the same seed gives the same trace")
      ->capture_default_str();
  options.out.add_flag(command, "FILE.csv");
  // A callback, so that other commands do not have to load the job classes.
  command.footer([] {
    return word_list("Job classes:", JobClasses::built_in().ids()) +
           "\n\nExample:\n  rackcast generate --gpu-hours-per-month 400 "
           "--group research:mcmc:3:4:1 --group product:llm-finetune:1:2:1";
  });
}

/// Parses text such as "a:b:1:2". Skips the first `names` parts, and stores the numbers that follow in `targets`.
/// Targets for which there is no number keep their values.
void read_numbers(const char* flag, const char* form, std::string_view text, std::size_t names,
                  const std::vector<double*>& targets) {
  const auto parts = split(text, ':');
  bool valid = parts.size() >= names && parts.size() <= names + targets.size();
  for (std::size_t index = names; valid && index < parts.size(); ++index) {
    const auto number = to_number(parts[index]);
    valid = number && std::abs(*number) < 1e9;
    *targets[index - names] = number.value_or(0);
  }
  if (!valid) throw InputError(flag, fmt::format("{} is not of the form {}.", in_quotes(text), form));
}

GroupProfile cpu_group_of(const std::string& text) {
  GroupProfile group{std::string(split_once(text, ':').first)};
  double hours = 0;
  double users = group.users;
  double max_cores = group.max_cores;
  read_numbers("--cpu-group", kCpuGroupForm, text, 1, {&hours, &users, &max_cores, &group.median_hours});
  group.core_hours_per_month = hours;
  group.users = static_cast<int>(users);
  group.max_cores = static_cast<int>(max_cores);
  return group;
}

/// Applies entries of the form GROUP=VALUE to the groups of that name.
void label_groups(const char* flag, const std::vector<std::string>& entries, std::string GroupProfile::* label,
                  std::vector<GroupProfile>& groups) {
  std::vector<std::string> names(groups.size());
  std::ranges::transform(groups, names.begin(), &GroupProfile::name);
  for (const std::string& entry : entries) {
    const auto [name, value] = split_once(entry, '=');
    if (value.empty()) throw InputError(flag, fmt::format("{} is not of the form GROUP=VALUE.", in_quotes(entry)));
    if (std::ranges::count(names, name) == 0) throw InputError(flag, unknown("group", name, names));
    for (GroupProfile& group : groups) {
      if (group.name != name) continue;
      if (label == &GroupProfile::gpu_type && group.core_hours_per_month)
        throw InputError(flag, fmt::format("the group {} is CPU-only. Name a group that uses GPUs.", in_quotes(name)));
      group.*label = value;
    }
  }
}

WorkloadProfile workload_profile(const GenerateOptions& options) {
  WorkloadProfile profile = options.profile;
  for (const std::string& text : options.groups) {
    GroupProfile group;
    double users = group.users;
    double max_gpus = group.max_gpus;
    read_numbers("--group", kGroupForm, text, 2, {&group.share, &users, &max_gpus, &group.median_hours});
    const auto parts = split(text, ':');
    profile.groups.push_back({std::string(parts[0]), std::string(parts[1]), group.share, static_cast<int>(users),
                              static_cast<int>(max_gpus), group.median_hours});
  }
  for (const std::string& text : options.cpu_groups) profile.groups.push_back(cpu_group_of(text));
  label_groups("--partition", options.partitions, &GroupProfile::partition, profile.groups);
  label_groups("--qos", options.qos, &GroupProfile::qos, profile.groups);
  label_groups("--gpu-type", options.gpu_types, &GroupProfile::gpu_type, profile.groups);
  for (const std::string& text : options.deadlines) {
    Deadline deadline;
    double day = 0;
    double days = deadline.days;
    read_numbers("--deadline", kDeadlineForm, text, 0, {&day, &days, &deadline.factor});
    profile.deadlines.push_back({static_cast<int>(day), static_cast<int>(days), deadline.factor});
  }
  return profile;
}

int run_generate(const GenerateOptions& options) {
  options.out.check();
  // The flags pass through a plan's text, so that the plan reader validates them.
  const Plan unchecked{.workload{.generate = workload_profile(options)}};
  const Plan plan = parse_plan(to_json_text(unchecked, {}), "the flags", {}, Catalog::built_in());
  options.out.write_or_print(to_csv(load_workload(plan.workload)));
  return 0;
}

}  // namespace

Command generate_command() {
  return make_command("generate", "Generate a synthetic job trace, for a site with no accounting data",
                      add_generate_flags, run_generate);
}

}  // namespace rackcast::cli
