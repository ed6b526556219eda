#pragma once

#include <nlohmann/json_fwd.hpp>

#include "hardware_db/support/json_field.hpp"
#include "simcore/planning/plan/plan.hpp"

// A plan's "search" and "uncertainty".
namespace rackcast {

[[nodiscard]] SearchSpec read_search(const JsonField& field, const Catalog& catalog);
[[nodiscard]] nlohmann::ordered_json write_search(const SearchSpec& search);

[[nodiscard]] UncertaintySpec read_uncertainty(const JsonField& field);
[[nodiscard]] nlohmann::ordered_json write_uncertainty(const UncertaintySpec& uncertainty);

}  // namespace rackcast
