#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/json_field.hpp"
#include "hardware_db/support/limits.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/classes_json.hpp"
#include "simcore/planning/plan/grant_json.hpp"
#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/planning/plan/scheduler_json.hpp"
#include "simcore/planning/plan/search_json.hpp"
#include "simcore/planning/plan/services_json.hpp"
#include "workloads/calendar.hpp"
#include "workloads/models/job_class.hpp"
#include "workloads/readers/date_parser.hpp"

namespace rackcast {
namespace {

constexpr double kHighestPrice = 1e13;  // room for a large node in rupiah

std::vector<JsonField> list_up_to(std::size_t most, const JsonField& object, std::string_view key) {
  std::vector<JsonField> items = object.list(key);
  if (items.size() > most)
    object.at(key).fail(
        fmt::format("found {}. Keep at most {}.", counted(items.size(), "item"), counted(most, "item")));
  return items;
}

template <typename Record>
std::string id_in(const JsonField& field, const Table<Record>& table) {
  return field.one_of(table.kind, table.ids());
}

template <typename Record>
void read_id(const JsonField& object, std::string_view key, const Table<Record>& table,
             std::optional<std::string>& target) {
  if (const auto field = object.find(key)) target = id_in(*field, table);
}

/// One name, or a list of them.
std::vector<std::filesystem::path> read_paths(const JsonField& object, const char* key,
                                              const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths;
  const auto field = object.find(key);
  if (!field) return paths;
  for (const JsonField& path : field->is_text() ? std::vector{*field} : field->elements()) {
    if (path.text().empty()) path.fail("the name is empty. Name a file.");
    paths.push_back(folder / path.text());
  }
  return paths;
}

Minimums read_minimums(const JsonField& field) {
  std::vector<std::string_view> keys;
  std::ranges::transform(minimum_terms(), std::back_inserter(keys), &MinimumTerm::key);
  field.allow(keys);
  Minimums minimums;
  for (const std::string_view key : keys) {
    if (const auto value = field.find(key)) minimums.emplace(key, value->number(0, 1e6));
  }
  return minimums;
}

WorkloadProfile read_profile(const JsonField& field, const JobClasses& classes) {
  field.allow({"seed", "days", "gpu_hours_per_month", "night_level", "weekend_level", "groups", "deadlines"});
  WorkloadProfile profile{.gpu_hours_per_month = field.at("gpu_hours_per_month").number(1, 1e8)};
  field.read("seed", profile.seed, 0, INT32_MAX);
  field.read("days", profile.days, 1, 3650);
  field.read("night_level", profile.night_level, 0, 1);
  field.read("weekend_level", profile.weekend_level, 0, 1);
  for (const JsonField& entry : field.at("groups").elements()) {
    entry.allow({"name", "class", "share", "users", "max_gpus", "median_hours"});
    GroupProfile& group =
        profile.groups.emplace_back(GroupProfile{entry.at("name").text(), id_in(entry.at("class"), classes)});
    entry.read("share", group.share, 0.001, 1e6);
    entry.read("users", group.users, 1, 10'000);
    entry.read("max_gpus", group.max_gpus, 1, 16'384);
    entry.read("median_hours", group.median_hours, 0.01, 1000);
  }
  if (profile.groups.empty()) field.at("groups").fail("the list is empty. Add a group with a name and a class.");
  for (const JsonField& entry : field.list("deadlines")) {
    entry.allow({"day", "days", "factor"});
    Deadline& deadline = profile.deadlines.emplace_back(Deadline{entry.at("day").integer(1, profile.days)});
    entry.read("days", deadline.days, 1, 365);
    entry.read("factor", deadline.factor, 1, 100);
  }
  return profile;
}

ReadOptions read_options(const JsonField& field) {
  ReadOptions options;
  for (const JsonField& column : field.list("columns")) options.columns.push_back(column.text());
  if (const auto map = field.find("map")) {
    const std::vector<std::string> fields = mappable_fields();
    for (const auto& [name, column] : map->members()) {
      if (std::ranges::count(fields, name) == 0) column.fail(unknown("field", name, fields));
      options.map[name] = column.text();
    }
  }
  if (const auto zone = field.find("time_zone")) {
    options.time_zone = zone->text();
    try {
      [[maybe_unused]] const TimeZone known(*options.time_zone);
    } catch (const InputError& error) {
      zone->fail(error.what());
    }
  }
  if (const auto order = field.find("date_order")) options.date_order = order->one_of("date order", {"dmy", "mdy"});
  if (const auto mark = field.find("decimal_mark"))
    options.decimal_mark = mark->one_of("decimal mark", {"point", "comma"});
  return options;
}

UniformMachine read_machine(const JsonField& field) {
  field.allow({"nodes", "cpus_per_node", "gpus_per_node", "memory_gb_per_node"});
  UniformMachine machine{field.at("nodes").integer(1, 1'000'000)};
  field.read("cpus_per_node", machine.cpus_per_node, 1, 1e7);
  field.read("gpus_per_node", machine.gpus_per_node, 1, 1e6);
  field.read("memory_gb_per_node", machine.memory_gb_per_node, 0.001, 1e9);
  return machine;
}

FailureSpec read_failures(const JsonField& field) {
  field.allow({"per_1000_node_days", "restart_minutes", "seed"});
  FailureSpec failures;
  field.read("per_1000_node_days", failures.per_1000_node_days, 0, 1000);
  field.read("restart_minutes", failures.restart_minutes, 0, 10'000);
  field.read("seed", failures.seed, 0, INT32_MAX);
  return failures;
}

FinanceSpec read_finance(const JsonField& field, double years) {
  field.allow({"discount_rate", "inflation", "tax_rate", "residual_share", "lead_months", "licence_per_gpu_year",
               "support_share", "warranty_years", "staff_fte"});
  FinanceSpec finance;
  field.read("discount_rate", finance.discount_rate, 0, 0.5);
  field.read("inflation", finance.inflation, -0.2, 0.5);
  field.read("tax_rate", finance.tax_rate, 0, 0.5);
  field.read("residual_share", finance.residual_share, 0, 1);
  field.read("lead_months", finance.lead_months, 0, std::min(36.0, 12 * years - 1));
  field.read("licence_per_gpu_year", finance.licence_per_gpu_year, 0, 1e10);
  field.read("support_share", finance.support_share, 0, 1);
  field.read("warranty_years", finance.warranty_years, 0, 30);
  field.read("staff_fte", finance.staff_fte, 0, 1000);
  return finance;
}

KeptPrices read_kept_prices(const JsonField& field) {
  field.allow({"date", "servers", "entries"});
  KeptPrices prices{field.at("date").text(), read_entries(field, "entries")};
  if (const auto servers = field.find("servers")) {
    for (const auto& [shape, id] : servers->members()) prices.servers[shape] = id.text();
  }
  return prices;
}

BurstRule read_burst(const JsonField& field) {
  field.allow({"after_wait_hours", "monthly_cap", "accounts"});
  BurstRule rule{field.at("after_wait_hours").number(0, 1e5)};
  field.read("monthly_cap", rule.monthly_cap, 0, kHighestPrice);
  for (const JsonField& account : field.list("accounts")) rule.accounts.push_back(account.text());
  return rule;
}

class PlanReader {
 public:
  PlanReader(const std::string& file, const std::filesystem::path& folder, const Catalog& catalog)
      : file_(file), folder_(folder), catalog_(catalog) {}

  /// Adds all but its prices to `plan`.
  [[nodiscard]] Plan read(const JsonField& root, Plan plan) const {
    root.read("$schema", plan.schema);
    root.read("name", plan.name);
    read_id(root, "currency", catalog_.currencies, plan.currency);
    root.read("years", plan.years, 0.1, 30);
    root.read("budget", plan.budget, 0, 1e15);
    if (const auto as_of = root.find("as_of")) {
      plan.as_of = as_of->text();
      const auto day = readers::parse_date(*plan.as_of).value_or(readers::WrittenTime{}).wall_clock();
      if (!day || iso_time(*day).substr(0, 10) != plan.as_of)
        as_of->fail("this is not a date. Write it as in 2026-12-25.");
    }
    if (const auto finance = root.find("finance"))
      plan.finance = read_finance(*finance, plan.years.value_or(kDefaultYears));
    if (const auto site = root.find("site")) plan.site = read_site(*site);
    plan.workload = read_workload(root.at("workload"));
    if (const auto today = root.find("today")) plan.today = read_machine(*today);
    if (const auto scheduler = root.find("scheduler")) plan.scheduler = read_scheduler(*scheduler, folder_, catalog_);
    if (const auto cloud = root.find("cloud")) plan.cloud = read_cloud(*cloud);
    plan.services = read_services(root, folder_);
    if (const auto failures = root.find("failures")) plan.failures = read_failures(*failures);
    if (const auto grant = root.find("grant")) plan.grant = read_grant(*grant, folder_);
    if (const auto tender = root.find("tender")) plan.tender = read_tender(*tender, folder_);
    if (const auto search = root.find("search")) plan.search = read_search(*search, catalog_);
    if (const auto uncertainty = root.find("uncertainty")) plan.uncertainty = read_uncertainty(*uncertainty);
    const JobClasses classes = JobClasses::with(plan.workload.classes);
    for (const JsonField& entry : list_up_to(limit::kCandidates, root, "candidates")) {
      Candidate candidate = read_candidate(entry, plan.candidates.size(), classes);
      if (std::ranges::count(plan.candidates, candidate.name, &Candidate::name) > 0) {
        entry.fail(
            fmt::format("another candidate is named {} too. Give each its own name.", in_quotes(candidate.name)));
      }
      plan.candidates.push_back(std::move(candidate));
    }
    return plan;
  }

 private:
  [[nodiscard]] SiteSpec read_site(const JsonField& field) const {
    field.allow({"country", "cooling", "max_it_kw", "max_rack_kw", "pue", "electricity_per_kwh", "space_per_kw_month",
                 "staff_per_year", "own_room", "max_racks", "rack_units", "max_rack_kg", "grid_g_per_kwh",
                 "internet_gbps"});
    SiteSpec site;
    if (const auto country = field.find("country")) {
      site.country = country->text() == "GB" ? "UK" : country->text();
      if (catalog_.countries.find(*site.country) == nullptr) {
        country->fail(
            fmt::format("the catalogue has no prices for {}. Use the nearest of {}, and give your own "
                        "electricity_per_kwh, space_per_kw_month and staff_per_year.",
                        in_quotes(country->text()), listed(catalog_.countries.ids(), "or")));
      }
    }
    read_id(field, "cooling", catalog_.cooling, site.cooling);
    field.read("max_it_kw", site.max_it_kw, 0.1, 1e7);
    field.read("max_rack_kw", site.max_rack_kw, 1, 1e4);
    field.read("pue", site.pue, 1, 5);
    field.read("electricity_per_kwh", site.electricity_per_kwh, 0, 1e6);
    field.read("space_per_kw_month", site.space_per_kw_month, 0, 1e9);
    field.read("staff_per_year", site.staff_per_year, 0, 1e11);
    field.read("own_room", site.own_room);
    field.read("max_racks", site.max_racks, 1, 1e5);
    field.read("rack_units", site.rack_units, 4, 60);
    field.read("max_rack_kg", site.max_rack_kg, 10, 1e4);
    field.read("grid_g_per_kwh", site.grid_g_per_kwh, 0, 2000);
    field.read("internet_gbps", site.internet_gbps, 0.001, 1e4);
    return site;
  }

  [[nodiscard]] WorkloadSpec read_workload(const JsonField& field) const {
    field.allow({"trace", "generate", "columns", "map", "time_zone", "date_order", "decimal_mark", "recorded_on",
                 "class", "classes", "class_rules", "fewer_gpus", "gpu_jobs_only", "anonymise", "demand_factor",
                 "growth", "seed"});
    WorkloadSpec workload{.reading = read_options(field), .classes = read_classes(field)};
    const JobClasses classes = JobClasses::with(workload.classes);
    workload.class_rules = read_class_rules(field, classes);
    workload.traces = read_paths(field, "trace", folder_);
    if (const auto profile = field.find("generate")) workload.generate = read_profile(*profile, classes);
    if (workload.traces.empty() != workload.generate.has_value()) {
      field.fail(R"(give either "trace", an accounting file, or "generate", a description of the work.)");
    }
    if (const auto recorded = field.find("recorded_on")) {
      recorded->allow({"gpu", "gpus_per_node", "fabric", "nics_per_node", "profile"});
      workload.recorded_on.profiles = read_paths(*recorded, "profile", folder_);
      read_id(*recorded, "gpu", catalog_.gpus, workload.recorded_on.gpu);
      read_id(*recorded, "fabric", catalog_.fabrics, workload.recorded_on.fabric);
      recorded->read("gpus_per_node", workload.recorded_on.gpus_per_node, 1, 72);
      recorded->read("nics_per_node", workload.recorded_on.nics_per_node, 1, 72);
    }
    read_id(field, "class", classes, workload.job_class);
    field.read("fewer_gpus", workload.fewer_gpus);
    field.read("gpu_jobs_only", workload.gpu_jobs_only);
    field.read("anonymise", workload.anonymise);
    field.read("demand_factor", workload.demand_factor, 0.01, 100);
    field.read("growth", workload.growth, -0.5, 2);
    field.read("seed", workload.seed, 0, INT32_MAX);
    return workload;
  }

  [[nodiscard]] CloudSpec read_cloud(const JsonField& field) const {
    field.allow({"provider", "region", "gpus", "discount", "residency", "spot_share", "commitments",
                 "egress_gb_per_gpu_hour", "staff_fte", "also", "storage_tb"});
    CloudSpec cloud;
    read_id(field, "provider", catalog_.providers, cloud.provider);
    if (const auto region = field.find("region")) {
      const auto regions = regions_of(cloud.provider.value_or(kDefaultProvider), catalog_);
      if (regions.empty()) region->fail("this provider has one price everywhere. Remove the region.");
      cloud.region = region->one_of("region", regions);
    }
    for (const JsonField& gpu : field.list("gpus")) {
      cloud.gpus.push_back(
          gpu.one_of("GPU at this provider", gpus_of(cloud.provider.value_or(kDefaultProvider), catalog_)));
    }
    field.read("discount", cloud.discount, 0, 0.99);
    for (const JsonField& place : field.list("residency")) cloud.residency.push_back(id_in(place, catalog_.countries));
    field.read("spot_share", cloud.spot_share, 0, 1);
    field.read("commitments", cloud.commitments);
    field.read("egress_gb_per_gpu_hour", cloud.egress_gb_per_gpu_hour, 0, 1e6);
    field.read("staff_fte", cloud.staff_fte, 0, 1000);
    field.read("storage_tb", cloud.storage_tb, 0, 1e7);
    for (const JsonField& provider : field.list("also")) cloud.also.push_back(id_in(provider, catalog_.providers));
    return cloud;
  }

  [[nodiscard]] NodeGroupSpec read_nodes(const JsonField& field) const {
    field.allow({"gpu", "gpus_per_node", "count", "server", "cpus", "memory_gb", "price", "owned", "gpu_slots",
                 "fill_year", "power_cap_w"});
    NodeGroupSpec nodes{id_in(field.at("gpu"), catalog_.gpus), field.at("gpus_per_node").integer(1, 72),
                        field.at("count").integer(1, limit::kNodesInGroup)};
    read_id(field, "server", catalog_.servers, nodes.server);
    field.read("cpus", nodes.cpus, 1, 10'000);
    field.read("memory_gb", nodes.memory_gb, 1, 1e6);
    field.read("price", nodes.price, 0, kHighestPrice);
    field.read("owned", nodes.owned);
    field.read("gpu_slots", nodes.gpu_slots, 1, 72);
    field.read("fill_year", nodes.fill_year, 2, 30);
    field.read("power_cap_w", nodes.power_cap_w, 1, 1e4);
    return nodes;
  }

  [[nodiscard]] Candidate read_candidate(const JsonField& field, std::size_t index, const JobClasses& classes) const {
    field.allow({"name", "nodes", "fabric", "nics_per_node", "oversubscription", "storage", "storage_fabric",
                 "management_nodes", "login_nodes", "burst", "gpu_sharing"});
    Candidate candidate{.name = fmt::format("Candidate {}", index + 1)};
    field.read("name", candidate.name);
    if (trimmed(candidate.name).empty()) field.at("name").fail("the name is empty. Give the candidate a name.");
    ClusterSpec& cluster = candidate.cluster;
    for (const JsonField& group : list_up_to(limit::kNodeGroups, field, "nodes"))
      cluster.nodes.push_back(read_nodes(group));
    read_id(field, "fabric", catalog_.fabrics, cluster.fabric);
    field.read("nics_per_node", cluster.nics_per_node, 1, 72);
    field.read("oversubscription", cluster.oversubscription, 1, 16);
    for (const JsonField& entry : field.list("storage")) {
      entry.allow({"tier", "tb", "price_per_tb", "owned"});
      cluster.storage.push_back({id_in(entry.at("tier"), catalog_.tiers), entry.at("tb").number(0.1, 1e7)});
      entry.read("price_per_tb", cluster.storage.back().price_per_tb, 0, 1e9);
      entry.read("owned", cluster.storage.back().owned);
    }
    if (const auto fabric = field.find("storage_fabric")) {
      std::vector<std::string> choices = catalog_.fabrics.ids();
      choices.emplace_back(kSharedFabric);
      cluster.storage_fabric = fabric->one_of("fabric", choices);
    }
    field.read("management_nodes", cluster.management_nodes, 0, 1000);
    field.read("login_nodes", cluster.login_nodes, 0, 1000);
    if (const auto burst = field.find("burst")) candidate.burst = read_burst(*burst);
    if (const auto entry = field.find("gpu_sharing")) {
      entry->allow({"slices", "classes"});
      GpuSharing& sharing = candidate.gpu_sharing.emplace();
      entry->read("slices", sharing.slices, 2, 8);
      for (const JsonField& name : entry->list("classes")) sharing.classes.push_back(id_in(name, classes));
    }
    try {
      [[maybe_unused]] const Cluster buildable = resolve_cluster(cluster, catalog_);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: candidates[{}].{}", file_, index, error.what()));
    }
    return candidate;
  }

  const std::string& file_;
  const std::filesystem::path& folder_;
  const Catalog& catalog_;
};

}  // namespace

Plan parse_plan(std::string_view text, const std::string& file, const std::filesystem::path& folder,
                const Catalog& catalog) {
  const JsonField root = JsonField::parse(text, file);
  root.require_format(kPlanFormat, "a plan");
  root.allow({"format", "name",      "currency", "years",    "budget",      "as_of",      "site",    "workload",
              "today",  "scheduler", "cloud",    "services", "failures",    "candidates", "finance", "catalog",
              "prices", "profile",   "minimums", "search",   "uncertainty", "grant",      "tender",  "$schema"});
  Plan plan{.catalog = read_entries(root, "catalog"), .profiles = read_paths(root, "profile", folder)};
  if (const auto minimums = root.find("minimums")) plan.minimums = read_minimums(*minimums);
  if (const auto prices = root.find("prices")) plan.prices = read_kept_prices(*prices);
  std::shared_ptr<const Catalog> own;
  try {
    own = catalog_of(plan, catalog);
  } catch (const InputError& error) {
    throw InputError(file, error.what());
  }
  return PlanReader(file, folder, *own).read(root, plan);
}

}  // namespace rackcast
