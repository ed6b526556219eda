#include "ui/pages/start/today_page.hpp"

#include <QFileDialog>
#include <QGridLayout>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QScrollArea>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/estate_import.hpp"
#include "simcore/planning/plan/slurm/site_plan.hpp"
#include "ui/pages/plan/workload_page.hpp"
#include "ui/pages/results/backtest_page.hpp"
#include "ui/pages/start/step_card.hpp"
#include "ui/pages/start/today_cards.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

QString source_of_work(const WorkloadSpec& workload) {
  if (workload.generate) return QObject::tr("The jobs are generated from your description of the work.");
  if (workload.traces.empty()) return QObject::tr("This plan has only services.");
  const QString first = qt(workload.traces.front().filename().string());
  return workload.traces.size() == 1
             ? QObject::tr("The jobs come from %1.").arg(first)
             : QObject::tr("The jobs come from %1 files, starting with %2.").arg(workload.traces.size()).arg(first);
}

/// Returns a link that shows some sentences in a dialog.
QWidget* notes_link(const QString& text, const std::vector<std::string>& notes, QWidget* page) {
  return text_link(text, [text, notes, page] {
    QMessageBox box(QMessageBox::Information, text, as_lines(notes).replace('\n', "\n\n"), QMessageBox::Ok, page);
    box.setTextFormat(Qt::PlainText);
    box.exec();
  });
}

}  // namespace

TodayPage::TodayPage(PlanDocument& document, const WorkloadPage& jobs, BacktestPage& backtest)
    : document_(document), jobs_(jobs), backtest_(backtest), area_(make_scroll_area()) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(area_);
  backtest_delay_.setSingleShot(true);
  backtest_delay_.setInterval(300);  // long enough to finish typing a number
  connect(&backtest_delay_, &QTimer::timeout, this, [this] {
    if (isVisible() && backtest_obstacle().isEmpty()) backtest_.run_unless_current();
  });
  connect(&document, &PlanDocument::opened, this, [this] {
    import_ = {};
    audit_.reset();
    if (isVisible()) build();
  });
  rebuild_with_plan(document, this, [this] { build(); });
  connect(&jobs, &WorkloadPage::audit_changed, this, &TodayPage::take_audit);
  connect(&backtest, &BacktestPage::state_changed, this, when_shown(this, [this] {
    if (backtest_card_ != nullptr) fill_backtest(backtest_card_->fresh_column());
  }));
  connect(&document, &PlanDocument::changed, this, when_shown(this, [this] { backtest_delay_.start(); }));
  connect(&jobs, &WorkloadPage::audit_changed, this, when_shown(this, [this] { fill_cards(); }));
  build();
}

void TodayPage::import_hardware(const std::filesystem::path& source) {
  import_ = {};
  try {
    Plan plan = document_.plan();
    const RecordedOn& recorded = plan.workload.recorded_on;
    const ImportedEstate imported = import_estate(source, document_.catalog(), recorded.by_type, recorded.gpu);
    import_.notes = imported.notes;
    std::ranges::move(merge_estate(plan, imported), std::back_inserter(import_.notes));
    if (!plan.scheduler.slurm && !plan.today && holds_scheduling_rules(source))
      plan.scheduler.slurm = std::filesystem::absolute(source);
    document_.restructure([&](Plan& edited) { edited = plan; });
  } catch (const InputError& error) {
    import_.error = for_window(error.what());
    build();
  }
}

void TodayPage::take_audit() {
  const WorkloadSpec& workload = document_.plan().workload;
  if (jobs_.audit() || !jobs_.failure().isEmpty() || workload.traces != audited_traces_) audit_ = jobs_.audit();
  audited_traces_ = workload.traces;
}

StepCard* TodayPage::make_card(const QString& title, const QString& link, Page page) {
  auto* card = new StepCard(title);
  card->add_link(link, [this, page] { Q_EMIT page_wanted(page); });
  return card;
}

