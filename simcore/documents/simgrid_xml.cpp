// The platform is a tree of zones: each leaf switch is a <cluster>, and each switch above it is a zone with one router.
// Only the tree's edges are written, and SimGrid finds the routes, so the file grows with the number of leaves.
#include "simcore/documents/simgrid_xml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "hardware_db/cluster/assembly.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/documents/leaf_switches.hpp"
#include "simcore/performance/gpu_rates.hpp"

namespace rackcast {
namespace {

using XmlValues = std::vector<std::pair<const char*, std::string>>;

/// The catalogue has no CPU speeds, so a core gets a nominal one: 16 FP64 operations per cycle at 2.5 GHz.
constexpr double kNominalCoreFlops = 40e9;
/// The bandwidth of a link that only joins two zones, and must limit no flow.
constexpr BytesPerSecond kUnlimitedRate{1e15};

std::string bandwidth_text(BytesPerSecond rate) { return fmt::format("{:.12g}GBps", rate / kGigabytePerSecond); }
std::string latency_text(Seconds time) { return fmt::format("{:.12g}us", time / kMicrosecond); }
std::string speed_text(double flops) { return fmt::format("{:.12g}Gf", flops / 1e9); }
std::string amount_text(double amount) { return fmt::format("{:.12g}", amount); }

pugi::xml_node add_xml_element(pugi::xml_node parent, const char* name, const XmlValues& attributes) {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [key, value] : attributes) element.append_attribute(key).set_value(value.c_str());
  return element;
}

void add_props(pugi::xml_node parent, const XmlValues& properties) {
  for (const auto& [id, value] : properties) add_xml_element(parent, "prop", {{"id", id}, {"value", printable(value)}});
}

/// Turns names into distinct words of lower-case letters, digits and underscores. Ids are built from these words with
/// hyphens and points, so no name can clash with another id.
class IdWords {
 public:
  std::string add(std::string_view name) {
    constexpr std::size_t kLongest = 40;
    std::string stem;
    for (const char c : lowercase(name.substr(0, kLongest))) {
      if (is_letter(c) || is_digit(c)) {
        stem += c;
      } else if (!stem.empty() && stem.back() != '_') {
        stem += '_';
      }
    }
    if (stem.ends_with('_')) stem.pop_back();
    if (stem.empty()) stem = "node";
    std::string word = stem;
    for (int number = 2; !taken_.insert(word).second; ++number) word = fmt::format("{}_{}", stem, number);
    return word;
  }

 private:
  std::set<std::string> taken_;
};

/// The link from a zone to the one above it.
struct ZoneLink {
  std::string zone, above;
  BytesPerSecond rate = kUnlimitedRate;
  Seconds latency;
  bool is_shared = false;  ///< the flows in each direction share `rate`; otherwise each of them gets it
};

std::string router_of(const std::string& zone) { return zone + ".switch"; }

class PlatformWriter {
 public:
  PlatformWriter(const Cluster& cluster, const Catalog& catalog, pugi::xml_node root)
      : cluster_(cluster), catalog_(catalog), root_(root) {
    IdWords words;
    for (const auto* groups : {&cluster.groups, &cluster.cpu_groups}) {
      for (const NodeGroup& group : *groups)
        prefixes_[&group] = words.add(group.spec.name.value_or(group.gpu ? group.spec.gpu : "cpu")) + '-';
    }
  }

  void write() {
    describe_local_storage();
    add_switch(kCore);
    const std::vector<LeafSwitch> leaves = leaf_switches_of(cluster_, catalog_);
    for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) add_leaf(leaves[leaf], fmt::format("leaf.{}", leaf));
    if (add_shared_storage() && cluster_.storage_fabric != nullptr) add_storage_ports();
    for (const ZoneLink& link : links_) add_link(link);
    for (const ZoneLink& link : links_) add_route(link);
  }

 private:
  static constexpr const char* kCore = "core";

  pugi::xml_node add_switch(const std::string& id) {
    const pugi::xml_node zone = add_xml_element(root_, "zone", {{"id", id}, {"routing", "Full"}});
    add_xml_element(zone, "router", {{"id", router_of(id)}});
    return zone;
  }

  /// Returns the network over which the nodes of a compute fabric reach the storage.
  [[nodiscard]] const Fabric& storage_network(std::size_t fabric) const {
    return cluster_.storage_fabric != nullptr ? *cluster_.storage_fabric : *fabrics_.at(fabric).fabric;
  }

