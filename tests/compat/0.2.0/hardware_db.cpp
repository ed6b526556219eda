// Written by tests/tools/record_api.py from a release's headers. Never change it.
// clang-format off
// NOLINTBEGIN
#include "tests/compat/api_checks.hpp"

#include "hardware_db/money.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](double a0) { (void)Money(std::move(a0)); });
use([](const Money& self) -> double { return self.amount(); });
use([](Money& self, Money a0) -> Money & { return self.operator+=(std::move(a0)); });
use([](Money& self, Money a0) -> Money & { return self.operator-=(std::move(a0)); });
use([](Money a0, const std::string & a1) -> std::string { return in_words(std::move(a0), a1); });
}
}

#include "hardware_db/provenance.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Provenance& self) -> bool { return self.is_estimate(); });
use([](const Provenance& self) -> bool { return self.is_measured(); });
use([](const Provenance& self) -> bool { return self.is_users(); });
use([]() -> Provenance { return Provenance::from_plan(); });
use([]() -> Provenance { return Provenance::rule(); });
{ struct Released { std::string source; std::string as_of; std::string grade; }; RACKCAST_STARTS_AS_RELEASED(Provenance, source, as_of, grade) }
use([](const Fact& self) -> double { return self.value(); });
use([](const Fact& self) -> int { return self.count(); });
{ struct Released { double low; double high; Provenance provenance; }; RACKCAST_STARTS_AS_RELEASED(Fact, low, high, provenance) }
{ struct Released : Fact { std::string currency; }; RACKCAST_STARTS_AS_RELEASED(Price, currency) }
{ struct Released { std::string name; std::string value; Provenance provenance; std::string topic; }; RACKCAST_STARTS_AS_RELEASED(Assumption, name, value, provenance, topic) }
use([](std::vector<Assumption> & a0, const char * a1) -> void { return set_topic(a0, std::move(a1)); });
use([](std::vector<Assumption> & a0, Assumption a1) -> void { return assume(a0, std::move(a1)); });
}
}

#include "hardware_db/support/input_error.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](std::string_view a0, std::string_view a1) { (void)InputError(std::move(a0), std::move(a1)); });
use([](const std::exception & a0) -> int { return exit_status(a0); });
use([](std::string_view a0, const std::vector<std::string> & a1) -> std::string { return suggest(std::move(a0), a1); });
use([](std::string_view a0, std::string_view a1, const std::vector<std::string> & a2) -> std::string { return unknown(std::move(a0), std::move(a1), a2); });
}
}

#include "hardware_db/catalog_entry.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const CatalogEntry& self, const CatalogEntry & a0) -> bool { return self.has_place_of(a0); });
use([](const CatalogEntry& self) -> bool { return self.is_price(); });
{ struct Released { std::string kind; std::string id; std::string field; std::string value; std::string currency; Provenance provenance; }; RACKCAST_STARTS_AS_RELEASED(CatalogEntry, kind, id, field, value, currency, provenance) }
(void)kBasedOn;
use([]() -> const std::vector<std::string> & { return catalog_kinds(); });
use([](std::size_t a0, const std::string & a1) { (void)EntryError(std::move(a0), a1); });
static_assert(std::is_same_v<decltype(EntryError::index), std::size_t>);
use([](const std::vector<CatalogEntry> & a0) -> std::string { return catalog_text(a0); });
use([](const std::vector<CatalogEntry> & a0) -> std::vector<CatalogEntry> { return catalog_values(a0); });
use([](std::vector<CatalogEntry> & a0, const CatalogEntry & a1) -> void { return put_entry(a0, a1); });
}
}

