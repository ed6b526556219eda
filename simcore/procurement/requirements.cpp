#include "simcore/procurement/requirements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/purchase.hpp"

namespace rackcast {
namespace {

using enum Obligation;

constexpr std::array kObligationNames{"must", "should", "option"};

/// Rounds down to three significant digits, so that any node that passes acceptance also meets the requirement.
double rounded_down(double value) {
  const double step = std::pow(10, std::floor(std::log10(std::max(value, 1e-3))) - 2);
  return to_number(fmt::format("{:.3g}", std::floor(value / step + 1e-9) * step)).value_or(value);
}

std::string neutral_description(const StorageTier& tier) {
  switch (tier.role) {
    case StorageTier::Role::kLocal: return "Node-local flash storage";
    case StorageTier::Role::kShared: return "Shared file system";
    case StorageTier::Role::kScaleOut: return "Scale-out shared storage";
    case StorageTier::Role::kArchive: break;
  }
  return "Archive storage";
}

class RequirementDrafter {
 public:
  RequirementDrafter(const Plan& plan, const Candidate& candidate, const Catalog& catalog)
      : plan_(plan),
        catalog_(catalog),
        purchase_(evaluate_purchase(plan, candidate, catalog)),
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
    return std::move(result_);
  }

 private:
  /// Starts a section. It gets a number with its first requirement, so that an empty section leaves no gap.
  void section(const std::string& title, const std::string& prefix) {
    title_ = title;
    prefix_ = prefix;
    line_ = 0;
  }
  Requirement& add(Obligation obligation, const std::string& key, const std::string& text) {
    if (line_ == 0) ++section_;
    return result_.lines.emplace_back(Requirement{title_, fmt::format("{}.{}", section_, ++line_), prefix_ + '.' + key,
                                                  obligation_name(obligation), text});
  }
  void at_least(const std::string& key, const std::string& text, double least, const std::string& unit = "",
                Obligation obligation = kMust) {
    Requirement& line = add(obligation, key, text);
    line.least = least;
    line.unit = unit;
  }
  void at_most(const std::string& key, const std::string& text, double most, const std::string& unit = "",
               Obligation obligation = kMust) {
    Requirement& line = add(obligation, key, text);
    line.most = most;
    line.unit = unit;
  }

  [[nodiscard]] Minimums minimum_rates(const NodeGroup& group) const {
    Minimums minimums = plan_.minimums;
    minimums.merge(catalog_minimums(*group.gpu, group.spec.gpus_per_node, catalog_));
    return minimums;
  }

  void add_nodes(const NodeGroup& group, std::size_t index) {
    const Gpu& gpu = *group.gpu;
    section(cluster_.groups.size() == 1 ? "GPU nodes" : fmt::format("GPU nodes, type {}", index),
            fmt::format("nodes{}", index));
    at_least("count", "Number of identical nodes", group.spec.count);
    at_least("gpus", "GPUs per node", group.spec.gpus_per_node);
    if (group.spec.gpu_slots > group.spec.gpus_per_node)
      at_least("slots", "GPU slots per node, with power and cooling", group.spec.gpu_slots.value_or(0));
    at_least("cores", "CPU cores per node", group.cpus);
    at_least("memory", "ECC main memory per node", std::floor(group.memory / kMebibyte / 1024 + 0.5), "GB");
    at_least("vram", "ECC memory per GPU", std::floor(gpu.vram_gb.value()), "GB");
    const Minimums minimums = minimum_rates(group);
    for (const MinimumTerm& term : minimum_terms()) {
      const std::string_view key = term.key;
      // Most workloads do not need double precision, and requiring it would exclude many GPUs.
      Obligation obligation = key == "fp64_tflops" && !plan_.minimums.contains(term.key) ? kShould : kMust;
      const bool is_per_gpu = key.ends_with("tflops") || key == "memory_gbs" || key.ends_with("gpu_gbs");
      if (minimums.contains(term.key))
        at_least(term.key, fmt::format("{}, as measured{}", term.name, is_per_gpu ? " on each GPU" : ""),
                 rounded_down(minimums.at(term.key)), term.unit, obligation);
    }
    add(kMust, "management", "Remote management of power and console, on a dedicated port");
    if (group.spec.count > 1) add(kShould, "power_supplies", "Redundant, hot-swappable power supplies");
    add(kOption, "more", "A fixed price for additional identical nodes, valid for twelve months");
    check_competition(group, minimums);
  }

