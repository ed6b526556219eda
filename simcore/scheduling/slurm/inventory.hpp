#pragma once

#include "simcore/scheduling/slurm/slurm_site.hpp"

namespace rackcast::slurm {

/// What Slurm says about a node's hardware, beyond what scheduling needs.
struct NodeDetails {
  std::vector<std::string> features;
  bool is_cloud = false;
  bool counts_threads = false;  ///< its CPUs are hardware threads
  bool states_cpus = false, states_memory = false;
  bool shares_gpus = false;  ///< it offers shards or MPS
};

/// A site, with the details from which its hardware can be described.
struct Inventory {
  SlurmSite site;
  std::vector<NodeDetails> details;       ///< one for each of the site's nodes
  std::vector<std::string> future_nodes;  ///< defined for later use, and so not among the site's nodes
  std::string cluster;
  std::filesystem::path nodes_from;
  std::vector<std::string> undefined_nodes;  ///< those of the site's warnings that are about hosts with no definition
};

/// Works as `read_slurm_site`. Throws InputError.
[[nodiscard]] Inventory read_inventory(const std::filesystem::path& folder_or_file);

/// Gives the types in a gres.conf to the GPUs that have none. Does nothing if there is no such file. Throws InputError.
void apply_gres_types(const std::filesystem::path& file, std::vector<SlurmNode>& nodes);

/// Writes host names as Slurm does, such as "gpu[01-04,09],login". It undoes `expand_host_list`, but for the order.
[[nodiscard]] std::string compress_host_list(const std::vector<std::string>& hosts);

}  // namespace rackcast::slurm
