#include "simcore/procurement/requirements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

/// Down to three figures, so that a delivery that the probe accepts meets it.
double rounded_down(double value) {
  const double step = std::pow(10, std::floor(std::log10(std::max(value, 1e-3))) - 2);
  return to_number(fmt::format("{:.3g}", std::floor(value / step + 1e-9) * step)).value_or(value);
}

std::string needs_of(const StorageTier& tier) {
  switch (tier.role) {
    case StorageTier::Role::kLocal: return "Flash drives in the nodes";
    case StorageTier::Role::kShared: return "A file system that all nodes share";
    case StorageTier::Role::kScaleOut: return "Shared storage that can grow by adding servers";
    case StorageTier::Role::kArchive: break;
  }
  return "An archive";
}

class Drafter {
 public:
  Drafter(const Plan& plan, const Candidate& candidate, const Catalog& catalog)
      : plan_(plan),
        catalog_(catalog),
        purchase_(price_purchase(plan, candidate, catalog)),
        cluster_(purchase_.cluster),
        site_(resolve_site(plan.site, plan.currency.value_or(kDefaultCurrency), catalog)) {}

  Requirements draft() && {
    for (std::size_t group = 0; group < cluster_.groups.size(); ++group) {
      if (!cluster_.groups[group].spec.owned) add_nodes(cluster_.groups[group], group + 1);
    }
    add_network();
    add_storage();
    add_room();
    add_services();
    add_acceptance();
    return std::move(out_);
  }

 private:
  void section(const std::string& title, const std::string& prefix) {
    title_ = title;
    prefix_ = prefix;
    line_ = 0;
  }
  Requirement& add(const char* level, const std::string& key, const std::string& text) {
    if (line_ == 0) ++section_;
    return out_.lines.emplace_back(
        Requirement{title_, fmt::format("{}.{}", section_, ++line_), prefix_ + '.' + key, level, text});
  }
  void at_least(const std::string& key, const std::string& text, double least, const std::string& unit = "",
                const char* level = "must") {
    Requirement& line = add(level, key, text);
    line.least = least;
    line.unit = unit;
  }
  void at_most(const std::string& key, const std::string& text, double most, const std::string& unit = "",
               const char* level = "must") {
    Requirement& line = add(level, key, text);
    line.most = most;
    line.unit = unit;
  }

  [[nodiscard]] Minimums floors_of(const NodeGroup& group) const {
    Minimums floors = plan_.minimums;
    floors.merge(catalog_minimums(*group.gpu, group.spec.gpus_per_node, catalog_));
    return floors;
  }

  void add_nodes(const NodeGroup& group, std::size_t index) {
    const Gpu& gpu = *group.gpu;
    section(cluster_.groups.size() == 1 ? "GPU nodes" : fmt::format("GPU nodes, type {}", index),
            fmt::format("nodes{}", index));
    at_least("count", "Nodes, all alike", group.spec.count);
    at_least("gpus", "GPUs in each node", group.spec.gpus_per_node);
    if (group.spec.gpu_slots > group.spec.gpus_per_node)
      at_least("slots", "GPUs for which each node has slots, power and cooling", group.spec.gpu_slots.value_or(0));
    at_least("cores", "Processor cores in each node", group.cpus);
    at_least("memory", "Main memory in each node, with error correction",
             std::floor(group.memory / kMebibyte / 1024 + 0.5), "GB");
    at_least("vram", "Memory of each GPU, with error correction", std::floor(gpu.vram_gb.value()), "GB");
    const Minimums floors = floors_of(group);
    for (const MinimumTerm& term : minimum_terms()) {
      const std::string_view key = term.key;
      // Double precision sets makers apart, and is no need of most work.
      const char* level = key == "fp64_tflops" && !plan_.minimums.contains(term.key) ? "should" : "must";
      const bool of_a_gpu = key.ends_with("tflops") || key == "memory_gbs" || key.ends_with("gpu_gbs");
      if (floors.contains(term.key))
        at_least(term.key, fmt::format("{}, as measured{}", term.name, of_a_gpu ? " on each GPU" : ""),
                 rounded_down(floors.at(term.key)), term.unit, level);
    }
    add("must", "management", "Remote management of power and console, over a port of its own");
    if (group.spec.count > 1)
      add("should", "power_supplies", "Redundant power supplies that can be changed while running");
    add("option", "more", "A fixed price for further such nodes, held for twelve months");
    warn_of_single_products(group, floors);
  }

