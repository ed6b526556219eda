#include "simcore/planning/plan/sections.hpp"

namespace rackcast::sections {

FieldBuilder gpu_id(FieldBuilder field) {
  return field.one_of("GPU", "id from `rackcast catalog show gpu`",
                      [](const FieldScope& scope) { return choices_from_ids(catalog_in(scope).gpus.ids()); });
}

FieldBuilder fabric_id(FieldBuilder field) {
  return field.one_of("fabric", "id from `rackcast catalog show fabric`",
                      [](const FieldScope& scope) { return choices_by_name(catalog_in(scope).fabrics); });
}

FieldBuilder tier_id(FieldBuilder field) {
  return field.one_of("storage tier", "id from `rackcast catalog show tier`",
                      [](const FieldScope& scope) { return choices_by_name(catalog_in(scope).tiers); });
}

FieldBuilder job_class_id(FieldBuilder field) {
  return field.one_of("job class", "id of a job class", [](const FieldScope& scope) {
    return job_class_choices(scope.get<Plan>().workload, scope.get<PlanContext>());
  });
}

FieldBuilder random_seed(FieldBuilder field) { return field.range(0, INT32_MAX); }

FieldBuilder file_list(FieldBuilder field) {
  return field.or_single_item().check([](const JsonField& json, const FieldScope&) {
    for (const JsonField& name : json.is_text() ? std::vector{json} : json.elements()) {
      if (name.text().empty()) name.fail("the name is empty. Name a file.");
    }
  });
}

}  // namespace rackcast::sections
