#include "ui/pages/plan/workload_form.hpp"

#include <QComboBox>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QMessageBox>

#include "simcore/planning/plan/slurm/site_plan.hpp"
#include "ui/pages/plan/gpu_map_form.hpp"
#include "ui/pages/plan/monitoring_form.hpp"
#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/theme.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast::ui {
namespace {

/// A job field that a CSV column can be chosen for, and the units that the column can have.
struct MappedField {
  std::string name;
  QString label;
  Choices units;
};

std::vector<MappedField> mapped_fields() {
  const Choices times{{"s", QObject::tr("seconds")},       {"ms", QObject::tr("milliseconds")},
                      {"us", QObject::tr("microseconds")}, {"min", QObject::tr("minutes")},
                      {"h", QObject::tr("hours")},         {"d", QObject::tr("days")}};
  return {{"submit", QObject::tr("Submitted at"), times},
          {"runtime", QObject::tr("Run time"), times},
          {"start", QObject::tr("Started at"), times},
          {"end", QObject::tr("Ended at"), times},
          {"wait", QObject::tr("Queue wait"), times},
          {"time_limit", QObject::tr("Time limit"), times},
          {"gpus", QObject::tr("GPUs")},
          {"nodes", QObject::tr("Nodes")},
          {"cpus", QObject::tr("Cores")},
          {"account", QObject::tr("Account")},
          {"user", QObject::tr("User")},
          {"gpu_util",
           QObject::tr("GPU utilisation"),
           {{"percent", QObject::tr("percent")}, {"fraction", QObject::tr("fraction")}}},
          {"gpu_mem",
           QObject::tr("Peak GPU memory"),
           {{"gb", QObject::tr("GiB")}, {"mb", QObject::tr("MiB")}, {"bytes", QObject::tr("bytes")}}},
          {"gpu_power", QObject::tr("Power per GPU"), {{"w", QObject::tr("watts")}, {"kw", QObject::tr("kilowatts")}}}};
}

/// Adds a drop-down list of CSV columns for each job field, and one of units for each time and measurement.
void add_column_choices(PlanForm& form, const ReadOptions& options, const Preview& preview) {
  for (const MappedField& mapped : mapped_fields()) {
    const std::string& field = mapped.name;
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
      box->setAccessibleName(name.arg(mapped.label));
      layout->addWidget(box, 1);
    };
    add(form.choice_box(column, plain_choices(preview.header),
                        column.empty() ? QObject::tr("none") : QObject::tr("match by name"), set, true),
        QObject::tr("Column for %1"));
    if (!mapped.units.empty() && !column.empty()) {
      add(form.choice_box(
              unit, mapped.units, QObject::tr("as written"),
              [set, column](Plan& plan, const std::string& chosen) {
                set(plan, chosen.empty() ? column : (column + ':').append(chosen));
              },
              true),
          QObject::tr("Unit of %1"));
    }
    form.row(mapped.label, row);
  }
}

/// Returns the choice between a job class and CPU-only jobs, for one group of generated jobs.
QWidget* group_class_box(PlanForm& form, const FieldForm& group, std::size_t row, OpenRows& open) {
  static constexpr double kFirstCoreHours = 100'000;
  const GroupProfile shown = form.shown_plan().workload.generate.value_or(WorkloadProfile{}).groups.at(row);
  const bool is_cpu_only = shown.core_hours_per_month.has_value();
  const auto set = [row](Plan& plan, const std::string& job_class) {
    if (!plan.workload.generate) return;
    GroupProfile& profile = plan.workload.generate->groups.at(row);
    profile.job_class = job_class;
    profile.core_hours_per_month = job_class.empty() ? std::optional(kFirstCoreHours) : std::nullopt;
  };
  auto* box = qobject_cast<QComboBox*>(
      form.choice_box(is_cpu_only ? "" : shown.job_class, group.choices("class"), QObject::tr("CPU-only jobs"), set));
  // CPU-only jobs have other keys, so the form changes, and shows where their demand is given.
  QObject::connect(box, &QComboBox::currentIndexChanged, box, [&open, row, is_cpu_only](int choice) {
    if (choice == 0) open.rows.emplace("groups", row);
    if (is_cpu_only != (choice == 0)) open.rebuild();
  });
  return box;
}

void add_groups(PlanForm& form, FieldForm& generator, OpenRows& open) {
  form.section(QObject::tr("Groups"));
  ListLayout layout{.columns = {"name", "class", "share", "max_gpus"},
                    .open = &open,
                    .details_per_line = 3,
                    .only_if_set = {"core_hours_per_month"}};
  layout.editor = [&](const FieldForm& group, const Field& field, std::size_t row) {
    return field.key == "class" ? group_class_box(form, group, row, open) : nullptr;
  };
  generator.list("groups", QObject::tr("Add a group"), first_profile().groups.front(), layout);
}

void add_job_patterns(PlanForm& form, FieldForm& generator) {
  generator.skip({"seed"});
  generator.other_rows();
  generator.rows({"seed"});
  form.section(QObject::tr("Deadlines"));
  generator.list("deadlines", QObject::tr("Add a deadline"), Deadline{1});
}

/// Adds the choice of a CSV file's columns. It is folded away if the columns were recognised without it.
void add_column_mapping(PlanForm& form, const WorkloadSpec& workload) {
  const auto preview = preview_of(workload);
  if (!preview || preview->format != "csv" || preview->header.empty()) return;
  const auto add_choices = [&] { add_column_choices(form, workload.reading, *preview); };
  const auto has = [&](const char* field) { return preview->columns.contains(field); };
  if (workload.reading.map.empty() && has("submit") && (has("runtime") || has("end")))
    return form.advanced("columns", add_choices, QObject::tr("Column mapping"));
  form.section(QObject::tr("Column mapping"));
  add_choices();
}

