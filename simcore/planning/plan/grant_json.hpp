#pragma once

#include <nlohmann/json_fwd.hpp>

#include "hardware_db/support/json_field.hpp"
#include "simcore/planning/plan/plan.hpp"

// A plan's "grant" and "tender". Paths in them are relative to `folder`.
namespace rackcast {

[[nodiscard]] GrantSpec read_grant(const JsonField& field, const std::filesystem::path& folder);
[[nodiscard]] nlohmann::ordered_json write_grant(const GrantSpec& grant, const std::filesystem::path& folder);

[[nodiscard]] TenderSpec read_tender(const JsonField& field, const std::filesystem::path& folder);
[[nodiscard]] nlohmann::ordered_json write_tender(const TenderSpec& tender, const std::filesystem::path& folder);

}  // namespace rackcast
