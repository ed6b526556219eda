#pragma once

#include <optional>
#include <string_view>

#include "workloads/readers/trace_builder.hpp"

namespace rackcast::readers {

/// Sets the job's GPUs and their type from ReqGRES and AllocGRES, which sacct had until Slurm 20.02. AllocGRES is the
/// job's total. ReqGRES lists requests such as "PER_JOB:gpu:8 PER_NODE:gpu:4", and one with no scope is for each node.
void take_old_gres(Job& job, std::string_view requested, std::string_view allocated, std::optional<double> tasks,
                   TraceBuilder& out);

}  // namespace rackcast::readers
