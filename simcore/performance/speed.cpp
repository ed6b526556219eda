#include "simcore/performance/speed.hpp"

#include <algorithm>
#include <cmath>

#include "simcore/performance/gpu_rates.hpp"

namespace rackcast {

SpeedModel::SpeedModel(const Catalog& catalog, const JobClasses& classes)
    : reference_(catalog.gpus.at(classes.reference_gpu)), rules_(catalog.rules) {}

std::array<double, 4> SpeedModel::part_slowdowns(const Gpu& gpu) const {
  const auto ratio = [&](Fact Gpu::* rate) { return (reference_.*rate).value() / (gpu.*rate).value(); };
  return {matmul_rate(reference_, rules_) / matmul_rate(gpu, rules_), ratio(&Gpu::fp32_tflops),
          ratio(&Gpu::fp64_tflops), memory_rate(reference_) / memory_rate(gpu)};
}

double SpeedModel::slowdown(const JobClass& job_class, const Gpu& gpu, double share) const {
  const auto [tensor, fp32, fp64, memory] = part_slowdowns(gpu);
  const double on_gpu = job_class.tensor_share * tensor + job_class.fp32_share * fp32 + job_class.fp64_share * fp64 +
                        job_class.memory_share * memory;
  const double slowdown = job_class.host_share() + on_gpu / share;
  return job_class.speed_up_power == 1 ? slowdown : std::pow(slowdown, job_class.speed_up_power);
}

StepTime SpeedModel::step(const JobClass& job_class, const Layout& layout, Flows& flows) const {
  const Seconds compute =
      job_class.step() * slowdown(job_class, *layout.gpu, std::min(1.0, layout.gpus)) / layout.spread;
  if (layout.gpus <= 1 || job_class.all_reduce_gb == 0) return {compute, {}, compute};
  const Ranks ranks{layout.nodes, static_cast<int>(std::ceil(layout.gpus / layout.nodes)), 1, layout.crossing};
  const Seconds traffic = Collectives(flows, layout.network).all_reduce(ranks, job_class.all_reduce());
  return {compute, traffic, std::max(compute, job_class.overlap * traffic) + (1 - job_class.overlap) * traffic};
}

double vram_needed_gb(const JobClass& job_class, const Gpu& recorded, double recorded_gpus) {
  return std::min(job_class.vram_gb, recorded.vram_gb.value() * std::min(1.0, recorded_gpus));
}

}  // namespace rackcast
