#pragma once

#include "app/cli/sweep_folder.hpp"

namespace rackcast::cli {

/// Runs the missing parts as a job array, and those that fail up to `retries` times more. An interrupt cancels the
/// array. Throws where parts are missing in the end.
void run_on_slurm(const SweepFolder& folder, const std::vector<std::string>& sbatch_options, int retries,
                  const Progress& progress);

}  // namespace rackcast::cli
