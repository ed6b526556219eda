#include "workloads/readers/slurm/submit_line.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "workloads/readers/job_values.hpp"

namespace rackcast::readers {
namespace {

// The options of sbatch, srun and salloc whose value is absent or optional, and so is never the next word. They are
// those of src/common/slurm_opt.c. -W is sbatch's --wait.
constexpr std::string_view kLongSwitches =
    " async bcast bell compress consolidate-segments contiguous disable-status exact exclusive external "
    "external-launcher get-user-env hold ignore-pbs immediate interactive kill-command kill-on-bad-exit label "
    "multi-prog nice no-allocate no-bell no-kill no-requeue no-shell oom-kill-step overcommit overlap oversubscribe "
    "parsable preserve-env propagate pty quiet quit-on-interrupt reboot requeue resv-ports send-libs spread-job "
    "spread-segments stepmgr unbuffered use-min-nodes verbose wait wait-for-children whole x11 ";
constexpr std::string_view kShortSwitches = "EHOQWXZlsuv";
constexpr std::string_view kShortOptionalValues = "IKk";

/// Removes the first word from the text and returns it.
std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word = text.substr(0, text.find_first_of(" \t\n"));
  text.remove_prefix(word.size());
  return word;
}

struct SubmitOption {
  std::string_view name, value;

  /// A long option may be abbreviated, as in --depend.
  [[nodiscard]] bool is(std::string_view long_name, std::string_view letter = {}) const {
    return name.size() >= 3 ? long_name.starts_with(name) : !name.empty() && name == letter;
  }
};

/// Reads the option that starts with `word`, and takes its value from `rest` if that is a word of its own.
SubmitOption take_option(std::string_view word, std::string_view& rest) {
  if (word.starts_with("--")) {
    const auto [name, value] = split_once(word.substr(2), '=');
    const bool is_complete = contains(word, "=") || contains(kLongSwitches, ' ' + std::string(name) + ' ');
    return {name, is_complete ? value : take_word(rest)};
  }
  const std::size_t at = word.find_first_not_of(kShortSwitches, 1);
  if (at == std::string_view::npos || contains(kShortOptionalValues, word.substr(at, 1))) return {};
  return {word.substr(at, 1), at + 1 < word.size() ? word.substr(at + 1) : take_word(rest)};
}

/// Returns the id that all tasks of an array, or all components of a heterogeneous job, share.
std::string submitted_id(std::string_view id) { return std::string(id.substr(0, id.find_first_of("_+"))); }

}  // namespace

void SubmitOptions::apply_to(Job& job, Labels& labels) const {
  if (job.dependency == 0) job.dependency = labels.intern(dependency);
  if (job.array_throttle == 0) job.array_throttle = array_throttle;
  job.was_held = job.was_held || is_held;
}

bool is_submit_command(std::string_view line) {
  const std::string_view path = take_word(line);
  const std::string_view program = path.substr(path.rfind('/') + 1);
  return program.starts_with("sbatch") || program.starts_with("srun") || program.starts_with("salloc");
}

SubmitOptions parse_submit_line(std::string_view line) {
  SubmitOptions options;
  take_word(line);
  for (std::string_view word = take_word(line); word != "--"; word = take_word(line)) {
    if (word == ":") continue;  // the next component of a heterogeneous job
    if (!word.starts_with('-')) break;
    const SubmitOption option = take_option(word, line);
    if (option.is("wrap")) break;
    options.is_held = options.is_held || word == "-H" || option.is("hold") || option.is("begin", "b");
    if (option.is("dependency", "d")) options.dependency = option.value;
    if (option.is("array", "a")) options.array_throttle = to_throttle(to_number(split_once(option.value, '%').second));
  }
  return options;
}

void SubmitLines::add(std::string_view id, const SubmitOptions& options) {
  if (id.empty()) return;
  const auto [entry, added] = by_id_.try_emplace(submitted_id(id), options);
  if (!added && entry->second != options) entry->second.reset();
}

void SubmitLines::join_to(Trace& trace) const {
  if (empty()) return;
  std::size_t matched = 0;
  std::size_t disputed = 0;
  for (Job& job : trace.jobs) {
    const auto found = by_id_.find(submitted_id(job.id));
    if (found == by_id_.end()) continue;
    ++matched;
    if (const auto& options = found->second) {
      options->apply_to(job, trace.labels);
    } else {
      ++disputed;
    }
  }
  if (matched == 0)
    trace.warnings.emplace_back("No submit line has the id of a job in the trace. Export both for the same period.");
  if (disputed > 0) {
    trace.warnings.push_back(
        fmt::format("The submit lines of {} were left out, because their ids were reused. Export SubmitLine in the "
                    "same file as the times.",
                    counted(disputed, "job")));
  }
}

}  // namespace rackcast::readers
