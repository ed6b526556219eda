#include "ui/main_window.hpp"

#include <QCloseEvent>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QProgressBar>
#include <QStackedWidget>
#include <QToolBar>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"
#include "resources/resources.hpp"
#include "ui/pages/backtest_page.hpp"
#include "ui/pages/calibration_page.hpp"
#include "ui/pages/candidates_page.hpp"
#include "ui/pages/catalog_page.hpp"
#include "ui/pages/classes_page.hpp"
#include "ui/pages/estimator_page.hpp"
#include "ui/pages/money_page.hpp"
#include "ui/pages/plan_text_page.hpp"
#include "ui/pages/results_page.hpp"
#include "ui/pages/services_page.hpp"
#include "ui/pages/site_page.hpp"
#include "ui/pages/workload_form.hpp"
#include "ui/pages/workload_page.hpp"
#include "ui/theme.hpp"

namespace rackcast::ui {
namespace {

/// Empty where it cannot be read.
std::string start_of(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? decode_text(file.read(65536).toStdString()) : "";
}

/// Anything but JSON is a trace, and so is JSON with the keys that sacct starts with.
bool looks_like_a_trace(const std::string& start) {
  if (start.empty() || contains(start, "rackcast-")) return false;
  return !trimmed(start).starts_with('{') || contains(start, "\"jobs\"") || contains(start, "\"meta\"");
}

}  // namespace

MainWindow::MainWindow()
    : navigation_(new QListWidget),
      banner_(make_label({}, Tone::kError)),
      progress_(new QProgressBar),
      results_(new ResultsPage(document_)),
      backtest_(new BacktestPage(document_)),
      text_(new PlanTextPage(document_)),
      calibration_(new CalibrationPage(document_)) {
  build_pages();
  build_actions();
  resize(1340, 740);
  connect(&document_, &PlanDocument::changed, this, [this] {
    show_text(banner_, document_.problem().isEmpty() ? document_.base_problem() : document_.problem());
    update_state();
  });
  connect(&document_, &PlanDocument::saved, this, &MainWindow::update_state);
  for (const CommandRunner* runner : runners()) {
    connect(runner, &CommandRunner::running_changed, this, &MainWindow::update_state);
    connect(runner, &CommandRunner::progressed, progress_, &QProgressBar::setValue);
  }
}

MainWindow::~MainWindow() { delete takeCentralWidget(); }  // the pages must go before the document that they refer to

void MainWindow::build_pages() {
  navigation_->setObjectName("navigation");
  auto* pages = new QStackedWidget;
  const std::vector<std::pair<QString, QWidget*>> in_order{{tr("Workload"), new WorkloadPage(document_)},
                                                           {tr("Job classes"), new ClassesPage(document_)},
                                                           {tr("Services"), new ServicesPage(document_)},
                                                           {tr("Backtest"), backtest_},
                                                           {tr("Site"), new SitePage(document_)},
                                                           {tr("Money and cloud"), new MoneyPage(document_)},
                                                           {tr("Catalogue"), new CatalogPage(document_)},
                                                           {tr("Candidates"), new CandidatesPage(document_)},
                                                           {tr("Results"), results_},
                                                           {tr("Plan as text"), text_},
                                                           {tr("Will it fit?"), new EstimatorPage(document_)},
                                                           {tr("Calibration"), calibration_}};
  QMenu* view = menuBar()->addMenu(tr("&View"));
  for (const auto& [name, page] : in_order) {
    const int row = pages->addWidget(page);
    navigation_->addItem(name);
    navigation_->item(row)->setSizeHint({0, 2 * fontMetrics().height() + 2});
    view->addAction(name, row < 9 ? QKeySequence(QString("Ctrl+%1").arg(row + 1)) : QKeySequence(), this,
                    [this, row] { navigation_->setCurrentRow(row); });
  }

  navigation_->setAccessibleName(tr("Pages"));
  navigation_->setFixedWidth(140);
  connect(navigation_, &QListWidget::currentRowChanged, pages, &QStackedWidget::setCurrentIndex);
  banner_->setObjectName("banner");

  auto* right = new QVBoxLayout;
  right->addWidget(banner_);
  right->addWidget(pages, 1);
  setCentralWidget(new QWidget);
  auto* layout = new QHBoxLayout(centralWidget());
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(navigation_);
  layout->addLayout(right, 1);
}

void MainWindow::build_actions() {
  auto* file = new QMenu(tr("&File"), this);
  menuBar()->insertMenu(menuBar()->actions().front(), file);
  QAction* open_plan = file->addAction(tr("&Open plan…"), QKeySequence::Open, this, [this] {
    const QString path =
        may_discard() ? QFileDialog::getOpenFileName(this, tr("Open a plan"), {}, tr("Plans (*.json);;All files (*)"))
                      : QString();
    if (!path.isEmpty()) open_file(path);
  });
  QAction* open_trace = file->addAction(tr("New from a &trace…"), QKeySequence("Ctrl+T"), this, [this] {
    if (may_discard()) open_traces(choose_traces(this));
  });
  QAction* no_trace = file->addAction(tr("&New without a trace"), QKeySequence::New, this, [this] {
    if (may_discard()) start_plan({.generate = first_profile(), .recorded_on{"H100-SXM"}});
  });
  QMenu* examples = file->addMenu(tr("Open an &example"));
  for (const std::string& name : example_names()) {
    examples->addAction(qt(example_plan(Catalog::built_in(), name).name), this, [this, name] {
      if (may_discard()) open_example(name);
    });
  }
  file->addSeparator();
  QAction* save_plan = file->addAction(tr("&Save"), QKeySequence::Save, this, [this] { save(false); });
  file->addAction(tr("Save &as…"), QKeySequence("Ctrl+Shift+S"), this, [this] { save(true); });
  file->addSeparator();
  file->addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), this, &QWidget::close);

  QMenu* run = menuBar()->addMenu(tr("&Run"));
  compare_ = run->addAction(tr("&Compare"), QKeySequence("Ctrl+R"), this, &MainWindow::compare);
  cancel_ = run->addAction(tr("Ca&ncel"), QKeySequence::Cancel, this,
                           [this] { std::ranges::for_each(runners(), &CommandRunner::cancel); });
  compare_->setObjectName("compare");
  cancel_->setObjectName("cancel");
  menuBar()->addMenu(tr("&Help"))->addAction(tr("&About"), this, [this] {
    QMessageBox::about(this, tr("About Rackcast"),
                       tr("Rackcast %1\n\nRackcast's own code is under the MIT licence. This program uses Qt Charts, "
                          "and as a whole is "
                          "under version 3 of the GPL.")
                           .arg(qt(std::string(version()))));
  });

  QToolBar* bar = addToolBar(tr("Actions"));
  bar->setMovable(false);
  bar->toggleViewAction()->setVisible(false);
  bar->addActions({open_plan, open_trace, no_trace, save_plan});
  bar->addSeparator();
  bar->addActions({compare_, cancel_});
  bar->widgetForAction(compare_)->setObjectName("primary");
  progress_->setFixedWidth(200);
  progress_->setAccessibleName(tr("Progress"));
  QAction* progress_slot = bar->addWidget(progress_);
  connect(cancel_, &QAction::enabledChanged, progress_slot, &QAction::setVisible);
}

