#include <nlohmann/json.hpp>

#include "hardware_db/support/fields/field_json.hpp"
#include "simcore/planning/plan/plan_fields.hpp"

namespace rackcast {

Plan parse_plan(std::string_view text, const std::string& file, const std::filesystem::path& folder,
                const Catalog& catalog) {
  const JsonField root = JsonField::parse(text, file);
  root.require_format(kPlanFormat, "a plan");
  PlanContext context{.catalog = &catalog};
  Plan plan;
  read_fields(root, plan_fields(), FieldScope().with(context).with(plan), folder);
  return plan;
}

std::string to_json_text(const Plan& plan, const std::filesystem::path& folder) {
  return write_fields(plan_fields(), &plan, folder).dump(2, ' ', false, nlohmann::json::error_handler_t::replace) +
         '\n';
}

std::string candidate_text(const Candidate& candidate) {
  return write_fields(*plan_fields().at("candidates").table, &candidate, {})
      .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace rackcast
