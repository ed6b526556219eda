#include "ui/pages/plan/workload_form.hpp"

#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>

#include "hardware_db/support/text.hpp"
#include "ui/widgets/theme.hpp"
#include "workloads/models/job_class.hpp"

namespace rackcast::ui {
namespace {

/// A choice of column for each field, and of unit for each time.
void add_column_choices(PlanForm& form, const ReadOptions& options, const Preview& preview) {
  const std::vector<std::pair<std::string, QString>> fields{{"submit", QObject::tr("Submitted at")},
                                                            {"runtime", QObject::tr("Run time")},
                                                            {"start", QObject::tr("Started at")},
                                                            {"end", QObject::tr("Ended at")},
                                                            {"wait", QObject::tr("Wait")},
                                                            {"time_limit", QObject::tr("Time limit")},
                                                            {"gpus", QObject::tr("GPUs")},
                                                            {"nodes", QObject::tr("Nodes")},
                                                            {"cpus", QObject::tr("Cores")},
                                                            {"account", QObject::tr("Group")},
                                                            {"user", QObject::tr("User")}};
  constexpr std::size_t kTimes = 6;
  const Choices units{{"s", QObject::tr("seconds")},       {"ms", QObject::tr("milliseconds")},
                      {"us", QObject::tr("microseconds")}, {"min", QObject::tr("minutes")},
                      {"h", QObject::tr("hours")},         {"d", QObject::tr("days")}};
  form.section(QObject::tr("Which column is which"));
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const std::string& field = fields[index].first;
    const std::string column = preview.columns.contains(field) ? preview.columns.at(field) : "";
    const std::string given = options.map.contains(field) ? options.map.at(field) : "";
    const std::string unit = given.starts_with(column + ':') ? given.substr(column.size() + 1) : "";
    const auto set = [field](Plan& plan, const std::string& target) {
      plan.workload.reading.map.erase(field);
      if (!target.empty()) plan.workload.reading.map[field] = target;
    };
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    const auto add = [&](QWidget* box, const QString& name) {
      box->setAccessibleName(name.arg(fields[index].second));
      layout->addWidget(box, 1);
    };
    add(form.choice_box(column, plain_choices(preview.header),
                        column.empty() ? QObject::tr("none") : QObject::tr("by its name"), set, true),
        QObject::tr("Column for %1"));
    if (index < kTimes && !column.empty()) {
      add(form.choice_box(
              unit, units, QObject::tr("as written"),
              [set, column](Plan& plan, const std::string& chosen) {
                set(plan, chosen.empty() ? column : (column + ':').append(chosen));
              },
              true),
          QObject::tr("Unit of %1"));
    }
    form.row(fields[index].second, row);
  }
}

void add_reading(PlanForm& form, const ReadOptions& options) {
  const auto reading = at(&Plan::workload, &WorkloadSpec::reading);
  QStringList map;

  for (const auto& [field, column] : options.map) map << qt(field) + '=' + qt(column);

  form.section(QObject::tr("Reading the files"),
               QObject::tr("Most files need none of this. The audit says when one does."));
  form.row(QObject::tr("Column map"), form.text_box(map.join(", ").toStdString(), "submit=created:ms, gpus=cards",
                                                    [=](Plan& plan, const std::string& text) {
                                                      reading(plan).map.clear();
                                                      for (const std::string& entry : items_of(text)) {
                                                        const auto [field, column] = split_once(entry, '=');
                                                        reading(plan).map[std::string(trimmed(field))] =
                                                            trimmed(column);
                                                      }
                                                    }));
  form.row(QObject::tr("Columns, if no header"),
           form.words(at(reading, &ReadOptions::columns), "JobID, Submit, Start, …"));
  form.row(QObject::tr("Time zone"),
           form.text(at(reading, &ReadOptions::time_zone), QObject::tr("UTC, or as in Europe/Zurich")));
  form.row(QObject::tr("Date order"),
           form.choice(at(reading, &ReadOptions::date_order),
                       {{"dmy", QObject::tr("Day first")}, {"mdy", QObject::tr("Month first")}},
                       QObject::tr("From the file")));
  form.row(QObject::tr("Decimal mark"), form.choice(at(reading, &ReadOptions::decimal_mark),
                                                    {{"point", QObject::tr("Point")}, {"comma", QObject::tr("Comma")}},
                                                    QObject::tr("From the file")));
}

void add_generator(PlanForm& form, const Choices& classes) {
  const auto profile = [](Plan& plan) -> WorkloadProfile& {
    auto& generate = plan.workload.generate;
    return generate ? *generate : generate.emplace();
  };
  form.row(QObject::tr("GPU-hours a month"), form.number(at(profile, &WorkloadProfile::gpu_hours_per_month), {1, 1e8}));
  form.row(QObject::tr("Days"), form.number(at(profile, &WorkloadProfile::days), {1, 3650}));
  form.row(QObject::tr("Nights against afternoons"), form.number(at(profile, &WorkloadProfile::night_level), {0, 1}));
  form.row(QObject::tr("Weekends against weekdays"), form.number(at(profile, &WorkloadProfile::weekend_level), {0, 1}));
  form.row(QObject::tr("Seed"), form.number(at(profile, &WorkloadProfile::seed), {0, 2e9}));
  form.section(QObject::tr("Groups"));
  form.list(at(profile, &WorkloadProfile::groups),
            {QObject::tr("Name"), QObject::tr("Job class"), QObject::tr("Share"), QObject::tr("Users"),
             QObject::tr("Most GPUs"), QObject::tr("Median hours")},
            QObject::tr("Add a group"), first_profile().groups.front(), 1, [&](auto group) {
              return std::vector{form.text(at(group, &GroupProfile::name)),
                                 form.choice(at(group, &GroupProfile::job_class), classes),
                                 form.number(at(group, &GroupProfile::share), {0.001, 1e6}),
                                 form.number(at(group, &GroupProfile::users), {1, 10'000}),
                                 form.number(at(group, &GroupProfile::max_gpus), {1, 16'384}),
                                 form.number(at(group, &GroupProfile::median_hours), {0.01, 1000})};
            });
  form.section(QObject::tr("Deadlines"));
  form.list(at(profile, &WorkloadProfile::deadlines),
            {QObject::tr("On day"), QObject::tr("Days of rush"), QObject::tr("Peak, times the usual")},
            QObject::tr("Add a deadline"), Deadline{1}, 0, [&](auto deadline) {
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

std::optional<Preview> preview_of(const WorkloadSpec& workload) {
  // A pipe could be read only once, and names that are to be hidden are not shown.
  if (std::error_code absent; workload.traces.empty() || workload.anonymise ||
                              !std::filesystem::is_regular_file(workload.traces.front(), absent))
    return std::nullopt;
  try {
    return preview_trace(workload.traces.front(), workload.reading);
  } catch (const InputError&) {
    return std::nullopt;  // the audit says why
  }
}

WorkloadProfile first_profile() { return {.groups = {{"research", "llm-finetune", 1, 5, 2}}}; }

std::vector<std::filesystem::path> choose_traces(QWidget* parent) {
  std::vector<std::filesystem::path> paths;
  for (const QString& name :
       QFileDialog::getOpenFileNames(parent, QObject::tr("Accounting files: sacct, SWF, PBS, LSF or CSV"))) {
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
    form.section(QObject::tr("Jobs: generated from these answers"));
    form.add(button_row({{QObject::tr("Use accounting files instead…"), use_files}}));
    add_generator(form, classes);
  } else {
    QStringList names;
    for (const auto& path : shown.traces) names << qt(path.filename().string());
    form.section(QObject::tr("Jobs: from accounting files"), names.join(", "));
    form.add(
        button_row({{QObject::tr("Choose files…"), use_files}, {QObject::tr("Generate jobs instead"), use_generator}}));
  }

  const auto workload = at(&Plan::workload);
  const auto recorded = at(workload, &WorkloadSpec::recorded_on);
  form.section(QObject::tr("What the jobs ran on"),
               QObject::tr("Run times on each candidate are scaled from this hardware."));
  form.row(QObject::tr("GPU"), form.choice(at(recorded, &RecordedOn::gpu), plain_choices(catalog.gpus.ids()),
                                           QObject::tr("Not stated (%1)").arg(kDefaultRecordedGpu)));
  form.row(QObject::tr("GPUs in a node"), form.number(at(recorded, &RecordedOn::gpus_per_node), {1, 72}, "8"));
  form.row(QObject::tr("Fabric"), form.choice(at(recorded, &RecordedOn::fabric), named_choices(catalog.fabrics),
                                              QObject::tr("Not stated (InfiniBand NDR)")));
  form.row(QObject::tr("NICs in a node"),
           form.number(at(recorded, &RecordedOn::nics_per_node), {1, 72}, QObject::tr("usual for the fabric")));
  if (!shown.generate) {
    form.row(QObject::tr("Job class"),
             form.choice(at(workload, &WorkloadSpec::job_class), classes, QObject::tr("Not stated (vision training)")));
    if (const auto preview = preview_of(shown); preview && preview->format == "csv" && !preview->header.empty())
      add_column_choices(form, shown.reading, *preview);
    add_reading(form, shown.reading);
  }

  form.section(QObject::tr("Adjustments"));
  form.row(QObject::tr("Demand, times today's"), form.number(at(workload, &WorkloadSpec::demand_factor), {0.01, 100}));
  form.row(QObject::tr("Growth a year (0.1 is 10%)"), form.number(at(workload, &WorkloadSpec::growth), {-0.5, 2}));
  form.add(form.flag(at(workload, &WorkloadSpec::gpu_jobs_only), QObject::tr("Leave out jobs that use no GPU")));
  form.add(form.flag(at(workload, &WorkloadSpec::anonymise), QObject::tr("Anonymise users, accounts and jobs")));
}

}  // namespace rackcast::ui
