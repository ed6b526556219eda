#include "ui/widgets/forms/plan_form.hpp"

#include <QCheckBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>
#include <QPushButton>
#include <QScrollArea>

#include "ui/widgets/forms/choice_boxes.hpp"
#include "ui/widgets/forms/field_error.hpp"
#include "ui/widgets/forms/fold.hpp"
#include "ui/widgets/forms/live_plan.hpp"
#include "ui/widgets/forms/number_box.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// Applies an edit. If that makes the plan invalid, shows the reason under the field until it is fixed.
void edit_from(QWidget* field, PlanDocument& document, const PlanDocument::Edit& change) {
  const QString before = document.problem();
  document.edit(change, field);
  const QString problem = document.problem();
  if (problem.isEmpty() || problem == before) return;
  const QString cause = problem.section(": ", 2);  // after the plan's name and the key
  show_field_error(field, for_window(cause.isEmpty() ? problem : with_capital(cause)));
  auto* watch = new QObject(field);
  QObject::connect(&document, &PlanDocument::changed, watch, [field, watch, problem, &document] {
    if (document.problem() == problem) return;
    show_field_error(field, {});
    QObject::disconnect(&document, nullptr, watch, nullptr);
    watch->deleteLater();
  });
}

}  // namespace

/// Keeps the parts of one form that depend on other keys up to date. It lives as long as the form's column.
class FormWatcher : public QObject {
 public:
  using Update = std::function<void(LivePlan&)>;

  FormWatcher(PlanDocument& document, QVBoxLayout* column) : QObject(column), document_(document) {
    const std::function<void()> update = [self = QPointer(this)] {
      if (self) self->update_all();
    };
    QWidget* host = column->parentWidget();
    connect(&document, &PlanDocument::changed, this, [this] { plan_.reset(); });
    connect(&document, &PlanDocument::changed, this, host != nullptr ? when_shown(host, update) : update);
  }

  void add(QWidget* widget, Update update) { followers_.emplace_back(widget, std::move(update)).second(plan()); }

 private:
  LivePlan& plan() { return plan_ ? *plan_ : plan_.emplace(document_.plan(), document_.catalog()); }
  void update_all() {
    for (const auto& [widget, update] : followers_) {
      if (widget) update(plan());
    }
  }

  PlanDocument& document_;
  std::optional<LivePlan> plan_;
  std::vector<std::pair<QPointer<QWidget>, Update>> followers_;
};

QString cell_name(const QString& heading, const QString& item_name, std::size_t index) {
  const QString number = QString::number(index + 1);
  return item_name.isEmpty() ? heading + ' ' + number : QObject::tr("%1 of %2 %3").arg(heading, item_name, number);
}

void rebuild_with_plan(PlanDocument& document, QWidget* page, const std::function<void()>& build) {
  const auto request = when_shown(page, build);
  QObject::connect(&document, &PlanDocument::restructured, page, request);
  QObject::connect(&document, &PlanDocument::changed, page, [page, request] {
    if (!page->isVisible()) request();
  });
}

QWidget* primary_button(const QString& label, const std::function<void()>& action) {
  QWidget* row = button_row({{label, action}});
  row->findChild<QPushButton*>()->setObjectName("primary");
  return row;
}

Choices plain_choices(const std::vector<std::string>& ids) {
  Choices choices;
  for (const std::string& id : ids) choices.emplace_back(id, qt(id));
  return choices;
}

std::pair<QScrollArea*, QScrollArea*> make_columns(QWidget* page, int left_stretch, int right_stretch) {
  const std::pair areas{make_scroll_area(), make_scroll_area()};
  auto* layout = new QHBoxLayout(page);
  layout->setContentsMargins({});
  layout->addWidget(areas.first, left_stretch);
  layout->addWidget(areas.second, right_stretch);
  return areas;
}

QWidget* button_row(const std::vector<std::pair<QString, std::function<void()>>>& buttons) {
  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins({});
  for (const auto& [label, action] : buttons) {
    auto* button = new QPushButton(label);
    QObject::connect(button, &QPushButton::clicked, button, action);
    layout->addWidget(button);
  }
  layout->addStretch();
  return row;
}

void PlanForm::section(const QString& title, const QString& explanation) {
  add(make_label(title, Tone::kHeading));
  if (!explanation.isEmpty()) add(make_label(explanation, Tone::kQuiet));
}

