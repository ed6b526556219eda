#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hardware_db/catalog/catalog.hpp"
#include "simcore/scheduling/slurm/inventory.hpp"

namespace rackcast {

/// The whole GPUs of one model in a Slurm node.
struct NodeGpus {
  std::string gpu;  ///< its id in the catalogue; empty if nothing names a known GPU
  int count = 0;
  std::string label;               ///< the site's word for the GPU; it may be empty
  std::vector<std::string> types;  ///< the GRES types that it is offered as
  bool has_slices = false;         ///< some of them are divided with MIG
  std::string remark;              ///< how the model was chosen, as a clause; empty if the user named it
};

/// Identifies the GPUs of Slurm's nodes from their types, their features and their partitions, in that order.
class GpuIdentifier {
 public:
  /// Throws InputError for an unknown GPU id. The catalogue must outlive this object.
  GpuIdentifier(const Catalog& catalog, const std::map<std::string, std::string>& gpu_by_type,
                const std::optional<std::string>& default_gpu);

  /// Returns an entry for each GPU model in the node.
  [[nodiscard]] const std::vector<NodeGpus>& identify(const SlurmNode& node, const std::vector<std::string>& features,
                                                      const std::vector<std::string>& partitions);
  /// Lists the keys of `gpu_by_type` that no node has had so far.
  [[nodiscard]] std::vector<std::string> unused_names() const;

 private:
  using Words = std::vector<std::string>;

  [[nodiscard]] NodeGpus identify_type(const std::string& type, const Words& features, const Words& partitions,
                                       const Words& preferred);

  const Catalog& catalog_;
  std::map<std::string, std::string> stated_;  // by the name in lower case
  std::set<std::string> used_;
  Words preferred_;
  std::map<std::tuple<std::map<std::string, double>, Words, Words>, std::vector<NodeGpus>> known_;
};

}  // namespace rackcast
