#pragma once

#include <nlohmann/json_fwd.hpp>

#include "hardware_db/support/json_field.hpp"
#include "simcore/planning/plan/plan.hpp"

namespace rackcast {

// The "scheduler" section of a plan.
[[nodiscard]] SchedulerSpec read_scheduler(const JsonField& field, const std::filesystem::path& folder,
                                           const Catalog& catalog);
[[nodiscard]] nlohmann::ordered_json write_scheduler(const SchedulerSpec& spec, const std::filesystem::path& folder);

}  // namespace rackcast
