#pragma once

#include <memory>

#include "simcore/planning/plan/plan.hpp"
#include "simcore/scheduling/problem.hpp"

namespace rackcast {

/// The nodes of a plan's existing estate, as a backtest replays them: all in service, with the GPU nodes first.
class EstateNodes {
 public:
  /// Where a job may run.
  struct Choice {
    NodeSet partition;  ///< the nodes that serve its partition
    NodeSet usable;     ///< of those, the ones with the GPU type that it requested, or without GPUs if it needs none
    std::vector<Finding> findings;
  };

  /// Throws InputError if the estate cannot be built.
  EstateNodes(const Plan& plan, const Catalog& base);

  [[nodiscard]] std::vector<Resources> resources() const;
  [[nodiscard]] Choice nodes_for(const Job& job, const Labels& labels, const SchedulerConfig& config) const;

 private:
  /// Returns those GPUs of `groups` that a type may stand for.
  [[nodiscard]] std::vector<std::string> gpus_of_type(const std::string& type, const std::vector<bool>& groups) const;
  [[nodiscard]] NodeSet nodes_in(const std::vector<bool>& groups) const;

  std::shared_ptr<const Catalog> catalog_;
  std::map<std::string, std::string> by_type_;
  std::vector<NodeGroup> groups_;
  std::size_t nodes_ = 0;
};

}  // namespace rackcast
