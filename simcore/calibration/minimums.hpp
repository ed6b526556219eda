#pragma once

#include <map>
#include <string>
#include <vector>

#include "simcore/calibration/readings.hpp"

namespace rackcast {

/// A benchmark rate for which a plan can set a minimum that a delivered node must reach.
struct MinimumTerm {
  const char* key;  ///< in the plan's "minimums"
  const char* name;
  const char* unit;
  bool (*covers)(const Reading&);  ///< returns whether a reading measures this rate
};

/// Lists every rate for which a minimum can be set.
[[nodiscard]] const std::vector<MinimumTerm>& minimum_terms();

/// Minimum rates by `MinimumTerm::key`, each in its term's unit.
using Minimums = std::map<std::string, double>;

/// Returns the rates that the catalogue expects of a healthy node with `gpus` GPUs of this model, less a margin.
[[nodiscard]] Minimums catalog_minimums(const Gpu& gpu, int gpus, const Catalog& catalog);

}  // namespace rackcast