#include "hardware_db/constants.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { double median; double p90; }; RACKCAST_STARTS_AS_RELEASED(Errors, median, p90) }
{ struct Released { double link_share; double switch_share; double pcie_share; double host_bridge_share; double tree_share; double launch_us; double gpu_latency_us; double tcp_host_gbs; double matmul_intensity; double fp8_gain; double attention_share; double attention_intensity; double activation_bytes; double tuned_activation_bytes; double fsdp_copy_bytes; double layer_pass_us; double tuned_exposed_share; double straggling; double tuned_straggling; double serving_matmul_share; double serving_activation_bytes; double serving_layer_us; double serving_hop_us; double kv_reads; double tuned_kv_reads; double sequence_us; double tuned_sequence_us; double largest_batch; double prefill_queue; double first_token_ms; Errors training_error; Errors inference_error; Provenance provenance; }; RACKCAST_STARTS_AS_RELEASED(Constants, link_share, switch_share, pcie_share, host_bridge_share, tree_share, launch_us, gpu_latency_us, tcp_host_gbs, matmul_intensity, fp8_gain, attention_share, attention_intensity, activation_bytes, tuned_activation_bytes, fsdp_copy_bytes, layer_pass_us, tuned_exposed_share, straggling, tuned_straggling, serving_matmul_share, serving_activation_bytes, serving_layer_us, serving_hop_us, kv_reads, tuned_kv_reads, sequence_us, tuned_sequence_us, largest_batch, prefill_queue, first_token_ms, training_error, inference_error, provenance) }
{ struct Released { const char * key; double Constants::* value; std::string_view fitted_on; double guess; const char * meaning; }; RACKCAST_STARTS_AS_RELEASED(ConstantTerm, key, value, fitted_on, guess, meaning) }
use([]() -> const std::vector<ConstantTerm> & { return constant_terms(); });
use([](const JsonField & a0) -> Constants { return read_constants(a0); });
}
}