void TodayPage::build() {
  const Plan& plan = document_.plan();
  QVBoxLayout* column = refill(area_);
  jobs_card_ = use_card_ = backtest_card_ = nullptr;
  if (plan.workload.is_empty() && plan.services.empty()) {
    QVBoxLayout* card = add_step_card(column, tr("What does the site run today?"));
    card->addWidget(
        make_label(tr("Choose a site archive or a job trace, or drop it here. This page then shows the "
                      "hardware, the jobs, their GPU use and a backtest.")));
    card->addWidget(primary_button(tr("Choose files…"), [this] { Q_EMIT traces_wanted(); }));
    card->addWidget(text_link(tr("Start without a trace"), [this] { Q_EMIT page_wanted(Page::kStart); }));
    return column->addStretch();
  }
  std::vector cards{make_card(tr("Hardware"), tr("Edit the hardware"), Page::kHardware)};
  add_hardware(cards.back()->fresh_column());
  if (!plan.workload.is_empty()) {
    cards.push_back(jobs_card_ = make_card(tr("Jobs"), tr("See the audit"), Page::kJobs));
    cards.push_back(use_card_ = make_card(tr("GPU use"), tr("Right-size the GPUs"), Page::kGpuUse));
  }
  // Generated jobs have no backtest, so their services take its place.
  if (!plan.workload.traces.empty() || plan.services.empty())
    cards.push_back(backtest_card_ = make_card(tr("Backtest"), tr("See the details"), Page::kBacktest));
  if (!plan.services.empty()) {
    cards.push_back(make_card(tr("Services"), tr("Edit the services"), Page::kServices));
    QVBoxLayout* services = cards.back()->fresh_column();
    add_services_summary(services, plan.services);
    services->addStretch();
  }
  auto* grid = new QGridLayout;
  grid->setSpacing(12);
  for (int index = 0; StepCard * card : cards) {
    grid->addWidget(card, index / 2, index % 2);
    grid->setColumnStretch(index++ % 2, 1);
  }
  grid->setRowStretch(0, 4);
  if (cards.size() > 2) grid->setRowStretch(1, 3);
  column->addLayout(grid, cards.size() > 2 ? 1 : 0);
  auto* footer = new QHBoxLayout;
  footer->addWidget(make_label(source_of_work(plan.workload), Tone::kQuiet), 1);
  footer->addWidget(primary_button(tr("Continue to Limits"), [this] { Q_EMIT page_wanted(Page::kLimits); }));
  column->addLayout(footer);
  if (cards.size() <= 2) column->addStretch();
  fill_cards();
}

void TodayPage::add_hardware(QVBoxLayout* column) {
  PlanForm form(document_, column);
  if (document_.plan().existing) {
    add_estate_summary(form);
    // The first note says which GPU was guessed, if any was.
    if (!import_.notes.empty()) {
      QLabel* note = make_label(as_lines({import_.notes.front()}), Tone::kQuiet);
      note->setObjectName("import_note");
      note->setMinimumWidth(1);
      form.add(note);
    }
    if (import_.notes.size() > 1)
      form.add(notes_link(tr("All %1 notes on the import…").arg(import_.notes.size()), import_.notes, this));
    form.add(make_label(import_.error, Tone::kFault));
  } else {
    add_hardware_questions(form);
  }
  column->addStretch();
}