  /// Returns the zone that stands for a fabric's non-blocking upper tiers. A flow that leaves the fabric gets one link
  /// of the storage's network.
  std::string spine_of(std::size_t fabric) {
    std::string id = fmt::format("spine.{}", fabric);
    if (!spines_.insert(fabric).second) return id;
    add_switch(id);
    links_.push_back({id, kCore, storage_network(fabric).payload_gbs.value() * kGigabytePerSecond});
    return id;
  }

  /// Adds a star of hosts. A message crosses two of its links, so each has half of the latency.
  pugi::xml_node add_star(const std::string& id, const NodeRange& nodes, const char* suffix, BytesPerSecond rate,
                          Seconds latency) {
    return add_xml_element(root_, "cluster",
                           {{"id", id},
                            {"prefix", prefixes_.at(nodes.group)},
                            {"suffix", suffix},
                            {"radical", fmt::format("{}-{}", nodes.first, nodes.first + nodes.count - 1)},
                            {"bw", bandwidth_text(rate)},
                            {"lat", latency_text(latency / 2)},
                            {"router_id", router_of(id)}});
  }

  void add_nodes(const std::string& id, const NodeRange& nodes, const Network& network) {
    const NodeGroup& group = *nodes.group;
    pugi::xml_node star = add_star(id, nodes, "", network.nodes.rate, network.nodes.latency);
    const double gpu_flops = group.gpu ? matmul_rate(*group.gpu, catalog_.rules) : 0;
    star.append_attribute("speed") = speed_text(gpu_flops > 0 ? gpu_flops : kNominalCoreFlops).c_str();
    star.append_attribute("core") = std::max(1, group.gpu ? group.spec.gpus_per_node : group.cpus);
    if (group.gpu && network.gpus.rate > BytesPerSecond{}) {
      star.append_attribute("loopback_bw") = bandwidth_text(network.gpus.rate).c_str();
      star.append_attribute("loopback_lat") = latency_text(network.gpus.latency).c_str();
    }
    add_props(star, {{"kind", group.gpu ? "gpu" : "cpu"},
                     {"cpu_cores", amount_text(group.cpus)},
                     {"memory_gib", amount_text(group.memory / kGibibyte)},
                     {"fabric", fabrics_.at(group.fabric).fabric->id},
                     {"nics", amount_text(group.nics)}});
    if (group.spec.name) add_props(star, {{"group", *group.spec.name}});
    if (group.gpu)
      add_props(star, {{"gpu", group.spec.gpu}, {"gpu_memory_gib", amount_text(vram_of(*group.gpu) / kGibibyte)}});
  }

  /// A <cluster> has one kind of host, so each further group under a leaf gets a star that is joined to the first.
  void add_leaf(const LeafSwitch& leaf, const std::string& id) {
    const Tier& tier = leaf.network.nodes;
    const std::string spine = spine_of(leaf.nodes.front().group->fabric);
    links_.push_back({id, spine, tier.uplink_rate, tier.uplink_latency / 2, true});
    add_nodes(id, leaf.nodes.front(), leaf.network);
    for (std::size_t part = 1; part < leaf.nodes.size(); ++part) {
      links_.push_back({fmt::format("{}.{}", id, part), id});
      add_nodes(links_.back().zone, leaf.nodes[part], leaf.network);
    }
  }

  void describe_local_storage() {
    const auto local = std::ranges::find_if(cluster_.storage, assembly::is_local);
    if (local == cluster_.storage.end()) return;
    add_props(root_, {{"local_storage", local->tier->id},
                      {"local_storage_tb", amount_text(cluster_.capacity_tb(*local->tier))},
                      {"local_storage_read", bandwidth_text(local->throughput)}});
  }

