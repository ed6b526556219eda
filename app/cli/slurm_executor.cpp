#include "app/cli/slurm_executor.hpp"

#include <fmt/core.h>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast::cli {
namespace {

namespace fs = std::filesystem;

os::Reply slurm(const std::vector<std::string>& words) {
  const auto reply = os::call(words);
  if (!reply)
    throw InputError("--executor slurm",
                     words.front() + " was not found. Run this on a login node, or leave the flag out.");
  return *reply;
}

/// "0-3,7"
std::string as_ranges(const std::vector<std::size_t>& parts) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < parts.size(); first = ++last) {
    while (last + 1 < parts.size() && parts[last + 1] == parts[last] + 1) ++last;
    text += fmt::format("{}{}{}", text.empty() ? "" : ",", parts[first],
                        last > first ? fmt::format("-{}", parts[last]) : "");
  }
  return text;
}

std::string submit(const SweepFolder& folder, const std::vector<std::string>& options) {
  const fs::path place = fs::absolute(folder.path());
  // Names reach the script as its arguments, so that none is ever read as shell.
  write_file(place / "sweep-task.sh", "#!/bin/sh\nexec \"$1\" sweep-part \"$2\" \"$SLURM_ARRAY_TASK_ID\"\n");
  std::vector<std::string> words{"sbatch", "--job-name=rackcast-sweep", "--output=sweep-part-%a.log"};
  words.insert(words.end(), options.begin(), options.end());
  words.insert(words.end(), {"--parsable", "--chdir=" + place.string(), "--array=" + as_ranges(folder.missing_parts()),
                             (place / "sweep-task.sh").string(), os::own_program().string(), place.string()});
  const os::Reply reply = slurm(words);
  // Warnings may come first. The answer is the job's number, and perhaps a semicolon and its cluster.
  for (const std::string_view line : split(reply.text, '\n')) {
    const std::string_view job = split_once(line, ';').first;
    if (reply.status == 0 && to_number(job)) return std::string(job);
  }
  throw InputError(
      "--executor slurm",
      fmt::format("the jobs were refused ({}). Give what your site asks for, as in --sbatch=--partition=short.",
                  printable(trimmed(reply.text))));
}

void await(const std::string& job, const os::HeldInterruptions& interruptions, const SweepFolder& folder,
           const Progress& progress) {
  constexpr int kLongestPauseMs = 30'000;  // sites ask that squeue is not called in a tight loop
  for (int pause_ms = 500, silences = 0; silences < 20; pause_ms = std::min(kLongestPauseMs, pause_ms + pause_ms / 4)) {
    if (interruptions.came_within(std::chrono::milliseconds(pause_ms))) {
      slurm({"scancel", job});
      throw std::runtime_error("stopped, and Slurm job " + job + " is cancelled. The same command goes on from here.");
    }
    const std::size_t missing = folder.missing_parts().size();
    progress(1 - static_cast<double>(missing) / static_cast<double>(folder.parts()));
    const os::Reply reply = slurm({"squeue", "--noheader", "--format=%i", "--jobs=" + job});
    if (missing == 0 || (reply.status == 0 ? trimmed(reply.text).empty() : contains(reply.text, "Invalid job id")))
      return;
    silences = reply.status == 0 ? 0 : silences + 1;
  }
  throw std::runtime_error("squeue does not answer. Job " + job +
                           " may still run; once it has, the same command merges its parts.");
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
    if (attempt > 0) fmt::print(stderr, "warning: trying {} again.\n", counted(missing.size(), "task"));
    await(submit(folder, sbatch_options), interruptions, folder, progress);
  }
}

}  // namespace rackcast::cli
