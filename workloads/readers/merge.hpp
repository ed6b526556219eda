#pragma once

#include <vector>

#include "workloads/trace.hpp"

namespace rackcast::readers {

/// The jobs of one file, in file order.
struct Part {
  Trace trace;
  bool has_unique_ids = false;  ///< so a job that it lists twice is a repeat, as when exports are pasted together
  bool omits_gpus = false;      ///< it says nothing about a job without GPUs, just as when the site does not track them
};

/// One trace, not yet sorted, in which a job that several parts hold counts once, with its longest run time: an earlier
/// export may have caught it still running. Throws InputError where the parts' clocks cannot be lined up.
[[nodiscard]] Trace merge(std::vector<Part> parts);

}  // namespace rackcast::readers
