#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/json_field.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/classes_json.hpp"
#include "simcore/planning/plan.hpp"
#include "simcore/planning/scheduler_json.hpp"
#include "simcore/planning/services_json.hpp"
#include "workloads/calendar.hpp"
#include "workloads/job_class.hpp"
#include "workloads/readers/date_parser.hpp"

namespace rackcast {
namespace {

constexpr double kHighestPrice = 1e13;  // room for a large node in rupiah
constexpr int kMostNodes = 20'000;

template <typename Record>
std::string id_in(const JsonField& field, const Table<Record>& table) {
  return field.one_of(table.kind, table.ids());
}

template <typename Record>
void read_id(const JsonField& object, std::string_view key, const Table<Record>& table,
             std::optional<std::string>& target) {
  if (const auto field = object.find(key)) target = id_in(*field, table);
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

class PlanReader {
 public:
  PlanReader(const std::string& file, const std::filesystem::path& folder, const Catalog& catalog)
      : file_(file), folder_(folder), catalog_(catalog) {}

  [[nodiscard]] Plan read(const JsonField& root) const {
    if (const JsonField format = root.at("format"); format.text() != kPlanFormat) {
      format.fail(
          format.text().starts_with("rackcast-plan/")
              ? fmt::format("{} is from a newer Rackcast. Upgrade to open it.", in_quotes(format.text()))
              : fmt::format("{} is not a plan. A plan has \"{}\" here.", in_quotes(format.text()), kPlanFormat));
    }
    root.allow({"format", "name", "currency", "years", "budget", "as_of", "site", "workload", "today", "scheduler",
                "cloud", "services", "failures", "candidates"});
    Plan plan;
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
    if (const auto site = root.find("site")) plan.site = read_site(*site);
    plan.workload = read_workload(root.at("workload"));
    if (const auto today = root.find("today")) plan.today = read_machine(*today);
    if (const auto scheduler = root.find("scheduler")) plan.scheduler = read_scheduler(*scheduler, folder_, catalog_);
    if (const auto cloud = root.find("cloud")) plan.cloud = read_cloud(*cloud);
    plan.services = read_services(root, folder_);
    if (const auto failures = root.find("failures")) plan.failures = read_failures(*failures);
    const JobClasses classes = JobClasses::with(plan.workload.classes);
    for (const JsonField& entry : root.list("candidates")) {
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
                 "staff_per_year"});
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
    return site;
  }

  [[nodiscard]] WorkloadSpec read_workload(const JsonField& field) const {
    field.allow({"trace", "generate", "columns", "map", "time_zone", "date_order", "decimal_mark", "recorded_on",
                 "class", "classes", "class_rules", "fewer_gpus", "gpu_jobs_only", "anonymise", "demand_factor",
                 "seed"});
    WorkloadSpec workload{.reading = read_options(field), .classes = read_classes(field)};
    const JobClasses classes = JobClasses::with(workload.classes);
    workload.class_rules = read_class_rules(field, classes);
    if (const auto trace = field.find("trace")) {
      for (const JsonField& path : trace->is_text() ? std::vector{*trace} : trace->elements()) {
        if (path.text().empty()) path.fail("the name is empty. Name an accounting file.");
        workload.traces.push_back(folder_ / path.text());
      }
    }
    if (const auto profile = field.find("generate")) workload.generate = read_profile(*profile, classes);
    if (workload.traces.empty() != workload.generate.has_value()) {
      field.fail(R"(give either "trace", an accounting file, or "generate", a description of the work.)");
    }
    if (const auto recorded = field.find("recorded_on")) {
      recorded->allow({"gpu", "gpus_per_node", "fabric", "nics_per_node"});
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
    field.read("seed", workload.seed, 0, INT32_MAX);
    return workload;
  }

  [[nodiscard]] CloudSpec read_cloud(const JsonField& field) const {
    field.allow({"provider", "region", "gpus", "discount"});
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
    return cloud;
  }

  [[nodiscard]] NodeGroupSpec read_nodes(const JsonField& field) const {
    field.allow({"gpu", "gpus_per_node", "count", "server", "cpus", "memory_gb", "price"});
    NodeGroupSpec nodes{id_in(field.at("gpu"), catalog_.gpus), field.at("gpus_per_node").integer(1, 72),
                        field.at("count").integer(1, kMostNodes)};
    read_id(field, "server", catalog_.servers, nodes.server);
    field.read("cpus", nodes.cpus, 1, 10'000);
    field.read("memory_gb", nodes.memory_gb, 1, 1e6);
    field.read("price", nodes.price, 0, kHighestPrice);
    return nodes;
  }

  [[nodiscard]] Candidate read_candidate(const JsonField& field, std::size_t index, const JobClasses& classes) const {
    field.allow({"name", "nodes", "fabric", "nics_per_node", "oversubscription", "storage", "burst", "gpu_sharing"});
    Candidate candidate{.name = fmt::format("Candidate {}", index + 1)};
    field.read("name", candidate.name);
    if (trimmed(candidate.name).empty()) field.at("name").fail("the name is empty. Give the candidate a name.");
    ClusterSpec& cluster = candidate.cluster;
    for (const JsonField& group : field.at("nodes").elements()) cluster.nodes.push_back(read_nodes(group));
    read_id(field, "fabric", catalog_.fabrics, cluster.fabric);
    field.read("nics_per_node", cluster.nics_per_node, 1, 72);
    field.read("oversubscription", cluster.oversubscription, 1, 16);
    for (const JsonField& entry : field.list("storage")) {
      entry.allow({"tier", "tb", "price_per_tb"});
      cluster.storage.push_back({id_in(entry.at("tier"), catalog_.tiers), entry.at("tb").number(0.1, 1e7)});
      entry.read("price_per_tb", cluster.storage.back().price_per_tb, 0, 1e9);
    }
    if (const auto burst = field.find("burst")) {
      burst->allow({"after_wait_hours"});
      candidate.burst_after_hours = burst->at("after_wait_hours").number(0, 1e5);
    }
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
  return PlanReader(file, folder, catalog).read(JsonField::parse(text, file));
}

}  // namespace rackcast
