#pragma once

#include <string_view>

namespace rackcast::readers {

/// The total resources of a PBS or Torque request.
struct PbsRequest {
  double chunks = 0;
  double cpus = 0;
  double gpus = 0;
};

/// Parses a request such as Torque's "2:ppn=32:gpus=2+node7:ppn=4" or PBS Pro's "5:ncpus=13:ngpus=1".
[[nodiscard]] PbsRequest parse_pbs_request(std::string_view text);

}  // namespace rackcast::readers
