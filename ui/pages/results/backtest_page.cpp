#include "ui/pages/results/backtest_page.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QScrollArea>

#include "hardware_db/support/text.hpp"
#include "simcore/reports/studies/site_condition_text.hpp"
#include "ui/charts/charts.hpp"
#include "ui/shell/output_dialog.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/form_and_answer.hpp"
#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

BacktestPage::BacktestPage(PlanDocument& document)
    : document_(document),
      form_(make_scroll_area()),
      result_(make_scroll_area()),
      stale_(make_label({}, Tone::kWarning)),
      show_replay_(when_shown(this, [this] {
        if (replay_) show_result(*replay_);
      })) {
  lay_out_form_and_answer(this, form_, 420, stale_, result_);

  rebuild_with_plan(document, this, [this] { build_form(); });
  connect(&document, &PlanDocument::opened, this, &BacktestPage::show_nothing);
  connect(&document, &PlanDocument::changed, this, [this] {
    show_text(stale_, asked_ && asked_ != as_recorded(document_.plan()) ? tr("The plan has changed since this replay.")
                                                                        : QString());
  });
  connect(&runner_, &CommandRunner::answered, this, &BacktestPage::take_result);
  show_failures(runner_, result_);
  connect(&runner_, &CommandRunner::failed, this, [this](const QString& message) {
    failure_ = message;
    Q_EMIT state_changed();
  });
  connect(&runner_, &CommandRunner::running_changed, this, &BacktestPage::state_changed);
}

void BacktestPage::show_nothing() {
  runner_.cancel();
  asked_.reset();
  replay_.reset();
  failure_.clear();
  show_text(stale_, {});
  refill(result_)->addWidget(
      make_label(tr("Before you rely on a forecast, check that Rackcast reproduces the queue waits in your job trace. "
                    "Describe your current cluster, and choose Backtest."),
                 Tone::kCard),
      0, Qt::AlignTop);
}

void BacktestPage::build_form() {
  const Plan& plan = document_.plan();
  QVBoxLayout* column = refill(form_);
  PlanForm form(document_, column);
  form.section(tr("Current cluster"),
               tr("The replay uses the existing estate, or else the nodes in slurm.conf. You can also describe "
                  "identical nodes, where a resource left empty does not limit jobs."));
  const FieldForm fields(form);
  fields.child("scheduler").row("slurm", form.slurm_folder());
  const auto set_kind = [](Plan& p, const std::string& kind) {
    p.today = kind.empty() ? std::nullopt : std::optional(UniformMachine{4, {}, 8});
  };
  form.row(tr("Nodes"),
           form.choice_box(plan.today ? "equal" : "", {{"equal", tr("Identical nodes, as below")}},
                           plan.existing && !plan.scheduler.slurm ? tr("The existing estate") : tr("As in slurm.conf"),
                           set_kind, true));
  if (plan.today) fields.child("today").other_rows();
  form.row(tr("Replays to average"),
           form.number_box(repeats_, {1, 1000}, true, {}, [this](Plan&, std::optional<double> count) {
             repeats_ = static_cast<int>(count.value_or(1));
           }));
  const auto export_jobs = [this] {
    const QString path =
        choose_output_file(this, tr("Export each job's start and end"), "schedule.csv", tr("CSV files (*.csv)"));
    if (!path.isEmpty()) run(false, {"--jobs-out", path});
  };
  form.add(button_row({{tr("Backtest"), [this] { run(true); }},
                       {tr("Replay only"), [this] { run(false); }},
                       {tr("Export schedule…"), export_jobs}}));
  column->addStretch();
}

void BacktestPage::run(bool backtest, const QStringList& more_arguments) {
  QStringList arguments{"replay", "--plan", "-", "--json", "--progress", "--repeats", QString::number(repeats_)};
  if (backtest) arguments << "--backtest";
  show_nothing();
  runner_.start(arguments + more_arguments,
                QByteArray::fromStdString(to_json_text(asked_.emplace(as_recorded(document_.plan())), {})));
}

void BacktestPage::run_unless_current() {
  if (!is_current()) run(true);
}

void BacktestPage::take_result(const std::string& json) {
  replay_ = from_json_text<ReplayResult>(json);
  show_replay_();
  Q_EMIT state_changed();
}

void BacktestPage::show_result(const ReplayResult& result) {
  QVBoxLayout* column = refill(result_);
  if (const auto& backtest = result.backtest) {
    QLabel* verdict = make_label(as_lines(backtest->verdict),
                                 backtest->agreement == Agreement::kClose ? Tone::kCard : Tone::kWarning);
    verdict->setObjectName("verdict");
    column->addWidget(verdict);
    if (const auto& fit = backtest->fit) {
      column->addWidget(button_row(
          {{tr("Forecast with %1 availability").arg(qt(percent(fit->availability))), [this, share = fit->availability] {
              document_.restructure([&](Plan& plan) { plan.scheduler.config.availability = share; });
            }}}));
    }
  }
  add_table(column, replay_table(result));
  for (const TextTable& table : group_wait_tables(result)) add_table(column, table);
  if (!result.detected_outages.empty()) {
    add_table(column, detected_outage_table(result));
    column->addWidget(make_label(qt(detected_outage_text(result))));
    column->addWidget(button_row({{tr("Add these outages to the plan"), [this, outages = result.detected_outages] {
                                     document_.restructure([&](Plan& plan) { add_outages(plan.scheduler, outages); });
                                   }}}));
  }
  column->addWidget(make_label(as_lines(result.warnings, "•  "), Tone::kWarning));
  if (const auto& backtest = result.backtest) {
    column->addWidget(new ChartView(backtest_chart(backtest->by_month, "Mean wait by month")));
    column->addWidget(
        new ChartView(backtest_chart(backtest->by_size, "Mean wait by job size, in " + unit_name(result.unit))));
    add_table(column, backtest_table("By month", "Month", backtest->by_month));
    add_table(column, backtest_table("By job size", unit_name(result.unit), backtest->by_size));
  }
  add_list(column, tr("Slurm settings that are not modelled"), result.ignored_settings);
  if (!result.unrelated_settings.empty()) {
    add_list(column, tr("Slurm settings that do not affect a replay"), {listed(result.unrelated_settings, "and")});
  }
  column->addStretch();
}

}  // namespace rackcast::ui
