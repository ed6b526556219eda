#pragma once

#include "app/cli/sweep_folder.hpp"

namespace rackcast::cli {

/// Runs the missing parts as a Slurm job array, and resubmits failed parts up to `retries` times. An interruption
/// cancels the array. Throws if any part is still missing at the end.
void run_on_slurm(const SweepFolder& folder, const std::vector<std::string>& sbatch_options, int retries,
                  const Progress& progress);

}  // namespace rackcast::cli
