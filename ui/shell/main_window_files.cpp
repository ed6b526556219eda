#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QMessageBox>
#include <QMimeData>

#include "simcore/planning/plan/slurm/site_plan.hpp"
#include "ui/pages/decision/live_result.hpp"
#include "ui/pages/plan/estate_page.hpp"
#include "ui/pages/plan/plan_text_page.hpp"
#include "ui/pages/plan/workload_page.hpp"
#include "ui/pages/start/start_page.hpp"
#include "ui/pages/start/today_page.hpp"
#include "ui/pages/tools/calibration_page.hpp"
#include "ui/shell/main_window.hpp"
#include "ui/shell/output_dialog.hpp"
#include "ui/shell/settings.hpp"
#include "ui/widgets/numbers.hpp"
#include "workloads/readers/slurm/site_archive.hpp"

namespace rackcast::ui {
namespace {

QStringList files_in(const QDropEvent& event) {
  QStringList paths;
  for (const QUrl& url : event.mimeData()->urls()) {
    if (url.isLocalFile()) paths << url.toLocalFile();
  }
  return paths;
}

/// On the estate's page, a site archive gives the nodes. Elsewhere it starts a plan, as any trace does.
FileKind kind_of_opened(const std::filesystem::path& file, bool on_estate_page) {
  return on_estate_page && is_site_archive(file) ? FileKind::kSlurmFolder : kind_of_file(file);
}

struct SiteFiles {
  std::vector<std::filesystem::path> traces;
  std::optional<std::filesystem::path> nodes;  ///< a site archive, or Slurm's files
};

/// Tells the traces from the files that describe the nodes. Throws InputError.
SiteFiles sort_site_files(const std::vector<std::filesystem::path>& paths) {
  SiteFiles files;
  std::vector<std::filesystem::path> slurm_files;
  for (const std::filesystem::path& path : paths)
    (kind_of_file(path) == FileKind::kSlurmFolder ? slurm_files : files.traces).push_back(path);
  if (files.traces.empty())
    throw InputError(
        paths.front().string(),
        QObject::tr("this describes the nodes, but has no jobs. Choose it together with a job trace.").toStdString());
  files.nodes = slurm_folder_among(files.traces);
  if (slurm_files.empty()) return files;
  if (files.nodes)
    throw InputError(slurm_files.front().string(),
                     QObject::tr("the site archive describes the nodes already. Leave this file out.").toStdString());
  // A dialog chooses files of one folder, in which slurm.conf and scontrol's output are read together.
  files.nodes = slurm_files.size() == 1 ? slurm_files.front() : slurm_files.front().parent_path();
  return files;
}

}  // namespace

void MainWindow::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    show_text(banner_, error.what());
  }
}

void MainWindow::welcome() {
  document_.open(example_plan(document_.base()));
  if (const QString last = Settings().recent_plans().value(0); QFileInfo(last).isFile())
    attempt([&] { document_.open(load_plan(last.toStdString(), document_.base()), last); });
  if (results_->can_run()) results_->run();
}

void MainWindow::open_example(const std::string& name) { open_plan(example_plan(document_.base(), name), {}, true); }

void MainWindow::open_plan(Plan plan, const QString& path, bool is_saved) {
  document_.open(std::move(plan), path, is_saved);
  compare();
}

void MainWindow::open_file(const QString& path) {
  const std::filesystem::path file = path.toStdString();
  attempt([&] {
    switch (kind_of_opened(file, estate_->isVisible())) {
      case FileKind::kPlan:
        open_plan(load_plan(file, document_.base()), path, true);
        return Settings().add_recent_plan(QFileInfo(path).absoluteFilePath());
      case FileKind::kTrace: return open_traces({file});
      case FileKind::kSlurmFolder:
        if (today_->isVisible() && !document_.plan().existing) return today_->import_hardware(file);
        // Away from the estate's page, a folder gives the scheduling rules and leaves the hardware alone.
        if (!estate_->isVisible() && QFileInfo(path).isDir())
          return document_.restructure([&](Plan& plan) { plan.scheduler.slurm = file; });
        show_page(Page::kHardware);
        return estate_->import(file);
      case FileKind::kProfile: calibration_->name_in_plan(file); break;
      case FileKind::kMeasurements: calibration_->import({file});
    }
    show_page(Page::kCalibration);
  });
}

