#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace rackcast {

/// A language model that is served day and night, on GPUs that jobs cannot use.
struct ServiceSpec {
  std::string name;
  std::string model;  ///< a built-in one, or the path of a config.json as seen from the working directory
  std::string precision = "bf16";
  std::string engine = "vllm";
  double max_ttft_ms = 2000, max_tpot_ms = 50;
  double users = 1, pause_s = 0;
  int input_tokens = 1024, output_tokens = 256;
  std::optional<std::filesystem::path> requests;  ///< in place of the four above
  double request_factor = 1;                      ///< the requests come this many times as fast
  double mean_load = 0.3;                         ///< over the years, against the load that it is sized for

  bool operator==(const ServiceSpec&) const = default;
};

/// More than any one service will take.
inline constexpr int kMostServingGpus = 4096;

}  // namespace rackcast
