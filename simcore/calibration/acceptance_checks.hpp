#pragma once

#include "hardware_db/cluster/cluster.hpp"
#include "simcore/calibration/minimums.hpp"

namespace rackcast {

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

}  // namespace rackcast
