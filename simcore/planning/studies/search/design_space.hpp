#pragma once

#include "simcore/planning/studies/search/sketch.hpp"

namespace rackcast {

/// The limits that a design must meet. A limit that is unset does not apply.
struct DesignLimits {
  std::optional<double> budget, kw, racks, vram_gb, wait_s;

  [[nodiscard]] static DesignLimits of(const Plan& plan);
  /// Returns whether a sketch meets every limit but the wait target, which needs a replay.
  [[nodiscard]] bool admits(const Sketch& sketch) const;
};

/// Returns whether a design may have enough capacity to be worth a replay. With a burst rule, capacity for half of the
/// work is enough.
[[nodiscard]] bool could_carry(const Candidate& candidate, const Sketch& sketch);

struct SketchedDesign {
  Candidate candidate;
  Sketch sketch;
};

/// Enumerates the designs that a plan's search allows. Each includes the hardware that the first candidate already
/// owns.
class DesignSpace {
 public:
  DesignSpace(const Evaluation& evaluation, const Sketcher& sketcher, const DesignLimits& limits);

  /// Returns the plan's own candidates; each node type at several counts, with each fabric, storage tier and burst
  /// rule; and mixes of the node types with the most throughput for their price.
  [[nodiscard]] std::vector<SketchedDesign> designs() const;

  /// Returns the candidate with `more_nodes` added to its first node group to buy, unless that would leave it empty.
  [[nodiscard]] static std::optional<Candidate> resized(Candidate candidate, int more_nodes);

 private:
  /// The fabric and the storage tier of a design.
  struct Setting {
    std::optional<std::string> fabric;
    std::string tier;

    auto operator<=>(const Setting&) const = default;
  };
  struct Counts {
    int least = 1, most = 1;
  };

  void choose_node_types();
  void choose_storage();
  [[nodiscard]] Counts counts_for(const NodeGroupSpec& type) const;
  [[nodiscard]] Candidate assemble(const std::vector<NodeGroupSpec>& bought, const Setting& setting) const;
  /// Returns the most nodes that the limits allow in the last group, up to its count.
  [[nodiscard]] int most_within_limits(std::vector<NodeGroupSpec> bought, const Setting& setting) const;
  void add_with_each_rule(const Candidate& design, std::vector<Candidate>& all) const;
  void add_uniform(NodeGroupSpec type, const Setting& setting, std::vector<Candidate>& all) const;
  void add_mixes(NodeGroupSpec first, NodeGroupSpec second, const Setting& setting, std::vector<Candidate>& all) const;
  [[nodiscard]] std::vector<Candidate> mixes_of(const std::vector<SketchedDesign>& uniform) const;

  const Evaluation& evaluation_;
  const Sketcher& sketcher_;
  DesignLimits limits_;
  const SearchSpec& spec_;
  Candidate kept_;                      // the hardware that every design includes
  std::optional<StorageSpec> working_;  // the first candidate's working storage
  double working_tb_ = 0;
  std::vector<NodeGroupSpec> types_;
  std::vector<Setting> settings_;
  std::vector<std::optional<BurstRule>> rules_{std::nullopt};
};

}  // namespace rackcast