  /// Reports requirements that at most one GPU in the catalogue meets. A GPU is judged by its expected rate, before the
  /// acceptance margin is taken off.
  void check_competition(const NodeGroup& group, const Minimums& minimums) {
    std::map<std::string, int> products_meeting;
    int products_meeting_all = 0;
    for (const Gpu& other : catalog_.gpus.records) {
      const Minimums rates = catalog_minimums(other, group.spec.gpus_per_node, catalog_);
      bool all = other.vram_gb.value() >= std::floor(group.gpu->vram_gb.value());
      products_meeting[prefix_ + ".vram"] += all ? 1 : 0;
      for (const char* key : {"matmul_tflops", "fp32_tflops", "memory_gbs", "all_reduce_gbs", "peer_gbs"}) {
        if (!minimums.contains(key)) continue;
        const bool meets =
            rates.contains(key) && rates.at(key) / catalog_.rules.acceptance_share.value() >= minimums.at(key);
        products_meeting[prefix_ + '.' + key] += meets ? 1 : 0;
        all &= meets;
      }
      products_meeting_all += all ? 1 : 0;
    }
    const std::size_t earlier_findings = result_.findings.size();
    for (const Requirement& line : result_.lines) {
      const auto products = products_meeting.find(line.key);
      if (products == products_meeting.end() || products->second > 1) continue;
      result_.findings.push_back(
          {code::kRestrictiveRequirement,
           Severity::kWarning,
           "minimums",
           {{"products", static_cast<double>(products->second)}, {"number", line.number}, {"bound", line.bound()}}});
    }
    if (result_.findings.size() == earlier_findings && products_meeting_all <= 1)
      result_.findings.push_back(
          {code::kRestrictiveSection,
           Severity::kWarning,
           "minimums",
           {{"products", static_cast<double>(products_meeting_all)}, {"section", static_cast<double>(section_)}}});
  }

  void add_network() {
    if (cluster_.nodes() == 1) return;
    section("Network", "network");
    const Fabric& fabric = *cluster_.fabric;
    const int nics = std::ranges::min(cluster_.groups, {}, &NodeGroup::nics).nics;
    at_least("gbps", "Compute network bandwidth per node, over all its ports", nics * fabric.nic_gbps.value(), "Gb/s");
    if (fabric.rdma) add(kMust, "rdma", "Lossless remote direct memory access (RDMA) between GPU nodes");
    at_most("oversubscription", "Oversubscription ratio between switches (n:1)", cluster_.oversubscription);
    if (cluster_.storage_fabric != nullptr)
      at_least("storage_gbps", "Bandwidth per node on a separate storage network",
               cluster_.storage_fabric->nic_gbps.value(), "Gb/s");
    add(kMust, "management", "A separate management network that reaches every device");
    add(kMust, "complete", "All switches, adapters, optics and cables");
    if (cluster_.management_nodes > 0) at_least("management_nodes", "Management nodes", cluster_.management_nodes);
    if (cluster_.login_nodes > 0) at_least("login_nodes", "Login nodes", cluster_.login_nodes);
    add(kShould, "spare", "Spare switch ports for 25% more nodes");
  }

  void add_storage() {
    section("Storage", "storage");
    for (std::size_t index = 0; index < cluster_.storage.size(); ++index) {
      const Storage& storage = cluster_.storage[index];
      if (storage.spec.owned) continue;
      at_least(fmt::format("tb{}", index + 1), neutral_description(*storage.tier) + ", total usable capacity",
               storage.spec.tb, "TB");
      if (storage.tier->role == StorageTier::Role::kArchive) continue;
      at_least(fmt::format("read{}", index + 1),
               neutral_description(*storage.tier) + ", aggregate sequential read throughput",
               rounded_down(catalog_.rules.acceptance_share.value() * storage.throughput.value() / 1e9), "GB/s");
    }
    if (line_ == 0) return;
    at_least("endurance", "Endurance of flash drives, in drive writes per day over the warranty", 1, "", kShould);
    if (cluster_.working_storage().tier->role != StorageTier::Role::kLocal)
      add(kMust, "redundancy", "No loss of shared data when any two drives fail");
  }

