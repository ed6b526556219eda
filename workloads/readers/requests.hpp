#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hardware_db/support/units.hpp"

namespace rackcast {

/// One inference request to a language model.
struct ServedRequest {
  Seconds arrival;  ///< relative to the first request
  int input_tokens = 1;
  int output_tokens = 1;
};

/// Reads a request trace, plain or gzipped, and sorts it by arrival. Accepts CSV as Azure publishes it and JSON lines
/// as Mooncake does. Times are dates in any notation of a job trace, or else count seconds in CSV and milliseconds in
/// JSON. Multiplies the request rate by `factor`. Throws InputError.
[[nodiscard]] std::vector<ServedRequest> read_requests(const std::filesystem::path& file, double factor = 1);

}  // namespace rackcast
