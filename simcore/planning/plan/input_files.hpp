#pragma once

#include <filesystem>
#include <vector>

#include "simcore/planning/plan/plan.hpp"

namespace rackcast {

/// Lists every file that a plan reads, each once and in a fixed order: job traces, profiles, request logs, model
/// configurations, funder rules, quotes, and the files of its Slurm folder with all that they include.
///
/// The list also has the files that would be read if they existed, such as a Slurm folder's sacctmgr-qos.txt, so
/// callers must expect missing files. It never has the plan's own file. Throws nothing for missing or malformed files.
[[nodiscard]] std::vector<std::filesystem::path> input_files(const Plan& plan);

/// Returns whether two paths name the same file, through any links, and whether or not that file exists yet.
[[nodiscard]] bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second);

}  // namespace rackcast