#include "hardware_db/catalog.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string id; bool is_card; bool switch_reduces; Fact vram_gb; Fact memory_gbs; Fact fp64_tflops; Fact fp32_tflops; Fact tensor_tflops; Fact fp8_tflops; Fact fp4_tflops; Fact tdp_w; Fact link_gbs; Fact pcie_gen; Fact embodied_kg; std::optional<Fact> measured_tensor_tflops; Price price; bool is_superchip; std::optional<Fact> fp64_tensor_tflops; std::optional<Fact> measured_stream_gbs; std::optional<Fact> measured_link_gbs; std::optional<Fact> measured_link_us; std::optional<Fact> measured_idle_w; std::optional<Fact> measured_loaded_w; }; RACKCAST_STARTS_AS_RELEASED(Gpu, id, is_card, switch_reduces, vram_gb, memory_gbs, fp64_tflops, fp32_tflops, tensor_tflops, fp8_tflops, fp4_tflops, tdp_w, link_gbs, pcie_gen, embodied_kg, measured_tensor_tflops, price, is_superchip, fp64_tensor_tflops, measured_stream_gbs, measured_link_gbs, measured_link_us, measured_idle_w, measured_loaded_w) }
{ struct Released { std::string id; std::string name; std::optional<std::string> gpu; bool for_modules; bool liquid_cooled; Fact gpu_count; Fact rack_units; Fact max_power_w; Fact nic_slots; Fact included_nics; Fact cpus; Fact memory_gb; Fact included_memory_gb; Fact weight_kg; Price price; }; RACKCAST_STARTS_AS_RELEASED(Server, id, name, gpu, for_modules, liquid_cooled, gpu_count, rack_units, max_power_w, nic_slots, included_nics, cpus, memory_gb, included_memory_gb, weight_kg, price) }
{ struct Released { std::string id; std::string name; std::optional<Fact> ports; std::optional<Fact> rack_units; std::optional<Fact> power_w; Price price; }; RACKCAST_STARTS_AS_RELEASED(NetworkPart, id, name, ports, rack_units, power_w, price) }
static_assert(std::is_same_v<Fabric::LinkParts, std::vector<std::pair<std::string, double>>>);
{ struct Released { std::string id; std::string name; bool nic_per_gpu; bool rdma; Fact nic_gbps; Fact payload_gbs; Fact latency_us; std::string switch_part; std::string nic_part; Fabric::LinkParts node_link; Fabric::LinkParts trunk_link; std::optional<Fact> measured_gbs; }; RACKCAST_STARTS_AS_RELEASED(Fabric, id, name, nic_per_gpu, rdma, nic_gbps, payload_gbs, latency_us, switch_part, nic_part, node_link, trunk_link, measured_gbs) }
static_assert(are_numbered_in_order(StorageTier::Role::kLocal, StorageTier::Role::kShared, StorageTier::Role::kScaleOut, StorageTier::Role::kArchive));
use([](const StorageTier& self, double a0) -> double { return self.units(std::move(a0)); });
{ struct Released { std::string id; std::string name; StorageTier::Role role; Fact read_gbs; Fact write_gbs; Fact tb_per_unit; Fact watts_per_tb; Price price_per_tb; }; RACKCAST_STARTS_AS_RELEASED(StorageTier, id, name, role, read_gbs, write_gbs, tb_per_unit, watts_per_tb, price_per_tb) }
{ struct Released { std::string id; double latitude; double longitude; }; RACKCAST_STARTS_AS_RELEASED(Place, id, latitude, longitude) }
{ struct Released : Place { std::string name; Price electricity_per_kwh; Price space_per_kw_month; Price staff_per_year; Fact grid_g_per_kwh; std::optional<Fact> air_pue; }; RACKCAST_STARTS_AS_RELEASED(Country, name, electricity_per_kwh, space_per_kw_month, staff_per_year, grid_g_per_kwh, air_pue) }
{ struct Released : Place { std::string country; bool in_eu; }; RACKCAST_STARTS_AS_RELEASED(Region, country, in_eu) }
{ struct Released { std::string id; std::string name; Fact pue; Fact rack_kw; Price plant_per_kw; }; RACKCAST_STARTS_AS_RELEASED(Cooling, id, name, pue, rack_kw, plant_per_kw) }
{ struct Released { std::string id; Fact per_eur; }; RACKCAST_STARTS_AS_RELEASED(Currency, id, per_eur) }
{ struct Released { std::string id; Price storage_per_tb_month; Price archive_per_tb_month; Price egress_per_tb; Price core_hour; std::optional<Fact> spot_ratio; std::optional<Fact> one_year_ratio; std::optional<Fact> three_year_ratio; }; RACKCAST_STARTS_AS_RELEASED(CloudProvider, id, storage_per_tb_month, archive_per_tb_month, egress_per_tb, core_hour, spot_ratio, one_year_ratio, three_year_ratio) }
{ struct Released { std::string id; std::string provider; std::string instance; std::optional<std::string> region; std::string gpu; std::string fabric; int gpus; int gpus_per_node; int nics_per_node; Price per_hour; std::optional<Price> spot; std::optional<Price> one_year; std::optional<Price> three_years; }; RACKCAST_STARTS_AS_RELEASED(CloudOffer, id, provider, instance, region, gpu, fabric, gpus, gpus_per_node, nics_per_node, per_hour, spot, one_year, three_years) }
{ struct Released { Price rack; Price pdu; Price memory_per_gb; Price cpu_per_core; Price management_node; Fact management_node_w; Fact support_share; Fact warranty_years; Fact staff_per_8_gpus; Fact busy_power_share; Fact idle_power_share; Fact matmul_share; Fact switch_latency_us; Fact failures_per_1000_node_days; Fact scratch_tb_per_gpu; Fact rack_kg; Fact embodied_kg_per_kg; Fact power_cap_exponent; Fact discount_rate; Fact saturated_load; Fact cloud_staff_share; Fact egress_gb_per_gpu_hour; Fact spot_share; Fact spot_interruptions_per_day; Fact spot_restart_minutes; Fact acceptance_share; Fact acceptance_spread; }; RACKCAST_STARTS_AS_RELEASED(Rules, rack, pdu, memory_per_gb, cpu_per_core, management_node, management_node_w, support_share, warranty_years, staff_per_8_gpus, busy_power_share, idle_power_share, matmul_share, switch_latency_us, failures_per_1000_node_days, scratch_tb_per_gpu, rack_kg, embodied_kg_per_kg, power_cap_exponent, discount_rate, saturated_load, cloud_staff_share, egress_gb_per_gpu_hour, spot_share, spot_interruptions_per_day, spot_restart_minutes, acceptance_share, acceptance_spread) }
{ using here::Table; }
use([](const Catalog& self, Price a0, const std::string & a1) -> Price { return self.convert(std::move(a0), a1); });
use([]() -> const Catalog & { return Catalog::built_in(); });
use([](const std::vector<CatalogEntry> & a0) -> Catalog { return Catalog::with(a0); });
{ struct Released { Table<Gpu> gpus; Table<Server> servers; Table<NetworkPart> parts; Table<Fabric> fabrics; Table<StorageTier> tiers; Table<Country> countries; Table<Cooling> cooling; Table<Currency> currencies; Table<CloudProvider> providers; Table<Region> regions; std::vector<CloudOffer> offers; Rules rules; Constants constants; std::vector<CatalogEntry> entries; std::map<std::string, std::string> chosen_servers; }; RACKCAST_STARTS_AS_RELEASED(Catalog, gpus, servers, parts, fabrics, tiers, countries, cooling, currencies, providers, regions, offers, rules, constants, entries, chosen_servers) }
use([](const JsonField & a0, std::string_view a1) -> Fact { return read_fact(a0, std::move(a1)); });
}
}

