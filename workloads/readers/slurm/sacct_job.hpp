#pragma once

#include "workloads/readers/slurm/slurm_values.hpp"
#include "workloads/readers/trace_builder.hpp"

namespace rackcast::readers {

/// Copies the resources in a TRES list to the job. Cores, nodes and memory stay unchanged if the list omits them.
inline void take_resources(Job& job, const Tres& tres, TraceBuilder& out) {
  if (tres.cpus) job.cpus = static_cast<float>(*tres.cpus);
  if (tres.nodes) job.nodes = static_cast<int>(std::min(*tres.nodes, 1e9));
  if (tres.memory) job.memory_mib = static_cast<float>(*tres.memory / kMebibyte);
  job.gpus = static_cast<float>(tres.gpus());
  if (tres.gpu_type.starts_with("1g.24gb"))
    out.note("1g.24gb counts as a quarter of an RTX PRO 6000. If it is a seventh of an H100, rename it h100_1g.24gb");
  if (tres.has_shards && !tres.names_gpus()) {
    job.gpus = 1.0F / 7;
    out.note("a job on GPU shards counts as a seventh of a GPU, since accounting does not say how large a shard is");
  }
}

/// Sets the GPU type that the job requires: the type that it requested, or the allocated type if that is a MIG slice,
/// which no other type can replace. Also keeps the type that it was given.
inline void take_gpu_type(Job& job, const Tres& requested, const Tres& allocated, TraceBuilder& out) {
  job.gpu_type = out.label(gpu_share_of(allocated.gpu_type) < 1 ? allocated.gpu_type : requested.gpu_type);
  const Label given = out.label(allocated.gpu_type);
  job.allocated_gpu_type = given != job.gpu_type ? given : 0;
}

}  // namespace rackcast::readers
