#pragma once

#include "simcore/planning/studies/search/sketch.hpp"

namespace rackcast {

/// What a design must keep to. One that is unset is no limit.
struct DesignLimits {
  std::optional<double> budget, kw, racks, vram_gb, wait_s;

  [[nodiscard]] static DesignLimits of(const Plan& plan);
  [[nodiscard]] bool admits(const Sketch& sketch) const;
};

/// Whether a replay could show the design to carry the work. With a burst rule, half of it is enough.
[[nodiscard]] bool could_carry(const Candidate& candidate, const Sketch& sketch);

struct SketchedDesign {
  Candidate candidate;
  Sketch sketch;
};

/// The designs that a plan's search allows. Each keeps what the plan's first candidate owns already.
class DesignSpace {
 public:
  DesignSpace(const Study& study, const Sketcher& sketcher, const DesignLimits& limits);

  /// The plan's own candidates; each type of node in rising numbers, with each fabric, storage tier and burst rule; and
  /// mixes of the types that give most for their price.
  [[nodiscard]] std::vector<SketchedDesign> designs() const;

  /// With so many more nodes in its first group to buy. Nothing where that leaves none.
  [[nodiscard]] static std::optional<Candidate> resized(Candidate candidate, int more_nodes);

 private:
  /// All of a design but its nodes.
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
  /// The most of the last group that the limits allow, up to its count.
  [[nodiscard]] int most_within_limits(std::vector<NodeGroupSpec> bought, const Setting& setting) const;
  void add_with_each_rule(const Candidate& design, std::vector<Candidate>& all) const;
  void add_uniform(NodeGroupSpec type, const Setting& setting, std::vector<Candidate>& all) const;
  void add_mixes(NodeGroupSpec first, NodeGroupSpec second, const Setting& setting, std::vector<Candidate>& all) const;
  [[nodiscard]] std::vector<Candidate> mixes_of(const std::vector<SketchedDesign>& uniform) const;

  const Study& study_;
  const Sketcher& sketcher_;
  DesignLimits limits_;
  const SearchSpec& spec_;
  Candidate kept_;                      // what every design has
  std::optional<StorageSpec> working_;  // as the first candidate has it
  double working_tb_ = 0;
  std::vector<NodeGroupSpec> types_;
  std::vector<Setting> settings_;
  std::vector<std::optional<BurstRule>> rules_{std::nullopt};
};

}  // namespace rackcast
