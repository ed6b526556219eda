#pragma once

#include "simcore/reports/findings/ranked_findings.hpp"

namespace rackcast::cli {

/// Prints a numbered list, with each finding's plan key and fix. Prints nothing if there are no findings.
void print_findings(const std::vector<RankedFinding>& findings, const std::string& currency);

}  // namespace rackcast::cli