#include "hardware_db/fabric.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const FabricSize& self) -> int { return self.switches(); });
{ struct Released { int leaves; int spines; int cores; int node_links; int leaf_spine_links; int spine_core_links; int ports_down_per_leaf; }; RACKCAST_STARTS_AS_RELEASED(FabricSize, leaves, spines, cores, node_links, leaf_spine_links, spine_core_links, ports_down_per_leaf) }
use([](int a0, int a1, double a2) -> std::optional<FabricSize> { return size_fabric(std::move(a0), std::move(a1), std::move(a2)); });
use([](int a0, int a1) -> int { return groups_of(std::move(a0), std::move(a1)); });
}
}

#include "hardware_db/units.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ using here::Quantity; }
static_assert(std::is_same_v<Seconds, Quantity<SecondsUnit>>);
static_assert(std::is_same_v<Bytes, Quantity<BytesUnit>>);
static_assert(std::is_same_v<BytesPerSecond, Quantity<BytesPerSecondUnit>>);
static_assert(std::is_same_v<Watts, Quantity<WattsUnit>>);
static_assert(std::is_same_v<Joules, Quantity<JoulesUnit>>);
use([](Bytes a0, BytesPerSecond a1) -> Seconds { return operator/(std::move(a0), std::move(a1)); });
use([](Watts a0, Seconds a1) -> Joules { return operator*(std::move(a0), std::move(a1)); });
(void)kMicrosecond;
(void)kMillisecond;
(void)kSecond;
(void)kMinute;
(void)kHour;
(void)kDay;
(void)kWeek;
(void)kYear;
(void)kNever;
(void)kMebibyte;
(void)kGibibyte;
(void)kGigabyte;
(void)kGigabytePerSecond;
(void)kKilowatt;
(void)kKilowattHour;
}
}

