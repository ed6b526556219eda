#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>

#include "hardware_db/support/text.hpp"
#include "simcore/calibration/readers.hpp"

namespace rackcast::readers {
namespace {

/// Returns the number at the first of these paths that has one, as in "67.03 W" or "16x". Drivers have renamed several.
std::optional<double> number_at(const pugi::xml_node& gpu, std::initializer_list<const char*> paths) {
  for (const char* path : paths) {
    const std::string_view text = trimmed(gpu.first_element_by_path(path).child_value());
    if (const auto number = to_number(text.substr(0, text.find_first_of(" x")))) return number;
  }
  return std::nullopt;
}

std::vector<std::string> throttling_of(const pugi::xml_node& gpu) {
  constexpr std::array<std::pair<const char*, const char*>, 6> kCauses{{{"applications_clocks_setting", "set clocks"},
                                                                        {"sw_power_cap", "power limit"},
                                                                        {"hw_slowdown", "hardware slowdown"},
                                                                        {"sw_thermal_slowdown", "heat"},
                                                                        {"hw_thermal_slowdown", "overheating"},
                                                                        {"hw_power_brake_slowdown", "power brake"}}};
  std::vector<std::string> causes;
  for (const auto& [element, cause] : kCauses) {
    for (const char* word : {"event", "throttle"}) {
      const std::string path = fmt::format("clocks_{0}_reasons/clocks_{0}_reason_{1}", word, element);
      if (trimmed(gpu.first_element_by_path(path.c_str()).child_value()) == "Active") causes.emplace_back(cause);
    }
  }
  return causes;
}

GpuReading read_gpu(const pugi::xml_node& node, int index, Readings& into) {
  GpuReading gpu{
      .index = index,
      .name = printable(trimmed(node.child_value("product_name"))),
      .pcie_width = number_at(node, {"pci/pci_gpu_link_info/link_widths/current_link_width"}),
      .power_limit_w = number_at(node, {"gpu_power_readings/current_power_limit", "power_readings/power_limit"}),
      .default_power_limit_w =
          number_at(node, {"gpu_power_readings/default_power_limit", "power_readings/default_power_limit"}),
      .uncorrected_errors =
          number_at(node, {"ecc_errors/volatile/dram_uncorrectable", "ecc_errors/volatile/double_bit/total"})};
  if (const auto mib = number_at(node, {"fb_memory_usage/total"})) gpu.memory_gib = *mib / 1024;
  if (trimmed(node.first_element_by_path("mig_mode/current_mig").child_value()) == "Enabled")
    gpu.caveat = "it is split by MIG";
  auto watts = number_at(node, {"gpu_power_readings/power_draw", "gpu_power_readings/average_power_draw",
                                "gpu_power_readings/instant_power_draw", "power_readings/power_draw"});
  if (watts <= 0) watts.reset();
  const auto percent_busy = number_at(node, {"utilization/gpu_util"});
  const bool loaded = percent_busy >= 90;
  // A link slows down while it is idle, so only a loaded one shows what it can do.
  gpu.pcie_gen = number_at(node, {loaded ? "pci/pci_gpu_link_info/pcie_gen/current_link_gen"
                                         : "pci/pci_gpu_link_info/pcie_gen/max_link_gen"});
  if (loaded) {
    gpu.loaded_w = watts;
    gpu.throttling = throttling_of(node);
  } else if (percent_busy == 0 &&
             is_at_rest(number_at(node, {"clocks/sm_clock"}), number_at(node, {"max_clocks/sm_clock"}))) {
    gpu.idle_w = watts;
  } else {
    into.notes.push_back(fmt::format("GPU {} was neither at rest nor fully loaded, so its power says nothing.", index));
  }
  return gpu;
}

/// nvidia-smi underlines its headings, even in a file.
std::string without_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\x1b') {
      at = std::min(text.find('m', at), text.size());
    } else {
      plain += text[at];
    }
  }
  return plain;
}

bool names_a_gpu(std::string_view word) { return word.starts_with("GPU") && to_number(word.substr(3)); }

}  // namespace

void read_smi_xml(std::string_view text, const std::string& file, Readings& into) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    const auto line = 1 + std::ranges::count(text.substr(0, static_cast<std::size_t>(parsed.offset)), '\n');
    throw InputError(
        fmt::format("{}: line {}", file, line),
        fmt::format("broken XML ({}). Save it again with: nvidia-smi -q -x", lowercase(parsed.description())));
  }
  into.tool = "nvidia-smi";
  into.lists_every_gpu = true;
  for (const pugi::xml_node& gpu : document.child("nvidia_smi_log").children("gpu"))
    into.gpus.push_back(read_gpu(gpu, static_cast<int>(into.gpus.size()), into));
  if (into.gpus.empty()) throw InputError(file, "it lists no GPU. Run nvidia-smi -q -x on the node itself.");
}

void read_smi_topology(std::string_view text, const std::string& file, Readings& into) {
  const std::string plain = without_escapes(text);
  std::size_t gpus = 0;
  std::size_t rows = 0;
  int linked = 0;
  for (const std::string_view line : split(plain, '\n')) {
    const auto words = words_of(line);
    if (words.empty() || !names_a_gpu(words[0])) continue;
    if (contains(line, "Affinity")) {
      gpus = static_cast<std::size_t>(std::ranges::count_if(words, names_a_gpu));
    } else if (words.size() > gpus) {
      ++rows;
      for (std::size_t column = 1; column <= gpus; ++column) linked += words[column].starts_with("NV") ? 1 : 0;
    }
  }
  if (gpus == 0 || rows != gpus)
    throw InputError(file, "the matrix lacks some of its rows. Save it again with: nvidia-smi topo -m");
  into.tool = "nvidia-smi topo";
  const auto [joined, pairs] = into.nvlink_pairs.emplace(linked / 2, static_cast<int>(gpus * (gpus - 1) / 2));
  into.notes.push_back(fmt::format("NVLink joins {} of {} of GPUs. An all-reduce would show their speed.", joined,
                                   counted(static_cast<std::size_t>(pairs), "pair")));
}

}  // namespace rackcast::readers
