#include "ui/pages/tools/catalog_labels.hpp"

#include <QString>
#include <map>

#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

std::string label_in(const std::map<std::string, std::string>& labels, const std::string& key) {
  if (const auto found = labels.find(key); found != labels.end()) return found->second;
  const QString words = QString::fromStdString(key).replace('_', ' ');
  return with_capital(words).toStdString();
}

}  // namespace

std::string catalog_kind_label(const std::string& kind) {
  static const std::map<std::string, std::string> labels{{"gpu", "GPUs"},
                                                         {"server", "Servers"},
                                                         {"part", "Network parts"},
                                                         {"fabric", "Fabrics"},
                                                         {"tier", "Storage tiers"},
                                                         {"country", "Countries"},
                                                         {"cooling", "Cooling"},
                                                         {"currency", "Currencies"},
                                                         {"provider", "Cloud providers"},
                                                         {"region", "Cloud regions"},
                                                         {"offer", "Cloud instances"},
                                                         {"rule", "Rules of thumb"},
                                                         {"api", "Token APIs"}};
  return label_in(labels, kind);
}

std::string catalog_field_label(const std::string& field) {
  static const std::map<std::string, std::string> labels{
      {"academic_egress_waiver", "Academic egress waiver"},
      {"air_pue", "PUE with air cooling"},
      {"archive_per_tb_month", "Archive per TB-month"},
      {"based_on", "Copy of"},
      {"bf16_tflops", "BF16 (TFLOPS)"},
      {"consumer", "Gaming card"},
      {"core_hour", "Price per core-hour"},
      {"cpus", "Cores"},
      {"egress_per_tb", "Egress per TB"},
      {"electricity_per_kwh", "Electricity per kWh"},
      {"embodied_kg", "Embodied carbon (kg CO2e)"},
      {"fabric_nic_slots", "Slots for NICs"},
      {"file_storage_per_tb_month", "File storage per TB-month"},
      {"for_modules", "Holds GPU modules"},
      {"fp16_tensor_tflops", "FP16 tensor (TFLOPS)"},
      {"fp32_tflops", "FP32 (TFLOPS)"},
      {"fp4_tflops", "FP4 (TFLOPS)"},
      {"fp64_tensor_tflops", "FP64 tensor (TFLOPS)"},
      {"fp64_tflops", "FP64 (TFLOPS)"},
      {"fp8_tflops", "FP8 (TFLOPS)"},
      {"gpu", "GPU"},
      {"gpu_count", "GPUs"},
      {"gpus", "GPUs"},
      {"gpus_per_node", "GPUs per node"},
      {"grid_g_per_kwh", "Grid carbon (g CO2e/kWh)"},
      {"in_eu", "In the EU"},
      {"included_memory_gb", "Included memory (GB)"},
      {"included_nics", "Included NICs"},
      {"input_per_million", "Price per million input tokens"},
      {"latency_us", "Latency (µs)"},
      {"link_gbs_per_direction", "GPU link, each way (GB/s)"},
      {"max_power_w", "Nameplate power (W)"},
      {"measured_bf16_matmul_tflops", "Measured BF16 (TFLOPS)"},
      {"mem_bw_gbs", "Memory bandwidth (GB/s)"},
      {"memory_gb", "Memory (GB)"},
      {"mig_profiles", "MIG profiles"},
      {"nic", "NIC"},
      {"nic_gbps", "NIC speed (Gbit/s)"},
      {"nic_per_gpu", "One NIC per GPU"},
      {"nics_per_node", "NICs per node"},
      {"nvlink_domain", "GPUs per NVLink domain"},
      {"one_year_ratio", "One-year price ratio"},
      {"one_year_usd_per_hour", "One-year price (USD/h)"},
      {"output_per_million", "Price per million output tokens"},
      {"parallel_storage_per_tb_month", "Parallel storage per TB-month"},
      {"payload_gbs", "Payload rate (GB/s)"},
      {"pcie_gen", "PCIe generation"},
      {"per_eur", "Units per euro"},
      {"plant_per_kw", "Plant price per kW"},
      {"power_w", "Power (W)"},
      {"price_per_tb", "Price per TB"},
      {"pue", "PUE"},
      {"rack_kw", "Power per rack (kW)"},
      {"rdma", "RDMA"},
      {"read_gbs", "Read rate (GB/s)"},
      {"reserved_vram_gb", "Reserved memory (GB)"},
      {"space_per_kw_month", "Space per kW-month"},
      {"spot_ratio", "Spot price ratio"},
      {"spot_usd_per_hour", "Spot price (USD/h)"},
      {"staff_per_year", "Staff cost per year"},
      {"storage_per_tb_month", "Object storage per TB-month"},
      {"switch_reduces", "All-reduce in the switch"},
      {"tb_per_unit", "TB per rack unit"},
      {"tdp_w", "Power limit (W)"},
      {"three_year_ratio", "Three-year price ratio"},
      {"three_year_usd_per_hour", "Three-year price (USD/h)"},
      {"usd_per_hour", "On-demand price (USD/h)"},
      {"vat_rate", "VAT rate"},
      {"vcpus", "vCPUs"},
      {"vram_gb", "GPU memory (GB)"},
      {"watts_per_tb", "Power per TB (W)"},
      {"weight_kg", "Weight (kg)"},
      {"write_gbs", "Write rate (GB/s)"}};
  return label_in(labels, field);
}

}  // namespace rackcast::ui