#include "hardware_db/cluster.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string gpu; int gpus_per_node; int count; std::optional<std::string> server; std::optional<int> cpus; std::optional<double> memory_gb; std::optional<double> price; bool owned; std::optional<int> gpu_slots; std::optional<int> fill_year; std::optional<double> power_cap_w; }; RACKCAST_STARTS_AS_RELEASED(NodeGroupSpec, gpu, gpus_per_node, count, server, cpus, memory_gb, price, owned, gpu_slots, fill_year, power_cap_w) }
{ struct Released { std::string tier; double tb; std::optional<double> price_per_tb; bool owned; }; RACKCAST_STARTS_AS_RELEASED(StorageSpec, tier, tb, price_per_tb, owned) }
{ struct Released { std::vector<NodeGroupSpec> nodes; std::optional<std::string> fabric; std::optional<int> nics_per_node; std::optional<double> oversubscription; std::vector<StorageSpec> storage; std::optional<std::string> storage_fabric; std::optional<int> management_nodes; std::optional<int> login_nodes; }; RACKCAST_STARTS_AS_RELEASED(ClusterSpec, nodes, fabric, nics_per_node, oversubscription, storage, storage_fabric, management_nodes, login_nodes) }
use([](const NodeGroup& self) -> int { return self.gpus(); });
{ struct Released { NodeGroupSpec spec; int first_gpus_per_node; std::shared_ptr<const Gpu> gpu; const Server * server; double server_share; int cpus; Bytes memory; int nics; double rack_units; double weight_kg; Watts nameplate; }; RACKCAST_STARTS_AS_RELEASED(NodeGroup, spec, first_gpus_per_node, gpu, server, server_share, cpus, memory, nics, rack_units, weight_kg, nameplate) }
{ struct Released { StorageSpec spec; const StorageTier * tier; BytesPerSecond throughput; }; RACKCAST_STARTS_AS_RELEASED(Storage, spec, tier, throughput) }
{ struct Released { std::string name; int count; double units; double weight_kg; Watts power; bool owned; }; RACKCAST_STARTS_AS_RELEASED(Equipment, name, count, units, weight_kg, power, owned) }
use([](const Cluster& self) -> int { return self.nodes(); });
use([](const Cluster& self) -> int { return self.gpus(); });
use([](const Cluster& self) -> Watts { return self.nameplate(); });
use([](const Cluster& self) -> Watts { return self.support_power(); });
use([](const Cluster& self) -> bool { return self.is_owned(); });
use([](const Cluster& self) -> const Storage & { return self.working_storage(); });
use([](const Cluster& self) -> const Storage * { return self.cache(); });
{ struct Released { std::vector<NodeGroup> groups; const Fabric * fabric; FabricSize fabric_size; double oversubscription; std::vector<Storage> storage; const Fabric * storage_fabric; FabricSize storage_fabric_size; int management_nodes; int login_nodes; int management_ports; int management_switches; std::vector<Equipment> support; std::vector<Assumption> assumptions; std::vector<std::string> warnings; }; RACKCAST_STARTS_AS_RELEASED(Cluster, groups, fabric, fabric_size, oversubscription, storage, storage_fabric, storage_fabric_size, management_nodes, login_nodes, management_ports, management_switches, support, assumptions, warnings) }
(void)kDefaultFabric;
(void)kDefaultStorageFabric;
(void)kSharedFabric;
(void)kManagementSwitch;
(void)kManagementCable;
use([](const ClusterSpec & a0, const Catalog & a1) -> Cluster { return resolve_cluster(a0, a1); });
use([](const ClusterSpec & a0, const Catalog & a1, int a2) -> Cluster { return resolve_cluster(a0, a1, std::move(a2)); });
use([](const NodeGroupSpec & a0) -> std::string { return node_shape(a0); });
}
}

#include "hardware_db/site.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::optional<std::string> country; std::optional<std::string> cooling; std::optional<double> max_it_kw; std::optional<double> max_rack_kw; std::optional<double> pue; std::optional<double> electricity_per_kwh; std::optional<double> space_per_kw_month; std::optional<double> staff_per_year; bool own_room; std::optional<int> max_racks; std::optional<int> rack_units; std::optional<double> max_rack_kg; std::optional<double> grid_g_per_kwh; std::optional<double> internet_gbps; }; RACKCAST_STARTS_AS_RELEASED(SiteSpec, country, cooling, max_it_kw, max_rack_kw, pue, electricity_per_kwh, space_per_kw_month, staff_per_year, own_room, max_racks, rack_units, max_rack_kg, grid_g_per_kwh, internet_gbps) }
{ struct Released { const Country * country; const Cooling * cooling; std::string currency; std::optional<Watts> room_limit; Watts rack_limit; int rack_units; double rack_kg; bool own_room; std::optional<int> max_racks; bool limits_weight; double grid_g_per_kwh; BytesPerSecond internet; double pue; Price electricity_per_kwh; Price space_per_kw_month; Price staff_per_year; std::vector<Assumption> assumptions; }; RACKCAST_STARTS_AS_RELEASED(Site, country, cooling, currency, room_limit, rack_limit, rack_units, rack_kg, own_room, max_racks, limits_weight, grid_g_per_kwh, internet, pue, electricity_per_kwh, space_per_kw_month, staff_per_year, assumptions) }
use([](const SiteSpec & a0, const std::string & a1, const Catalog & a2) -> Site { return resolve_site(a0, a1, a2); });
}
}

