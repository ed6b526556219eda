#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "simcore/planning/plan/plan.hpp"

// Sets up a plan from traces, of which some may be site archives.
namespace rackcast {

/// Returns the last of the traces that is a site archive with a Slurm configuration. Throws InputError if an archive
/// is damaged.
[[nodiscard]] std::optional<std::filesystem::path> slurm_folder_among(const std::vector<std::filesystem::path>& traces);

/// Returns the time zone that the site archives among the traces record, unless they disagree. Throws InputError.
[[nodiscard]] std::optional<std::string> time_zone_among(const std::vector<std::filesystem::path>& traces);

/// Makes the files the plan's workload. A site archive among them also sets the time zone, and becomes the Slurm
/// folder in place of `today`. Throws InputError if an archive is damaged, and then leaves the plan unchanged.
void use_traces(Plan& plan, const std::vector<std::filesystem::path>& traces);

/// Returns whether Slurm's files can serve as a plan's scheduling rules. A list of nodes alone cannot.
[[nodiscard]] bool holds_scheduling_rules(const std::filesystem::path& source);

}  // namespace rackcast
