#include "ui/pages/workload_form.hpp"

#include <QFileDialog>
#include <QLabel>

#include "hardware_db/support/text.hpp"
#include "ui/theme.hpp"
#include "workloads/job_class.hpp"

namespace rackcast::ui {
namespace {

QString tr(const char* text) { return QObject::tr(text); }

void add_reading(PlanForm& form, const ReadOptions& options) {
  const auto reading = at(&Plan::workload, &WorkloadSpec::reading);
  QStringList map;

  for (const auto& [field, column] : options.map) map << qt(field) + '=' + qt(column);

  form.section(tr("Reading the files"), tr("Most files need none of this. The audit says when one does."));
  form.row(tr("Column map"), form.text_box(map.join(", ").toStdString(), "submit=created:ms, gpus=cards",
                                           [=](Plan& plan, const std::string& text) {
                                             reading(plan).map.clear();
                                             for (const std::string& entry : items_of(text)) {
                                               const auto [field, column] = split_once(entry, '=');
                                               reading(plan).map[std::string(trimmed(field))] = trimmed(column);
                                             }
                                           }));
  form.row(tr("Columns, if no header"), form.words(at(reading, &ReadOptions::columns), "JobID, Submit, Start, …"));
  form.row(tr("Time zone"), form.text(at(reading, &ReadOptions::time_zone), tr("UTC, or as in Europe/Zurich")));
  form.row(tr("Date order"), form.choice(at(reading, &ReadOptions::date_order),
                                         {{"dmy", tr("Day first")}, {"mdy", tr("Month first")}}, tr("From the file")));
  form.row(tr("Decimal mark"), form.choice(at(reading, &ReadOptions::decimal_mark),
                                           {{"point", tr("Point")}, {"comma", tr("Comma")}}, tr("From the file")));
}

void add_generator(PlanForm& form, const Choices& classes) {
  const auto profile = [](Plan& plan) -> WorkloadProfile& {
    auto& generate = plan.workload.generate;
    return generate ? *generate : generate.emplace();
  };
  form.row(tr("GPU-hours a month"), form.number(at(profile, &WorkloadProfile::gpu_hours_per_month), {1, 1e8}));
  form.row(tr("Days"), form.number(at(profile, &WorkloadProfile::days), {1, 3650}));
  form.row(tr("Nights against afternoons"), form.number(at(profile, &WorkloadProfile::night_level), {0, 1}));
  form.row(tr("Weekends against weekdays"), form.number(at(profile, &WorkloadProfile::weekend_level), {0, 1}));
  form.row(tr("Seed"), form.number(at(profile, &WorkloadProfile::seed), {0, 2e9}));
  form.section(tr("Groups"));
  form.list(at(profile, &WorkloadProfile::groups),
            {tr("Name"), tr("Job class"), tr("Share"), tr("Users"), tr("Most GPUs"), tr("Median hours")},
            tr("Add a group"), first_profile().groups.front(), 1, [&](auto group) {
              return std::vector{form.text(at(group, &GroupProfile::name)),
                                 form.choice(at(group, &GroupProfile::job_class), classes),
                                 form.number(at(group, &GroupProfile::share), {0.001, 1e6}),
                                 form.number(at(group, &GroupProfile::users), {1, 10'000}),
                                 form.number(at(group, &GroupProfile::max_gpus), {1, 16'384}),
                                 form.number(at(group, &GroupProfile::median_hours), {0.01, 1000})};
            });
  form.section(tr("Deadlines"));
  form.list(at(profile, &WorkloadProfile::deadlines), {tr("On day"), tr("Days of rush"), tr("Peak, times the usual")},
            tr("Add a deadline"), Deadline{1}, 0, [&](auto deadline) {
              return std::vector{form.number(at(deadline, &Deadline::day), {1, 3650}),
                                 form.number(at(deadline, &Deadline::days), {1, 365}),
                                 form.number(at(deadline, &Deadline::factor), {1, 100})};
            });
}

}  // namespace

Choices class_choices(const WorkloadSpec& workload) {
  Choices choices = named_choices<JobClass>(JobClasses::built_in());
  for (const ClassSpec& spec : workload.classes) {
    if (spec.based_on) choices.emplace_back(spec.id, qt(spec.id));
  }
  return choices;
}

WorkloadProfile first_profile() { return {.groups = {{"research", "llm-finetune", 1, 5, 2}}}; }

std::vector<std::filesystem::path> choose_traces(QWidget* parent) {
  std::vector<std::filesystem::path> paths;
  for (const QString& name :
       QFileDialog::getOpenFileNames(parent, tr("Accounting files: sacct, SWF, PBS, LSF or CSV"))) {
    paths.emplace_back(name.toStdString());
  }
  return paths;
}

void build_workload_form(PlanForm& form, PlanDocument& document) {
  const WorkloadSpec& shown = document.plan().workload;
  const Catalog& catalog = document.catalog();
  const Choices classes = class_choices(shown);
  const auto use_files = [&document] {
    const auto paths = choose_traces(nullptr);
    if (paths.empty()) return;
    document.restructure([&](Plan& plan) {
      plan.workload.traces = paths;
      plan.workload.generate.reset();
    });
  };
  const auto use_generator = [&document] {
    document.restructure([](Plan& plan) {
      plan.workload.traces.clear();
      plan.workload.generate = first_profile();
    });
  };
  if (shown.generate) {
    form.section(tr("Jobs: generated from these answers"));
    form.add(button_row({{tr("Use accounting files instead…"), use_files}}));
    add_generator(form, classes);
  } else {
    QStringList names;
    for (const auto& path : shown.traces) names << qt(path.filename().string());
    form.section(tr("Jobs: from accounting files"), names.join(", "));
    form.add(button_row({{tr("Choose files…"), use_files}, {tr("Generate jobs instead"), use_generator}}));
  }

  const auto workload = at(&Plan::workload);
  const auto recorded = at(workload, &WorkloadSpec::recorded_on);
  form.section(tr("What the jobs ran on"), tr("Run times on each candidate are scaled from this hardware."));
  form.row(tr("GPU"), form.choice(at(recorded, &RecordedOn::gpu), plain_choices(catalog.gpus.ids()),
                                  tr("Not stated (%1)").arg(kDefaultRecordedGpu)));
  form.row(tr("GPUs in a node"), form.number(at(recorded, &RecordedOn::gpus_per_node), {1, 72}, "8"));
  form.row(tr("Fabric"), form.choice(at(recorded, &RecordedOn::fabric), named_choices(catalog.fabrics),
                                     tr("Not stated (InfiniBand NDR)")));
  form.row(tr("NICs in a node"),
           form.number(at(recorded, &RecordedOn::nics_per_node), {1, 72}, tr("usual for the fabric")));
  if (!shown.generate) {
    form.row(tr("Job class"),
             form.choice(at(workload, &WorkloadSpec::job_class), classes, tr("Not stated (vision training)")));
    add_reading(form, shown.reading);
  }

  form.section(tr("Adjustments"));
  form.row(tr("Demand, times today's"), form.number(at(workload, &WorkloadSpec::demand_factor), {0.01, 100}));
  form.row(tr("Growth a year (0.1 is 10%)"), form.number(at(workload, &WorkloadSpec::growth), {-0.5, 2}));
  form.add(form.flag(at(workload, &WorkloadSpec::gpu_jobs_only), tr("Leave out jobs that use no GPU")));
  form.add(form.flag(at(workload, &WorkloadSpec::anonymise), tr("Anonymise users, accounts and jobs")));
}

}  // namespace rackcast::ui
