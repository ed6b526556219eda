#pragma once

#include <string_view>

namespace rackcast {

/// A compiled-in file, named by its path under resources/. Throws std::out_of_range for any other name.
[[nodiscard]] std::string_view resource(std::string_view name);

/// The release, such as "0.1.0".
[[nodiscard]] std::string_view version();

}  // namespace rackcast
