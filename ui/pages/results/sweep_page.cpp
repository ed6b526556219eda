#include "ui/pages/results/sweep_page.hpp"

#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QScrollArea>

#include "hardware_db/support/files.hpp"
#include "simcore/compat/sweep.hpp"
#include "ui/shell/output_dialog.hpp"
#include "ui/widgets/form_and_answer.hpp"
#include "ui/widgets/forms/plan_form.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

SweepPage::SweepPage(const PlanDocument& document)
    : document_(document),
      form_(make_scroll_area()),
      result_(make_scroll_area()),
      status_(make_label({}, Tone::kWarning)) {
  lay_out_form_and_answer(this, form_, 420, status_, result_);

  const auto rebuild = when_shown(this, [this] { build_form(); });
  rebuild();
  show_introduction();
  connect(&edits_, &PlanDocument::restructured, this, rebuild);
  connect(&document, &PlanDocument::changed, this, [this] {
    show_text(status_, plan_of_table_ && plan_of_table_ != document_.plan()
                           ? tr("The plan has changed since this sweep was run.")
                           : QString());
  });
  connect(&runner_, &CommandRunner::running_changed, this, [this](bool running) {
    if (!running) show_introduction();
  });
  connect(&runner_, &CommandRunner::answered, this, [this](const std::string& json) {
    table_ = from_json_text<SweepTable>(json);
    show_table();
  });
  show_failures(runner_, result_);
}

void SweepPage::show_introduction() {
  refill(result_)->addWidget(
      make_label(tr("A sweep compares the candidates at every combination of the values on the left, and gives a table "
                    "for a spreadsheet. The page \"Plan as text\" shows the path of each field."),
                 Tone::kCard),
      0, Qt::AlignTop);
}

void SweepPage::build_form() {
  QVBoxLayout* column = refill(form_);
  PlanForm form(edits_, column);
  form.section(tr("What to vary"), tr("Give a list of values, such as L40S,B200, or a range, such as 2..8 or "
                                      "0.1..0.3:0.05. In a field's path, [*] selects every item of a list."));
  form.list(outside(axes_), {tr("Field"), tr("Values")}, tr("Add a field"),
            Axis{"site.electricity_per_kwh", "0.1..0.3:0.1"}, 1, [&](auto axis) {
              QWidget* path = form.text(at(axis, &Axis::path));
              path->setMinimumWidth(220);
              return std::vector{path, form.text(at(axis, &Axis::values))};
            });
  form.section(tr("Where to run it"), tr("With a work folder, an interrupted sweep can be resumed. On Slurm, the "
                                         "compute nodes must be able to reach that folder."));
  form.row(tr("Work folder"), form.text(outside(folder_), tr("none")));
  form.add(form.flag(outside(on_slurm_), tr("Run as a Slurm job array")));
  form.row(tr("Options for sbatch"), form.text(outside(sbatch_options_), "--partition=short"));
  form.add(primary_button(tr("Sweep"), [this] { run(); }));
  column->addStretch();
}

void SweepPage::run() {
  QStringList arguments{"sweep", "-", "--json", "--progress"};
  axes_of_table_.clear();
  for (const Axis& axis : axes_) arguments << qt("--set=" + axes_of_table_.emplace_back(axis.path + '=' + axis.values));
  if (!folder_.empty()) arguments << "--work-dir=" + qt(folder_);
  if (on_slurm_) {
    arguments << "--executor=slurm";
    for (const QString& option : QProcess::splitCommand(qt(sbatch_options_))) arguments << "--sbatch=" + option;
  }
  plan_of_table_ = document_.plan();
  show_text(status_, {});
  runner_.start(arguments, document_.text());
  if (runner_.is_running()) refill(result_)->addWidget(make_label(tr("Sweeping…"), Tone::kQuiet), 0, Qt::AlignTop);
}

void SweepPage::show_table() {
  constexpr std::size_t kRowsShown = 60;
  QVBoxLayout* column = refill(result_);
  column->addWidget(button_row({{tr("Save as CSV…"), [this] { save(); }}}));
  TextTable shown{tr("Sweep").toStdString(), table_.columns, "r", table_.rows};
  shown.rows.resize(std::min(shown.rows.size(), kRowsShown));
  column->addWidget(new TextTableView(shown));
  if (table_.rows.size() > kRowsShown)
    column->addWidget(make_label(
        tr("These are the first %L1 of %L2 rows. The CSV has them all.").arg(kRowsShown).arg(table_.rows.size()),
        Tone::kQuiet));
  column->addStretch();
}

void SweepPage::save() {
  const QString path = QFileDialog::getSaveFileName(this, tr("Save the sweep"), "sweep.csv", tr("CSV files (*.csv)"));
  try {
    if (path.isEmpty() || !plan_of_table_) return;
    if (may_export_to(this, path, Sweep(*plan_of_table_, axes_of_table_, document_.base()).input_files()))
      write_file(path.toStdString(), to_csv(table_));
  } catch (const InputError& error) {
    show_text(status_, tr("Not saved. %1").arg(error.what()));
  }
}

}  // namespace rackcast::ui
