#pragma once

#include "workloads/readers/slurm/slurm_values.hpp"
#include "workloads/readers/trace_builder.hpp"

namespace rackcast::readers {

/// Gives a job what its TRES list states, leaving the rest as it is.
inline void take_resources(Job& job, const Tres& tres, TraceBuilder& out) {
  if (tres.cpus) job.cpus = static_cast<float>(*tres.cpus);
  if (tres.nodes) job.nodes = static_cast<int>(std::min(*tres.nodes, 1e9));
  if (tres.memory) job.memory_mib = static_cast<float>(*tres.memory / kMebibyte);
  job.gpus = static_cast<float>(tres.gpus());
  if (tres.has_shards && !tres.names_gpus()) {
    job.gpus = 1.0F / 7;
    out.note("a job on GPU shards counts as a seventh of a GPU, since accounting does not say how large a shard is");
  }
}

/// A job is tied to a type of GPU where it asked for one, or where it got a slice, which no other type stands in for.
inline void take_gpu_type(Job& job, const Tres& requested, const Tres& allocated, TraceBuilder& out) {
  job.gpu_type = out.label(gpu_share_of(allocated.gpu_type) < 1 ? allocated.gpu_type : requested.gpu_type);
}

}  // namespace rackcast::readers
