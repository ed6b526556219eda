// The window's pages and menus. Opening and saving files is in main_window_files.cpp.
#include "ui/shell/main_window.hpp"

#include <QActionGroup>
#include <QApplication>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QScreen>
#include <QStackedWidget>
#include <QToolBar>
#include <QUndoStack>

#include "hardware_db/support/files.hpp"
#include "resources/resources.hpp"
#include "simcore/planning/plan/plan_fields.hpp"
#include "ui/pages/plan/candidates_page.hpp"
#include "ui/pages/plan/classes_page.hpp"
#include "ui/pages/plan/estate_page.hpp"
#include "ui/pages/plan/money_page.hpp"
#include "ui/pages/plan/plan_text_page.hpp"
#include "ui/pages/plan/services_page.hpp"
#include "ui/pages/plan/site_page.hpp"
#include "ui/pages/plan/workload_form.hpp"
#include "ui/pages/plan/workload_page.hpp"
#include "ui/pages/results/backtest_page.hpp"
#include "ui/pages/results/documents_page.hpp"
#include "ui/pages/results/results_page.hpp"
#include "ui/pages/results/right_sizing_page.hpp"
#include "ui/pages/results/search_page.hpp"
#include "ui/pages/results/sweep_page.hpp"
#include "ui/pages/start/limits_page.hpp"
#include "ui/pages/start/start_page.hpp"
#include "ui/pages/tools/calibration_page.hpp"
#include "ui/pages/tools/catalog_page.hpp"
#include "ui/pages/tools/estimator_page.hpp"
#include "ui/shell/cache_dialog.hpp"
#include "ui/shell/output_dialog.hpp"
#include "ui/shell/platform_dialog.hpp"
#include "ui/shell/progress_view.hpp"
#include "ui/shell/settings.hpp"

