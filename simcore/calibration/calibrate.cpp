#include "simcore/calibration/calibrate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/calibration/series.hpp"
#include "simcore/performance/gpu_rates.hpp"

namespace rackcast {
namespace {

void add_once(std::vector<std::string>& sentences, const std::string& sentence) {
  if (std::ranges::count(sentences, sentence) == 0) sentences.push_back(sentence);
}

std::string name_of(const Reading& reading) {
  static const std::map<std::string, std::string> names{
      {"matmul", "Matrix products, {}"},  {"sustained-matmul", "Sustained matrix products, {}"},
      {"arithmetic", "Arithmetic, {}"},   {"memory", "GPU memory, {}"},
      {"transfer", "Host transfer, {}"},  {"peer", "Copy between GPUs"},
      {"rdma", "RDMA between two NICs"},  {"host-matmul", "Host matrix products, {}"},
      {"host-memory", "Host memory, {}"}, {"storage", "Storage, {}"}};
  if (reading.test == "all-reduce") {
    return fmt::format("All-reduce, {} GPUs{}", reading.ranks,
                       reading.nodes ? " in " + counted(static_cast<std::size_t>(*reading.nodes), "node") : "");
  }
  std::string variant = reading.variant == "to-gpu"     ? "to the GPU"
                        : reading.variant == "from-gpu" ? "from the GPU"
                                                        : reading.variant;
  if (reading.effort.flops > 0)
    std::ranges::transform(variant, variant.begin(), [](char c) { return is_letter(c) ? c & ~0x20 : c; });
  const auto known = names.find(reading.test);
  return known == names.end() ? reading.test + ' ' + variant : fmt::format(fmt::runtime(known->second), variant);
}

/// Returns why this GPU's figures cannot go into the profile, or an empty string if they can.
std::string exclusion_reason(const GpuReading& gpu, const Calibration& c) {
  if (c.gpu == nullptr || (identify_gpu(gpu, c.catalog) == nullptr && !c.options.gpu))
    return fmt::format("{} is not in the catalogue. Add it there, or name the nearest model with --gpu",
                       in_quotes(gpu.name));
  if (is_another_model(gpu, *c.gpu, c.catalog))
    return fmt::format("{} is another model than {}", in_quotes(gpu.name), c.gpu->id);
  return gpu.caveat;
}

void report_gaps(const Readings& file, Profile& profile) {
  std::map<std::string, std::vector<std::string>> skipped;
  for (const Gap& gap : file.gaps) {
    if (gap.failed) add_once(profile.flags, fmt::format("{}: {} failed: {}.", file.file, gap.title(), gap.reason));
    if (!gap.failed) add_once(skipped[gap.reason], gap.title());
  }
  for (const auto& [reason, titles] : skipped)
    profile.notes.push_back(fmt::format("{} skipped {}: {}.", file.file, listed(titles, "and"), reason));
  for (const std::string& note : file.notes) profile.notes.push_back(file.file + ": " + note);
}

void add_reading(Reading reading, const Readings& file, const std::string& exclusion, Calibration& c) {
  if (reading.test == "all-reduce" && !reading.nodes) reading.nodes = c.options.nodes;
  const std::string caveat = exclusion.empty() ? reading.caveat : exclusion;
  const std::string name = name_of(reading) + (caveat.empty() ? "" : fmt::format(" ({})", file.file));
  auto series =
      std::ranges::find_if(c.series, [&](const TestSeries& s) { return s.curve.name == name && s.caveat == caveat; });
  if (series == c.series.end()) {
    series = c.series.insert(
        series, {.first = reading, .curve{name, reading.effort.flops > 0 ? "operations" : "bytes"}, .caveat = caveat});
    if (!reading.caveat.empty()) c.profile.notes.push_back(fmt::format("{} is not used: {}.", name, reading.caveat));
  }
  if (!contains(series->source, file.file)) series->source += (series->source.empty() ? "" : ", ") + file.file;
  series->as_of = std::max(series->as_of, file.date);
  series->on_one_nvme &= file.on_one_nvme;
  series->curve.fit.points.push_back({reading.amount(), reading.seconds});
}

/// The GPUs whose figures are used, each with its file, and their held-out timings.
struct UsableReadings {
  std::vector<std::pair<const GpuReading*, const Readings*>> gpus;
  std::vector<Reading> blocks;
};

void gather(const Readings& file, Calibration& c, UsableReadings& usable) {
  c.profile.sources.push_back(
      fmt::format("{} ({}{})", file.file, file.tool, file.date.empty() ? "" : ", " + file.date));
  report_gaps(file, c.profile);
  std::map<int, std::string> exclusions;
  for (const GpuReading& gpu : file.gpus) {
    if (const std::string exclusion = exclusion_reason(gpu, c); !exclusion.empty()) {
      exclusions[gpu.index] = exclusion;
      add_once(c.profile.flags, fmt::format("{}: a GPU's figures are not used: {}.", file.file, exclusion));
      continue;
    }
    usable.gpus.emplace_back(&gpu, &file);
    if (identify_gpu(gpu, c.catalog) == nullptr)
      add_once(c.profile.flags, fmt::format("{}: {} is not in the catalogue, and stands in for {}.", file.file,
                                            in_quotes(gpu.name), c.gpu->id));
  }
  for (const Reading& reading : file.readings) {
    std::string exclusion;
    for (const auto& [index, why] : exclusions) {
      // A fabric is the same whatever the GPUs at its ends.
      const bool inside = reading.test == "all-reduce" && reading.nodes.value_or(c.options.nodes.value_or(0)) == 1;
      if (inside || reading.gpu == index || reading.peer == index) exclusion = why;
    }
    if (reading.test.ends_with("block")) {
      if (exclusion.empty()) usable.blocks.push_back(reading);
    } else if (reading.test == "launch") {
      add_once(c.profile.notes, fmt::format("{}: a kernel launch takes {:.1f} us.", file.file, reading.seconds * 1e6));
    } else {
      add_reading(reading, file, exclusion, c);
    }
  }
}

void fit_series(TestSeries& series, Calibration& c) {
  Curve& curve = series.curve;
  // The size of a storage test is its block size, so no curve applies. The fastest run shows what the storage can do.
  if (series.first.test == "storage" && curve.fit.points.size() > 1) {
    curve.fit.points = {std::ranges::max(curve.fit.points, {}, [](const CurvePoint& p) { return p.size / p.seconds; })};
    c.profile.notes.push_back(curve.name + " was measured more than once, and the fastest run is used.");
  }
  curve.fit = fit_curve(curve.fit.points);
  if (!series.caveat.empty()) return;
  constexpr double kLeastMessage = 1 << 20;
  const bool is_link = series.first.test == "all-reduce" || series.first.test == "rdma";
  const double least = series.first.test == "rdma" ? kLeastMessage / 16 : 64 * kLeastMessage;
  if (!curve.fit.reaches_rate() || (is_link && !curve.fit.latency_s && curve.fit.points.back().size < least)) {
    series.caveat = "its sizes are too small to show the full rate";
    c.profile.notes.push_back(fmt::format("{} is not used: {}. Measure larger ones.", curve.name, series.caveat));
  }
  if (const auto peak = c.gpu == nullptr ? std::nullopt : peak_rate(series.first, *c.gpu))
    c.exceeds(series, *peak, c.gpu->id);
}

void take_power(const UsableReadings& usable, Calibration& c) {
  for (const auto& [field, sensor] : {std::pair{"idle_w", &GpuReading::idle_w}, {"loaded_w", &GpuReading::loaded_w}}) {
    std::vector<double> watts;
    TestSeries from;
    for (const auto& [gpu, file] : usable.gpus) {
      const std::optional<double> reading = gpu->*sensor;
      if (!reading) continue;
      if (*reading > 1.05 * c.gpu->tdp_w.value()) {
        add_once(c.profile.flags,
                 fmt::format("{}: {:.0f} W is above the {:.0f} W that {} is rated for, and is not used. It may be "
                             "another version, or the sensor may count more than the GPU.",
                             file->file, *reading, c.gpu->tdp_w.value(), c.gpu->id));
        continue;
      }
      watts.push_back(*reading);
      from = {.source = file->file, .as_of = file->date};
    }
    if (!watts.empty()) c.take("gpu", c.gpu->id, field, fit_level(watts), from);
  }
}

const TestSeries* tensor_series(const Calibration& c, const char* test) {
  const TestSeries* series = c.usable(test, "bf16");
  return series != nullptr ? series : c.usable(test, "fp16");
}

void take_gpu_values(const UsableReadings& usable, Calibration& c) {
  std::size_t impaired = 0;
  for (const auto& [gpu, file] : usable.gpus) {
    if (!gpu->is_impaired()) continue;
    ++impaired;
    c.profile.flags.push_back(
        fmt::format("{}: under load, GPU {} was held back by {}.", file->file, gpu->index, gpu->impairment()));
  }
  // The models were fitted to burst rates, and account for the default power limit themselves.
  const TestSeries* matmul = tensor_series(c, "matmul");
  if (const TestSeries* sustained = tensor_series(c, "sustained-matmul");
      sustained != nullptr && 2 * impaired > usable.gpus.size()) {
    matmul = sustained;
    c.profile.notes.emplace_back("Most GPUs were throttled, so predictions use the sustained rate of matrix products.");
  }
  for (const auto& [field, series, unit] : {std::tuple{"matmul_tflops", matmul, 1e-12},
                                            {"fp32_tflops", c.usable("arithmetic", "fp32"), 1e-12},
                                            {"fp64_tflops", c.usable("arithmetic", "fp64"), 1e-12},
                                            {"memory_gbs", c.usable("memory", "copy"), 1e-9}}) {
    if (series != nullptr) c.take("gpu", c.gpu->id, field, series->curve.fit.rate * unit, *series);
  }
  take_power(usable, c);
}

/// Predicts the held-out workload. Each kernel takes as long as the slower of its arithmetic and its memory traffic, or
/// a little longer.
void predict_blocks(const UsableReadings& usable, Calibration& c) {
  const TestSeries* memory = c.usable("memory", "copy");
  for (const Reading& block : usable.blocks) {
    const TestSeries* matmul = c.usable("matmul", block.variant);
    const TestSeries* sustained = c.usable("sustained-matmul", block.variant);
    const bool rested = block.test == "block";
    if (memory == nullptr || matmul == nullptr || block.kernels.empty() || (!rested && sustained == nullptr)) continue;
    const auto predict = [&](const CurveFit& products, const CurveFit& copies) {
      Seconds time;
      for (const auto& [flops, bytes] : block.kernels)
        time += overlapped(Seconds(flops > 0 ? products.seconds(flops) : 0), Seconds(copies.seconds(bytes)));
      return time.value();
    };
    CurveFit products = matmul->curve.fit;
    if (!rested) products.rate = sustained->curve.fit.rate;
    const double stream = c.gpu->memory_gbs.value() * 1e9;
    c.profile.held_out.push_back({fmt::format("Block {} wide{}", grouped(block.size), rested ? "" : ", sustained"),
                                  block.seconds, predict({{c.gpu->tensor_tflops.value() * 1e12}}, {{stream}}),
                                  predict({{matmul_rate(*c.gpu, c.catalog.rules)}}, {{kStreamShare * stream}}),
                                  predict(products, memory->curve.fit)});
  }
}

void take_storage_values(Calibration& c) {
  for (const auto& [direction, field] : {std::pair{"read", "read_gbs"}, {"write", "write_gbs"}}) {
    const TestSeries* series = c.usable("storage", direction);
    if (series == nullptr) continue;
    if (!c.options.tier && !series->on_one_nvme) {
      add_once(c.profile.notes, "The storage rates are not used. Name their storage tier with --tier.");
      continue;
    }
    const StorageTier& tier = c.catalog.tiers.at(c.options.tier.value_or("local-nvme"));
    c.take("tier", tier.id, field, series->curve.fit.rate * (1e-9 / tier.units(c.options.tier_tb.value_or(0))),
           *series);
    if (tier.role != StorageTier::Role::kLocal)
      add_once(
          c.profile.notes,
          "One client seldom saturates shared storage. To measure its full rate, run fio --client on several nodes.");
  }
  if ((c.options.tier || c.options.tier_tb) && std::ranges::count(c.profile.values, "tier", &MeasuredValue::kind) == 0)
    c.profile.flags.emplace_back("A storage tier is described, but no file gives it a rate.");
}

}  // namespace

std::string rate_in_words(double rate, const std::string& unit) {
  const double scaled = rate / (unit == "bytes" ? 1e9 : 1e12);
  return (scaled < 100 ? fmt::format("{:#.3g}", scaled) : grouped(scaled)) + (unit == "bytes" ? " GB/s" : " TFLOPS");
}

const TestSeries* Calibration::usable(std::string_view test, std::string_view variant) const {
  const auto found = std::ranges::find_if(series, [&](const TestSeries& s) {
    return s.first.test == test && s.first.variant == variant && s.caveat.empty();
  });
  return found == series.end() ? nullptr : &*found;
}

void Calibration::take(const char* kind, const std::string& id, const char* field, const Fitted& value,
                       const TestSeries& from) {
  std::erase_if(profile.values,
                [&](const MeasuredValue& v) { return v.kind == kind && v.id == id && v.field == field; });
  profile.values.push_back({kind, id, field, value, from.source, from.as_of});
}

bool Calibration::exceeds(TestSeries& checked, double peak, const std::string& whose) {
  Curve& curve = checked.curve;
  curve.peak = peak;
  double fastest = 0;
  for (const CurvePoint& point : curve.fit.points) fastest = std::max(fastest, point.size / point.seconds);
  if (fastest <= kPeakTolerance * peak) {
    // The fit's rate lies beyond every size that was measured, and may overshoot.
    curve.fit.rate = curve.fit.rate.mapped([&](double rate) { return std::min(rate, std::max(peak, fastest)); });
    return false;
  }
  const bool stray = curve.fit.rate.value <= kPeakTolerance * peak;
  profile.flags.push_back(fmt::format(
      "{}: {} is above the peak of {}, {}, and is not used. Check that the model is right and runs at stock clocks.",
      curve.name, rate_in_words(fastest, curve.unit), whose, rate_in_words(peak, curve.unit)));
  if (!stray) checked.caveat = "it is above the peak";
  return !stray;
}

Profile calibrate(const std::vector<Readings>& files, const CalibrationOptions& options, const Catalog& catalog) {
  if (options.tier) (void)catalog.tiers.at(*options.tier);
  Calibration c{options, catalog, model_of(files, options.gpu, catalog)};
  UsableReadings usable;
  for (const Readings& file : files) gather(file, c, usable);
  for (TestSeries& series : c.series) fit_series(series, c);
  if (c.gpu != nullptr) {
    c.profile.gpu = c.gpu->id;
    take_gpu_values(usable, c);
    predict_blocks(usable, c);
  }
  take_network_values(c);
  take_storage_values(c);
  for (const TestSeries& series : c.series) c.profile.curves.push_back(series.curve);
  return c.profile;
}

void save_profile(const Profile& profile, const std::filesystem::path& file) {
  if (std::error_code absent; std::filesystem::is_regular_file(file, absent) &&
                              std::filesystem::file_size(file, absent) > 0 &&
                              !contains(decode_text(read_file(file)), fmt::format("\"{}\"", kProfileFormat)))
    throw InputError(file.string(),
                     "this file already exists and is not a profile, so it would be lost. Choose another name.");
  write_file(file, to_json_text(profile));
}

}  // namespace rackcast
