#pragma once

#include <map>

#include "hardware_db/cluster/cluster.hpp"
#include "simcore/calibration/readings.hpp"

namespace rackcast {

/// A rate that a plan can demand of a delivered node.
struct MinimumTerm {
  const char* key;
  const char* name;
  const char* unit;
  bool (*covers)(const Reading&);
};

[[nodiscard]] const std::vector<MinimumTerm>& minimum_terms();

using Minimums = std::map<std::string, double>;  ///< by those keys

/// What the catalogue expects of a healthy node with so many GPUs of this model, less a margin.
[[nodiscard]] Minimums catalog_minimums(const Gpu& gpu, int gpus, const Catalog& catalog);

/// What was ordered. Whatever is left out is not checked, or comes from the catalogue.
struct Order {
  std::optional<std::string> gpu;
  std::optional<NodeGroupSpec> node;
  Minimums minimums;
};

struct AcceptanceLine {
  std::string file, subject, check, required, found;
  std::string result;  ///< "pass", "fail" or "not measured"
};

struct Acceptance {
  std::optional<std::string> gpu;
  std::string verdict;  ///< "pass", "fail", or "incomplete" where nothing failed but something was not measured
  std::string summary;
  std::vector<AcceptanceLine> lines;
};

/// Holds each file against the order. A rate must reach its minimum, and a GPU must keep up with the others of its
/// node. Throws InputError for an unknown GPU.
[[nodiscard]] Acceptance accept(const std::vector<Readings>& files, const Order& order, const Catalog& catalog);

}  // namespace rackcast
