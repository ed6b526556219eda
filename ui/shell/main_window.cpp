// The window's pages and state. The other main_window_*.cpp files have its menus, its files and its steps.
#include "ui/shell/main_window.hpp"

#include <QAction>
#include <QApplication>
#include <QFileInfo>
#include <QGridLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QScreen>

#include "simcore/json_text.hpp"
#include "ui/pages/decision/decision_page.hpp"
#include "ui/pages/plan/candidates_page.hpp"
#include "ui/pages/plan/classes_page.hpp"
#include "ui/pages/plan/estate_page.hpp"
#include "ui/pages/plan/money_page.hpp"
#include "ui/pages/plan/plan_text_page.hpp"
#include "ui/pages/plan/scheduler_page.hpp"
#include "ui/pages/plan/services_page.hpp"
#include "ui/pages/plan/site_page.hpp"
#include "ui/pages/plan/workload_page.hpp"
#include "ui/pages/results/backtest_page.hpp"
#include "ui/pages/results/documents_page.hpp"
#include "ui/pages/results/right_sizing_page.hpp"
#include "ui/pages/results/search_page.hpp"
#include "ui/pages/results/sweep_page.hpp"
#include "ui/pages/start/limits_page.hpp"
#include "ui/pages/start/start_page.hpp"
#include "ui/pages/start/suggestion_card.hpp"
#include "ui/pages/start/today_page.hpp"
#include "ui/pages/tools/calibration_page.hpp"
#include "ui/pages/tools/catalog_page.hpp"
#include "ui/pages/tools/estimator_page.hpp"
#include "ui/shell/navigator.hpp"
#include "ui/shell/progress_view.hpp"
#include "ui/shell/settings.hpp"
#include "ui/shell/verdict_button.hpp"
#include "ui/widgets/forms/reveal_field.hpp"
#include "ui/widgets/numbers.hpp"