void add_recorded_hardware(PlanForm& form, PlanDocument& document, FieldForm& recorded) {
  recorded.other_rows();
  add_recorded_profiles(form, document);
  form.add(make_label(QObject::tr("If the jobs ran on several GPU models, their GPU types are matched to the catalogue "
                                  "by name. Correct a match here, or give the GPU of each partition."),
                      Tone::kQuiet));
  add_gpus_by_type(form);
  add_gpus_by_partition(form);
}

/// Adds the folds with the workload's expert keys.
void add_workload_folds(PlanForm& form, PlanDocument& document, FieldForm& workload, FieldForm& recorded) {
  const bool is_generated = document.plan().workload.generate.has_value();
  const FieldForm::Keys reading{"map", "columns", "time_zone", "date_order", "decimal_mark"};
  workload.skip(reading);
  form.advanced(
      "recorded", [&] { add_recorded_hardware(form, document, recorded); },
      QObject::tr("More about the hardware that the jobs ran on"));
  const auto add_file_options = [&] {
    form.add(
        make_label(QObject::tr("Most files need none of these. The audit says when one is needed."), Tone::kQuiet));
    workload.rows(reading);
  };
  if (!is_generated) form.advanced("reading", add_file_options, QObject::tr("File options"));
  form.advanced("workload", [&] {
    workload.skip({"fewer_gpus", "class"});  // the first is on the page of job classes, and generated jobs have a class
    workload.other_rows();
    add_gpu_use_form(form);
  });
}

}  // namespace

std::optional<Preview> preview_of(const WorkloadSpec& workload) {
  // A pipe can be read only once.
  if (std::error_code absent;
      workload.traces.empty() || !std::filesystem::is_regular_file(workload.traces.front(), absent))
    return std::nullopt;
  try {
    Preview preview = preview_trace(workload.traces.front(), workload.reading);
    if (workload.anonymise) anonymise_preview(preview, workload.reading);
    return preview;
  } catch (const InputError&) {
    return std::nullopt;  // the audit says why
  }
}

WorkloadProfile first_profile() { return {.groups = {{"research", "llm-finetune", 1, 5, 2}}}; }

std::vector<std::filesystem::path> choose_traces(QWidget* parent) {
  std::vector<std::filesystem::path> paths;
  for (const QString& name : QFileDialog::getOpenFileNames(
           parent, QObject::tr("A site archive, or accounting files: sacct, SWF, PBS, LSF, CSV or FOCUS"))) {
    paths.emplace_back(name.toStdString());
  }
  return paths;
}

void add_gpu_use_form(PlanForm& form) {
  form.section(QObject::tr("GPU use"),
               QObject::tr("A job without a measurement borrows one from the same user or account."));
  FieldForm(form).child("workload").child("gpu_use").other_rows();
}

void build_workload_form(PlanForm& form, PlanDocument& document, OpenRows& open) {
  const WorkloadSpec& shown = document.plan().workload;
  FieldForm workload = FieldForm(form).child("workload");
  FieldForm recorded = workload.child("recorded_on");
  recorded.skip({"by_type", "by_partition"});
  const auto use_files = [&document] {
    const auto paths = choose_traces(nullptr);
    if (paths.empty()) return;
    try {
      Plan changed = document.plan();
      use_traces(changed, paths);
      document.restructure([&](Plan& plan) { plan = changed; });
    } catch (const InputError& error) {
      QMessageBox box(QMessageBox::Warning, QObject::tr("Not opened"), error.what(), QMessageBox::Ok);
      box.setTextFormat(Qt::PlainText);
      box.exec();
    }
  };
  const auto use_generator = [&document] {
    document.restructure([](Plan& plan) {
      plan.workload.traces.clear();
      plan.workload.reading.monitoring.clear();
      plan.workload.generate = first_profile();
    });
  };
  if (shown.is_empty() && !document.plan().services.empty()) {
    form.section(QObject::tr("No jobs"), QObject::tr("This plan has only services."));
    form.add(
        button_row({{QObject::tr("Use accounting files…"), use_files}, {QObject::tr("Generate jobs"), use_generator}}));
    return;
  }
  if (shown.generate) {
    form.section(QObject::tr("Generated jobs"));
    form.add(with_path(button_row({{QObject::tr("Use accounting files instead…"), use_files}}), "workload.trace"));
    FieldForm generator = workload.child("generate");
    generator.basic_rows();
    workload.rows({"growth"});
    recorded.basic_rows();
    add_groups(form, generator, open);
    form.advanced(
        "patterns", [&] { add_job_patterns(form, generator); }, QObject::tr("Submission pattern and deadlines"));
  } else {
    QStringList names;
    for (const auto& path : shown.traces) names << qt(path.filename().string());
    form.section(QObject::tr("Job trace"), names.join(", "));
    form.add(with_path(
        button_row({{QObject::tr("Choose files…"), use_files}, {QObject::tr("Generate jobs instead"), use_generator}}),
        "workload.trace"));
    workload.rows({"growth"});
    recorded.basic_rows();
    workload.rows({"class", "anonymise"});
    add_monitoring_files(form, document);
    add_column_mapping(form, shown);
  }
  add_workload_folds(form, document, workload, recorded);
}

}  // namespace rackcast::ui
