#pragma once

#include <nlohmann/json_fwd.hpp>

#include "hardware_db/support/json_field.hpp"
#include "simcore/planning/plan/plan.hpp"

// A plan's "services". Paths are relative to `folder`.
namespace rackcast {

[[nodiscard]] std::vector<ServiceSpec> read_services(const JsonField& plan, const std::filesystem::path& folder);
[[nodiscard]] nlohmann::ordered_json write_service(const ServiceSpec& service, const std::filesystem::path& folder);

}  // namespace rackcast
