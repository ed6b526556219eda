#pragma once

#include <string>
#include <string_view>

// How answers travel: to the user, to the window, and out of a simulation. planning/result_json.cpp lists their keys.
namespace rackcast {

/// For `Simulated`, `Comparison`, `ReplayResult`, `SweepTable`, `ExportReport`, `Audit`, `Acceptance`, and the results
/// of hybrid.hpp, estimate.hpp and refit.hpp.
template <typename Result>
[[nodiscard]] std::string to_json_text(const Result& result);
/// Throws std::exception for text that `to_json_text` did not write.
template <typename Result>
[[nodiscard]] Result from_json_text(std::string_view text);

}  // namespace rackcast
