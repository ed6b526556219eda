#pragma once

#include "hardware_db/support/fields/field.hpp"
#include "simcore/planning/plan/plan.hpp"

namespace rackcast {

/// What the hooks of the plan's fields need besides the plan itself. It is the outermost object of their scope.
struct PlanContext {
  const Catalog* catalog = &Catalog::built_in();        ///< gives the ids that keys may name, and their defaults
  const JobClasses* classes = &JobClasses::built_in();  ///< the job classes that exist before the plan adds its own
  std::shared_ptr<const Catalog> own_catalog;           ///< keeps `catalog` alive once a plan's prices are laid over it
};

/// Returns the table of a plan's top-level keys, through which every other key is reached.
[[nodiscard]] const StructTable& plan_fields();

/// Returns the job classes that a workload may name: those of the context, and then its own.
[[nodiscard]] FieldChoices job_class_choices(const WorkloadSpec& workload, const PlanContext& context = {});

/// Returns the JSON Schema of a file format, which is "plan" or "result".
[[nodiscard]] std::string schema_text(const std::string& format);

/// Returns the Markdown tables of every plan key, as docs/plan.md has them.
[[nodiscard]] std::string plan_reference_text();

}  // namespace rackcast
