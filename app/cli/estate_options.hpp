#pragma once

#include "app/cli/flags.hpp"
#include "simcore/planning/plan/estate_import.hpp"

namespace rackcast::cli {

/// The flags that say what Slurm does not know about the existing estate.
struct EstateOptions {
  std::vector<std::string> gpu_types, retirements, ages, storage;
  std::optional<std::string> fabric;
  Holdings held;

  void add_flags(CLI::App& command);

  /// Reads the estate from Slurm's files, with the GPU types of the flags. Throws InputError.
  [[nodiscard]] ImportedEstate import(const std::string& slurm, const std::optional<std::string>& default_gpu,
                                      const Catalog& catalog) const;
  /// Merges an imported estate, if any, into the plan, and applies the other flags to the result. Returns the notes of
  /// both steps. Throws InputError, also if a flag was given and the plan has no estate.
  [[nodiscard]] std::vector<std::string> apply_to(Plan& plan, const std::optional<ImportedEstate>& imported,
                                                  OnConflict on_conflict = OnConflict::kKeepPlan) const;
};

}  // namespace rackcast::cli
