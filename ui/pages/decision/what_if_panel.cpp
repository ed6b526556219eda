#include "ui/pages/decision/what_if_panel.hpp"

#include <QEvent>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <algorithm>

#include "hardware_db/support/input_error.hpp"
#include "simcore/reports/decision/decision_summary.hpp"
#include "simcore/reports/decision/what_if_text.hpp"
#include "ui/pages/decision/flip_slider.hpp"
#include "ui/pages/decision/panel_parts.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// Says what lies beyond each mark, as in "85%: rent. 120%: too close to call."
QString flips_in_brief(const WhatIfControl& control, const std::string& currency) {
  QStringList parts;
  for (const std::optional<Flip>& flip : {control.below, control.above}) {
    if (!flip) continue;
    const QString verdict = flip->action == Advice::kBuy ? QObject::tr("buy %1").arg(qt(flip->candidate.value_or("")))
                                                         : qt(verdict_word(flip->action));
    parts << localized(qt(what_if_value_text(control.input, flip->value, currency))) + ": " +
                 verdict.left(1).toLower() + verdict.mid(1);
  }
  return parts.join("  ·  ");
}

}  // namespace

WhatIfPanel::WhatIfPanel(PlanDocument& document, LiveResult& result)
    : document_(document),
      result_(result),
      pin_(text_link(tr("Pin"), [this] { result_.pinned() ? result_.unpin() : result_.pin(); })),
      differences_(text_link(tr("Differences"), [this] { Q_EMIT differences_wanted(); })),
      restore_(text_link(tr("Restore"), [this] { restore(); })),
      note_(make_label({}, Tone::kQuiet)),
      error_(make_label({}, Tone::kFault)) {
  setObjectName("panel");
  pin_->setToolTip(tr("Keep this result, to see how later ones differ from it."));
  restore_->setToolTip(tr("Set these controls back to the values of the pinned result."));
  note_->setObjectName("what_if_note");
  note_->setWordWrap(false);
  note_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  error_->setObjectName("what_if_error");
  auto* grid = new QGridLayout;
  grid->setHorizontalSpacing(2);
  grid->setVerticalSpacing(3);
  grid->setColumnStretch(1, 1);
  for (int input = 0; input <= static_cast<int>(WhatIfInput::kCloudPrices); ++input)
    add_row(grid, static_cast<WhatIfInput>(input));
  QVBoxLayout* column = panel_column(this, tr("What if"), {differences_, restore_, pin_});
  column->addLayout(grid);
  column->addWidget(error_);
  column->addWidget(note_);

  connect(&document, &PlanDocument::changed, this, when_shown(this, [this] { show_values(); }));
  connect(&result, &LiveResult::state_changed, this, &WhatIfPanel::show_note);
}

void WhatIfPanel::add_row(QGridLayout* grid, WhatIfInput input) {
  const QString name = qt(what_if_label(input));
  const Row row = rows_[input] = {new QLabel(input == WhatIfInput::kElectricity ? tr("%1/kWh").arg(name) : name),
                                  new FlipSlider, new QLineEdit};
  row.label->setBuddy(row.slider);
  row.slider->setAccessibleName(name);
  row.slider->installEventFilter(this);
  row.slider->setTracking(input != WhatIfInput::kGrowth && input != WhatIfInput::kNodes);  // these two need replays
  row.box->setObjectName("what_if_value");
  row.box->setAccessibleName(tr("What-if value of %1").arg(name));
  row.box->setAlignment(Qt::AlignRight);
  row.box->setFixedWidth(fontMetrics().horizontalAdvance("1,000 kW") + 14);
  const int line = static_cast<int>(input);
  grid->addWidget(row.label, line, 0, Qt::AlignTop);
  grid->addWidget(row.slider, line, 1);
  grid->addWidget(row.box, line, 2, Qt::AlignTop);

  connect(row.slider, &QSlider::sliderMoved, this,
          [this, row, input] { row.box->setText(value_text(input, row.slider->number())); });
  connect(row.slider, &QSlider::valueChanged, this, [this, row, input] { set(input, row.slider->number()); });
  connect(row.slider, &QSlider::sliderReleased, &result_, &LiveResult::hurry);
  connect(row.box, &QLineEdit::editingFinished, this, [this, input] { take_typed(input); });
}

std::optional<double> WhatIfPanel::value_in(const Plan& plan, WhatIfInput input) const {
  return what_if_value(plan, input, result_.varied_candidate(), document_.base());
}

QString WhatIfPanel::value_text(WhatIfInput input, std::optional<double> value) const {
  return localized(qt(what_if_value_text(input, value, document_.plan().currency.value_or(kDefaultCurrency))));
}

