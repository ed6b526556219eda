#include "simcore/compat/plan_json.hpp"

#include <nlohmann/json.hpp>

#include "hardware_db/support/fields/field_json.hpp"
#include "simcore/planning/plan/plan_fields.hpp"

namespace rackcast {
namespace {

const StructTable& section_table(const char* key) { return *plan_fields().at(key).table; }

/// Returns a plan that has only one top-level key.
Plan plan_with_section(const char* key, const JsonField& json, const std::filesystem::path& folder = {},
                       PlanContext context = {}) {
  Plan plan;
  read_field(json, plan_fields().at(key), FieldScope().with(context).with(plan), folder);
  return plan;
}

/// Returns a workload that has only one key of the JSON object `workload`.
WorkloadSpec workload_with_key(const char* key, const JsonField& workload, PlanContext context = {}) {
  Plan plan;
  if (const auto json = workload.find(key))
    read_field(*json, section_table("workload").at(key), FieldScope().with(context).with(plan).with(plan.workload), {});
  return plan.workload;
}

}  // namespace

std::vector<ClassSpec> read_classes(const JsonField& workload) {
  return workload_with_key("classes", workload).classes;
}

std::vector<ClassRule> read_class_rules(const JsonField& workload, const JobClasses& classes) {
  return workload_with_key("class_rules", workload, {.classes = &classes}).class_rules;
}

std::vector<ServiceSpec> read_services(const JsonField& plan, const std::filesystem::path& folder) {
  const auto json = plan.find("services");
  return json ? plan_with_section("services", *json, folder).services : std::vector<ServiceSpec>{};
}

SchedulerSpec read_scheduler(const JsonField& field, const std::filesystem::path& folder, const Catalog& catalog) {
  return plan_with_section("scheduler", field, folder, {.catalog = &catalog}).scheduler;
}

GrantSpec read_grant(const JsonField& field, const std::filesystem::path& folder) {
  return plan_with_section("grant", field, folder).grant;
}

TenderSpec read_tender(const JsonField& field, const std::filesystem::path& folder) {
  return plan_with_section("tender", field, folder).tender;
}

SearchSpec read_search(const JsonField& field, const Catalog& catalog) {
  return plan_with_section("search", field, {}, {.catalog = &catalog}).search;
}

UncertaintySpec read_uncertainty(const JsonField& field) { return plan_with_section("uncertainty", field).uncertainty; }

nlohmann::ordered_json write_class(const ClassSpec& spec) {
  return write_fields(*section_table("workload").at("classes").table, &spec, {});
}

nlohmann::ordered_json write_class_rule(const ClassRule& rule) {
  return write_fields(*section_table("workload").at("class_rules").table, &rule, {});
}

nlohmann::ordered_json write_service(const ServiceSpec& service, const std::filesystem::path& folder) {
  return write_fields(section_table("services"), &service, folder);
}

nlohmann::ordered_json write_scheduler(const SchedulerSpec& spec, const std::filesystem::path& folder) {
  return write_fields(section_table("scheduler"), &spec, folder);
}

nlohmann::ordered_json write_grant(const GrantSpec& grant, const std::filesystem::path& folder) {
  return write_fields(section_table("grant"), &grant, folder);
}

nlohmann::ordered_json write_tender(const TenderSpec& tender, const std::filesystem::path& folder) {
  return write_fields(section_table("tender"), &tender, folder);
}

nlohmann::ordered_json write_search(const SearchSpec& search) {
  return write_fields(section_table("search"), &search, {});
}

nlohmann::ordered_json write_uncertainty(const UncertaintySpec& uncertainty) {
  return write_fields(section_table("uncertainty"), &uncertainty, {});
}

}  // namespace rackcast