void MainWindow::open_traces(const std::vector<std::filesystem::path>& paths) {
  if (paths.empty()) return;
  attempt([&] {
    const auto [traces, nodes] = sort_site_files(paths);
    Plan plan =
        first_plan({.country = start_->answers().country, .currency = start_->answers().currency, .traces = traces},
                   document_.base());
    // Leave the GPU and job class unset. The user has not chosen them yet, so the results must list them as
    // assumptions.
    plan.name = traces.front().filename().string();
    plan.workload.recorded_on.gpu.reset();
    plan.workload.job_class.reset();
    document_.open(plan);
    if (nodes) today_->import_hardware(*nodes);
    show_page(Page::kToday);
  });
}

void MainWindow::choose_plan() {
  if (!may_discard()) return;
  // No pattern matches only names without an extension, which plans may have, so all files are listed at first.
  const QString last = Settings().recent_plans().value(0);
  const QString path =
      QFileDialog::getOpenFileName(this, tr("Open a plan"), last.isEmpty() ? last : QFileInfo(last).path(),
                                   tr("All files (*);;Plans (*.json *.rackcast)"));
  if (!path.isEmpty()) open_file(path);
}

void MainWindow::take_dropped(const QStringList& paths) {
  attempt([&] {
    std::map<FileKind, std::vector<std::filesystem::path>> files;
    for (const QString& path : paths)
      files[kind_of_opened(path.toStdString(), estate_->isVisible())].emplace_back(path.toStdString());
    const std::size_t plans = files[FileKind::kPlan].size() + (files[FileKind::kTrace].empty() ? 0 : 1);
    if (plans > 1)
      throw InputError(
          tr("These files make more than one plan. Drop either one plan, or only accounting files.").toStdString());
    if (plans == 1 && !may_discard()) return;
    open_traces(std::exchange(files[FileKind::kTrace], {}));
    for (const auto& [kind, of_kind] : files) {
      for (const std::filesystem::path& file : of_kind) open_file(qt(file.string()));
    }
  });
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
  const QEvent::Type type = event->type();
  if (type != QEvent::DragEnter && type != QEvent::DragMove && type != QEvent::Drop) return false;
  auto* drop = static_cast<QDropEvent*>(event);
  const auto* widget = qobject_cast<QWidget*>(watched);
  if (widget == nullptr || widget->window() != this || files_in(*drop).isEmpty()) return false;
  drop->setDropAction(Qt::CopyAction);
  drop->accept();
  // Deferred, so that a question about unsaved work does not block the application that the files came from.
  if (type == QEvent::Drop) QTimer::singleShot(0, this, [this, paths = files_in(*drop)] { take_dropped(paths); });
  return true;
}

void MainWindow::locate_missing() {
  const auto missing = missing_files(document_.plan());
  if (missing.empty()) return;
  const std::filesystem::path& lost = missing.front();
  const QString title = tr("Locate %1").arg(qt(lost.filename().string()));
  const QString folder = QFileInfo(document_.path()).absolutePath();
  const QString found = lost == document_.plan().scheduler.slurm && !lost.extension().string().ends_with("gz")
                            ? QFileDialog::getExistingDirectory(this, title, folder)
                            : QFileDialog::getOpenFileName(this, title, folder);
  if (found.isEmpty()) return;
  document_.restructure([&](Plan& plan) { relocate(plan, lost, found.toStdString()); });
  compare();
}

bool MainWindow::save_as(const QString& path) {
  try {
    if (text_->has_draft())
      throw InputError(
          tr("the page \"Plan as text\" has an edit that is not a valid plan. Correct or undo it.").toStdString());
    document_.save(path);
    Settings().add_recent_plan(QFileInfo(path).absoluteFilePath());
    update_banner();
    return true;
  } catch (const InputError& error) {
    show_text(banner_, tr("Not saved. %1").arg(for_window(error.what())));
    return false;
  }
}

bool MainWindow::save(bool ask_for_name) {
  QString path = document_.path();
  if (ask_for_name || path.isEmpty())
    path = choose_save_name(this, tr("Save the plan"), path.isEmpty() ? "plan.rackcast.json" : path,
                            tr("Plans (*.json *.rackcast)"), {"json", "rackcast"});
  return !path.isEmpty() && save_as(path);
}

bool MainWindow::may_discard() {
  if (!document_.is_modified() && !text_->has_draft()) return true;
  const auto answer =
      QMessageBox::question(this, tr("Unsaved changes"), tr("Save the changes to this plan first?"),
                            QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(false));
}

void MainWindow::closeEvent(QCloseEvent* event) { event->setAccepted(may_discard()); }

}  // namespace rackcast::ui
