#include "ui/pages/plan/classes_page.hpp"

#include <QInputDialog>
#include <QLabel>
#include <QVBoxLayout>

#include "ui/pages/plan/class_advice.hpp"
#include "ui/pages/tools/estimator_form.hpp"
#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/forms/number_box.hpp"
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

/// Returns the plan path of a key of a class, which may not have an entry yet.
std::string class_path(const Plan& plan, const std::string& id, const std::string& key) {
  const auto& specs = plan.workload.classes;
  const auto index = static_cast<std::size_t>(std::ranges::find(specs, id, &ClassSpec::id) - specs.begin());
  return item_path("workload.classes", index) + '.' + key;
}

void add_class_row(PlanForm& form, const ClassSpec& spec, const Field& field, QWidget* editor) {
  form.row(form_caption(field),
           with_path(with_field_help(editor, field), class_path(form.shown_plan(), spec.id, field.key)));
}

void add_model_rows(PlanForm& form, const ClassSpec& spec, const StructTable& fields) {
  const auto setter = [&](auto change) {
    return [id = spec.id, change](Plan& plan, const auto& value) {
      change_class(plan, id, [&](ClassSpec& changed) { change(changed, value); });
    };
  };
  const auto row = [&](const char* key, QWidget* editor) { add_class_row(form, spec, fields.at(key), editor); };
  row("model", model_box(form, spec.model, QObject::tr("None"), setter(set_model)));
  if (spec.model.empty()) return;
  const Choices methods{{"full", QObject::tr("Full training")},
                        {"lora", "LoRA"},
                        {"qlora", "QLoRA"},
                        {"inference", QObject::tr("Inference")}};
  const auto set_method = [](ClassSpec& s, const std::string& method) {
    if ((s.method == "inference") != (method == "inference")) s.precision.reset();
    s.method = method;
  };
  row("method", form.choice_box(spec.method, methods, {}, setter(set_method), true));
  const bool serves = spec.method == "inference";
  const auto set_precision = [](ClassSpec& s, const std::string& id) {
    s.precision = id.empty() ? std::nullopt : std::optional(id);
  };
  row("precision", form.choice_box(spec.precision.value_or(""), serves ? serving_precisions() : Choices{{"fp8", "FP8"}},
                                   serves ? QObject::tr("As published") : "BF16", setter(set_precision)));
  const auto set_length = [](ClassSpec& s, std::optional<double> tokens) { s.seq_len = tokens; };
  row("seq_len", form.number_box(spec.seq_len, {1, 1e7}, true, serves ? "1024" : "4096", setter(set_length)));
}

/// Returns the class that has most of the work, as far as the plan tells that without reading its trace.
std::string most_used_class(const WorkloadSpec& workload) {
  std::map<std::string, double> weights;
  for (const GroupProfile& group : workload.generate.value_or(WorkloadProfile{}).groups) {
    if (!group.core_hours_per_month) weights[group.job_class] += group.share;
  }
  if (weights.empty() && !workload.job_class) {
    for (const ClassRule& rule : workload.class_rules) ++weights[rule.job_class];
  }
  std::string id = workload.job_class.value_or(kDefaultClass);
  if (!weights.empty())
    id = std::ranges::max_element(weights, {}, &std::pair<const std::string, double>::second)->first;
  return std::ranges::count(job_class_choices(workload), id, &FieldChoice::id) > 0 ? id : kDefaultClass;
}

/// Adds the rows of a class's numbers: those for experts, or the others.
void add_term_rows(PlanForm& form, const ClassSpec& spec, const StructTable& fields, bool advanced) {
  const JobClass& base = JobClasses::built_in().at(spec.based_on.value_or(spec.id));
  const bool has_model = !spec.model.empty();
  for (const ClassTerm& term : class_terms()) {
    const Field& field = fields.at(term.key);
    if (field.is_advanced != advanced || (has_model && term.follows_from_model())) continue;
    const auto set = [id = spec.id, key = term.key](Plan& plan, std::optional<double> value) {
      change_class(plan, id, [&](ClassSpec& s) { value ? void(s.values[key] = *value) : void(s.values.erase(key)); });
    };
    const auto value = spec.values.contains(term.key) ? std::optional(spec.values.at(term.key)) : std::nullopt;
    QString usual = field.is_percentage ? rounded_text(100 * (base.*term.value)) + '%' : rounded_text(base.*term.value);
    if (has_model && term.value == &JobClass::vram_gb) usual = QObject::tr("from the model");
    add_class_row(form, spec, field, form.amount_box(value, number_format(field), usual, set));
  }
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
  std::tie(class_, rules_) = make_columns(this, 2, 3);
  rebuild_with_plan(document, this, [this] { build_class(); });
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_rules(); }));
  connect(&document, &PlanDocument::opened, this, [this, rebuild = when_shown(this, [this] { build_class(); })] {
    chosen_.clear();
    rebuild();
  });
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
  if (std::ranges::count(choices, chosen_, &Choices::value_type::first) == 0)
    chosen_ = most_used_class(document_.plan().workload);
  const ClassSpec spec = spec_of(document_.plan(), chosen_);
  const JobClass& base = JobClasses::built_in().at(spec.based_on.value_or(spec.id));
  QVBoxLayout* column = refill(class_);
  PlanForm form(document_, column);
  form.section(
      tr("Job classes"),
      tr("Speed on other hardware is estimated from these values, which a trace does not record. They apply to one %1.")
          .arg(qt(JobClasses::built_in().reference_gpu)));
  form.row(tr("Class"),
           with_path(form.choice_box(
                         chosen_, choices, {}, [this](Plan&, const std::string& id) { chosen_ = id; }, true),
                     "workload.classes"));
  const StructTable& fields = *plan_fields().at("workload").table->at("classes").table;
  add_model_rows(form, spec, fields);
  add_term_rows(form, spec, fields, false);
  form.add(make_label(origin_of_values(base, !spec.model.empty()), Tone::kQuiet));
  const auto forget = [this] {
    document_.restructure([&](Plan& plan) { std::erase(plan.workload.classes, spec_of(plan, chosen_)); });
  };
  form.add(button_row({{tr("New class from this…"), [this] { derive_class(); }},
                       {spec.based_on ? tr("Remove") : tr("Reset"), forget}}));
  form.advanced("class", [&] {
    add_term_rows(form, spec, fields, true);
    const auto set = [id = chosen_, usual = base.divisible](Plan& plan, bool on) {
      change_class(plan, id, [&](ClassSpec& s) { s.divisible = on == usual ? std::nullopt : std::optional(on); });
    };
    const Field& divisible = fields.at("divisible");
    QWidget* box = form.check_box(spec.divisible.value_or(base.divisible), form_caption(divisible), set);
    form.add(with_path(with_field_help(box, divisible), class_path(document_.plan(), chosen_, divisible.key)));
  });
  column->addStretch();
}

void ClassesPage::build_rules() {
  QVBoxLayout* column = refill(rules_);
  PlanForm form(document_, column);
  FieldForm workload = FieldForm(form).child("workload");
  form.section(tr("Class rules"),
               tr("The first rule that matches a job sets its class. In a name, * matches any text. Other jobs keep "
                  "their class from the trace, or get the one set on the Jobs tab."));
  workload.list("class_rules", tr("Add a rule"), ClassRule{.job_class = "llm-training", .min_gpus = 16});
  advice_->add_panel(column);
  form.section(tr("Faster GPUs"));
  workload.rows({"fewer_gpus"});
  column->addStretch();
}

}  // namespace rackcast::ui