void TodayPage::add_hardware_questions(PlanForm& form) {
  const WorkloadSpec& workload = document_.plan().workload;
  form.add(
      import_.error.isEmpty()
          ? make_label(tr("The plan starts from an empty room. If you have a cluster that stays in service, import "
                          "or describe it, and each option is an addition to it."),
                       Tone::kQuiet)
          : make_label(tr("The nodes were not imported. %1").arg(import_.error), Tone::kFault));
  if (!workload.is_empty()) {
    form.row(workload.generate ? tr("GPU-hours are those of") : tr("GPU that the jobs ran on"),
             form.choice(at(&Plan::workload, &WorkloadSpec::recorded_on, &RecordedOn::gpu),
                         plain_choices(form.catalog().gpus.ids()),
                         tr("as in the trace, or else %1").arg(kDefaultRecordedGpu)));
  }
  const auto choose = [this] {
    const QString path = QFileDialog::getOpenFileName(
        this, tr("Choose a site archive, slurm.conf, or the saved output of scontrol show node"));
    if (!path.isEmpty()) import_hardware(path.toStdString());
  };
  const auto describe = [this] {
    import_ = {};
    document_.restructure([](Plan& plan) {
      plan.existing = Candidate{.cluster{.nodes{{plan.workload.recorded_on.gpu.value_or(kDefaultRecordedGpu), 4, 1}}}};
    });
    Q_EMIT page_wanted(Page::kHardware);
  };
  form.add(button_row({{tr("Import from Slurm…"), choose}, {tr("Describe the cluster"), describe}}));
}

void TodayPage::fill_cards() {
  if (backtest_card_ != nullptr) fill_backtest(backtest_card_->fresh_column());
  if (jobs_card_ == nullptr || use_card_ == nullptr) return;
  fill_jobs(jobs_card_->fresh_column());
  QVBoxLayout* use = use_card_->fresh_column();
  if (audit_) {
    add_gpu_use_summary(use, *audit_);
  } else {
    use->addWidget(make_label(tr("This follows once the jobs have been read."), Tone::kQuiet));
  }
  use->addStretch();
  backtest_delay_.start();
}

void TodayPage::fill_jobs(QVBoxLayout* column) {
  if (audit_) {
    add_jobs_summary(column, *audit_);
    if (const std::size_t count = audit_->warnings.size(); count > 0)
      column->addWidget(
          notes_link(tr("%1 about the jobs…").arg(qt(counted(count, "warning"))), audit_->warnings, this));
    return;
  }
  if (jobs_.failure().isEmpty()) {
    column->addWidget(make_label(tr("Reading the jobs…"), Tone::kQuiet));
  } else {
    QLabel* error = make_label(jobs_.failure(), Tone::kFault);
    error->setObjectName("today_error");
    error->setMinimumWidth(1);  // a long path must not widen the card
    column->addWidget(error);
    column->addWidget(button_row({{tr("Correct how the jobs are read"), [this] { Q_EMIT page_wanted(Page::kJobs); }}}));
  }
  column->addStretch();
}

QString TodayPage::backtest_obstacle() const {
  const Plan& plan = document_.plan();
  if (plan.workload.traces.empty())
    return tr("A backtest compares a replay with the waits that a site recorded, and generated jobs have none.");
  if (!audit_) return tr("This follows once the jobs have been read.");
  if (!audit_->observed_wait_s) return tr("The trace records no start times, so there are no waits to compare with.");
  if (!plan.existing && !plan.today && !plan.scheduler.slurm)
    return tr(
        "Import or describe the cluster that ran these jobs. They are then replayed on it, to check that "
        "Rackcast reproduces their waits.");
  return {};
}

void TodayPage::fill_backtest(QVBoxLayout* column) {
  const std::optional<ReplayResult>& replay = backtest_.result();
  if (const QString obstacle = backtest_obstacle(); !obstacle.isEmpty()) {
    column->addWidget(make_label(obstacle, Tone::kQuiet));
  } else if (backtest_.runner().is_running() || !backtest_.is_current()) {
    column->addWidget(make_label(tr("Replaying the jobs on today's cluster…"), Tone::kQuiet));
  } else if (replay && replay->backtest) {
    add_backtest_summary(column, *replay->backtest, *replay);
  } else {
    QLabel* failure = make_label(backtest_.failure(), Tone::kFault);
    failure->setMinimumWidth(1);
    column->addWidget(failure);
    column->addWidget(button_row({{tr("Run the backtest"), [this] { backtest_.run(true); }}}));
  }
  column->addStretch();
}

}  // namespace rackcast::ui
