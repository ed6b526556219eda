#include "simcore/performance/speed.hpp"

#include <algorithm>
#include <cmath>

namespace rackcast {

SpeedModel::SpeedModel(const Catalog& catalog, const JobClasses& classes)
    : reference_(catalog.gpus.at(classes.reference_gpu)), matmul_share_(catalog.rules.matmul_share.value()) {}

double SpeedModel::tensor_tflops(const Gpu& gpu) const {
  return gpu.measured_tensor_tflops ? gpu.measured_tensor_tflops->value() : matmul_share_ * gpu.tensor_tflops.value();
}

double SpeedModel::slowdown(const JobClass& job_class, const Gpu& gpu, double share) const {
  const auto ratio = [&](Fact Gpu::* rate) { return (reference_.*rate).value() / (gpu.*rate).value(); };
  const double on_gpu = job_class.tensor_share * tensor_tflops(reference_) / tensor_tflops(gpu) +
                        job_class.fp32_share * ratio(&Gpu::fp32_tflops) +
                        job_class.fp64_share * ratio(&Gpu::fp64_tflops) +
                        job_class.memory_share * ratio(&Gpu::memory_gbs);
  const double on_host =
      1 - job_class.tensor_share - job_class.fp32_share - job_class.fp64_share - job_class.memory_share;
  return on_host + on_gpu / share;
}

StepTime SpeedModel::step(const JobClass& job_class, const Layout& layout, Collectives& collectives) const {
  const Seconds compute = job_class.step * slowdown(job_class, *layout.gpu, std::min(1.0, layout.gpus)) / layout.spread;
  if (layout.gpus <= 1 || job_class.all_reduce == Bytes{}) return {compute, compute};
  const int per_node = static_cast<int>(std::ceil(layout.gpus / layout.nodes));
  const Seconds traffic = collectives.all_reduce(layout.network, {layout.nodes, per_node, job_class.all_reduce});
  return {compute, std::max(compute, job_class.overlap * traffic) + (1 - job_class.overlap) * traffic};
}

double vram_needed_gb(const JobClass& job_class, const Gpu& recorded, double recorded_gpus) {
  return std::min(job_class.vram_gb, recorded.vram_gb.value() * std::min(1.0, recorded_gpus));
}

}  // namespace rackcast
