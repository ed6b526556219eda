#pragma once

#include <filesystem>

#include "simcore/scheduling/slurm/slurm_site.hpp"

namespace rackcast::slurm {

/// Reads `sacctmgr -P show assoc`. Of a dump that holds several clusters, only the rows of `cluster` are used.
void read_associations(const std::filesystem::path& file, const std::string& cluster, SlurmSite& site);

/// Reads `sacctmgr -P show qos`.
void read_qos(const std::filesystem::path& file, SlurmSite& site);

/// Adds to a list of settings, unless it is there already.
void note_once(std::vector<std::string>& list, const std::string& setting);

}  // namespace rackcast::slurm
