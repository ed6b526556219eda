#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "simcore/scheduling/config.hpp"

namespace rackcast {

struct SlurmNode {
  std::string name;
  double cpus = 1;
  double memory_mib = 1;
  std::map<std::string, double> gpus;  ///< GPU count by type; the type is empty for untyped GPUs
};

struct SlurmPartition {
  std::vector<std::size_t> nodes;  ///< indices into `SlurmSite::nodes`
  bool exclusive = false;
};

/// An existing cluster and its scheduling rules, read from Slurm's configuration files.
struct SlurmSite {
  std::vector<SlurmNode> nodes;
  std::map<std::string, SlurmPartition> partitions;
  std::string default_partition;
  bool whole_nodes = false;  ///< jobs are allocated whole nodes, as with select/linear
  bool counts_memory = true;
  SchedulerConfig config;
  std::vector<std::string> ignored;    ///< settings that affect scheduling but are not modelled
  std::vector<std::string> unrelated;  ///< settings that do not affect it, such as log files and ports
  std::vector<std::string> warnings;
};

/// Reads slurm.conf or saved scontrol output, given as a folder or a file, and sacctmgr's tables. Throws InputError.
[[nodiscard]] SlurmSite read_slurm_site(const std::filesystem::path& folder);

/// Lists the files that `read_slurm_site` reads, and those that it would read if they existed. Throws nothing for
/// missing or malformed files.
[[nodiscard]] std::vector<std::filesystem::path> slurm_site_files(const std::filesystem::path& folder);

/// Expands a host list such as "gpu[01-04,09],r[1-2]n[1-2]". Throws InputError, without a place, if it is malformed.
[[nodiscard]] std::vector<std::string> expand_host_list(std::string_view list);

}  // namespace rackcast