void PlanForm::add(QWidget* widget) {
  column_->addWidget(widget);
  rows_ = nullptr;
}

void PlanForm::advanced(const QString& id, const std::function<void()>& fill, const QString& title) {
  auto* fold = new Fold(title.isEmpty() ? QObject::tr("Advanced") : title, document_, id);
  add(fold);
  if (watcher_ == nullptr)
    watcher_ = new FormWatcher(document_, column_);  // it must also work while the fold is closed
  QVBoxLayout* outer = std::exchange(column_, fold->column());
  const bool was_in_fold = std::exchange(is_in_fold_, true);
  fill();
  column_ = outer;
  is_in_fold_ = was_in_fold;
  rows_ = nullptr;
  follow(fold, [fold](LivePlan& plan) { fold->count_set_fields(plan); });
}

void PlanForm::follow(QWidget* widget, std::function<void(LivePlan&)> update) {
  if (watcher_ == nullptr) watcher_ = new FormWatcher(document_, column_);
  watcher_->add(widget, std::move(update));
}

void PlanForm::row(const QString& label, QWidget* widget) {
  constexpr int kLabelWidth = 190;
  constexpr int kWidestField = 320;
  if (rows_ == nullptr) {
    rows_ = new QFormLayout;
    rows_->setRowWrapPolicy(QFormLayout::WrapLongRows);
    column_->addLayout(rows_);
  }
  auto* caption = new QLabel(label);
  caption->setFixedWidth(kLabelWidth);  // so that the fields of all sections line up
  caption->setWordWrap(caption->fontMetrics().horizontalAdvance(label) > kLabelWidth);
  caption->setBuddy(widget);
  caption->setToolTip(widget->toolTip());
  widget->setAccessibleName(label);
  widget->setMaximumWidth(kWidestField);
  widget->setSizePolicy(QSizePolicy::Expanding, widget->sizePolicy().verticalPolicy());
  rows_->addRow(caption, widget);
}

QWidget* PlanForm::number_box(std::optional<double> value, const Range& range, bool whole, const QString& unset,
                              const std::function<void(Plan&, std::optional<double>)>& set, const std::string& unit) {
  return amount_box(value, {range, whole ? NumberFormat::Kind::kWhole : NumberFormat::Kind::kPlain, unit}, unset, set);
}

QWidget* PlanForm::amount_box(std::optional<double> value, const NumberFormat& format, const QString& unset,
                              const std::function<void(Plan&, std::optional<double>)>& set) {
  auto* box = new NumberBox(value, format, unset, document_);
  box->on_change([box, set, document = QPointer(&document_)](std::optional<double> number) {
    if (document) edit_from(box, *document, [&](Plan& plan) { set(plan, number); });
  });
  return box;
}

QWidget* PlanForm::multi_choice_box(const std::vector<std::string>& values, const Choices& choices,
                                    const QString& unset,
                                    const std::function<void(Plan&, const std::vector<std::string>&)>& set) {
  auto* box = new MultiChoiceBox(unset);
  box->offer_several(choices, values);
  box->on_change([box, set, &document = document_](const MultiChoiceBox::Ids& ids) {
    edit_from(box, document, [&](Plan& plan) { set(plan, ids); });
  });
  return box;
}

QWidget* PlanForm::choice_box(const std::string& value, const Choices& choices, const QString& unset,
                              const SetText& set, bool restructures) {
  auto* box = new ChoiceBox;
  box->offer(choices, unset, value);
  QObject::connect(box, &QComboBox::currentIndexChanged, &document_, [box, set, restructures, &document = document_] {
    const auto change = [&](Plan& plan) { set(plan, box->currentData().toString().toStdString()); };
    restructures ? document.restructure(change) : edit_from(box, document, change);
  });
  return box;
}

QWidget* PlanForm::text_box(const std::string& value, const QString& unset, const SetText& set) {
  auto* box = new QLineEdit(qt(value));
  box->setPlaceholderText(unset);
  box->setCursorPosition(0);
  show_default_in_italics(*box);
  QObject::connect(box, &QLineEdit::textChanged, box, [box] { show_default_in_italics(*box); });
  QObject::connect(box, &QLineEdit::textChanged, &document_, [box, set, &document = document_](const QString& text) {
    edit_from(box, document, [&](Plan& plan) { set(plan, text.trimmed().toStdString()); });
  });
  return box;
}

