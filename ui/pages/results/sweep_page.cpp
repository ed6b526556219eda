#include "ui/pages/results/sweep_page.hpp"

#include <fmt/format.h>

#include <QAbstractItemView>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QScrollArea>

#include "hardware_db/support/files.hpp"
#include "simcore/compat/sweep.hpp"
#include "ui/pages/results/sweep_view.hpp"
#include "ui/shell/output_dialog.hpp"
#include "ui/widgets/forms/live_plan.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

SweepPage::SweepPage(const PlanDocument& document)
    : document_(document),
      form_(make_scroll_area()),
      result_(make_scroll_area()),
      status_(make_label({}, Tone::kWarning)) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(form_, 2);
  layout->addWidget(status_);
  layout->addWidget(result_, 3);

  const auto rebuild = when_shown(this, [this] { build_form(); });
  rebuild();
  show_introduction();
  connect(&edits_, &PlanDocument::restructured, this, rebuild);
  connect(&document, &PlanDocument::changed, this, rebuild);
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
      make_label(tr("A sweep compares the candidates at every combination of the values above, and gives a table "
                    "for a spreadsheet."),
                 Tone::kCard),
      0, Qt::AlignTop);
}

std::vector<QWidget*> SweepPage::axis_row(PlanForm& form, const std::vector<SweepPart>& parts, Axis& axis) const {
  // The plan may have lost the part or the key since they were chosen.
  if (std::ranges::count(parts, axis.part, &SweepPart::path) == 0) axis = growth_axis();
  const auto part = std::ranges::find(parts, axis.part, &SweepPart::path);
  const auto field = std::ranges::find(part->fields, axis.key, &Field::key);
  if (field == part->fields.end()) axis = {};
  axis.field = field != part->fields.end() ? *field : part->fields.front();
  axis.part = part->path;
  axis.key = axis.field->key;
  axis.label = part->label + ": " + form_caption(*axis.field);

  Choices part_choices;
  Choices field_choices;
  for (const SweepPart& other : parts) part_choices.emplace_back(other.path, other.label);
  for (const Field* other : part->fields) field_choices.emplace_back(other->key, form_caption(*other));
  std::vector row{
      form.choice_box(
          axis.part, part_choices, {}, [&axis](Plan&, const std::string& id) { axis.part = id; }, true),
      form.choice_box(
          axis.key, field_choices, {}, [&axis](Plan&, const std::string& id) { axis = {axis.part, id}; }, true)};
  if (axis.field->is_numeric()) {
    row.push_back(form.text(outside(axis.numbers), axis.field->is_percentage ? tr("in %") : QString()));
  } else {
    LivePlan plan(document_.plan(), document_.catalog());
    const auto place = plan.find(axis.path());
    Choices values = offered_choices(place ? axis.field->choices(place->scope) : axis.field->fixed_choices);
    if (axis.field->type == FieldType::kFlag) values = {{"true", tr("Yes")}, {"false", tr("No")}};
    row.push_back(form.multi_choice_box(axis.choices, values, tr("Choose"),
                                        [&axis](Plan&, const std::vector<std::string>& ids) { axis.choices = ids; }));
  }
  with_field_help(row.back(), *axis.field);
  for (QWidget* box : {row[0], row[1]}) {  // the labels are longer than the boxes
    QAbstractItemView* list = qobject_cast<QComboBox*>(box)->view();
    list->setMinimumWidth(std::min(600, list->sizeHintForColumn(0) + 30));
  }
  row[0]->setToolTip(plain_tip(part->label));
  return row;
}

std::vector<std::string> SweepPage::axis_arguments() const {
  const std::string currency = document_.plan().currency.value_or(kDefaultCurrency);
  std::vector<std::string> arguments;
  for (const Axis& axis : axes_) {
    try {
      const std::string values = axis.field->is_numeric() ? sweep_values(*axis.field, qt(axis.numbers), currency)
                                                          : fmt::format("{}", fmt::join(axis.choices, ","));
      if (values.empty()) throw InputError(tr("there are no values. Give some, or remove this row.").toStdString());
      arguments.push_back(axis.path() + '=' + values);
    } catch (const InputError& error) {
      throw InputError(axis.label.toStdString(), error.what());
    }
  }
  return arguments;
}

void SweepPage::build_form() {
  QVBoxLayout* column = refill(form_);
  PlanForm form(edits_, column);
  form.section(tr("What to vary"),
               tr("Give a list, such as \"800k; 1.2M\", or a range with an optional step, such as \"2..8\" or "
                  "\"10..30:5\". Rates and shares are percentages."));
  const std::vector<SweepPart> parts = sweep_parts(document_.plan());
  form.list(outside(axes_), {tr("Part of the plan"), tr("Field"), tr("Values")}, tr("Add a field"), growth_axis(), 1,
            [&](auto axis) { return axis_row(form, parts, axis(form.shown_plan())); });
  form.add(primary_button(tr("Sweep"), [this] { run(); }));
  const auto add_place = [&] {
    form.add(
        make_label(tr("With a work folder, an interrupted sweep can be resumed. On Slurm, the compute nodes must be "
                      "able to reach that folder."),
                   Tone::kQuiet));
    form.row(tr("Work folder"), form.text(outside(folder_), tr("none")));
    form.add(form.flag(outside(on_slurm_), tr("Run as a Slurm job array")));
    form.row(tr("Options for sbatch"), form.text(outside(sbatch_options_), tr("none")));
  };
  form.advanced("place", add_place, tr("Where to run it"));
  column->addStretch();
}

void SweepPage::run() {
  QStringList arguments{"sweep", "-", "--json", "--progress"};
  try {
    axes_of_table_ = axis_arguments();
  } catch (const InputError& error) {
    return show_text(status_, error.what());
  }
  swept_.resize(axes_.size());
  std::ranges::transform(axes_, swept_.begin(), &Axis::field);
  for (const std::string& axis : axes_of_table_) arguments << qt("--set=" + axis);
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
  TextTable shown = readable_sweep(table_, swept_, plan_of_table_.value_or(Plan{}).currency.value_or(kDefaultCurrency));
  shown.rows.resize(std::min(shown.rows.size(), kRowsShown));
  column->addWidget(new TextTableView(shown));
  if (table_.rows.size() > kRowsShown)
    column->addWidget(make_label(
        tr("These are the first %L1 of %L2 rows. The CSV has them all.").arg(kRowsShown).arg(table_.rows.size()),
        Tone::kQuiet));
  column->addStretch();
}

void SweepPage::save() {
  const QString path = choose_save_name(this, tr("Save the sweep"), "sweep.csv", tr("CSV files (*.csv)"));
  try {
    if (path.isEmpty() || !plan_of_table_) return;
    if (may_export_to(this, path, Sweep(*plan_of_table_, axes_of_table_, document_.base()).input_files()))
      write_file(path.toStdString(), to_csv(table_));
  } catch (const InputError& error) {
    show_text(status_, tr("Not saved. %1").arg(error.what()));
  }
}

}  // namespace rackcast::ui
