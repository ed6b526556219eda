#include "hardware_db/catalog/gpu_match.hpp"

#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

std::string matched_id(const std::string& type, const std::vector<std::string>& preferred = {}) {
  const GpuMatch match = match_gpu_type(type, catalog(), preferred);
  return match.gpu != nullptr ? match.gpu->id : "none";
}

using TypesAndIds = std::vector<std::pair<std::string, std::string>>;

TEST_CASE("GPU types are matched as sites and drivers spell them") {
  for (const auto& [type, id] : TypesAndIds{{"a100_80gb_pcie", "A100-PCIe-80"},
                                            {"nvidia_a100-sxm4-80gb", "A100-SXM-80"},
                                            {"NVIDIA A100-PCIE-40GB", "A100-PCIe-40"},
                                            {"NVIDIA H100 80GB HBM3", "H100-SXM"},
                                            {"NVIDIA H100 PCIe", "H100-PCIe"},
                                            {"h100_nvl", "H100-NVL"},
                                            {"h100_94", "H100-NVL"},
                                            {"H200NVL", "H200-NVL"},
                                            {"TeslaV100S_PCIE_32GB", "V100-PCIe-32"},
                                            {"v100_nvlink", "V100-SXM2-32"},
                                            {"NVIDIAH10080GBHBM3", "H100-SXM"},
                                            {"NVIDIAA10080GBPCIe", "A100-PCIe-80"},
                                            {"NVIDIAGeForceRTX4090", "RTX-4090"},
                                            {"nvidia_rtx_6000_ada_generation", "RTX-6000-Ada"},
                                            {"NVIDIA RTX PRO 6000 Blackwell Server Edition", "RTX-PRO-6000-Server"},
                                            {"nvidia_gh200_144g_hbm3e", "GH200-141"},
                                            {"AMD Instinct MI300X OAM", "MI300X"},
                                            {"Tesla T4", "T4"},
                                            {"a10", "A10"},
                                            {"a10g", "A10"},
                                            {"4xa40", "A40"},
                                            {"nvidia_l4", "L4"},
                                            {"l40s", "L40S"},
                                            {"L40", "L40S"},
                                            {"rtx_a6000", "RTX-A6000"},
                                            {"a6000", "RTX-A6000"},
                                            {"gb200", "GB200"},
                                            {"NVIDIA B200", "B200"}}) {
    INFO(type);
    CHECK(matched_id(type) == id);
    CHECK(match_gpu_type(type, catalog()).alternatives.empty());
  }
}

TEST_CASE("every GPU of the catalogue is matched by its id, also with a vendor before it") {
  for (const Gpu& gpu : catalog().gpus.records) {
    CHECK(matched_id(gpu.id) == gpu.id);
    CHECK(matched_id("nvidia_" + gpu.id) == gpu.id);
  }
}

TEST_CASE("an unknown GPU type never matches another generation") {
  for (const char* type : {"", "gpu", "tesla", "k80", "h20", "a1000", "a4000", "t400", "rtx6000", "quadro_rtx_6000",
                           "rtx6000_prod", "mi250x", "80gb", "100", "v100,a100", "1g.10gb"}) {
    INFO(type);
    CHECK(matched_id(type) == "none");
  }
  CHECK(matched_id("k80", {"V100-PCIe-32"}) == "none");
}

TEST_CASE("the site's own GPUs settle a type that fits several variants") {
  CHECK(match_gpu_type("a100", catalog()).alternatives.size() == 3);
  CHECK(matched_id("a100_80gb") == "A100-SXM-80");
  CHECK(matched_id("h100") == "H100-SXM");
  CHECK(matched_id("tesla_v100s", {"L40S", "V100-PCIe-32"}) == "V100-PCIe-32");
  CHECK(match_gpu_type("A100", catalog(), {"A100-PCIe-80"}).alternatives.empty());
  CHECK(matched_id("a100", {"A100-PCIe-80", "A100-SXM-40"}) == "A100-PCIe-80");
  CHECK(matched_id("a100_40g", {"A100-PCIe-80", "A100-SXM-40"}) == "A100-SXM-40");
}

TEST_CASE("a MIG profile is matched to the GPU that it is a slice of") {
  CHECK(matched_id("a100_3g.40gb") == "A100-SXM-80");
  CHECK(matched_id("a100_1g.10gb") == "A100-SXM-80");
  CHECK(matched_id("a100_1g.10gb", {"A100-PCIe-40"}) == "A100-PCIe-40");
  CHECK(matched_id("a100_1g.5gb", {"A100-PCIe-80", "A100-PCIe-40"}) == "A100-PCIe-40");
  CHECK(matched_id("nvidia_h100_nvl_3g.47gb") == "H100-NVL");
  CHECK(matched_id("1g.10gb", {"V100-PCIe-32", "L40S", "H100-PCIe"}) == "H100-PCIe");
  CHECK(matched_id("2g.12gb", {"A30", "A100-SXM-80"}) == "A30");
}

TEST_CASE("a GPU that the user added is matched too") {
  const Catalog own = Catalog::with({{"gpu", "Quadro-RTX-8000", kBasedOn, "A40"}, {"gpu", "Gaudi", kBasedOn, "A40"}});
  CHECK(match_gpu_type("rtx8000", own).gpu == own.gpus.find("Quadro-RTX-8000"));
  CHECK(match_gpu_type("gaudi", own).gpu == own.gpus.find("Gaudi"));
}

}  // namespace
}  // namespace rackcast::test
