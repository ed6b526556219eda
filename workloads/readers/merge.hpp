#pragma once

#include <vector>

#include "workloads/trace.hpp"

namespace rackcast::readers {

/// The jobs of one file, in file order.
struct Part {
  Trace trace;
  bool has_unique_ids = false;  ///< a job listed twice is therefore a duplicate, as in concatenated exports
  bool omits_gpus = false;  ///< the format leaves out a zero GPU count, so "no GPUs" and "GPUs not tracked" look alike
};

/// Merges the parts into one unsorted trace. A job that appears in several parts counts once, with its longest run
/// time, because an earlier export may have caught it still running. Throws InputError if only some of the parts have
/// dates. At most one part may have a cloud bill.
[[nodiscard]] Trace merge(std::vector<Part> parts);

/// Adds a file's row counts and warnings to those of the whole trace.
void add_row_counts(Trace& all, const Trace& part);

}  // namespace rackcast::readers
