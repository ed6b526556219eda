#pragma once

#include "simcore/planning/comparison/compare.hpp"

namespace rackcast {

/// One line of a tender, in words that name no maker. With neither bound, its answer is yes or no.
struct Requirement {
  std::string section;
  std::string number;  ///< "2.3"
  std::string key;     ///< "nodes1.gpus", by which a response refers to it
  std::string level;   ///< "must", "should" or "option"
  std::string text;
  std::optional<double> least, most;
  std::string unit;

  /// "at least 80 GB"; empty for a yes or no.
  [[nodiscard]] std::string bound() const;
};

struct Requirements {
  std::vector<Requirement> lines;
  std::vector<std::string> warnings;  ///< of floors that only one product meets
};

/// What is to be bought of a candidate. `catalog` is that of `catalog_of`.
[[nodiscard]] Requirements requirements_of(const Plan& plan, const Candidate& candidate, const Catalog& catalog);

}  // namespace rackcast
