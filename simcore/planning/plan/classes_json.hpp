#pragma once

#include <nlohmann/json_fwd.hpp>

#include "hardware_db/support/json_field.hpp"
#include "workloads/models/job_class.hpp"

// The job classes and their rules in a plan's "workload".
namespace rackcast {

[[nodiscard]] std::vector<ClassSpec> read_classes(const JsonField& workload);
[[nodiscard]] std::vector<ClassRule> read_class_rules(const JsonField& workload, const JobClasses& classes);

[[nodiscard]] nlohmann::ordered_json write_class(const ClassSpec& spec);
[[nodiscard]] nlohmann::ordered_json write_class_rule(const ClassRule& rule);

}  // namespace rackcast
