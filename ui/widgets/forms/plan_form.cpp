#include "ui/widgets/forms/plan_form.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QWheelEvent>
#include <cmath>

#include "ui/widgets/forms/field_error.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// Ignores the mouse wheel, so that scrolling the page never changes a value under the pointer.
template <typename Widget>
class Unscrollable : public Widget {
 protected:
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

/// A spin box without trailing zeros. An optional one is empty while unset, and stores that as its minimum less one.
class NumberBox : public Unscrollable<QDoubleSpinBox> {
 public:
  NumberBox(const Range& range, bool whole, const QString& unset, std::string unit, const PlanDocument& document)
      : least_(range.least), optional_(!unset.isEmpty()), unit_(std::move(unit)), document_(document) {
    setDecimals(whole ? 0 : 6);
    setRange(optional_ ? least_ - 1 : least_, range.most);
    setSingleStep(whole || range.most > 20 ? 1 : 0.05);
    setButtonSymbols(whole && !optional_ ? UpDownArrows : NoButtons);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setMinimumWidth(std::max(56, fontMetrics().horizontalAdvance(unset) + 16));
    lineEdit()->setPlaceholderText(unset);
    const QString rule =
        (whole ? QObject::tr("Give a whole number from %1 to %2.") : QObject::tr("Give a number from %1 to %2."))
            .arg(locale().toString(range.least, 'f', QLocale::FloatingPointShortest),
                 locale().toString(range.most, 'f', QLocale::FloatingPointShortest));
    setToolTip(rule);
    // Until the text is a number in range, the plan keeps the last one that was.
    connect(lineEdit(), &QLineEdit::textChanged, this, [this, rule] {
      const bool wrong = !lineEdit()->text().isEmpty() && !hasAcceptableInput();
      if (!wrong && (error_.isEmpty() || accessibleDescription() != error_)) return;
      const QString problem = read(lineEdit()->text()).problem;
      error_ = !wrong ? QString() : problem.isEmpty() ? rule : problem;
      show_field_error(this, error_);
    });
  }

  [[nodiscard]] std::optional<double> number() const {
    return value() < least_ ? std::nullopt : std::optional(value());
  }

  [[nodiscard]] QString textFromValue(double value) const override {
    return value < least_ ? QString() : locale().toString(value, 'f', QLocale::FloatingPointShortest);
  }
  [[nodiscard]] double valueFromText(const QString& text) const override {
    return text.isEmpty() ? minimum() : read(text).value.value_or(value());
  }
  QValidator::State validate(QString& text, int& /*position*/) const override {
    if (text.isEmpty()) return optional_ ? QValidator::Acceptable : QValidator::Intermediate;
    if (text.startsWith('-') && least_ >= 0) return QValidator::Invalid;
    const std::optional<double> typed = read(text).value;
    const bool fits =
        typed && (decimals() > 0 || *typed == std::floor(*typed)) && *typed >= least_ && *typed <= maximum();
    return fits ? QValidator::Acceptable : QValidator::Intermediate;
  }
  void fixup(QString& /*text*/) const override {}  // dropping a stray group separator would turn 1,5 into 15

 protected:
  void focusInEvent(QFocusEvent* event) override {
    confirmed_ = value();
    Unscrollable::focusInEvent(event);
  }
  void focusOutEvent(QFocusEvent* event) override {
    finish_typing();
    Unscrollable::focusOutEvent(event);
  }
  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) finish_typing();
    Unscrollable::keyPressEvent(event);
  }

 private:
  /// Undoes an edit that ends with a refused currency or unit, since its digits would otherwise stay without it.
  void finish_typing() {
    if (!read(lineEdit()->text()).problem.isEmpty()) setValue(confirmed_);
    confirmed_ = value();
  }

  struct Reading {
    std::optional<double> value;
    QString problem;  ///< set if the text has words, of which the field's range says nothing
  };

  [[nodiscard]] Reading read(const QString& text) const {
    const std::string currency = decimals() > 0 ? document_.plan().currency.value_or(kDefaultCurrency) : "";
    try {
      return {typed_number(text, locale(), unit_, currency)};
    } catch (const InputError& error) {
      const bool has_words = std::ranges::any_of(text, [](QChar c) { return c.isLetter() || c.isSymbol(); });
      const QString cause = has_words ? error.what() : "";
      return {std::nullopt, cause.left(1).toUpper() + cause.mid(1)};
    }
  }

  double least_;
  bool optional_;
  std::string unit_;
  const PlanDocument& document_;
  double confirmed_ = 0;  ///< the value before the current edit
  QString error_;         ///< the message that this box last showed
};

