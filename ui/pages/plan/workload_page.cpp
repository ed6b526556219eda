#include "ui/pages/plan/workload_page.hpp"

#include <QLabel>
#include <QScrollArea>
#include <QVBoxLayout>

#include "ui/charts/charts.hpp"
#include "ui/pages/plan/workload_form.hpp"
#include "ui/shell/output_dialog.hpp"
#include "ui/shell/progress_view.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

WorkloadPage::WorkloadPage(PlanDocument& document)
    : document_(document), update_findings_(when_shown(this, [this] { findings_delay_.start(); })) {
  findings_delay_.setSingleShot(true);
  findings_delay_.setInterval(80);  // after the form has been built and drawn
  connect(&findings_delay_, &QTimer::timeout, this, &WorkloadPage::show_findings);
  std::tie(form_, findings_) = make_columns(this);
  typing_delay_.setSingleShot(true);
  typing_delay_.setInterval(400);  // long enough to finish typing a number
  connect(&typing_delay_, &QTimer::timeout, this, [this] { inspect({}); });
  connect(&document, &PlanDocument::changed, this, [this] {
    if (document_.plan().workload != inspected_) typing_delay_.start();
  });
  connect(&document, &PlanDocument::opened, this, [this] { inspect({}); });
  connect(this, &WorkloadPage::audit_changed, this, update_findings_);
  rebuild_with_plan(document, this, [this] { build_form(); });
  connect(&runner_, &CommandRunner::answered, this, [this](const std::string& json) {
    audit_ = from_json_text<Audit>(json);
    Q_EMIT audit_changed();
  });
  connect(&runner_, &CommandRunner::failed, this, [this](const QString& message) {
    failure_ = message;
    Q_EMIT audit_changed();
  });
}

void WorkloadPage::build_form() {
  QVBoxLayout* column = refill(form_);
  PlanForm form(document_, column);
  build_workload_form(form, document_, open_);
  column->addStretch();
}

void WorkloadPage::inspect(const QStringList& more_arguments) {
  typing_delay_.stop();
  inspected_ = document_.plan().workload;
  audit_.reset();
  failure_.clear();
  Q_EMIT audit_changed();
  if (document_.plan().workload.is_empty()) return runner_.cancel();
  // Only the workload is sent, so that a half-edited candidate cannot block the audit.
  const Plan asked{.workload = document_.plan().workload, .catalog = document_.catalog().entries};
  runner_.start(QStringList{"inspect", "--plan", "-", "--json"} + more_arguments,
                QByteArray::fromStdString(to_json_text(asked, {})));
}

void WorkloadPage::show_findings() {
  QVBoxLayout* column = refill(findings_);
  if (document_.plan().workload.is_empty()) return;
  if (!failure_.isEmpty()) {
    QLabel* label = make_label(for_window(failure_), Tone::kError);
    label->setObjectName("workload_error");
    column->addWidget(label);
  } else if (!audit_) {
    auto* progress = new ProgressView;
    progress->follow(runner_);
    column->addWidget(progress);
  } else if (document_.plan().candidates.empty()) {
    column->addWidget(make_label(tr("The jobs have been read. Check the audit below. Then, on the left, choose the GPU "
                                    "that they ran on. If you choose no job class, the plan gets the classes that the "
                                    "trace suggests."),
                                 Tone::kCard));
    column->addWidget(primary_button(tr("Continue to Limits"), [this] { Q_EMIT comparison_wanted(); }));
  }
  if (audit_) column->addWidget(make_label(as_lines(audit_->warnings, "•  "), Tone::kWarning));
  if (const auto preview = preview_of(document_.plan().workload)) add_table(column, preview_table(*preview));
  if (audit_) add_audit(column, *audit_);
  column->addStretch();
}

void WorkloadPage::add_audit(QVBoxLayout* column, const Audit& audit) {
  constexpr std::size_t kAccountsShown = 50;
  add_table(column, audit_table(audit));
  auto* charts = new QGridLayout;
  column->addLayout(charts);
  add_chart_soon(charts, [audit] { return offered_load_chart(audit); }, 270, 1);
  add_chart_soon(charts, [audit] { return usage_chart(tr("By job size"), audit.by_size, audit.unit); }, 270, 1);
  if (audit.by_account.size() > 1)
    add_chart_soon(charts, [audit] { return usage_chart(tr("By account"), audit.by_account, audit.unit); }, 300, 1);
  for (const TextTable& table : usage_tables(audit, kAccountsShown)) add_table(column, table);
  column->addWidget(button_row({{tr("Export the jobs as CSV…"), [this] {
                                   const QString path = choose_output_file(this, tr("Export the jobs"), "jobs.csv",
                                                                           tr("CSV files (*.csv)"));
                                   if (!path.isEmpty()) inspect({"--out", path});
                                 }}}));
}

}  // namespace rackcast::ui
