#include "simcore/planning/plan/classes_json.hpp"
#include "simcore/planning/plan/grant_json.hpp"
#include "simcore/planning/plan/json_writer.hpp"
#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/planning/plan/scheduler_json.hpp"
#include "simcore/planning/plan/search_json.hpp"
#include "simcore/planning/plan/services_json.hpp"

namespace rackcast {
namespace {

using Json = JsonWriter::Json;

Json write_group(const GroupProfile& g) {
  return JsonWriter()
      .put("name", g.name)
      .put("class", g.job_class)
      .put("share", g.share)
      .put("users", g.users)
      .put("max_gpus", g.max_gpus)
      .put("median_hours", g.median_hours)
      .done();
}

Json write_deadline(const Deadline& d) {
  return JsonWriter().put("day", d.day).put("days", d.days).put("factor", d.factor).done();
}

Json write_profile(const WorkloadProfile& p) {
  return JsonWriter()
      .put("seed", p.seed)
      .put("days", p.days)
      .put("gpu_hours_per_month", p.gpu_hours_per_month)
      .put("night_level", p.night_level)
      .put("weekend_level", p.weekend_level)
      .put_each("groups", p.groups, write_group)
      .put_each("deadlines", p.deadlines, write_deadline)
      .done();
}

/// One name, or a list of them.
Json write_paths(const std::vector<std::filesystem::path>& paths, const std::filesystem::path& folder) {
  Json names;
  for (const std::filesystem::path& path : paths) names.push_back(path_from(folder, path));
  return paths.size() == 1 ? names.front() : names;
}

Json write_workload(const WorkloadSpec& w, const std::filesystem::path& folder) {
  JsonWriter out;
  out.put("trace", write_paths(w.traces, folder));
  if (w.generate) out.put("generate", write_profile(*w.generate));
  const RecordedOn& on = w.recorded_on;
  const WorkloadSpec usual;
  return out.put("columns", w.reading.columns)
      .put("map", w.reading.map)
      .put("time_zone", w.reading.time_zone)
      .put("date_order", w.reading.date_order)
      .put("decimal_mark", w.reading.decimal_mark)
      .put("recorded_on", JsonWriter()
                              .put("gpu", on.gpu)
                              .put("gpus_per_node", on.gpus_per_node)
                              .put("fabric", on.fabric)
                              .put("nics_per_node", on.nics_per_node)
                              .put("profile", write_paths(on.profiles, folder))
                              .done())
      .put("class", w.job_class)
      .put_each("classes", w.classes, write_class)
      .put_each("class_rules", w.class_rules, write_class_rule)
      .put("fewer_gpus", w.fewer_gpus, usual.fewer_gpus)
      .put("gpu_jobs_only", w.gpu_jobs_only, usual.gpu_jobs_only)
      .put("anonymise", w.anonymise, usual.anonymise)
      .put("demand_factor", w.demand_factor, usual.demand_factor)
      .put("growth", w.growth, usual.growth)
      .put("seed", w.seed, usual.seed)
      .done();
}

Json write_site(const SiteSpec& s) {
  return JsonWriter()
      .put("country", s.country)
      .put("cooling", s.cooling)
      .put("max_it_kw", s.max_it_kw)
      .put("max_rack_kw", s.max_rack_kw)
      .put("pue", s.pue)
      .put("electricity_per_kwh", s.electricity_per_kwh)
      .put("space_per_kw_month", s.space_per_kw_month)
      .put("staff_per_year", s.staff_per_year)
      .put("own_room", s.own_room, false)
      .put("max_racks", s.max_racks)
      .put("rack_units", s.rack_units)
      .put("max_rack_kg", s.max_rack_kg)
      .put("grid_g_per_kwh", s.grid_g_per_kwh)
      .put("internet_gbps", s.internet_gbps)
      .done();
}

Json write_machine(const UniformMachine& m) {
  return JsonWriter()
      .put("nodes", m.nodes)
      .put("cpus_per_node", m.cpus_per_node)
      .put("gpus_per_node", m.gpus_per_node)
      .put("memory_gb_per_node", m.memory_gb_per_node)
      .done();
}

Json write_finance(const FinanceSpec& f) {
  return JsonWriter()
      .put("discount_rate", f.discount_rate)
      .put("inflation", f.inflation, 0.0)
      .put("tax_rate", f.tax_rate, 0.0)
      .put("residual_share", f.residual_share, 0.0)
      .put("lead_months", f.lead_months, 0.0)
      .put("licence_per_gpu_year", f.licence_per_gpu_year, 0.0)
      .put("support_share", f.support_share)
      .put("warranty_years", f.warranty_years)
      .put("staff_fte", f.staff_fte)
      .done();
}

Json write_cloud(const CloudSpec& c) {
  return JsonWriter()
      .put("provider", c.provider)
      .put("region", c.region)
      .put("gpus", c.gpus)
      .put("discount", c.discount)
      .put("residency", c.residency)
      .put("spot_share", c.spot_share)
      .put("commitments", c.commitments, true)
      .put("egress_gb_per_gpu_hour", c.egress_gb_per_gpu_hour)
      .put("staff_fte", c.staff_fte)
      .put("also", c.also)
      .put("storage_tb", c.storage_tb)
      .done();
}

Json write_prices(const KeptPrices& p) {
  return JsonWriter().put("date", p.date).put("servers", p.servers).put_each("entries", p.entries, write_entry).done();
}

Json write_failures(const FailureSpec& f) {
  return JsonWriter()
      .put("per_1000_node_days", f.per_1000_node_days)
      .put("restart_minutes", f.restart_minutes)
      .put("seed", f.seed, FailureSpec{}.seed)
      .done();
}

Json write_nodes(const NodeGroupSpec& n) {
  return JsonWriter()
      .put("gpu", n.gpu)
      .put("gpus_per_node", n.gpus_per_node)
      .put("count", n.count)
      .put("server", n.server)
      .put("cpus", n.cpus)
      .put("memory_gb", n.memory_gb)
      .put("price", n.price)
      .put("owned", n.owned, false)
      .put("gpu_slots", n.gpu_slots)
      .put("fill_year", n.fill_year)
      .put("power_cap_w", n.power_cap_w)
      .done();
}

Json write_storage(const StorageSpec& s) {
  return JsonWriter()
      .put("tier", s.tier)
      .put("tb", s.tb)
      .put("price_per_tb", s.price_per_tb)
      .put("owned", s.owned, false)
      .done();
}

Json write_candidate(const Candidate& c) {
  JsonWriter out;
  out.put("name", c.name)
      .put_each("nodes", c.cluster.nodes, write_nodes)
      .put("fabric", c.cluster.fabric)
      .put("nics_per_node", c.cluster.nics_per_node)
      .put("oversubscription", c.cluster.oversubscription)
      .put_each("storage", c.cluster.storage, write_storage)
      .put("storage_fabric", c.cluster.storage_fabric)
      .put("management_nodes", c.cluster.management_nodes)
      .put("login_nodes", c.cluster.login_nodes);
  if (const auto& rule = c.burst) {
    out.put("burst", JsonWriter()
                         .put("after_wait_hours", rule->after_wait_hours)
                         .put("monthly_cap", rule->monthly_cap)
                         .put("accounts", rule->accounts)
                         .done());
  }
  if (const auto& sharing = c.gpu_sharing) {
    out.put("gpu_sharing", JsonWriter().put("slices", sharing->slices).put("classes", sharing->classes).done());
  }
  return out.done();
}

}  // namespace

std::string candidate_text(const Candidate& candidate) {
  return write_candidate(candidate).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string to_json_text(const Plan& plan, const std::filesystem::path& folder) {
  return JsonWriter()
             .put("format", std::string(kPlanFormat))
             .put("$schema", plan.schema)
             .put("name", plan.name)
             .put("currency", plan.currency)
             .put("years", plan.years)
             .put("budget", plan.budget)
             .put("as_of", plan.as_of)
             .put("finance", write_finance(plan.finance))
             .put("site", write_site(plan.site))
             .put("workload", write_workload(plan.workload, folder))
             .put("today", plan.today ? write_machine(*plan.today) : Json())
             .put("scheduler", write_scheduler(plan.scheduler, folder))
             .put("cloud", write_cloud(plan.cloud))
             .put_each("services", plan.services,
                       [&](const ServiceSpec& service) { return write_service(service, folder); })
             .put("failures", plan.failures ? write_failures(*plan.failures) : Json())
             .put_each("candidates", plan.candidates, write_candidate)
             .put("grant", write_grant(plan.grant, folder))
             .put("tender", write_tender(plan.tender, folder))
             .put("search", write_search(plan.search))
             .put("uncertainty", write_uncertainty(plan.uncertainty))
             .put("profile", write_paths(plan.profiles, folder))
             .put("minimums", plan.minimums)
             .put_each("catalog", plan.catalog, write_entry)
             .put("prices", plan.prices ? write_prices(*plan.prices) : Json())
             .done()
             .dump(2, ' ', false, Json::error_handler_t::replace) +
         '\n';
}

}  // namespace rackcast
