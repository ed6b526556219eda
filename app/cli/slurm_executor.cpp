#include "app/cli/slurm_executor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/messages.hpp"
#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast::cli {
namespace {

namespace fs = std::filesystem;

/// The variables that make squeue or scancel pass over a job that it is asked about, or look on another cluster.
constexpr std::string_view kJobFilterVariables =
    "SLURM_CLUSTERS SQUEUE_ACCOUNT SQUEUE_FORMAT2 SQUEUE_LICENSES SQUEUE_NAMES SQUEUE_PARTITION SQUEUE_QOS "
    "SQUEUE_STATES SQUEUE_USERS SCANCEL_ACCOUNT SCANCEL_BATCH SCANCEL_INTERACTIVE SCANCEL_NAME SCANCEL_PARTITION "
    "SCANCEL_QOS SCANCEL_STATE SCANCEL_USER SCANCEL_WCKEY";

struct SubmittedArray {
  std::string id;
  std::string cluster;  ///< empty for the local cluster

  [[nodiscard]] std::string name() const { return cluster.empty() ? id : id + " on cluster " + printable(cluster); }
};

[[noreturn]] void refuse_missing_program(const std::string& program) {
  throw InputError("--executor slurm", program + " was not found. Run this on a login node, or leave the flag out.");
}

/// Runs squeue or scancel on the cluster that took the array, without the user's default filters.
os::Reply call_about(const SubmittedArray& array, const std::string& program,
                     const std::vector<std::string>& arguments) {
  constexpr int kCommandNotFound = 127;
  std::vector<std::string> words{"env"};
  for (const std::string_view name : split(kJobFilterVariables, ' '))
    words.insert(words.end(), {"-u", std::string(name)});
  words.push_back(program);
  if (!array.cluster.empty()) words.push_back("--clusters=" + array.cluster);
  words.insert(words.end(), arguments.begin(), arguments.end());
  const auto reply = os::call(words);
  if (!reply || reply->status == kCommandNotFound) refuse_missing_program(program);
  return *reply;
}

/// Returns whether squeue lists the array. Its output may also have warnings and a "CLUSTER:" heading.
bool lists_array(const os::Reply& reply, const SubmittedArray& array) {
  return std::ranges::any_of(split(reply.text, '\n'),
                             [&](std::string_view line) { return split_once(trimmed(line), '_').first == array.id; });
}

/// Formats sorted indices for sbatch --array, as in "0-3,7".
std::string as_ranges(const std::vector<std::size_t>& parts) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < parts.size(); first = ++last) {
    while (last + 1 < parts.size() && parts[last + 1] == parts[last] + 1) ++last;
    text += fmt::format("{}{}{}", text.empty() ? "" : ",", parts[first],
                        last > first ? fmt::format("-{}", parts[last]) : "");
  }
  return text;
}

/// Submits the missing parts as a job array.
SubmittedArray submit_array(const SweepFolder& folder, const std::vector<std::string>& options) {
  const fs::path work_dir = fs::absolute(folder.path());
  // Paths are passed to the script as arguments, so that the shell never interprets them.
  write_file(work_dir / "sweep-task.sh", "#!/bin/sh\nexec \"$1\" sweep-part \"$2\" \"$SLURM_ARRAY_TASK_ID\"\n");
  std::vector<std::string> words{"sbatch", "--job-name=rackcast-sweep", "--output=sweep-part-%a.log"};
  words.insert(words.end(), options.begin(), options.end());
  words.insert(words.end(),
               {"--parsable", "--chdir=" + work_dir.string(), "--array=" + as_ranges(folder.missing_parts()),
                (work_dir / "sweep-task.sh").string(), os::own_program().string(), work_dir.string()});
  const auto called = os::call(words);
  if (!called) refuse_missing_program("sbatch");
  const os::Reply& reply = *called;
  // sbatch prints "JOB", possibly after warnings. It prints "JOB;CLUSTER" if a flag or a variable named any clusters.
  for (const std::string_view line : split(reply.text, '\n')) {
    const auto [job, cluster] = split_once(trimmed(line), ';');
    if (reply.status == 0 && to_number(job)) return {std::string(job), std::string(cluster)};
  }
  if (reply.status == 0) {
    throw InputError("--sbatch",
                     "sbatch printed no job id, so the jobs cannot be followed. Remove --quiet or --test-only. If jobs "
                     "were submitted, run the same command when they have finished, to merge their results.");
  }
  throw InputError(
      "--executor slurm",
      fmt::format(
          "sbatch rejected the jobs ({}). Pass the options that your site requires, as in --sbatch=--partition=short.",
          printable(trimmed(reply.text))));
}

[[noreturn]] void cancel_array(const SubmittedArray& array) {
  const os::Reply reply = call_about(array, "scancel", {array.id});
  const std::string outcome =
      reply.status == 0 ? "is cancelled" : fmt::format("could not be cancelled ({})", printable(trimmed(reply.text)));
  throw std::runtime_error(
      fmt::format("stopped, and Slurm job {} {}. The same command resumes the sweep.", array.name(), outcome));
}

/// Polls squeue until the job array has left the queue or all parts exist.
void wait_for_array(const SubmittedArray& array, const os::HeldInterruptions& interruptions, const SweepFolder& folder,
                    const Progress& progress) {
  constexpr int kLongestPauseMs = 30'000;  // sites ask that squeue is not called in a tight loop
  for (int pause_ms = 500, failed_polls = 0; failed_polls < 20;
       pause_ms = std::min(kLongestPauseMs, pause_ms + pause_ms / 4)) {
    if (interruptions.came_within(std::chrono::milliseconds(pause_ms))) cancel_array(array);
    const std::size_t missing = folder.missing_parts().size();
    report_progress(progress, 1 - static_cast<double>(missing) / static_cast<double>(folder.parts()));
    const os::Reply reply = call_about(array, "squeue", {"--noheader", "--format=%i", "--jobs=" + array.id});
    if (missing == 0 || (reply.status == 0 ? !lists_array(reply, array) : contains(reply.text, "Invalid job id")))
      return;
    failed_polls = reply.status == 0 ? 0 : failed_polls + 1;
  }
  throw std::runtime_error("squeue is not responding. Job " + array.name() +
                           " may still be running. When it has finished, run the same command to merge its results.");
}

}  // namespace

void run_on_slurm(const SweepFolder& folder, const std::vector<std::string>& sbatch_options, int retries,
                  const Progress& progress) {
  const os::HeldInterruptions interruptions;
  for (int attempt = 0; !folder.missing_parts().empty(); ++attempt) {
    const std::vector<std::size_t> missing = folder.missing_parts();
    if (attempt > retries) {
      throw std::runtime_error(fmt::format(
          "{} failed every time. See {}, and then run the same command again.", counted(missing.size(), "task"),
          (folder.path() / fmt::format("sweep-part-{}.log", missing.front())).string()));
    }
    if (attempt > 0) print_warnings({fmt::format("trying {} again.", counted(missing.size(), "task"))});
    wait_for_array(submit_array(folder, sbatch_options), interruptions, folder, progress);
  }
}

}  // namespace rackcast::cli
