#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "simcore/scheduling/slurm/statements.hpp"

// Finds and reads the files that describe a Slurm site: slurm.conf, or else saved scontrol output.
namespace rackcast::slurm {

inline constexpr const char* kSlurmConfFile = "slurm.conf";
inline constexpr const char* kGresConfFile = "gres.conf";
inline constexpr const char* kScontrolNodeFile = "scontrol-show-node.txt";
inline constexpr const char* kScontrolPartitionFile = "scontrol-show-partition.txt";
inline constexpr const char* kScontrolConfigFile = "scontrol-show-config.txt";

/// A site's configuration, as lines of slurm.conf.
struct SiteFiles {
  std::filesystem::path folder;      ///< where gres.conf and sacctmgr's tables are looked for
  std::filesystem::path nodes_from;  ///< the file that gives the nodes
  std::vector<Statement> statements;
  std::vector<std::string> warnings;
};

/// Reads a folder, an archive, or one file of any name with the files beside it that complete it. Throws InputError,
/// also if no file has a node.
[[nodiscard]] SiteFiles read_site_files(const std::filesystem::path& folder_or_file);

/// Returns the folder itself, or the one that holds the file.
[[nodiscard]] std::filesystem::path site_folder(const std::filesystem::path& folder_or_file);

/// Lists slurm.conf or the named file, the files that it includes, gres.conf and the scontrol files, whether or not
/// they exist.
[[nodiscard]] std::vector<std::filesystem::path> configuration_files(const std::filesystem::path& folder_or_file);

}  // namespace rackcast::slurm
