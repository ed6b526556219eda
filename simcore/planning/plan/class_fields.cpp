// The plan keys of job classes, and of the rules that assign them.
#include "simcore/planning/plan/sections.hpp"

namespace rackcast {

FieldChoices job_class_choices(const WorkloadSpec& workload, const PlanContext& context) {
  FieldChoices choices = sections::choices_by_name<JobClass>(*context.classes);
  for (const ClassSpec& spec : workload.classes) {
    if (spec.based_on) choices.push_back({spec.id, spec.id});
  }
  return choices;
}

TableOf<ClassSpec> sections::class_fields() {
  constexpr const char* kUnchanged = "as in the built-in class";
  TableOf<ClassSpec> t;
  t.add("id", &ClassSpec::id, "Class")
      .required()
      .help("The id of a built-in class to change, or a new id in lower case.");
  t.add("based_on", &ClassSpec::based_on, "Based on")
      .one_of("job class", "id of a built-in job class",
              [](const FieldScope&) { return choices_by_name<JobClass>(JobClasses::built_in()); })
      .help("The built-in class from which a new class takes the values that it leaves out.");
  for (const ClassTerm& term : class_terms()) {
    t.add(term.key, &ClassSpec::values, term.label)
        .map_entry()
        .range(term.least, term.most)
        .by_default(kUnchanged)
        .help(fmt::format("{}.", term.label));
  }
  t.add("divisible", &ClassSpec::divisible, "Can be divided over more or fewer GPUs")
      .by_default(kUnchanged)
      .help("Whether a job's work and memory can be spread over a different number of GPUs.");
  return t;
}

TableOf<ClassRule> sections::class_rule_fields() {
  TableOf<ClassRule> t;
  job_class_id(t.add("class", &ClassRule::job_class, "Class"))
      .required()
      .help("The class given to jobs that meet all conditions of the rule.");
  t.add("partition", &ClassRule::partition, "Partition").by_default("any").help("A pattern for the job's partition.");
  t.add("account", &ClassRule::account, "Account").by_default("any").help("A pattern for the job's account.");
  t.add("user", &ClassRule::user, "User").by_default("any").help("A pattern for the job's user.");
  t.add("name", &ClassRule::name, "Job name").by_default("any").help("A pattern for the job's name.");
  t.add("min_gpus", &ClassRule::min_gpus, "Minimum GPUs")
      .range(0, 1e6)
      .by_default("any")
      .help("The rule matches jobs with at least this many GPUs.");
  t.add("max_gpus", &ClassRule::max_gpus, "Maximum GPUs")
      .range(0, 1e6)
      .narrowed([](const FieldScope& scope) { return FieldRange{scope.get<ClassRule>().min_gpus.value_or(0), 1e6}; })
      .by_default("any")
      .help("The rule matches jobs with at most this many GPUs.");
  return t;
}

}  // namespace rackcast
