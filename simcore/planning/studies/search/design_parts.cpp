#include "simcore/planning/studies/search/design_parts.hpp"

#include <algorithm>
#include <cmath>

#include "simcore/planning/comparison/verdict/rent_option.hpp"
#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/studies/search/roadmap.hpp"

namespace rackcast {
namespace {

constexpr double kStorageHeadroom = 1.25;  // file systems slow down when they are over 80% full

bool is_local_tier(const StorageSpec& storage) { return storage.tier == roadmap::kLocalTier; }

}  // namespace

DesignParts::DesignParts(const Evaluation& evaluation) : evaluation_(evaluation), plan_(evaluation.plan()) {
  if (!plan_.candidates.empty()) {
    const Candidate& first = plan_.candidates.front();
    kept_.gpu_sharing = first.gpu_sharing;
    std::ranges::copy_if(first.cluster.nodes, std::back_inserter(kept_.cluster.nodes), [&](const NodeGroupSpec& group) {
      return group.owned || (!group.has_gpus() && !plan_.existing);
    });
  }
  if (plan_.existing) estate_nodes_ = roadmap::count_gpu_nodes(*plan_.existing);
  owns_nodes_ = estate_nodes_ + roadmap::count_gpu_nodes(kept_) > 0;
  choose_storage();
  choose_fabrics();
  choose_rules();
}

double DesignParts::data_tb(int year) const {
  const Demand& demand = evaluation_.demand();
  return demand.datasets_tb + demand.checkpoints_tb * evaluation_.forecaster().demand_factor(year);
}

void DesignParts::choose_storage() {
  const SearchSpec& spec = plan_.search;
  const Candidate* source = plan_.existing             ? &*plan_.existing
                            : plan_.candidates.empty() ? nullptr
                                                       : plan_.candidates.data();
  if (source != nullptr && !source->cluster.storage.empty() && !source->cluster.nodes.empty()) {
    const Cluster cluster = resolve_cluster(undated(source->cluster), evaluation_.hardware());
    if (!cluster.has_default_storage) working_ = cluster.working_storage().spec;
  }
  if (working_ && plan_.existing) working_->owned = true;
  if (source != nullptr && !plan_.existing) {
    kept_.cluster.storage = source->cluster.storage;
    std::erase_if(kept_.cluster.storage, [&](const StorageSpec& storage) {
      return working_ && !storage.owned && storage.tier == working_->tier;
    });
  }
  const StorageSpec working = working_.value_or(StorageSpec{});
  const double most_data = std::max(data_tb(1), data_tb(evaluation_.years()));
  working_tb_ = spec.storage_tb.value_or(std::max(working.tb, std::ceil(kStorageHeadroom * most_data + 1)));

  // Storage is modelled by its throughput alone, which overrates hard disks, so they are tried only on request.
  tiers_ =
      spec.tiers.empty() ? std::vector<std::string>{"nfs-nvme", "parallel-flash", roadmap::kLocalTier} : spec.tiers;
  if (working_ && spec.tiers.empty() && std::ranges::count(tiers_, working.tier) == 0) tiers_.push_back(working.tier);
  may_cache_ = std::ranges::count(tiers_, roadmap::kLocalTier) > 0;
  is_local_wanted_ = !spec.tiers.empty() || is_local_tier(working);
  // New nodes use the storage that the site has, and an estate that lists none has local scratch space.
  if (working.owned ? std::erase(tiers_, working.tier) > 0 : plan_.existing && spec.tiers.empty())
    tiers_.insert(tiers_.begin(), "");
  if (working.owned && source != nullptr) plan_top_up(source->cluster.storage);
}

/// Finds the first year in which the data outgrows the site's working storage, and how much it then needs to last.
void DesignParts::plan_top_up(const std::vector<StorageSpec>& owned) {
  const std::string tier = working_.value_or(StorageSpec{}).tier;
  for (int year = 1; year <= evaluation_.years(); ++year) {
    double held = 0;
    for (const StorageSpec& storage : owned) {
      if (storage.tier == tier && (storage.owned || plan_.existing) && year < storage.retire_year.value_or(year + 1))
        held += storage.tb;
    }
    const std::optional<double> wanted = plan_.search.storage_tb;
    if (held >= wanted.value_or(data_tb(year))) continue;
    // It is ordered in time to arrive before it is needed.
    const int order_year = year - static_cast<int>(std::ceil(plan_.finance.lead_months / 12));
    if (!top_up_) top_up_ = {.tier = tier, .buy_year = roadmap::as_buy_year(order_year)};
    top_up_->tb = std::max(top_up_->tb, std::ceil(wanted.value_or(kStorageHeadroom * data_tb(year)) - held));
  }
}

void DesignParts::choose_fabrics() {
  const std::vector<std::string>& given = plan_.search.fabrics;
  const std::vector<std::string> usual{kDefaultFabric, "roce-400", "roce-100", "tcp-25"};
  std::ranges::copy(given.empty() ? usual : given, std::back_inserter(fabrics_));
  if (!plan_.existing) return;
  if (std::erase(fabrics_, plan_.existing->cluster.fabric.value_or(kDefaultFabric)) > 0 || given.empty())
    fabrics_.insert(fabrics_.begin(), std::nullopt);
}

void DesignParts::choose_rules() {
  const SearchSpec& spec = plan_.search;
  if (!spec.burst) return;
  // The plan's own burst rule supplies the accounts and the monthly cap.
  const auto own = std::ranges::find_if(plan_.candidates, [](const Candidate& c) { return c.burst.has_value(); });
  const std::optional<BurstRule> of_estate = plan_.existing ? plan_.existing->burst : std::nullopt;
  BurstRule rule = (own == plan_.candidates.end() ? of_estate : own->burst).value_or(BurstRule{});
  double tightest = spec.wait_hours.value_or(kNever.value());
  for (const WaitTarget& target : plan_.targets) tightest = std::min(tightest, target.wait_hours);
  // The later jobs leave, the less is rented. An earlier threshold is worth its replays only if the plan has chosen it,
  // if waiting has a price, or if uploading the data could take up the rest of the target.
  const double latest = tightest < kNever.value() ? latest_burst_hours(tightest) : rule.after_wait_hours;
  const double upload_hours =
      evaluation_.demand().datasets_tb * 1000 * kGigabyte / evaluation_.costs().site.internet / kHour;
  std::vector usual{latest};
  if (rule.after_wait_hours < latest &&
      (own != plan_.candidates.end() || plan_.finance.wait_cost_per_hour > 0 || latest + upload_hours > tightest))
    usual.push_back(rule.after_wait_hours);
  for (const double hours : spec.burst_after_hours.empty() ? usual : spec.burst_after_hours) {
    rule.after_wait_hours = hours;
    if (rule != of_estate) rules_.emplace_back(rule);
  }
}

std::vector<std::string> DesignParts::tiers(int nodes, bool is_storage_bound) const {
  // A site that has working storage gets another kind only if its own is the bottleneck, or on request.
  if (tiers_.front().empty() && !is_storage_bound && plan_.search.tiers.empty()) return {""};
  std::vector<std::string> tiers = tiers_;
  const bool owns_shared = working_ && working_->owned && !is_local_tier(*working_);
  const bool is_local_ruled_out = owns_shared || (estate_nodes_ + nodes > 1 && !is_local_wanted_ && !is_storage_bound);
  if (is_local_ruled_out && tiers.size() > 1) std::erase(tiers, roadmap::kLocalTier);
  return tiers;
}

/// Returns the size of the drives with which each GPU node holds the largest dataset.
double DesignParts::local_tb(const Candidate& design) const {
  constexpr double kDriveBays = 8;
  double dataset_tb = 0;
  for (const JobKind& kind : evaluation_.demand().kinds) dataset_tb = std::max(dataset_tb, kind.job_class->dataset_tb);
  const double drive_tb = evaluation_.hardware().tiers.at(roadmap::kLocalTier).tb_per_unit.value();
  const double drives = std::clamp(std::ceil(dataset_tb / drive_tb), 1.0, kDriveBays);
  return std::ceil(drives * drive_tb * (estate_nodes_ + roadmap::count_gpu_nodes(design)));
}

bool DesignParts::is_working_storage(const StorageSpec& storage) const {
  const auto is_kept = [&](const StorageSpec& kept) { return kept.tier == storage.tier && kept.tb == storage.tb; };
  return !storage.owned && std::ranges::none_of(kept_.cluster.storage, is_kept);
}

Candidate DesignParts::with_tier(Candidate design, const std::string& tier) const {
  std::vector<StorageSpec>& storage = design.cluster.storage = kept_.cluster.storage;
  if (tier.empty()) return design;
  const bool is_local = tier == roadmap::kLocalTier;
  StorageSpec working{tier, working_tb_};
  if (working_ && working_->tier == tier) working.price_per_tb = working_->price_per_tb;
  if (is_local && !plan_.search.storage_tb && estate_nodes_ + roadmap::count_gpu_nodes(design) > 1)
    working.tb = std::max(working.tb, local_tb(design));
  std::erase_if(storage, [&](const StorageSpec& other) { return other.tier == tier && !other.owned; });
  storage.insert(storage.begin(), working);
  return design;
}

Candidate DesignParts::with_cache(Candidate design, int year) const {
  std::vector<StorageSpec>& storage = design.cluster.storage;
  double missing = local_tb(design);
  for (const StorageSpec& held : with_estate(plan_, design).cluster.storage)
    missing -= is_local_tier(held) ? held.tb : 0;
  if (missing > 0)
    storage.push_back({.tier = roadmap::kLocalTier, .tb = missing, .buy_year = roadmap::as_buy_year(year)});
  return design;
}

Candidate DesignParts::with_more_storage(Candidate design, int year) const {
  const Cluster cluster = resolve_cluster(undated(with_estate(plan_, design).cluster), evaluation_.hardware());
  const Storage& working = cluster.working_storage();
  const double unit_tb = working.tier->tb_per_unit.value();
  const double tb = cluster.capacity_tb(*working.tier);
  design.cluster.storage.push_back({.tier = working.spec.tier,
                                    .tb = std::ceil(2 * std::max(tb, unit_tb) - tb),
                                    .price_per_tb = working.spec.price_per_tb,
                                    .buy_year = roadmap::as_buy_year(year)});
  return design;
}

/// Orders storage together with nodes where that is in time, and never before the first nodes of an empty room.
void DesignParts::date_storage(Candidate& design) const {
  const std::set<int> years = roadmap::node_order_years(design);
  if (years.empty()) return;
  std::vector<StorageSpec>& storage = design.cluster.storage;
  if (!owns_nodes_) {
    int earliest = evaluation_.years();
    for (const StorageSpec& part : storage)
      earliest = std::min(earliest, part.owned ? earliest : part.buy_year.value_or(1));
    for (StorageSpec& part : storage) {
      if (!part.owned && part.buy_year.value_or(1) <= std::max(earliest, *years.begin()))
        part.buy_year = roadmap::as_buy_year(*years.begin());
    }
  }
  if (!top_up_) return;
  std::erase_if(storage, [&](const StorageSpec& part) {
    return !part.owned && part.tier == top_up_->tier && part.tb == top_up_->tb;
  });
  const auto replaces_it = [&](const StorageSpec& part) {
    return is_working_storage(part) && !is_local_tier(part) && part.tier != top_up_->tier;
  };
  if (std::ranges::any_of(storage, replaces_it)) return;
  StorageSpec& added = *storage.insert(storage.begin(), *top_up_);
  const auto later = years.upper_bound(added.buy_year.value_or(1));
  if (later != years.begin()) added.buy_year = roadmap::as_buy_year(*std::prev(later));
}

Candidate DesignParts::finish(Candidate design, bool was_single) const {
  roadmap::tidy(design);
  ClusterSpec& cluster = design.cluster;
  const int nodes = roadmap::count_gpu_nodes(design);
  if (plan_.existing ? nodes == 0 : nodes <= 1) cluster.fabric.reset();
  // A lone node outside the estate's fabric gets no switch, so the plainest fabric stands for them all.
  if (plan_.existing && nodes == 1 && cluster.fabric && plan_.search.fabrics.empty() && fabrics_.back() &&
      plan_.existing->cluster.storage_fabric != kSharedFabric)
    cluster.fabric = fabrics_.back();
  if (!plan_.existing && nodes > 1) {
    if (!cluster.fabric) cluster.fabric = fabrics_.front();
    const std::vector<std::string> allowed = tiers(nodes, false);
    if (was_single && !cluster.storage.empty() && is_local_tier(cluster.storage.front()) &&
        std::ranges::count(allowed, roadmap::kLocalTier) == 0)
      design = with_tier(std::move(design), allowed.front());
  }
  date_storage(design);
  design.name = roadmap::name_of(design, kept_.cluster.storage);
  return design;
}

Candidate DesignParts::unchanged() const {
  Candidate design = kept_;
  std::erase_if(design.cluster.storage, [](const StorageSpec& storage) { return !storage.owned; });
  return finish(std::move(design));
}

Candidate DesignParts::assemble(const std::vector<NodeGroupSpec>& bought, const DesignSetting& setting) const {
  Candidate design = kept_;
  design.cluster.nodes.insert(design.cluster.nodes.begin(), bought.begin(), bought.end());
  design.cluster.fabric = setting.fabric;
  design = with_tier(std::move(design), setting.tier);
  if (setting.has_cache) design = with_cache(std::move(design), 1);
  return finish(std::move(design));
}

}  // namespace rackcast