  void add_room() {
    section("Racks, power and cooling", "room");
    const double kw = purchase_.nameplate / kKilowatt;
    at_most("kw", "Total nameplate power of the delivered equipment",
            plan_.site.max_it_kw.value_or(std::ceil(1.15 * kw)), "kW", plan_.site.max_it_kw ? kMust : kShould);
    if (cluster_.nodes() > 1) {
      const int racks = count_racks(purchase_.racks);
      at_most("racks", fmt::format("Racks of {} units, with metered power distribution on two feeds", site_.rack_units),
              site_.max_racks.value_or(racks + groups_of(racks, 4)), "", site_.max_racks ? kMust : kShould);
      at_most("rack_kw", "Nameplate power in any one rack", site_.rack_limit / kKilowatt, "kW");
      at_most("rack_kg", "Weight of equipment in any one rack", site_.rack_kg, "kg",
              site_.limits_weight ? kMust : kShould);
    }
    add(kMust, "cooling",
        fmt::format("Full load without thermal throttling, with the site's cooling: {}",
                    lowercase(site_.cooling->name)));
    // As in the bill of materials, a colocation provides cooled air but no water.
    if (site_.own_room || site_.cooling->id != "air")
      add(kMust, "plant", "A cooling plant for the total nameplate power of the delivered equipment");
  }

  void add_services() {
    section("Software", "software");
    add(kMust, "linux",
        "A Linux distribution with security updates throughout the warranty, GPU drivers and collective communication "
        "libraries");
    add(kMust, "slurm", "Slurm, with accounting, fair share, and scheduling of single GPUs");
    add(kMust, "containers", "Containers that users can run with GPUs and without privileges");
    add(kMust, "monitoring", "Monitoring of the use, temperature, power and errors of each GPU, with alerts");
    add(kMust, "directory", "Login through the site's directory service");
    section("Warranty and delivery", "service");
    at_least("warranty", "Warranty on all parts, with labour on site",
             plan_.finance.warranty_years.value_or(catalog_.rules.warranty_years.value()), "years");
    at_most("response", "Time to begin a repair", 1, "working days", kShould);
    const double weeks = std::ceil(plan_.finance.lead_months * (kYear / kWeek) / 12);
    at_most("delivery", "Time from the order to readiness for acceptance", weeks > 0 ? weeks : 26, "weeks",
            weeks > 0 ? kMust : kShould);
    add(kMust, "installation", "Delivery, installation, cabling, labelling and documentation");
    add(kShould, "training", "Training for the administrators");
    add(kOption, "extension", "Support for each further year, at a fixed price");
  }

  void add_acceptance() {
    section("Acceptance", "acceptance");
    add(kMust, "rates",
        "Every node achieves the measured rates above on site, in rackcast-probe. For GPUs that it does not support, "
        "an agreed equivalent benchmark is used");
    if (cluster_.gpus() > cluster_.nodes())
      add(kMust, "spread",
          fmt::format("No GPU is more than {} slower than the others in its node",
                      percent(catalog_.rules.acceptance_spread.value())));
    add(kMust, "health",
        "Under full load, every GPU has its full link width and power limit, and shows no thermal throttling and no "
        "uncorrected memory error");
    add(kShould, "burn_in", "All nodes run at full load for 72 hours without a fault");
  }

  const Plan& plan_;
  const Catalog& catalog_;
  Purchase purchase_;
  const Cluster& cluster_;
  Site site_;
  Requirements result_;
  std::string title_, prefix_;
  int section_ = 0, line_ = 0;
};

}  // namespace

const char* obligation_name(Obligation obligation) { return kObligationNames.at(static_cast<std::size_t>(obligation)); }

Obligation obligation_named(std::string_view name) {
  return name == obligation_name(kMust) ? kMust : name == obligation_name(kShould) ? kShould : kOption;
}

std::optional<std::string> Requirement::starts_node_group() const {
  if (!key.ends_with(".count")) return std::nullopt;
  return key.substr(0, key.find('.') + 1);
}

std::string Requirement::bound() const {
  if (!least && !most) return {};
  const double value = least.value_or(most.value_or(0));
  const std::string figure = value == std::floor(value) ? grouped(value) : fmt::format("{:.4g}", value);
  return std::string(trimmed(
      fmt::format("{} {} {}", least ? "at least" : "at most", figure,
                  value == 1 && unit.ends_with("s") && unit.size() > 4 ? unit.substr(0, unit.size() - 1) : unit)));
}

std::string Requirement::text_with_bound() const { return least || most ? text + ": " + bound() : text; }

Requirements draft_requirements(const Plan& plan, const Candidate& candidate, const Catalog& catalog) {
  return RequirementDrafter(plan, candidate, catalog).draft();
}

double approximate_jobs_per_year(const Audit& workload) {
  const double jobs = static_cast<double>(workload.jobs) * kYear.value() / std::max(workload.span_s, kDay.value());
  return to_number(fmt::format("{:.2g}", jobs)).value_or(0);
}

}  // namespace rackcast