namespace rackcast::ui {

MainWindow::MainWindow()
    : navigator_(new Navigator),
      banner_(make_label({}, Tone::kError)),
      notice_(make_label({}, Tone::kWarning)),
      locate_(new QPushButton(tr("Locate it…"))),
      progress_(new ProgressView),
      start_(new StartPage(document_)),
      workload_(new WorkloadPage(document_)),
      classes_(new ClassesPage(document_)),
      estate_(new EstatePage(document_)),
      candidates_(new CandidatesPage(document_)),
      results_(new LiveResult(document_, this)),
      decision_(new DecisionPage(document_, *results_)),
      right_sizing_(new RightSizingPage(document_)),
      search_(new SearchPage(document_)),
      sweep_(new SweepPage(document_)),
      documents_(new DocumentsPage(document_)),
      backtest_(new BacktestPage(document_)),
      text_(new PlanTextPage(document_)),
      calibration_(new CalibrationPage(document_)),
      today_(new TodayPage(document_, *workload_, *backtest_)),
      limits_(new LimitsPage(document_, *workload_)) {
  build_pages();
  build_menus();
  connect_start_page();
  setWindowIcon(application_icon());
  setAcceptDrops(true);
  qApp->installEventFilter(this);
  resize(QSize(1340, 740).boundedTo(screen()->availableSize()));
  restoreGeometry(Settings().geometry());
  connect(&document_, &PlanDocument::changed, this, &MainWindow::update_banner);
  connect(&document_, &PlanDocument::changed, this, &MainWindow::update_state);
  connect(&document_, &PlanDocument::saved, this, &MainWindow::update_state);
  connect(&document_, &PlanDocument::opened, this, [this] {
    const auto is_open = [this](const std::string& name) {
      return example_plan(document_.base(), name) == document_.plan();
    };
    is_example_ = document_.path().isEmpty() && document_.plan().workload.generate &&
                  std::ranges::any_of(example_names(), is_open);
    update_state();
  });
  connect(&document_, &PlanDocument::changed, notice_, &QWidget::hide);
  connect(right_sizing_, &RightSizingPage::classes_wanted, this, [this] { show_page(Page::kClasses); });
  connect(search_, &SearchPage::limits_wanted, this, [this] { show_page(Page::kLimits); });
  connect_results();
  connect(locate_, &QPushButton::clicked, this, &MainWindow::locate_missing);
  connect(workload_, &WorkloadPage::comparison_wanted, this, &MainWindow::compare);
  for (const CommandRunner* runner : runners()) {
    connect(runner, &CommandRunner::running_changed, this, &MainWindow::update_state);
    progress_->follow(*runner);
  }
  update_state();
}

MainWindow::~MainWindow() {
  Settings().set_geometry(saveGeometry());
  // Destroy the pages before the result and the document that they use.
  results_->blockSignals(true);
  delete takeCentralWidget();
  delete results_;
}

void MainWindow::connect_results() {
  connect(results_, &LiveResult::state_changed, this, &MainWindow::update_state);
  connect(workload_, &WorkloadPage::audit_changed, this, &MainWindow::update_state);
  connect(results_, &LiveResult::compared, this, [this] {
    if (results_->is_fresh()) calibration_->set_comparison(results_->shown()->comparison);
  });
  connect(calibration_, &CalibrationPage::comparison_wanted, this,
          [this] { results_->can_run() ? results_->run() : compare(); });
  connect(decision_, &DecisionPage::search_wanted, this, &MainWindow::suggest_options);
  connect(decision_, &DecisionPage::field_wanted, this, [this](const std::string& path) {
    show_page(page_of(path));
    reveal_field(navigator_->widget_of(page_of(path)), path);
  });
  connect(&documents_->runner(), &CommandRunner::answered, this, [this](const std::string& json) {
    if (!from_json_text<ExportReport>(json).file.ends_with('/')) documented_ = document_.plan();  // not a preview
    update_state();
  });
}

void MainWindow::build_pages() {
  navigator_->add_page({Page::kStart, tr("Start"), start_});
  plan_heading_ = navigator_->add_heading({});
  navigator_->add_step(Step::kToday, tr("Today"),
                       {{Page::kToday, tr("Overview"), today_},
                        {Page::kHardware, tr("Hardware"), estate_},
                        {Page::kJobs, tr("Jobs"), workload_},
                        {Page::kGpuUse, tr("GPU use"), right_sizing_},
                        {Page::kBacktest, tr("Backtest"), backtest_},
                        {Page::kServices, tr("Services"), new ServicesPage(document_)},
                        {Page::kClasses, tr("Job classes"), classes_},
                        {Page::kScheduler, tr("Scheduler"), new SchedulerPage(document_)}});
  navigator_->add_step(Step::kLimits, tr("Limits"),
                       {{Page::kLimits, tr("Budget, room and wait"), limits_},
                        {Page::kSite, tr("Site"), new SitePage(document_)},
                        {Page::kMoney, tr("Money and cloud"), new MoneyPage(document_)}});
  navigator_->add_step(
      Step::kOptions, tr("Options"),
      {{Page::kCandidates, tr("Candidates"), candidates_}, {Page::kSearch, tr("Find a design"), search_}});
  navigator_->add_step(Step::kDecision, tr("Decision"), {{Page::kDecision, {}, decision_}});
  navigator_->add_step(Step::kDocuments, tr("Documents"), {{Page::kDocuments, {}, documents_}});
  navigator_->add_heading(tr("TOOLS"));
  navigator_->add_page({Page::kEstimator, tr("Will it fit?"), new EstimatorPage(document_)});
  navigator_->add_page({Page::kCatalog, tr("Catalogue"), new CatalogPage(document_)});
  navigator_->add_page({Page::kCalibration, tr("Calibration"), calibration_});
  navigator_->add_page({Page::kSweep, tr("Sweep"), sweep_});
  navigator_->add_page({Page::kText, tr("Plan as text"), text_});
  show_page(Page::kStart);

  banner_->setObjectName("banner");
  notice_->setObjectName("notice");
  locate_->hide();
  auto* banners = new QGridLayout;
  banners->setSpacing(0);
  banners->setColumnStretch(0, 1);
  banners->addWidget(banner_, 0, 0);
  banners->addWidget(locate_, 0, 1);
  banners->addWidget(notice_, 1, 0, 1, 2);
  navigator_->add_banner(banners);
  setCentralWidget(navigator_);
}

std::vector<CommandRunner*> MainWindow::runners() {
  return {&results_->runner(),     &decision_->hybrid_runner(), &results_->ranges_runner(),
          &search_->runner(),      &sweep_->runner(),           &documents_->runner(),
          &backtest_->runner(),    &calibration_->runner(),     &limits_->suggestions().runner(),
          &right_sizing_->runner()};
}

void MainWindow::show_page(Page page) { navigator_->show_page(page); }

void MainWindow::update_state() {
  const QString name = document_.path().isEmpty() ? qt(document_.plan().name) : QFileInfo(document_.path()).fileName();
  setWindowTitle(tr("%1[*] – Rackcast").arg(name.isEmpty() ? tr("Untitled") : name));
  const bool is_example = is_example_ && document_.path().isEmpty();
  plan_heading_->setText(is_example ? tr("EXAMPLE PLAN") : tr("YOUR PLAN"));
  verdict_->set_prefix(is_example ? tr("Example:") : QString());
  setWindowModified(document_.is_modified());
  compare_->setEnabled(document_.problem().isEmpty());
  cancel_->setEnabled(std::ranges::any_of(runners(), &CommandRunner::is_running));
  const WindowState state{document_.plan(),
                          results_->is_current() ? &results_->shown()->comparison : nullptr,
                          results_->is_coming(),
                          !results_->error().isEmpty(),
                          documented_ == document_.plan(),
                          !workload_->failure().isEmpty()};
  for (const Step step : {Step::kToday, Step::kLimits, Step::kOptions, Step::kDecision, Step::kDocuments})
    navigator_->set_status(step, status_of(step, state));
}

void MainWindow::update_banner() {
  const auto missing = missing_files(document_.plan());
  QString text = document_.problem().isEmpty() ? document_.base_problem() : for_window(document_.problem());
  locate_->setVisible(text.isEmpty() && !missing.empty());
  if (text.isEmpty() && !missing.empty())
    text = tr("This plan needs %1, which was not found.").arg(qt(missing.front().string()));
  show_text(banner_, text);
}

}  // namespace rackcast::ui
