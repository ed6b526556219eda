#include "simcore/calibration/minimums.hpp"

#include <algorithm>

#include "simcore/performance/gpu_rates.hpp"
#include "simcore/performance/network.hpp"

namespace rackcast {
namespace {

bool is_16_bit(const Reading& reading) { return reading.variant == "bf16" || reading.variant == "fp16"; }

}  // namespace

const std::vector<MinimumTerm>& minimum_terms() {
  using R = const Reading&;
  static const std::vector<MinimumTerm> terms{
      {"matmul_tflops", "16-bit matrix products", "TFLOPS", [](R r) { return r.test == "matmul" && is_16_bit(r); }},
      {"sustained_matmul_tflops", "Sustained 16-bit matrix products", "TFLOPS",
       [](R r) { return r.test == "sustained-matmul"; }},
      {"fp32_tflops", "FP32 arithmetic", "TFLOPS", [](R r) { return r.test == "arithmetic" && r.variant == "fp32"; }},
      {"fp64_tflops", "FP64 arithmetic", "TFLOPS", [](R r) { return r.test == "arithmetic" && r.variant == "fp64"; }},
      {"memory_gbs", "GPU memory copy", "GB/s", [](R r) { return r.test == "memory" && r.variant == "copy"; }},
      {"to_gpu_gbs", "Transfer to the GPU", "GB/s", [](R r) { return r.test == "transfer" && r.variant == "to-gpu"; }},
      {"from_gpu_gbs", "Transfer from the GPU", "GB/s",
       [](R r) { return r.test == "transfer" && r.variant == "from-gpu"; }},
      {"peer_gbs", "Copy to another GPU", "GB/s", [](R r) { return r.test == "peer"; }},
      {"all_reduce_gbs", "All-reduce bus bandwidth within a node", "GB/s",
       [](R r) { return r.test == "all-reduce" && r.nodes == 1; }},
      {"fabric_all_reduce_gbs", "All-reduce bus bandwidth across nodes", "GB/s",
       [](R r) { return r.test == "all-reduce" && r.nodes > 1; }},
      {"rdma_gbs", "RDMA between two NICs", "GB/s", [](R r) { return r.test == "rdma"; }},
      {"host_memory_gbs", "Host memory", "GB/s", [](R r) { return r.test == "host-memory"; }},
      {"storage_read_gbs", "Storage read", "GB/s", [](R r) { return r.test == "storage" && r.variant == "read"; }},
      {"storage_write_gbs", "Storage write", "GB/s", [](R r) { return r.test == "storage" && r.variant == "write"; }}};
  return terms;
}

Minimums catalog_minimums(const Gpu& gpu, int gpus, const Catalog& catalog) {
  const double share = catalog.rules.acceptance_share.value();
  // A PCIe link that has fallen back to half its width cannot reach half of the full raw rate.
  const double transfer = pcie_rate(gpu).value() / 2e9;
  Minimums minimums{{"matmul_tflops", share * matmul_rate(gpu, catalog.rules) / 1e12},
                    {"fp32_tflops", share * gpu.fp32_tflops.value()},
                    {"fp64_tflops", share * gpu.fp64_tflops.value()},
                    {"memory_gbs", share * kStreamShare * gpu.memory_gbs.value()},
                    {"to_gpu_gbs", transfer},
                    {"from_gpu_gbs", transfer}};
  if (gpus < 2) return minimums;
  const Tier board = board_of(gpu, gpus, catalog.constants);
  const double ring = (gpus > board.block ? std::min(board.rate, board.uplink_rate / 2) : board.rate).value() / 1e9;
  minimums["all_reduce_gbs"] = share * ring;
  // Without a switch, a GPU's links are divided among its peers. Cards may have no direct path at all.
  if (!gpu.is_card) minimums["peer_gbs"] = share * ring / (gpus > 4 ? 1 : gpus - 1);
  return minimums;
}

}  // namespace rackcast
