#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hardware_db/support/units.hpp"

namespace rackcast {

/// One call to a language model.
struct ServedRequest {
  Seconds arrival;  ///< from the first
  int input_tokens = 1;
  int output_tokens = 1;
};

/// In order of arrival, from CSV as Azure publishes it or JSON lines as Mooncake does, plain or gzipped. A time is a
/// date, or a number: of seconds in CSV and of milliseconds in JSON lines. They
/// come `factor` times as fast as recorded. Throws InputError.
[[nodiscard]] std::vector<ServedRequest> read_requests(const std::filesystem::path& file, double factor = 1);

}  // namespace rackcast
