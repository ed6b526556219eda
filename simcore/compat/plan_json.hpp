#pragma once

#include <nlohmann/json_fwd.hpp>

#include "hardware_db/support/json_field.hpp"
#include "simcore/planning/plan/plan.hpp"

// The readers and writers of single plan sections that 0.2.0 released. New code uses `parse_plan` and `to_json_text`.
// Paths in the JSON are relative to `folder`, and the readers throw InputError.
namespace rackcast {

[[nodiscard]] std::vector<ClassSpec> read_classes(const JsonField& workload);
[[nodiscard]] std::vector<ClassRule> read_class_rules(const JsonField& workload, const JobClasses& classes);
[[nodiscard]] std::vector<ServiceSpec> read_services(const JsonField& plan, const std::filesystem::path& folder);
[[nodiscard]] SchedulerSpec read_scheduler(const JsonField& field, const std::filesystem::path& folder,
                                           const Catalog& catalog);
[[nodiscard]] GrantSpec read_grant(const JsonField& field, const std::filesystem::path& folder);
[[nodiscard]] TenderSpec read_tender(const JsonField& field, const std::filesystem::path& folder);
[[nodiscard]] SearchSpec read_search(const JsonField& field, const Catalog& catalog);
[[nodiscard]] UncertaintySpec read_uncertainty(const JsonField& field);

[[nodiscard]] nlohmann::ordered_json write_class(const ClassSpec& spec);
[[nodiscard]] nlohmann::ordered_json write_class_rule(const ClassRule& rule);
[[nodiscard]] nlohmann::ordered_json write_service(const ServiceSpec& service, const std::filesystem::path& folder);
[[nodiscard]] nlohmann::ordered_json write_scheduler(const SchedulerSpec& spec, const std::filesystem::path& folder);
[[nodiscard]] nlohmann::ordered_json write_grant(const GrantSpec& grant, const std::filesystem::path& folder);
[[nodiscard]] nlohmann::ordered_json write_tender(const TenderSpec& tender, const std::filesystem::path& folder);
[[nodiscard]] nlohmann::ordered_json write_search(const SearchSpec& search);
[[nodiscard]] nlohmann::ordered_json write_uncertainty(const UncertaintySpec& uncertainty);

}  // namespace rackcast
