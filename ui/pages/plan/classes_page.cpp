#include "ui/pages/plan/classes_page.hpp"

#include <QInputDialog>
#include <QLabel>
#include <QVBoxLayout>

#include "ui/pages/plan/class_advice.hpp"
#include "ui/pages/tools/estimator_form.hpp"
#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// Changes the plan's entry for a class, and removes the entry if it no longer overrides anything.
void change_class(Plan& plan, const std::string& id, const std::function<void(ClassSpec&)>& change) {
  auto& specs = plan.workload.classes;
  const auto found = std::ranges::find(specs, id, &ClassSpec::id);
  change(found != specs.end() ? *found : specs.emplace_back(ClassSpec{id}));
  std::erase(specs, ClassSpec{id});
}

ClassSpec spec_of(const Plan& plan, const std::string& id) {
  const auto found = std::ranges::find(plan.workload.classes, id, &ClassSpec::id);
  return found != plan.workload.classes.end() ? *found : ClassSpec{id};
}

/// Sets a class's model, and removes the values that no longer apply.
void set_model(ClassSpec& spec, const std::string& model) {
  spec.model = model;
  if (model.empty()) spec = {spec.id, spec.based_on, spec.values, spec.divisible};
  for (const ClassTerm& term : class_terms()) {
    if (!model.empty() && term.follows_from_model()) spec.values.erase(term.key);
  }
}

void add_model_rows(PlanForm& form, const ClassSpec& spec, const StructTable& fields) {
  const auto setter = [&](auto change) {
    return [id = spec.id, change](Plan& plan, const auto& value) {
      change_class(plan, id, [&](ClassSpec& changed) { change(changed, value); });
    };
  };
  const auto label = [&](const char* key) { return qt(fields.at(key).label); };
  form.row(label("model"), model_box(form, spec.model, QObject::tr("None"), setter(set_model)));
  if (spec.model.empty()) return;
  const Choices methods{{"full", QObject::tr("Full training")},
                        {"lora", "LoRA"},
                        {"qlora", "QLoRA"},
                        {"inference", QObject::tr("Inference")}};
  const auto set_method = [](ClassSpec& s, const std::string& method) {
    if ((s.method == "inference") != (method == "inference")) s.precision.reset();
    s.method = method;
  };
  form.row(label("method"), form.choice_box(spec.method, methods, {}, setter(set_method), true));
  const bool serves = spec.method == "inference";
  const auto set_precision = [](ClassSpec& s, const std::string& id) {
    s.precision = id.empty() ? std::nullopt : std::optional(id);
  };
  form.row(label("precision"),
           form.choice_box(spec.precision.value_or(""), serves ? serving_precisions() : Choices{{"fp8", "FP8"}},
                           serves ? QObject::tr("As published") : "BF16", setter(set_precision)));
  const auto set_length = [](ClassSpec& s, std::optional<double> tokens) { s.seq_len = tokens; };
  form.row(label("seq_len"),
           form.number_box(spec.seq_len, {1, 1e7}, true, serves ? "1024" : "4096", setter(set_length)));
}

QString origin_of_values(const JobClass& base, bool has_model) {
  if (has_model)
    return QObject::tr(
        "Speed, memory and traffic are those that \"Will it fit?\" predicts for this model. The other values are "
        "estimates.");
  if (base.speed_provenance.is_estimate()) return QObject::tr("All catalogue values for this class are estimates.");
  return QObject::tr("The catalogue's time shares are fitted to %1. Its other values are estimates.")
      .arg(qt(base.speed_provenance.source));
}

}  // namespace

ClassesPage::ClassesPage(PlanDocument& document) : document_(document), advice_(new ClassAdvice(document, this)) {
  std::tie(class_, rules_) = make_columns(this, 3, 5);
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_class(); }));
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_rules(); }));
}

void ClassesPage::derive_class() {
  const QString typed =
      QInputDialog::getText(this, tr("New job class"), tr("The new class starts as a copy of this one. Name:"));
  ClassSpec spec = spec_of(document_.plan(), chosen_);
  spec.based_on = spec.based_on.value_or(spec.id);
  spec.id = typed.trimmed().toLower().toStdString();
  if (spec.id.empty()) return;
  chosen_ = spec.id;
  document_.restructure([&](Plan& plan) {
    if (std::ranges::count(job_class_choices(plan.workload), spec.id, &FieldChoice::id) == 0)
      plan.workload.classes.push_back(spec);
  });
}

void ClassesPage::build_class() {
  const Choices choices = offered_choices(job_class_choices(document_.plan().workload));
  if (std::ranges::count(choices, chosen_, &Choices::value_type::first) == 0) chosen_ = kDefaultClass;
  const ClassSpec spec = spec_of(document_.plan(), chosen_);
  const JobClass& base = JobClasses::built_in().at(spec.based_on.value_or(spec.id));
  QVBoxLayout* column = refill(class_);
  PlanForm form(document_, column);
  form.section(
      tr("Job classes"),
      tr("Speed on other hardware is estimated from these values, which a trace does not record. They apply to one %1.")
          .arg(qt(JobClasses::built_in().reference_gpu)));
  form.row(tr("Class"),
           form.choice_box(chosen_, choices, {}, [this](Plan&, const std::string& id) { chosen_ = id; }, true));
  const StructTable& fields = *plan_fields().at("workload").table->at("classes").table;
  add_model_rows(form, spec, fields);
  const bool has_model = !spec.model.empty();
  for (const ClassTerm& term : class_terms()) {
    if (has_model && term.follows_from_model()) continue;
    const auto set = [id = chosen_, key = term.key](Plan& plan, std::optional<double> value) {
      change_class(plan, id, [&](ClassSpec& s) { value ? void(s.values[key] = *value) : void(s.values.erase(key)); });
    };
    const auto value = spec.values.contains(term.key) ? std::optional(spec.values.at(term.key)) : std::nullopt;
    const QString usual =
        has_model && term.value == &JobClass::vram_gb ? tr("from the model") : QString::number(base.*term.value);
    form.row(term.label, form.number_box(value, {term.least, term.most}, false, usual, set));
  }
  form.add(form.check_box(spec.divisible.value_or(base.divisible), qt(fields.at("divisible").label),
                          [id = chosen_, usual = base.divisible](Plan& plan, bool on) {
                            change_class(plan, id, [&](ClassSpec& s) {
                              s.divisible = on == usual ? std::nullopt : std::optional(on);
                            });
                          }));
  form.add(make_label(origin_of_values(base, has_model), Tone::kQuiet));
  const auto forget = [this] {
    document_.restructure([&](Plan& plan) { std::erase(plan.workload.classes, spec_of(plan, chosen_)); });
  };
  form.add(button_row({{tr("New class from this…"), [this] { derive_class(); }},
                       {spec.based_on ? tr("Remove") : tr("Reset"), forget}}));
  column->addStretch();
}

void ClassesPage::build_rules() {
  QVBoxLayout* column = refill(rules_);
  PlanForm form(document_, column);
  FieldForm workload = FieldForm(form).child("workload");
  form.section(tr("Class rules"),
               tr("The first rule that matches a job sets its class. In a name, * matches any text. Other jobs keep "
                  "their class from the trace, or get the one set on the Workload page."));
  workload.list("class_rules", tr("Add a rule"), ClassRule{.job_class = "llm-training", .min_gpus = 16});
  advice_->add_panel(column);
  form.section(tr("Faster GPUs"));
  workload.rows({"fewer_gpus"});
  column->addStretch();
}

}  // namespace rackcast::ui
