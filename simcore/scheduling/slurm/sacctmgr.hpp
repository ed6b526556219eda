#pragma once

#include <filesystem>

#include "simcore/scheduling/slurm/slurm_site.hpp"

namespace rackcast::slurm {

/// Reads `sacctmgr -P show assoc`. If the file covers several clusters, only the rows of `cluster` are used.
void read_associations(const std::filesystem::path& file, const std::string& cluster, SlurmSite& site);

/// Reads `sacctmgr -P show qos`.
void read_qos(const std::filesystem::path& file, SlurmSite& site);

/// Reads `sacctmgr -P show event`: the times in which nodes were down or drained.
void read_events(const std::filesystem::path& file, const std::string& cluster, SlurmSite& site);

/// Reads `sacctmgr -P show reservation`.
void read_reservations(const std::filesystem::path& file, const std::string& cluster, SlurmSite& site);

/// Appends `setting` to `list` unless the list already has it.
void note_once(std::vector<std::string>& list, const std::string& setting);

}  // namespace rackcast::slurm
