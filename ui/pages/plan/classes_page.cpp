#include "ui/pages/plan/classes_page.hpp"

#include <QInputDialog>
#include <QLabel>
#include <QVBoxLayout>

#include "ui/pages/plan/workload_form.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// Changes the plan's entry for a class. An entry that changes nothing goes.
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

}  // namespace

ClassesPage::ClassesPage(PlanDocument& document) : document_(document) {
  std::tie(class_, rules_) = make_columns(this, 3, 5);
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_class(); }));
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_rules(); }));
}

void ClassesPage::derive_class() {
  const QString typed =
      QInputDialog::getText(this, tr("A class of your own"), tr("It starts as a copy of this one. Its name:"));
  ClassSpec spec = spec_of(document_.plan(), chosen_);
  spec.based_on = spec.based_on.value_or(spec.id);
  spec.id = typed.trimmed().toLower().toStdString();
  if (spec.id.empty()) return;
  chosen_ = spec.id;
  document_.restructure([&](Plan& plan) {
    if (std::ranges::count(class_choices(plan.workload), spec.id, &Choices::value_type::first) == 0)
      plan.workload.classes.push_back(spec);
  });
}

void ClassesPage::build_class() {
  const Choices choices = class_choices(document_.plan().workload);
  if (std::ranges::count(choices, chosen_, &Choices::value_type::first) == 0) chosen_ = kDefaultClass;
  const ClassSpec spec = spec_of(document_.plan(), chosen_);
  const JobClass& base = JobClasses::built_in().at(spec.based_on.value_or(spec.id));
  QVBoxLayout* column = refill(class_);
  PlanForm form(document_, column);
  form.section(tr("Job classes"), tr("Accounting does not say what a job did, so its speed on other hardware rests on "
                                     "these figures. They hold on one %1.")
                                      .arg(qt(JobClasses::built_in().reference_gpu)));
  form.row(tr("Class"),
           form.choice_box(chosen_, choices, {}, [this](Plan&, const std::string& id) { chosen_ = id; }, true));
  for (const ClassTerm& term : class_terms()) {
    const auto set = [id = chosen_, key = term.key](Plan& plan, std::optional<double> value) {
      change_class(plan, id, [&](ClassSpec& s) { value ? void(s.values[key] = *value) : void(s.values.erase(key)); });
    };
    const auto value = spec.values.contains(term.key) ? std::optional(spec.values.at(term.key)) : std::nullopt;
    form.row(term.label,
             form.number_box(value, {term.least, term.most}, false, QString::number(base.*term.value), set));
  }
  form.add(form.check_box(spec.divisible.value_or(base.divisible), tr("Can be divided over more or fewer GPUs"),
                          [id = chosen_, usual = base.divisible](Plan& plan, bool on) {
                            change_class(plan, id, [&](ClassSpec& s) {
                              s.divisible = on == usual ? std::nullopt : std::optional(on);
                            });
                          }));
  form.add(make_label(base.speed_provenance.is_estimate()
                          ? tr("All of the catalogue's figures for this class are assumed.")
                          : tr("The catalogue's shares of time are fitted to %1. Its other figures are assumed.")
                                .arg(qt(base.speed_provenance.source)),
                      Tone::kQuiet));
  const auto forget = [this] {
    document_.restructure([&](Plan& plan) { std::erase(plan.workload.classes, spec_of(plan, chosen_)); });
  };
  form.add(button_row({{tr("New class from this…"), [this] { derive_class(); }},
                       {spec.based_on ? tr("Remove") : tr("Reset"), forget}}));
  column->addStretch();
}

void ClassesPage::build_rules() {
  const Choices classes = class_choices(document_.plan().workload);
  QVBoxLayout* column = refill(rules_);
  PlanForm form(document_, column);
  form.section(
      tr("Which job is of which class"),
      tr("The first rule that a job meets decides. In a name, * stands for any text. Other jobs keep the class that "
         "the trace gives them, or get the one on the Workload page."));
  form.list(at(&Plan::workload, &WorkloadSpec::class_rules),
            {tr("Class"), tr("Partition"), tr("Account"), tr("User"), tr("Job name"), tr("From GPUs"), tr("To GPUs")},
            tr("Add a rule"), ClassRule{.job_class = "llm-training", .min_gpus = 16}, 0, [&](auto rule) {
              const QString any = tr("any");
              return std::vector{form.choice(at(rule, &ClassRule::job_class), classes),
                                 form.text(at(rule, &ClassRule::partition), any),
                                 form.text(at(rule, &ClassRule::account), any),
                                 form.text(at(rule, &ClassRule::user), any),
                                 form.text(at(rule, &ClassRule::name), any),
                                 form.number(at(rule, &ClassRule::min_gpus), {0, 1e6}, any),
                                 form.number(at(rule, &ClassRule::max_gpus), {0, 1e6}, any)};
            });
  form.section(tr("On faster GPUs"));
  form.add(form.flag(at(&Plan::workload, &WorkloadSpec::fewer_gpus),
                     tr("A job takes fewer, where it then computes no longer than recorded")));
  column->addStretch();
}

}  // namespace rackcast::ui