void WhatIfPanel::set(WhatIfInput input, std::optional<double> value) {
  if (!result_.pinned()) result_.pin();
  const FlipSlider* slider = rows_.at(input).slider;
  const auto change = [&](Plan& plan) {
    // A limit that was lifted comes back whole, with its later budgets or the jobs that it covers.
    if (const auto& pinned = result_.pinned(); pinned && !value_in(plan, input)) {
      if (input == WhatIfInput::kBudget) plan.budgets = pinned->plan.budgets;
      if (input == WhatIfInput::kWaitTarget) plan.targets = pinned->plan.targets;
    }
    set_what_if(plan, input, value, result_.varied_candidate());
  };
  document_.restructure(change, slider);
  if (!slider->isSliderDown()) result_.hurry();
}

void WhatIfPanel::take_typed(WhatIfInput input) {
  QLineEdit* box = rows_.at(input).box;
  if (!box->isModified()) return;
  box->setModified(false);
  try {
    set(input, read_what_if_value(input, box->text().toStdString(),
                                  document_.plan().currency.value_or(kDefaultCurrency), decimal_mark_in(locale())));
  } catch (const InputError& error) {
    show_values();
    show_text(error_, qt(what_if_label(input)) + ": " + for_window(error.what()));
  }
}

void WhatIfPanel::restore() {
  const auto& pinned = result_.pinned();
  if (!pinned) return;
  document_.restructure([&](Plan& plan) { restore_what_ifs(plan, pinned->plan); });
  result_.hurry();
}

void WhatIfPanel::refresh(std::optional<std::size_t> shown_candidate) {
  usual_note_ = tr("The verdict holds on the blue part of a track.");
  const std::vector<WhatIfControl> controls = result_.controls();
  const std::string currency = document_.plan().currency.value_or(kDefaultCurrency);
  for (auto& [input, row] : rows_) {
    const auto control = std::ranges::find(controls, input, &WhatIfControl::input);
    for (QWidget* widget : std::initializer_list<QWidget*>{row.label, row.slider, row.box})
      widget->setVisible(control != controls.end());
    if (control == controls.end()) continue;
    row.slider->show_control(*control, currency);
    QString tip = control->is_searched ? for_window(qt(flip_text(*control, currency)))
                                       : tr("The values at which the verdict flips are not known yet.");
    if (!control->candidate.empty()) tip = tr("The nodes of \"%1\".").arg(qt(control->candidate)) + ' ' + tip;
    if (input == WhatIfInput::kNodes && result_.varied_candidate() != shown_candidate)
      usual_note_ = tr("Nodes: %1").arg(qt(control->candidate));
    row.flips = flips_in_brief(*control, currency);
    row.slider->setAccessibleDescription(tip);
    row.slider->setToolTip(plain_tip(tip));
    row.label->setToolTip(plain_tip(tip));
  }
  pin_->setText(result_.pinned() ? tr("Unpin") : tr("Pin"));
  show_values();
  show_note();
}

void WhatIfPanel::show_values() {
  show_text(error_, {});
  const auto& pinned = result_.pinned();
  for (const auto& [input, row] : rows_) {
    if (row.slider->isHidden() || !document_.problem().isEmpty()) continue;
    const std::optional<double> value = value_in(document_.plan(), input);
    const bool is_changed = pinned && value != value_in(pinned->plan, input);
    row.slider->show_number(value);
    row.box->setText(value_text(input, value));
    QFont weight = row.label->font();
    weight.setBold(is_changed);
    row.box->setFont(weight);
  }
  differences_->setVisible(pinned && pinned->plan != document_.plan());
  Plan restored = document_.plan();
  if (pinned) restore_what_ifs(restored, pinned->plan);
  restore_->setVisible(restored != document_.plan());
}

void WhatIfPanel::show_note() {
  QString note = result_.background_status().isEmpty() ? usual_note_ : result_.background_status();
  for (const auto is_active : {&QWidget::hasFocus, &QWidget::underMouse}) {
    for (const auto& [input, row] : rows_) {
      if ((row.slider->*is_active)() && !row.flips.isEmpty()) note = row.flips;
    }
  }
  show_text(note_, note_->fontMetrics().elidedText(note, Qt::ElideRight, width() - 22));
  note_->setToolTip(plain_tip(note));
}

bool WhatIfPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::Enter || type == QEvent::Leave || type == QEvent::FocusIn || type == QEvent::FocusOut ||
      type == QEvent::Resize)
    QTimer::singleShot(0, this, &WhatIfPanel::show_note);
  return false;
}

}  // namespace rackcast::ui