std::vector<CommandRunner*> MainWindow::runners() {
  return {&results_->runner(), &results_->hybrid_runner(), &backtest_->runner(), &calibration_->runner()};
}

void MainWindow::update_state() {
  const QString name = document_.path().isEmpty() ? qt(document_.plan().name) : QFileInfo(document_.path()).fileName();
  setWindowTitle(tr("%1[*] – Rackcast").arg(name.isEmpty() ? tr("Untitled") : name));
  setWindowModified(document_.is_modified());
  compare_->setEnabled(document_.problem().isEmpty());
  cancel_->setEnabled(std::ranges::any_of(runners(), &CommandRunner::is_running));
}

void MainWindow::compare() {
  navigation_->setCurrentRow(kResults);
  results_->run();
}

void MainWindow::open_example(const std::string& name) {
  document_.open(example_plan(document_.base(), name));
  compare();
}

void MainWindow::open_file(const QString& path) {
  const std::string start = start_of(path);
  if (contains(start, "\"rackcast-probe/")) {
    navigation_->setCurrentRow(kCalibration);
    calibration_->import({path.toStdString()});
    return;
  }
  if (looks_like_a_trace(start)) {
    open_traces({path.toStdString()});
    return;
  }
  try {
    document_.open(load_plan(path.toStdString(), document_.base()), path);
    document_.plan().candidates.empty() ? navigation_->setCurrentRow(kCandidates) : compare();
  } catch (const InputError& error) {
    show_text(banner_, error.what());
  }
}

void MainWindow::open_traces(const std::vector<std::filesystem::path>& paths) {
  if (!paths.empty()) start_plan({.traces = paths});
}

void MainWindow::start_plan(const WorkloadSpec& workload) {
  document_.open({.workload = workload, .candidates = {first_candidate()}});
  navigation_->setCurrentRow(kWorkload);
}

bool MainWindow::save_as(const QString& path) {
  try {
    if (text_->has_draft())
      throw InputError(
          tr("the page \"Plan as text\" holds an edit that is no plan yet. Correct or undo it.").toStdString());
    document_.save(path);
    show_text(banner_, {});
    return true;
  } catch (const InputError& error) {
    show_text(banner_, tr("Not saved. %1").arg(error.what()));
    return false;
  }
}

bool MainWindow::save(bool ask_for_name) {
  QString path = document_.path();
  if (ask_for_name || path.isEmpty()) {
    path = QFileDialog::getSaveFileName(this, tr("Save the plan"), path.isEmpty() ? "plan.json" : path,
                                        tr("Plans (*.json)"));
  }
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
