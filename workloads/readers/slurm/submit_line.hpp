#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "workloads/trace.hpp"

namespace rackcast::readers {

/// The options of a submit command that decide when its job becomes eligible.
struct SubmitOptions {
  std::string dependency;
  std::uint16_t array_throttle = 0;
  bool is_held = false;

  bool operator==(const SubmitOptions&) const = default;
  /// Gives the job each option that it does not have yet.
  void apply_to(Job& job, Labels& labels) const;
};

/// Returns whether a command line starts with sbatch, srun or salloc.
[[nodiscard]] bool is_submit_command(std::string_view line);

/// Parses sacct's SubmitLine. Slurm joins the arguments with spaces and keeps no quotes, so the options end at the
/// script's name or at --wrap.
[[nodiscard]] SubmitOptions parse_submit_line(std::string_view line);

/// The submit lines that were exported apart from their jobs, by job id.
class SubmitLines {
 public:
  void add(std::string_view id, const SubmitOptions& options);
  [[nodiscard]] bool empty() const { return by_id_.empty(); }
  /// Gives the trace's jobs their options. Adds a warning if no job has a line, or if the lines of one id disagree.
  void join_to(Trace& trace) const;

 private:
  std::unordered_map<std::string, std::optional<SubmitOptions>> by_id_;  // absent where the lines disagree
};

}  // namespace rackcast::readers
