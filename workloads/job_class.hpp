#pragma once

#include <string>

#include "hardware_db/catalog.hpp"
#include "hardware_db/units.hpp"

namespace rackcast {

/// What is assumed about a kind of job, since accounting records none of it. Values hold on the reference GPU.
struct JobClass {
  std::string id, name;
  /// Shares of the compute time that each part of the GPU bounds. The rest is host work that no GPU speeds up.
  double tensor_share = 0, fp32_share = 0, fp64_share = 0, memory_share = 0;
  double vram_gb = 0;  ///< needed on each GPU
  Seconds step;        ///< compute time between two all-reduces
  Bytes all_reduce;
  double overlap = 0;      ///< the share of that traffic which can hide behind compute
  BytesPerSecond storage;  ///< drawn by each GPU at full speed
  Provenance provenance;
};

struct JobClasses : Table<JobClass> {
  std::string reference_gpu;

  [[nodiscard]] static const JobClasses& built_in();
};

}  // namespace rackcast
