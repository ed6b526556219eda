#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hardware_db/catalog/catalog.hpp"

namespace rackcast {

/// The catalogue's GPU for a site's name of a GPU type. It points into the catalogue.
struct GpuMatch {
  const Gpu* gpu = nullptr;              ///< null if the name is unknown, or fits GPUs of several models
  std::vector<const Gpu*> alternatives;  ///< the other GPUs that fit the name as well
};

/// Matches a GPU type as Slurm, PBS or LSF names it, such as "tesla_v100s", "NVIDIA H100 80GB HBM3" or "a100_3g.20gb".
/// The model number must agree, and the form and memory size choose among the model's variants. Of the GPUs that still
/// fit, only the `preferred` ids count if there are any, and the earliest wins. Otherwise a module comes before a card,
/// and less memory before more.
[[nodiscard]] GpuMatch match_gpu_type(std::string_view type, const Catalog& catalog,
                                      const std::vector<std::string>& preferred = {});

}  // namespace rackcast
