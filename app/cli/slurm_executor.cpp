#include "app/cli/slurm_executor.hpp"

#include <fmt/core.h>

#include "app/cli/messages.hpp"
#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast::cli {
namespace {

namespace fs = std::filesystem;

os::Reply call_slurm(const std::vector<std::string>& words) {
  const auto reply = os::call(words);
  if (!reply)
    throw InputError("--executor slurm",
                     words.front() + " was not found. Run this on a login node, or leave the flag out.");
  return *reply;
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

/// Submits the missing parts as a job array, and returns its job id.
std::string submit_array(const SweepFolder& folder, const std::vector<std::string>& options) {
  const fs::path work_dir = fs::absolute(folder.path());
  // Paths are passed to the script as arguments, so that the shell never interprets them.
  write_file(work_dir / "sweep-task.sh", "#!/bin/sh\nexec \"$1\" sweep-part \"$2\" \"$SLURM_ARRAY_TASK_ID\"\n");
  std::vector<std::string> words{"sbatch", "--job-name=rackcast-sweep", "--output=sweep-part-%a.log"};
  words.insert(words.end(), options.begin(), options.end());
  words.insert(words.end(),
               {"--parsable", "--chdir=" + work_dir.string(), "--array=" + as_ranges(folder.missing_parts()),
                (work_dir / "sweep-task.sh").string(), os::own_program().string(), work_dir.string()});
  const os::Reply reply = call_slurm(words);
  // sbatch prints "JOB" or "JOB;CLUSTER", possibly after warnings.
  for (const std::string_view line : split(reply.text, '\n')) {
    const std::string_view job = split_once(line, ';').first;
    if (reply.status == 0 && to_number(job)) return std::string(job);
  }
  throw InputError(
      "--executor slurm",
      fmt::format(
          "sbatch rejected the jobs ({}). Pass the options that your site requires, as in --sbatch=--partition=short.",
          printable(trimmed(reply.text))));
}

/// Polls squeue until the job array has left the queue or all parts exist.
void wait_for_array(const std::string& job, const os::HeldInterruptions& interruptions, const SweepFolder& folder,
                    const Progress& progress) {
  constexpr int kLongestPauseMs = 30'000;  // sites ask that squeue is not called in a tight loop
  for (int pause_ms = 500, failed_polls = 0; failed_polls < 20;
       pause_ms = std::min(kLongestPauseMs, pause_ms + pause_ms / 4)) {
    if (interruptions.came_within(std::chrono::milliseconds(pause_ms))) {
      call_slurm({"scancel", job});
      throw std::runtime_error("stopped, and Slurm job " + job + " is cancelled. The same command resumes the sweep.");
    }
    const std::size_t missing = folder.missing_parts().size();
    progress(1 - static_cast<double>(missing) / static_cast<double>(folder.parts()));
    const os::Reply reply = call_slurm({"squeue", "--noheader", "--format=%i", "--jobs=" + job});
    if (missing == 0 || (reply.status == 0 ? trimmed(reply.text).empty() : contains(reply.text, "Invalid job id")))
      return;
    failed_polls = reply.status == 0 ? 0 : failed_polls + 1;
  }
  throw std::runtime_error("squeue is not responding. Job " + job +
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