#include "hardware_db/bill_of_materials.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string category; std::string item; double quantity; Money unit_price; Money amount; Money low; Money high; Provenance provenance; Money owned_value; }; RACKCAST_STARTS_AS_RELEASED(BillLine, category, item, quantity, unit_price, amount, low, high, provenance, owned_value) }
use([](const Cluster & a0, const Site & a1, const Catalog & a2) -> std::vector<BillLine> { return bill_of_materials(a0, a1, a2); });
use([](const Cluster & a0, int a1, const Site & a2, const Catalog & a3) -> std::vector<BillLine> { return bill_for_slots(a0, std::move(a1), a2, a3); });
use([](const std::vector<BillLine> & a0) -> Money { return total(a0); });
use([](const std::vector<BillLine> & a0, Money BillLine::* a1) -> Money { return total(a0, std::move(a1)); });
}
}

#include "hardware_db/calibration/curve_fit.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Fitted& self, double a0) -> Fitted { return self.operator*(std::move(a0)); });
{ struct Released { double value; std::optional<double> low; std::optional<double> high; }; RACKCAST_STARTS_AS_RELEASED(Fitted, value, low, high) }
{ struct Released { double size; double seconds; double residual; bool outlier; }; RACKCAST_STARTS_AS_RELEASED(CurvePoint, size, seconds, residual, outlier) }
use([](const CurveFit& self, double a0) -> double { return self.seconds(std::move(a0)); });
use([](const CurveFit& self) -> double { return self.typical_error(); });
use([](const CurveFit& self) -> bool { return self.reaches_rate(); });
{ struct Released { Fitted rate; std::optional<Fitted> latency_s; double knee; std::vector<CurvePoint> points; }; RACKCAST_STARTS_AS_RELEASED(CurveFit, rate, latency_s, knee, points) }
use([](std::vector<CurvePoint> a0) -> CurveFit { return fit_curve(std::move(a0)); });
use([](std::vector<double> a0) -> Fitted { return fit_level(std::move(a0)); });
}
}

#include "hardware_db/calibration/profile.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string name; std::string unit; std::optional<double> peak; CurveFit fit; }; RACKCAST_STARTS_AS_RELEASED(Curve, name, unit, peak, fit) }
{ struct Released { std::string kind; std::string id; std::string field; Fitted fitted; std::string source; std::string as_of; }; RACKCAST_STARTS_AS_RELEASED(MeasuredValue, kind, id, field, fitted, source, as_of) }
{ struct Released { std::string name; double measured_s; double datasheet_s; double catalog_s; double profile_s; }; RACKCAST_STARTS_AS_RELEASED(HeldOut, name, measured_s, datasheet_s, catalog_s, profile_s) }
{ struct Released { std::optional<std::string> gpu; std::vector<std::string> sources; std::vector<MeasuredValue> values; std::vector<Curve> curves; std::vector<HeldOut> held_out; std::vector<std::string> flags; std::vector<std::string> notes; }; RACKCAST_STARTS_AS_RELEASED(Profile, gpu, sources, values, curves, held_out, flags, notes) }
(void)kProfileFormat;
use([](const Profile & a0) -> std::string { return to_json_text(a0); });
use([](const std::filesystem::path & a0) -> Profile { return load_profile(a0); });
}
}

#include "hardware_db/racks.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { int count; std::map<std::string, int> contents; double units; double kw; double kg; }; RACKCAST_STARTS_AS_RELEASED(Rack, count, contents, units, kw, kg) }
use([](const Cluster & a0) -> std::vector<Equipment> { return equipment_of(a0); });
use([](const Cluster & a0, const Site & a1) -> std::vector<Rack> { return pack_racks(a0, a1); });
use([](const std::vector<Rack> & a0) -> int { return count_racks(a0); });
use([](const Cluster & a0, const Site & a1) -> std::vector<std::string> { return broken_limits(a0, a1); });
use([](const Cluster & a0, const Rules & a1) -> double { return embodied_kg(a0, a1); });
}
}

