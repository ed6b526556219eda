// The plan keys of job classes, and of the rules that assign them.
#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/sections.hpp"
#include "workloads/models/model_shape.hpp"

namespace rackcast {
namespace {

/// Refuses the keys that a model would override, and bases a new class on the built-in one for its method.
void finish_class(const JsonField& json, const FieldScope& scope) {
  auto& spec = scope.get<ClassSpec>();
  if (spec.model.empty()) return;
  for (const ClassTerm& term : class_terms()) {
    if (const auto given = json.find(term.key); given && term.follows_from_model())
      given->fail("the class's model determines this. Remove this key, or \"model\".");
  }
  const bool serves = spec.method == "inference";
  if (!serves && spec.precision && spec.precision != "bf16" && spec.precision != "fp8")
    json.at("precision").fail("training runs in bf16 or fp8. For 4-bit weights, use the method qlora.");
  if (spec.based_on || JobClasses::built_in().find(spec.id) != nullptr) return;
  const char* trained = spec.method == "full" ? "llm-training" : "llm-finetune";
  spec.based_on = serves ? "llm-inference" : trained;
}

}  // namespace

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
  model_name(t.add("model", &ClassSpec::model, "Model"))
      .by_default("none")
      .help(
          "A built-in model, or a Hugging Face config.json or its folder. The class then runs as fast as the estimator "
          "predicts for it.");
  constexpr const char* kNeedsModel = "this describes a \"model\". Name one, or remove this key.";
  t.add("method", &ClassSpec::method, "Method")
      .one_of("method", {{"full", "Full training"}, {"lora", "LoRA"}, {"qlora", "QLoRA"}, {"inference", "Inference"}})
      .only_with("model", kNeedsModel)
      .help("What the jobs do with the model.");
  t.add("precision", &ClassSpec::precision, "Precision")
      .one_of("precision",
              {{"bf16", "BF16"}, {"fp8", "FP8"}, {"fp4", "FP4"}, {"int8", "8-bit weights"}, {"int4", "4-bit weights"}})
      .only_with("model", kNeedsModel)
      .by_default("BF16, or for inference as published")
      .help("The number format. Training takes BF16 or FP8.");
  t.add("seq_len", &ClassSpec::seq_len, "Sequence length")
      .range(1, 1e7)
      .only_with("model", kNeedsModel)
      .by_default("4096, or for inference 1024")
      .help("The tokens per sequence, or for inference per prompt.");
  for (const ClassTerm& term : class_terms()) {
    const std::string label(
        trimmed(std::string_view(term.label).substr(0, std::string_view(term.label).find("(fraction)"))));
    FieldBuilder field = t.add(term.key, &ClassSpec::values, label.c_str());
    field.map_entry().range(term.least, term.most).by_default(kUnchanged).help(label + '.');
    if (term.most <= 1) field.percentage();
    const bool is_basic = term.value == &JobClass::vram_gb || term.value == &JobClass::gpu_utilization ||
                          term.value == &JobClass::dataset_tb;
    if (!is_basic) field.advanced();
  }
  t.add("divisible", &ClassSpec::divisible, "Can be divided over more or fewer GPUs")
      .by_default(kUnchanged)
      .help("Whether a job's work and memory can be spread over a different number of GPUs.");
  t.finish = finish_class;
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