/// Applies an edit. If that makes the plan invalid, shows the reason under the field until it is fixed.
void edit_from(QWidget* field, PlanDocument& document, const PlanDocument::Edit& change) {
  const QString before = document.problem();
  document.edit(change, field);
  const QString problem = document.problem();
  if (problem.isEmpty() || problem == before) return;
  const QString cause = problem.section(": ", 2);  // after the plan's name and the key
  show_field_error(field, cause.isEmpty() ? problem : cause.left(1).toUpper() + cause.mid(1));
  auto* watch = new QObject(field);
  QObject::connect(&document, &PlanDocument::changed, watch, [field, watch, problem, &document] {
    if (document.problem() == problem) return;
    show_field_error(field, {});
    QObject::disconnect(&document, nullptr, watch, nullptr);
    watch->deleteLater();
  });
}

}  // namespace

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

void PlanForm::row(const QString& label, QWidget* widget) {
  constexpr int kLabelWidth = 175;
  constexpr int kWidestField = 320;
  if (rows_ == nullptr) {
    rows_ = new QFormLayout;
    rows_->setRowWrapPolicy(QFormLayout::WrapLongRows);
    column_->addLayout(rows_);
  }
  auto* caption = new QLabel(label);
  caption->setMinimumWidth(kLabelWidth);
  caption->setBuddy(widget);
  caption->setToolTip(widget->toolTip());
  widget->setAccessibleName(label);
  widget->setMaximumWidth(kWidestField);
  widget->setSizePolicy(QSizePolicy::Expanding, widget->sizePolicy().verticalPolicy());
  rows_->addRow(caption, widget);
}

QWidget* PlanForm::number_box(std::optional<double> value, const Range& range, bool whole, const QString& unset,
                              const std::function<void(Plan&, std::optional<double>)>& set, const std::string& unit) {
  auto* box = new NumberBox(range, whole, unset, unit, document_);
  box->setValue(value.value_or(box->minimum()));

  QObject::connect(box, &QDoubleSpinBox::valueChanged, &document_, [box, set, &document = document_] {
    edit_from(box, document, [&](Plan& plan) { set(plan, box->number()); });
  });
  return box;
}

QWidget* PlanForm::choice_box(const std::string& value, const Choices& choices, const QString& unset,
                              const SetText& set, bool restructures) {
  auto* box = new Unscrollable<QComboBox>;
  box->setFocusPolicy(Qt::StrongFocus);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(10);
  if (!unset.isEmpty()) box->addItem(unset, QString(""));
  for (const auto& [id, label] : choices) box->addItem(label, qt(id));
  box->setCurrentIndex(box->findData(qt(value)));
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
  auto* table = new QWidget;
  auto* layout = new QGridLayout(table);
  layout->setContentsMargins({});
  layout->setVerticalSpacing(4);
  layout->setHorizontalSpacing(6);
  constexpr int kWidthPerStretch = 130;
  int widest = 2 * kWidthPerStretch;  // a grid with few columns does not fill the page
  for (int row = 0; row < std::ssize(rows); ++row) {
    const auto index = static_cast<std::size_t>(row);
    int column = 0;
    for (QWidget* cell : rows[index]) {
      if (row == 0) layout->addWidget(make_label(headings[column], Tone::kQuiet), 0, column, Qt::AlignBottom);
      cell->setAccessibleName(cell_name(headings[column], extras.item_name, index));
      const int stretch = cell->inherits("QComboBox") ? 3 : cell->inherits("QLineEdit") ? 2 : 1;
      layout->setColumnStretch(column, stretch);
      if (row == 0) table->setMaximumWidth(widest += kWidthPerStretch * stretch);
      layout->addWidget(cell, 2 * row + 1, column++);
    }
    if (!extras.buttons.empty()) {
      extras.buttons[index]->setAccessibleName(cell_name(QObject::tr("More settings"), extras.item_name, index));
      layout->addWidget(extras.buttons[index], 2 * row + 1, column++);
    }
    if (remove) layout->addWidget(remove_button(index), 2 * row + 1, column++);
    if (!extras.panels.empty() && extras.panels[index] != nullptr)
      layout->addWidget(extras.panels[index], 2 * row + 2, 0, 1, column);
  }
  add(table);
}

void PlanForm::add_button(const QString& label, const PlanDocument::Edit& change) {
  add(button_row({{label, [&document = document_, change] { document.restructure(change); }}}));
}

}  // namespace rackcast::ui