#include "hardware_db/support/os.hpp"
namespace rackcast::os {
RACKCAST_CHECKS {
namespace here = ::rackcast::os;
use([]() -> std::filesystem::path { return own_program(); });
use([]() -> std::filesystem::path { return config_folder(); });
use([](const std::filesystem::path & a0) -> std::vector<std::filesystem::path> { return matching_files(a0); });
use([](const std::filesystem::path & a0) -> std::error_code { return read_error(a0); });
use([](const std::filesystem::path & a0) -> std::error_code { return write_error(a0); });
use([](const std::filesystem::path & a0, std::string_view a1) -> std::error_code { return replace_file(a0, std::move(a1)); });
use([](int a0, std::string_view a1) -> bool { return write_all(std::move(a0), std::move(a1)); });
use([]() -> std::size_t { return usable_cores(); });
use([]() -> bool { return errors_go_to_terminal(); });
use([](void * a0, std::size_t a1) -> void { return prefer_huge_pages(std::move(a0), std::move(a1)); });
{ struct Released { int status; int signal; bool was_killed; }; RACKCAST_STARTS_AS_RELEASED(Ending, status, signal, was_killed) }
use([](const std::function<int (int)> & a0) { (void)Worker(a0); });
use([](const std::vector<const Worker *> & a0) -> std::vector<bool> { return Worker::await(a0); });
use([](const Worker& self, std::string & a0) -> bool { return self.read_into(a0); });
use([](Worker& self) -> os::Ending { return self.finish(); });
{ struct Released : os::Ending { std::string text; }; RACKCAST_STARTS_AS_RELEASED(Reply, text) }
use([](std::vector<std::string> a0) -> std::optional<Reply> { return call(std::move(a0)); });
use([](std::vector<std::string> a0, std::string_view a1) -> std::optional<Reply> { return call(std::move(a0), std::move(a1)); });
use([]() -> int { return process_id(); });
use([](int a0) -> void { return end_with_parent(std::move(a0)); });
use([]() -> void { return end_on_interruption(); });
use([](const char * a0) -> void { return end_on_interruption(std::move(a0)); });
use([]() { (void)HeldInterruptions(); });
use([](const HeldInterruptions& self, std::chrono::milliseconds a0) -> bool { return self.came_within(std::move(a0)); });
use([](const HeldInterruptions& self) -> int { return self.handle(); });
}
}

#include "hardware_db/support/files.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const std::filesystem::path & a0) -> void { return require_readable(a0); });
use([](const std::filesystem::path & a0) -> std::string { return read_file(a0); });
use([]() -> std::string { return read_standard_input(); });
use([](std::string a0) -> std::string { return decode_text(std::move(a0)); });
use([](const std::filesystem::path & a0) -> void { return require_writable(a0); });
use([](const std::filesystem::path & a0, std::string_view a1) -> void { return write_file(a0, std::move(a1)); });
}
}

