#include "ui/pages/workload_page.hpp"

#include <QChartView>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QScrollArea>

#include "ui/charts.hpp"
#include "ui/pages/workload_form.hpp"
#include "ui/theme.hpp"
#include "ui/widgets/text_table_view.hpp"

namespace rackcast::ui {

WorkloadPage::WorkloadPage(PlanDocument& document) : document_(document) {
  std::tie(form_, audit_) = make_columns(this);

  pause_.setSingleShot(true);
  pause_.setInterval(400);  // long enough to finish typing a number
  connect(&pause_, &QTimer::timeout, this, [this] { inspect({}); });
  connect(&document, &PlanDocument::changed, this, [this] {
    if (document_.plan().workload != inspected_) pause_.start();
  });
  connect(&document, &PlanDocument::opened, this, [this] { inspect({}); });
  connect(&document, &PlanDocument::restructured, this, [this] {
    QVBoxLayout* column = refill(form_);
    PlanForm form(document_, column);
    build_workload_form(form, document_);
    column->addStretch();
  });
  connect(&runner_, &CommandRunner::answered, this, &WorkloadPage::show_audit);
  connect(&runner_, &CommandRunner::failed, this, [this](const QString& message) {
    QLabel* label = make_label(message, Tone::kError);
    label->setObjectName("workload_error");
    refill(audit_)->addWidget(label, 0, Qt::AlignTop);
  });
}

void WorkloadPage::inspect(const QStringList& more_arguments) {
  pause_.stop();
  inspected_ = document_.plan().workload;
  refill(audit_)->addWidget(make_label(tr("Reading the jobs…"), Tone::kQuiet), 0, Qt::AlignTop);
  // Only the workload goes along, so that a half-edited candidate does not hold up the audit.
  runner_.start(QStringList{"inspect", "--plan", "-", "--json"} + more_arguments,
                QByteArray::fromStdString(to_json_text(Plan{.workload = document_.plan().workload}, {})));
}

void WorkloadPage::show_audit(const std::string& json) {
  constexpr std::size_t kAccountsShown = 50;
  const auto audit = from_json_text<Audit>(json);
  QVBoxLayout* column = refill(audit_);
  column->addWidget(make_label(as_lines(audit.warnings, "•  "), Tone::kWarning));
  add_table(column, audit_table(audit));
  column->addWidget(view_of(offered_load_chart(audit)));
  for (const TextTable& table : usage_tables(audit, kAccountsShown)) add_table(column, table);
  column->addWidget(button_row({{tr("Export the jobs as CSV…"), [this] {
                                   const QString path = QFileDialog::getSaveFileName(
                                       this, tr("Export the jobs"), "jobs.csv", tr("CSV files (*.csv)"));
                                   if (!path.isEmpty()) inspect({"--out", path});
                                 }}}));
  column->addStretch();
}

}  // namespace rackcast::ui