  /// Adds a host for each tier that running jobs share. Returns whether there is one.
  bool add_shared_storage() {
    IdWords words;
    std::set<const StorageTier*> tiers;
    for (const Storage& storage : cluster_.storage) {
      const StorageTier& tier = *storage.tier;
      const bool serves_jobs = tier.role != StorageTier::Role::kArchive && storage.throughput > BytesPerSecond{};
      if (assembly::is_local(storage) || !serves_jobs || !tiers.insert(&tier).second) continue;
      const std::string name = "storage." + words.add(tier.id);
      const std::string id = name + ".zone";
      const pugi::xml_node zone = add_xml_element(root_, "zone", {{"id", id}, {"routing", "Full"}});
      const pugi::xml_node host =
          add_xml_element(zone, "host", {{"id", name}, {"speed", speed_text(kNominalCoreFlops)}});
      add_props(host, {{"kind", "storage"}, {"tier", tier.id}, {"tb", amount_text(cluster_.capacity_tb(tier))}});
      add_xml_element(
          host, "disk",
          {{"id", name + ".disk"},
           {"read_bw", bandwidth_text(storage.throughput)},
           {"write_bw", bandwidth_text(storage.throughput * (tier.write_gbs.value() / tier.read_gbs.value()))}});
      gateways_[id] = name;
      links_.push_back({id, kCore, storage.throughput, storage_network(0).latency_us.value() * kMicrosecond / 2, true});
    }
    return !tiers.empty();
  }

  /// SimGrid gives the hosts of a <cluster> one link each, so a node's port on the storage network is a second host.
  void add_storage_ports() {
    const Fabric& network = *cluster_.storage_fabric;
    for (const auto* groups : {&cluster_.groups, &cluster_.cpu_groups}) {
      for (const NodeGroup& group : *groups) {
        if (group.spec.count == 0) continue;
        const std::string id = prefixes_.at(&group) + "ports";
        const int ports = group.gpu ? assembly::hosts_in(group) / group.spec.count : 1;
        pugi::xml_node star =
            add_star(id, {&group, 0, group.spec.count}, ".io", ports * network.payload_gbs.value() * kGigabytePerSecond,
                     network.latency_us.value() * kMicrosecond);
        star.append_attribute("speed") = speed_text(kNominalCoreFlops).c_str();
        add_props(star, {{"kind", "storage_port"}, {"fabric", network.id}});
        links_.push_back({id, kCore});
      }
    }
  }

  void add_link(const ZoneLink& link) {
    add_xml_element(root_, "link",
                    {{"id", link.zone + ".uplink"},
                     {"bandwidth", bandwidth_text(link.rate)},
                     {"latency", latency_text(link.latency)},
                     {"sharing_policy", link.is_shared ? "SPLITDUPLEX" : "FATPIPE"}});
  }

  [[nodiscard]] std::string gateway_of(const std::string& zone) const {
    const auto found = gateways_.find(zone);
    return found != gateways_.end() ? found->second : router_of(zone);
  }

  void add_route(const ZoneLink& link) {
    const pugi::xml_node route = add_xml_element(root_, "zoneRoute",
                                                 {{"src", link.zone},
                                                  {"dst", link.above},
                                                  {"gw_src", gateway_of(link.zone)},
                                                  {"gw_dst", gateway_of(link.above)}});
    pugi::xml_node hop = add_xml_element(route, "link_ctn", {{"id", link.zone + ".uplink"}});
    if (link.is_shared) hop.append_attribute("direction") = "UP";
  }

  const Cluster& cluster_;
  const Catalog& catalog_;
  pugi::xml_node root_;
  std::vector<ComputeFabric> fabrics_ = compute_fabrics(cluster_);
  std::map<const NodeGroup*, std::string> prefixes_;  // of their hosts' names
  std::map<std::string, std::string> gateways_;       // of the zones that have no router
  std::set<std::size_t> spines_;                      // the fabrics that have one
  std::vector<ZoneLink> links_;
};

}  // namespace

std::string simgrid_xml(const Cluster& cluster, const Catalog& catalog, const std::string& title) {
  pugi::xml_document document;
  document.append_child(pugi::node_doctype).set_value(R"(platform SYSTEM "https://simgrid.org/simgrid.dtd")");
  const pugi::xml_node platform = add_xml_element(document, "platform", {{"version", "4.1"}});
  // With these settings, a flow takes its latency plus its size divided by its share of the bandwidth.
  add_props(add_xml_element(platform, "config", {}),
            {{"network/model", "CM02"}, {"network/crosstraffic", "0"}, {"network/TCP-gamma", "1e30"}});
  const pugi::xml_node root = add_xml_element(platform, "zone", {{"id", "site"}, {"routing", "DijkstraCache"}});
  add_props(root, {{"title", title}});
  PlatformWriter(cluster, catalog, root).write();
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace rackcast
