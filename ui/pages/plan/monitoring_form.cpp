#include "ui/pages/plan/monitoring_form.hpp"

#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <algorithm>

#include "ui/widgets/forms/plan_paths.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

using FileList = std::vector<std::filesystem::path>& (*)(Plan&);

void add_listed_files(PlanDocument& document, FileList list, QStringList names) {
  names.removeAll(QString());
  if (names.empty()) return;
  document.restructure([&](Plan& plan) {
    std::vector<std::filesystem::path>& paths = list(plan);
    for (const QString& name : names) {
      const std::filesystem::path path = name.toStdString();
      if (std::ranges::count(paths, path) == 0) paths.push_back(path);
    }
  });
}

QWidget* listed_file_row(PlanDocument& document, FileList list, const std::filesystem::path& path) {
  const QString name = qt((path.has_filename() ? path : path.parent_path()).filename().string());
  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins({});
  QLabel* label = make_label(name);
  label->setToolTip(plain_tip(qt(path.string())));
  layout->addWidget(label, 1);
  auto* remove = new QPushButton(QObject::tr("Remove"));
  remove->setAccessibleName(QObject::tr("Remove %1").arg(name));
  QObject::connect(remove, &QPushButton::clicked, row, [&document, list, path] {
    document.restructure([list, path](Plan& plan) { std::erase(list(plan), path); });
  });
  layout->addWidget(remove);
  return row;
}

}  // namespace

void add_monitoring_files(PlanForm& form, PlanDocument& document) {
  const FileList list = [](Plan& plan) -> auto& { return plan.workload.reading.monitoring; };
  form.section(QObject::tr("GPU monitoring"),
               QObject::tr("Saved Prometheus series or nvidia-smi logs show how much each job used its GPUs."));
  for (const std::filesystem::path& path : list(form.shown_plan())) form.add(listed_file_row(document, list, path));
  const auto add_files = [&document, list] {
    add_listed_files(document, list,
                     QFileDialog::getOpenFileNames(nullptr, QObject::tr("Prometheus series or nvidia-smi logs")));
  };
  const auto add_folder = [&document, list] {
    add_listed_files(document, list,
                     {QFileDialog::getExistingDirectory(nullptr, QObject::tr("A folder of monitoring files"))});
  };
  form.add(with_path(
      button_row({{QObject::tr("Add monitoring files…"), add_files}, {QObject::tr("Add a folder…"), add_folder}}),
      "workload.monitoring"));
}

void add_recorded_profiles(PlanForm& form, PlanDocument& document) {
  const FileList list = [](Plan& plan) -> auto& { return plan.workload.recorded_on.profiles; };
  for (const std::filesystem::path& path : list(form.shown_plan())) form.add(listed_file_row(document, list, path));
  const auto add_files = [&document, list] {
    add_listed_files(document, list,
                     QFileDialog::getOpenFileNames(nullptr, QObject::tr("Calibration profiles of this hardware")));
  };
  form.add(with_path(button_row({{QObject::tr("Add a calibration profile of this hardware…"), add_files}}),
                     "workload.recorded_on.profile"));
}

}  // namespace rackcast::ui
