#include "workloads/readers/slurm/old_gres.hpp"

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "workloads/readers/slurm/sacct_job.hpp"

namespace rackcast::readers {

void take_old_gres(Job& job, std::string_view requested, std::string_view allocated, std::optional<double> tasks,
                   TraceBuilder& out) {
  const double nodes = job.nodes.value_or(1);
  Tres request;
  double gpus = 0;
  bool is_exact = false;
  for (const auto part : split(requested, ' ')) {
    const auto [scope, list] =
        part.starts_with("PER_") ? split_once(part, ':') : std::pair(std::string_view("PER_NODE"), part);
    const Tres gres = Tres::parse_gres(list);
    if (!gres.names_gpus()) continue;
    request = gres;
    // Each node has at least one task and one socket, so each request is a lower bound on the total.
    const double times = scope == "PER_TASK" ? tasks.value_or(nodes) : nodes;
    gpus = std::max(gpus, gres.gpus() * (scope == "PER_JOB" ? 1 : times));
    is_exact |= scope == "PER_JOB" || scope == "PER_NODE" || (scope == "PER_TASK" && tasks);
  }
  const Tres given = Tres::parse_gres(allocated);
  if (!given.names_gpus() && gpus > 0 && !is_exact) {
    out.note(
        "GPUs that were requested for each task or socket were counted once for each node, which may be too few. Add "
        "AllocGRES or AllocTRES to the export");
  }
  job.gpus = static_cast<float>(given.names_gpus() ? given.gpus() : gpus);
  take_gpu_type(job, request, given.gpu_type.empty() ? request : given, out);
}

}  // namespace rackcast::readers