#include "hardware_db/support/json_field.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](std::string_view a0, const std::string & a1) -> JsonField { return JsonField::parse(std::move(a0), a1); });
use([](const JsonField& self, std::string_view a0, std::string_view a1) -> void { return self.require_format(std::move(a0), std::move(a1)); });
use([](const JsonField& self, std::string_view a0, std::string_view a1, std::string_view a2) -> void { return self.require_format(std::move(a0), std::move(a1), std::move(a2)); });
use([](const JsonField& self, const std::vector<std::string_view> & a0) -> void { return self.allow(a0); });
use([](const JsonField& self, std::string_view a0) -> std::optional<JsonField> { return self.find(std::move(a0)); });
use([](const JsonField& self, std::string_view a0) -> JsonField { return self.at(std::move(a0)); });
use([](const JsonField& self) -> std::vector<JsonField> { return self.elements(); });
use([](const JsonField& self) -> std::vector<std::pair<std::string, JsonField>> { return self.members(); });
use([](const JsonField& self, std::string_view a0) -> std::vector<JsonField> { return self.list(std::move(a0)); });
use([](const JsonField& self) -> bool { return self.is_object(); });
use([](const JsonField& self) -> bool { return self.is_text(); });
use([](const JsonField& self) -> std::string { return self.as_typed(); });
use([](const JsonField& self) -> std::string { return self.text(); });
use([](const JsonField& self, std::string_view a0, const std::vector<std::string> & a1) -> std::string { return self.one_of(std::move(a0), a1); });
use([](const JsonField& self) -> bool { return self.flag(); });
use([](const JsonField& self) -> double { return self.number(); });
use([](const JsonField& self, double a0, double a1) -> double { return self.number(std::move(a0), std::move(a1)); });
use([](const JsonField& self, int a0, int a1) -> int { return self.integer(std::move(a0), std::move(a1)); });
use([](const JsonField& self, std::string_view a0, std::string & a1) -> void { return self.read(std::move(a0), a1); });
use([](const JsonField& self, std::string_view a0, std::optional<std::string> & a1) -> void { return self.read(std::move(a0), a1); });
use([](const JsonField& self, std::string_view a0, bool & a1) -> void { return self.read(std::move(a0), a1); });
use([](const JsonField& self, std::string_view a0) -> void { return self.fail(std::move(a0)); });
use([](const std::exception & a0) -> std::string { return describe_json_error(a0); });
}
}

#include "hardware_db/support/json_writer.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
static_assert(std::is_same_v<JsonWriter::Json, nlohmann::ordered_json>);
use([](JsonWriter& self) -> JsonWriter::Json { return self.done(); });
}
}

#include "hardware_db/support/large.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ using here::reserve_large; }
}
}

#include "hardware_db/support/limits.hpp"
namespace rackcast::limit {
RACKCAST_CHECKS {
namespace here = ::rackcast::limit;
(void)kMebibyte;
(void)kFileBytes;
(void)kTraceBytes;
(void)kLineBytes;
(void)kGzipExpansion;
(void)kJsonDepth;
(void)kSacctJsonDepth;
(void)kJsonValues;
(void)kSacctJsonValues;
(void)kColumns;
(void)kCells;
(void)kJobs;
(void)kCandidates;
(void)kNodeGroups;
(void)kNodesInGroup;
(void)kSlurmNodes;
(void)kSlurmFiles;
}
}

#include "hardware_db/support/text.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](char a0) -> bool { return is_digit(std::move(a0)); });
use([](char a0) -> bool { return is_letter(std::move(a0)); });
use([](std::string_view a0, std::string_view a1) -> bool { return contains(std::move(a0), std::move(a1)); });
use([](std::string_view a0) -> std::string_view { return trimmed(std::move(a0)); });
use([](std::string_view a0) -> std::string { return lowercase(std::move(a0)); });
use([](std::string_view a0, char a1) -> std::vector<std::string_view> { return split(std::move(a0), std::move(a1)); });
use([](std::string_view a0, char a1) -> std::pair<std::string_view, std::string_view> { return split_once(std::move(a0), std::move(a1)); });
use([](std::string_view a0) -> std::optional<double> { return to_number(std::move(a0)); });
use([](std::string_view a0) -> std::string { return printable(std::move(a0)); });
use([](std::string_view a0) -> std::string { return in_quotes(std::move(a0)); });
use([](const std::vector<std::string> & a0, std::string_view a1) -> std::string { return listed(a0, std::move(a1)); });
use([](double a0) -> std::string { return grouped(std::move(a0)); });
use([](double a0, int a1) -> std::string { return grouped(std::move(a0), std::move(a1)); });
use([](std::size_t a0, std::string_view a1) -> std::string { return counted(std::move(a0), std::move(a1)); });
use([](double a0) -> std::string { return percent(std::move(a0)); });
use([](Seconds a0) -> std::string { return in_words(std::move(a0)); });
}
}

int main() {}
// NOLINTEND
