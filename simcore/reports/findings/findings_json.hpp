#pragma once

#include "simcore/reports/findings/ranked_findings.hpp"

namespace rackcast {

/// Returns the output of `rackcast findings --json`. Each finding has its number, counted from 1.
[[nodiscard]] std::string findings_json(const std::vector<RankedFinding>& findings, const std::string& currency);

}  // namespace rackcast