namespace rackcast::ui {

MainWindow::MainWindow()
    : navigation_(new QListWidget),
      pages_(new QStackedWidget),
      banner_(make_label({}, Tone::kError)),
      notice_(make_label({}, Tone::kWarning)),
      locate_(new QPushButton(tr("Locate it…"))),
      progress_(new ProgressView),
      start_(new StartPage(document_)),
      workload_(new WorkloadPage(document_)),
      classes_(new ClassesPage(document_)),
      estate_(new EstatePage(document_)),
      candidates_(new CandidatesPage(document_)),
      results_(new ResultsPage(document_)),
      right_sizing_(new RightSizingPage(document_)),
      search_(new SearchPage(document_)),
      sweep_(new SweepPage(document_)),
      documents_(new DocumentsPage(document_)),
      backtest_(new BacktestPage(document_)),
      text_(new PlanTextPage(document_)),
      calibration_(new CalibrationPage(document_)) {
  build_pages();
  build_menus();
  connect_start_page();
  setWindowIcon(application_icon());
  setAcceptDrops(true);
  qApp->installEventFilter(this);
  resize(QSize(1340, 740).boundedTo(screen()->availableSize()));
  connect(&document_, &PlanDocument::changed, this, &MainWindow::update_banner);
  connect(&document_, &PlanDocument::changed, this, &MainWindow::update_state);
  connect(&document_, &PlanDocument::saved, this, &MainWindow::update_state);
  connect(&document_, &PlanDocument::changed, notice_, &QWidget::hide);
  connect(right_sizing_, &RightSizingPage::classes_wanted, this, [this] { show_page(classes_); });
  connect(locate_, &QPushButton::clicked, this, &MainWindow::locate_missing);
  connect(workload_, &WorkloadPage::comparison_wanted, this, &MainWindow::compare);
  for (const CommandRunner* runner : runners()) {
    connect(runner, &CommandRunner::running_changed, this, &MainWindow::update_state);
    progress_->follow(*runner);
  }
  update_state();
}

MainWindow::~MainWindow() { delete takeCentralWidget(); }  // destroy the pages before the document that they use

void MainWindow::build_pages() {
  // An entry without a page is a section heading.
  const std::vector<std::pair<QString, QWidget*>> in_order{{tr("Start"), start_},
                                                           {tr("DEMAND"), nullptr},
                                                           {tr("Workload"), workload_},
                                                           {tr("Job classes"), classes_},
                                                           {tr("Services"), new ServicesPage(document_)},
                                                           {tr("Backtest"), backtest_},
                                                           {tr("OPTIONS"), nullptr},
                                                           {tr("Existing estate"), estate_},
                                                           {tr("Limits"), new LimitsPage(document_)},
                                                           {tr("Candidates"), candidates_},
                                                           {tr("Site"), new SitePage(document_)},
                                                           {tr("Money and cloud"), new MoneyPage(document_)},
                                                           {tr("Results"), results_},
                                                           {tr("Right-sizing"), right_sizing_},
                                                           {tr("Find a design"), search_},
                                                           {tr("Documents"), documents_},
                                                           {tr("TOOLS"), nullptr},
                                                           {tr("Sweep"), sweep_},
                                                           {tr("Catalogue"), new CatalogPage(document_)},
                                                           {tr("Will it fit?"), new EstimatorPage(document_)},
                                                           {tr("Calibration"), calibration_},
                                                           {tr("Plan as text"), text_}};
  for (const auto& [name, page] : in_order) {
    auto* item = new QListWidgetItem(name, navigation_);
    item->setSizeHint({0, fontMetrics().height() + 12});
    pages_->addWidget(page != nullptr ? page : new QWidget);
    if (page != nullptr) continue;
    QFont small = font();
    small.setPointSizeF(0.8 * small.pointSizeF());
    item->setFont(small);
    item->setTextAlignment(Qt::AlignLeft | Qt::AlignBottom);
    item->setFlags(Qt::NoItemFlags);
  }
  navigation_->setObjectName("navigation");
  navigation_->setAccessibleName(tr("Pages"));
  navigation_->setFixedWidth(fontMetrics().horizontalAdvance(tr("Money and cloud")) + 44);
  navigation_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(navigation_, &QListWidget::currentRowChanged, pages_, &QStackedWidget::setCurrentIndex);
  navigation_->setCurrentRow(0);
  banner_->setObjectName("banner");
  notice_->setObjectName("notice");
  locate_->hide();

  auto* top = new QHBoxLayout;
  top->addWidget(banner_, 1);
  top->addWidget(locate_);
  auto* right = new QVBoxLayout;
  right->addLayout(top);
  right->addWidget(notice_);
  right->addWidget(pages_, 1);
  setCentralWidget(new QWidget);
  auto* layout = new QHBoxLayout(centralWidget());
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(navigation_);
  layout->addLayout(right, 1);
}

void MainWindow::connect_start_page() {
  connect(start_, &StartPage::traces_wanted, this, [this] {
    if (may_discard()) open_traces(choose_traces(this));
  });
  connect(start_, &StartPage::plan_made, this, [this](const Plan& plan) {
    if (may_discard()) open_plan(plan, {}, false);
  });
  connect(start_, &StartPage::candidates_suggested, this, &MainWindow::take_suggestions);
  connect(start_, &StartPage::file_chosen, this, [this](const QString& path) {
    if (may_discard()) open_file(path);
  });
  connect(start_, &StartPage::example_chosen, this, [this](const std::string& name) {
    if (may_discard()) open_example(name);
  });
  connect(start_, &StartPage::copy_chosen, this, [this](const Recovery::Copy& copy) {
    if (!may_discard()) return;
    attempt([&] {
      recovery_.recover(copy);
      compare();
    });
  });
  connect(start_, &StartPage::results_wanted, this, [this] { show_page(results_); });
  connect(results_, &ResultsPage::compared, this,
          [this] { start_->set_recommendation(results_->comparison().value_or(Comparison{}).recommendation); });
}

void MainWindow::take_suggestions(const Plan& suggested, const QString& class_notice) {
  // The user may have chosen classes while the search ran.
  const WorkloadSpec& workload = document_.plan().workload;
  const bool takes_classes = !class_notice.isEmpty() && !workload.job_class && workload.class_rules.empty();
  document_.restructure([&](Plan& plan) {
    for (const Candidate& candidate : suggested.candidates) add_candidate(plan, candidate);
    if (plan.targets.empty()) plan.targets = suggested.targets;
    if (!takes_classes) return;
    plan.workload.job_class = suggested.workload.job_class;
    plan.workload.class_rules = suggested.workload.class_rules;
  });
  if (takes_classes) show_text(notice_, tr("%1 The Start page gives the evidence.").arg(class_notice));
  compare();
}

void MainWindow::build_view_menu() {
  QMenu* view = menuBar()->addMenu(tr("&View"));
  for (int row = 0, number = 1; row < navigation_->count(); ++row) {
    if (navigation_->item(row)->flags() == Qt::NoItemFlags) continue;
    // The first eight pages have Ctrl+1 to Ctrl+8, and the results have Ctrl+9.
    const bool is_results = pages_->widget(row) == results_;
    const QKeySequence keys(is_results || number < 9 ? QString("Ctrl+%1").arg(is_results ? 9 : number++) : QString());
    view->addAction(navigation_->item(row)->text(), keys, this, [this, row] { navigation_->setCurrentRow(row); });
  }
  view->addSeparator();
  auto* looks = new QActionGroup(this);
  for (const auto& [name, look] : {std::pair{tr("&System theme"), Appearance::kSystem},
                                   {tr("&Light"), Appearance::kLight},
                                   {tr("&Dark"), Appearance::kDark}}) {
    QAction* action = looks->addAction(view->addAction(name, this, [appearance = look] {
      Settings().set_appearance(appearance);
      apply_theme(appearance);
    }));
    action->setCheckable(true);
    action->setChecked(Settings().appearance() == look);
  }
}

void MainWindow::build_help_menu() {
  QMenu* help = menuBar()->addMenu(tr("&Help"));
  for (const auto& [label, name] : {std::pair{tr("Save the JSON Schema of &plans…"), "plan.schema.json"},
                                    {tr("Save the JSON Schema of &results…"), "result.schema.json"}}) {
    help->addAction(label, this,
                    [this, file = name] {
                      const QString path =
                          choose_output_file(this, tr("Save a schema"), file, tr("JSON files (*.json)"));
                      if (!path.isEmpty())
                        attempt([&] {
                          write_file(path.toStdString(), schema_text(std::filesystem::path(file).stem().stem()));
                        });
                    })
        ->setObjectName(name);
  }
  help->addAction(tr("&About"), this, [this] {
    QMessageBox::about(this, tr("About Rackcast"),
                       tr("Rackcast %1\n\nRackcast's own code is under the MIT licence. This program uses Qt Charts, "
                          "and as a whole is under version 3 of the GPL.")
                           .arg(qt(std::string(version()))));
  });
}

void MainWindow::build_menus() {
  QMenu* file = menuBar()->addMenu(tr("&File"));
  QAction* open = file->addAction(tr("&Open plan…"), QKeySequence::Open, this, [this] {
    const QString path = may_discard() ? QFileDialog::getOpenFileName(this, tr("Open a plan"), {},
                                                                      tr("Plans (*.json *.rackcast);;All files (*)"))
                                       : QString();
    if (!path.isEmpty()) open_file(path);
  });
  file->addAction(tr("New from a &trace…"), QKeySequence("Ctrl+T"), start_, &StartPage::traces_wanted);
  file->addAction(tr("&New without a trace"), QKeySequence::New, this, [this] {
    show_page(start_);
    start_->ask_questions();
  });
  file->addSeparator();
  QAction* save_plan = file->addAction(tr("&Save"), QKeySequence::Save, this, [this] { save(false); });
  file->addAction(tr("Save &as…"), QKeySequence("Ctrl+Shift+S"), this, [this] { save(true); });
  file->addAction(tr("&Export a SimGrid platform…"), this,
                  [this] { attempt([this] { save_platform(this, document_); }); })
      ->setObjectName("platform");
  file->addSeparator();
  file->addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), this, &QWidget::close);

  QAction* undo = document_.history().createUndoAction(this, tr("&Undo"));
  QAction* redo = document_.history().createRedoAction(this, tr("&Redo"));
  undo->setShortcuts(QKeySequence::Undo);
  redo->setShortcuts(QKeySequence::Redo);
  menuBar()->addMenu(tr("&Edit"))->addActions({undo, redo});
  build_view_menu();

  QMenu* run = menuBar()->addMenu(tr("&Run"));
  compare_ = run->addAction(tr("&Compare"), QKeySequence("Ctrl+R"), this, &MainWindow::compare);
  cancel_ = run->addAction(tr("Ca&ncel"), QKeySequence::Cancel, this, [this] {
    results_->cancel();
    std::ranges::for_each(runners(), &CommandRunner::cancel);
  });
  QAction* follow = run->addAction(tr("Compare after each &edit"), this, [this](bool on) {
    Settings().set_compares_after_edits(on);
    results_->set_follows_edits(on);
  });
  follow->setCheckable(true);
  follow->setChecked(Settings().compares_after_edits());
  results_->set_follows_edits(follow->isChecked());
  run->addAction(tr("&Replay cache…"), this, [this] { attempt([this] { show_cache_dialog(this); }); })
      ->setObjectName("cache");
  compare_->setObjectName("compare");
  cancel_->setObjectName("cancel");
  build_help_menu();

  QToolBar* bar = addToolBar(tr("Actions"));
  bar->setMovable(false);
  bar->toggleViewAction()->setVisible(false);
  bar->addActions({open, save_plan});
  bar->addSeparator();
  bar->addActions({undo, redo});
  bar->addSeparator();
  bar->addActions({compare_, cancel_});
  bar->widgetForAction(compare_)->setObjectName("primary");
  connect(cancel_, &QAction::enabledChanged, bar->addWidget(progress_), &QAction::setVisible);
}

