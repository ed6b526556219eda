#pragma once

#include "simcore/planning/plan/plan.hpp"

// The names that Rackcast gives to the designs that it makes.
namespace rackcast {

/// Returns a name such as "2 x 8 H100-SXM + 1 x 8 B200 in year 3, roce-100, nfs-nvme". It does not mention a cache
/// among the `common` storage, which every design has.
[[nodiscard]] std::string design_name(const Candidate& design, const std::vector<StorageSpec>& common = {});

/// Returns the part of that name which gives the GPU nodes, such as "2 x H100-NVL in one server".
[[nodiscard]] std::string hardware_name(const Candidate& design);

/// Takes out of generated names the fabric and the storage, where all the names agree on them. While a name is
/// too long for a table row, it does the same with retirements. A name always says that its design bursts.
void shorten_design_names(std::vector<Candidate>& designs);

/// Returns the name to generate for `after`, or nothing if the name of `before` is not a generated one. It has the
/// same form, and leaves out what the old name left out unless that has changed.
[[nodiscard]] std::optional<std::string> regenerated_name(const Candidate& before, const Candidate& after);

}  // namespace rackcast
