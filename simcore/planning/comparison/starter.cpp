#include "simcore/planning/comparison/starter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/json_field.hpp"
#include "hardware_db/support/text.hpp"
#include "resources/resources.hpp"
#include "simcore/performance/speed.hpp"
#include "simcore/planning/comparison/purchase.hpp"
#include "workloads/readers/gzip.hpp"

namespace rackcast {
namespace {

constexpr double kComfortableLoad = 0.7;
constexpr int kFullNode = 8;

/// The properties of the workload that size a first design.
struct Need {
  JobClass job_class;
  const Gpu* recorded = nullptr;
  double mean_gpus = 0;
  int largest_job = 1;
};

Need need_of(const Plan& plan, double mean_gpus, double largest_job, const Catalog& catalog) {
  const WorkloadSpec& workload = plan.workload;
  const JobClasses classes = JobClasses::with(workload.classes);
  const double at_mid_life = std::pow(1 + workload.growth, (plan.years.value_or(kDefaultYears) - 1) / 2);
  Need need{classes.at(workload.generate ? workload.generate->groups.front().job_class
                                         : workload.job_class.value_or(kDefaultClass)),
            &catalog.gpus.at(workload.recorded_on.gpu.value_or(kDefaultRecordedGpu)), mean_gpus * at_mid_life,
            std::max(1, static_cast<int>(std::ceil(largest_job)))};
  need.job_class.vram_gb = vram_needed_gb(need.job_class, *need.recorded, 1);
  return need;
}

double slowdown_on(const Gpu& gpu, const Need& need, const Catalog& catalog) {
  const SpeedModel model(catalog, JobClasses::built_in());
  return model.slowdown(need.job_class, gpu) / model.slowdown(need.job_class, *need.recorded);
}

Candidate design(const Gpu& gpu, int gpus, const Need& need, const Catalog& catalog) {
  const int nodes = groups_of(gpus, kFullNode);
  const int per_node = gpu.is_card && nodes == 1 ? gpus : kFullNode;
  Candidate candidate{fmt::format("{} x {}", nodes * per_node, gpu.id), {{{gpu.id, per_node, nodes}}}};
  // Storage is sized by the workload rather than the design, so that all candidates have the same cloud cost.
  const double recorded_gpus = std::max<double>(need.largest_job, std::round(need.mean_gpus / kComfortableLoad));
  candidate.cluster.storage = {
      {nodes == 1 ? "local-nvme" : "nfs-nvme", recorded_gpus * catalog.rules.scratch_tb_per_gpu.value()}};
  if (nodes == 1) return candidate;
  candidate.cluster.fabric = need.largest_job > per_node ? kDefaultFabric : kDefaultStorageFabric;

  return candidate;
}

std::vector<Candidate> designs_for(const Plan& plan, const Need& need, const Catalog& catalog) {
  struct Option {
    Candidate candidate;
    const Gpu* gpu;
    int gpus;
    Money price;
  };
  std::vector<Option> options;
  for (const std::string& id : current_gpus()) {
    const Gpu& gpu = catalog.gpus.at(id);
    const double to_carry = need.mean_gpus * slowdown_on(gpu, need, catalog) / kComfortableLoad;
    // A job that does not fit one GPU's memory takes several GPUs, if its class allows that.
    const double spread = std::ceil(std::max(1.0, need.job_class.vram_gb / gpu.vram_gb.value()));
    const double gpus = std::max(std::ceil(to_carry), need.largest_job * spread);
    if ((spread > 1 && !need.job_class.divisible) || gpus > 16'000) continue;
    const Candidate candidate = design(gpu, static_cast<int>(gpus), need, catalog);
    const Purchase purchase = evaluate_purchase(plan, candidate, catalog);
    options.push_back({candidate, &gpu, purchase.cluster.gpus(), total(purchase.bill) * spread});
  }
  if (options.empty()) throw InputError("no standard design can run this workload. Describe a candidate yourself.");
  std::ranges::stable_sort(options, {}, &Option::price);
  const Option& cheapest = options.front();
  std::vector candidates{cheapest.candidate,
                         design(*cheapest.gpu, cheapest.gpus + groups_of(cheapest.gpus, 3), need, catalog)};
  // For multi-GPU jobs, the useful comparison is between PCIe cards and modules with their own interconnect.
  const auto other = std::find_if(options.begin() + 1, options.end(), [&](const Option& option) {
    return need.largest_job < 4 || option.gpu->is_card != cheapest.gpu->is_card;
  });
  if (other != options.end()) candidates.push_back(other->candidate);
  return candidates;
}

/// Chooses the provider at which a one-GPU job costs least, and the next two for comparison.
CloudSpec cloud_for(const Plan& plan, const Need& need, bool data_stays, const Catalog& catalog) {
  const Site site = resolve_site(plan.site, plan.currency.value_or(kDefaultCurrency), catalog);
  CloudSpec cloud{.residency = data_stays ? std::vector{plan.site.country.value_or("EU")} : std::vector<std::string>{}};
  std::vector<std::pair<double, std::string>> ranked;
  for (const std::string& provider : catalog.providers.ids()) {
    cloud.provider = provider;
    try {
      double least = kNever.value();
      for (const CloudOffer& offer : open_market(cloud, site, catalog).offers) {
        const Gpu& gpu = catalog.gpus.at(offer.gpu);
        if (gpu.vram_gb.value() >= need.job_class.vram_gb)
          least = std::min(least, offer.per_hour.value() * slowdown_on(gpu, need, catalog));
      }
      if (std::isfinite(least) || need.job_class.divisible) ranked.emplace_back(least, provider);
    } catch (const InputError&) {
      continue;  // this provider has no offer in the country
    }
  }
  if (ranked.empty()) {
    throw InputError(data_stays
                         ? "the catalogue has no cloud GPUs for this work in that country, so renting cannot be "
                           "priced. Allow the data to leave the country, to see what renting would cost."
                         : "the catalogue has no cloud GPU with that much memory. Give a smaller GPU memory per job.");
  }
  std::ranges::sort(ranked);
  cloud.provider = ranked.front().second;
  for (std::size_t next = 1; next < std::min<std::size_t>(3, ranked.size()); ++next)
    cloud.also.push_back(ranked[next].second);
  return cloud;
}

}  // namespace

std::vector<std::string> current_gpus() {
  const auto ids = JsonField::parse(resource("catalog/shortlist.json"), "shortlist.json").list("gpus");
  std::vector<std::string> gpus(ids.size());
  std::ranges::transform(ids, gpus.begin(), &JsonField::text);
  return gpus;
}

Plan first_plan(const Answers& answers, const Catalog& catalog) {
  Plan plan{.name = "Buy or rent?",
            .currency = catalog.currencies.at(answers.currency).id,
            .years = answers.years,
            .site{.country = catalog.countries.at(answers.country).id},
            .workload{.traces = answers.traces, .recorded_on{answers.gpu}, .growth = answers.growth}};
  WorkloadSpec& workload = plan.workload;
  if (answers.vram_gb) {
    const Gpu& gpu = catalog.gpus.at(answers.gpu);
    if (*answers.vram_gb > gpu.vram_gb.value())
      throw InputError(fmt::format(
          "a job cannot have used {} GB of one {}, which has {} GB. Name a larger GPU, or spread the job over several.",
          *answers.vram_gb, gpu.id, gpu.vram_gb.value()));
    workload.classes = {{.id = answers.job_class, .values{{"vram_gb", *answers.vram_gb}}}};
  }
  if (answers.traces.empty()) {
    const int users = std::clamp(static_cast<int>(answers.gpu_hours_per_month / 300), 5, 200);
    workload.generate = {.gpu_hours_per_month = answers.gpu_hours_per_month,
                         .groups{{"everyone", answers.job_class, 1, users, answers.largest_job}}};
  } else {
    workload.job_class = answers.job_class;
  }
  const Need need = need_of(plan, answers.gpu_hours_per_month * 12 * (kHour / kYear), answers.largest_job, catalog);
  plan.cloud = cloud_for(plan, need, answers.data_stays, catalog);
  if (answers.traces.empty()) plan.candidates = designs_for(plan, need, catalog);
  return plan;
}

std::vector<Candidate> suggest_candidates(const Plan& plan, const Audit& audit, const Catalog& catalog) {
  const double gpu_hours = audit.gpu_hours.value_or(0);
  if (gpu_hours == 0)
    throw InputError(
        "the jobs' use of GPUs is unknown or zero, so no cluster can be sized for them. Map a column to gpus.");
  return designs_for(plan, need_of(plan, gpu_hours / std::max(24.0, audit.span_s / 3600), audit.largest_job, catalog),
                     catalog);
}

const std::vector<std::string>& variation_axes() {
  static const std::vector<std::string> axes{"gpu", "nodes", "fabric", "storage"};
  return axes;
}

std::vector<std::string> variations(const Candidate& candidate, const std::string& axis, const Catalog& catalog) {
  const ClusterSpec& cluster = candidate.cluster;
  std::vector<std::string> values;
  if (axis == "gpu") {
    values = catalog.gpus.ids();
    std::erase(values, cluster.nodes.front().gpu);
  } else if (axis == "fabric") {
    values = catalog.fabrics.ids();
    std::erase(values, cluster.fabric.value_or(kDefaultFabric));
  } else if (axis == "storage") {
    for (const StorageTier& tier : catalog.tiers.records) {
      const bool its_own = !cluster.storage.empty() && tier.id == cluster.storage.front().tier;
      if (!its_own && tier.role != StorageTier::Role::kArchive) values.push_back(tier.id);
    }
  } else {
    const int now = cluster.nodes.front().count;
    const int step = groups_of(now, 4);
    for (const int count : {now - 2 * step, now - step, now + step, now + 2 * step, now + 4 * step}) {
      if (count > 0) values.push_back(std::to_string(count));
    }
  }
  return values;
}

Candidate varied(Candidate candidate, const std::string& axis, const std::string& value, const Catalog& catalog) {
  ClusterSpec& cluster = candidate.cluster;
  NodeGroupSpec& nodes = cluster.nodes.front();
  std::string change = value;
  if (axis == "gpu") {
    // A price, a server or a cap that was stated for the old GPU does not hold for the new one.
    nodes = {.gpu = value,
             .gpus_per_node = nodes.gpus_per_node,
             .count = nodes.count,
             .cpus = nodes.cpus,
             .memory_gb = nodes.memory_gb};
  } else if (axis == "nodes") {
    const double count = to_number(value).value_or(0);
    if (count < 1 || count > limit::kNodesInGroup || count != std::floor(count))
      throw InputError(fmt::format("found {}. Give a number of nodes from 1 to 20,000.", in_quotes(value)));
    nodes.count = static_cast<int>(count);
    change = counted(static_cast<std::size_t>(nodes.count), "node");
  } else if (axis == "fabric") {
    cluster.fabric = value;
    cluster.nics_per_node.reset();
  } else if (axis == "storage") {
    const double tb = resolve_cluster(cluster, catalog).storage.front().spec.tb;
    (cluster.storage.empty() ? cluster.storage.emplace_back() : cluster.storage.front()) = {value, tb};
  } else {
    throw InputError(unknown("axis", axis, variation_axes()));
  }
  (void)resolve_cluster(cluster, catalog);
  candidate.name += ", but " + change;
  return candidate;
}

FileKind kind_of_file(const std::filesystem::path& file) {
  if (std::error_code absent; std::filesystem::exists(file / "slurm.conf", absent)) return FileKind::kSlurmFolder;
  const std::string start = readers::read_start(file);
  if (contains(start, "\"rackcast-profile/")) return FileKind::kProfile;
  if (is_measurement(start)) return FileKind::kMeasurements;
  // Any JSON other than sacct's is treated as a plan, because the plan reader gives the most helpful errors.
  const bool is_sacct = !contains(start, "\"rackcast-") && (contains(start, "\"jobs\"") || contains(start, "\"meta\""));
  return trimmed(start).starts_with('{') && !is_sacct ? FileKind::kPlan : FileKind::kTrace;
}

void add_candidate(Plan& plan, Candidate candidate) {
  const std::string stem = candidate.name;
  for (int copy = 2; std::ranges::count(plan.candidates, candidate.name, &Candidate::name) > 0; ++copy)
    candidate.name = fmt::format("{} ({})", stem, copy);
  plan.candidates.push_back(std::move(candidate));
}

}  // namespace rackcast
