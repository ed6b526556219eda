#include "app/cli/estate_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"

namespace rackcast::cli {
namespace {

/// Splits a flag's value at its last "=", and reads the second part as a number within the bounds.
std::pair<std::string, double> named_number(const std::string& flag, const std::string& text, FlagBounds bounds,
                                            std::string_view example) {
  const std::size_t at = text.rfind('=');
  const std::string name(trimmed(std::string_view(text).substr(0, at)));
  const auto number = at == std::string::npos ? std::nullopt : to_number(trimmed(text.substr(at + 1)));
  if (name.empty() || !number || *number < bounds.min || *number > bounds.max) {
    throw InputError(flag, fmt::format("found {}. Write it as in {}, with a number from {} to {}.", in_quotes(text),
                                       example, bounds.min, bounds.max));
  }
  return {name, *number};
}

/// Returns the groups with that name, or else those with that GPU.
std::vector<NodeGroupSpec*> groups_named(ClusterSpec& estate, const std::string& name, const std::string& flag) {
  std::vector<NodeGroupSpec*> by_name;
  std::vector<NodeGroupSpec*> by_gpu;
  std::vector<std::string> known;
  for (NodeGroupSpec& group : estate.nodes) {
    if (lowercase(group.name.value_or("")) == lowercase(name)) by_name.push_back(&group);
    if (lowercase(group.gpu) == lowercase(name)) by_gpu.push_back(&group);
    if (group.name || group.has_gpus()) known.push_back(group.name.value_or(group.gpu));
  }
  if (by_name.empty() && by_gpu.empty()) throw InputError(flag, unknown("node group", name, known));
  return by_name.empty() ? by_gpu : by_name;
}

void correct_estate(ClusterSpec& estate, const EstateOptions& options) {
  for (const std::string& text : options.retirements) {
    const auto [name, year] = named_number("--retire", text, {1, 30}, "v100=2");
    if (year != std::floor(year)) throw InputError("--retire", fmt::format("found {}. Give a whole year.", year));
    for (NodeGroupSpec* group : groups_named(estate, name, "--retire")) group->retire_year = static_cast<int>(year);
  }
  for (const std::string& text : options.ages) {
    const auto [name, years] = named_number("--age", text, {0, 30}, "a100=3.5");
    for (NodeGroupSpec* group : groups_named(estate, name, "--age")) group->age_years = years;
  }
  for (const std::string& text : options.storage) {
    const auto [tier, tb] = named_number("--storage", text, {0.1, 1e7}, "nfs-nvme=200");
    const auto same = std::ranges::find(estate.storage, tier, &StorageSpec::tier);
    (same == estate.storage.end() ? estate.storage.emplace_back(StorageSpec{tier}) : *same).tb = tb;
  }
  if (options.fabric) estate.fabric = options.fabric;
  if (options.held.it_kw) estate.held.it_kw = options.held.it_kw;
  if (options.held.racks) estate.held.racks = options.held.racks;
}

}  // namespace

void EstateOptions::add_flags(CLI::App& command) {
  const HelpSection section(command, "The existing estate");
  add_repeatable(command, "--gpu-type", "TYPE=ID", gpu_types,
                 "The GPU of a Slurm type, feature or partition, as in a100=A100-SXM-80");
  add_repeatable(command, "--retire", "GROUP=YEAR", retirements,
                 "Take a node group, or all nodes of a GPU, out of service from the start of that year");
  add_repeatable(command, "--age", "GROUP=YEARS", ages, "The age of a node group at the start of year 1");
  add_value(command, "--fabric", "ID", fabric, "The network between the existing nodes");
  add_repeatable(command, "--storage", "TIER=TB", storage, "Existing storage, as in nfs-nvme=200");
  add_number(command, "--kw-in-use", "N", held.it_kw, {0.1, 1e6},
             "Room power that the estate takes today (default: its nameplate power)");
  add_number(command, "--racks", "N", held.racks, {0, 10'000}, "Racks that the site has, including empty ones");
}

ImportedEstate EstateOptions::import(const std::string& slurm, const std::optional<std::string>& default_gpu,
                                     const Catalog& catalog) const {
  std::map<std::string, std::string> gpu_by_type;
  for (const std::string& text : gpu_types) {
    const auto [type, gpu] = split_once(text, '=');
    if (trimmed(type).empty() || trimmed(gpu).empty())
      throw InputError("--gpu-type", fmt::format("found {}. Write it as in a100=A100-SXM-80.", in_quotes(text)));
    gpu_by_type[std::string(trimmed(type))] = trimmed(gpu);
  }
  ImportedEstate imported = import_estate(slurm, catalog, gpu_by_type, default_gpu);
  for (const auto& [type, gpu] : gpu_by_type) imported.stated_gpus.push_back(catalog.gpus.at(gpu).id);
  return imported;
}

std::vector<std::string> EstateOptions::apply_to(Plan& plan, const std::optional<ImportedEstate>& imported,
                                                 OnConflict on_conflict) const {
  std::vector<std::string> notes;
  if (imported) {
    notes = imported->notes;
    notes.pop_back();  // the note on open facts, which the plan and the flags may settle
    std::ranges::copy(merge_estate(plan, *imported, on_conflict), std::back_inserter(notes));
  } else if (!gpu_types.empty()) {
    throw InputError("--gpu-type", "no nodes are read from Slurm. Name Slurm's files, or remove this flag.");
  }
  if (!plan.existing) {
    if (retirements.empty() && ages.empty() && storage.empty() && !fabric && held == Holdings{}) return notes;
    throw InputError(
        "there is no existing estate for these flags to describe. Give --slurm, or --nodes with --keep-nodes.");
  }
  correct_estate(plan.existing->cluster, *this);
  if (auto note = open_facts_note(*plan.existing)) notes.push_back(std::move(*note));
  return notes;
}

}  // namespace rackcast::cli
