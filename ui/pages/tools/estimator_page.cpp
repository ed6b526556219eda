#include "ui/pages/tools/estimator_page.hpp"

#include <QCoreApplication>
#include <QFileDialog>
#include <QGridLayout>
#include <QLabel>
#include <QScrollArea>
#include <QTimer>
#include <span>

#include "simcore/reports/calibration_report.hpp"
#include "simcore/reports/estimate_report.hpp"
#include "ui/charts/charts.hpp"
#include "ui/pages/tools/estimator_form.hpp"
#include "ui/shell/command_runner.hpp"
#include "ui/shell/output_dialog.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// Shows a form for one training or inference case, and estimates it again after each edit.
class EstimateTab : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(rackcast::ui::EstimateTab)

 public:
  EstimateTab(const PlanDocument& document, Subject subject, Fields::Values values)
      : document_(document), subject_(subject), values_(std::move(values)) {
    std::tie(form_, answer_) = make_columns(this, 2, 3);
    debounce_.setSingleShot(true);
    debounce_.setInterval(250);
    connect(&debounce_, &QTimer::timeout, this, [this] { run_estimate(); });
    connect(&edits_, &PlanDocument::changed, &debounce_, qOverload<>(&QTimer::start));
    connect(&edits_, &PlanDocument::restructured, this, [this] { build_form(); });
    connect(&runner_, &CommandRunner::answered, this, [this](const std::string& json) {
      subject_ == Subject::kTraining ? show_answer(from_json_text<TrainingEstimate>(json))
                                     : show_answer(from_json_text<InferenceEstimate>(json));
    });
    connect(&table_runner_, &CommandRunner::answered, this, [this](const std::string& json) {
      const auto report = from_json_text<CasesReport>(json);
      QVBoxLayout* column = refill(answer_);
      column->addWidget(make_label(tr("%1 rows were estimated and saved.").arg(report.rows), Tone::kCard));
      column->addWidget(make_label(as_lines(report.warnings), Tone::kWarning));
      column->addStretch();
    });
    show_failures(runner_, answer_);
    show_failures(table_runner_, answer_);
    build_form();
  }

 protected:
  void showEvent(QShowEvent* /*event*/) override { run_estimate(); }

 private:
  [[nodiscard]] QStringList command() const {
    QStringList words{"estimate", subject_ == Subject::kTraining ? "training" : "inference", "--json"};
    for (const auto& profile : document_.plan().profiles) words << qt("--profile=" + profile.string());
    return words;
  }

  void run_estimate() {
    QStringList arguments = command();
    for (const auto& [name, value] : values_) {
      if (!value.empty()) arguments << qt(flag_name(name) + '=' + value);
    }
    runner_.start(arguments, {});
  }

  void estimate_table() {
    const QString filter = tr("CSV files (*.csv)");
    const QString cases = QFileDialog::getOpenFileName(this, tr("Open a table of cases"), {}, filter);
    const QString out =
        cases.isEmpty() ? cases : choose_output_file(this, tr("Save the estimates"), "estimates.csv", filter);
    if (!out.isEmpty()) table_runner_.start(command() << "--cases=" + cases << "--out=" + out, {});
  }

  void build_form() {
    QVBoxLayout* column = refill(form_);
    PlanForm form(edits_, column);
    build_estimator_form(form, subject_, values_);
    form.add(button_row({{tr("Estimate a table of cases…"), [this] { estimate_table(); }}}));
    column->addStretch();
  }

  template <typename Result>
  void show_answer(const Result& estimate) {
    QVBoxLayout* column = refill(answer_);
    QLabel* summary = make_label(as_lines(estimate.summary), estimate.fits ? Tone::kCard : Tone::kWarning);
    summary->setObjectName(command()[1] + "_estimate");
    column->addWidget(summary);
    column->addWidget(make_label(as_lines(estimate.notes), Tone::kQuiet));
    const std::vector<TextTable> tables = estimate_tables(estimate);
    add_table(column, tables.front());
    auto* pair = new QHBoxLayout;
    column->addLayout(pair);
    for (const TextTable& table : std::span(tables).subspan(1)) {
      auto* half = new QVBoxLayout;
      pair->addLayout(half, 1);
      add_table(half, table);
      half->addStretch();
    }
    if (!estimate.measured.empty()) add_table(column, measured_table(estimate.measured));
    column->addStretch();
  }

  const PlanDocument& document_;
  Subject subject_;

  Fields::Values values_;
  PlanDocument edits_{PlanDocument::Role::kScratch};
  CommandRunner runner_, table_runner_;
  QTimer debounce_;
  QScrollArea* form_;
  QScrollArea* answer_;
};

/// Refits the performance models, and shows their errors on the published measurements.
class AccuracyTab : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(rackcast::ui::AccuracyTab)

 public:
  AccuracyTab() : area_(make_scroll_area()) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(area_, 1);
    const auto own_tables = [this] {
      const QString folder = QFileDialog::getExistingDirectory(this, tr("Choose the folder of measurement tables"));
      if (!folder.isEmpty()) fit({"--tables=" + folder});
    };
    const auto save = [this] {
      const QString file = choose_output_file(this, tr("Save the constants"), "constants.json");
      if (!file.isEmpty()) runner_.start(QStringList(arguments_) << "--out=" + file, {});
    };
    QWidget* buttons = button_row({{tr("Refit to other tables…"), own_tables}, {tr("Save the constants…"), save}});
    buttons->setContentsMargins(14, 0, 0, 8);
    layout->addWidget(buttons);
    connect(&runner_, &CommandRunner::answered, this,
            [this](const std::string& json) { show_fit(from_json_text<Refit>(json)); });
    show_failures(runner_, area_);
  }

 protected:
  void showEvent(QShowEvent* /*event*/) override {
    if (arguments_.isEmpty()) fit({});
  }

 private:
  void fit(const QStringList& more_arguments) {
    arguments_ = QStringList{"refit", "--json"} + more_arguments;
    refill(area_)->addWidget(make_label(tr("Fitting the models to the measurements…"), Tone::kQuiet), 0, Qt::AlignTop);
    runner_.start(arguments_, {});
  }

  void show_fit(const Refit& fit) {
    QVBoxLayout* column = refill(area_);
    auto* grid = new QGridLayout;
    column->addLayout(grid);
    for (const SeriesFit& series : fit.series) add_chart_soon(grid, [series] { return accuracy_chart(series); }, 345);
    for (const TextTable& table : refit_tables(fit)) add_table(column, table);
    add_list(column, tr("Notes"), refit_notes(fit));
  }

  QScrollArea* area_;
  CommandRunner runner_;
  QStringList arguments_;
};

}  // namespace

EstimatorPage::EstimatorPage(const PlanDocument& document) {
  setDocumentMode(true);
  setAccessibleName(tr("Will it fit?"));
  addTab(new EstimateTab(document, Subject::kTraining, {{"model", "llama-3-8b"}, {"gpu", "H100-SXM"}, {"gpus", "8"}}),
         tr("Training"));
  addTab(new EstimateTab(document, Subject::kInference,
                         {{"model", "llama-3-70b"},
                          {"gpu", "H200-SXM"},
                          {"precision", "fp8"},
                          {"engine", "vllm"},
                          {"concurrency", "32"}}),
         tr("Inference"));
  addTab(new AccuracyTab, tr("Accuracy"));
}

}  // namespace rackcast::ui
