#include "simcore/calibration/measured.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "simcore/performance/gpu_rates.hpp"
#include "simcore/performance/network.hpp"

namespace rackcast {
namespace {

/// A catalogue value that a profile can replace.
template <typename Record>
struct MeasurableField {
  const char* key;
  const char* name;
  const char* unit;
  double (*unmeasured)(const Record&, const Catalog&);
  void (*set)(Record&, const Fact&);
};

template <auto Member>
void set(auto& record, const Fact& fact) {
  record.*Member = fact;
}

template <auto Member>
double value_of(const auto& record, const Catalog& /*catalog*/) {
  return (record.*Member).value();
}

const std::vector<MeasurableField<Gpu>>& fields_of(const Gpu& /*record*/) {
  using C = const Catalog&;
  static const std::vector<MeasurableField<Gpu>> fields{
      {"matmul_tflops", "16-bit matrix products", "TFLOPS",
       [](const Gpu& g, C c) { return matmul_rate(g, c.rules) / 1e12; }, set<&Gpu::measured_tensor_tflops>},
      {"fp32_tflops", "FP32 arithmetic", "TFLOPS", value_of<&Gpu::fp32_tflops>, set<&Gpu::fp32_tflops>},
      {"fp64_tflops", "FP64 arithmetic", "TFLOPS", value_of<&Gpu::fp64_tflops>, set<&Gpu::fp64_tflops>},
      {"memory_gbs", "memory copy", "GB/s", [](const Gpu& g, C) { return kStreamShare * memory_rate(g).value() / 1e9; },
       set<&Gpu::measured_stream_gbs>},
      {"link_gbs", "GPU-to-GPU bandwidth", "GB/s",
       [](const Gpu& g, C c) { return board_of(g, 2, c.constants).rate.value() / 1e9; }, set<&Gpu::measured_link_gbs>},
      {"link_latency_us", "GPU-to-GPU latency", "us", [](const Gpu&, C c) { return c.constants.gpu_latency_us; },
       set<&Gpu::measured_link_us>},
      {"idle_w", "idle power", "W",
       [](const Gpu& g, C c) { return c.rules.idle_power_share.value() * g.tdp_w.value(); },
       set<&Gpu::measured_idle_w>},
      {"loaded_w", "power under load", "W", value_of<&Gpu::tdp_w>, set<&Gpu::measured_loaded_w>}};
  return fields;
}

const std::vector<MeasurableField<Fabric>>& fields_of(const Fabric& /*record*/) {
  static const std::vector<MeasurableField<Fabric>> fields{
      {"payload_gbs", "bandwidth per NIC", "GB/s",
       [](const Fabric& f, const Catalog& c) {
         return node_rate({&f}, BytesPerSecond(1e18), 1, c.constants).value() / 1e9;
       },
       set<&Fabric::measured_gbs>},
      {"latency_us", "latency", "us", value_of<&Fabric::latency_us>, set<&Fabric::latency_us>}};
  return fields;
}

const std::vector<MeasurableField<StorageTier>>& fields_of(const StorageTier& /*record*/) {
  static const std::vector<MeasurableField<StorageTier>> fields{
      {"read_gbs", "read throughput per drive or server", "GB/s", value_of<&StorageTier::read_gbs>,
       set<&StorageTier::read_gbs>},
      {"write_gbs", "write throughput per drive or server", "GB/s", value_of<&StorageTier::write_gbs>,
       set<&StorageTier::write_gbs>}};
  return fields;
}

/// Calls `use` with the value's record and its field.
template <typename AnyCatalog, typename Use>
void visit(const MeasuredValue& value, AnyCatalog& catalog, Use use) {
  const auto in = [&](auto& table) {
    auto& record = table.records[static_cast<std::size_t>(&table.at(value.id) - table.records.data())];
    std::vector<std::string> keys;
    for (const auto& field : fields_of(record)) {
      if (field.key == value.field) return use(record, field);
      keys.emplace_back(field.key);
    }
    throw InputError(unknown("field", value.field, keys));
  };
  value.kind == "gpu" ? in(catalog.gpus) : value.kind == "fabric" ? in(catalog.fabrics) : in(catalog.tiers);
}

}  // namespace

ValueChange change_of(const MeasuredValue& value, const Catalog& catalog) {
  ValueChange change;
  visit(value, catalog, [&](const auto& record, const auto& field) {
    change = {value.kind,         value.id,
              value.field,        field.name,
              field.unit,         field.unmeasured(record, catalog),
              value.fitted.value, value.fitted.low,
              value.fitted.high,  {value.source, value.as_of, "measured"}};
  });
  return change;
}

MeasuredCatalog with_profiles(const Catalog& catalog, const std::vector<std::filesystem::path>& files) {
  constexpr double kLargestPlausibleRatio = 1000;
  MeasuredCatalog result{catalog};
  for (const std::filesystem::path& file : files) {
    const Profile profile = load_profile(file);
    const std::string name = printable(file.filename().string());
    for (const std::string& flag : profile.flags)
      result.warnings.push_back(fmt::format("{}: {}", name, printable(flag)));
    if (profile.values.empty())
      result.warnings.push_back(name + ": it holds no value that a prediction uses. Its notes say why.");
    for (const MeasuredValue& value : profile.values) {
      const std::string place = fmt::format("{}: values[{}]", file.string(), &value - profile.values.data());
      ValueChange change;
      try {
        change = change_of(value, catalog);
      } catch (const InputError& error) {
        throw InputError(place, error.what());
      }
      if (change.after > kLargestPlausibleRatio * change.before ||
          change.after < change.before / kLargestPlausibleRatio) {
        throw InputError(place, fmt::format("{} is implausible, because the catalogue has {:.4g} {}. Check its unit.",
                                            change.after, change.before, change.unit));
      }
      if (std::erase_if(result.changes, [&](const ValueChange& c) {
            return c.kind == value.kind && c.id == value.id && c.field == value.field;
          }) > 0)
        result.warnings.push_back(
            fmt::format("{}: its {} of {} replaces an earlier one.", name, value.field, value.id));
      visit(value, result.catalog, [&](auto& record, const auto& field) {
        field.set(record, {change.after, change.after, change.provenance});
      });
      result.changes.push_back(change);
    }
  }
  return result;
}

}  // namespace rackcast
