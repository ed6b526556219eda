#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "workloads/readers/csv_columns.hpp"

namespace rackcast::readers {

/// What a count of GPUs, cores or nodes refers to, with the best measure of a job's size first.
enum class CountKind : std::uint8_t { kAllocated, kUnqualified, kRequested, kPerNode };

/// Returns the kind of count that a name such as "gpus_req", "NumAllocCores" or "nvidia.com/gpu" stands for, if it is a
/// count of `field`. Every word of the name must be known, so "gpu_memory" and "node_id" are no counts.
[[nodiscard]] std::optional<CountKind> count_kind_of(std::string_view name, Field field);

/// Returns whether a name mentions GPUs, and has no word that makes it something other than a count.
[[nodiscard]] bool may_count_gpus(std::string_view name);

}  // namespace rackcast::readers
