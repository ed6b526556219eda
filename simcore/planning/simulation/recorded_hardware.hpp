#pragma once

#include <map>

#include "simcore/performance/network.hpp"
#include "simcore/planning/plan/plan.hpp"

namespace rackcast {

namespace code {
/// GPU types in the trace were matched to the catalogue by their names. Arguments: types, gpus (one for each type).
inline constexpr const char* kGpuTypesMatched = "gpu-types-matched";
/// A GPU type fits several variants of a GPU. Arguments: type, gpu (the one used), alternatives.
inline constexpr const char* kGpuTypeAmbiguous = "gpu-type-ambiguous";
/// GPU types match no GPU of the catalogue. Arguments: types, jobs, gpus (those used instead).
inline constexpr const char* kGpuTypesUnmatched = "gpu-types-unmatched";
/// Keys of recorded_on.by_type or by_partition match no job with GPUs. Arguments: keys, known (those in the trace).
inline constexpr const char* kUnusedRecordedKeys = "unused-recorded-keys";
}  // namespace code

/// The kind of node that a job ran on.
struct RecordedNode {
  const Gpu* gpu = nullptr;
  int gpus = 0;
  const Fabric* fabric = nullptr;
  int nics = 0;
  bool is_in_estate = false;  ///< a node group of the existing estate supplied what the plan does not state

  bool operator==(const RecordedNode&) const = default;
};

/// The hardware that each job of a trace ran on. It also holds for a resampled copy of that trace, and points into the
/// catalogue. docs/traces.md gives the rules.
class RecordedHardware {
 public:
  /// `estate` has no node groups if the plan has no existing estate.
  RecordedHardware(const Trace& trace, RecordedOn on, Cluster estate, const Catalog& catalog);

  /// Returns the GPU in whose hours demand and capacity are counted.
  [[nodiscard]] const Gpu& reference() const { return *reference_; }
  /// Returns the node of a job that states neither its GPU type nor its partition.
  [[nodiscard]] RecordedNode reference_node() const { return node_with(*reference_, "", 1); }
  [[nodiscard]] const RecordedOn& stated() const { return on_; }
  [[nodiscard]] RecordedNode node_of(const Job& job) const;
  [[nodiscard]] Network network_of(const RecordedNode& node) const;

  /// Lists where the jobs' GPUs were taken from, and the defaults that were used for the nodes that they ran on.
  [[nodiscard]] std::vector<Assumption> assumptions(const std::vector<RecordedNode>& nodes) const;
  [[nodiscard]] std::vector<Finding> findings() const;

 private:
  enum class Basis : std::uint8_t { kStatedType, kMatchedType, kStatedPartition, kEstatePartition, kDefault };

  /// The GPU jobs that have one type and partition.
  struct Origin {
    std::string type, partition;
    std::size_t jobs = 0;
    Seconds gpu_time;
    const Gpu* gpu = nullptr;
    Basis basis = Basis::kDefault;
    std::vector<const Gpu*> alternatives;
  };

  void identify(Origin& origin) const;
  void match_type(Origin& origin) const;
  void separate_types();
  void choose_reference();
  /// Lists the estate's GPU models, the most numerous first. A partition that a node group names limits the list to the
  /// groups that serve it.
  [[nodiscard]] std::vector<std::string> estate_gpus(const std::string& partition = "") const;
  [[nodiscard]] bool is_named_in_estate(const std::string& partition) const;
  [[nodiscard]] RecordedNode node_with(const Gpu& gpu, const std::string& partition, double gpus_per_node) const;
  [[nodiscard]] std::vector<Finding> type_findings() const;

  RecordedOn on_;
  Cluster estate_;
  const Catalog& catalog_;
  std::map<std::pair<Label, Label>, Origin> origins_;  // by GPU type and partition
  const Gpu* reference_ = nullptr;
};

}  // namespace rackcast
