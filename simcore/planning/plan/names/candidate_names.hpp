#pragma once

#include "simcore/planning/plan/plan.hpp"

// Keeps the names of candidates in step with their hardware.
namespace rackcast {

/// Renames each candidate whose hardware an edit has changed under the same name. A generated name is generated again.
/// In a typed name, the counts, GPU models, fabric and storage that described the old hardware follow the new, and the
/// other words stay. The names stay unique.
void keep_names_true(const Plan& before, Plan& after);

/// Returns the name of `before`, as it would describe `after`. `usual_fabric` is that of a candidate that names none.
[[nodiscard]] std::string name_after_change(const Candidate& before, const Candidate& after,
                                            const std::string& usual_fabric = kDefaultFabric);

/// A number of GPUs in a candidate's name that its hardware does not have.
struct WrongCount {
  std::string gpu;
  int named = 0, actual = 0;
  std::string true_name;  ///< the name with the actual number
};

/// Returns the first count in the name that no reading of the hardware explains, with or without the plan's estate.
[[nodiscard]] std::optional<WrongCount> wrong_count_in_name(const Plan& plan, const Candidate& candidate);

}  // namespace rackcast
