#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hardware_db/catalog/catalog_entry.hpp"
#include "hardware_db/catalog/constants.hpp"
#include "hardware_db/catalog/money.hpp"
#include "hardware_db/catalog/provenance.hpp"
#include "hardware_db/support/input_error.hpp"

namespace rackcast {

class JsonField;

struct Gpu {
  std::string id;
  bool is_card = false;         ///< a PCIe card, as against a module on a board with its own links
  bool switch_reduces = false;  ///< the switch between its modules can add up an all-reduce
  Fact vram_gb, memory_gbs, fp64_tflops, fp32_tflops, tensor_tflops, fp8_tflops, fp4_tflops, tdp_w, link_gbs, pcie_gen,
      embodied_kg;
  std::optional<Fact> measured_tensor_tflops;
  Price price;
  bool is_superchip = false;  ///< joined to its processor by a link of its own, not by PCIe
  std::optional<Fact> fp64_tensor_tflops;
  /// From a calibration profile.
  std::optional<Fact> measured_stream_gbs, measured_link_gbs, measured_link_us, measured_idle_w, measured_loaded_w;
};

struct Server {
  std::string id, name;
  std::optional<std::string> gpu;  ///< absent for a host that is sold without GPUs
  bool for_modules = false;        ///< of a host without GPUs: it takes modules, not cards
  bool liquid_cooled = false;
  Fact gpu_count, rack_units, max_power_w, nic_slots, included_nics, cpus, memory_gb, included_memory_gb, weight_kg;
  Price price;
};

struct NetworkPart {
  std::string id, name;
  std::optional<Fact> ports, rack_units, power_w;  ///< of switches; their power includes the optics
  Price price;
};

struct Fabric {
  /// The parts of one cable run, each with its quantity. Half a twin-port transceiver is 0.5.
  using LinkParts = std::vector<std::pair<std::string, double>>;

  std::string id, name;
  bool nic_per_gpu = false;  ///< usually built with a NIC for each GPU, not one for each node
  bool rdma = true;          ///< without it the host copies every byte, however many NICs it has
  Fact nic_gbps, payload_gbs, latency_us;
  std::string switch_part, nic_part;
  LinkParts node_link, trunk_link;
  std::optional<Fact> measured_gbs;  ///< from a calibration profile: of a NIC, or without RDMA of a whole node
};

struct StorageTier {
  enum class Role {
    kLocal,     ///< drives in the nodes, at least one each
    kShared,    ///< whole servers
    kScaleOut,  ///< throughput grows smoothly with capacity
    kArchive,   ///< serves no running job
  };

  std::string id, name;
  Role role = Role::kShared;
  Fact read_gbs, write_gbs, tb_per_unit, watts_per_tb;  ///< rates are those of a unit: a drive or a server
  Price price_per_tb;

  /// The drives or servers that hold so much.
  [[nodiscard]] double units(double tb) const;
};

struct Place {
  std::string id;
  double latitude = 0;
  double longitude = 0;
};

struct Country : Place {
  std::string name;
  Price electricity_per_kwh, space_per_kw_month, staff_per_year;
  Fact grid_g_per_kwh;
  std::optional<Fact> air_pue;  ///< where the climate makes air cooling dearer
};

struct Region : Place {
  std::string country;
  bool in_eu = false;
};

struct Cooling {
  std::string id, name;
  Fact pue, rack_kw;
  Price plant_per_kw;
};

struct Currency {
  std::string id;
  Fact per_eur;
};

struct CloudProvider {
  std::string id;
  Price storage_per_tb_month, archive_per_tb_month, egress_per_tb, core_hour;
  /// Against on demand, for offers with no such price of their own. Absent where it is not known to sell that way.
  std::optional<Fact> spot_ratio, one_year_ratio, three_year_ratio;
};

struct CloudOffer {
  std::string id, provider, instance;
  std::optional<std::string> region;
  std::string gpu, fabric;
  int gpus = 1;  ///< rented, and paid for, together
  int gpus_per_node = 1;
  int nics_per_node = 1;
  Price per_hour;  ///< on demand
  std::optional<Price> spot, one_year, three_years;
};

/// Figures that belong to no one product. docs/money.md says where each enters.
struct Rules {
  Price rack, pdu, memory_per_gb, cpu_per_core, management_node;
  Fact management_node_w, support_share, warranty_years, staff_per_8_gpus, busy_power_share, idle_power_share,
      matmul_share, switch_latency_us, failures_per_1000_node_days, scratch_tb_per_gpu, rack_kg, embodied_kg_per_kg,
      power_cap_exponent, discount_rate, saturated_load, cloud_staff_share, egress_gb_per_gpu_hour, spot_share,
      spot_interruptions_per_day, spot_restart_minutes, acceptance_share, acceptance_spread;
};

/// Records of one kind, found by id.
template <typename Record>
struct Table {
  std::string kind;  ///< what a message calls a record
  std::vector<Record> records;

  [[nodiscard]] std::vector<std::string> ids() const {
    std::vector<std::string> all;
    all.reserve(records.size());
    for (const auto& record : records) all.push_back(record.id);
    return all;
  }
  [[nodiscard]] const Record* find(std::string_view id) const {
    for (const auto& record : records) {
      if (record.id == id) return &record;
    }
    return nullptr;
  }
  /// Throws InputError, suggesting the nearest id.
  [[nodiscard]] const Record& at(std::string_view id) const {
    if (const Record* record = find(id)) return *record;
    throw InputError(unknown(kind, id, ids()));
  }
};

struct Catalog {
  Table<Gpu> gpus{"GPU"};
  Table<Server> servers{"server"};
  Table<NetworkPart> parts{"network part"};
  Table<Fabric> fabrics{"fabric"};
  Table<StorageTier> tiers{"storage tier"};
  Table<Country> countries{"country"};
  Table<Cooling> cooling{"cooling"};
  Table<Currency> currencies{"currency"};
  Table<CloudProvider> providers{"cloud provider"};
  Table<Region> regions{"region"};
  std::vector<CloudOffer> offers;
  Rules rules;
  Constants constants;
  std::vector<CatalogEntry> entries;                  ///< that were laid over the built-in catalogue
  std::map<std::string, std::string> chosen_servers;  ///< by `node_shape`; they stand in for the best match

  /// The same price in another currency.
  [[nodiscard]] Price convert(Price price, const std::string& currency) const;

  [[nodiscard]] static const Catalog& built_in();
  /// The built-in one with these changes, in order. Throws InputError.
  [[nodiscard]] static Catalog with(const std::vector<CatalogEntry>& entries);
};

/// Reads `key` of a catalogue record: a bare number, which shares the record's source, or an object with its own.
[[nodiscard]] Fact read_fact(const JsonField& record, std::string_view key);

}  // namespace rackcast
