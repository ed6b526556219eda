#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simcore/planning/plan/plan.hpp"

// Fills a plan's existing estate from Slurm's description of the nodes.
namespace rackcast {

struct ImportedEstate {
  Candidate estate;
  /// Sentences that say what was guessed, what was left out, and what Slurm cannot know. The last is
  /// `open_facts_note`.
  std::vector<std::string> notes;
  RecordedOn recorded_on;  ///< the hardware that this site's jobs ran on
  /// Set by the caller: GPUs that the user has just named for a type, and which therefore overrule the plan's.
  std::vector<std::string> stated_gpus;
};

/// Reads slurm.conf with its includes and gres.conf, or saved scontrol output, and groups equal nodes.
///
/// `gpu_by_type` gives the catalogue's GPU for a GPU type, a node feature or a partition. Other types are matched by
/// name. `default_gpu` is preferred among the variants of its model, and stands in where nothing names a known GPU.
/// Throws InputError, also if the site owns no node.
[[nodiscard]] ImportedEstate import_estate(const std::filesystem::path& folder_or_file, const Catalog& catalog,
                                           const std::map<std::string, std::string>& gpu_by_type = {},
                                           const std::optional<std::string>& default_gpu = {});

/// Returns a sentence on what an estate leaves open that Slurm cannot know, and what is assumed in its place. Returns
/// nothing if the estate states all of it.
[[nodiscard]] std::optional<std::string> open_facts_note(const Candidate& estate);

/// Says whose value wins where a node group of the plan differs from Slurm's in its GPUs, cores, memory or partitions.
enum class OnConflict : std::uint8_t { kKeepPlan, kTakeSlurm };

/// Writes an imported estate into a plan, and fills in what the plan leaves open of the hardware that its trace was
/// recorded on. A group of the plan that has the same name, or else the same hardware, takes Slurm's number of nodes
/// and keeps its other values. Groups that Slurm lacks stay. Returns a sentence for each difference.
std::vector<std::string> merge_estate(Plan& plan, const ImportedEstate& imported,
                                      OnConflict on_conflict = OnConflict::kKeepPlan);

}  // namespace rackcast
