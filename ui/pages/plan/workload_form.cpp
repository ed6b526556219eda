#include "ui/pages/plan/workload_form.hpp"

#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>

#include "ui/widgets/field_form.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// Adds a drop-down list of CSV columns for each job field, and one of units for each time.
void add_column_choices(PlanForm& form, const ReadOptions& options, const Preview& preview) {
  const std::vector<std::pair<std::string, QString>> fields{{"submit", QObject::tr("Submitted at")},
                                                            {"runtime", QObject::tr("Run time")},
                                                            {"start", QObject::tr("Started at")},
                                                            {"end", QObject::tr("Ended at")},
                                                            {"wait", QObject::tr("Queue wait")},
                                                            {"time_limit", QObject::tr("Time limit")},
                                                            {"gpus", QObject::tr("GPUs")},
                                                            {"nodes", QObject::tr("Nodes")},
                                                            {"cpus", QObject::tr("Cores")},
                                                            {"account", QObject::tr("Account")},
                                                            {"user", QObject::tr("User")}};
  constexpr std::size_t kTimes = 6;
  const Choices units{{"s", QObject::tr("seconds")},       {"ms", QObject::tr("milliseconds")},
                      {"us", QObject::tr("microseconds")}, {"min", QObject::tr("minutes")},
                      {"h", QObject::tr("hours")},         {"d", QObject::tr("days")}};
  form.section(QObject::tr("Column mapping"));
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
                        column.empty() ? QObject::tr("none") : QObject::tr("match by name"), set, true),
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

void add_generator(PlanForm& form, FieldForm generator, OpenRows& open) {
  generator.rows({"gpu_hours_per_month"});
  generator.skip({"seed"});
  generator.other_rows();
  generator.rows({"seed"});
  form.section(QObject::tr("Groups"));
  generator.list("groups", QObject::tr("Add a group"), first_profile().groups.front(),
                 {.columns = {"name", "class", "share", "max_gpus"}, .open = &open, .details_per_line = 3});
  form.section(QObject::tr("Deadlines"));
  generator.list("deadlines", QObject::tr("Add a deadline"), Deadline{1});
}

}  // namespace

std::optional<Preview> preview_of(const WorkloadSpec& workload) {
  // A pipe can be read only once, and an anonymised trace must not show its names.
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

void build_workload_form(PlanForm& form, PlanDocument& document, OpenRows& open) {
  const WorkloadSpec& shown = document.plan().workload;
  FieldForm workload = FieldForm(form).child("workload");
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
    form.section(QObject::tr("Generated jobs"));
    form.add(button_row({{QObject::tr("Use accounting files instead…"), use_files}}));
    add_generator(form, workload.child("generate"), open);
  } else {
    QStringList names;
    for (const auto& path : shown.traces) names << qt(path.filename().string());
    form.section(QObject::tr("Job trace"), names.join(", "));
    form.add(
        button_row({{QObject::tr("Choose files…"), use_files}, {QObject::tr("Generate jobs instead"), use_generator}}));
  }

  form.section(QObject::tr("Hardware that the jobs ran on"),
               QObject::tr("Run times on each candidate are scaled from this hardware."));
  workload.child("recorded_on").other_rows();
  const FieldForm::Keys reading{"map", "columns", "time_zone", "date_order", "decimal_mark"};
  if (shown.generate) {
    workload.skip({"class"});
    workload.skip(reading);
  } else {
    workload.rows({"class"});
    if (const auto preview = preview_of(shown); preview && preview->format == "csv" && !preview->header.empty())
      add_column_choices(form, shown.reading, *preview);
    form.section(QObject::tr("File options"),
                 QObject::tr("Most files need none of these. The audit says when one is needed."));
    workload.rows(reading);
  }

  form.section(QObject::tr("Adjustments"));
  workload.rows({"demand_factor", "growth", "seed"});
  workload.skip({"fewer_gpus"});  // it is on the page of job classes
  workload.other_rows();
}

}  // namespace rackcast::ui
