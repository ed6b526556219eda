#pragma once

#include <string>

#include "hardware_db/support/finding.hpp"

namespace rackcast {

/// Writes the sentence of a finding about the GPUs that a trace's jobs ran on.
[[nodiscard]] std::string describe_recorded_gpus(const Finding& finding);

}  // namespace rackcast
