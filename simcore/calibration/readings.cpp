#include "simcore/calibration/readings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/calibration/readers.hpp"
#include "simcore/performance/gpu_rates.hpp"

namespace rackcast {
namespace {

std::vector<std::string> name_words(std::string_view name) {
  std::string text = lowercase(name);
  std::ranges::replace(text, '-', ' ');
  const auto words = readers::words_of(text);
  return {words.begin(), words.end()};
}

/// Returns how many words of the model's id the driver's name matches, or 0 if it contradicts one of them.
std::size_t match_score(const GpuReading& reading, const Gpu& model) {
  // Error correction and the driver take up to a tenth.
  if (reading.memory_gib && std::abs(*reading.memory_gib / model.vram_gb.value() - 1) > 0.12) return 0;
  const std::vector<std::string> name = name_words(reading.name);
  const auto has = [&](const std::string& word) { return std::ranges::count(name, word) > 0; };
  const std::vector<std::string> id = name_words(model.id);
  for (const std::string& word : id) {
    const bool is_memory = to_number(word) == model.vram_gb.value() && (reading.memory_gib || has(word + "gb"));
    const bool is_module = word.starts_with("sxm") && !has("pcie") && !has("nvl");  // drivers often leave this out
    if (!has(word) && !is_memory && !is_module) return 0;
  }
  return id.size();
}

std::optional<double> peak_flops(const Reading& reading, const Gpu& gpu) {
  const bool product = reading.test != "arithmetic";
  // Where FP64 has tensor cores, they are twice as fast. TF32 runs at half the 16-bit rate at best.
  const bool fp64_tensor = product && gpu.fp64_tensor_tflops;
  if (reading.variant == "fp64")
    return (fp64_tensor ? gpu.fp64_tensor_tflops.value_or(Fact{}) : gpu.fp64_tflops).value();
  if (reading.variant == "fp32") return gpu.fp32_tflops.value();
  if (reading.variant == "tf32") return gpu.tensor_tflops.value() / 2;
  if (reading.variant == "fp8")
    return gpu.fp8_tflops.value() > 0 ? std::optional(gpu.fp8_tflops.value()) : std::nullopt;
  return gpu.tensor_tflops.value();
}

/// Lists the causes of throttling other than the default power limit.
std::vector<std::string> abnormal_throttling(const GpuReading& gpu) {
  std::vector<std::string> causes = gpu.throttling.value_or(std::vector<std::string>{});
  const bool lowered =
      gpu.power_limit_w && gpu.default_power_limit_w && *gpu.power_limit_w < *gpu.default_power_limit_w;
  if (std::erase(causes, "power limit") > 0 && lowered) causes.emplace_back("a lowered power limit");
  return causes;
}

decltype(&readers::read_probe) reader_for(std::string_view text) {
  if (contains(text, "\"rackcast-probe/")) return readers::read_probe;
  if (contains(text, "\"fio version\"")) return readers::read_fio;
  if (contains(text, "<nvidia_smi_log")) return readers::read_smi_xml;
  if (contains(text, "algbw") && contains(text, "busbw")) return readers::read_nccl_tests;
  if (contains(text, "BW average[")) return readers::read_perftest;
  return contains(text, "GPU0") && contains(text, "Affinity") ? readers::read_smi_topology : nullptr;
}

}  // namespace

std::vector<std::string_view> readers::words_of(std::string_view line) {
  std::vector<std::string_view> words;
  for (std::size_t at = line.find_first_not_of(" \t"); at != std::string_view::npos;
       at = line.find_first_not_of(" \t", at)) {
    words.push_back(line.substr(at, line.find_first_of(" \t", at) - at));
    at += words.back().size();
  }
  return words;
}

std::string Gap::title() const {
  return (gpu ? fmt::format("GPU {} ", *gpu) : "") + test + (variant.empty() ? "" : ' ' + variant);
}

bool GpuReading::is_impaired() const { return !abnormal_throttling(*this).empty(); }

std::string GpuReading::impairment() const { return listed(abnormal_throttling(*this), "and"); }

Readings parse_readings(const std::string& text, const std::string& file) {
  Readings result{std::filesystem::path(file).filename().string()};
  if (contains(text, "\"rackcast-profile/")) {
    throw InputError(file,
                     "this is already a profile. Name it in a plan, or give the measurements that it was fitted to.");
  }
  const auto read = reader_for(text);
  if (read == nullptr) {
    throw InputError(file,
                     "this is no measurement that Rackcast reads. Give the whole output of one of:\n"
                     "  rackcast-probe --out node.json\n  all_reduce_perf -b 8 -e 8G -f 2\n  ib_write_bw -a\n"
                     "  fio --output-format=json\n  nvidia-smi -q -x\n  nvidia-smi topo -m");
  }
  read(text, file, result);
  for (const Reading& reading : result.readings) {
    // No real benchmark takes less than a picosecond or more than a month.
    if (reading.seconds >= 1e-12 && reading.seconds <= 30 * kDay.value()) continue;
    throw InputError(file, fmt::format("its {} test of size {:g} took {:g} s, which is impossible. Measure it again.",
                                       printable(reading.test), reading.size, reading.seconds));
  }
  return result;
}

bool is_measurement(std::string_view text) { return reader_for(text) != nullptr; }

std::vector<Readings> load_readings(const std::vector<std::filesystem::path>& files) {
  std::vector<Readings> all;
  for (auto file = files.begin(); file != files.end(); ++file) {
    std::error_code reported_by_the_read;
    const auto is_it = [&](const auto& other) {
      return std::filesystem::equivalent(other, *file, reported_by_the_read);
    };
    if (std::any_of(files.begin(), file, is_it)) continue;
    Readings& readings = all.emplace_back(parse_readings(decode_text(read_file(*file)), file->string()));
    // Files with the same name, such as node1/probe.json and node2/probe.json, are told apart by their folders.
    if (std::ranges::count(files, file->filename(), &std::filesystem::path::filename) > 1)
      readings.file = (file->parent_path().filename() / file->filename()).string();
  }
  return all;
}

const Gpu* identify_gpu(const GpuReading& gpu, const Catalog& catalog) {
  const auto best =
      std::ranges::max_element(catalog.gpus.records, {}, [&](const Gpu& model) { return match_score(gpu, model); });
  return match_score(gpu, *best) > 0 ? &*best : nullptr;
}

bool is_another_model(const GpuReading& gpu, const Gpu& model, const Catalog& catalog) {
  const Gpu* found = identify_gpu(gpu, catalog);
  return found != nullptr && found->id != model.id && Catalog::built_in().gpus.find(model.id) != nullptr;
}

const Gpu* model_of(const std::vector<Readings>& files, const std::optional<std::string>& named,
                    const Catalog& catalog) {
  if (named) return &catalog.gpus.at(*named);
  for (const Readings& file : files) {
    for (const GpuReading& gpu : file.gpus) {
      if (const Gpu* model = identify_gpu(gpu, catalog)) return model;
    }
  }
  return nullptr;
}

std::optional<double> peak_rate(const Reading& reading, const Gpu& gpu) {
  if (reading.test == "arithmetic" || reading.test == "matmul" || reading.test == "sustained-matmul") {
    const auto tflops = peak_flops(reading, gpu);
    return tflops ? std::optional(*tflops * 1e12) : std::nullopt;
  }
  const double link = std::max(gpu.link_gbs.value() * 1e9, pcie_rate(gpu).value());
  if (reading.test == "memory") return gpu.memory_gbs.value() * 1e9;
  // A superchip has its own link to the host, which the catalogue does not give.
  if (reading.test == "transfer" && !gpu.is_superchip) return pcie_rate(gpu).value();
  if (reading.test == "peer") return link;
  if (reading.test == "all-reduce" && reading.nodes == 1)
    return gpu.switch_reduces ? link : link / reading.bus_factor();
  return std::nullopt;
}

}  // namespace rackcast