  /// A product counts where its own healthy rate, before the margin of acceptance, reaches the floor.
  void warn_of_single_products(const NodeGroup& group, const Minimums& floors) {
    std::map<std::string, int> meeting;
    int meeting_all = 0;
    for (const Gpu& other : catalog_.gpus.records) {
      const Minimums rates = catalog_minimums(other, group.spec.gpus_per_node, catalog_);
      bool all = other.vram_gb.value() >= std::floor(group.gpu->vram_gb.value());
      meeting[prefix_ + ".vram"] += all ? 1 : 0;
      for (const char* key : {"matmul_tflops", "fp32_tflops", "memory_gbs", "all_reduce_gbs", "peer_gbs"}) {
        if (!floors.contains(key)) continue;
        const bool meets =
            rates.contains(key) && rates.at(key) / catalog_.rules.acceptance_share.value() >= floors.at(key);
        meeting[prefix_ + '.' + key] += meets ? 1 : 0;
        all &= meets;
      }
      meeting_all += all ? 1 : 0;
    }
    const auto warn = [&](int products, const std::string& what) {
      if (products <= 1)
        out_.warnings.push_back(fmt::format("{} GPU in the catalogue meets {}. Lower it, or record why it is needed.",
                                            products == 0 ? "No" : "Only one", what));
      return products <= 1;
    };
    bool warned = false;
    for (const Requirement& line : out_.lines) {
      if (meeting.contains(line.key))
        warned |= warn(meeting.at(line.key), fmt::format("requirement {} ({})", line.number, line.bound()));
    }
    if (!warned) warn(meeting_all, fmt::format("all of section {} together", section_));
  }

  void add_network() {
    if (cluster_.nodes() == 1) return;
    section("Network", "network");
    const Fabric& fabric = *cluster_.fabric;
    const int nics = std::ranges::min(cluster_.groups, {}, &NodeGroup::nics).nics;
    at_least("gbps", "Rate from each node to the compute network, over all its ports", nics * fabric.nic_gbps.value(),
             "Gb/s");
    if (fabric.rdma) add("must", "rdma", "Remote direct memory access between GPU nodes, with no loss of packets");
    at_most("oversubscription", "Oversubscription between switches, to 1", cluster_.oversubscription);
    if (cluster_.storage_fabric != nullptr)
      at_least("storage_gbps", "Rate from each node to a separate storage network",
               cluster_.storage_fabric->nic_gbps.value(), "Gb/s");
    add("must", "management", "A separate management network that reaches every device");
    add("must", "complete", "All switches, adapters, optics and cables");
    if (cluster_.management_nodes > 0) at_least("management_nodes", "Management nodes", cluster_.management_nodes);
    if (cluster_.login_nodes > 0) at_least("login_nodes", "Login nodes", cluster_.login_nodes);
    add("should", "spare", "Free switch ports for a quarter more nodes");
  }

  void add_storage() {
    section("Storage", "storage");
    for (std::size_t index = 0; index < cluster_.storage.size(); ++index) {
      const Storage& storage = cluster_.storage[index];
      if (storage.spec.owned) continue;
      at_least(fmt::format("tb{}", index + 1), needs_of(*storage.tier) + ": usable capacity in all", storage.spec.tb,
               "TB");
      if (storage.tier->role == StorageTier::Role::kArchive) continue;
      at_least(fmt::format("read{}", index + 1), "Its rate of sequential reading, to all nodes together",
               rounded_down(catalog_.rules.acceptance_share.value() * storage.throughput.value() / 1e9), "GB/s");
    }
    if (line_ == 0) return;
    at_least("endurance", "Endurance of flash drives, in drive writes a day over the warranty", 1, "", "should");
    if (cluster_.working_storage().tier->role != StorageTier::Role::kLocal)
      add("must", "redundancy", "No loss of shared data when any two drives fail");
  }

