#pragma once

#include "simcore/planning/comparison/evaluation.hpp"

namespace rackcast {

/// The network and the storage of a design.
struct DesignSetting {
  std::optional<std::string> fabric;  ///< absent to join the existing estate's
  std::string tier;                   ///< of the working storage; empty to use the storage that the site owns
  bool has_cache = false;             ///< local drives cache the working storage

  auto operator<=>(const DesignSetting&) const = default;
};

/// Chooses what a design has besides its new GPU nodes: the hardware that it keeps, its fabric, storage and burst rule.
class DesignParts {
 public:
  explicit DesignParts(const Evaluation& evaluation);

  /// Returns whether the site has GPU nodes, in its existing estate or marked as owned in the first candidate.
  [[nodiscard]] bool owns_nodes() const { return owns_nodes_; }
  /// Lists the fabrics to try. With an existing estate, the first is usually to join its fabric.
  [[nodiscard]] const std::vector<std::optional<std::string>>& fabrics() const { return fabrics_; }
  /// Lists the tiers to try for a design of that many GPU nodes. Several nodes cannot share local drives, so they use
  /// them only on request, or if shared storage is the bottleneck.
  [[nodiscard]] std::vector<std::string> tiers(int nodes, bool is_storage_bound) const;
  [[nodiscard]] bool may_cache() const { return may_cache_; }
  /// Lists the burst rules to try. The first is none.
  [[nodiscard]] const std::vector<std::optional<BurstRule>>& rules() const { return rules_; }

  /// Returns the design that buys nothing. It has no nodes unless the first candidate owns some.
  [[nodiscard]] Candidate unchanged() const;
  /// Returns the design that buys these nodes, with its name.
  [[nodiscard]] Candidate assemble(const std::vector<NodeGroupSpec>& bought, const DesignSetting& setting) const;
  /// Suits a changed design's fabric and storage to its nodes, and names it. `was_single` says that it had one node.
  [[nodiscard]] Candidate finish(Candidate design, bool was_single = false) const;
  /// Returns the design with other working storage.
  [[nodiscard]] Candidate with_tier(Candidate design, const std::string& tier) const;
  /// Returns the design with enough local drives, bought in `year`, for each node to cache a dataset.
  [[nodiscard]] Candidate with_cache(Candidate design, int year) const;
  /// Returns the design with as much working storage again, bought in `year`, which doubles its throughput.
  [[nodiscard]] Candidate with_more_storage(Candidate design, int year) const;

 private:
  void choose_storage();
  void plan_top_up(const std::vector<StorageSpec>& owned);
  void choose_fabrics();
  void choose_rules();
  [[nodiscard]] double data_tb(int year) const;
  [[nodiscard]] double local_tb(const Candidate& design) const;
  [[nodiscard]] bool is_working_storage(const StorageSpec& storage) const;
  void date_storage(Candidate& design) const;

  const Evaluation& evaluation_;
  const Plan& plan_;
  Candidate kept_;  // the hardware that every design includes
  bool owns_nodes_ = false;
  int estate_nodes_ = 0;
  std::optional<StorageSpec> working_;  // the site's working storage, or else the first candidate's
  std::optional<StorageSpec> top_up_;   // what the site's own working storage lacks for the data
  double working_tb_ = 0;
  std::vector<std::string> tiers_;
  bool is_local_wanted_ = false, may_cache_ = false;
  std::vector<std::optional<std::string>> fabrics_;
  std::vector<std::optional<BurstRule>> rules_{std::nullopt};
};

}  // namespace rackcast