std::vector<CommandRunner*> MainWindow::runners() {
  return {&results_->runner(), &results_->hybrid_runner(), &results_->draws_runner(), &search_->runner(),
          &sweep_->runner(),   &documents_->runner(),      &backtest_->runner(),      &calibration_->runner(),
          &start_->runner(),   &right_sizing_->runner()};
}

void MainWindow::show_page(QWidget* page) { navigation_->setCurrentRow(pages_->indexOf(page)); }

void MainWindow::update_state() {
  const QString name = document_.path().isEmpty() ? qt(document_.plan().name) : QFileInfo(document_.path()).fileName();
  setWindowTitle(tr("%1[*] – Rackcast").arg(name.isEmpty() ? tr("Untitled") : name));
  setWindowModified(document_.is_modified());
  compare_->setEnabled(document_.problem().isEmpty());
  cancel_->setEnabled(std::ranges::any_of(runners(), &CommandRunner::is_running));
}

void MainWindow::update_banner() {
  const auto missing = missing_files(document_.plan());
  QString text = document_.problem().isEmpty() ? document_.base_problem() : document_.problem();
  locate_->setVisible(text.isEmpty() && !missing.empty());
  if (text.isEmpty() && !missing.empty())
    text = tr("This plan needs %1, which was not found.").arg(qt(missing.front().string()));
  show_text(banner_, text);
}

void MainWindow::compare() {
  if (!missing_files(document_.plan()).empty()) {
    update_banner();
    show_page(workload_);
    return;
  }
  if (document_.plan().candidates.empty()) {
    if (document_.plan().workload.is_empty()) return show_page(search_);
    if (!workload_->audit()) return show_page(workload_);
    show_page(start_);
    return start_->suggest_candidates();
  }
  show_page(results_);
  results_->run();
}

}  // namespace rackcast::ui