  void add_room() {
    section("Racks, power and cooling", "room");
    const double kw = purchase_.nameplate / kKilowatt;
    at_most("kw", "Nameplate power of all that is delivered", plan_.site.max_it_kw.value_or(std::ceil(1.15 * kw)), "kW",
            plan_.site.max_it_kw ? "must" : "should");
    if (std::ranges::any_of(purchase_.bill, [](const BillLine& line) { return line.item == "Rack"; }) ||
        cluster_.nodes() > 1) {
      const int racks = count_racks(purchase_.racks);
      at_most("racks", fmt::format("Racks of {} units, with metered power distribution on two feeds", site_.rack_units),
              site_.max_racks.value_or(racks + groups_of(racks, 4)), "", site_.max_racks ? "must" : "should");
      at_most("rack_kw", "Nameplate power in any one rack", site_.rack_limit / kKilowatt, "kW");
      at_most("rack_kg", "Weight of equipment in any one rack", site_.rack_kg, "kg",
              site_.limits_weight ? "must" : "should");
    }
    add("must", "cooling",
        fmt::format("Full load without thermal throttling, with the site's cooling: {}",
                    lowercase(site_.cooling->name)));
    if (std::ranges::any_of(purchase_.bill,
                            [](const BillLine& line) { return line.item.starts_with("Cooling plant"); }))
      add("must", "plant", "A cooling plant for the nameplate power of all that is delivered");
  }

  void add_services() {
    section("Software", "software");
    add("must", "linux",
        "A Linux with security updates throughout the warranty, with GPU drivers and libraries for collective "
        "communication");
    add("must", "slurm", "Slurm, with accounting, fair share, and scheduling of single GPUs");
    add("must", "containers", "Containers that users can run with GPUs and without privileges");
    add("must", "monitoring", "Monitoring of the use, temperature, power and errors of each GPU, with alerts");
    add("must", "directory", "Login through the site's directory");
    section("Warranty and delivery", "service");
    at_least("warranty", "Warranty on all parts, with labour on site",
             plan_.finance.warranty_years.value_or(catalog_.rules.warranty_years.value()), "years");
    at_most("response", "Time to begin a repair", 1, "working days", "should");
    const double weeks = std::ceil(plan_.finance.lead_months * (kYear / kWeek) / 12);
    at_most("delivery", "Time from the order to readiness for acceptance", weeks > 0 ? weeks : 26, "weeks",
            weeks > 0 ? "must" : "should");
    add("must", "installation", "Delivery, installation, cabling, labelling and documentation");
    add("should", "training", "Training for the administrators");
    add("option", "extension", "Support for each further year, at a fixed price");
  }

  void add_acceptance() {
    section("Acceptance", "acceptance");
    add("must", "rates",
        "Every node shows the measured rates above on site, under rackcast-probe. For GPUs on which that does not run, "
        "an agreed equivalent benchmark is used");
    if (cluster_.gpus() > cluster_.nodes())
      add("must", "spread",
          fmt::format("No GPU is over {} slower than the others in its node",
                      percent(catalog_.rules.acceptance_spread.value())));
    add("must", "health",
        "Under full load, every GPU has its whole link width and power limit, and shows no throttling by heat and no "
        "uncorrected memory error");
    add("should", "burn_in", "All nodes run at full load for 72 hours without a fault");
  }

  const Plan& plan_;
  const Catalog& catalog_;
  Purchase purchase_;
  const Cluster& cluster_;
  Site site_;
  Requirements out_;
  std::string title_, prefix_;
  int section_ = 0, line_ = 0;
};

}  // namespace

std::string Requirement::bound() const {
  if (!least && !most) return {};
  const double value = least.value_or(most.value_or(0));
  const std::string figure = value == std::floor(value) ? grouped(value) : fmt::format("{:.4g}", value);
  return std::string(trimmed(
      fmt::format("{} {} {}", least ? "at least" : "at most", figure,
                  value == 1 && unit.ends_with("s") && unit.size() > 4 ? unit.substr(0, unit.size() - 1) : unit)));
}

Requirements requirements_of(const Plan& plan, const Candidate& candidate, const Catalog& catalog) {
  return Drafter(plan, candidate, catalog).draft();
}

}  // namespace rackcast
