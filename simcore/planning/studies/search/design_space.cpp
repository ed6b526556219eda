#include "simcore/planning/studies/search/design_space.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "hardware_db/support/limits.hpp"
#include "simcore/planning/comparison/starter.hpp"

namespace rackcast {
namespace {

constexpr double kLightestLoad = 0.15;  // designs with a lighter load are tried only to use up a budget
constexpr double kHeaviestLoad = 2;     // the heaviest load that is tried, which needs a burst rule
constexpr const char* kLocalTier = "local-nvme";

/// Returns every count in a short range, and otherwise `steps` counts in a geometric series.
std::set<int> node_counts(int least, int most, int steps) {
  std::set<int> counts;
  for (int step = 0; step < steps && least + step <= most; ++step) {
    const double spread = least * std::pow(static_cast<double>(most) / least, step / (steps - 1.0));
    counts.insert(std::max(least + step, static_cast<int>(std::lround(most - least < steps ? 0 : spread))));
  }
  return counts;
}

std::string name_of(const Candidate& design) {
  std::string name;
  int nodes = 0;
  for (const NodeGroupSpec& group : design.cluster.nodes) {
    name += fmt::format("{}{} x {} {}{}", name.empty() ? "" : " + ", group.count, group.gpus_per_node, group.gpu,
                        group.owned ? " (owned)" : "");
    nodes += group.count;
  }
  if (nodes > 1) name += ", " + design.cluster.fabric.value_or(kDefaultFabric);
  if (!design.cluster.storage.empty()) name += ", " + design.cluster.storage.front().tier;
  return design.burst ? fmt::format("{}, burst after {} h", name, design.burst->after_wait_hours) : name;
}

template <typename Item>
std::vector<Item> or_default(const std::vector<Item>& given, const std::vector<Item>& defaults) {
  return given.empty() ? defaults : given;
}

/// Returns up to `most` keys, those with the lowest values.
template <typename Key>
std::vector<Key> lowest(const std::map<Key, double>& values, std::size_t most) {
  std::vector<Key> keys(values.size());
  std::ranges::transform(values, keys.begin(), [](const auto& entry) { return entry.first; });
  std::ranges::stable_sort(keys, {}, [&](const Key& key) { return values.at(key); });
  keys.resize(std::min(most, keys.size()));
  return keys;
}

}  // namespace

DesignLimits DesignLimits::of(const Plan& plan) {
  const auto& hours = plan.search.wait_hours;
  return {plan.budget, plan.site.max_it_kw, plan.site.max_racks, plan.search.min_vram_gb,
          hours ? std::optional(*hours * kHour.value()) : std::nullopt};
}

bool DesignLimits::admits(const Sketch& sketch) const {
  return sketch.buildable && sketch.due <= budget.value_or(sketch.due) && sketch.kw <= kw.value_or(sketch.kw) &&
         sketch.racks <= racks.value_or(sketch.racks) && sketch.least_vram_gb >= vram_gb.value_or(0);
}

bool could_carry(const Candidate& candidate, const Sketch& sketch) {
  // A scheduler may give each kind of node the jobs that suit it, which the sketch does not.
  const double heaviest = candidate.burst ? kHeaviestLoad : candidate.cluster.nodes.size() > 1 ? 1.1 : 1;
  return sketch.fits_work && sketch.load <= heaviest;
}

DesignSpace::DesignSpace(const Evaluation& evaluation, const Sketcher& sketcher, const DesignLimits& limits)
    : evaluation_(evaluation), sketcher_(sketcher), limits_(limits), spec_(evaluation.plan().search) {
  const std::vector<Candidate>& own = evaluation.plan().candidates;
  if (!own.empty()) {
    kept_.gpu_sharing = own.front().gpu_sharing;
    std::ranges::copy_if(own.front().cluster.nodes, std::back_inserter(kept_.cluster.nodes), &NodeGroupSpec::owned);
  }
  choose_node_types();
  choose_storage();
  if (!spec_.burst) return;
  // The plan's own burst rule supplies the accounts and the monthly cap.
  const auto with_rule = std::ranges::find_if(own, [](const Candidate& c) { return c.burst.has_value(); });
  BurstRule rule = with_rule == own.end() ? BurstRule{} : with_rule->burst.value_or(BurstRule{});
  const double default_hours = std::min(rule.after_wait_hours, 0.75 * spec_.wait_hours.value_or(kNever.value()));
  for (const double hours : or_default(spec_.burst_after_hours, {default_hours})) {
    rule.after_wait_hours = hours;
    rules_.emplace_back(rule);
  }
}

void DesignSpace::choose_node_types() {
  const auto add = [this](NodeGroupSpec type) {
    type.count = 1;
    const bool is_known = std::ranges::any_of(types_, [&](const NodeGroupSpec& other) {
      return other.gpu == type.gpu && other.gpus_per_node == type.gpus_per_node;
    });
    const bool is_wanted =
        std::ranges::count(or_default(spec_.gpus, {type.gpu}), type.gpu) > 0 &&
        std::ranges::count(or_default(spec_.gpus_per_node, {type.gpus_per_node}), type.gpus_per_node) > 0;
    if (!type.owned && !is_known && is_wanted) types_.push_back(type);
  };
  for (const Candidate& candidate : evaluation_.plan().candidates)
    std::ranges::for_each(candidate.cluster.nodes, add);  // these keep their quoted prices
  for (const std::string& gpu : or_default(spec_.gpus, current_gpus())) {
    const bool is_card = evaluation_.hardware().gpus.at(gpu).is_card;
    for (const int per_node : or_default(spec_.gpus_per_node, is_card ? std::vector{1, 2, 4, 8} : std::vector{4, 8}))
      add({gpu, per_node});
  }
}

void DesignSpace::choose_storage() {
  const std::vector<Candidate>& own = evaluation_.plan().candidates;
  if (!own.empty() && !own.front().cluster.storage.empty()) {
    working_ = resolve_cluster(own.front().cluster, evaluation_.hardware()).working_storage().spec;
    kept_.cluster.storage = own.front().cluster.storage;
    std::erase(kept_.cluster.storage, *working_);
  }
  const Demand& demand = evaluation_.demand();
  const StorageSpec working = working_.value_or(StorageSpec{});
  working_tb_ = spec_.storage_tb.value_or(
      std::max(working.tb, std::ceil(1.25 * (demand.datasets_tb + demand.checkpoints_tb) + 1)));
  // Storage is modelled by its throughput alone, which overrates hard disks, so they are tried only on request.
  std::vector<std::string> defaults{"nfs-nvme", "parallel-flash", kLocalTier};
  if (working_ && std::ranges::count(defaults, working.tier) == 0) defaults.push_back(working.tier);
  const std::vector<std::string> tiers = working.owned ? std::vector{working.tier} : or_default(spec_.tiers, defaults);
  for (const std::string& tier : tiers) {
    for (const std::string& fabric :
         or_default<std::string>(spec_.fabrics, {kDefaultFabric, "roce-400", "roce-100", "tcp-25"}))
      settings_.push_back({fabric, tier});
  }
}

DesignSpace::Counts DesignSpace::counts_for(const NodeGroupSpec& type) const {
  const Demand& demand = evaluation_.demand();
  const SpeedModel model(evaluation_.hardware(), *demand.classes);
  const Gpu& gpu = evaluation_.hardware().gpus.at(type.gpu);
  double busy = 0;  // the mean number of busy GPUs, on a perfect network
  double nodes = 1;
  for (const JobKind& kind : demand.kinds) {
    busy += kind.gpus * (kind.runtime / demand.span) * model.slowdown(*kind.job_class, gpu) /
            model.slowdown(*kind.job_class, *demand.recorded_gpu);
    nodes = std::max(nodes, kind.gpus * std::ceil(kind.vram_gb / gpu.vram_gb.value()) / type.gpus_per_node);
  }
  busy /= type.gpus_per_node;
  const double for_services = 16.0 * static_cast<double>(evaluation_.plan().services.size()) / type.gpus_per_node;
  const double enough = std::ceil(std::max(busy / kLightestLoad, 2 * nodes) + for_services);
  const int most = spec_.max_nodes.value_or(static_cast<int>(std::min<double>(limit::kNodesInGroup, enough)));
  // Start at half of the fewest nodes that could carry the work, because communication may hide a slow GPU's time.
  return {kept_.cluster.nodes.empty() ? static_cast<int>(std::clamp<double>(busy / kHeaviestLoad / 2, 1, most)) : 1,
          most};
}

Candidate DesignSpace::assemble(const std::vector<NodeGroupSpec>& bought, const Setting& setting) const {
  Candidate design = kept_;
  ClusterSpec& cluster = design.cluster;
  cluster.nodes.insert(cluster.nodes.begin(), bought.begin(), bought.end());
  if (cluster.nodes.size() > 1 || bought.front().count > 1) cluster.fabric = setting.fabric;
  StorageSpec storage = working_ && working_->tier == setting.tier ? *working_ : StorageSpec{setting.tier};
  if (!storage.owned) storage.tb = working_tb_;
  std::erase_if(cluster.storage, [&](const StorageSpec& other) { return other.tier == setting.tier; });
  cluster.storage.insert(cluster.storage.begin(), storage);
  return design;
}

int DesignSpace::most_within_limits(std::vector<NodeGroupSpec> bought, const Setting& setting) const {
  int within = 0;
  for (int beyond = bought.back().count + 1; beyond - within > 1;) {
    const int count = bought.back().count = std::min((within + beyond) / 2, 2 * within + 1);
    (limits_.admits(sketcher_.measure(assemble(bought, setting))) ? within : beyond) = count;
  }
  return within;
}

void DesignSpace::add_with_each_rule(const Candidate& design, std::vector<Candidate>& all) const {
  // Nodes cannot share local drives, so several nodes use them only if the plan asks for it.
  const bool is_local = design.cluster.storage.front().tier == kLocalTier;
  if (is_local && design.cluster.fabric && spec_.tiers.empty() && working_.value_or(StorageSpec{}).tier != kLocalTier)
    return;
  for (const auto& rule : rules_) {
    all.push_back(design);
    all.back().burst = rule;
    all.back().name = name_of(all.back());
  }
}

void DesignSpace::add_uniform(NodeGroupSpec type, const Setting& setting, std::vector<Candidate>& all) const {
  const Counts useful = counts_for(type);
  const bool is_small =
      type.gpus_per_node < 4 && spec_.gpus_per_node.empty();  // a workstation, which is not bought in numbers
  type.count = is_small ? 1 : spec_.max_nodes.value_or(limits_.budget ? limit::kNodesInGroup : useful.most);
  const int most = most_within_limits({type}, setting);
  std::set<int> counts = node_counts(useful.least, std::min(most, useful.most), 20);
  counts.merge(node_counts(useful.most, most, 4));
  for (const int count : counts) {
    type.count = count;
    add_with_each_rule(assemble({type}, setting), all);
  }
}

void DesignSpace::add_mixes(NodeGroupSpec first, NodeGroupSpec second, const Setting& setting,
                            std::vector<Candidate>& all) const {
  const int most_nodes = spec_.max_nodes.value_or(limit::kNodesInGroup);
  first.count = std::min(counts_for(first).most, most_nodes - 1);
  for (const int count : node_counts(1, most_within_limits({first}, setting), 5)) {
    first.count = count;
    second.count = std::min(counts_for(second).most, most_nodes - count);
    for (const int other : node_counts(1, most_within_limits({first, second}, setting), 5)) {
      second.count = other;
      add_with_each_rule(assemble({first, second}, setting), all);
    }
  }
}

std::vector<Candidate> DesignSpace::mixes_of(const std::vector<SketchedDesign>& uniform) const {
  using Type = std::pair<std::string, int>;
  std::map<Type, double> any_type;  // by the lowest price of capacity
  std::map<Type, double> able_type;
  std::map<Setting, double> settings;
  const auto lower = [](auto& prices, const auto& key, double price) {
    double& lowest_price = prices.try_emplace(key, price).first->second;
    lowest_price = std::min(lowest_price, price);
  };
  for (const auto& [design, sketch] : uniform) {
    if (sketch.capacity <= 0) continue;
    const Type type{design.cluster.nodes.front().gpu, design.cluster.nodes.front().gpus_per_node};
    lower(any_type, type, sketch.due / sketch.capacity);
    if (sketch.fits_work) lower(able_type, type, sketch.due / sketch.capacity);
    if (design.cluster.fabric)
      lower(settings, Setting{design.cluster.fabric, design.cluster.storage.front().tier},
            sketch.due / sketch.capacity);
  }
  std::set<Type> chosen;
  for (const auto* prices : {&any_type, &able_type})
    std::ranges::copy(lowest(*prices, 4), std::inserter(chosen, chosen.end()));
  std::vector<NodeGroupSpec> types = types_;
  std::erase_if(types, [&](const NodeGroupSpec& type) { return !chosen.contains({type.gpu, type.gpus_per_node}); });
  std::vector<Candidate> mixes;
  for (auto first = types.begin(); first != types.end(); ++first) {
    for (auto second = first + 1; second != types.end(); ++second) {
      for (const Setting& setting : settings.empty() ? settings_ : lowest(settings, 4))
        add_mixes(*first, *second, setting, mixes);
    }
  }
  return mixes;
}

std::vector<SketchedDesign> DesignSpace::designs() const {
  std::vector<SketchedDesign> designs;
  std::set<std::string> names;
  const auto add = [&](std::vector<Candidate> more) {
    std::erase_if(more, [&](const Candidate& design) { return !names.insert(design.name).second; });
    const std::vector<Sketch> sketches = sketcher_.sketch(more);
    for (std::size_t index = 0; index < more.size(); ++index)
      designs.push_back({std::move(more[index]), sketches[index]});
  };
  // The plan's own candidates compete only if the search is not narrowed.
  const bool is_open = spec_.gpus.empty() && spec_.gpus_per_node.empty() && spec_.fabrics.empty() &&
                       spec_.tiers.empty() && !spec_.max_nodes;
  std::vector<Candidate> own = evaluation_.plan().candidates;
  std::erase_if(own, [&](const Candidate& c) {
    return !is_open || (c.burst && !spec_.burst) || (c.cluster.nodes.size() > 1 && !spec_.mixes);
  });
  add(own);
  std::vector<Candidate> uniform;
  for (const NodeGroupSpec& type : types_) {
    for (const Setting& setting : settings_) add_uniform(type, setting, uniform);
  }
  const auto first = std::ssize(designs);
  add(std::move(uniform));
  if (spec_.mixes) add(mixes_of({designs.begin() + first, designs.end()}));
  return designs;
}

std::optional<Candidate> DesignSpace::resized(Candidate candidate, int more_nodes) {
  const auto group = std::ranges::find(candidate.cluster.nodes, false, &NodeGroupSpec::owned);
  if (group == candidate.cluster.nodes.end() || group->count + more_nodes < 1) return std::nullopt;
  group->count += more_nodes;
  candidate.name = name_of(candidate);
  return candidate;
}

}  // namespace rackcast