QWidget* PlanForm::check_box(bool value, const QString& label, const std::function<void(Plan&, bool)>& set) {
  auto* box = new QCheckBox(label);
  box->setMinimumWidth(20);  // a long label must not widen its column
  box->setChecked(value);
  QObject::connect(box, &QCheckBox::toggled, &document_, [box, set, &document = document_](bool on) {
    edit_from(box, document, [&](Plan& plan) { set(plan, on); });
  });
  return box;
}

QWidget* PlanForm::slurm_folder() {
  PlanDocument& document = document_;
  const auto choose = [&document] {
    const QString folder =
        QFileDialog::getExistingDirectory(nullptr, QObject::tr("Choose the folder that contains slurm.conf"));
    if (!folder.isEmpty()) document.restructure([&](Plan& plan) { plan.scheduler.slurm = folder.toStdString(); });
  };
  if (!shown_.scheduler.slurm) return button_row({{QObject::tr("Choose…"), choose}});
  QWidget* buttons = button_row({{QObject::tr("Clear"), [&document] {
                                    document.restructure([](Plan& plan) { plan.scheduler.slurm.reset(); });
                                  }}});
  auto* path = new QLineEdit(qt(shown_.scheduler.slurm->string()));
  path->setReadOnly(true);
  path->setAccessibleName(QObject::tr("Slurm folder"));
  qobject_cast<QHBoxLayout*>(buttons->layout())->insertWidget(0, path, 1);
  return buttons;
}

void PlanForm::grid(const QStringList& headings, const std::vector<std::vector<QWidget*>>& rows, bool removable,
                    const RemoveRow& remove, const GridExtras& extras) {
  if (rows.empty()) return;
  const auto remove_button = [&](std::size_t index) {
    auto* button = new QPushButton("×");
    button->setFixedWidth(26);
    button->setToolTip(QObject::tr("Remove this row"));
    button->setAccessibleName(QObject::tr("Remove %1 %2")
                                  .arg(extras.item_name.isEmpty() ? QObject::tr("row") : extras.item_name)
                                  .arg(index + 1));
    button->setEnabled(removable);
    QObject::connect(button, &QPushButton::clicked, button, [&document = document_, remove, index] {
      document.restructure([&](Plan& plan) { remove(plan, index); });
    });
    return button;
  };
  QWidget* table = with_path(new QWidget, extras.path);
  auto* layout = new QGridLayout(table);
  layout->setContentsMargins({});
  layout->setVerticalSpacing(4);
  layout->setHorizontalSpacing(6);
  constexpr int kWidthPerStretch = 130;
  int widest = 2 * kWidthPerStretch;  // a grid with few columns does not fill the page
  for (int row = 0; row < std::ssize(rows); ++row) {
    const auto index = static_cast<std::size_t>(row);
    const std::size_t place = extras.first_index + index;
    int column = 0;
    for (QWidget* cell : rows[index]) {
      if (row == 0) layout->addWidget(make_label(headings[column], Tone::kQuiet), 0, column, Qt::AlignBottom);
      cell->setAccessibleName(cell_name(headings[column], extras.item_name, place));
      const int stretch = cell->inherits("QComboBox") ? 3 : cell->inherits("QLineEdit") ? 2 : 1;
      layout->setColumnStretch(column, stretch);
      if (row == 0) table->setMaximumWidth(widest += kWidthPerStretch * stretch);
      layout->addWidget(cell, 2 * row + 1, column++);
    }
    if (!extras.buttons.empty() && extras.buttons[index] != nullptr) {
      extras.buttons[index]->setAccessibleName(cell_name(QObject::tr("More settings"), extras.item_name, place));
      layout->addWidget(extras.buttons[index], 2 * row + 1, column++);
    }
    if (remove) layout->addWidget(remove_button(place), 2 * row + 1, column++);
    if (!extras.panels.empty() && extras.panels[index] != nullptr)
      layout->addWidget(extras.panels[index], 2 * row + 2, 0, 1, column);
  }
  add(table);
}

void PlanForm::add_button(const QString& label, const PlanDocument::Edit& change, const std::string& path) {
  QWidget* row = button_row({{label, [&document = document_, change] { document.restructure(change); }}});
  row->setProperty(kIsSetProperty, false);
  add(with_path(row, path));
}

}  // namespace rackcast::ui
