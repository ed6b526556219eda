// Reads the output of sacct --json, from Slurm 21.08 to 25.11.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "hardware_db/support/json_field.hpp"
#include "hardware_db/support/limits.hpp"
#include "hardware_db/support/text.hpp"
#include "workloads/readers/formats.hpp"
#include "workloads/readers/job_values.hpp"
#include "workloads/readers/slurm/sacct_job.hpp"
#include "workloads/readers/slurm/submit_line.hpp"

namespace rackcast::readers {
namespace {

using nlohmann::json;

/// Returns the value at a path of keys, or null if any of them is missing.
const json& member(const json& object, std::initializer_list<const char*> path) {
  static const json missing;
  const json* at = &object;
  for (const char* key : path) {
    const auto found = at->find(key);
    if (found == at->end()) return missing;
    at = &*found;
  }
  return *at;
}

/// Reads a number. Since Slurm 23.02, an optional one is an object: {"set": true, "infinite": false, "number": 5}.
std::optional<double> number(const json& value) {
  const bool wrapped = member(value, {"set"}) == true && member(value, {"infinite"}) != true;
  const json& plain = wrapped ? member(value, {"number"}) : value;
  constexpr double kNoValue = 4294967294.0;  // Slurm's NO_VAL; INFINITE is the next
  if (!plain.is_number() || plain.get<double>() < 0) return std::nullopt;
  const auto amount = plain.get<double>();
  return amount == kNoValue || amount == kNoValue + 1 ? std::nullopt : std::optional(amount);
}

/// Reads a string. Since Slurm 23.11, a job state is a list that starts with the base state.
std::string text(const json& value) {
  const json& first = value.is_array() && !value.empty() ? value.front() : value;
  return first.is_string() ? first.get<std::string>() : "";
}

Tres tres_of(const json& list) {
  Tres tres;
  for (const json& entry : list) {
    const std::string name = text(member(entry, {"name"}));
    if (const auto count = number(member(entry, {"count"}))) {
      tres.add(text(member(entry, {"type"})) + (name.empty() ? "" : '/' + name), *count);
    }
  }
  return tres;
}

/// Formats the job id as sacct's text output does, so that a job exported in both forms counts once.
std::string id_of(const json& record) {
  const auto array = number(member(record, {"array", "job_id"})).value_or(0);
  const auto task = number(member(record, {"array", "task_id"}));
  if (array > 0 && task) return fmt::format("{:.0f}_{:.0f}", array, *task);
  const auto leader = number(member(record, {"het", "job_id"})).value_or(0);
  if (leader > 0)
    return fmt::format("{:.0f}+{:.0f}", leader, number(member(record, {"het", "job_offset"})).value_or(0));
  return fmt::format("{:.0f}", number(member(record, {"job_id"})).value_or(0));
}

/// Returns why the run ended. A list of states starts with the base state, and REQUEUED is a flag after it.
RunEnd ending_of(const json& states) {
  for (const json& state : states) {
    if (const RunEnd ended = run_end_of(text(state)); ended != RunEnd::kOwn) return ended;
  }
  return RunEnd::kOwn;
}

void read_job(const json& record, TraceBuilder& out) {
  const auto time = [&](const char* key) { return Seconds(number(member(record, {"time", key})).value_or(0)); };
  const Seconds none;
  if (time("submission") == none) return out.reject("no submit time", id_of(record));
  const bool unassigned = text(member(record, {"nodes"})).starts_with("None") && time("elapsed") == none;
  const json& state = member(record, {"state", "current"});
  const RunEnd ended = ending_of(state);
  if (time("start") == none || unassigned || (text(state) == "PENDING" && ended == RunEnd::kOwn))
    return out.skip(kNeverStarted);
  Job job{.id = id_of(record),
          .submit = time("submission"),
          .eligible = time("eligible"),
          .runtime = time("elapsed"),
          .time_limit = 60 * time("limit"),
          .wait = time("start") - time("submission"),
          .reservation = out.label(text(member(record, {"reservation", "name"}))),
          .array_throttle = to_throttle(number(member(record, {"array", "limits", "max", "running", "tasks"}))),
          .ended = ended};
  parse_submit_line(text(member(record, {"submit_line"}))).apply_to(job, out.trace().labels);
  const Tres allocated = tres_of(member(record, {"tres", "allocated"}));
  take_resources(job, allocated, out);
  take_gpu_type(job, tres_of(member(record, {"tres", "requested"})), allocated, out);
  for (const auto& [label, key] : {std::pair{&job.user, "user"},
                                   {&job.account, "account"},
                                   {&job.partition, "partition"},
                                   {&job.qos, "qos"},
                                   {&job.name, "name"},
                                   {&job.cluster, "cluster"}}) {
    *label = out.label(text(member(record, {key})));
  }
  is_running_state(text(state)) ? out.add_unfinished(std::move(job)) : out.add(std::move(job));
}

}  // namespace

bool is_sacct_json(const Source& source) {
  const std::string_view start = trimmed(source.text.substr(0, 200));
  return start.starts_with('{') || (start.starts_with('[') && trimmed(start.substr(1)).starts_with('{'));
}

void read_sacct_json(const Source& source) {
  TraceBuilder& out = source.out;
  const bool bare_list = trimmed(source.text).starts_with('[');
  bool in_jobs = bare_list;
  bool saw_jobs = bare_list;
  std::size_t count = 0;
  const int job_depth = bare_list ? 1 : 2;
  int steps_depth = INT32_MAX;
  std::size_t in_job = 0;
  std::size_t outside = 0;
  // A year of jobs is gigabytes of JSON, so each job is discarded once it is read, and its steps are never built.
  const auto take = [&](int depth, json::parse_event_t event, json& parsed) {
    if (depth > limit::kSacctJsonDepth) out.fail("nested more than 64 deep. Check that this is the right file.");
    const bool is_key = event == json::parse_event_t::key;
    if (depth < steps_depth || (is_key && depth == steps_depth)) steps_depth = INT32_MAX;
    if (depth >= steps_depth) return !is_key;
    if (is_key) {
      if (depth == 1 && !bare_list) saw_jobs |= in_jobs = parsed == "jobs";
      if (parsed == "steps") steps_depth = depth;
      return parsed != "steps";
    }
    std::size_t& values = in_jobs ? in_job : outside;
    ++values;
    if (values > limit::kSacctJsonValues)
      out.fail(fmt::format("one record holds over {}. {}", counted(limit::kSacctJsonValues, "value"), kSacctAdvice));
    if (event != json::parse_event_t::object_end || depth != job_depth || !in_jobs) return true;
    in_job = 0;
    out.at(++count, "job");
    read_job(parsed, out);
    return false;
  };
  try {
    [[maybe_unused]] const json rest = json::parse(source.text, take);
  } catch (const json::exception& error) {
    out.at(0);
    out.fail(fmt::format("{} {}", describe_json_error(error), kSacctAdvice));
  }
  if (!saw_jobs)
    out.fail(fmt::format("this JSON has no \"jobs\" list, so it is not from sacct --json. {}", kSacctAdvice));
}

}  // namespace rackcast::readers
